"""Chooses an island's next substep from what is known at its start.

It is no longer than the smooth motion allows, and it ends where an impact or the end of a slip is expected. If
something is being struck, it is an impact.
"""

import math

from ..base.tolerances import (
    BLOW,
    CLOSING_TICKS,
    DRIFT_SHARE,
    EVENT_CREDIT,
    EVENT_SHARE,
    EVENT_TIME,
    HURRIED_SUBSTEPS,
    INSTANT,
    MOST_FLUTTER,
    MOST_SUBSTEPS,
    MOST_SWING,
    MOST_TURN,
    NOTICEABLE,
    RANGE_CLOSED,
    REJECTED,
    SHORTEST_WAIT,
    SOLVER_NOISE,
    SUBSTEP_WORK,
    TICK_EFFORT,
)
from ..collision.geometry import BOX, PLANE
from ..native import inline, kernel
from ..spatial.vectors import apply, apply_transposed, dot, norm
from .attraction import attraction_substep
from .model import MOTOR, SERVO, SLIDER, Body
from .phases import FOLLOW, LOOK_AHEAD
from .rows.contacts import pin_velocity
from .rows.joints import closure_of
from .sampling import formula_substep
from .servos import aim_at, damped_slip, scale_of
from .stabilization import is_closed, slowest_blow
from .state import SLIDING, Point
from .world import World, points_of, run_stage


