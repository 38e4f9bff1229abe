"""Scratch space. Each tick fills it anew from the model and the state, so no result depends on what it held before.

An island only touches the rows of `Workspace` that belong to its own bodies, joints and pairs, and those of the
driven bodies that it meets. All else that it needs is in `Island`.
"""

from typing import Annotated

from ..collision.broad import BroadPhase
from ..collision.geometry import Geometry, Manifold, Touch
from ..native import Struct, Table
from ..solver.problem import Problem
from ..spatial.vectors import Mat3, Quat, Vec3
from .questions import Question
from .state import CableState, DofState, FormulaState, JointState, LinkState, MoverState, Pair, Point


class Frame(Struct):
    """A body's state at some instant, with the axes and the centre of mass that follow from it."""

    position: Vec3
    quaternion: Quat
    velocity: Vec3
    spin: Vec3
    turned: float
    axes: Mat3
    center: Vec3


class BodyWork(Struct):
    swerve: Vec3  # the change of its velocity in an earlier try at this tick
    reach: float  # how far any of its points may move in the tick before contacts have to be sought again
    travelled: float  # how far they have moved
    strayed: bool  # farther than that, and into something
    engaged: bool  # a rider that something acts on in this tick, so that it is among its island's bodies
    buried: int  # how many bodies it lies deep inside
    force: Vec3  # on its centre of mass throughout the tick, besides its weight and the scene's formulas
    start: Vec3  # its centre of mass at the start of the tick, if a gate watches it
    linear: Vec3  # a lone body's velocity is linear * (its first slot),
    angular: Mat3  # and its spin is angularᵀ·(its second slot)


class LinkWork(Struct):
    """In world axes. Moments and spatial velocities are about the articulation's origin."""

    pivot: Vec3
    center: Vec3  # of its mass and its riders'
    inertia: Mat3
    force: Vec3  # applied there
    torque: Vec3
    rotational: Mat3  # the three blocks of its articulated inertia
    coupling: Mat3
    translational: Mat3
    mean_spin: Vec3  # over the substep
    spin_bias: Vec3  # its accelerations if every joint kept its speed,
    bias: Vec3
    gyroscopic: Vec3  # and the torque that they take
    total_force: Vec3  # running sums of a pass toward the root,
    total_torque: Vec3
    spin: Vec3  # and of a pass from it
    velocity: Vec3
    lock_block: int


class DofWork(Struct):
    angular: Vec3  # the spatial velocity that a unit speed gives
    linear: Vec3
    angular_weight: Vec3  # the articulated inertia times that, times `scale`
    linear_weight: Vec3
    scale: float  # 1 / √(the inertia that it feels, with the implicit part of its springs)
    inertia: float  # without that part
    stiffness: float  # all that acts along it
    damping: float
    folded_damping: float  # the part of that which is in the mass matrix
    lag: float  # of its damper; see `springs`
    displacement: float  # from its spring's rest
    speed: float  # before the kick
    mean_speed: float
    end_speed: float  # kept here while `result` serves to check the dampers
    jump: float  # its change of speed, as far as the last substep's acceleration does not explain it
    force: float  # from its joint
    impulse: float  # of all forces but the constraints', in the solver's units
    change: float  # of its speed, from that impulse
    result: float  # what the last pass from the root gave


class JointWork(Struct):
    error: float  # how far a servo is from its target
    pull: float  # a servo's force is `pull` less `resistance` times the speed after the kick
    resistance: float
    inertia: float  # that it feels; kept for a joint that closes a loop or has dry friction
    slipping: bool  # it is expected to end the substep in motion, so its friction is a force and not a row
    friction: float  # that force
    folded: bool  # its servo is in the mass matrix
    driving: bool  # its drive is a row
    has_rows: bool  # for its drive or its range
    first_block: int
    fitting_block: int  # of its friction and its top speed; -1 for none
    limited: bool  # its top speed has rows
    end_value: float
    end_speed: float
    force: float  # of a folded servo
    impulse: float  # of its drive, over the tick so far


class CableWork(Struct):
    listed: bool  # in an island
    block: int  # -1 while it has no row
    inertia: float  # that it feels
    impulse: float  # over the tick so far


class Side(Struct):
    """A piece of the boundary of a face's area, which lies to its left."""

    start: Vec3
    end: Vec3


