"""Jointed bodies, in joint coordinates, so that a joint cannot open.

The joints drift at their speeds to the middle of the substep. The mass matrix is taken there, and the Coriolis forces
at the mean of the speeds before and after the kick. The rule is symmetric in time, so it is of second order.
"""

import math

from ..base.tolerances import CORIOLIS_DRIFT, CORIOLIS_ITERATIONS, CORIOLIS_TOLERANCE, FORGETFUL_LAG, REJECTED
from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import (
    ONES,
    ZERO,
    Vec3,
    apply,
    compose,
    cross,
    diagonal,
    inverse,
    product,
    product_transposed,
    rotation_vector,
)
from .articulation_errors import check_articulation, check_loop_spring
from .damper_errors import check_dampers
from .free_body import applied_load, displace
from .joint_friction import slips_on
from .kinematics import follow_parent, joint_error, measure_joint
from .mass_matrix import factor_mass_matrix, pass_impulse_inward, pass_outward
from .model import BALL, FLOATING, HINGE, SLIDER, Link, Mover
from .phases import FINISH, PREDICT, REMEMBER, SHIFT
from .riders import link_of, place_rider
from .servos import guess_held, note_saturation, plan_joint
from .tension import find_tension
from .workspace import DofWork, Frame
from .world import DONE, World


@inline
def set_dof(dof: DofWork, angular: Vec3, linear: Vec3, arm: Vec3, speed: float, displacement: float) -> None:
    dof.angular, dof.linear, dof.speed, dof.displacement = angular, linear + cross(arm, angular), speed, displacement


@inline
def move_link(
    world: World, link: Link, frames: Table[Frame], shift: Vec3, turning: Vec3, value: float, speed: float
) -> None:
    """A root or a link on a ball joint is turned directly, and any other by its joint's value."""
    body = world.model.bodies[link.body]
    if link.kind == FLOATING or link.kind == BALL:
        displace(frames[link.body], body, shift, turning)
    else:
        frames[link.body].turned += turning.z
    if link.kind != FLOATING:
        follow_parent(link, body, frames, value, speed)


@kernel
def drift_to_kick(world: World, mover: Mover) -> Vec3:
    """Place the links, and set up their degrees of freedom. Returns the origin of the spatial vectors."""
    lead, frames, origin = world.island.lead, world.work.middle, ZERO
    for index in range(mover.first_link, mover.end_link):
        link, work, value, speed = world.model.links[index], world.work.links[index], 0.0, 0.0
        frames[link.body] = world.work.now[link.body]
        body, frame, parent = world.model.bodies[link.body], frames[link.body], frames[link.parent]
        if link.kind <= SLIDER:
            speed = world.work.joint_states[link.joint].speed
            value = world.work.joint_states[link.joint].value + speed * lead
        move_link(world, link, frames, frame.velocity * lead, frame.spin * lead, value, speed)
        origin = frame.center if index == mover.first_link else origin
        offset, (force, torque) = apply(frame.axes, link.offset), applied_load(world, link.body)
        work.inertia = product_transposed(product(frame.axes, link.inertia), frame.axes)
        work.center, force = frame.center + offset, force - world.model.gravity * body.mass
        work.force, work.torque = force + world.model.gravity * link.mass, torque + cross(force, offset)
        work.pivot = frame.center if link.kind == FLOATING else frame.position + apply(frame.axes, link.anchor)
        own, arm = world.work.dofs[link.first_dof :], work.pivot - origin
        if link.kind == FLOATING:
            for k in range(3):
                set_dof(own[k], ZERO, diagonal(body.slides)[k], ZERO, frame.velocity[k], 0.0)
                set_dof(own[k + 3], diagonal(body.turns)[k], ZERO, ZERO, frame.spin[k], 0.0)
        elif link.kind == BALL:
            bend = rotation_vector(compose(frame.quaternion, inverse(compose(parent.quaternion, link.rest))))
            for k in range(3):
                set_dof(own[k], diagonal(ONES)[k], ZERO, arm, (frame.spin - parent.spin)[k], bend[k])
        elif link.kind <= SLIDER:
            axis = apply(parent.axes, link.axis)
            set_dof(
                own[0], axis if link.kind == HINGE else ZERO, ZERO if link.kind == HINGE else axis, arm, speed, value
            )
    return origin


@kernel
def push_link(world: World, index: int, point: Vec3, force: Vec3, torque: Vec3) -> None:
    if world.model.bodies[index].link >= 0:
        link = world.work.links[link_of(world, index)]
        link.force += force
        link.torque += torque + cross(point - link.center, force)


@kernel
def load_riders(world: World) -> None:
    """Place the island's riders for the kick, and pass all but their weight to their hosts."""
    for index in world.island.riders:
        place_rider(world, world.work.middle, index)
        force, torque = applied_load(world, index)
        force -= world.model.gravity * world.model.bodies[index].mass
        push_link(world, index, world.work.middle[index].center, force, torque)


