"""Everything that the stepper works on, in one record."""

from typing import Annotated

from ..collision.broad import BroadPhase
from ..collision.geometry import Manifold
from ..native import Struct, Table, inline
from ..solver.problem import Problem
from ..spatial.vectors import Vec3, cross
from .pairs import ContactType, Event, Pair, Point, Question
from .parts import Body, BodyState, Collider, Drive, DriveState, Joint, JointState, Mover, TugState

# What a stage returns. Nothing but DONE and AFTER_FAULT leaves the state changed.
DONE, NON_FINITE, FAULT, AFTER_FAULT, NO_CANDIDATES, NO_PAIRS, NO_POINTS, NO_ROWS, NO_EVENTS = range(9)
MOST_IMPACTS = 256  # an island of more blocks than this gets one plain solve for all of its bounces


class Instruction(Struct):
    operation: int
    number: float


class Clock(Struct):
    """Time is counted in steps since the step was last edited, so that it does not drift."""

    steps: int
    base_steps: int
    base_time: float
    missed: int  # steps in which the solver did not reach its tolerance
    debt: int  # the solver's borrowed effort


class Bond(Struct):
    """A pair, joint or lock that gives rows, as an edge between movers."""

    kind: int
    index: int
    one: int  # a mover
    other: int  # a different mover, or -1
    next_of_one: int
    next_of_other: int
    gathered: bool
    first_block: int
    end_block: int


class Impact(Struct):
    """A contact point of an island in which something bounces. The vectors are in its block's rows."""

    before: Vec3  # its velocity before the impact
    drift: Vec3  # what this step's forces add to that
    bias: Vec3  # the part of its velocity that comes from driven bodies
    impulse: Vec3  # that of a blow's earlier waves
    block: int
    restitution: float  # 0 unless its pair is loose
    room: float  # the speed that would close its gap in this step
    speed: float  # the least at which it is to open; above 0 in a bounce


class Stages(Struct):
    """The addresses of the other compiled units."""

    trees: int
    contacts: int
    constraints: int
    broad: int
    primitives: int
    convex: int
    solver: int


class Opaque(Struct):
    """Stands for a Struct whose fields only another unit knows."""


class Observer(Struct):
    """A compiled unit that is called with its own memory and the World after each step."""

    entry: int
    memory: Table[Opaque]


class World(Struct):
    remaining: int  # steps still to take in this call
    event_count: int
    clock: Clock
    states: Table[BodyState]
    joint_states: Table[JointState]
    drive_states: Table[DriveState]
    tugs: Table[TugState]  # one
    pairs: Table[Pair]
    pair_count: int
    points: Table[Point]
    point_count: int

    step: float
    gravity: Vec3
    driven_velocity: bool
    tolerance: float
    bodies: Table[Body]
    colliders: Table[Collider]
    movers: Table[Mover]
    tree_count: int
    joints: Table[Joint]
    drives: Table[Drive]
    types: Table[ContactType]
    rules: Table[int]  # by the two colliders' families: a pair's `rule`
    family_count: int
    code: Table[Instruction]
    formulas: Table[int]  # where each starts in `code`, and where the last one ends
    stages: Stages
    observers: Table[Observer]

    time: float  # at the start of this step
    phase: int  # what the trees' unit is asked to do
    cautious: bool  # a guess of `plan_joint` was wrong in this step
    stack: Table[float]
    free: Table[Vec3]  # by slot: the whitened velocity without constraints,
    kept: Table[Vec3]  # the one that the step ends with,
    travel: Table[Vec3]  # and the one that moves the bodies. The last two differ in a bounce or an overlap
    broad: BroadPhase
    manifold: Manifold
    question: Question
    next_pairs: Table[Pair]
    next_pair_count: int
    next_points: Table[Point]
    next_point_count: int
    bonds: Table[Bond]
    island_movers: Table[int]
    island_bonds: Table[int]
    problem: Problem
    heap: bool  # the island has several movers
    struck: bool  # there is an impact in the island
    bounce: float  # the fastest approach of its points that bounce
    impacts: Annotated[Table[Impact], MOST_IMPACTS]
    sunk: bool  # it has an overlap that must be removed, and not only tidied
    pace: float  # the fastest relative motion of its pairs
    shared_effort: int
    debt: int
    converged: bool
    detour: bool  # `travel` differs from `kept` somewhere
    events: Table[Event]
    culprit: int  # the body that went non-finite, or the pair whose model failed


@inline
def time_at(world: World, steps: int) -> float:
    return world.clock.base_time + (steps - world.clock.base_steps) * world.step


@inline
def point_velocity(world: World, body: int, point: Vec3) -> Vec3:
    """As it was before this step."""
    state = world.states[body]
    return state.velocity + cross(state.spin, point - world.bodies[body].center)
