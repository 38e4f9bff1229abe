"""Bounds the solver's work in a step, counted in visits to a block. Past the bound the step is counted as missed.

The bound is a count and not a time, so that a run repeats exactly.
"""

from ..native import call, inline
from ..spatial.vectors import norm
from .world import World

SWEEPS = 30  # for any island
IMPACT_SWEEPS = 6  # instead, while it is being struck: what is left over is soon lost in the next blow
SPARE_EFFORT = 20_000  # and this on top. A few bodies have it to themselves; heaps share it
CROWD = 32  # in a scene of more movers than this, the heaps' share shrinks in proportion,
LEAST_SHARE = 2_000  # down to this

# A structure at rest is worth one long solve, after which it costs a single sweep. So it may borrow.
CREDIT = 4_000_000
REPAYMENT = 2_000  # in each step
CALM = 1.0  # an island is at rest if none of its pairs moves faster than this many steps of gravity


@inline
def allot_effort(world: World) -> None:
    world.shared_effort = max(SPARE_EFFORT * CROWD // max(len(world.movers), CROWD), LEAST_SHARE)
    world.debt = max(world.clock.debt - REPAYMENT, 0)


@inline
def solve_within_effort(world: World) -> None:
    problem, heap = world.problem, world.heap
    calm = world.pace <= CALM * norm(world.gravity) * world.step
    loan = CREDIT - world.debt if heap and calm and world.debt < CREDIT // 2 else 0
    problem.effort = (IMPACT_SWEEPS if world.struck else SWEEPS) * problem.block_count + loan
    problem.effort += world.shared_effort if heap else SPARE_EFFORT
    call(world.stages.solver, problem)
    if heap:
        left = max(problem.effort, 0)
        world.shared_effort = min(world.shared_effort, max(left - loan, 0))
        world.debt += max(loan - left, 0)
