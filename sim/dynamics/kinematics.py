"""Where a tree's links are and how they move, given its joints' values and speeds."""

import math

from ..native import inline, kernel
from ..spatial.vectors import ZERO, Quat, Vec3, compose, cross, dot, inverse, normalized, rotate, rotation_vector, turn
from .parts import BALL, FLOATING, HINGE, SLIDER, BodyState, Joint, Link
from .world import World


@inline
def velocity_at(world: World, body: int, point: Vec3) -> Vec3:
    """From the state alone, so it also holds between steps."""
    state = world.states[body]
    return state.velocity + cross(state.spin, point - state.position - rotate(state.quaternion, world.bodies[body].com))


@inline
def relative_rotation(parent: BodyState, child: BodyState) -> Quat:
    return compose(inverse(parent.quaternion), child.quaternion)


@kernel
def follow_parent(world: World, link: Link, ball_rotation: Quat) -> None:
    """Place a link on its parent, and give it its velocity. `ball_rotation` is only read for a ball joint."""
    if link.kind == FLOATING:
        return
    parent, state, joint = world.states[link.parent], world.states[link.body], world.joint_states[link.joint]
    travel = joint.value - world.joints[link.joint].start
    rotation, anchor, spin, slide = link.rest, link.parent_anchor, ZERO, ZERO
    if link.kind == HINGE:
        rotation, spin = compose(turn(link.axis * travel), link.rest), link.axis * joint.speed
    elif link.kind == SLIDER:
        anchor, slide = anchor + link.axis * travel, link.axis * joint.speed
    elif link.kind == BALL:
        rotation, spin = ball_rotation, joint.relative_spin
    pivot = parent.position + rotate(parent.quaternion, anchor)
    state.quaternion = normalized(compose(parent.quaternion, rotation))
    state.position = pivot - rotate(state.quaternion, link.anchor)
    state.spin = parent.spin + rotate(parent.quaternion, spin)
    arm = rotate(state.quaternion, world.bodies[link.body].com - link.anchor)
    state.velocity = velocity_at(world, link.parent, pivot) + rotate(parent.quaternion, slide) + cross(state.spin, arm)


@kernel
def joint_error(world: World, joint: Joint) -> tuple[Vec3, Vec3, Vec3]:
    """The child's anchor, and how far the child has moved and turned from the start, all in world axes."""
    parent, child = world.states[joint.parent], world.states[joint.child]
    anchor = child.position + rotate(child.quaternion, joint.anchor)
    rotation = compose(child.quaternion, inverse(compose(parent.quaternion, joint.rest)))
    return anchor, anchor - parent.position - rotate(parent.quaternion, joint.parent_anchor), rotation_vector(rotation)


@kernel
def measure_joint(world: World, index: int) -> None:
    """Read off the bodies the value and speed of a joint that has no coordinate of its own."""
    joint, state = world.joints[index], world.joint_states[index]
    anchor, shift, rotation = joint_error(world, joint)
    axis = rotate(world.states[joint.parent].quaternion, joint.axis)
    spin = world.states[joint.child].spin - world.states[joint.parent].spin
    if joint.kind == HINGE:
        jump = joint.start + dot(rotation, axis) - state.value
        state.value += jump - 2.0 * math.pi * math.floor(jump / (2.0 * math.pi) + 0.5)
        state.speed = dot(spin, axis)
    elif joint.kind == SLIDER:
        state.value = joint.start + dot(shift, axis)
        state.speed = dot(velocity_at(world, joint.child, anchor) - velocity_at(world, joint.parent, anchor), axis)
    elif joint.kind == BALL:
        state.value, state.speed = math.sqrt(dot(rotation, rotation)), math.sqrt(dot(spin, spin))
