"""Takes one island through a tick, in substeps of its own.

A substep is a drift, a kick and a drift (Moreau's midpoint rule). The bodies move at their velocities for half of it,
the solver finds the impulses of all forces there, and they move at their new velocities for the other half. At an
impact the kick comes first, and the substep is the Stewart-Trinkle step.
"""

import math

from ..base.tolerances import (
    BLOWN_UP,
    DAMPED_ERROR,
    ENERGY_GAIN,
    EVENT_SHARE,
    MOST_BURIED,
    NOTICEABLE,
    SHAKEN_INCOME,
    TUMBLING_TICKS,
    UNRESOLVED_TICKS,
)
from ..native import inline, kernel
from ..spatial.vectors import (
    dot,
    norm,
)
from .budget import is_tumbling
from .constraints import NOTHING_TO_SHIFT
from .decisions import try_to_release
from .free_body import displace, finish_free_body, predict_free_body, solved_motion
from .phases import (
    ATTACH_CLOSING,
    DEPENETRATE,
    FINISH,
    MOVE,
    PREDICT,
    READ,
    READ_TURNING,
    REFRESH,
    REMEMBER,
    SHIFT,
    SOLVE,
)
from .planning import can_locate, plan_substep, set_substep, shortest_substep
from .review import must_retry
from .rows.results import is_brief, read_joint, read_pair
from .springs import least_energy
from .state import ENERGY_GAINED, STARTS_BURIED, TOO_FAST, TOO_MANY_EVENTS, UNSOLVED
from .warnings import warn
from .world import DONE, FAULT, NON_FINITE, World, run_stage


@inline
def run_articulations(world: World, phase: int) -> None:
    if world.island.jointed:
        run_stage(world, world.stages.articulations, phase)


@kernel
def kinetic_energy(world: World, solved: bool) -> float:
    """Of the solver's velocities before or after the solve. Infinite, with the culprit named, if one has blown up."""
    island, total = world.island, 0.0
    slots = island.problem.velocity if solved else island.problem.free
    for index in island.movers:
        mover, first, square = world.model.movers[index], world.work.movers[index].slot, 0.0
        for value in slots[first : first + mover.slot_count]:
            square += dot(value, value)
        if not square < BLOWN_UP * mover.mass:
            world.work.culprit = mover.body
            return math.inf
        total += 0.5 * square
    return total


@kernel
def try_substep(world: World) -> int:
    """Find where the island is at the end of the substep. Nothing is changed that another try would read."""
    island, model, work = world.island, world.model, world.work
    island.stretch = island.surplus = island.dissipation = 0.0
    if len(island.drives) > 0:
        run_stage(world, world.stages.drives, MOVE)
    for index in island.movers:
        if index >= model.articulation_count:
            predict_free_body(world, model.movers[index].body, work.movers[index].slot)
    run_articulations(world, PREDICT)
    if kinetic_energy(world, False) == math.inf:
        return NON_FINITE
    work.culprit = island.bodies[0]
    status = run_stage(world, world.stages.constraints, SOLVE)
    if status != DONE:
        return status
    island.energy = kinetic_energy(world, True)
    if island.energy == math.inf:
        return NON_FINITE
    for index in island.movers:
        if index >= model.articulation_count:
            finish_free_body(world, model.movers[index].body, work.movers[index].slot)
    run_articulations(world, FINISH)
    return DONE


@kernel
def find_substep(world: World) -> int:
    """Try substeps until one is good enough."""
    island = world.island
    island.cautious = False
    while True:
        cautious, status = island.cautious, try_substep(world)
        if status == NON_FINITE and world.model.refine and island.step > 1.01 * shortest_substep(world):
            set_substep(world, max(0.25 * island.step, shortest_substep(world)))
        elif status != DONE or (cautious == island.cautious and not must_retry(world)):
            return status


@kernel
def remove_overlap(world: World) -> int:
    island, tick = world.island, world.model.step
    if island.instant or island.deepest == 0.0 or (is_tumbling(world) and not island.overlapped):
        return DONE
    status = run_stage(world, world.stages.constraints, DEPENETRATE)
    if status != DONE:
        return DONE if status == NOTHING_TO_SHIFT else status
    for index in island.movers:
        if index >= world.model.articulation_count:
            body = world.model.movers[index].body
            velocity, spin = solved_motion(world, body, world.work.movers[index].slot)
            displace(world.work.end[body], world.model.bodies[body], velocity * tick, spin * tick)
    run_articulations(world, SHIFT)
    return DONE


