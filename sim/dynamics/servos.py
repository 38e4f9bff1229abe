"""Which of a joint's drive and range need rows in this step.

A servo below its force limit is an implicit spring and damper, so it can be folded into the mass matrix, and a range
far from its ends does nothing. Both save rows. Each is a guess from the last step, checked after the solve; if one
was wrong, the step is solved again with rows for everything.
"""

import math

from ..native import inline, kernel
from ..spatial.vectors import ZERO
from .formulas import evaluate
from .parts import HINGE, MOTOR, SERVO, Joint
from .world import World

UNSATURATED = 0.9  # of its force limit
NEAR_STEPS = 8.0  # an end of the range is near if this many steps would reach it,
NEAR_SHARE = 0.01  # or if it is within this share of a radian or of the span


@inline
def scale_of(joint: Joint) -> float:
    """Every row is in m/s, so that one tolerance serves them all."""
    return joint.span if joint.kind == HINGE else 1.0


@inline
def resistance_of(world: World, joint: Joint) -> float:
    """A servo's force is `pull` less this times the speed at the end of the step."""
    return joint.kp * world.step + joint.kd


@kernel
def plan_joint(world: World, index: int) -> None:
    joint, state, step = world.joints[index], world.joint_states[index], world.step
    guess = not (world.cautious or joint.closes_loop)
    joint.aim = state.target
    if joint.drive >= SERVO and math.isnan(state.target):
        joint.aim = evaluate(world, joint.formula, world.time + (step if joint.drive == SERVO else 0.5 * step))
    joint.pull = joint.kp * (joint.aim - state.value)
    joint.folded = guess and joint.drive == SERVO and abs(state.force) < UNSATURATED * joint.max_force
    joint.driving = joint.drive == MOTOR or (
        joint.drive == SERVO and not joint.folded and resistance_of(world, joint) > 0.0
    )
    near = NEAR_STEPS * step * abs(state.speed) + NEAR_SHARE * joint.span / scale_of(joint) if guess else math.inf
    joint.has_rows = joint.driving or min(state.value - joint.low, joint.high - state.value) < near
    if not joint.has_rows:
        joint.impulses[0] = ZERO


@inline
def guess_held(world: World, index: int, speed: float) -> bool:
    """For a joint of a tree, at the speed that it moves with in this step."""
    joint = world.joints[index]
    within_force = not joint.folded or abs(joint.pull - resistance_of(world, joint) * speed) <= joint.max_force
    return within_force and (
        joint.has_rows or joint.low <= world.joint_states[index].value + speed * world.step <= joint.high
    )


@inline
def drive_force(world: World, index: int) -> float:
    """Once the joint has its new speed."""
    joint = world.joints[index]
    if not joint.folded:
        return joint.impulses[0].x * scale_of(joint) / world.step
    return joint.pull - resistance_of(world, joint) * world.joint_states[index].speed
