"""Poses an island's problem for one substep and has it solved. Afterwards, poses that of removing its overlaps."""

import math

from ..base.tolerances import (
    DEPENETRATION_COMPLIANCE,
    DEPENETRATION_EFFORT,
    DEPENETRATION_SWEEPS,
    DEPENETRATION_TOLERANCE,
    MOST_LEVERAGE,
    OUT_OF_SHIFT,
    SMALL_ISLAND,
)
from ..native import call, inline, kernel
from ..native.unit import Unit
from ..solver.problem import BOX, CONE, DISC, at_bound, gather, response_of
from ..spatial.vectors import X_AXIS, Z_AXIS, ZERO, Vec3, dot, greater, largest
from .budget import is_worth_solving_again, solve_again, solve_within_effort, tolerance_for
from .load_sharing import share_if_open
from .phases import ADD_FACES, ADD_ROWS, ADD_TURNING, BEGIN_BOUNCES, END_BOUNCES, HAND_OUT, SETTLE_FACES, SOLVE
from .rows.blocks import has_room, slots_of
from .rows.contacts import add_pair
from .rows.joints import add_joint, add_locks, add_tug
from .twist import find_twisting
from .world import DONE, NO_MATRIX, NO_ROWS, NON_FINITE, World, points_of, run_stage

NOTHING_TO_SHIFT = -2


@kernel
def add_rows(world: World) -> int:
    island, model, tug, looped = world.island, world.model, world.state.tugs[0], False
    for index in island.joints:
        joint = model.joints[index]
        if world.work.joints[index].has_rows or joint.closes_loop or joint.leader >= 0:
            other = model.joints[joint.leader].child if joint.leader >= 0 else joint.parent
            if not has_room(
                world, 4, 2 * slots_of(world, joint.child) + 2 * slots_of(world, other) + island.slot_count
            ):
                return NO_ROWS
            add_joint(world, index)
            looped = looped or joint.closes_loop
    if looped and run_stage(world, world.stages.loops, ADD_ROWS) != DONE:
        return NO_MATRIX
    for index in island.pairs:
        contact = world.work.pairs[index].contact
        if not has_room(
            world, 3 + 2 * len(points_of(world, index)), slots_of(world, contact.a) + slots_of(world, contact.b)
        ):
            return NO_ROWS
        add_pair(world, index)
    for index in island.bodies:
        locked = model.bodies[index].link >= 0 and model.links[model.bodies[index].link].locked
        tugged = tug.stiffness > 0.0 and tug.body == index
        if (locked or tugged) and not has_room(world, 3, slots_of(world, index)):
            return NO_ROWS
        if locked:
            add_locks(world, index)
        if tugged:
            add_tug(world, tug)
    return run_stage(world, world.stages.fittings, ADD_ROWS) if island.fitted else DONE


@inline
def solve_with_faces(world: World) -> int:
    """In a heap that tumbles nothing is solved twice: what is found about its faces serves the next substep."""
    island = world.island
    if island.faced and run_stage(world, world.stages.faces, ADD_FACES) != DONE:
        return NO_ROWS
    solve_within_effort(world)
    changed = island.problem.sweeps > 1  # or else its impulses are those of the last substep
    if (changed or island.memory.unshared) and island.patch_count == 0 and share_if_open(world):
        solve_again(world, shared=True)
    island.newly_twisting = changed and find_twisting(world)
    if (island.newly_twisting or island.patch_count > 0) and is_worth_solving_again(world):
        return run_stage(world, world.stages.faces, SETTLE_FACES)
    return DONE