@inline
def shortest_substep(world: World) -> float:
    """That smooth motion may ask for."""
    most = MOST_SUBSTEPS if world.island.effort < TICK_EFFORT else HURRIED_SUBSTEPS
    return world.model.step / max(min(most, SUBSTEP_WORK // world.island.size), 1)


@inline
def can_locate(world: World) -> bool:
    """Whether the island has the effort left to find the times of its events."""
    island = world.island
    affords = world.model.refine and island.memory.event_debt + 3 * island.price <= EVENT_CREDIT
    return affords and island.substeps * island.size < 2 * SUBSTEP_WORK and island.effort < TICK_EFFORT


@inline
def turning_matters(body: Body) -> bool:
    """It does not for a plain ball."""
    return body.link >= 0 or body.swing > 0.0 or body.asymmetry > 0.0


@inline
def limit_to(world: World, longest: float, body: int) -> None:
    if longest < world.island.step:
        world.island.step, world.island.hardest = longest, body


@kernel
def follow_pair(world: World, index: int) -> None:
    model, pair, frames = world.model, world.work.pairs[index], world.work.now
    kinds = world.work.shapes[pair.first].kind, world.work.shapes[pair.second].kind
    all_seen = min(kinds) == PLANE and max(kinds) <= BOX  # every point that turning may bring down is already listed
    for k in (pair.contact.a, pair.contact.b):
        body, frame = model.bodies[k], frames[k]
        if body.mover < 0:
            continue
        limit_to(world, world.work.pair_work[index].foreseen, k)
        if pair.law.pull != 0.0:
            limit_to(world, attraction_substep(world, pair, body.mass), k)
        if pair.pinned:
            limit_to(world, MOST_TURN / norm(frame.spin), k)
            arm, give = apply_transposed(frame.axes, pair.place - frame.center), body.inverse_inertia
            stiffness = dot(pair.place - frame.center, pair.pin_force) * (1.0 if k == pair.contact.a else -1.0)
            if body.link < 0 and stiffness > 0.0:
                across = give.x.x + give.y.y + give.z.z - dot(arm, apply(give, arm)) / dot(arm, arm)
                limit_to(world, MOST_FLUTTER / math.sqrt(stiffness * across), k)
        elif pair.end_point > pair.first_point and not all_seen:
            thickness = world.work.points[pair.first_point].thickness
            limit_to(world, MOST_SWING * thickness / (norm(frame.spin) * body.swing), k)


@kernel
def follow_motion(world: World) -> None:
    """Shorten the substep to what the island's turning, drives, formulas and last errors allow."""
    island, model = world.island, world.model
    if island.memory.substep > 0.0:
        limit_to(world, island.memory.substep, island.hardest)
    for index in island.bodies:
        body = model.bodies[index]
        if turning_matters(body):
            limit_to(world, MOST_TURN / norm(world.work.now[index].spin), index)
        if body.load >= 0:
            limit_to(world, formula_substep(world, body.load, 6), index)
    for index in island.joints:
        if model.joints[index].drive >= SERVO and math.isnan(world.work.joint_states[index].target):
            limit_to(world, formula_substep(world, model.joints[index].formula, 1), model.joints[index].child)
    for index in island.drives:
        drive = world.work.drives[index]
        limit_to(world, min(drive.substep, MOST_TURN / drive.top_spin), model.drives[index].body)
    for index in island.pairs:
        follow_pair(world, index)
    if island.fitted:
        run_stage(world, world.stages.fittings, FOLLOW)


@inline
def expect_gap(world: World, gap: float, closing: float, closed: bool, slowest: float, body: int) -> None:
    """Note a blow on a closed gap, or the time at which an open one closes."""
    island = world.island
    if closed:  # as `room_for` lets it
        slowest += max(gap, 0.0) / (CLOSING_TICKS * world.model.step)
    if not island.locating:  # forces that act for a whole substep will stop a slow approach in any case
        slowest += BLOW * island.acceleration * island.step
        closed = closed or gap < (closing + 0.5 * island.acceleration * island.step) * island.step
    if closed and closing > slowest:
        if closing > island.blow:
            island.blow, island.struck = closing, body
    elif not closed and closing > 0.0:
        island.next_event = min(island.next_event, gap / closing)


@inline
def expect_stop(world: World, point: Point, negligible: float) -> None:
    """Note the time at which a slip that is slowing comes to an end, unless it swings round instead."""
    slip = point.velocity - point.normal * dot(point.velocity, point.normal)
    slowing = -dot(slip, point.slip_rate)
    if slowing > 0.0 and dot(slip, slip) > negligible * negligible:
        time = slowing / dot(point.slip_rate, point.slip_rate)
        if time * slowing > 0.75 * dot(slip, slip):
            world.island.next_event = min(world.island.next_event, time)


@kernel
def look_at_pair(world: World, index: int, swirl: float) -> None:
    island, pair, work, frames = world.island, world.work.pairs[index], world.work.pair_work[index], world.work.now
    contact = pair.contact
    speed, body = norm(contact.world_velocity), contact.a if world.model.bodies[contact.a].mover >= 0 else contact.b
    work.negligible = island.negligible + EVENT_SHARE * island.speed
    for k in (contact.a, contact.b):
        if world.model.bodies[k].mover >= 0:
            speed += norm(frames[k].spin) * norm(pair.place - frames[k].center)
    work.slack = work.negligible + min(damped_slip(world, contact.a), damped_slip(world, contact.b))
    work.drift = work.negligible + DRIFT_SHARE * (speed + swirl)
    if pair.pinned:
        speed = norm(pin_velocity(world, pair, frames))
        expect_gap(world, 0.0, speed, True, island.negligible if work.new_pin else work.drift, body)
    elif pair.end_point > pair.first_point:
        spin = norm(frames[contact.a].spin - frames[contact.b].spin)
        work.pace = norm(contact.world_velocity) + spin * world.work.points[pair.first_point].thickness
        island.pace = max(island.pace, work.pace)
    for point in points_of(world, index):
        gap = point.gap - min(contact.gap, 0.0) if is_closed(work, point) else point.gap
        expect_gap(
            world,
            gap,
            -dot(point.velocity, point.normal),
            is_closed(work, point),
            slowest_blow(work, point),
            body,
        )
        if point.regime == SLIDING and point.mu > 0.0:
            expect_stop(world, point, work.slack)


@kernel
def look_at_joint(world: World, index: int, swirl: float) -> None:
    joint, state, island = world.model.joints[index], world.work.joint_states[index], world.island
    scale, closed, drift = scale_of(joint), RANGE_CLOSED * joint.span, island.negligible + DRIFT_SHARE * swirl
    if joint.kind <= SLIDER:
        above, below = (state.value - joint.low) * scale, (joint.high - state.value) * scale
        expect_gap(world, above, -state.speed * scale, above <= closed, island.negligible, joint.child)
        expect_gap(world, below, state.speed * scale, below <= closed, island.negligible, joint.child)
    error = 0.0  # of a speed that rigid rows should be holding
    if joint.drive == MOTOR and not state.saturated:
        error = abs(aim_at(world, index, island.time) - state.speed) * scale
    if joint.leader >= 0:
        error += abs(state.speed - joint.multiplier * world.work.joint_states[joint.leader].speed) * scale
    if joint.closes_loop:
        closure = closure_of(joint, world.work.now)
        velocity, spin = closure.velocity, closure.spin * joint.span
        error += math.hypot(velocity.y, velocity.z) + (abs(velocity.x) if joint.kind != SLIDER else 0.0)
        error += math.hypot(spin.y, spin.z) if joint.kind <= SLIDER else 0.0
    expect_gap(world, 0.0, error, True, drift, joint.child)


@kernel
def look_ahead(world: World) -> None:
    """Find the fastest blow that is being struck, and the time of the next event."""
    island, model, swirl = world.island, world.model, 0.0
    island.blow, island.next_event, island.acceleration = 0.0, math.inf, norm(model.gravity)
    island.negligible = EVENT_TIME * island.acceleration * model.step + SOLVER_NOISE * SOLVER_NOISE * model.tolerance
    for index in island.drives:
        drive = world.work.drives[index]
        island.acceleration += norm(drive.last.velocity - drive.first.velocity) / model.step
    for index in island.joints:  # the speeds in an articulation, of which its constraints drift by a share
        swirl = max(swirl, norm(world.work.now[model.joints[index].child].spin) * model.joints[index].span)
    for index in island.joints:
        look_at_joint(world, index, swirl)
    island.speed = island.pace = 0.0
    for index in island.pairs:
        island.speed = max(island.speed, norm(world.work.pairs[index].contact.world_velocity))
    for index in island.pairs:
        look_at_pair(world, index, swirl)
    if island.fitted:
        run_stage(world, world.stages.fittings, LOOK_AHEAD)


@kernel
def set_substep(world: World, step: float) -> None:
    """No sliver of the tick is left over."""
    island = world.island
    island.step = island.left if step > island.left - 0.5 * INSTANT * world.model.step else step
    island.lead = 0.0 if island.impact else 0.5 * island.step


@kernel
def plan_substep(world: World) -> None:
    island, model, instant = world.island, world.model, INSTANT * world.model.step
    island.step, island.retries = math.inf, 0
    if model.refine:
        follow_motion(world)
        if REJECTED * island.step < shortest_substep(world):
            island.hurried = True
        island.step = max(island.step, shortest_substep(world))
    island.step = island.left / max(math.ceil(island.left / min(island.step, island.horizon) - 1e-9), 1)
    island.locating = can_locate(world)
    last_blow = island.blow
    look_ahead(world)
    if island.substeps > 0 and island.instant and island.locating and abs(island.blow - last_blow) < 0.01 * last_blow:
        island.blow = 0.0  # nothing can stop it at once, as when a driven body crushes it
    island.impact = island.blow > 0.0 or (island.locating and island.next_event < SHORTEST_WAIT * instant)
    island.instant = island.impact and island.locating
    if island.locating and (island.impact or island.next_event < island.step):
        island.step = instant if island.impact else island.next_event
        island.memory.event_debt += island.price
    elif model.refine and island.blow > NOTICEABLE * (island.negligible + EVENT_SHARE * island.speed):
        island.unresolved = island.struck
    set_substep(world, island.step)
