"""Bounces, by Newton's law: a point opens at its restitution times the speed at which it closed.

Where friction turns an off-centre impact round, that can be more than the bodies' energy pays for (Kane's paradox).
The bounce is then weakened until it adds none.

A blow passes along bodies that touch one impact after another, as in a Newton's cradle. Only loose pairs do so: bodies
that are pressed together act as one. Each wave solves the impacts that are under way, with the other loose points left
out, and may start new ones.
"""

import math

from ..base.tolerances import (
    BLOW,
    BLOW_REACH,
    BOUNCE_SURPLUS,
    BOUNCE_TRIES,
    FAINT_BLOW,
    PRESSED,
    SOLVER_CREDIT,
    SOLVER_NOISE,
    SPARE_EFFORT,
    WAVE_SWEEPS,
)
from ..native import Table, call, inline, kernel
from ..native.unit import Unit
from ..solver.problem import DISC, OUT_OF_REACH, Block, gather, scatter
from ..spatial.vectors import Z_AXIS, ZERO, Vec3, dot, norm
from .budget import solve_within_effort
from .phases import BEGIN_BOUNCES
from .state import TOO_MANY_EVENTS
from .warnings import warn
from .workspace import Impact
from .world import DONE, World, points_of


@kernel
def is_loose(world: World, index: int) -> bool:
    """Whether a pair has restitution and bears no load."""
    model, contact, load, restitution, mass = world.model, world.work.pairs[index].contact, 0.0, 0.0, math.inf
    for point in points_of(world, index):
        load, restitution = load + point.load, max(restitution, point.restitution)
    for body in (contact.a, contact.b):
        if model.bodies[body].mover >= 0:
            mass = min(mass, model.bodies[body].mass)
    noise = SOLVER_NOISE * model.tolerance / model.step
    return restitution > 0.0 and load <= mass * (PRESSED * norm(model.gravity) + noise)


@kernel
def list_impacts(world: World) -> tuple[int, int]:
    """Fill `island.impacts` with the island's points. Returns their count, and that of the pairs that may bounce."""
    island, count, lively = world.island, 0, 0
    for index in island.pairs:
        loose, struck, near, at = is_loose(world, index), False, False, world.work.pair_work[index].first_block
        for point in points_of(world, index):
            block, impact = island.problem.blocks[at], island.impacts[count]
            impact.block, impact.restitution, impact.impulse = at, point.restitution if loose else 0.0, ZERO
            impact.bias, impact.before = block.bias - block.offset, block.start
            impact.drift = gather(block, island.problem.free) + impact.bias - impact.before
            impact.speed, impact.room = -block.offset.z, block.room
            struck, count, at = struck or impact.speed > 0.0, count + 1, at + 1
            near = near or impact.room < BLOW_REACH * island.bounce
        lively += (loose and near) or struck
    return count, lively


@inline
def aim(block: Block, impact: Impact, speed: float) -> None:
    """The point is to open at this speed or more."""
    block.bias, block.offset, impact.speed = impact.bias - Z_AXIS * speed, Z_AXIS * -speed, speed


@kernel
def solved_velocity(world: World, impact: Impact) -> Vec3:
    return gather(world.island.problem.blocks[impact.block], world.island.problem.velocity) + impact.bias


@kernel
def cap_bounces(world: World, impacts: Table[Impact]) -> None:
    """Given the solved problem, solve it again with weaker bounces for as long as its contacts add energy."""
    problem, blocks = world.island.problem, world.island.problem.blocks
    for attempt in range(BOUNCE_TRIES):
        work, returned = 0.0, 0.0
        for impact in impacts:
            impulse = blocks[impact.block].impulse
            if impulse.z > 0.0:
                work += dot(impulse, impact.before + solved_velocity(world, impact))
            if impact.speed > 0.0:
                returned += impulse.z * impact.speed * impact.speed / (impact.speed + abs(impact.before.z))
        for block in problem.blocks[: problem.block_count]:
            if block.kind >= DISC:
                work += dot(block.impulse, block.start + gather(block, problem.velocity) + block.bias)
        if returned == 0.0 or work <= BOUNCE_SURPLUS * returned:
            return
        share = math.sqrt(max(1.0 - (1 << attempt) * work / returned, 0.0))
        for impact in impacts:
            if impact.speed > 0.0:
                aim(blocks[impact.block], impact, share * impact.speed)
        solve_within_effort(world)


@kernel
def pass_blow(world: World, impacts: Table[Impact]) -> None:
    """Move the impacts' impulses into the problem's free velocities, and leave it posed with no bounce."""
    island = world.island
    problem, first, going = island.problem, island.bounce, True
    for impact in impacts:
        waits = impact.speed <= 0.0 and impact.restitution > 0.0
        aim(problem.blocks[impact.block], impact, -OUT_OF_REACH if waits else impact.speed)
    while going:
        effort = problem.effort = WAVE_SWEEPS * problem.block_count + SPARE_EFFORT
        call(world.stages.solver, problem)
        island.memory.solver_debt += effort - problem.effort + 3 * problem.block_count  # setting up costs 3 sweeps
        going = problem.sudden = False
        cap_bounces(world, impacts)
        for impact in impacts:
            block, drift = problem.blocks[impact.block], impact.drift.z
            scatter(block, block.impulse, problem.free)
            impact.impulse, block.impulse = impact.impulse + block.impulse, ZERO
            impact.before = solved_velocity(world, impact) - impact.drift
            if impact.restitution == 0.0:
                aim(block, impact, -impact.room)
            elif -impact.before.z > max(impact.room, FAINT_BLOW * first, BLOW * abs(drift)):
                aim(block, impact, max(min(drift, 0.0) - impact.restitution * impact.before.z, 0.0))
                going = True
            else:
                aim(block, impact, -OUT_OF_REACH)
        for block in problem.blocks[: problem.block_count]:
            if block.kind == DISC:  # friction against rolling and spinning, which those impulses have bounded
                scatter(block, block.impulse, problem.free)
                block.impulse, block.start = ZERO, gather(block, problem.velocity) + block.bias
        if going and island.memory.solver_debt > SOLVER_CREDIT:
            warn(world, island.hardest, TOO_MANY_EVENTS)
            break
    for impact in impacts:
        aim(problem.blocks[impact.block], impact, -impact.room)


@kernel
def run_impacts(world: World) -> int:
    """Before the island's solve, pass the blow on. After it, leave each point with its whole impulse."""
    island = world.island
    if island.phase == BEGIN_BOUNCES:
        island.impact_count, lively = list_impacts(world)
        if lively > 1 and len(island.movers) > 1:
            pass_blow(world, island.impacts[: island.impact_count])
        return DONE
    cap_bounces(world, island.impacts[: island.impact_count])
    for impact in island.impacts[: island.impact_count]:
        island.problem.blocks[impact.block].impulse += impact.impulse
    return DONE


IMPACTS = Unit("bounces", run_impacts, (World,))
