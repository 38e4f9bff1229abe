"""Looks back over a substep that has been tried, and finds whether a shorter one must take its place."""

import math

from ..base.tolerances import (
    ANGLE_TOLERANCE,
    DAMPED_ERROR,
    ENERGY_ERROR,
    EVENT_SHARE,
    EVENT_TIME,
    EXACT_LANDING,
    GROWTH,
    INSTANT,
    JAM_GAIN,
    MOST_RETRIES,
    MOST_TURN,
    NOTICEABLE,
    RANGE_CLOSED,
    REJECTED,
    SKIN,
    SOLVER_NOISE,
)
from ..native import Table, inline, kernel
from ..solver.cones import TANGENTS
from ..solver.problem import OUT_OF_REACH, Block, at_bound
from ..spatial.vectors import ZERO, apply, cross, dot, norm
from .articulation_errors import note_stretch
from .decisions import angle_at
from .model import MOTOR, SERVO
from .phases import REVIEW
from .planning import set_substep, shortest_substep, turning_matters
from .servos import arrival_time, saturation_time
from .springs import least_energy
from .state import STICKING, Point
from .world import World, points_of, run_stage


@kernel
def landing_time(world: World, gap: float, start: float, end: float, tolerance: float) -> float:
    """When a gap closes whose speed of opening went evenly from `start` to `end`; infinite if it stays open."""
    step = world.island.step
    if gap + 0.5 * step * (start + end) >= -tolerance:
        return math.inf
    acceleration = (end - start) / step
    root = math.sqrt(max(start * start - 2.0 * acceleration * gap, 0.0))
    return 2.0 * gap / (root - start) if start < 0.0 else (root + start) / -acceleration


@kernel
def friction_error(block: Block, mu: float) -> float:
    """The error of speed from friction having one direction and size throughout, though the slip ended or turned."""
    start, end = block.start * TANGENTS, block.end * TANGENTS
    before, after = norm(start), norm(end)
    if dot(block.offset * TANGENTS, start) > 0.0 and dot(start, end) > 0.7 * before * after:
        return 0.0
    most, friction = mu * block.impulse.z, block.impulse * TANGENTS
    if block.mu < mu and after > EVENT_SHARE * before:  # its friction is spread over a face, and opposes the same slip
        friction = end * (-most / after)
    missed = norm(friction + start * (most / before)) * block.softness.x
    if dot(block.offset * TANGENTS, start) > 0.0:
        missed += norm(end - start)
    return 0.5 * min(before, missed * before / (before + after))


@kernel
def breakaway_time(world: World, points: Table[Point], cones: Table[Block]) -> float:
    """When a pair that sticks will have used up its static friction, if that is in the second half of the substep.

    The solver sees only the mean force, so it would let go up to half a substep late.
    """
    island, before, now, normal = world.island, ZERO, ZERO, points[0].normal
    for k in range(len(points)):
        if cones[k].impulse.z > 0.0 and points[k].regime != STICKING:
            return math.inf
        before, now = before + points[k].force, now + apply(cones[k].frame, cones[k].impulse) / island.step
    spare = points[0].static * dot(now, normal) - norm(cross(now, normal))
    loss = points[0].static * dot(before, normal) - norm(cross(before, normal)) - spare
    if not (spare > 0.0 and loss > 0.0):
        return math.inf
    time = 0.5 * (island.step + (island.step + island.memory.last_substep) * spare / loss)
    return time if time < island.step - EVENT_TIME * world.model.step else math.inf


@kernel
def review_points(world: World, index: int) -> float:
    """Adds the work of the pair's impulses to the surplus. Returns the time of its first event that was passed over."""
    island, pair, work = world.island, world.work.pairs[index], world.work.pair_work[index]
    points = points_of(world, index)
    blocks, first = island.problem.blocks[work.first_block : work.end_block], math.inf
    plain, noise = pair.law.max_shear == 0.0, SOLVER_NOISE * max(world.model.tolerance, island.problem.residual)
    if len(points) > 0 and points[0].static > points[0].mu and island.locating and not island.impact:
        first = breakaway_time(world, points, blocks)
    if pair.pinned:
        island.surplus += 0.5 * dot(blocks[0].impulse, blocks[0].start + blocks[0].end)
    for k in range(len(points)):
        point, block = points[k], blocks[k]
        if block.offset.z == OUT_OF_REACH:
            end = block.end.z
            exact = island.retries == 0 and -end > work.negligible
            tolerance = (EXACT_LANDING if exact else 0.5 * SKIN) * point.thickness
            first = min(first, landing_time(world, block.gap.z, block.start.z, end, tolerance))
        elif block.impulse.z > 0.0 and plain:
            velocity = block.end
            if pair.law.pull == 0.0 and island.bounce == 0.0:
                work_done = 0.5 * dot(block.impulse, block.start + velocity)
                island.surplus += work_done - SOLVER_NOISE * island.tolerance * block.impulse.z
            breaks = point.regime == STICKING and point.static > point.mu and island.locating and not island.impact
            if (
                breaks
                and island.step > EVENT_TIME * world.model.step
                and norm((velocity + block.offset) * TANGENTS) > noise
            ):
                first = min(first, 0.5 * island.step)  # friction drops at that moment
            if point.regime == STICKING or island.impact or norm(block.start * TANGENTS) <= work.negligible:
                continue
            mu = point.mu if point.twisting else block.mu
            grip = block.softness.x * mu * block.impulse.z / island.step
            excess = friction_error(block, mu) / (work.slack + EVENT_TIME * grip * world.model.step)
            if excess > 1.0 and island.locating:
                before = norm(block.start * TANGENTS)
                first = min(first, island.step * min(0.7 * before / (before + norm(velocity * TANGENTS)), 0.5))
            elif excess > NOTICEABLE and world.model.refine and len(island.drives) > 0:
                island.unresolved = pair.contact.a
    return first


