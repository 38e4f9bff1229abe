"""The rows of joints: drives and ranges, loop closures, mimics, locks on a link, and the tug."""

import math
from typing import NamedTuple

from ...base.tolerances import RANGE_CLOSED, RANGE_SKIN
from ...native import Table, inline, kernel
from ...solver.problem import Block
from ...spatial.vectors import (
    ONES,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    diagonal,
    dot,
    greater,
    inverse,
    lesser,
    outer,
    perpendicular,
    rotate,
    scaled,
    sums,
)
from ..kinematics import joint_error, measure_joint
from ..model import BALL, HINGE, SERVO, SLIDER, Joint
from ..servos import aim_at, force_range, plan_servo, scale_of
from ..springs import lag_for, resistance_of, spring_force
from ..stabilization import most_shift, room_for
from ..state import TugState
from ..workspace import Frame
from ..world import World, point_velocity
from .blocks import NONE, UNBOUNDED, Loads, add_articulations, add_relative, hold_closed, new_box, set_drift


class Closure(NamedTuple):
    """How far a joint that closes a loop is open, and how fast that changes, along its own three axes."""

    axes: Mat3
    anchor: Vec3
    shift: Vec3
    velocity: Vec3
    rotation: Vec3
    spin: Vec3


@kernel
def closure_of(joint: Joint, frames: Table[Frame]) -> Closure:
    parent, child, side = frames[joint.parent], frames[joint.child], perpendicular(joint.axis)
    anchor, shift, rotation = joint_error(joint, frames)
    axes = Mat3(apply(parent.axes, joint.axis), apply(parent.axes, side), apply(parent.axes, cross(joint.axis, side)))
    if joint.kind == HINGE:
        rotation = cross(axes.x, apply(child.axes, rotate(inverse(joint.rest), joint.axis)))
    velocity = apply_transposed(axes, point_velocity(child, anchor) - point_velocity(parent, anchor))
    spin = apply_transposed(axes, child.spin - parent.spin)
    return Closure(axes, anchor, apply_transposed(axes, shift), velocity, apply_transposed(axes, rotation), spin)


@kernel
def inertia_felt(block: Block, rows: Vec3, scale: float) -> float:
    """The least that any of the marked rows feels."""
    response = ZERO
    for tile in block.tiles:
        response += sums(tile.rows.x * tile.rows.x, tile.rows.y * tile.rows.y, tile.rows.z * tile.rows.z)
    response *= rows
    return scale * scale / max(response.x, response.y, response.z, 1e-300)


@inline
def add_limit(world: World, joint: Joint, block: Block, row: Vec3, distance: float, negligible: float) -> None:
    """One end of the range, which is this far away in the joint's own unit."""
    scale, speed = scale_of(joint), dot(block.start, row)
    gap = min(max(distance * scale, 0.0), 1e6)
    room = room_for(world, gap, speed, gap <= RANGE_CLOSED * joint.span, speed > negligible)
    block.bias, block.offset, block.gap = block.bias + row * room, block.offset + row * room, block.gap + row * gap
    if distance < -RANGE_SKIN:
        world.island.overlapped = True
        block.depth += row * min(-distance * scale, most_shift(world, joint.span))


@kernel
def add_along_joint(world: World, index: int, block: Block, signs: Vec3) -> None:
    """Make each row of a block the joint's speed, times its entry of `signs`."""
    joint, state = world.model.joints[index], world.work.joint_states[index]
    speed, frames = state.speed, world.work.middle
    if joint.closes_loop:
        rows = outer(apply(frames[joint.parent].axes, joint.axis), signs)
        linear, angular = (NONE, rows) if joint.kind == HINGE else (rows, NONE)
        add_relative(world, block, joint.child, joint.parent, joint_error(joint, frames)[0], linear, angular)
        speed = measure_joint(joint, frames, state.value)[1]
    else:
        loads = Loads(joint.dof, signs, NONE, NONE)
        add_articulations(world, block, joint.mover, loads, -1, Loads(-1, ZERO, NONE, NONE))
    set_drift(block, signs * state.speed, signs * speed)


@kernel
def add_drive(world: World, index: int) -> None:
    """Three rows along the joint: its drive, its lower limit and its upper limit. A servo is a row with compliance."""
    joint, state, work = world.model.joints[index], world.work.joint_states[index], world.work.joints[index]
    island, scale, step = world.island, scale_of(joint), world.island.step
    high = Vec3(0.0, math.inf if joint.low > -math.inf else 0.0, math.inf if joint.high < math.inf else 0.0)
    block = new_box(island.problem, NONE, ZERO, ZERO, high)
    add_along_joint(world, index, block, Vec3(scale, scale, -scale))
    if joint.closes_loop:
        work.inertia = inertia_felt(block, X_AXIS, scale)
    if work.driving:
        if joint.drive == SERVO:  # its row feels less than the link's own inertia, where the parent gives way
            inertia = work.inertia if joint.closes_loop else inertia_felt(block, X_AXIS, scale)
            lag = lag_for(world, joint.stiffness + joint.kp, joint.damping + joint.kd, inertia)
            plan_servo(world, index, lag)
            if not joint.closes_loop:
                world.work.dofs[joint.dof].lag = lag.damper
            aim, block.compliance = work.pull / work.resistance, X_AXIS * (scale * scale / (step * work.resistance))
        else:
            aim = aim_at(world, index, island.time + step)
        block.offset = X_AXIS * (-aim * scale)
        block.bias += block.offset
        least, most = force_range(joint, work)
        block.low, block.high = Vec3(least * step / scale, 0.0, 0.0), Vec3(most * step / scale, high.y, high.z)
    block.impulse = lesser(greater(state.loads[0] * step, block.low), block.high)
    add_limit(world, joint, block, Y_AXIS, state.value - joint.low, island.negligible)
    add_limit(world, joint, block, Z_AXIS, joint.high - state.value, island.negligible)