@kernel
def apply_joint_torque(world: World, index: int) -> None:
    joint, frames = world.model.joints[index], world.work.middle
    effort = apply(frames[joint.parent].axes, joint.axis) * world.work.joint_states[index].torque
    force, torque = (ZERO, effort) if joint.kind == HINGE else (effort, ZERO)
    anchor = joint_error(joint, frames)[0]
    push_link(world, joint.child, anchor, force, torque)
    push_link(world, joint.parent, anchor, -force, -torque)


@kernel
def find_impulses(world: World, mover: Mover, origin: Vec3) -> None:
    """Newton-Euler at the mean speeds. The pass back to the root also applies L⁻ᵀ."""
    links, frames, step = world.work.links, world.work.middle, world.island.step
    base = world.model.links[mover.first_link].parent
    before, after = world.work.now[base], world.work.end[base]
    base_turning, base_speeding = (after.spin - before.spin) / step, (after.velocity - before.velocity) / step
    for index in range(mover.first_link, mover.end_link):
        link, work = world.model.links[index], links[index]
        mass, center, behind = link.mass, work.center, frames[base].center
        spin, spin_bias, bias, turning, sliding = (before.spin + after.spin) * 0.5, ZERO, ZERO, ZERO, ZERO
        if link.above >= 0:
            spin, spin_bias, bias = links[link.above].mean_spin, links[link.above].spin_bias, links[link.above].bias
            behind = links[link.above].center
        for dof in world.work.dofs[link.first_dof : link.end_dof]:
            turning += dof.angular * dof.mean_speed
            sliding += dof.linear * dof.mean_speed
        sliding += cross(turning, work.pivot - origin)
        arm = work.pivot - behind
        bias += cross(spin_bias, arm) + cross(spin, cross(spin, arm) + sliding * 2.0)
        spin_bias, rotor = spin_bias + cross(spin, turning), ZERO
        if link.kind == BALL:  # it keeps its own spin, but its armature feels the change as the parent sees it
            spin_bias, rotor = ZERO, spin_bias * world.model.joints[link.joint].armature
            if link.above >= 0:
                links[link.above].total_torque -= rotor
        spin += turning
        arm = center - work.pivot
        bias += cross(spin_bias, arm) + cross(spin, cross(spin, arm))
        work.mean_spin, work.spin_bias, work.bias = spin, spin_bias, bias
        work.gyroscopic = apply(work.inertia, spin_bias) + cross(spin, apply(work.inertia, spin))
        force, torque = work.force - bias * mass, work.torque - work.gyroscopic + rotor
        if world.model.bodies[base].carrier >= 0:
            force -= (base_speeding + cross(base_turning, center - frames[base].center)) * mass
            torque -= apply(work.inertia, base_turning)
        work.total_force, work.total_torque = force, torque + cross(center - origin, force)
    pass_impulse_inward(world, mover)


@inline
def steady_part(a: float, b: float) -> float:
    """What two substeps' reactions have in common: a load that goes on, not an impact."""
    return 0.0 if a * b <= 0.0 else a if abs(a) < abs(b) else b


