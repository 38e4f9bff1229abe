import math

from ..contact import ContactState
from ..law import Law, friction
from ..model import ContactModel, parameter


class FrictionContact(ContactModel):
    """Friction and restitution for one pair, in place of the surfaces'. It may differ along and across A's Y axis."""

    Mu = parameter(None, "", "Coefficient of friction. Unset: the surfaces'", slider=(0, 2))
    Restitution = parameter(None, "", "Rebound speed over impact speed. Unset: the surfaces'", maximum=1)
    MuAcross = parameter(None, "", "Friction across A's Y axis, with Mu along it. Unset: Mu all round", slider=(0, 2))

    def law(self, contact: ContactState) -> Law:
        mu = contact.friction if math.isnan(self.Mu) else self.Mu
        restitution = contact.restitution if math.isnan(self.Restitution) else self.Restitution
        return friction(mu, restitution, across=self.MuAcross)
