"""What only some scenes have, compiled only for those: cables, drag, dry friction in joints, and top speeds."""

import math

from ..base.tolerances import EVENT_TIME, MOST_DECAY
from ..native import kernel
from ..native.unit import Unit
from ..solver.problem import at_bound
from ..spatial.vectors import X_AXIS, ZERO, Mat3, Vec3, cross, greater, lesser, norm, perpendicular
from .articulation_errors import note_stretch
from .cables import add_cable, follow_cable, look_at_cable, pull_links, read_cable, review_cable
from .free_body import has_drag
from .joint_friction import remember_friction
from .phases import ADD_ROWS, FOLLOW, LOOK_AHEAD, PULL_LINKS, READ, REVIEW
from .rows.blocks import NONE, UNBOUNDED, add_relative, has_room, new_box, slots_of
from .rows.joints import add_along_joint, inertia_felt
from .rows.results import is_brief
from .servos import arrival_time, damped_slip, force_range, scale_of
from .springs import lag_for, resistance_of
from .state import SPEED_LIMITED
from .warnings import warn
from .world import DONE, NO_ROWS, World


@kernel
def review_drag(world: World, index: int) -> None:
    """Its linearisation, and the distance covered, are right while the speed changes little, as at terminal speed."""
    island, body = world.island, world.model.bodies[index]
    before, after = world.work.now[index].velocity, world.work.end[index].velocity
    drag = body.quadratic_drag + body.linear_drag / (max(norm(before), norm(after)) + island.negligible)
    note_stretch(world, math.sqrt(drag / body.mass * norm(after - before) * island.step) / MOST_DECAY, index)


@kernel
def add_drag(world: World, index: int) -> None:
    """A damper on the centre of mass, linearised about its velocity, along which it grows faster than across."""
    island, body, frame = world.island, world.model.bodies[index], world.work.middle[index]
    speed = norm(frame.velocity)
    across, along = body.linear_drag + body.quadratic_drag * speed, body.linear_drag + 2.0 * body.quadratic_drag * speed
    if across == 0.0:
        return
    x = frame.velocity / speed if speed > 0.0 else X_AXIS
    block = new_box(island.problem, NONE, ZERO, -UNBOUNDED, UNBOUNDED)
    add_relative(
        world,
        block,
        index,
        len(world.model.bodies) - 1,
        frame.center,
        Mat3(x, perpendicular(x), cross(x, perpendicular(x))),
        NONE,
    )
    ahead = resistance_of(world, 0.0, along, lag_for(world, 0.0, body.linear_drag, body.mass))
    aside = resistance_of(world, 0.0, across, lag_for(world, 0.0, across, body.mass))
    block.bias += X_AXIS * (across * speed / ahead - speed)
    block.compliance = Vec3(1.0 / ahead, 1.0 / aside, 1.0 / aside) / island.step


@kernel
def add_joint_fittings(world: World, index: int) -> None:
    """Three rows along the joint: its friction, and a brake at its top speed either way.

    The brake may cancel what the servo exerts at that speed, and add the drive's most force against it.
    """
    joint, work, step = world.model.joints[index], world.work.joints[index], world.island.step
    scale, top, most = scale_of(joint), joint.max_speed if work.limited else 0.0, joint.max_force
    high = ZERO if work.slipping else X_AXIS * joint.friction
    if work.limited:
        forward, backward = force_range(joint, work)
        high += Vec3(0.0, most - backward, most + forward)
    high *= step / scale
    low = Vec3(-high.x, 0.0, 0.0)
    work.fitting_block, guess = world.island.problem.block_count, world.work.joint_states[index].loads[4] * step
    block = new_box(world.island.problem, NONE, lesser(greater(guess, low), high), low, high)
    add_along_joint(world, index, block, Vec3(scale, scale, -scale))
    if not joint.closes_loop:
        work.inertia = inertia_felt(block, X_AXIS, scale)
    block.offset = Vec3(0.0, top * scale, top * scale)
    block.bias += block.offset


