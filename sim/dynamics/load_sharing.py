"""Shares a load among supports where statics leaves it open, as under the four legs of a table.

Equal stiff springs would take the normal forces of least energy that have the same resultants. So the solved ones are
replaced by those, which conjugate gradients find (Craig's method). In a large island the springs' own Cholesky factor
is their preconditioner. `seams` says how stiff each point is.
"""

import math

from ..base.tolerances import (
    BOUND_TOLERANCE,
    FEW_SLOTS,
    INDEPENDENT,
    LIFTED,
    LIFTING_ROUNDS,
    PRODUCTS_PER_VISIT,
    RIGID_SPRINGS,
    SHARING_CREDIT,
    SHARING_ITERATIONS,
    SHARING_VISITS,
    SOLVER_NOISE,
)
from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..solver.cholesky import assemble, descend, factor, lay_out
from ..solver.problem import CONE, Block, Problem, gather, opening, response_of
from ..spatial.vectors import Z_AXIS, ZERO, Vec3, diagonal, dot
from .budget import can_borrow, is_tumbling
from .phases import SOLVE
from .seams import set_stiffness
from .workspace import Spring
from .world import World, run_stage

TILTING = 1 / 3  # how stiffly a bed of springs under a rectangle resists tilting, against the same at its corners


@inline
def touches(problem: Problem, block: Block, noise: float) -> bool:
    """Whether it is a point of contact that touches, or a taut rope or a rod."""
    is_support = block.kind == CONE or block.patch_size > 0
    return is_support and (block.impulse.z != 0.0 or opening(block, problem.velocity) <= noise)


@inline
def is_rod(block: Block) -> bool:
    return block.kind != CONE and block.low.z < 0.0


@kernel
def each_has_a_limb(problem: Problem, noise: float) -> bool:
    """Whether each support bears on joints that no other does, as a robot's feet do. Those joints then decide it."""
    blocks, bearers = problem.blocks[: problem.block_count], problem.first_column
    for slot in range(problem.slot_count):
        bearers[slot] = 0
    for block in blocks:
        for tile in block.tiles[: len(block.tiles) * touches(problem, block, noise)]:
            bearers[tile.slot] += 1
    for block in blocks:
        own, whole = 0.0, 0.0
        for tile in block.tiles[: len(block.tiles) * touches(problem, block, noise)]:
            give = dot(tile.rows.z, tile.rows.z)
            own, whole = own + give * (bearers[tile.slot] == 1), whole + give
        if own < INDEPENDENT * whole:
            return False
    return True


