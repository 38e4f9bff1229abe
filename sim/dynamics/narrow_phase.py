"""Calls the narrow phase for two colliders, at any instant of the tick."""

import math

from ..base.tolerances import MARGIN
from ..collision.box_distance import correct_distance
from ..collision.geometry import BOX, ELLIPSOID, Geometry, Touch
from ..native import Table, call, inline, kernel
from ..spatial.vectors import Vec3, apply, norm, product
from .model import Collider
from .state import Pair
from .workspace import Frame
from .world import World, point_velocity


@inline
def place_shape(shape: Geometry, collider: Collider, frame: Frame) -> None:
    shape.position = frame.position + apply(frame.axes, collider.position)
    shape.axes = product(frame.axes, collider.axes)


@kernel
def reach_of(world: World, body: int, near: Geometry) -> float:
    """How far a body's surface may move in the tick, in the place where a shape is."""
    record = world.model.bodies[body]
    if record.mover >= 0 or record.carrier < 0:
        return world.work.bodies[body].reach
    drive = world.work.drives[record.carrier]
    arm = norm(near.position - drive.first.position) + near.extent
    return (drive.top_speed + drive.top_spin * arm) * world.model.step


@inline
def colliders_of(world: World, pair: Pair, candidate: int) -> tuple[int, int]:
    """ObjectA's, then ObjectB's."""
    found = world.work.broad.candidates[candidate]
    return (found.second, found.first) if pair.rule & 1 else (found.first, found.second)


@kernel
def collide(world: World, frames: Table[Frame], first: int, second: int, time: float, placed: bool) -> Table[Touch]:
    """The points of two colliders whose bodies go on moving for this long.

    `island.foreseen` is left with the time before which no other point can touch.
    `placed` says that this is the start of the tick, for which `work.shapes` are in their places.
    """
    a, b, manifold = world.model.colliders[first], world.model.colliders[second], world.island.manifold
    one, other = world.work.shapes[first], world.work.shapes[second]
    if not placed:
        world.island.shapes[0], world.island.shapes[1] = one, other
        one, other = world.island.shapes[0], world.island.shapes[1]
        place_shape(one, a, frames[a.body])
        place_shape(other, b, frames[b.body])
    near = one if one.extent < other.extent else other
    velocity: Vec3 = point_velocity(frames[a.body], near.position) - point_velocity(frames[b.body], near.position)
    if placed:
        velocity += world.work.bodies[a.body].swerve - world.work.bodies[b.body].swerve
    reach = reach_of(world, a.body, near) + reach_of(world, b.body, near)
    margin = manifold.margin = reach + world.island.farther + MARGIN * min(one.thickness, other.thickness)
    manifold.sweep, manifold.may_narrow = velocity * time, world.model.refine
    stages, kind = world.stages, max(one.kind, other.kind)
    call(
        stages.primitives if kind <= BOX else stages.ellipsoids if kind == ELLIPSOID else stages.convex,
        one,
        other,
        manifold,
    )
    if kind > BOX and one.rows + other.rows > 0:
        call(stages.heightfields, one, other, manifold)
    if world.island.farther > 0.0 and manifold.count > 0 and one.kind == other.kind == BOX:
        correct_distance(one, other, manifold)
    world.island.foreseen = world.model.step * manifold.margin / reach if manifold.margin < margin else math.inf
    return manifold.points[: manifold.count]


@inline
def push_point(world: World, pair: Pair, touch: Touch) -> Vec3:
    """Both bodies are pushed at one point, which keeps angular momentum. It lies on the one that can move."""
    bodies = world.model.bodies
    share = 0.0 if bodies[pair.contact.b].mover < 0 else 1.0 if bodies[pair.contact.a].mover < 0 else 0.5
    return touch.position - touch.normal * (share * touch.gap)
