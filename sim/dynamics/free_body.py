"""A free body without joints.

Its spin follows the implicit midpoint rule: it turns at the midpoint spin, and then takes the spin that keeps its
angular momentum. Left alone it keeps both energy and angular momentum to rounding.
"""

import math

from ..native import inline, kernel
from ..spatial.vectors import (
    ZERO,
    Mat3,
    Quat,
    Vec3,
    apply,
    apply_transposed,
    compose,
    cross,
    dot,
    inverse,
    norm,
    normalized,
    product,
    rotate,
    turn,
)
from .formulas import evaluate_vector
from .parts import Body, BodyState, Mover
from .world import World

MIDPOINT_ITERATIONS = 30
WIDEST_TURN = 1.0  # rad in one step. Past it the midpoint is not found, and a body turns about its present spin


@kernel
def precession(body: Body, spin: Vec3, step: float) -> Vec3:
    """Midpoint spin less `spin`, in the body's axes.

    The rule is exact for the Cayley rotation of step·spin. Stretching the step by tan(x)/x makes that the true one.
    """
    if norm(spin) * step > WIDEST_TURN:
        return ZERO
    change = ZERO
    for _ in range(MIDPOINT_ITERATIONS):
        middle = spin + change
        x = 0.25 * step * step * dot(middle, middle)
        half_step = 0.5 * step * (1.0 + x * (1 / 3 + x * (2 / 15 + x * (17 / 315))))
        before, change = change, apply(body.inverse_inertia, cross(apply(body.inertia, middle), middle)) * half_step
        if dot(change - before, change - before) <= 1e-26 * dot(spin, spin):
            break
    return change


@inline
def applied_load(world: World, body: Body) -> tuple[Vec3, Vec3]:
    """Force and torque at the centre of mass, taken halfway through the step."""
    weight = world.gravity * body.mass
    if body.load < 0:
        return weight, ZERO
    time = world.time + 0.5 * world.step
    return weight + evaluate_vector(world, body.load, time), evaluate_vector(world, body.load + 3, time)


@kernel
def predict_lone(world: World, mover: Mover) -> None:
    """Whiten the body's velocity, and take it through the step as if nothing touched it."""
    body, state, step = world.bodies[mover.body], world.states[mover.body], world.step
    force, torque = applied_load(world, body)
    body.linear = body.slides / math.sqrt(body.mass)
    body.precession = ZERO
    spin = apply_transposed(body.axes, state.spin)
    if dot(body.turns, body.turns) == 3.0:
        body.angular = product(body.axes, body.inverse_root)
        if not body.round:
            body.precession = precession(body, spin, step)
    else:  # about one world axis, or none
        axis = apply_transposed(body.axes, body.turns)
        moment = dot(axis, apply(body.inertia, axis))
        body.angular = Mat3(body.turns / math.sqrt(moment) if moment > 0.0 else ZERO, ZERO, ZERO)
    momentum = apply(body.axes, apply(body.inertia, spin + body.precession))
    world.free[mover.first_slot] = body.linear * (state.velocity * body.mass + force * step)
    world.free[mover.first_slot + 1] = apply_transposed(body.angular, momentum + torque * step)


@inline
def displace(body: Body, state: BodyState, shift: Vec3, rotation: Vec3) -> Quat:
    """Move the centre of mass, and turn about it. Returns the turn."""
    change = turn(rotation)
    after = normalized(compose(change, state.quaternion))
    state.position += shift + (rotate(state.quaternion, body.com) - rotate(after, body.com))
    state.quaternion = after
    state.turned += rotation.z
    return change


@kernel
def move_lone(world: World, mover: Mover) -> None:
    body, state, slot = world.bodies[mover.body], world.states[mover.body], mover.first_slot
    shift, rotation = body.linear * world.travel[slot], apply(body.angular, world.travel[slot + 1])
    change = displace(body, state, shift * world.step, rotation * world.step)
    state.velocity = body.linear * world.kept[slot]
    spin = apply(body.angular, world.kept[slot + 1])
    if not body.round and dot(body.turns, body.turns) == 3.0:
        momentum = apply(body.axes, apply(body.inertia, apply_transposed(body.axes, spin) - body.precession))
        momentum = apply_transposed(body.axes, rotate(inverse(change), momentum))
        spin = rotate(change, apply(body.axes, apply(body.inverse_inertia, momentum)))
    state.spin = spin