@kernel
def close_rows(world: World, index: int, block: Block, free: Vec3, errors: Mat3, stretch: Vec3, scale: float) -> None:
    """Hold a block's rows closed, but put the joint's spring and damper on those marked `free`.

    `errors` has the rows' error at the start, their speed there, and their speed just before the kick.
    """
    joint, work, rigid, step = world.model.joints[index], world.work.joints[index], ONES - free, world.island.step
    set_drift(block, errors.y * rigid * scale, errors.z * rigid * scale)
    hold_closed(world, block, (errors.x + errors.y * world.island.lead) * rigid * scale, joint.span)
    if dot(free, free) == 0.0:
        return
    work.inertia = inertia_felt(block, free, scale)
    lag = lag_for(world, joint.stiffness + joint.kp, joint.damping + joint.kd, work.inertia)
    resistance = resistance_of(world, joint.stiffness, joint.damping, lag) + joint.armature / step
    if resistance > 0.0:
        by_stretch = spring_force(world, joint.stiffness, joint.damping, lag, 1.0, 0.0)
        by_speed = spring_force(world, joint.stiffness, joint.damping, lag, 0.0, 1.0)
        block.bias -= free * ((stretch * by_stretch + errors.z * by_speed) / resistance + errors.z) * scale
        block.compliance = free * (scale * scale / (step * resistance))
    else:
        block.high = Vec3(math.inf if rigid.x else 0.0, math.inf if rigid.y else 0.0, math.inf if rigid.z else 0.0)
        block.low = -block.high


@kernel
def add_closure(world: World, index: int) -> None:
    joint, state, island = world.model.joints[index], world.work.joint_states[index], world.island
    now, middle = closure_of(joint, world.work.now), closure_of(joint, world.work.middle)
    stretch = ONES * (state.value - joint.slack + island.lead * state.speed)

    block = new_box(island.problem, middle.axes, state.loads[1] * island.step, -UNBOUNDED, UNBOUNDED)
    block.place = middle.anchor
    add_relative(world, block, joint.child, joint.parent, middle.anchor, middle.axes, NONE)
    free = X_AXIS if joint.kind == SLIDER else ZERO
    close_rows(world, index, block, free, Mat3(now.shift, now.velocity, middle.velocity), stretch, 1.0)

    block = new_box(island.problem, middle.axes, state.loads[2] * island.step, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, joint.child, joint.parent, middle.anchor, NONE, scaled(middle.axes, joint.span))
    free = ONES if joint.kind == BALL else X_AXIS if joint.kind == HINGE else ZERO
    stretch = middle.rotation if joint.kind == BALL else stretch
    close_rows(world, index, block, free, Mat3(now.rotation, now.spin, middle.spin), stretch, joint.span)


@kernel
def add_mimic(world: World, index: int) -> None:
    joint, state, island = world.model.joints[index], world.work.joint_states[index], world.island
    leader, led = world.model.joints[joint.leader], world.work.joint_states[joint.leader]
    row, bound = X_AXIS * scale_of(joint), Vec3(math.inf, 0.0, 0.0)
    block = new_box(island.problem, NONE, state.loads[3] * island.step, -bound, bound)
    own, other = Loads(joint.dof, row, NONE, NONE), Loads(leader.dof, row * -joint.multiplier, NONE, NONE)
    add_articulations(world, block, joint.mover, own, leader.mover, other)
    block.start = row * (state.speed - joint.multiplier * led.speed)
    error = state.value - joint.multiplier * led.value - joint.offset
    hold_closed(world, block, row * error + block.start * island.lead, joint.span)


@kernel
def add_joint(world: World, index: int) -> None:
    joint, work = world.model.joints[index], world.work.joints[index]
    work.first_block = world.island.problem.block_count
    if work.has_rows:
        add_drive(world, index)
    if joint.closes_loop:
        add_closure(world, index)
    if joint.leader >= 0:
        add_mimic(world, index)


@kernel
def add_locks(world: World, index: int) -> None:
    model, problem, now, middle = world.model, world.island.problem, world.work.now[index], world.work.middle[index]
    body, ground = model.bodies[index], len(model.bodies) - 1
    world.work.links[body.link].lock_block = problem.block_count
    block, locked = new_box(problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED), ONES - body.slides
    add_relative(world, block, index, ground, middle.center, diagonal(locked), NONE)
    set_drift(block, now.velocity * locked, middle.velocity * locked)
    block = new_box(problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    locked = (ONES - body.turns) * model.joints[model.links[body.link].joint].span
    add_relative(world, block, index, ground, middle.center, NONE, diagonal(locked))
    set_drift(block, now.spin * locked, middle.spin * locked)


@kernel
def add_tug(world: World, tug: TugState) -> None:
    """By backward Euler, so that it is stable on the lightest link."""
    island, frame = world.island, world.work.middle[tug.body]
    point, resistance = frame.position + apply(frame.axes, tug.point), tug.stiffness * island.step + tug.damping
    block = new_box(island.problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, tug.body, len(world.model.bodies) - 1, point, diagonal(ONES), NONE)
    block.bias += (point - tug.target) * (tug.stiffness / resistance)
    block.compliance = ONES / (island.step * resistance)