class FrictionPatch(Struct):
    """A run of a pair's points with one more block: for the friction of their face, or against rolling and spinning."""

    pair: int
    first_point: int  # within the pair
    first_cone: int
    count: int
    block: int
    rows: Mat3  # the block's. A face's are those of its ellipsoid, and the others are in world axes
    size: float  # m: the unit of its levers

    # A face's, in the terms of `limit_surface`:
    middle: Vec3  # of the points that touch, in the world
    closed: int  # a bit for each of its points that touches. The others are off its plane, and say nothing of its slip
    share: float  # 1 / their number
    inverse_spread: float  # 1 / the sum of their squared levers
    sides: Table[Side]
    is_line: bool  # those are a narrow strip's, starting with one end
    moments: Mat3  # of its whole area
    pressure: Vec3
    centre: Vec3  # of pressure
    shift: Vec3  # that takes the pressure's own centre there
    gyration: float  # the radius of that of the loaded area
    start: Vec3  # its slip at the start of the substep
    offset: Vec3  # what is added to its slip at the end, to give the one that friction opposes


class Spring(Struct):
    """What stands in for a block while loads are shared."""

    engaged: bool  # it is a point of contact that touches, or a taut cable
    lifted: bool  # it would have to pull
    stiffness: float
    load: float
    squeeze: float  # in the direction that is being searched,
    change: float  # and the load that this gives
    share: float  # m² of its patch's area

    # On the first of a patch:
    area: float  # 0 unless it lies flat
    centroid: Vec3
    radius: float
    face: int  # the same for all the parts of one face; -1 without an area


class DriveWork(Struct):
    first: Frame  # at the start of the tick,
    last: Frame  # and at its end
    substep: float  # the longest that follows it
    top_speed: float  # of its origin within the tick,
    top_spin: float
    listed: bool  # in the island that is being gathered
    whole: bool  # its last substep was the whole tick, which serves the next island that takes the same
    velocity: Vec3  # of its centre of mass, as the rows of this substep see it,
    gradient: Mat3  # what each metre from there adds to that,
    spin: Vec3


class MoverWork(Struct):
    forgetting: float  # from 0 to 1, as its least damped joint takes back an error of speed
    origin: Vec3
    first_edge: int
    root: int  # an earlier mover of its island where threads share the islands; else itself
    slot: int  # its first in its island's problem; -1 until its island is gathered


class PairWork(Struct):
    first_candidate: int  # the pairs of shapes of its two bodies
    end_candidate: int
    surfaces: int  # those that its contact shows, as a Point has them
    wait: float  # s until its gap closes; infinite unless that is within the tick
    foreseen: float  # s before which no point can touch that there was no room for
    asked_to_attach: bool  # in this tick
    asked_to_release: bool
    crossed: bool  # its angle passes its limit in this substep
    new_pin: bool
    pace: float  # m/s: how fast its surfaces move against each other, by sliding or turning
    negligible: float  # m/s: a change of speed that is too small to locate
    slack: float  # m/s: the same for its slip, which is more on a damped link
    drift: float  # m/s: the same under load, where the integrator's own error also shows as a speed
    first_block: int
    end_block: int
    impulse: Vec3  # on A, over the tick so far


class Edge(Struct):
    """A pair, a joint or a cable, as an edge in the graph of movers."""

    kind: int
    index: int
    one: int  # a mover
    other: int  # a different mover, or -1
    next_of_one: int
    next_of_other: int
    gathered: bool


class Impact(Struct):
    """A point of an island in which something bounces. The vectors are in its block's rows."""

    before: Vec3  # its velocity before the impact
    drift: Vec3  # what this substep's forces add to that
    bias: Vec3  # the part of its velocity that comes from driven bodies
    impulse: Vec3  # that of a blow's earlier waves
    block: int
    restitution: float  # 0 unless its pair is loose
    room: float  # the speed that would close its gap in this substep
    speed: float  # the least at which it is to open; above 0 in a bounce


class Event(Struct):
    attach: bool
    time: float
    a: int
    b: int
    type: int
    angle: float
    point: Vec3
    island: int  # its island's root, which orders events of one time however threads have shared them


