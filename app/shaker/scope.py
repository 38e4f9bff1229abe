"""The last two cycles of a plate and its part, step by step, as lines to plot."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...sim.spatial.rotations import Array, rotate, rotation_vectors, unrotate
from .view import SCOPE_CYCLES, ShakerView

STUCK, SLIPPING, ALOFT = range(3)
_STILL = 1e-4  # of the plate's top speed under the part; a slower slip counts as sticking
_GAP = 2e-5  # m from its resting height, past which a part is off the plate


class Scope(NamedTuple):
    """Arrays have a row for each time. The plate's are in world axes, and the part's along the plate's two."""

    times: Array
    turn: Array  # of the plate, rad
    shift: Array
    velocity: Array
    place: Array | None  # of the part, on the plate
    state: NDArray[np.int64] | None  # STUCK, SLIPPING or ALOFT


def read_scope(view: ShakerView, speed: float) -> Scope | None:
    """`speed` is the playback's, and 0 while it is paused.

    While cycles go by faster than the eye can follow, the lines end at a whole cycle, so that they stand still.
    """
    scene = view.sim.project.scene
    plate, cycle, end, step = view.plate(), view.cycle() or 0.05, view.sim.time, scene.world.step
    if not (plate and view.recorder):
        return None
    times, states = view.recorder.read()
    if not len(times) or times[-1] != end:
        return None
    if speed > 2 * cycle:
        end = math.floor((end + step / 2) / cycle) * cycle
    jumps = np.flatnonzero(abs(np.diff(times) - step) > 1e-3 * step)
    kept = (times > end - SCOPE_CYCLES * cycle - 1.5 * step) & (times < end + step / 2)
    kept[: jumps[-1] + 1 if len(jumps) else 0] = False
    if kept.sum() < 3:
        return None
    times, (plate_states, part_states), rest = times[kept], states[kept].T, scene.bodies[plate.body]
    turn, shift = (
        rotation_vectors(plate_states["quaternion"], rest.quaternion),
        plate_states["position"] - rest.position,
    )
    scope = Scope(times[1:], turn[1:], shift[1:], np.diff(shift, axis=0) / step, None, None)
    if plate.part is None:
        return scope
    centre = part_states["position"] + rotate(part_states["quaternion"], scene.bodies[plate.part].com)
    local = unrotate(plate_states["quaternion"], centre - plate_states["position"])
    place = (rotate(rest.quaternion, local) - plate.middle) @ np.transpose(plate.axes)
    under = plate_states["position"] + rotate(plate_states["quaternion"], local[-1])
    slip, carried = (np.linalg.norm(np.diff(path, axis=0), axis=1) for path in (place[:, :2], under))
    state = np.where(slip > max(_STILL * carried.max(), 1e-6 * step), SLIPPING, STUCK)
    state[abs(place[1:, 2] - plate.height) > _GAP] = ALOFT
    return scope._replace(place=place[1:, :2], state=state)
