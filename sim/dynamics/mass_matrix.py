"""An articulation's mass matrix M = LᵀL, factored by articulated inertias in a time linear in its links.

L is never stored. Row k of it has √D on the diagonal, and U·S/√D for each ancestor's motion S, where U is the
articulated inertia times the k-th motion, and D is that motion's own part of it (Featherstone, Rigid Body Dynamics
Algorithms, chapter 7). So a product with L or its inverse is one pass along the tree.
"""

import math

from ..base.tolerances import TENSION_WEIGHT
from ..native import inline, kernel
from ..spatial.vectors import (
    ONES,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply,
    apply_transposed,
    cross,
    diagonal,
    dot,
    outer,
    scaled,
)
from .joint_friction import plan_friction
from .model import FLOATING, SERVO, Link, Mover
from .servos import plan_servo
from .springs import gains_of, lag_for, resistance_of, spring_force
from .workspace import DofWork
from .world import World


@inline
def set_rigid_inertia(world: World, index: int, origin: Vec3) -> None:
    """Tension makes a light link flutter like a string. Its stiffness is taken implicitly, like a spring's."""
    link, step = world.work.links[index], world.island.step
    mass, arm = world.model.links[index].mass, link.center - origin
    moment, implicit = arm * mass, scaled(world.work.link_states[index].stiffness, TENSION_WEIGHT * step * step)
    offset = added(diagonal(ONES * dot(arm, moment)), outer(arm, -moment))
    link.rotational, link.translational = added(added(link.inertia, implicit), offset), diagonal(ONES * mass)
    link.coupling = Mat3(cross(moment, X_AXIS), cross(moment, Y_AXIS), cross(moment, Z_AXIS))


@inline
def add_joint_forces(world: World, link: Link, dof: DofWork) -> float:
    """Apply a joint's armature, spring, damper, servo and friction. Returns what they add to the mass matrix."""
    joint = world.model.joints[link.joint]
    stiffness, dof.damping = gains_of(world, link.joint)
    dof.stiffness, dof.inertia = dof.stiffness + stiffness, dof.inertia + joint.armature
    lag = lag_for(world, stiffness, dof.damping, dof.inertia)
    dof.force = spring_force(world, joint.stiffness, joint.damping, lag, dof.displacement - joint.slack, dof.speed)
    resistance, work = resistance_of(world, joint.stiffness, joint.damping, lag), world.work.joints[link.joint]
    dof.lag, dof.folded_damping = lag.damper, dof.damping if work.folded else joint.damping
    if joint.drive == SERVO:
        plan_servo(world, link.joint, lag)
        if work.folded:
            dof.force += work.pull - work.resistance * dof.speed
            resistance += work.resistance
    if joint.friction > 0.0:
        dof.force += plan_friction(world, link.joint, dof.inertia + resistance * world.island.step)
    return joint.armature + resistance * world.island.step


@kernel
def factor_mass_matrix(world: World, mover: Mover, origin: Vec3) -> float:
    """Returns the least lag of its joints' dampers."""
    least_lag = 1.0
    for index in range(mover.first_link, mover.end_link):
        set_rigid_inertia(world, index, origin)
    for index in range(mover.end_link - 1, mover.first_link - 1, -1):
        link, work = world.model.links[index], world.work.links[index]
        rotational, coupling, translational = work.rotational, work.coupling, work.translational
        for k in range(link.end_dof - 1, link.first_dof - 1, -1):
            dof = world.work.dofs[k]
            torque = apply(rotational, dof.angular) + apply(coupling, dof.linear)
            force = apply_transposed(coupling, dof.angular) + apply(translational, dof.linear)
            total = dof.inertia = dot(dof.angular, torque) + dot(dof.linear, force)
            dof.stiffness = dot(dof.angular, apply(world.work.link_states[index].stiffness, dof.angular))
            dof.damping = dof.folded_damping = dof.force = 0.0
            if link.kind != FLOATING:
                total += add_joint_forces(world, link, dof)
                least_lag = min(least_lag, dof.lag)
            dof.scale = 1.0 / math.sqrt(total) if total > 0.0 else 1.0  # a locked one moves nothing
            torque, force = torque * dof.scale, force * dof.scale
            dof.angular_weight, dof.linear_weight = torque, force
            rotational, coupling = added(rotational, outer(torque, -torque)), added(coupling, outer(torque, -force))
            translational = added(translational, outer(force, -force))
        if link.above >= 0:
            parent = world.work.links[link.above]
            parent.rotational, parent.coupling = added(parent.rotational, rotational), added(parent.coupling, coupling)
            parent.translational = added(parent.translational, translational)
    return least_lag


@inline
def pass_impulse_inward(world: World, mover: Mover) -> None:
    """Set each `result` to L⁻ᵀ times the substep's impulse of each joint's `force` and each link's total ones."""
    links, step = world.work.links, world.island.step
    for index in range(mover.end_link - 1, mover.first_link - 1, -1):
        link, force, torque = world.model.links[index], links[index].total_force, links[index].total_torque
        for k in range(link.end_dof - 1, link.first_dof - 1, -1):
            dof = world.work.dofs[k]
            value = (dof.force + dot(dof.linear, force) + dot(dof.angular, torque)) * dof.scale
            force, torque = force - dof.linear_weight * value, torque - dof.angular_weight * value
            dof.impulse = dof.result = value * step
        if link.above >= 0:
            links[link.above].total_force += force
            links[link.above].total_torque += torque


@inline
def pass_outward(world: World, mover: Mover, forward: bool) -> None:
    """Turn each `result` into L·result if `forward`, and else into L⁻¹·result, which is a speed.

    Each link is left with the spatial velocity that the speeds give it.
    """
    for index in range(mover.first_link, mover.end_link):
        link, spin, velocity = world.model.links[index], ZERO, ZERO
        if link.above >= 0:
            spin, velocity = world.work.links[link.above].spin, world.work.links[link.above].velocity
        for dof in world.work.dofs[link.first_dof : link.end_dof]:
            carried = dot(dof.angular_weight, spin) + dot(dof.linear_weight, velocity)
            if forward:
                speed, dof.result = dof.result, dof.result / dof.scale + carried
            else:
                speed = dof.result = (dof.result - carried) * dof.scale
            spin, velocity = spin + dof.angular * speed, velocity + dof.linear * speed
        world.work.links[index].spin, world.work.links[index].velocity = spin, velocity


@inline
def pass_rows_inward(dof: DofWork, own: Vec3, torques: Mat3, forces: Mat3) -> tuple[Vec3, Mat3, Mat3]:
    """One step of L⁻ᵀ, for three rows at once.

    Each row is a wrench on the subtree, with `own` along this degree of freedom. Returns the rows' values here, and
    the wrenches that reach the parent.
    """
    value = (own + apply_transposed(torques, dof.angular) + apply_transposed(forces, dof.linear)) * dof.scale
    return value, added(torques, outer(dof.angular_weight, -value)), added(forces, outer(dof.linear_weight, -value))
