"""Starts driven bodies, and edits their motion without kicking what rides on them."""

import math

from ..base.errors import SimulationError
from ..dynamics.driven import offset, plan_drive, pose_at, ramp_value
from ..dynamics.parts import Ramp, Wave
from ..dynamics.world import World
from ..native import Table
from ..scene.description import Motion, Path, Scene, Shaker, Vibration

LONGEST_BLEND = 1.0  # s; an amplitude otherwise blends over one cycle
PATH_BLEND = 0.1  # s; a body eases from its old path to the edited one


def _waves(motion: Motion | None) -> list[tuple[float, float, float]]:
    """Amplitude, omega and phase."""
    if isinstance(motion, Shaker):
        return [(motion.alpha, motion.omega, 0.0), (motion.y_offset, motion.omega, 0.0)]
    if motion is None or isinstance(motion, Path):
        return []
    return [(wave.amplitude, 2 * math.pi * wave.frequency, wave.phase) for wave in motion.waves]


def start_drives(world: World, scene: Scene) -> None:
    for index, drive in enumerate(world.drives):
        body, state = scene.bodies[drive.body], world.states[drive.body]
        for wave, (amplitude, omega, phase) in zip(world.drive_states[index].waves, _waves(body.motion), strict=False):
            wave.amplitude.end, wave.omega, wave.phase.end = amplitude, omega, phase
        try:
            state.position, state.quaternion = pose_at(world, index, 0.0)
            plan_drive(world, index, world.step)
        except (ArithmeticError, ValueError) as error:
            raise SimulationError(f"the path of {body.name!r} has no value at the start: {error}") from None
        state.velocity, state.spin = drive.next.velocity, drive.next.spin


def _steer(ramp: Ramp, end: float, time: float, lasts: float, jump: float = 0.0) -> None:
    if end != ramp.end or jump:
        value, moment = ramp_value(ramp, time), 1e-6 * lasts
        ramp.rate = (ramp_value(ramp, time + moment) - value) / moment
        ramp.start, ramp.end, ramp.begins, ramp.lasts = value + jump, end, time, lasts


def _retune(wave: Wave, amplitude: float, omega: float, time: float) -> None:
    cycle = min(2 * math.pi / abs(omega), LONGEST_BLEND) if omega else LONGEST_BLEND
    if omega != wave.omega:
        wave.angle, wave.since, wave.omega = wave.angle + wave.omega * (time - wave.since), time, omega
    _steer(wave.amplitude, amplitude, time, cycle)


def _realign(waves: Table[Wave], wanted: list[tuple[float, float, float]], time: float) -> None:
    """A vibration's field depends on the phases between its waves, which an edit of one frequency would upset.

    So the first wave that moves keeps its place in its cycle, and the others ease to theirs as the scene has them.
    """
    moving = [wave for wave in waves if wave.omega and (wave.amplitude.end or ramp_value(wave.amplitude, time))]
    clock = moving[0].angle / moving[0].omega + time - moving[0].since if moving else 0.0
    for wave, (_, omega, phase) in zip(waves, wanted, strict=True):
        present = ramp_value(wave.phase, time)
        ahead = math.remainder(wave.angle + omega * (time - wave.since) + present - omega * clock - phase, math.tau)
        cycles = max(1.0, 4 * abs(ahead))  # slowly enough that the frequency seems to change by 6% at most
        wave.angle, wave.since = omega * clock, time
        lasts = min(cycles * math.tau / omega, LONGEST_BLEND) if omega else LONGEST_BLEND
        _steer(wave.phase, phase, time, lasts, phase + ahead - present)


def blend_drives(old: World, old_scene: Scene, world: World, scene: Scene, time: float) -> None:
    """`world` has been given the state of `old`."""
    for index, drive in enumerate(world.drives):
        motion, waves = scene.bodies[drive.body].motion, world.drive_states[index].waves
        if motion == old_scene.bodies[drive.body].motion:
            continue
        for wave, (amplitude, omega, _) in zip(waves, _waves(motion), strict=False):
            _retune(wave, amplitude, omega, time)
        if isinstance(motion, Vibration):
            _realign(waves, _waves(motion), time)
        for axis in range(6 if isinstance(motion, Path) else 0):
            try:
                jump = offset(old, index, axis, time) - offset(world, index, axis, time)
            except (ArithmeticError, ValueError):  # the next step reports it
                continue
            _steer(waves[axis].amplitude, 0.0, time, PATH_BLEND, jump)
