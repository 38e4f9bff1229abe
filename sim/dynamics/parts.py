"""The records of bodies, joints and drives.

A record named `…State` changes as time passes, and is in every snapshot. The others hold constants and, below a
blank line, working values that each step finds anew.
"""

from typing import Annotated

from ..collision.geometry import Geometry
from ..native import Struct, Table
from ..spatial.vectors import Mat3, Quat, Vec3

HINGE, SLIDER, BALL, WELD, FLOATING = range(5)
UNDRIVEN, SERVO, MOTOR = range(3)
SHAKER, VIBRATION, PATH = range(3)


class BodyState(Struct):
    position: Vec3  # of the frame's origin
    quaternion: Quat
    velocity: Vec3  # of the centre of mass
    spin: Vec3  # angular velocity, in world axes
    turned: float  # the sum of its turning about world Z


class Body(Struct):
    """The table of bodies ends with one more, fixed at the origin, that stands for the world."""

    mover: int  # -1 if it is fixed or driven
    link: int  # -1 unless its mover is a tree
    carrier: int  # the drive that moves it, or that its tree hangs from; or -1
    mass: float
    com: Vec3
    inertia: Mat3  # this and the next two are in the body's axes
    inverse_inertia: Mat3
    inverse_root: Mat3  # B, with B·Bᵀ the inverse inertia
    round: bool  # the same inertia about every axis
    slides: Vec3  # 1 for each world axis that is not locked
    turns: Vec3
    load: int  # the first of six formulas for force and torque, or -1
    extent: float  # from the centre of mass to its farthest colliding point
    thickness: float  # that of its thinnest colliding shape

    axes: Mat3
    center: Vec3
    heading: Vec3  # the velocity that it is expected to move at: the last step's, or the solved one on a second try
    reach: float  # how far any of its points may move before contacts have to be sought again
    linear: Vec3  # a lone body's velocity is linear * (its first slot)
    angular: Mat3  # and its spin is angular·(its second slot)
    precession: Vec3  # half of what its spin changes by itself in this step


class Collider(Struct):
    body: int
    position: Vec3  # in the body's frame
    axes: Mat3
    friction: float
    restitution: float
    family: int  # shapes of one family get the same contact rules

    geometry: Geometry


class Link(Struct):
    """A body in a tree, with the joint that it hangs by. Parents come before their children."""

    body: int
    parent: int  # a body
    kind: int
    joint: int  # -1 for a floating root
    first: int  # its own freedoms, counted within the tree
    end: int
    last: int  # the nearest freedom on its way to the root, or -1
    parent_anchor: Vec3
    anchor: Vec3
    axis: Vec3  # in the parent's frame; reversed where the tree runs against the joint
    rest: Quat  # its rotation relative to the parent at the start
    locked: bool  # it has locks that rows must hold

    pivot: Vec3
    rotation: Quat  # a ball's, relative to the parent
    inertia: Mat3  # world
    force: Vec3  # applied
    torque: Vec3
    spin: Vec3  # this and `velocity`, of its centre of mass, move it in this step
    velocity: Vec3
    middle_spin: Vec3
    spin_bias: Vec3  # its accelerations if every joint kept its speed
    bias: Vec3
    subtree_mass: float  # this and the rest are about the tree's origin
    subtree_moment: Vec3
    subtree_inertia: Mat3
    subtree_force: Vec3
    subtree_torque: Vec3


class Freedom(Struct):
    parent: int

    angular: Vec3  # the motion that a unit speed gives, about the tree's origin
    linear: Vec3
    speed: float
    middle: float  # the speed halfway through the step
    force: float
    change: float  # of the speed, if nothing constrained it
    work: float
    row: Vec3


class FreedomState(Struct):
    """What constraints added to the speed in the last two steps."""

    kick: float
    earlier_kick: float


class Mover(Struct):
    """A lone free body, or a tree of jointed ones."""

    body: int  # the root
    mass: float
    first_slot: int
    slot_count: int
    links: Table[Link]  # empty for a lone body
    freedoms: Table[Freedom]
    history: Table[FreedomState]
    factor: Table[float]  # L of its mass matrix, with the diagonal inverted

    origin: Vec3
    first_bond: int
    island_slot: int  # -1 until its island is gathered


class JointState(Struct):
    value: float
    speed: float
    relative_spin: Vec3  # a ball's, in the parent's frame
    force: float
    target: float  # NaN leaves it to the formula
    torque: float
    impulses: Annotated[Table[Vec3], 4]  # drive and range; a loop's place; a loop's turning; mimic


class Joint(Struct):
    kind: int
    parent: int
    child: int
    closes_loop: bool
    mover: int  # the tree that holds its coordinate, if it has one
    freedom: int
    span: float  # m; turns its angular rows into lengths
    parent_anchor: Vec3
    anchor: Vec3
    axis: Vec3  # in the parent's frame
    rest: Quat
    start: float
    low: float
    high: float
    stiffness: float
    damping: float
    drive: int
    formula: int  # the servo's target or the motor's speed
    kp: float
    kd: float
    max_force: float
    leader: int  # the joint that it mimics, or -1
    multiplier: float
    offset: float

    aim: float  # the target or speed for this step
    pull: float  # the servo's force at no speed
    folded: bool  # its servo is in the mass matrix
    driving: bool  # its drive is a row
    has_rows: bool  # for its drive or its range
    impulses: Annotated[Table[Vec3], 4]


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


class Drive(Struct):
    body: int
    kind: int
    start: Vec3
    start_quaternion: Quat
    formula: int  # the first of a path's six

    next: BodyState
    velocity: Vec3  # its origin's displacement over this step, divided by the step
    swing: Mat3  # and what each metre from the origin adds to that
