"""Jointed bodies, in joint coordinates, so that a joint cannot open.

The step is a leapfrog: speeds belong to the half steps, and the Coriolis forces are taken at the mean of the speeds
before and after. That makes it second order and free of energy drift.
"""

from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import (
    ONES,
    X_AXIS,
    ZERO,
    Vec3,
    apply,
    compose,
    cross,
    diagonal,
    dot,
    inverse,
    product,
    product_transposed,
    rotation_vector,
    turn,
)
from .free_body import applied_load, displace
from .kinematics import follow_parent, joint_error, measure_joint, relative_rotation
from .mass_matrix import factor_mass_matrix, fill_mass_matrix, from_ancestors, pivot_of, unwhiten, whiten_row
from .parts import BALL, FLOATING, HINGE, SLIDER, Freedom, Link, Mover
from .servos import drive_force, guess_held, plan_joint, resistance_of
from .world import DONE, World

PREDICT, TRAVEL, MOVE = range(3)
CORIOLIS_ITERATIONS = 20
SURE_ITERATIONS = 4  # after these, they only go on while the error falls
CORIOLIS_TOLERANCE = 1e-4  # of the speeds
CORIOLIS_DRIFT = 1e-6  # rad/s in a step. Beside a rotor's speed any error looks small, but it would pump the nutation


@kernel
def aim(freedom: Freedom, angular: Vec3, linear: Vec3, arm: Vec3, speed: float, force: float) -> None:
    freedom.angular, freedom.linear = angular, linear + cross(arm, angular)
    freedom.speed, freedom.force = speed, force


@kernel
def set_freedoms(world: World, mover: Mover, link: Link) -> None:
    """Each freedom's direction, speed, and force from the joint's spring and damper."""
    body, state, own = world.bodies[link.body], world.states[link.body], mover.freedoms[link.first :]
    if link.kind == FLOATING:
        link.pivot = body.center
        for k in range(3):
            aim(own[k], ZERO, diagonal(body.slides)[k], ZERO, state.velocity[k], 0.0)
            aim(own[k + 3], diagonal(body.turns)[k], ZERO, ZERO, state.spin[k], 0.0)
        return
    link.pivot = state.position + apply(body.axes, link.anchor)
    joint, now, axes = world.joints[link.joint], world.joint_states[link.joint], world.bodies[link.parent].axes
    arm, axis = link.pivot - mover.origin, apply(axes, link.axis)
    if link.kind == BALL:
        link.rotation = relative_rotation(world.states[link.parent], state)
        bend = rotation_vector(compose(link.rotation, inverse(link.rest)))
        torque = -bend * joint.stiffness - now.relative_spin * joint.damping
        for k in range(3):
            aim(own[k], axes[k], ZERO, arm, now.relative_spin[k], torque[k])
    elif link.kind <= SLIDER:
        force = -joint.stiffness * now.value - joint.damping * now.speed
        if joint.folded:
            force += joint.pull - resistance_of(world, joint) * now.speed
        angular, linear = (axis, ZERO) if link.kind == HINGE else (ZERO, axis)
        aim(own[0], angular, linear, arm, now.speed, force)


@kernel
def push_link(world: World, index: int, point: Vec3, force: Vec3, torque: Vec3) -> None:
    body = world.bodies[index]
    if body.link >= 0:
        link = world.movers[body.mover].links[body.link]
        link.force += force
        link.torque += torque + cross(point - body.center, force)


@kernel
def apply_joint_torque(world: World, index: int) -> None:
    joint = world.joints[index]
    effort = apply(world.bodies[joint.parent].axes, joint.axis) * world.joint_states[index].torque
    force, torque = (ZERO, effort) if joint.kind == HINGE else (effort, ZERO)
    anchor = joint_error(world, joint)[0]
    push_link(world, joint.child, anchor, force, torque)
    push_link(world, joint.parent, anchor, -force, -torque)