class Island(Struct):
    """Movers that constraints tie together, and the substep that they are taking."""

    all_movers: Table[int]  # room for the lists that follow
    all_bodies: Table[int]
    all_pairs: Table[int]
    all_joints: Table[int]
    all_drives: Table[int]
    all_cables: Table[int]
    movers: Table[int]
    bodies: Table[int]
    riders: Table[int]  # the last of `bodies`
    pairs: Table[int]
    joints: Table[int]
    drives: Table[int]
    cables: Table[int]
    first_mover: int  # the range that is being searched for islands
    end_mover: int
    root: int  # the first of its movers; -1 while the tick's contacts are being found
    slot_count: int
    jointed: bool
    fitted: bool  # it has cables, drag, or joints with friction or a top speed
    heap: bool  # it has many movers
    size: int  # about how many blocks' work one substep is
    price: int  # of one more substep: the square of the count of its movers and pairs
    foreseen: float  # as a PairWork's, for the last two shapes
    substeps: int  # that it has taken in this tick
    effort: int  # and the solver's visits in them
    unresolved: int  # a body whose event was not located in this tick, or -1
    first_point: int  # where its own points begin, once it has found new ones
    memory: MoverState

    time: float  # at the start of the substep
    left: float  # s of the tick, from there
    horizon: float  # s from there that its points look ahead
    step: float  # the substep's length
    lead: float  # the time from its start to its kick: half of it, or none at an impact
    impact: bool  # something is struck in it, so it is a backward Euler step
    instant: bool  # and it is too short for anything else to happen
    locating: bool  # there is effort left to find the times of events
    retries: int  # how often it has been shortened to end at an event
    hurried: bool  # smooth motion asked for a shorter substep than there is effort for, in this tick
    cautious: bool  # a guess of `plan_joint` was wrong in this substep
    phase: int  # what the unit that is being called is asked to do

    speed: float  # the fastest relative motion of its pairs, at the start of the substep
    pace: float  # the same with their turning, of those that have points
    tolerance: float  # m/s: the residual at which this substep counts as solved
    negligible: float  # m/s: a change of a joint's speed that is too small to locate
    acceleration: float  # about the most that gravity and driven bodies give
    blow: float  # the fastest approach of a closed gap,
    struck: int  # and a body that it strikes
    next_event: float  # s until the first that is expected
    bounce: float  # the fastest approach of its points that bounce
    arrivals: int  # its points that have only just touched, and have no first guess
    deepest: float  # the largest overlap that is to be removed after this substep
    overlapped: bool  # it has an overlap that must be removed, and not only tidied
    stretch: float  # the substep's length, against the longest that its errors allow
    hardest: int  # the body that this comes from
    energy: float  # kinetic, after the kick
    dissipation: float  # the energy that its joints' dampers take in the substep
    surplus: float  # the energy that the substep makes from nothing

    problem: Problem
    impacts: Table[Impact]
    impact_count: int
    patches: Table[FrictionPatch]
    patch_count: int
    springs: Table[Spring]
    sides: Table[Side]
    side_count: int
    faced: bool  # some of its points twist,
    turning: bool  # and some resist rolling or spinning
    newly_twisting: bool
    first_event: float  # s: the time of the first that the substep has passed over
    moved: Table[Touch]  # one pair's points, at the kick
    manifold: Manifold
    farther: float  # m past the usual margin that the narrow phase looks, for a magnet
    shapes: Annotated[Table[Geometry], 2]  # two colliders, placed for the narrow phase

    question: Question
    trial: Pair  # a copy for questions whose side effects must not last
    stack: Table[Vec3]


class Workspace(Struct):
    time: float  # at the start of the tick
    end_time: float
    now: Table[Frame]  # each body at the start of its island's substep,
    middle: Table[Frame]  # just before the kick,
    end: Table[Frame]  # and at the end
    bodies: Table[BodyWork]
    links: Table[LinkWork]
    dofs: Table[DofWork]
    joints: Table[JointWork]
    cables: Table[CableWork]
    drives: Table[DriveWork]
    movers: Table[MoverWork]
    shapes: Table[Geometry]  # placed, at the start of the tick
    broad: BroadPhase
    edges: Table[Edge]
    edge_count: int
    borrowed: Table[Frame]  # in a helper thread's World, the main one's `now`
    last_attempt: bool
    load: int  # about how many blocks' work the tick's islands have been,
    largest_load: int  # and the largest of them
    pair_work: Table[PairWork]

    # The next state, until the tick is committed.
    joint_states: Table[JointState]
    cable_states: Table[CableState]
    link_states: Table[LinkState]
    dof_states: Table[DofState]
    mover_states: Table[MoverState]
    formula_states: Table[FormulaState]
    pairs: Table[Pair]
    pair_count: int
    points: Table[Point]
    point_count: int
    warnings: Table[int]  # body · CAUSES + cause
    warning_count: int
    converged: bool

    substeps: int  # counted over all islands and attempts, for benchmarks
    events: Table[Event]
    culprit: int  # the body that went non-finite
