"""The complementarity problem of one island.

Velocities are *whitened*: with the mass matrix M = LᵀL, the unknown is y = L·v, so that the mass matrix becomes the
identity. They are stored in slots of three. Constraints come in blocks of three rows, and

    y = free + Jᵀ·impulse        u = J·y + bias

A BOX block holds each impulse between two bounds, and u + compliance·impulse is zero unless it is at one of them.
A CONE block has rows (tangent, tangent, normal) and obeys Coulomb's law with one-sided contact.
A DISC block holds its first two impulses within a circle of radius `high.x`, and the third within ±`high.z`.
A BALL block holds all three within a sphere of radius `high.x`.
The bounds of those two are for each unit of load: the sum of the normal impulses of some earlier cones.
"""

from ..native import Struct, Table, inline, kernel
from ..spatial.vectors import ONES, ZERO, Mat3, Vec3, apply, dot, sums

BOX, CONE, DISC, BALL = range(4)
OUT_OF_REACH = 1e4  # m/s: the bias of a row that is only watched, so that the time of its impact can be found


class Tile(Struct):
    """The part of a block's Jacobian that falls in one slot."""

    rows: Mat3
    slot: int


class Block(Struct):
    kind: int
    tiles: Table[Tile]
    idle: bool  # a cone that is out of reach, which the solver passes over
    one_sided: bool  # it does nothing while its third row is opening
    mu: float  # a cone's. For a DISC or a BALL, the solver keeps here the velocity that a unit of load can stop
    first_cone: int  # of those that give its load
    cone_count: int
    bias: Vec3
    impulse: Vec3  # given as a first guess
    softness: Vec3  # how far each row gives for a unit impulse
    gain: Vec3  # 1 / softness, or 0 for a row that nothing can move
    mode: Vec3
    change: Vec3
    response: Mat3  # J·Jᵀ: the change of u for a unit impulse
    low: Vec3
    high: Vec3
    compliance: Vec3
    frame: Mat3  # the world direction of each row
    place: Vec3  # a cone's, in the world
    patch_size: int  # on the first of several cones that share their bodies and their normal: how many; 1 on a rope
    patch: int  # its place among the patches, or -1

    # For whoever poses the problem:
    start: Vec3  # the rows' velocities at the start of the substep
    end: Vec3  # and at its end, once it is solved
    offset: Vec3  # the part of the bias that is no velocity of the bodies, such as the room to close a gap
    gap: Vec3  # of each one-sided row
    depth: Vec3  # the overlap that is to be removed from it
    room: float  # a cone's, without any bounce


class Trial(Struct):
    """Newton's working values for one block. Until that method begins, leaps and mixing keep their own here."""

    velocity: Vec3
    change: Vec3
    impulse: Vec3
    slope: Mat3
    best: Vec3
    lift: float
    lift_error: float  # at the last update
    engaged: bool


class Past(Struct):
    """What the last sweeps did to one slot, for `mixing`."""

    start: Vec3  # of the last one
    result: Vec3
    result_change: Vec3  # from that of the one before
    correction: Vec3  # result - start
    correction_change: Vec3


class Problem(Struct):
    blocks: Table[Block]
    block_count: int
    tiles: Table[Tile]
    tile_count: int
    free: Table[Vec3]
    velocity: Table[Vec3]  # the result
    slot_count: int
    mass: float  # of the whole island
    tolerance: float  # m/s
    facets: int
    effort: int  # the work allowed, counted in visits to a block; afterwards, what is left
    rough: float  # m/s; while the residual is above this, sweeps go on for a while past the effort
    sudden: bool  # several points have just touched at once, so the first guess says little about their shares
    tumbling: bool  # it is a heap that is being struck, whose errors are mostly around the blows
    residual: float  # m/s; what was reached
    sweeps: int  # the work that was done, in sweeps
    cramped: bool  # Newton's matrix did not fit, so the problem must be posed again with a larger one

    patches: Table[Block]
    trials: Table[Trial]
    past: Table[Past]
    gradient: Table[Vec3]
    direction: Table[Vec3]
    matrix: Table[Mat3]
    stirred: Table[int]  # by slot: the last sweep that gave it a rough correction
    first_column: Table[int]
    row_start: Table[int]


@inline
def at_bound(impulse: float, bound: float) -> bool:
    """Whether a row gives all that it may, either way, to within rounding."""
    return abs(impulse) >= (1.0 - 1e-9) * bound


@inline
def gather(block: Block, slots: Table[Vec3]) -> Vec3:
    """J·slots"""
    x, y, z = ZERO, ZERO, ZERO
    for tile in block.tiles:
        rows, value = tile.rows, slots[tile.slot]
        x += rows.x * value
        y += rows.y * value
        z += rows.z * value
    return sums(x, y, z)


@inline
def opening(block: Block, slots: Table[Vec3]) -> float:
    """The third row's u."""
    total = ZERO
    for tile in block.tiles:
        total += tile.rows.z * slots[tile.slot]
    return dot(total, ONES) + block.bias.z


@inline
def scatter(block: Block, impulse: Vec3, slots: Table[Vec3]) -> None:
    """slots += Jᵀ·impulse"""
    for tile in block.tiles:
        slots[tile.slot] += apply(tile.rows, impulse)


@inline
def load_on(problem: Problem, block: Block) -> float:
    load = 0.0
    for cone in problem.blocks[block.first_cone : block.first_cone + block.cone_count]:
        load += cone.impulse.z
    return load


@inline
def response_of(block: Block) -> Mat3:
    """J·Jᵀ"""
    xx, yy, zz, xy, yz, zx = ZERO, ZERO, ZERO, ZERO, ZERO, ZERO
    for tile in block.tiles:
        x, y, z = tile.rows
        xx, yy, zz, xy, yz, zx = xx + x * x, yy + y * y, zz + z * z, xy + x * y, yz + y * z, zx + z * x
    own, mixed = sums(xx, yy, zz), sums(yz, zx, xy)
    return Mat3(Vec3(own.x, mixed.z, mixed.y), Vec3(mixed.z, own.y, mixed.x), Vec3(mixed.y, mixed.x, own.z))


@kernel
def apply_impulses(problem: Problem) -> None:
    velocity = problem.velocity
    for slot in range(problem.slot_count):
        velocity[slot], problem.stirred[slot] = problem.free[slot], -2
    for block in problem.blocks[: problem.block_count]:
        if block.kind != CONE or block.impulse.z != 0.0:
            scatter(block, block.impulse, velocity)


@kernel
def return_to_best(problem: Problem) -> None:
    """To the impulses that were noted, after a try that may have made things worse."""
    for index in range(problem.block_count):
        problem.blocks[index].impulse = problem.trials[index].best
    apply_impulses(problem)
