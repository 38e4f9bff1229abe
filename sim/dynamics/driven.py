"""Position-controlled bodies: the shaker, vibrations and paths."""

import math

from ..native import inline, kernel
from ..spatial.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    Mat3,
    Quat,
    Vec3,
    apply,
    compose,
    inverse,
    matrix,
    rotate,
    rotation_vector,
    scaled,
    turn,
)
from .formulas import evaluate
from .parts import PATH, SHAKER, Ramp, Wave
from .world import World


@kernel
def ramp_value(ramp: Ramp, time: float) -> float:
    """A cubic Hermite curve, so that an edit in the middle of another keeps the velocity too."""
    if time >= ramp.begins + ramp.lasts:
        return ramp.end
    s = (time - ramp.begins) / ramp.lasts
    return ramp.start + (ramp.end - ramp.start) * s * s * (3.0 - 2.0 * s) + ramp.rate * ramp.lasts * s * (1.0 - s) ** 2


@kernel
def wave_value(wave: Wave, time: float) -> float:
    angle = wave.angle + wave.omega * (time - wave.since) + ramp_value(wave.phase, time)
    return ramp_value(wave.amplitude, time) * math.sin(angle)


@kernel
def offset(world: World, index: int, axis: int, time: float) -> float:
    drive, wave = world.drives[index], world.drive_states[index].waves[axis]
    if drive.kind == PATH:
        return evaluate(world, drive.formula + axis, time) + ramp_value(wave.amplitude, time)
    return wave_value(wave, time)


@kernel
def pose_at(world: World, index: int, time: float) -> tuple[Vec3, Quat]:
    drive = world.drives[index]
    if drive.kind == SHAKER:
        waves = world.drive_states[index].waves
        rotation = turn(X_AXIS * wave_value(waves[0], time))
        arm = Z_AXIS * ramp_value(waves[1].amplitude, time)
        shift = rotate(rotation, arm) - arm
    else:
        shift = Vec3(offset(world, index, 0, time), offset(world, index, 1, time), offset(world, index, 2, time))
        rotation = turn(
            Vec3(offset(world, index, 3, time), offset(world, index, 4, time), offset(world, index, 5, time))
        )
    return drive.start + shift, compose(rotation, drive.start_quaternion)


@kernel
def plan_drive(world: World, index: int, end_time: float) -> None:
    """Find where the body will be after this step, and how it gets there."""
    drive, rate = world.drives[index], 1.0 / world.step
    now, after, com = world.states[drive.body], drive.next, world.bodies[drive.body].com
    after.position, after.quaternion = pose_at(world, index, end_time)
    change = compose(after.quaternion, inverse(now.quaternion))
    axes = matrix(change)
    drive.velocity = (after.position - now.position) * rate
    drive.swing = scaled(Mat3(axes.x - X_AXIS, axes.y - Y_AXIS, axes.z - Z_AXIS), rate)
    after.velocity = drive.velocity + apply(drive.swing, rotate(now.quaternion, com))
    after.spin = rotation_vector(change) * rate
    after.turned = now.turned + after.spin.z * world.step


@inline
def carried_velocity(world: World, carrier: int, point: Vec3) -> Vec3:
    """The ∂ψ/∂t term: how far the driven body takes this point in the step, divided by the step."""
    drive = world.drives[carrier]
    return drive.velocity + apply(drive.swing, point - world.states[drive.body].position)
