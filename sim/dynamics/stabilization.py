"""What a gap means for its one-sided row: room to close, a bounce, or an overlap to remove.

Overlap never enters the velocities. It is removed by a separate shift, which throws nothing.
"""

from ..base.tolerances import (
    ARRIVED,
    BLOW,
    CLOSING_TICKS,
    EVENT_SHARE,
    MOST_DEPENETRATION,
    RESTING_SKIN,
    ROUGH,
    SKIN,
    SOLVER_NOISE,
    STILL,
    SUDDEN,
    TIDY_SKIN,
    TIDY_TICKS,
)
from ..native import Table, inline
from ..solver.problem import OUT_OF_REACH, Block, gather
from ..spatial.vectors import Z_AXIS, dot, norm
from .budget import is_tumbling
from .state import Pair, Point
from .workspace import PairWork
from .world import World


@inline
def is_closed(work: PairWork, point: Point) -> bool:
    """A point that is approaching is only closed once it has arrived, since it may yet pass by."""
    if point.load > 0.0:
        return point.gap <= RESTING_SKIN * point.thickness
    approaching = dot(point.velocity, point.normal) < -work.negligible
    return point.gap <= (ARRIVED if approaching else SKIN) * point.thickness


@inline
def slowest_blow(work: PairWork, point: Point) -> float:
    """A closed point that moves along its normal more slowly than this is neither struck nor leaving (m/s)."""
    return work.drift if point.load > 0.0 else work.negligible


@inline
def room_for(world: World, gap: float, speed: float, closed: bool, leaving: bool) -> float:
    """The fastest that a gap may be closing at the end of the substep, given how fast it opens at the start."""
    island = world.island
    if island.impact and not (closed and island.instant):
        return gap / island.step
    if closed and (island.impact or not leaving):
        return gap / (CLOSING_TICKS * world.model.step)
    return OUT_OF_REACH if island.locating else max(2.0 * gap / island.step + speed, 0.0)


@inline
def most_shift(world: World, size: float) -> float:
    return MOST_DEPENETRATION * size * world.island.step / world.model.step


@inline
def allowances(world: World, pair: Pair, work: PairWork, points: Table[Point]) -> tuple[float, float]:
    """The pair's skin, and the gap below which its points are left alone (m).

    In a heap that has come to rest a tiny gap is the solver's own error, and chasing it would keep a tall structure
    swaying. Any other pair has all of its gaps closed, unless every one of them is noise.
    """
    island, contact, thickness, load, tick = world.island, pair.contact, points[0].thickness, 0.0, world.model.step
    for point in points:
        load += point.load
    skin, island.problem.rough = SKIN * thickness, min(island.problem.rough, ROUGH * thickness / tick)
    still = min(RESTING_SKIN * thickness / tick, STILL * norm(world.model.gravity) * tick)
    if island.heap and load > 0.0 and work.pace < still:
        return RESTING_SKIN * thickness, skin
    noise, level = SOLVER_NOISE * world.model.tolerance * tick, min(contact.gap, 0.0)
    noise = max(noise, min(SOLVER_NOISE * island.tolerance * tick, 0.5 * skin))
    for point in points:
        if noise <= point.gap - level < skin:
            return skin, 0.0
    return skin, noise


@inline
def take_seat(world: World, pair: Pair, point: Point, gap: float, speed: float, noise: float) -> None:
    """A landing may leave a table's leg nanometres in the air. No leg is so stiff, so that one touches too."""
    island = world.island
    settled = island.time - pair.since > SUDDEN * island.step  # so it has had the chance to close
    if abs(speed) > SOLVER_NOISE * world.model.tolerance:
        point.seat = 0.0
    elif point.seat + noise <= gap < SKIN * point.thickness and settled:
        point.seat, island.memory.unshared = gap, True


@inline
def close_gap(world: World, pair: Pair, work: PairWork, point: Point, block: Block, skin: float, noise: float) -> None:
    """The gap may close and no more, unless the point bounces.

    An overlap within the skin is taken as the level of the whole pair, so that a flat contact stays flat.
    """
    island, deepest, speed = world.island, min(pair.contact.gap, 0.0), dot(point.velocity, point.normal)
    level, resting, closed = max(deepest, -skin), noise >= SKIN * point.thickness, is_closed(work, point)
    if point.load == 0.0:
        take_seat(world, pair, point, point.gap - level, speed, noise)
    gap = true_gap = point.gap - level - point.seat
    if gap < noise or (resting and point.gap < (skin if point.load > 0.0 else noise)):
        gap = 0.0
    room = room_for(world, gap, speed, closed, speed > slowest_blow(work, point))
    if point.load == 0.0 and -speed > room and -speed < EVENT_SHARE * norm(point.velocity):
        room = max(room, min(-2.0 * speed, 2.0 * gap / island.step + speed))  # it grazes a seam, and may go on
    block.room = room
    if room == OUT_OF_REACH:  # or it would seem to land at the start of each substep, until it had
        gap = max(true_gap, 0.0)
    if island.impact and point.restitution > 0.0 and -speed > max(room, work.negligible):
        gained = gather(block, island.problem.free).z + block.bias.z - speed  # from the substep's forces
        if -speed > BLOW * abs(gained):
            room = -max(min(gained, 0.0) - point.restitution * speed, 0.0)
            island.bounce = max(island.bounce, -speed)
    block.bias, block.offset, block.gap = block.bias + Z_AXIS * room, block.offset + Z_AXIS * room, Z_AXIS * gap
    sunk = deepest < (-RESTING_SKIN * point.thickness if is_tumbling(world) else level)
    island.overlapped = island.overlapped or sunk
    tidying = world.state.clock.steps % TIDY_TICKS == 0 and island.step == island.left
    if deepest < level or (tidying and deepest < -TIDY_SKIN * point.thickness):
        depth = max(-point.gap if resting else -min(point.gap, level), 0.0)
        block.depth = Z_AXIS * min(depth, most_shift(world, point.thickness))
