"""Bounds the solver's work on an island. A tick in which it runs out is counted as missed.

Each island has its own credit, so that none depends on what happens elsewhere.
"""

from ..base.tolerances import (
    CALM,
    CRUDE,
    FORCE_TOLERANCE,
    SLOW_PACE,
    SMALL_CREDIT,
    SOLVER_CREDIT,
    SPARE_CREDIT,
    SPARE_EFFORT,
    SWEEPS,
    TUMBLING_SWEEPS,
    TUMBLING_TOLERANCE,
)
from ..native import call, inline, kernel
from ..spatial.vectors import norm
from .world import World


@inline
def is_tumbling(world: World) -> bool:
    """Whether the island is a heap that is being struck, in which a closer solve would be lost in the next blow."""
    return world.island.heap and (world.island.impact or world.island.memory.tumbling > 0)


@inline
def can_borrow(world: World) -> bool:
    """Enough for a long solve. A smaller loan would be spent before it had gained anything."""
    return world.island.memory.solver_debt < SOLVER_CREDIT // 2


@inline
def is_worth_solving_again(world: World) -> bool:
    """It is not in a heap whose own solve was cruder than any change to its faces."""
    island = world.island
    return not (is_tumbling(world) or (island.heap and island.problem.residual > CRUDE * island.problem.tolerance))


@inline
def tolerance_time(world: World) -> float:
    """A short substep is solved more closely, or a blow's force could live on as the first guess of each next one."""
    return world.model.step if world.island.impact else world.island.step


@inline
def tolerance_for(world: World) -> float:
    """At rest it is the world's. In motion, forces are solved to a share of themselves, far below a substep's error."""
    island, model = world.island, world.model
    if not model.refine:
        return model.tolerance
    change = island.acceleration * tolerance_time(world)
    return max(model.tolerance, min(model.tolerance / SLOW_PACE, FORCE_TOLERANCE) * min(island.pace, change))


@kernel
def solve_within_effort(world: World) -> None:
    island = world.island
    problem, memory, sweeps, spare, loan = island.problem, island.memory, SWEEPS, SPARE_EFFORT, 0
    if island.pace <= CALM * norm(world.model.gravity) * world.model.step:
        loan = SOLVER_CREDIT - memory.solver_debt if can_borrow(world) else 0
        loan = loan if island.heap else max(SMALL_CREDIT - memory.solver_debt, 0)
    elif island.heap:
        spare = min(max(SPARE_CREDIT - memory.spare_debt, 0), SPARE_EFFORT)
        if is_tumbling(world) and island.bounce == 0.0:
            loose = TUMBLING_TOLERANCE * island.speed * tolerance_time(world) / world.model.step
            problem.tolerance, problem.sudden, sweeps = max(problem.tolerance, loose), False, TUMBLING_SWEEPS
            problem.tumbling = True
    effort = problem.effort = sweeps * problem.block_count + spare + loan
    call(world.stages.solver, problem)
    island.effort += effort - problem.effort
    left = max(problem.effort, 0)
    memory.solver_debt += max(loan - left, 0)
    if island.heap:
        memory.spare_debt = min(memory.spare_debt + max(spare - left, 0), SPARE_CREDIT)


@inline
def solve_again(world: World, shared: bool = False) -> None:
    """Loads that have been `shared` are solved closely, or gaps of nanometres would build up and decide them."""
    if shared:
        world.island.problem.tolerance = world.model.tolerance
    world.island.problem.sudden = False
    solve_within_effort(world)