@kernel
def predict_articulation(world: World, index: int) -> None:
    """Give the solver the velocities that would follow if nothing constrained the articulation."""
    island, mover, work = world.island, world.model.movers[index], world.work.movers[index]
    dofs, past = world.work.dofs[mover.first_dof : mover.end_dof], world.work.dof_states[mover.first_dof :]
    work.forgetting = min(factor_mass_matrix(world, mover, work.origin) / FORGETFUL_LAG, 1.0)
    error, doubt = math.inf, 0.0  # of the constraints' part of the mean speeds. Dampers take back errors that small
    for k in range(len(dofs)):
        dofs[k].mean_speed = dofs[k].speed
        if dofs[k].damping > 0.0:
            doubt = max(doubt, abs(past[k].reaction - past[k].earlier_reaction) * island.step * work.forgetting)
    for iteration in range(CORIOLIS_ITERATIONS):
        find_impulses(world, mover, work.origin)
        pass_outward(world, mover, False)
        earlier, error, size = error, 0.0, 1e-3
        for k in range(len(dofs)):
            dof, reaction = dofs[k], steady_part(past[k].reaction, past[k].earlier_reaction)
            held = abs(past[k].acceleration) < 0.5 * abs(reaction)  # so a sum of the two would be mostly their errors
            change = past[k].acceleration * island.step if held else dof.result + reaction * island.step
            mean = dof.speed + 0.5 * change
            error, size = max(error, abs(mean - dof.mean_speed)), max(size, abs(mean))
            dof.mean_speed, dof.change = mean, dof.result
        turn = size * island.step
        small = error <= CORIOLIS_TOLERANCE * turn * turn * size and error * turn < CORIOLIS_DRIFT
        if small or error < doubt or error * turn < world.model.tolerance * min(island.step, 1e-3):
            break
        if iteration >= 3 and not error < earlier:
            if not error <= CORIOLIS_TOLERANCE * size:  # it diverges, and is not merely down to rounding
                island.stretch, island.hardest = 2.0 * REJECTED, mover.body
            break
    for dof in dofs:
        dof.result = dof.speed
    pass_outward(world, mover, True)
    free = island.problem.free[work.slot : work.slot + mover.slot_count]
    for slot in range(len(free)):
        free[slot] = ZERO
    for k in range(len(dofs)):
        free[k // 3] += diagonal(ONES)[k % 3] * (dofs[k].result + dofs[k].impulse)


@kernel
def read_speeds(world: World, index: int) -> None:
    """From the solver's answer to each `result`, and to each link's spin and the velocity of its centre of mass."""
    mover, work = world.model.movers[index], world.work.movers[index]
    for k in range(mover.end_dof - mover.first_dof):
        world.work.dofs[mover.first_dof + k].result = world.island.problem.velocity[work.slot + k // 3][k % 3]
    pass_outward(world, mover, False)
    for link in world.work.links[mover.first_link : mover.end_link]:
        link.velocity += cross(link.spin, link.center - work.origin)


@kernel
def drift_to_end(world: World, mover: Mover) -> None:
    island, frames = world.island, world.work.end
    rest, base = island.step - island.lead, world.model.links[mover.first_link].parent
    for index in range(mover.first_link, mover.end_link):
        link, work, value, speed = world.model.links[index], world.work.links[index], 0.0, 0.0
        frames[link.body] = world.work.middle[link.body]
        frame = frames[link.body]
        work.velocity += frames[base].velocity + cross(frames[base].spin, work.center - world.work.middle[base].center)
        work.spin += frames[base].spin
        frame.velocity, frame.spin = work.velocity + cross(work.spin, frame.center - work.center), work.spin
        if link.kind <= SLIDER:
            dof, joint = world.work.dofs[link.first_dof], world.work.joints[link.joint]
            speed = joint.end_speed = dof.result
            value = joint.end_value = dof.displacement + speed * rest
            joint.force = joint.pull - joint.resistance * speed
            if joint.driving:
                note_saturation(world, link.joint, dof)
            island.cautious = island.cautious or not (guess_held(world, link.joint) and slips_on(world, link))
        move_link(world, link, frames, frame.velocity * rest, frame.spin * rest, value, speed)


@kernel
def shift_links(world: World, mover: Mover) -> None:
    """Move the links by the speeds that were read, for one tick, and leave the joints' own speeds as they are."""
    tick = world.model.step
    for index in range(mover.first_link, mover.end_link):
        link, work, value, speed = world.model.links[index], world.work.links[index], 0.0, 0.0
        if link.kind <= SLIDER:
            joint = world.work.joints[link.joint]
            joint.end_value += world.work.dofs[link.first_dof].result * tick
            value, speed = joint.end_value, joint.end_speed
        velocity = work.velocity + cross(work.spin, world.work.middle[link.body].center - work.center)
        move_link(world, link, world.work.end, velocity * tick, work.spin * tick, value, speed)


@kernel
def remember_reactions(world: World, mover: Mover) -> None:
    for k in range(mover.first_dof, mover.end_dof):
        dof, past = world.work.dofs[k], world.work.dof_states[k]
        past.acceleration = 0.0 if world.island.impact else (dof.result - dof.speed) / world.island.step
        past.earlier_reaction, past.reaction = past.reaction, (dof.result - dof.speed - dof.change) / world.island.step


@kernel
def run_articulations(world: World) -> int:
    island, model, phase = world.island, world.model, world.island.phase
    if phase == PREDICT:
        for index in island.movers:
            if index < model.articulation_count:
                world.work.movers[index].origin = drift_to_kick(world, model.movers[index])
        load_riders(world)
        for index in island.joints:
            plan_joint(world, index)
            if world.work.joint_states[index].torque != 0.0:
                apply_joint_torque(world, index)
    elif phase == REMEMBER:
        find_tension(world)
    for index in island.movers:
        if index >= model.articulation_count:
            continue
        if phase == PREDICT:
            predict_articulation(world, index)
        elif phase == REMEMBER:
            remember_reactions(world, model.movers[index])
        else:
            read_speeds(world, index)
            if phase == SHIFT:
                shift_links(world, model.movers[index])
            else:
                drift_to_end(world, model.movers[index])
                check_articulation(world, model.movers[index], world.work.movers[index].forgetting)
                if model.refine and not island.impact:
                    check_dampers(world, model.movers[index])
    if phase in (FINISH, SHIFT):
        for index in island.riders:
            place_rider(world, world.work.end, index)
        for index in island.joints:
            joint, work, state = model.joints[index], world.work.joints[index], world.work.joint_states[index]
            if joint.closes_loop or joint.kind > SLIDER:
                work.end_value, work.end_speed = state.value, state.speed
                if joint.kind <= BALL:
                    work.end_value, work.end_speed = measure_joint(joint, world.work.end, state.value)
            if joint.closes_loop and phase == FINISH:
                check_loop_spring(world, index)
    return DONE


ARTICULATIONS = Unit("joints", run_articulations, (World,))
