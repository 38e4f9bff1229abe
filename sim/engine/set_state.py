"""Sets poses and velocities from outside the step, keeping every joint closed."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..dynamics.kinematics import follow_parent, measure_joint, relative_rotation
from ..dynamics.parts import BALL, FLOATING, HINGE, SLIDER, BodyState, DriveState, JointState, Link, TugState
from ..dynamics.world import World
from ..native import Table
from ..scene.description import ORIGIN, UPRIGHT, Scene
from ..spatial.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Quat, Vec3, cross, rotate
from .motion import start_drives


def link_of(world: World, body: int) -> Link | None:
    """The link of a body that hangs by a joint."""
    record = world.bodies[body]
    link = world.movers[record.mover].links[record.link] if record.link >= 0 else None
    return link if link and link.kind != FLOATING else None


def start(world: World, scene: Scene) -> None:
    world.states = Table(BodyState, len(world.bodies))
    world.joint_states, world.drive_states = Table(JointState, len(world.joints)), Table(DriveState, len(world.drives))
    world.tugs = Table(TugState, 1)
    states, bodies = world.states.array, world.bodies.array
    states["position"] = [*(body.position for body in scene.bodies), ORIGIN]
    states["quaternion"] = [*(body.quaternion for body in scene.bodies), UPRIGHT]
    free = (bodies["mover"] >= 0)[:, None]
    states["velocity"] = [*(body.velocity or ORIGIN for body in scene.bodies), ORIGIN] * bodies["slides"] * free
    states["spin"] = [*(body.angular_velocity or ORIGIN for body in scene.bodies), ORIGIN] * bodies["turns"] * free
    world.joint_states.array["value"], world.joint_states.array["target"] = world.joints.array["start"], math.nan
    start_drives(world, scene)
    for mover in world.movers[: world.tree_count]:
        for link in mover.links:
            follow_parent(world, link, link.rest)
            body = scene.bodies[link.body]
            if link.kind != FLOATING and (body.velocity or body.angular_velocity):
                _match_speed(world, link, body.velocity, body.angular_velocity)
    _measure_joints(world)


def _measure_joints(world: World) -> None:
    joints = world.joints.array
    for index in np.flatnonzero(joints["closes_loop"] | (joints["kind"] == BALL)).tolist():
        measure_joint(world, index)


def _match_speed(world: World, link: Link, velocity: ArrayLike | None, spin: ArrayLike | None) -> None:
    """Give a link the joint speed that comes nearest to what is asked, weighted by its mass and inertia."""
    body, state, parent = world.bodies[link.body], world.states[link.body], world.states[link.parent]
    joint = world.joint_states[link.joint]
    arm = rotate(state.quaternion, body.com - link.anchor)
    local = [X_AXIS, Y_AXIS, Z_AXIS] if link.kind == BALL else [link.axis] if link.kind in (HINGE, SLIDER) else []
    axes = [rotate(parent.quaternion, axis) for axis in local]
    gyration = math.sqrt((body.inertia.x.x + body.inertia.y.y + body.inertia.z.z) / (3 * body.mass)) if body.mass else 1
    rows, wanted = [], []
    if velocity is not None:
        rows.append([list(axis if link.kind == SLIDER else cross(axis, arm)) for axis in axes])
        wanted.append(np.subtract(velocity, list(state.velocity)))
    if spin is not None:
        rows.append([list(ZERO if link.kind == SLIDER else axis * gyration) for axis in axes])
        wanted.append(np.subtract(spin, list(state.spin)) * gyration)
    if axes:
        change = np.linalg.lstsq(np.hstack(rows).T, np.hstack(wanted), rcond=1e-9)[0]
        if link.kind == BALL:
            joint.relative_spin += Vec3(*change)
        else:
            joint.speed += change[0]
        follow_parent(world, link, relative_rotation(parent, state))


def descendants(world: World, body: int) -> list[Link]:
    """The links that hang from a body, parents first."""
    below, links = {body}, []
    for mover in world.movers[: world.tree_count]:
        for link in mover.links:
            if link.parent in below and link.kind != FLOATING:
                below.add(link.body)
                links.append(link)
    return links


def assign(world: World, body: int, field: str, value: tuple[float, ...]) -> None:
    """Set a body's position, quaternion, velocity or spin. What hangs from it comes along."""
    state, record, link = world.states[body], world.bodies[body], link_of(world, body)
    hanging = [
        (each, relative_rotation(world.states[each.parent], world.states[each.body]))
        for each in descendants(world, body)
    ]
    if field == "position":
        state.position = Vec3(*value)
    elif field == "quaternion":
        state.quaternion = Quat(*value)
    elif link:
        _match_speed(world, link, *((value, None) if field == "velocity" else (None, value)))
    elif field == "velocity":
        state.velocity = Vec3(*value) * record.slides
    else:
        state.spin = Vec3(*value) * record.turns
    for each, rotation in hanging:
        follow_parent(world, each, rotation)
    _measure_joints(world)
