"""Asking a contact model, and recording the attaches and releases that a step ends with."""

import math

from ..models.contact import ContactState
from ..native import call, inline, kernel
from .pairs import ANGLE, RELEASE, Pair
from .world import AFTER_FAULT, DONE, World


@inline
def ask(world: World, pair: Pair, kind: int) -> bool:
    """The answer is left in `world.question`. Returns False if the model failed."""
    contact_type = world.types[pair.rule >> 1]
    for index in range(contact_type.parameter_count):
        pair.numbers.values[index] = contact_type.numbers.values[index]
    world.question.kind, world.question.numbers = kind, pair.numbers
    return call(contact_type.model, pair.numbers, pair.contact, world.question) == 0


@inline
def read_poses(world: World, contact: ContactState) -> None:
    a, b = world.states[contact.a], world.states[contact.b]
    contact.a_position, contact.a_quaternion = a.position, a.quaternion
    contact.b_position, contact.b_quaternion = b.position, b.quaternion


@kernel
def record(world: World, pair: Pair, attach: bool, time: float, angle: float) -> None:
    event = world.events[world.event_count]
    world.event_count += 1
    event.attach, event.time, event.angle, event.point = attach, time, angle, pair.place
    event.a, event.b, event.type = pair.contact.a, pair.contact.b, pair.rule >> 1


@kernel
def release(world: World, pair: Pair, time: float, angle: float) -> None:
    pair.contact.held = pair.contact.fresh = pair.pinned = False
    pair.since = time
    record(world, pair, False, time, angle)


@kernel
def conclude(world: World, time: float) -> int:
    """After the bodies have moved: log this step's attaches, and let each model that holds let go."""
    first = world.event_count
    for pair in world.pairs[: world.pair_count]:
        if not math.isnan(pair.attached_at):
            record(world, pair, True, pair.attached_at, pair.attach_angle)
            place, spare = world.event_count - 1, world.event_count
            while place > first and world.events[place - 1].time > world.events[place].time:
                world.events[spare] = world.events[place]
                world.events[place] = world.events[place - 1]
                world.events[place - 1] = world.events[spare]
                place -= 1
    for index in range(world.pair_count):
        pair = world.pairs[index]
        if pair.contact.held:
            read_poses(world, pair.contact)
            pair.contact.time, pair.contact.age, world.culprit = time, time - pair.since, index
            pair.pin_age += 1
            if not ask(world, pair, RELEASE):
                return AFTER_FAULT
            if world.question.yes:
                if not ask(world, pair, ANGLE):
                    return AFTER_FAULT
                release(world, pair, time, world.question.angle)
    return DONE