@kernel
def watch(world: World) -> None:
    """Warn of a solve that was cut short, and of energy that has come from nowhere."""
    island, memory = world.island, world.island.memory
    if island.problem.residual > island.tolerance:
        world.work.converged = False
        if island.problem.residual > NOTICEABLE * island.negligible + EVENT_SHARE * island.pace:
            warn(world, island.bodies[0], UNSOLVED)
    memory.surplus, memory.peak_energy = (
        max(memory.surplus + island.surplus - DAMPED_ERROR * island.dissipation, 0.0),
        max(memory.peak_energy, island.energy),
    )
    if memory.surplus > ENERGY_GAIN * memory.peak_energy + least_energy(world):
        warn(world, island.hardest, ENERGY_GAINED)


@kernel
def accept_substep(world: World) -> int:
    island, model, work = world.island, world.model, world.work
    for index in island.pairs:
        read_pair(world, index)
    for index in island.joints:
        read_joint(world, index)
    if island.fitted:
        run_stage(world, world.stages.fittings, READ)
    if island.patch_count > 0:
        run_stage(world, world.stages.faces, READ_TURNING)
    watch(world)
    if island.impact:
        island.memory.tumbling = TUMBLING_TICKS
    if not is_brief(world):
        island.memory.last_substep = island.step
        run_articulations(world, REMEMBER)
    status = remove_overlap(world)
    if status != DONE:
        return status
    for index in island.bodies:
        now, end = work.now[index], work.end[index]
        turned = norm(now.spin) * island.lead + norm(end.spin) * (island.step - island.lead)
        work.bodies[index].travelled += norm(end.center - now.center) + turned * model.bodies[index].swing
        work.now[index] = end
    for index in island.joints:
        state = work.joint_states[index]
        state.value, state.speed = work.joints[index].end_value, work.joints[index].end_speed
    for index in island.drives:
        work.now[model.drives[index].body] = work.end[model.drives[index].body]
    island.time, island.left = island.time + island.step, island.left - island.step
    for index in island.pairs:
        own = work.pair_work[index]
        if own.crossed and island.left > 0.0:
            own.asked_to_release = own.asked_to_attach = True
            if not try_to_release(world, work.pairs[index], island.time):
                return FAULT
    return DONE


@kernel
def advance_island(world: World) -> int:
    island, tick = world.island, world.model.step
    island.time, island.left, island.hardest, island.hurried = world.work.time, tick, island.bodies[0], False
    for index in island.drives:
        if world.work.drives[index].substep < 4.0 * tick:
            island.memory.event_debt = max(island.memory.event_debt - SHAKEN_INCOME * island.price, 0)
    swerved = False
    for index in island.bodies:
        swerved = swerved or dot(world.work.bodies[index].swerve, world.work.bodies[index].swerve) > 0.0
        if world.work.bodies[index].buried >= MOST_BURIED:
            warn(world, index, STARTS_BURIED)
    status, island.substeps, island.effort, island.unresolved = DONE, 0, 0, -1
    island.locating = can_locate(world)
    while status == DONE and island.left > 0.0:
        island.horizon = island.left
        if island.left < tick or (swerved and island.locating):  # the points were sought for the path after a blow
            status = run_stage(world, world.stages.contacts, REFRESH)
        if status == DONE:
            plan_substep(world)
            if island.impact and not island.instant:
                status = run_stage(world, world.stages.contacts, ATTACH_CLOSING)
        if status == DONE:
            status = find_substep(world)
        if status == DONE:
            status = accept_substep(world)
        world.work.substeps, island.substeps = world.work.substeps + 1, island.substeps + 1
    if island.hurried and island.memory.hurried:  # once is a jump in a formula, which no substep follows
        warn(world, island.hardest, TOO_FAST)
    island.memory.hurried = island.hurried
    island.memory.unresolved += island.unresolved >= 0
    if island.unresolved >= 0 and island.memory.unresolved >= UNRESOLVED_TICKS:
        warn(world, island.unresolved, TOO_MANY_EVENTS)
    return status
