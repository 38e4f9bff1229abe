import math

from ..contact import ContactState
from ..law import Law, pin, surface_friction
from ..model import ContactModel, parameter


class GenericAContact(ContactModel):
    """Pins on touch, and lets go once A has turned by Angle since then. It must come apart to pin again."""

    Angle = parameter(math.pi / 4, "rad", "How far A may turn relative to B after the pin is made")
    limit = "Angle"

    def attach(self, contact: ContactState) -> bool:
        return contact.fresh

    def law(self, contact: ContactState) -> Law:
        return pin() if contact.held else surface_friction(contact)

    def release(self, contact: ContactState) -> bool:
        return self.angle(contact) > self.Angle
