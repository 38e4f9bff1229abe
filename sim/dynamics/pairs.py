"""The records of contacts, and the questions that the stepper puts to a contact model."""

from typing import Annotated

from ..models.contact import ContactState
from ..models.model import MOST_NUMBERS, ContactModel
from ..native import Struct, Table, kernel
from ..spatial.vectors import Vec3

ATTACH, LAW, RELEASE, ANGLE = range(4)
BAD_LAW = 1


class Numbers(Struct):
    """What a model sees as `self`: parameters, then memories."""

    values: Annotated[Table[float], MOST_NUMBERS]


class ContactType(Struct):
    model: int  # the address of its compiled `answer`
    parameter_count: int
    pins: bool
    numbers: Numbers


class ForceLaw(Struct):
    """A `Law`, as the stepper stores it."""

    kind: int
    mu: float
    mu_across: float
    restitution: float
    pull: float
    pull_angle: float
    max_shear: float


class Question(Struct):
    kind: int
    yes: bool
    angle: float
    law: ForceLaw
    numbers: Numbers  # as they were before the model was asked, so that a failure can be repeated


class Point(Struct):
    position: Vec3
    normal: Vec3
    arm: Vec3  # from A's centre of mass; finds this point again in the next step
    impulse: Vec3  # on A, in world axes
    fibre: float  # the impulse along an adhesive fibre
    earlier: float  # the normal impulse of the step before
    gap: float
    approach: float  # the closing speed before this step, if that would close the gap; else 0
    thickness: float
    mu: float
    mu_across: float
    restitution: float


class Pair(Struct):
    """Two bodies that are near each other, under one contact type. Pairs are kept in order of `bodies`, then `rule`."""

    bodies: int  # the earlier body << 32 | the later one
    rule: int  # 2 × its type, plus 1 if ObjectA is the later body
    first: int  # two of its colliders
    second: int
    contact: ContactState
    numbers: Numbers
    law: ForceLaw
    first_point: int
    end_point: int
    since: float  # when it attached, or else touched
    let_go: bool  # released from outside: it does not attach again until it has been apart
    attached_at: float  # the time, in the step in which it attaches; else NaN
    attach_angle: float
    place: Vec3  # world: the pin, the middle of an area that holds, or else the nearest point
    pinned: bool
    pin_age: int  # steps
    anchor: Vec3  # the pin, in B's frame
    pin_impulse: Vec3
    slip: float  # m/s; see `add_slip`


class Event(Struct):
    attach: bool
    time: float
    a: int
    b: int
    type: int
    angle: float
    point: Vec3


@kernel
def answer(model: ContactModel, contact: ContactState, question: Question) -> int:
    """The entry point of every contact model's unit."""
    if question.kind == LAW:
        law, stored = model.law(contact), question.law
        stored.kind, stored.mu, stored.mu_across, stored.restitution = law.kind, law.mu, law.mu_across, law.restitution
        stored.pull, stored.pull_angle, stored.max_shear = law.pull, law.pull_angle, law.max_shear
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
