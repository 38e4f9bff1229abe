"""Reads the impulses of an accepted substep back from its blocks, in the order in which those were made."""

from ...base.tolerances import BRIEF, SOLVER_NOISE
from ...native import inline, kernel
from ...solver.cones import TANGENTS
from ...solver.problem import Block, at_bound, gather
from ...spatial.vectors import X_AXIS, ZERO, apply, dot, norm
from ..servos import scale_of
from ..state import SLIDING, STICKING, UNKNOWN, Point
from ..world import World, points_of


@inline
def is_brief(world: World) -> bool:
    return world.island.step < BRIEF * world.model.step


@inline
def trust(world: World) -> float:
    """1 / the substep, or 0 after a poor solve: rigid rows that disagree would pile up opposed forces."""
    island = world.island
    return 1.0 / island.step if island.problem.residual <= max(1e3 * world.model.tolerance, island.tolerance) else 0.0


@inline
def read_regime(world: World, point: Point, block: Block, negligible: float) -> None:
    island = world.island
    before, after = block.start * TANGENTS, block.end * TANGENTS
    noise = SOLVER_NOISE * max(world.model.tolerance, island.problem.residual)
    held = after + block.offset * TANGENTS if point.regime == STICKING else after
    if dot(held, held) <= noise * noise:
        point.regime = STICKING
    elif is_brief(world):
        point.regime = point.regime if norm(after - before) < negligible else UNKNOWN
    elif island.impact or (dot(before, after) < 0.0 and point.regime != STICKING):
        point.regime = UNKNOWN
    else:
        point.regime, point.slip_rate = SLIDING, apply(block.frame, after - before) / island.step


@kernel
def read_pair(world: World, index: int) -> None:
    island, pair, work = world.island, world.work.pairs[index], world.work.pair_work[index]
    points, at_rest = points_of(world, index), island.pace <= SOLVER_NOISE * world.model.tolerance
    blocks, total, rate = island.problem.blocks[work.first_block : work.end_block], ZERO, 1.0 / island.step
    for k in range(len(blocks)):
        impulse = apply(blocks[k].frame, blocks[k].impulse)
        total += impulse
        if k < len(points):
            points[k].impulse += impulse
            if not is_brief(world):
                points[k].force = impulse * rate
                if at_rest:  # however much the force has jumped, it was no blow
                    points[k].load = max(points[k].load, blocks[k].impulse.z * rate)
            if blocks[k].impulse.z > 0.0:
                read_regime(world, points[k], blocks[k], work.negligible)
            elif not is_brief(world):
                points[k].regime = UNKNOWN
    work.impulse, work.new_pin, pair.slip = work.impulse + total, False, 0.0
    if pair.pinned and not is_brief(world):
        pair.pin_force = total * trust(world)
    if pair.law.max_shear > 0.0 and len(points) > 0:
        pair.slip = max(gather(blocks[2 * len(points)], island.problem.velocity).x, 0.0)
        if not is_brief(world):
            for k in range(len(points)):
                points[k].fibre = blocks[len(points) + k].impulse.x * rate


@kernel
def read_joint(world: World, index: int) -> None:
    joint, state, work = world.model.joints[index], world.work.joint_states[index], world.work.joints[index]
    island, at, keep, loads = world.island, work.first_block, not is_brief(world), ZERO
    state.saturated = False
    if work.has_rows:
        block = island.problem.blocks[at]
        at, loads = at + 1, block.impulse / island.step
        state.saturated = work.driving and at_bound(loads.x * scale_of(joint), joint.max_force)
    if work.folded:
        loads += X_AXIS * (work.force / scale_of(joint))
    work.impulse += loads.x * scale_of(joint) * island.step
    if keep:
        state.loads[0] = loads
        if joint.closes_loop:
            state.loads[1] = island.problem.blocks[at].impulse * trust(world)
            state.loads[2] = island.problem.blocks[at + 1].impulse * trust(world)
        elif joint.leader >= 0:
            state.loads[3] = island.problem.blocks[at].impulse / island.step
