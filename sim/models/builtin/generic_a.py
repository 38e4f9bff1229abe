import math

from ..contact import ContactState
from ..law import Law, friction, pin
from ..model import ContactModel, parameter


class GenericAContact(ContactModel):
    """Pins on touch, and lets go once A has turned by Angle since then. It must come apart to pin again."""

    Angle = parameter(math.pi / 4, "rad", "How far A may turn relative to B after the pin is made")
    limit = "Angle"

    def attach(self, contact: ContactState) -> bool:
        return contact.fresh

    def law(self, contact: ContactState) -> Law:
        if contact.held:
            return pin()
        static, rolling, spinning = contact.static_friction, contact.rolling_friction, contact.spinning_friction
        return friction(contact.friction, contact.restitution, static=static, rolling=rolling, spinning=spinning)

    def release(self, contact: ContactState) -> bool:
        return self.angle(contact) > self.Angle
