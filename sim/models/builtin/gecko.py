import math
from collections.abc import Mapping

from ...base.errors import InputError
from ..contact import ContactState
from ..law import Law, friction, shear_adhesion
from ..model import ContactModel, parameter


class GeckoContact(ContactModel):
    """Frictional adhesion: a pad that is sheared along its +Y bears a pull of up to shear·tan(CriticalAngle)."""

    CriticalAngle = parameter(
        math.radians(30),
        "rad",
        "The steepest direction of the load out of the surface. It is not a turn of the pad",
        maximum=math.pi / 2,
        slider=(0, math.radians(70)),
    )
    MaxShear = parameter(20, "N", "The shear along +Y at which the pair slides", slider=(0.2, 200))
    Mu = parameter(0.3, "", "Friction toward -Y and across Y", slider=(0, 1.5))

    def attach(self, contact: ContactState) -> bool:
        return True

    def law(self, contact: ContactState) -> Law:
        return shear_adhesion(self.CriticalAngle, self.MaxShear, self.Mu) if contact.held else friction(self.Mu)

    def release(self, contact: ContactState) -> bool:
        return contact.apart

    @classmethod
    def check(cls, values: Mapping[str, float]) -> list[str]:
        if values["MaxShear"] == 0:
            raise InputError("MaxShear must be above 0")
        if values["CriticalAngle"] == math.pi / 2:
            raise InputError("CriticalAngle must be below 90 deg")
        product = values["Mu"] * math.tan(values["CriticalAngle"])
        if product > 1 - 1e-9:
            raise InputError(
                f"Mu * tan(CriticalAngle) must be below 1, or the pad would stick with no shear; it is {product:.3g}"
            )
        return []