@kernel
def may_share(world: World) -> bool:
    """Whether statics may leave the loads open, since more patches touch than there are movers.

    While the island is struck, unsolved or out of credit, the sharing is put off.
    """
    island, problem, memory = world.island, world.island.problem, world.island.memory
    poor = island.heap and not (can_borrow(world) and memory.sharing_debt < SHARING_CREDIT // 2)
    memory.unshared = poor or island.impact or is_tumbling(world) or problem.residual > problem.tolerance
    if memory.unshared:
        return False
    patches, counted, noise = 0, False, SOLVER_NOISE * problem.tolerance
    for block in problem.blocks[: problem.block_count]:
        counted = counted and block.patch_size == 0
        if not counted:
            counted = touches(problem, block, noise)
            patches += counted
    return patches > len(island.movers) and not (island.jointed and each_has_a_limb(problem, noise))


@inline
def share_if_open(world: World) -> bool:
    """For other units. Returns whether any load has changed, in which case the island must be solved again."""
    return may_share(world) and run_stage(world, world.stages.sharing, SOLVE) == 1


@inline
def push(block: Block, load: float, slots: Table[Vec3]) -> None:
    for tile in block.tiles:
        slots[tile.slot] += tile.rows.z * load


@kernel
def product_of(problem: Problem, one: Table[Vec3], other: Table[Vec3]) -> float:
    total = 0.0
    for slot in range(problem.slot_count):
        total += dot(one[slot], other[slot])
    return total


@kernel
def factor_stiffness(world: World, springs: Table[Spring]) -> bool:
    """Factor the springs' stiffness matrix with Newton's tools, beside which the masses that those add are negligible.

    Returns False if there is not the effort or the room for it.
    """
    problem, memory, stiffest = world.island.problem, world.island.memory, 0.0
    for index in range(len(springs)):  # a solve that found all at rest has given the blocks no softness
        stiffest = max(stiffest, springs[index].stiffness * response_of(problem.blocks[index]).z.z)
    for index in range(len(springs)):
        trial, stiffness = problem.trials[index], springs[index].stiffness
        trial.engaged, trial.slope = stiffness > 0.0, diagonal(Z_AXIS * (stiffness * RIGID_SPRINGS / stiffest))
    size, products = lay_out(problem, PRODUCTS_PER_VISIT * SHARING_CREDIT)
    if world.island.heap:
        memory.sharing_debt += products // PRODUCTS_PER_VISIT + SHARING_VISITS * (len(springs) + size // 8)
    if max(memory.sharing_debt, products // PRODUCTS_PER_VISIT) >= SHARING_CREDIT:
        return False
    problem.cramped = problem.cramped or size > len(problem.matrix)
    if not problem.cramped:
        assemble(problem)
        factor(problem)
    return not problem.cramped


@inline
def compress(blocks: Table[Block], springs: Table[Spring], motion: Table[Vec3], kept: float) -> float:
    """Give each spring its `change` of load for a motion of the bodies, on top of a share of the last one.

    Returns twice the energy that this takes.
    """
    energy = 0.0
    for first in range(len(blocks)):
        patch, stiffness, sinking = springs[first : first + blocks[first].patch_size], 1e-300, 0.0
        for k in range(len(patch)):
            if patch[k].stiffness > 0.0:
                patch[k].squeeze = gather(blocks[first + k], motion).z + kept * patch[k].squeeze
            stiffness, sinking = stiffness + patch[k].stiffness, sinking + patch[k].stiffness * patch[k].squeeze
        tilting = TILTING if springs[first].area > 0.0 else 1.0
        for spring in patch:
            spring.change = spring.stiffness * (tilting * spring.squeeze + (1.0 - tilting) * sinking / stiffness)
            energy += spring.change * spring.squeeze
    return energy


@kernel
def least_loads(problem: Problem, springs: Table[Spring], factored: bool) -> bool:
    """Give the springs their loads. Returns whether those have the right resultants."""
    blocks, residual = problem.blocks[: problem.block_count], problem.gradient
    motion = problem.direction if factored else residual
    for slot in range(problem.slot_count):
        residual[slot] = ZERO
    for index in range(len(blocks)):
        springs[index].load = springs[index].squeeze = 0.0
        if springs[index].engaged:
            push(blocks[index], blocks[index].impulse.z, residual)
    whole, before = product_of(problem, residual, residual), math.inf
    for _ in range(SHARING_ITERATIONS):
        if product_of(problem, residual, residual) <= 1e-20 * whole:
            return True
        if factored:
            descend(problem)
        error = product_of(problem, residual, motion)
        curvature, before = compress(blocks, springs, motion, error / before), error
        if not curvature > 0.0:
            return False
        for index in range(len(blocks)):
            if springs[index].stiffness > 0.0:
                springs[index].load += springs[index].change * (error / curvature)
                push(blocks[index], -springs[index].change * error / curvature, residual)
    return False


@inline
def lift_and_land(blocks: Table[Block], springs: Table[Spring], most: float) -> bool:
    """A spring that pulls is lifted off, and a lifted one that is pressed is put back. Returns whether any was."""
    changed = False
    for index in range(len(springs)):
        spring = springs[index]
        if spring.lifted and spring.load > LIFTED * BOUND_TOLERANCE * most:
            spring.lifted, spring.stiffness, changed = False, spring.stiffness / LIFTED, True
        elif not spring.lifted and spring.load < -BOUND_TOLERANCE * 1e-4 * most and not is_rod(blocks[index]):
            spring.lifted, spring.stiffness, changed = True, spring.stiffness * LIFTED, True
    return changed


@kernel
def find_loads(world: World, springs: Table[Spring], most: float) -> bool:
    problem = world.island.problem
    factored = problem.slot_count > FEW_SLOTS
    for _ in range(LIFTING_ROUNDS):
        if (factored and not factor_stiffness(world, springs)) or not least_loads(problem, springs, factored):
            return False
        if not lift_and_land(problem.blocks, springs, most):
            return True
    return False


@kernel
def share_loads(world: World) -> int:
    """Returns 1 if any impulse has changed. Their resultants have not."""
    problem, most, change = world.island.problem, 0.0, 0.0
    blocks, springs = problem.blocks[: problem.block_count], world.island.springs[: problem.block_count]
    for index in range(len(blocks)):
        block, spring = blocks[index], springs[index]
        spring.engaged = touches(problem, block, SOLVER_NOISE * problem.tolerance)
        spring.stiffness, spring.lifted = 0.0, False
        most = max(most, abs(block.impulse.z)) if spring.engaged else most
    set_stiffness(blocks, springs)
    if not find_loads(world, springs, most):
        return 0
    for index in range(len(blocks)):
        if springs[index].engaged:
            change = max(change, abs(springs[index].load - blocks[index].impulse.z))
    if change <= BOUND_TOLERANCE * most:
        return 0
    for index in range(len(blocks)):
        if springs[index].engaged:
            load = springs[index].load if is_rod(blocks[index]) else max(springs[index].load, 0.0)
            blocks[index].impulse += Z_AXIS * (load - blocks[index].impulse.z)
    return 1


SHARING = Unit("sharing of loads", share_loads, (World,))
