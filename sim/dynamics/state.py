"""The state: all that a step changes and the next one depends on. Positions and velocities belong to one instant.

`State` is its only declaration. Snapshots, copies, resets and edits all go by its fields.
"""

from typing import Annotated

from ..models.contact import ContactState
from ..native import Struct, Table
from ..spatial.vectors import Mat3, Quat, Vec3
from .model import Numbers

UNKNOWN, STICKING, SLIDING = range(3)
# Why a result may be wrong.
TOO_FAST, TOO_MANY_EVENTS, UNSOLVED, ENERGY_GAINED, OUTRAN, STARTS_BURIED = range(6)
SPEED_LIMITED, AT_EYELET, CAUSES = range(6, 9)


class Clock(Struct):
    """Time is counted in ticks since the tick was last edited, so that it does not drift."""

    steps: int
    base_steps: int
    base_time: float
    missed: int  # ticks in which the solver did not reach its tolerance
    warned: int  # how many warnings there have been


class BodyState(Struct):
    position: Vec3  # of the frame's origin
    quaternion: Quat
    velocity: Vec3  # of the centre of mass
    spin: Vec3  # angular velocity, in world axes
    turned: float  # the sum of its turning about world Z
    acceleration: Vec3  # of the centre of mass: the mean over the last tick
    absent: bool  # it waits at a source, or a gate has removed it


class BodyOutputs(Struct):
    """What a script has assigned to a body. It lasts until it is assigned again, or the run starts over."""

    grip: float  # NaN leaves it to the scene
    force: Vec3  # at the centre of mass, in world axes
    torque: Vec3


class JointState(Struct):
    value: float
    speed: float
    force: float  # of its servo or motor: the mean over the last tick
    target: float  # NaN leaves it to the formula
    torque: float
    acceleration: float  # in the last substep; kept only for a joint with dry friction,
    owed: float  # as is the impulse of friction that that substep left out
    saturated: bool  # its drive was at its force limit
    loads: Annotated[Table[Vec3], 5]  # to warm start: drive and range; a loop's place and turning; mimic; friction


class CableState(Struct):
    length: float  # of its path
    tension: float  # the mean over the last tick; negative in a push
    load: float  # in the last substep, to warm start the next


class GateState(Struct):
    count: int
    last: float  # when it last counted a body
    rate: float  # a second, since the start
    idle: float  # s since `last`


class SourceState(Struct):
    due: float  # a copy may enter when this reaches 1
    next: int  # the copy whose turn it is
    entered: int
    tries: int  # places that had no room, since a copy last entered


class LinkState(Struct):
    stiffness: Mat3  # N·m/rad, in world axes: how the tension through the link resists its turning
    guide: Vec3  # N: the force of its locks, in the last substep


class DofState(Struct):
    acceleration: float  # in the last substep
    reaction: float  # the part of it that constraints gave, in that one and in the one before
    earlier_reaction: float


class MoverState(Struct):
    """What the stepper remembers of the island that a mover was in. Zeros stand for a fresh start."""

    substep: float  # s: the longest that the last errors allow; 0 for no limit
    last_substep: float  # s: the length of the one that gave its forces
    event_debt: int  # the effort that it has borrowed to locate events,
    spare_debt: int  # to go on past its sweeps,
    solver_debt: int  # for a long solve,
    sharing_debt: int  # and to share its loads
    unshared: bool  # they are due to be shared, as soon as it has the credit
    unresolved: int  # ticks with events that there was no effort to locate
    tumbling: int  # ticks for which it still counts as having just been struck
    surplus: float  # J that have come from nowhere
    peak_energy: float  # J: the most kinetic energy so far
    hurried: bool  # it needed more substeps than it was allowed in the last tick
    warned: int  # a bit for each cause that has been reported


class FormulaState(Struct):
    peak: float  # its recent size, or for a path its recent speed
    substep: float  # s: the longest that follows it; 0 for no limit


class TugState(Struct):
    """A spring from a point of a body to a point in the world: the user's hand."""

    body: int
    point: Vec3  # in the body's frame
    target: Vec3
    stiffness: float  # 0: there is none
    damping: float


class Ramp(Struct):
    """A value that eases from `start`, changing at `rate`, to rest at `end`."""

    start: float
    rate: float
    end: float
    begins: float
    lasts: float


class Wave(Struct):
    """amplitude·sin(angle + omega·(t - since) + phase). A path adds the amplitude alone to its formula."""

    amplitude: Ramp
    phase: Ramp
    omega: float
    angle: float
    since: float


class DriveState(Struct):
    waves: Annotated[Table[Wave], 6]  # a shaker's first is θ, and the amplitude of its second is yOffset


class ForceLaw(Struct):
    """A `Law`, as the stepper stores it."""

    kind: int
    mu: float
    mu_across: float
    restitution: float
    pull: float
    pull_angle: float
    max_shear: float
    static: float
    rolling: float
    spinning: float


class Point(Struct):
    """A point of contact, as it was at the start of the last substep. Vectors are in world axes."""

    position: Vec3
    normal: Vec3
    arm: Vec3  # from A's centre of mass; finds this point again in the next substep
    velocity: Vec3  # of A relative to B
    impulse: Vec3  # on A, over the whole tick
    force: Vec3  # on A in the last substep, to warm start the next
    slip_rate: Vec3  # how fast its sliding velocity was changing
    regime: int  # whether it was sticking or sliding
    candidate: int  # the two shapes that gave it, counted within its pair
    fibre: float  # the force along an adhesive fibre
    load: float  # the normal force of the substep before
    gap: float
    seat: float  # the part of the gap that other supports hold open, and that is too small to count
    approach: float  # the closing speed, if that would close the gap within the tick; else 0
    thickness: float
    surfaces: int  # A's << 32 | B's
    twisting: bool  # its face's friction is spread over the whole area
    mu: float  # this and the rest are from its model's law
    static: float
    rolling: float
    spinning: float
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
    place: Vec3  # world: the pin, the middle of an area that holds, or else the nearest point
    pinned: bool
    anchor: Vec3  # the pin, in B's frame
    pin_force: Vec3
    torque: Vec3  # of rolling and spinning friction on A, to warm start the next substep
    slip: float  # m/s; see `add_slip`


class FirstWarnings(Struct):
    times: Annotated[Table[float], CAUSES]  # when each cause was reported for a body; 0 for never


class State(Struct):
    clock: Clock
    bodies: Table[BodyState]
    outputs: Table[BodyOutputs]
    joints: Table[JointState]
    cables: Table[CableState]
    links: Table[LinkState]
    dofs: Table[DofState]
    movers: Table[MoverState]
    drives: Table[DriveState]
    harmonics: Table[Wave]
    gates: Table[GateState]
    counted: Table[int]  # for each of the model's `gate_bodies`: 1 from when it is counted until it is clear again
    sources: Table[SourceState]
    formulas: Table[FormulaState]
    tugs: Table[TugState]  # one
    contact_forces: Table[Vec3]  # the sum on each body: the mean over the last tick
    warnings: Table[FirstWarnings]  # by body
    pairs: Table[Pair]
    pair_count: int
    points: Table[Point]
    point_count: int


COUNTS = {"pairs": "pair_count", "points": "point_count"}  # the tables of which only the first rows are in use
