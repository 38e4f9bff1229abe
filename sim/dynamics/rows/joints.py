"""The rows of joints: drives and ranges, loop closures, mimics, locks on a link, and the tug."""

import math

from ...native import Table, kernel
from ...solver.problem import Block
from ...spatial.vectors import (
    ONES,
    X_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    diagonal,
    inverse,
    outer,
    perpendicular,
    rotate,
    scaled,
)
from ..kinematics import joint_error
from ..mass_matrix import SPRING_BLEND
from ..parts import BALL, HINGE, SERVO, SLIDER, Joint, TugState
from ..servos import resistance_of, scale_of
from ..world import World
from .blocks import NONE, UNBOUNDED, add_relative, curving, finish_tree, finish_trees, new_box

RANGE_SKIN = 1e-9  # rad or m past a limit that is left alone
RANGE_RECOVERY = 0.02  # of the span, in one step


@kernel
def add_drive(world: World, index: int) -> None:
    """Three rows along the joint: its drive, its lower limit and its upper limit.

    A servo is implicit, so no gain is too high. Its impulse h·(kp·(target - q - h·v) - kd·v) is a row with compliance.
    """
    joint, state, step = world.joints[index], world.joint_states[index], world.step
    scale, speed, compliance, limit = scale_of(joint), 0.0, 0.0, 0.0
    if joint.driving:
        speed, limit = joint.aim, joint.max_force * step / scale
        if joint.drive == SERVO:
            resistance = resistance_of(world, joint)
            speed, compliance = joint.pull / resistance, scale * scale / (step * resistance)
    above, below = state.value - joint.low, joint.high - state.value
    high = Vec3(limit, math.inf if above < math.inf else 0.0, math.inf if below < math.inf else 0.0)
    guess = Vec3(min(max(state.force * step / scale, -limit), limit), state.impulses[0].y, state.impulses[0].z)
    block = new_box(world.problem, NONE, guess, Vec3(-limit, 0.0, 0.0), high)
    block.compliance = X_AXIS * compliance
    block.bias = Vec3(-speed * step, min(max(above, 0.0), 1e6), min(max(below, 0.0), 1e6)) * (scale / step)
    if min(above, below) < -RANGE_SKIN:
        world.sunk = True
        past = min(-min(above, below) * scale, RANGE_RECOVERY * joint.span) / step
        block.recovery = Vec3(0.0, past, 0.0) if above < below else Vec3(0.0, 0.0, past)
    signs = Vec3(scale, scale, -scale)
    if joint.closes_loop:
        rows = outer(apply(world.bodies[joint.parent].axes, joint.axis), signs)
        linear, angular = (NONE, rows) if joint.kind == HINGE else (rows, NONE)
        add_relative(world, block, joint.child, joint.parent, joint_error(world, joint)[0], linear, angular)
    else:
        world.movers[joint.mover].freedoms[joint.freedom].row = signs
        finish_tree(world, block, world.movers[joint.mover], joint.freedom, -1)


@kernel
def loosen(world: World, joint: Joint, block: Block, free: Vec3, value: Vec3, speed: Vec3, scale: float) -> None:
    """On the rows marked `free`, put the joint's spring and damper in place of the rigid constraint."""
    rigid, blend = ONES - free, SPRING_BLEND * world.step
    resistance = joint.stiffness * blend + joint.damping
    if resistance > 0.0:
        block.bias += free * (value - speed * blend) * (joint.stiffness * scale / resistance)
        block.compliance = free * (scale * scale / (world.step * resistance))
    else:
        block.high = Vec3(math.inf if rigid.x else 0.0, math.inf if rigid.y else 0.0, math.inf if rigid.z else 0.0)
        block.low = -block.high


