"""Carries a run over from one engine to the next, across an edit."""

import math
from dataclasses import replace

import numpy as np

from ..dynamics.decisions import read_poses, release
from ..dynamics.pairs import Pair
from ..expressions.bytecode import Formula
from ..native import Table
from ..pcm.rules import Rules
from ..scene.description import Joint, Scene, Servo
from .engine import Engine
from .motion import blend_drives


def needs_restart(old: Scene, new: Scene) -> bool:
    """Whether the start or the structure differs, so that the present state means nothing in the new scene."""

    def start_of(scene: Scene) -> list[object]:
        bodies = [
            (b.name, b.position, b.quaternion, b.velocity, b.angular_velocity, b.shapes, b.fixed, type(b.motion))
            for b in scene.bodies
        ]
        return [*bodies, *((j.name, j.kind, j.parent, j.child, j.anchor, j.axis, j.start) for j in scene.joints)]

    return old is not new and start_of(old) != start_of(new)


def same_but_for_values(old: Rules, new: Rules) -> bool:
    return old.rules == new.rules and [t.model for t in old.types] == [t.model for t in new.types]


def current_copy(engine: Engine, index: int) -> Pair:
    """A copy of a pair, with the bodies' present poses."""
    copy = Table(Pair, 1)
    copy[0] = engine.world.pairs[index]
    read_poses(engine.world, copy[0].contact)
    return copy[0]


def let_go(engine: Engine, index: int) -> None:
    """Release a pair from outside. It stays released until its shapes have been apart."""
    pair = engine.world.pairs[index]
    if pair.contact.held:
        release(engine.world, pair, engine.time, engine.measured_angle(current_copy(engine, index)))
        pair.let_go = True
        engine.log_events()


def _aim(joint: Joint) -> Formula | None:
    return joint.drive.target if isinstance(joint.drive, Servo) else joint.drive and joint.drive.speed


def carry_over(old: Engine, new: Engine) -> None:
    """A pair is kept if its shapes still get the same model the same way round, and is released if not."""
    fresh = new.capture() if old.steps == 0 else None
    world, pairs = new.world, old.world.pairs.array[: old.world.pair_count]
    families = world.colliders.array["family"]
    rules = world.rules.array[families[pairs["first"]] * world.family_count + families[pairs["second"]]]
    kept: dict[tuple[int, int], int] = {}
    for index, (bodies, before, after) in enumerate(
        zip(*(a.tolist() for a in (pairs["bodies"], pairs["rule"], rules)), strict=True)
    ):
        same = old.rules.types[before >> 1].model is new.rules.types[after >> 1].model and before & 1 == after & 1
        if same and (bodies, after) not in kept:
            kept[bodies, after] = index
        else:
            let_go(old, index)
    state, order = old.capture(), [kept[key] for key in sorted(kept)]
    carried = state.pairs.view(np.uint8).reshape(len(pairs), pairs.itemsize)[order].ravel().view(pairs.dtype)
    carried["rule"] = rules[order]
    state = replace(state, pairs=carried)
    for index, (before, after) in enumerate(zip(old.scene.joints, new.scene.joints, strict=True)):
        if _aim(before) != _aim(after):
            state.joints["target"][index] = math.nan
    if fresh:  # nothing has moved yet, so a drive starts as edited
        carried_by_drive = world.bodies.array["carrier"] >= 0
        state.bodies[carried_by_drive] = fresh.bodies[carried_by_drive]
        state = replace(state, drives=fresh.drives)
    new.load(state)
    if new.scene.world.step != old.scene.world.step:
        world.clock.base_steps, world.clock.base_time = old.steps, old.time
    if not fresh:
        blend_drives(old.world, old.scene, world, new.scene, old.time)