@kernel
def solve_velocities(world: World) -> int:
    island = world.island
    problem, total = island.problem, ZERO
    problem.slot_count, problem.block_count, problem.tile_count = island.slot_count, 0, 0
    island.arrivals, problem.cramped, problem.rough = 0, False, math.inf
    problem.facets, problem.tumbling = world.model.facets, False
    island.overlapped, island.tolerance, island.bounce = False, tolerance_for(world), 0.0
    island.patch_count, island.side_count, island.faced, island.turning = 0, 0, False, False
    status = add_rows(world)
    if status != DONE:
        return status
    island.tolerance = world.model.tolerance if island.bounce > 0.0 else island.tolerance
    problem.tolerance, small = island.tolerance, problem.block_count <= SMALL_ISLAND
    problem.sudden = island.arrivals > (1 if small else problem.block_count // 2)
    for block in problem.blocks[: problem.block_count]:
        total += block.bias
    if not math.isfinite(dot(total, total)):
        return NON_FINITE
    if island.turning and run_stage(world, world.stages.faces, ADD_TURNING) != DONE:
        return NO_ROWS
    if island.bounce > 0.0:
        run_stage(world, world.stages.impacts, BEGIN_BOUNCES)
    if solve_with_faces(world) != DONE:
        return NO_ROWS
    if island.bounce > 0.0:
        run_stage(world, world.stages.impacts, END_BOUNCES)
    if island.patch_count > 0:
        run_stage(world, world.stages.faces, HAND_OUT)
    deepest = ZERO
    for block in problem.blocks[: problem.block_count]:
        block.end = gather(block, problem.velocity) + (block.bias - block.offset)
        deepest = greater(deepest, abs(block.depth))
    island.deepest = largest(deepest)
    return NO_MATRIX if problem.cramped else DONE


@kernel
def solve_depenetration(world: World) -> int:
    """Turn the solved problem into that of a frictionless shift which removes overlap, as velocities over one tick.

    A motor or a joint's dry friction that is holding yields only as an overlap does, or it would creep.
    """
    island, rate = world.island, 1.0 / world.model.step
    problem = island.problem
    blocks, problem.block_count = problem.blocks[: problem.block_count], 0
    for index in range(len(blocks)):
        block = blocks[index]
        opened = block.start * island.lead + block.end * (island.step - island.lead)
        slack = greater(block.gap + opened, ZERO)
        if block.kind >= DISC or (block.kind == CONE and slack.z > OUT_OF_SHIFT * island.deepest + block.depth.z):
            continue
        if block.kind == CONE:
            block.low, block.high, block.compliance = ZERO, Vec3(0.0, 0.0, math.inf), ZERO
        low, high, give = block.low, block.high, block.compliance
        holding = give.x == 0.0 and low.x < 0.0 and high.x < math.inf and not at_bound(block.impulse.x, high.x)
        held = Vec3(
            (high.x == math.inf and give.x == 0.0) or holding,
            high.y == math.inf and give.y == 0.0,
            high.z == math.inf and give.z == 0.0,
        )
        one_sided = held * Vec3(low.x == 0.0, low.y == 0.0, low.z == 0.0)
        block.low, block.high = (one_sided - held) * 1e300, held * 1e300
        block.bias = (slack * one_sided - block.depth * held) * rate
        softness = Z_AXIS * response_of(block).z.z if block.kind == CONE else block.softness  # a cone may have none yet
        block.compliance = softness * (one_sided + X_AXIS * holding) * DEPENETRATION_COMPLIANCE
        kept, problem.block_count = blocks[problem.block_count], problem.block_count + 1
        kept.kind, kept.tiles, kept.patch_size, kept.bias, kept.impulse = BOX, block.tiles, 0, block.bias, ZERO
        kept.low, kept.high, kept.compliance = block.low, block.high, block.compliance
    for slot in range(problem.slot_count):
        problem.free[slot] = ZERO
    problem.sudden, problem.tolerance = False, DEPENETRATION_TOLERANCE * island.deepest * rate
    problem.effort = DEPENETRATION_EFFORT + DEPENETRATION_SWEEPS * problem.block_count
    call(world.stages.solver, problem)
    if problem.cramped:
        return NO_MATRIX
    size = 0.0
    for value in problem.velocity[: problem.slot_count]:
        size += dot(value, value)
    share = MOST_LEVERAGE * island.deepest * rate / math.sqrt(size / problem.mass)
    for slot in range(problem.slot_count if share < 1.0 else 0):
        problem.velocity[slot] *= share
    return DONE if island.overlapped or problem.residual <= problem.tolerance else NOTHING_TO_SHIFT


@kernel
def run_constraints(world: World) -> int:
    return solve_velocities(world) if world.island.phase == SOLVE else solve_depenetration(world)


CONSTRAINTS = Unit("constraints", run_constraints, (World,))
