import math
from collections.abc import Mapping

from ...base.errors import InputError
from ..contact import ContactState
from ..law import Law, friction
from ..model import ContactModel, parameter


class FrictionContact(ContactModel):
    """Friction and restitution for one pair, in place of the surfaces'. It may differ along and across A's Y axis."""

    Mu = parameter(None, "", "Coefficient of friction. Unset: the surfaces'", slider=(0, 2))
    Restitution = parameter(None, "", "Rebound speed over impact speed. Unset: the surfaces'", maximum=1)
    MuAcross = parameter(None, "", "Friction across A's Y axis, with Mu along it. Unset: Mu all round", slider=(0, 2))
    MuStatic = parameter(None, "", "Friction while it sticks. Unset: Mu, or else the surfaces'", slider=(0, 2))
    Rolling = parameter(None, "m", "Most torque against rolling, per newton. Unset: the surfaces'", slider=(0, 0.01))
    Spinning = parameter(None, "m", "The same about the normal. Unset: the surfaces'", slider=(0, 0.01))

    yielding_names = ("MuStatic", "Rolling", "Spinning")
    has_MuStatic = has_Rolling = has_Spinning = 1  # 0 in a subclass that has a meaning of its own for the name

    def law(self, contact: ContactState) -> Law:
        mu, static = (contact.friction, contact.static_friction) if math.isnan(self.Mu) else (self.Mu, self.Mu)
        restitution = contact.restitution if math.isnan(self.Restitution) else self.Restitution
        rolling, spinning = contact.rolling_friction, contact.spinning_friction
        if self.has_MuStatic and not math.isnan(self.MuStatic):
            static = max(self.MuStatic, mu)
        if self.has_Rolling and not math.isnan(self.Rolling):
            rolling = self.Rolling
        if self.has_Spinning and not math.isnan(self.Spinning):
            spinning = self.Spinning
        return friction(mu, restitution, self.MuAcross, 0.0, static, rolling, spinning)

    @classmethod
    def check(cls, values: Mapping[str, float]) -> list[str]:
        if cls.has_MuStatic and values["MuStatic"] < values["Mu"]:
            raise InputError(f"MuStatic cannot be below Mu, which is {values['Mu']:g}")
        return []
