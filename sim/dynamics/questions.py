"""The questions that the stepper puts to a contact model."""

from ..models.contact import ContactState
from ..models.model import ContactModel
from ..native import Struct, kernel
from .model import Numbers
from .state import ForceLaw

ATTACH, LAW, RELEASE, ANGLE = range(4)
BAD_LAW = 1


class Question(Struct):
    kind: int
    yes: bool
    angle: float
    law: ForceLaw
    numbers: Numbers  # as they were before the model was asked, so that a failure can be repeated


@kernel
def answer(model: ContactModel, contact: ContactState, question: Question) -> int:
    """The entry point of every contact model's unit."""
    if question.kind == LAW:
        law, stored = model.law(contact), question.law
        stored.kind, stored.mu, stored.mu_across, stored.restitution = law.kind, law.mu, law.mu_across, law.restitution
        stored.pull, stored.pull_angle, stored.max_shear = law.pull, law.pull_angle, law.max_shear
        stored.static, stored.rolling, stored.spinning = law.static, law.rolling, law.spinning
        total = law.mu + law.mu_across + abs(law.pull) + law.pull_angle
        if not (law.mu >= 0.0 and 0.0 <= law.restitution <= 1.0 and law.max_shear >= 0.0 and total < 1e300):
            return BAD_LAW
    elif question.kind == ATTACH:
        question.yes = bool(model.attach(contact))
    elif question.kind == RELEASE:
        question.yes = bool(model.release(contact))
    else:
        question.angle = model.angle(contact)
    return 0
