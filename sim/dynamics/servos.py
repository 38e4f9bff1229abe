"""A joint's drive and range in one substep, and which of them need rows.

A servo below its force limit is a spring and a damper, so it can be folded into the mass matrix, and a range far from
its ends does nothing. Both save rows. Each is a guess from the last tick, checked after the solve; if one was wrong,
the substep is solved again with rows for everything.
"""

import math

from ..base.tolerances import (
    ARRIVAL_ERROR,
    DAMPED_SLIP,
    EVENT_SHARE,
    NEAR_SHARE,
    NEAR_STEPS,
    SATURATION_SHARE,
    UNSATURATED,
)
from ..native import inline, kernel
from ..spatial.vectors import norm
from .formulas import evaluate
from .model import HINGE, MOTOR, SERVO, SLIDER, Joint
from .riders import link_of
from .springs import Lag, resistance_of, spring_force
from .workspace import DofWork, JointWork
from .world import World


@inline
def scale_of(joint: Joint) -> float:
    """Every row is in m/s, so that one tolerance serves them all."""
    return joint.span if joint.kind == HINGE else 1.0


@inline
def aim_at(world: World, index: int, time: float) -> float:
    """A servo's target or a motor's speed."""
    joint, target = world.model.joints[index], world.work.joint_states[index].target
    target = evaluate(world, joint.formula, time) if math.isnan(target) else target
    return math.copysign(joint.max_speed, target) if joint.drive == MOTOR and abs(target) > joint.max_speed else target


@inline
def damped_slip(world: World, index: int) -> float:
    """An error of a body's slip that is not worth a substep, since its joint's damper soon takes it back (m/s).

    It is 0 for a body without such a joint, and infinite for a fixed one.
    """
    model, body = world.model, world.model.bodies[index]
    if body.link < 0:
        return 0.0 if body.mover >= 0 or body.carrier >= 0 else math.inf
    link = model.links[link_of(world, index)]
    if link.kind > SLIDER or model.joints[link.joint].damping + model.joints[link.joint].kd == 0.0:
        return 0.0
    return DAMPED_SLIP * norm(world.work.now[index].spin) * model.joints[link.joint].span


@inline
def force_range(joint: Joint, work: JointWork) -> tuple[float, float]:
    """The least and the most that a drive's row exerts. Past a top speed it stays as it is there, and a brake acts."""
    most = joint.max_force
    if not work.limited:
        return -most, most
    braking = work.resistance * joint.max_speed
    return min(max(work.pull - braking, -most), most), min(max(work.pull + braking, -most), most)


@kernel
def plan_joint(world: World, index: int) -> None:
    joint, state, work = world.model.joints[index], world.work.joint_states[index], world.work.joints[index]
    guess, servo = not (world.island.cautious or joint.closes_loop), joint.drive == SERVO and joint.kp + joint.kd > 0.0
    work.folded = guess and servo and not state.saturated and abs(state.force) < UNSATURATED * joint.max_force
    work.folded = work.folded and abs(state.speed) < UNSATURATED * joint.max_speed
    work.slipping = False
    work.driving = joint.drive == MOTOR or (servo and not work.folded)
    work.limited = servo and joint.max_speed < math.inf and (not guess or abs(state.speed) > 0.5 * joint.max_speed)
    near = NEAR_STEPS * world.island.step * abs(state.speed) + NEAR_SHARE * joint.span / scale_of(joint)
    work.has_rows = work.driving or min(state.value - joint.low, joint.high - state.value) < (
        near if guess else math.inf
    )


@kernel
def plan_servo(world: World, index: int, lag: Lag) -> None:
    joint, state, work = world.model.joints[index], world.work.joint_states[index], world.work.joints[index]
    island = world.island
    target = aim_at(world, index, island.time + island.lead + lag.spring * island.step)
    work.error = state.value + island.lead * state.speed - target
    work.resistance = resistance_of(world, joint.kp, joint.kd, lag)
    work.pull = spring_force(world, joint.kp, joint.kd, lag, work.error, state.speed) + work.resistance * state.speed


@inline
def area_under(demand: float, most: float) -> float:
    """The integral of a servo's force over its demand."""
    return 0.5 * demand * demand if abs(demand) < most else most * (abs(demand) - 0.5 * most)


@kernel
def saturation_time(world: World, index: int) -> float:
    """When the servo reaches or leaves its force limit, if the substep has passed over that and it matters."""
    joint, state, work = world.model.joints[index], world.work.joint_states[index], world.work.joints[index]
    island, most = world.island, joint.max_force
    start = joint.kp * (aim_at(world, index, island.time) - state.value) - joint.kd * state.speed
    end = joint.kp * (aim_at(world, index, island.time + island.step) - work.end_value) - joint.kd * work.end_speed
    edge = math.copysign(most, start if abs(start) > most else end)
    if not (start - edge) * (end - edge) < 0.0:
        return math.inf
    mean = (area_under(end, most) - area_under(start, most)) / (end - start)
    missed = abs(mean - min(max(0.5 * (start + end), -most), most))
    share = (edge - start) / (end - start)
    if start * end < -most * most and min(abs(start), abs(end)) > most:  # it went from one limit to the other
        missed += most * min(share, 1.0 - share)
    inertia = work.inertia if joint.closes_loop else world.work.dofs[joint.dof].inertia
    allowed = island.negligible / scale_of(joint) + EVENT_SHARE * max(abs(state.speed), abs(work.end_speed))
    return share * island.step if missed * island.step > SATURATION_SHARE * allowed * inertia else math.inf


@inline
def arrival_time(world: World, gain: float, spare: float, speed: float) -> float:
    """When a drive reached the speed at which it stays, if that was well before the end of the substep.

    It gained so much, and would have gained up to `spare` more if it had gone on (m/s). That is far too much where
    other constraints load it, so the time is sought from above.
    """
    if not (gain > 0.0 and spare > 0.0 and world.island.locating) or world.island.impact:
        return math.inf
    share = max(gain / (gain + spare), 0.25)
    noticeable = gain * (1.0 - share) > world.island.negligible + ARRIVAL_ERROR * speed
    return share * world.island.step if noticeable else math.inf


@inline
def note_saturation(world: World, index: int, dof: DofWork) -> None:
    """A servo that has just come to its force limit is no spring or damper when the substep's errors are judged."""
    joint = world.model.joints[index]
    at_limit = joint.drive == SERVO and abs(world.work.joints[index].force) > joint.max_force
    if at_limit and not world.work.joint_states[index].saturated:
        dof.stiffness, dof.damping = dof.stiffness - joint.kp, joint.damping


@inline
def guess_held(world: World, index: int) -> bool:
    joint, work = world.model.joints[index], world.work.joints[index]
    within_force = not work.folded or abs(work.force) <= joint.max_force
    within_speed = (work.limited and not work.folded) or joint.drive != SERVO or abs(work.end_speed) <= joint.max_speed
    return within_force and within_speed and (work.has_rows or joint.low <= work.end_value <= joint.high)
