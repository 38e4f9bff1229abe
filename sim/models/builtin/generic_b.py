import math

from ..contact import ContactState
from ..model import parameter
from .generic_a import GenericAContact


class GenericBContact(GenericAContact):
    """Pinned whenever the pair touches and A's frame is within Angle of B's."""

    Angle = parameter(math.pi / 4, "rad", "How far A's frame may be turned from B's frame")

    def attach(self, contact: ContactState) -> bool:
        return self.angle(contact) <= self.Angle

    def angle(self, contact: ContactState) -> float:
        return contact.tilt