@kernel
def add_closure(world: World, index: int) -> None:
    joint, state, step = world.joints[index], world.joint_states[index], world.step
    anchor, shift, rotation = joint_error(world, joint)
    axes, side = world.bodies[joint.parent].axes, perpendicular(joint.axis)
    frame = Mat3(apply(axes, joint.axis), apply(axes, side), apply(axes, cross(joint.axis, side)))
    value, speed = ONES * state.value, ONES * state.speed

    free = X_AXIS if joint.kind == SLIDER else ZERO
    block = new_box(world.problem, frame, state.impulses[1], -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, joint.child, joint.parent, anchor, frame, NONE)
    error = shift / step + curving(world, joint.child, anchor) - curving(world, joint.parent, anchor)
    if joint.kind == SLIDER:
        error -= cross(world.states[joint.parent].spin, frame.x) * (state.speed * step)
    block.bias += apply_transposed(frame, error) * (ONES - free)
    loosen(world, joint, block, free, value, speed, 1.0)

    free = ONES if joint.kind == BALL else X_AXIS if joint.kind == HINGE else ZERO
    block = new_box(world.problem, frame, state.impulses[2], -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, joint.child, joint.parent, anchor, NONE, scaled(frame, joint.span))
    if joint.kind == BALL:
        value = apply_transposed(frame, rotation)
        speed = apply_transposed(frame, world.states[joint.child].spin - world.states[joint.parent].spin)
    elif joint.kind == HINGE:
        rotation = cross(frame.x, apply(world.bodies[joint.child].axes, rotate(inverse(joint.rest), joint.axis)))
    block.bias += apply_transposed(frame, rotation) * (ONES - free) * (joint.span / step)
    loosen(world, joint, block, free, value, speed, joint.span)


@kernel
def add_joint(world: World, index: int) -> None:
    if world.joints[index].has_rows:
        add_drive(world, index)
    if world.joints[index].closes_loop:
        add_closure(world, index)


@kernel
def read_joint(world: World, index: int, blocks: Table[Block]) -> None:
    joint, first = world.joints[index], 0
    if joint.has_rows:
        joint.impulses[0], first = blocks[0].impulse, 1
    if joint.closes_loop:
        trust = 1.0 if world.problem.residual <= 1e3 * world.tolerance else 0.0  # as for redundant pins
        joint.impulses[1], joint.impulses[2] = blocks[first].impulse * trust, blocks[first + 1].impulse * trust


@kernel
def add_mimic(world: World, index: int) -> None:
    joint, state = world.joints[index], world.joint_states[index]
    leader, scale, bound = world.joints[joint.leader], scale_of(joint), Vec3(math.inf, 0.0, 0.0)
    block = new_box(world.problem, NONE, state.impulses[3], -bound, bound)
    error = state.value - joint.multiplier * world.joint_states[joint.leader].value - joint.offset
    block.bias = X_AXIS * (error * scale / world.step)
    world.movers[joint.mover].freedoms[joint.freedom].row += X_AXIS * scale
    world.movers[leader.mover].freedoms[leader.freedom].row -= X_AXIS * (scale * joint.multiplier)
    finish_trees(world, block, joint.mover, joint.freedom, leader.mover, leader.freedom)


@kernel
def add_locks(world: World, index: int) -> None:
    body, ground = world.bodies[index], len(world.bodies) - 1
    block = new_box(world.problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, index, ground, body.center, diagonal(ONES - body.slides), NONE)
    block = new_box(world.problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    span = world.joints[world.movers[body.mover].links[body.link].joint].span
    add_relative(world, block, index, ground, body.center, NONE, diagonal((ONES - body.turns) * span))


@kernel
def add_tug(world: World, tug: TugState) -> None:
    """Implicit, like a servo, so that it is stable on the lightest link."""
    point = world.states[tug.body].position + apply(world.bodies[tug.body].axes, tug.point)
    resistance = tug.stiffness * world.step + tug.damping
    block = new_box(world.problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, tug.body, len(world.bodies) - 1, point, diagonal(ONES), NONE)
    block.bias += (point - tug.target) * (tug.stiffness / resistance)
    block.compliance = ONES / (world.step * resistance)