@kernel
def review_angle(world: World, index: int) -> float:
    """The time at which a pair that holds passes its limit of angle, if that is well before the end."""
    island, pair, work = world.island, world.work.pairs[index], world.work.pair_work[index]
    limit, work.crossed = world.model.types[pair.rule >> 1].limit, False
    if not pair.contact.held or work.asked_to_release or math.isnan(limit) or not island.locating:
        return math.inf
    end = angle_at(world, pair, world.work.end, island.time + island.step)
    if not end > limit:
        return math.inf
    start = angle_at(world, pair, world.work.now, island.time)
    work.crossed = start <= limit
    if not work.crossed or end <= limit + ANGLE_TOLERANCE:
        return math.inf
    return island.step * (limit + 0.5 * ANGLE_TOLERANCE - start) / (end - start)


@kernel
def review_joint(world: World, index: int) -> float:
    """As `review_points`, for a joint's range, its servo's force limit and the loop that it closes."""
    island, joint, work, first = world.island, world.model.joints[index], world.work.joints[index], math.inf
    if work.has_rows:
        block = island.problem.blocks[work.first_block]
        end, tolerance = (
            block.end,
            RANGE_CLOSED * joint.span * (0.5 if island.retries else 1e-5),
        )
        for row in (1, 2):
            if block.offset[row] == OUT_OF_REACH:
                first = min(first, landing_time(world, block.gap[row], block.start[row], end[row], tolerance))
        if joint.drive == MOTOR and world.work.joint_states[index].saturated:
            gain = block.end.x - block.start.x
            spare = (block.high.x - math.copysign(1.0, gain) * block.impulse.x) * block.softness.x
            if not at_bound(block.impulse.x, block.high.x):
                first = min(first, arrival_time(world, abs(gain), spare, abs(block.end.x)))
    if joint.drive == SERVO and joint.max_force < math.inf and island.locating:
        first = min(first, saturation_time(world, index))
    if joint.closes_loop and joint.stiffness == 0.0 and joint.damping == 0.0:
        at = work.first_block + work.has_rows
        for block in island.problem.blocks[at : at + 2]:
            island.surplus += 0.5 * dot(block.impulse, block.start + block.end)
    return first


@inline
def lengthen_substep(world: World, allowed: float) -> None:
    """Remember what the errors allow for the next substep, which grows no faster than `GROWTH`."""
    memory = world.island.memory
    allowed = min(allowed, GROWTH * memory.substep) if memory.substep > 0.0 else allowed
    memory.substep = allowed if allowed < world.model.step else 0.0


@inline
def review_smooth_motion(world: World) -> bool:
    """Returns whether the substep was too long. What its errors allow is remembered for the next."""
    island, memory, shortest = world.island, world.island.memory, shortest_substep(world)
    for index in island.bodies:
        turn = norm(world.work.end[index].spin) * island.step
        if turn > REJECTED * MOST_TURN and turning_matters(world.model.bodies[index]):
            note_stretch(world, turn / MOST_TURN, index)
    allowed = max(island.step / min(island.stretch, 8.0), shortest)
    if island.stretch > REJECTED and island.step > 1.01 * shortest:
        memory.substep = allowed
        return True
    island.hurried = island.hurried or island.stretch > 2.0 * REJECTED
    lengthen_substep(world, allowed)
    return False


@kernel
def must_retry(world: World) -> bool:
    """If so, the island is left with the shorter substep."""
    island, first = world.island, math.inf
    of_joints = island.surplus
    for index in island.pairs:
        first = min(first, review_points(world, index), review_angle(world, index))
    for index in island.joints:
        first = min(first, review_joint(world, index))
    if island.fitted:
        island.first_event = first
        run_stage(world, world.stages.fittings, REVIEW)
        first = island.first_event
    instant = INSTANT * world.model.step
    first = max(first, instant)
    on_time = first > island.step - 0.5 * instant or island.retries == MOST_RETRIES
    if world.model.refine and not island.impact and on_time:
        allowed = ENERGY_ERROR * (island.energy + least_energy(world)) + DAMPED_ERROR * island.dissipation
        gain = (island.surplus - of_joints) / allowed
        # Constraints do no work, unless one has pushed a point that was already leaving. In a heap whose events are
        # not located, that comes from the last solve and not from the substep's length.
        judged = island.locating or not island.heap
        if gain > 0.1 and judged:
            note_stretch(world, math.sqrt(gain), island.hardest)
        if review_smooth_motion(world):
            set_substep(world, island.left / math.ceil(island.left / island.memory.substep))
            return True
        if judged and island.surplus - of_joints > JAM_GAIN * (island.energy + least_energy(world)):
            # No substep is short enough for a wedge that friction has jammed. Taken as an impact, it gains nothing.
            island.impact = True
            set_substep(world, island.step)
            return True
    elif island.impact and not (island.instant or island.jointed or island.fitted):
        lengthen_substep(world, math.inf)  # or a heap that is struck in every tick would keep the limit of one moment
    if island.impact or on_time:
        return False
    island.retries += 1
    island.memory.event_debt += 2 * island.price  # the try that is lost, and the rest of the substep
    set_substep(world, first)
    return True
