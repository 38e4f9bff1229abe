"""Everything that a kernel is given: the model, the state and the scratch space."""

from ..base.tolerances import BLOWN_UP
from ..native import Struct, Table, call, inline
from ..spatial.vectors import ZERO, Vec3, apply, cross, dot, matrix, norm
from .model import Body, Model
from .state import BodyState, Point, State
from .workspace import Frame, Island, Workspace

# What a stage returns. Only DONE and AFTER_FAULT leave the state changed. Each NO_… asks for a larger buffer.
DONE, NON_FINITE, FAULT, AFTER_FAULT, NO_CANDIDATES, NO_PAIRS, NO_POINTS, NO_ROWS, NO_MATRIX, NO_EVENTS = range(10)
NO_UNIT = 10  # the tick needs a unit that has not been loaded
AGAIN = 11  # it is to be repeated on one thread


class Stages(Struct):
    """The addresses of the other compiled units. One that is loaded on demand has a negative number until then."""

    island: int
    articulations: int
    contacts: int
    constraints: int
    broad: int
    primitives: int
    convex: int
    ellipsoids: int
    heightfields: int
    solver: int
    faces: int
    impacts: int
    sharing: int
    loops: int
    drives: int
    crew: int
    fittings: int
    feeding: int
    models: Table[int]  # by contact type: its model's `answer`


class Opaque(Struct):
    """Stands for a Struct whose fields only another unit knows."""


class Observer(Struct):
    """A compiled unit that is called with its own memory and the World after each tick."""

    entry: int
    memory: Table[Opaque]


class Call(Struct):
    """What Python and the stepper tell each other in each call."""

    remaining: int  # ticks still to take
    event_count: int
    load: int  # of the last tick, but for its largest island: the work that other threads could take
    lane: int  # 0, or the number of the helper thread whose World this is
    status: int  # how a helper's islands went
    wanted: int  # the number of a unit that the tick has had to do without, or 0


class World(Struct):
    call: Call
    model: Model
    state: State
    work: Workspace
    island: Island
    stages: Stages
    observers: Table[Observer]
    crew: Table[Opaque]  # one if there are helper threads


@inline
def time_at(world: World, steps: int) -> float:
    clock = world.state.clock
    return clock.base_time + (steps - clock.base_steps) * world.model.step


@inline
def run_stage(world: World, stage: int, phase: int) -> int:
    if stage < 0:
        world.call.wanted = -stage
        return DONE
    world.island.phase = phase
    return call(stage, world)


@inline
def locate(frame: Frame, body: Body) -> None:
    """Work out the axes and the centre of mass of a frame that has been given its pose."""
    frame.axes = matrix(frame.quaternion)
    frame.center = frame.position + apply(frame.axes, body.com)


@inline
def is_finite(frame: Frame) -> bool:
    return dot(frame.velocity, frame.velocity) + dot(frame.spin, frame.spin) + 0.0 * norm(frame.center) < BLOWN_UP


@inline
def store_frame(state: BodyState, frame: Frame) -> None:
    state.position, state.quaternion, state.turned = frame.position, frame.quaternion, frame.turned
    state.velocity, state.spin = frame.velocity, frame.spin


@inline
def point_velocity(frame: Frame, point: Vec3) -> Vec3:
    return frame.velocity + cross(frame.spin, point - frame.center)


@inline
def surface_velocity(world: World, frames: Table[Frame], index: int, point: Vec3) -> Vec3:
    """As contacts see it: without `driven_velocity`, a driven body seems to stand still."""
    if world.model.driven_velocity or world.model.bodies[index].mover >= 0:
        return point_velocity(frames[index], point)
    return ZERO


@inline
def relative_velocity(world: World, frames: Table[Frame], a: int, b: int, point: Vec3) -> Vec3:
    return surface_velocity(world, frames, a, point) - surface_velocity(world, frames, b, point)


@inline
def points_of(world: World, pair: int) -> Table[Point]:
    return world.work.points[world.work.pairs[pair].first_point : world.work.pairs[pair].end_point]