@kernel
def find_forces(world: World, mover: Mover) -> None:
    """Newton-Euler at the `middle` speeds: each freedom's `row` becomes the impulse on it over the step."""
    links, freedoms, step = mover.links, mover.freedoms, world.step
    for index in range(len(links)):
        link = links[index]
        body, base = world.bodies[link.body], world.bodies[link.parent]
        spin, spin_bias, bias = ZERO, ZERO, ZERO
        if index > 0:
            parent = links[base.link]
            spin, spin_bias, bias = parent.middle_spin, parent.spin_bias, parent.bias
        elif base.carrier >= 0:
            before, after = world.states[link.parent], world.drives[base.carrier].next
            spin, spin_bias = (before.spin + after.spin) * 0.5, (after.spin - before.spin) / step
            bias = (after.velocity - before.velocity) / step
        turning, sliding = ZERO, ZERO
        for freedom in freedoms[link.first : link.end]:
            turning += freedom.angular * freedom.middle
            sliding += freedom.linear * freedom.middle
        sliding += cross(turning, link.pivot - mover.origin)
        arm = link.pivot - base.center
        bias += cross(spin_bias, arm) + cross(spin, cross(spin, arm) + sliding * 2.0)
        spin_bias += cross(spin, turning)
        spin += turning
        arm = body.center - link.pivot
        bias += cross(spin_bias, arm) + cross(spin, cross(spin, arm))
        link.middle_spin, link.spin_bias, link.bias = spin, spin_bias, bias
        link.subtree_force = link.force - bias * body.mass
        torque = link.torque - apply(link.inertia, spin_bias) - cross(spin, apply(link.inertia, spin))
        link.subtree_torque = torque + cross(body.center - mover.origin, link.subtree_force)
    for index in range(len(links) - 1, -1, -1):
        link = links[index]
        for freedom in freedoms[link.first : link.end]:
            force = freedom.force + dot(freedom.linear, link.subtree_force) + dot(freedom.angular, link.subtree_torque)
            freedom.row = X_AXIS * (force * step)
        if index > 0:
            parent = links[world.bodies[link.parent].link]
            parent.subtree_force += link.subtree_force
            parent.subtree_torque += link.subtree_torque


@inline
def find_changes(mover: Mover) -> None:
    """Each freedom's `work` becomes its change of speed."""
    freedoms = mover.freedoms
    for index in range(len(freedoms) - 1, -1, -1):
        freedoms[index].work, freedoms[index].row = whiten_row(mover, index).x, ZERO
    unwhiten(mover)


@inline
def steady_part(a: float, b: float) -> float:
    """What two steps' kicks have in common: a load that goes on, not an impact."""
    return 0.0 if a * b <= 0.0 else a if abs(a) < abs(b) else b


