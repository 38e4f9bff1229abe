import math

from ...spatial.vectors import cross, dot
from ..contact import ContactState
from ..law import Law, shear_adhesion, surface_friction
from ..model import ContactModel, memory, parameter

STILL = 1e-6  # m/s: a drag slower than this is the solver's noise
NEARLY = 1e-6  # of a force or a speed: a difference this small is noise too
WIDTH = 0.25  # of Spacing: how far it can slip sideways before it is off its asperity


class SpineContact(ContactModel):
    """Microspines: dragged along its +Y, the foot catches after a random distance, and holds while it is loaded."""

    LoadAngle = parameter(
        math.radians(20),
        "rad",
        "The steepest direction of the load out of the surface. It is not a turn of the foot",
        maximum=math.radians(89),
        slider=(0, math.radians(70)),
    )
    Force = parameter(20, "N", "The load along +Y that tears it out", minimum=1e-9, slider=(0.2, 200))
    Spacing = parameter(0.005, "m", "The mean drag before it catches", minimum=1e-9, slider=(0.0002, 0.05))
    Seed = parameter(0, "", "Chooses the random distances", maximum=2**32 - 1, whole=True)

    ahead = memory(-1.0)  # Spacings to the next asperity; negative until that has been drawn
    aside = memory()  # m that it has slipped sideways since it caught
    earlier_drag = memory()  # m/s

    def attach(self, contact: ContactState) -> bool:
        if self.ahead < 0.0:  # asperities are scattered evenly, so the distance to the next is exponential
            self.ahead = -math.log(1.0 - contact.random(self.Seed))
        drag = dot(contact.slip, contact.along)
        if drag > STILL:
            self.ahead -= drag * contact.step / self.Spacing
        self.aside, self.earlier_drag = 0.0, math.inf
        return self.ahead < 0.0

    def law(self, contact: ContactState) -> Law:
        if not contact.held:
            return surface_friction(contact)
        mu = min(contact.friction, 0.5 / (math.tan(self.LoadAngle) + NEARLY))
        return shear_adhesion(self.LoadAngle, self.Force, mu, across=1.0)

    def release(self, contact: ContactState) -> bool:
        load, drag = dot(contact.shear, contact.along), dot(contact.slip, contact.along)
        braking = STILL < drag < (1.0 - NEARLY) * self.earlier_drag  # it takes the full Force to stop the drag
        self.earlier_drag = drag
        self.aside += dot(contact.slip, cross(contact.along, contact.normal)) * contact.step
        torn = load > (1.0 - NEARLY) * self.Force and not braking
        return torn or load < NEARLY * self.Force or contact.apart or abs(self.aside) > WIDTH * self.Spacing