@kernel
def review_friction(world: World, index: int) -> None:
    """A joint that stopped in the substep had its friction wrong for part of it.

    So had one that turned round, but the next substep makes up for that, unless the joint closes a loop.
    """
    island = world.island
    block = island.problem.blocks[world.work.joints[index].fitting_block]
    before, after = abs(block.start.x), abs(block.end.x)
    made_up = at_bound(block.impulse.x, block.high.x) and not world.model.joints[index].closes_loop
    if island.locating and not island.impact and before > island.negligible and not made_up:
        missed = abs(block.impulse.x + math.copysign(block.high.x, block.start.x)) * block.softness.x
        allowed = island.negligible + EVENT_TIME * block.high.x * block.softness.x * world.model.step / island.step
        allowed += damped_slip(world, world.model.joints[index].child)
        if 0.5 * min(before, missed * before / (before + after)) > allowed:
            island.first_event = min(island.first_event, island.step * min(0.7 * before / (before + after), 0.5))


@kernel
def review_top_speed(world: World, index: int) -> None:
    island = world.island
    block = island.problem.blocks[world.work.joints[index].fitting_block]
    for row in (1, 2):
        if block.impulse[row] > 0.0 and not at_bound(block.impulse[row], block.high[row]):
            gain, spare = block.start[row] - block.end[row], block.impulse[row] * block.softness[row]
            island.first_event = min(island.first_event, arrival_time(world, gain, spare, block.offset[row]))


@kernel
def read_joint_fittings(world: World, index: int) -> None:
    joint, work = world.model.joints[index], world.work.joints[index]
    impulse = world.island.problem.blocks[work.fitting_block].impulse if work.fitting_block >= 0 else ZERO
    work.impulse += (impulse.y - impulse.z) * scale_of(joint)
    if work.slipping:
        impulse += X_AXIS * (work.friction * world.island.step / scale_of(joint))
    if joint.friction > 0.0 and not joint.closes_loop:
        remember_friction(world, index, impulse.x * scale_of(joint))
    if not is_brief(world):
        world.work.joint_states[index].loads[4] = impulse / world.island.step
    if joint.doubtful_speed and impulse.y + impulse.z > 0.0:
        warn(world, joint.child, SPEED_LIMITED)


@kernel
def add_fittings(world: World) -> int:
    island, model = world.island, world.model
    for index in island.cables:
        if not add_cable(world, index):
            return NO_ROWS
    for index in island.joints:
        work = world.work.joints[index]
        work.fitting_block = -1
        if (model.joints[index].friction > 0.0 and not work.slipping) or work.limited:
            if not has_room(world, 1, island.slot_count):
                return NO_ROWS
            add_joint_fittings(world, index)
    for index in island.bodies:
        if has_drag(model.bodies[index]):
            if not has_room(world, 1, slots_of(world, index)):
                return NO_ROWS
            add_drag(world, index)
    return DONE


@kernel
def run_fittings(world: World) -> int:
    island, phase = world.island, world.island.phase
    if phase == ADD_ROWS:
        return add_fittings(world)
    for index in island.cables:
        if phase == FOLLOW:
            follow_cable(world, index)
        elif phase == LOOK_AHEAD:
            look_at_cable(world, index)
        elif phase == REVIEW:
            review_cable(world, index)
        elif phase == PULL_LINKS:
            pull_links(world, index)
        else:
            read_cable(world, index)
    for index in island.bodies:
        if phase == REVIEW and has_drag(world.model.bodies[index]) and not island.impact:
            review_drag(world, index)
    for index in island.joints:
        work = world.work.joints[index]
        if phase == REVIEW and work.fitting_block >= 0:
            review_friction(world, index)
            review_top_speed(world, index)
        elif phase == READ and (work.fitting_block >= 0 or work.slipping):
            read_joint_fittings(world, index)
    return DONE


FITTINGS = Unit("cables, drag and joint friction", run_fittings, (World,))