@kernel
def predict_tree(world: World, mover: Mover) -> None:
    """Whiten the tree's speeds, and take them through the step as if nothing constrained it."""
    freedoms, error = mover.freedoms, 0.0
    for freedom in freedoms:
        freedom.middle = freedom.speed
    for iteration in range(CORIOLIS_ITERATIONS):
        find_forces(world, mover)
        if iteration == 0:
            fill_mass_matrix(world, mover)
            factor_mass_matrix(mover)
        find_changes(mover)
        earlier, error, size = error, 0.0, 1e-3
        for index in range(len(freedoms)):
            freedom, past = freedoms[index], mover.history[index]
            middle = freedom.speed + 0.5 * (freedom.work + steady_part(past.kick, past.earlier_kick))
            error, size = max(error, abs(middle - freedom.middle)), max(size, abs(middle))
            freedom.middle, freedom.change = middle, freedom.work
        drift = error * size * world.step
        if drift < 1e-3 * world.tolerance or (error <= CORIOLIS_TOLERANCE * size and drift < CORIOLIS_DRIFT):
            break
        if iteration + 1 >= SURE_ITERATIONS and error >= earlier:
            break
    for freedom in freedoms:
        freedom.work = freedom.speed + freedom.change
    free = world.free[mover.first_slot : mover.first_slot + mover.slot_count]
    for slot in range(len(free)):
        free[slot] = ZERO
    for index in range(len(freedoms)):
        whitened = freedoms[index].work / pivot_of(mover, index) + from_ancestors(mover, index)
        free[index // 3] += diagonal(ONES)[index % 3] * whitened


@kernel
def read_speeds(mover: Mover, slots: Table[Vec3]) -> None:
    """Each freedom's `work` becomes its speed."""
    for index in range(len(mover.freedoms)):
        mover.freedoms[index].work = slots[mover.first_slot + index // 3][index % 3]
    unwhiten(mover)


@kernel
def find_travel(world: World, mover: Mover) -> None:
    """How each link moves in this step, apart from what its carrier adds. `middle` keeps the joints' part,
    and `work` is left with the speeds that the step ends with."""
    read_speeds(mover, world.travel)
    for index in range(len(mover.links)):
        link, spin, velocity = mover.links[index], ZERO, ZERO
        if index > 0:
            parent = mover.links[world.bodies[link.parent].link]
            spin, velocity = parent.spin, parent.velocity
        for freedom in mover.freedoms[link.first : link.end]:
            freedom.middle = freedom.work
            spin += freedom.angular * freedom.work
            velocity += freedom.linear * freedom.work
        link.spin, link.velocity = spin, velocity
    for link in mover.links:
        link.velocity += cross(link.spin, world.bodies[link.body].center - mover.origin)
    if world.detour:
        read_speeds(mover, world.kept)


@kernel
def move_tree(world: World, mover: Mover) -> None:
    step = world.step
    for index in range(len(mover.freedoms)):
        freedom, past = mover.freedoms[index], mover.history[index]
        past.earlier_kick, past.kick = past.kick, freedom.work - freedom.speed - freedom.change
    for link in mover.links:
        body, state, own = world.bodies[link.body], world.states[link.body], mover.freedoms[link.first :]
        if link.kind == FLOATING:
            displace(body, state, link.velocity * step, link.spin * step)
            state.velocity = Vec3(own[0].work, own[1].work, own[2].work) * body.slides
            state.spin = Vec3(own[3].work, own[4].work, own[5].work) * body.turns
            continue
        joint, rotation = world.joint_states[link.joint], link.rotation
        if link.kind == BALL:
            rotation = compose(turn(Vec3(own[0].middle, own[1].middle, own[2].middle) * step), rotation)
            joint.relative_spin = Vec3(own[0].work, own[1].work, own[2].work)
        elif link.kind <= SLIDER:
            joint.value += own[0].middle * step
            joint.speed = own[0].work
        follow_parent(world, link, rotation)
        state.turned += state.spin.z * step


@kernel
def run_trees(world: World) -> int:
    trees = world.movers[: world.tree_count]
    if world.phase == PREDICT:
        for index in range(len(world.joints)):
            plan_joint(world, index)
        for mover in trees:
            mover.origin = world.bodies[mover.body].center
            for link in mover.links:
                body = world.bodies[link.body]
                link.inertia = product_transposed(product(body.axes, body.inertia), body.axes)
                link.force, link.torque = applied_load(world, body)
                set_freedoms(world, mover, link)
        for index in range(len(world.joints)):
            if world.joint_states[index].torque != 0.0:
                apply_joint_torque(world, index)
        for mover in trees:
            predict_tree(world, mover)
    elif world.phase == TRAVEL:
        for mover in trees:
            find_travel(world, mover)
            for link in mover.links:
                if link.kind <= SLIDER and not guess_held(world, link.joint, mover.freedoms[link.first].work):
                    world.cautious = True
    else:
        for mover in trees:
            move_tree(world, mover)
        for index in range(len(world.joints)):
            if world.joints[index].closes_loop or world.joints[index].kind == BALL:
                measure_joint(world, index)
            joint, state = world.joints[index], world.joint_states[index]
            state.force = drive_force(world, index)
            for block in range(len(joint.impulses)):
                state.impulses[block] = joint.impulses[block]
    return DONE


TREES = Unit("joints", run_trees, (World,))
