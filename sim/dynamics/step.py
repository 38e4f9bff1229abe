"""One time step, stage by stage: a velocity-level complementarity method of the Stewart-Trinkle family."""

from ..native import Table, call, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import Vec3, apply, dot, matrix, norm
from .articulation import MOVE, PREDICT, TRAVEL
from .decisions import conclude
from .driven import plan_drive
from .free_body import move_lone, predict_lone
from .world import DONE, NO_EVENTS, NON_FINITE, World, time_at

HEADROOM = 1.25  # a body's reach, against what its speed before the step would give
OVERRUN = 0.005  # of its half thickness: how far a body may outrun its reach before contacts are sought again
ATTEMPTS = 3
HUGE = 1e30  # a squared whitened velocity beyond this has blown up


@kernel
def step(world: World) -> int:
    end_time = time_at(world, world.clock.steps + 1)
    world.time, world.cautious = time_at(world, world.clock.steps), False
    if not place_bodies(world, end_time):
        return NON_FINITE
    status = solve_step(world)
    if status == DONE and world.cautious:
        status = solve_step(world)
    if status != DONE:
        return status
    if not (all_finite(world, world.kept) and all_finite(world, world.travel)):
        return NON_FINITE
    if world.event_count + 2 * world.next_pair_count >= len(world.events):
        return NO_EVENTS
    commit(world)
    return conclude(world, end_time)


@kernel
def solve_step(world: World) -> int:
    """Find the velocities that the step ends with. Nothing in the state is changed yet."""
    if not predict(world):
        return NON_FINITE
    for _ in range(ATTEMPTS):
        status = call(world.stages.contacts, world)
        if status == DONE:
            status = call(world.stages.constraints, world)
        if status != DONE:
            return status
        if within_reach(world):
            break
    return DONE


@kernel
def place_bodies(world: World, end_time: float) -> bool:
    """Find each body's axes and reach, and where each driven one goes. Returns whether that is finite."""
    fall = norm(world.gravity) * world.step
    for index in range(len(world.bodies)):
        body, state = world.bodies[index], world.states[index]
        body.axes = matrix(state.quaternion)
        body.center = state.position + apply(body.axes, body.com)
        body.heading = state.velocity
        if body.mover >= 0:
            body.reach = HEADROOM * (norm(state.velocity) + norm(state.spin) * body.extent + fall) * world.step
    for index in range(len(world.drives)):
        plan_drive(world, index, end_time)
        after = world.drives[index].next
        if not dot(after.velocity, after.velocity) + dot(after.spin, after.spin) < HUGE:
            world.culprit = world.drives[index].body
            return False
    return True


@inline
def run_trees(world: World, phase: int) -> None:
    if world.tree_count > 0:
        world.phase = phase
        call(world.stages.trees, world)


@kernel
def predict(world: World) -> bool:
    run_trees(world, PREDICT)
    for mover in world.movers[world.tree_count :]:
        predict_lone(world, mover)
    return all_finite(world, world.free)


@kernel
def all_finite(world: World, slots: Table[Vec3]) -> bool:
    for mover in world.movers:
        for value in slots[mover.first_slot : mover.first_slot + mover.slot_count]:
            if not dot(value, value) < HUGE * mover.mass:
                world.culprit = mover.body
                return False
    return True


@kernel
def within_reach(world: World) -> bool:
    """Whether every contact that matters was found. A body that was struck may go farther than was looked."""
    run_trees(world, TRAVEL)
    enough = True
    for body in world.bodies:
        if body.mover < 0:
            continue
        mover = world.movers[body.mover]
        if body.link >= 0:
            velocity, spin = mover.links[body.link].velocity, mover.links[body.link].spin
        else:
            velocity = body.linear * world.travel[mover.first_slot]
            spin = apply(body.angular, world.travel[mover.first_slot + 1])
        distance = (norm(velocity) + norm(spin) * body.extent) * world.step
        if distance > body.reach + OVERRUN * body.thickness:
            body.reach, body.heading, enough = HEADROOM * distance, velocity, False
    return enough


@kernel
def commit(world: World) -> None:
    for drive in world.drives:
        world.states[drive.body] = drive.next
    run_trees(world, MOVE)
    for mover in world.movers[world.tree_count :]:
        move_lone(world, mover)
    world.pairs, world.next_pairs, world.pair_count = world.next_pairs, world.pairs, world.next_pair_count
    world.points, world.next_points, world.point_count = world.next_points, world.points, world.next_point_count
    world.clock.steps, world.clock.debt = world.clock.steps + 1, world.debt
    world.clock.missed += not world.converged


@kernel
def advance(world: World) -> int:
    while world.remaining > 0:
        status = step(world)
        if status != DONE:
            return status
        world.remaining -= 1
        for observer in world.observers:
            call(observer.entry, observer.memory[0], world)
    return DONE


STEP = Unit("time stepper", advance, (World,))
