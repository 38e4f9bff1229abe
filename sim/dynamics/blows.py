"""Passes a blow along bodies that touch, one impact after another, as in a Newton's cradle.

Only loose pairs do so. Bodies that are pressed together act as one. Each wave solves the impacts that are under way,
with the other loose points left out, and may start new ones.
"""

from ..native import Table, call, kernel
from ..solver.problem import scatter
from ..spatial.vectors import ZERO
from .bounces import aim, cap_bounces, velocity_at
from .stabilization import BLOW
from .world import Impact, World

FAINT = 1e-3  # of the first impact's speed: a slower one is not passed on
LEFT_OUT = 1e3  # times that speed: room that no point can close
WAVE_SWEEPS = 60  # for all of an island's waves, with the heaps' share on top. What is left undone does not bounce
LEAST_SWEEPS = 10  # no wave is begun with fewer left


@kernel
def pass_blow(world: World, impacts: Table[Impact]) -> None:
    """Move the impacts' impulses into the problem's free velocities, and leave it posed with no bounce."""
    problem, first = world.problem, world.bounce
    for impact in impacts:
        waits = impact.speed <= 0.0 and impact.restitution > 0.0
        aim(problem.blocks[impact.block], impact, -LEFT_OUT * first if waits else impact.speed)
    effort, going = WAVE_SWEEPS * problem.block_count + world.shared_effort, True
    while going:
        problem.effort = effort
        call(world.stages.solver, problem)
        effort, going, problem.sudden = problem.effort - problem.block_count, False, False
        cap_bounces(world, impacts)
        for impact in impacts:
            block, drift = problem.blocks[impact.block], impact.drift.z
            scatter(block, block.impulse, problem.free)
            impact.impulse, block.impulse = impact.impulse + block.impulse, ZERO
            impact.before = velocity_at(world, impact) - impact.drift
            approach = -impact.before.z - 0.5 * drift  # halfway through the step's acceleration, which keeps energy
            if impact.restitution == 0.0:
                aim(block, impact, -impact.room)
            elif approach > max(impact.room, FAINT * first, BLOW * abs(drift)):
                aim(block, impact, impact.restitution * approach + 0.5 * drift)
                going = effort > LEAST_SWEEPS * problem.block_count
            else:
                aim(block, impact, -LEFT_OUT * first)
    world.shared_effort = min(world.shared_effort, max(effort, 0))
    for impact in impacts:
        aim(problem.blocks[impact.block], impact, -impact.room)
