"""Shares a load among supports where statics leaves it open, as under the four legs of a table.

Equal stiff springs would take the normal forces of least square that have the same resultants. So the solved ones are
replaced by those, which conjugate gradients find (Craig's method). Each patch counts as one spring.
"""

from ..base.tolerances import BOUND_TOLERANCE, SHARING_ITERATIONS, SOLVER_NOISE
from ..native import Table, inline, kernel
from ..solver.problem import CONE, Block, Problem, gather
from ..spatial.vectors import Z_AXIS, ZERO, Vec3, dot
from .world import World


@inline
def push(block: Block, load: float, slots: Table[Vec3]) -> None:
    for tile in block.tiles:
        slots[tile.slot] += tile.rows.z * load


@kernel
def squared(problem: Problem, slots: Table[Vec3]) -> float:
    total = 0.0
    for value in slots[: problem.slot_count]:
        total += dot(value, value)
    return total


@kernel
def least_loads(problem: Problem) -> bool:
    """Each trial's `lift` is its spring's stiffness. Leaves its load in `impulse.z`, and returns whether that fits."""
    blocks, trials, residual, direction = (
        problem.blocks[: problem.block_count],
        problem.trials,
        problem.gradient,
        problem.direction,
    )
    for slot in range(problem.slot_count):
        residual[slot] = direction[slot] = ZERO
    for index in range(len(blocks)):
        trials[index].impulse = ZERO
        if trials[index].engaged:
            push(blocks[index], blocks[index].impulse.z, residual)
    whole = error = before = squared(problem, residual)
    for _ in range(SHARING_ITERATIONS):
        if error <= 1e-20 * whole:
            return True
        for slot in range(problem.slot_count):
            direction[slot] = residual[slot] + direction[slot] * (error / before)
        curvature = 0.0
        for index in range(len(blocks)):
            squeeze = gather(blocks[index], direction).z if trials[index].lift > 0.0 else 0.0
            trials[index].change = Z_AXIS * (squeeze * trials[index].lift)
            curvature += squeeze * squeeze * trials[index].lift
        if not curvature > 0.0:
            return False
        for index in range(len(blocks)):
            if trials[index].lift > 0.0:
                trials[index].impulse += trials[index].change * (error / curvature)
                push(blocks[index], -trials[index].change.z * error / curvature, residual)
        before, error = error, squared(problem, residual)
    return False


@kernel
def share_loads(world: World) -> bool:
    """Returns whether any impulse has changed. Their resultants have not."""
    problem, stiffness = world.island.problem, 0.0
    blocks, trials = problem.blocks[: problem.block_count], problem.trials
    for index in range(len(blocks)):
        block, trial = blocks[index], trials[index]
        stiffness = 1.0 / block.patch_size if block.patch_size > 0 else stiffness
        opening = gather(block, problem.velocity).z + block.bias.z
        trial.engaged = block.kind == CONE and (block.impulse.z > 0.0 or opening <= SOLVER_NOISE * problem.tolerance)
        trial.lift = stiffness if trial.engaged else 0.0
    while True:  # a support that would have to pull is taken away
        if not least_loads(problem):
            return False
        weakest, most, change = trials[0], 0.0, 0.0
        for index in range(len(blocks)):
            if trials[index].engaged:
                weakest = trials[index] if trials[index].impulse.z < weakest.impulse.z else weakest
                most = max(most, blocks[index].impulse.z)
                change = max(change, abs(trials[index].impulse.z - blocks[index].impulse.z))
        if weakest.impulse.z >= -BOUND_TOLERANCE * 1e-4 * most:
            break
        weakest.lift = 0.0
    if change <= BOUND_TOLERANCE * most:
        return False
    for index in range(len(blocks)):
        if trials[index].engaged:
            blocks[index].impulse += Z_AXIS * (max(trials[index].impulse.z, 0.0) - blocks[index].impulse.z)
    return True
