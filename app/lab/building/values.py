"""Numbers and rotations from a gesture, written as a person would write them."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....sim.expressions.units import written
from ....sim.scene.build.bodies import orientation
from ....sim.scene.schema.paths import Slot
from ....sim.scene.schema.reader import Reader
from ....sim.spatial.poses import Quaternion, matrix
from ....sim.spatial.rotations import Array, rotation_vectors


def tidy(value: float) -> float | int:
    """To a tenth of a micrometre, which leaves bodies in contact."""
    value = round(float(value), 7)
    return int(value) if value.is_integer() else value


def tidy_list(values: ArrayLike) -> list[float]:
    return [tidy(value) for value in np.asarray(values, float)]


def snapped(values: ArrayLike, grid: float) -> Array:
    """A grid of 0 leaves them as they are."""
    return np.round(np.asarray(values, float) / grid) * grid if grid else np.asarray(values, float)


def moved_list(slot: Slot, values: ArrayLike) -> list[Any] | None:
    """What to write for a vector. An element that has not changed keeps its expression."""
    old, new = slot.value or (0, 0, 0), np.asarray(values, float)
    if np.allclose(old, new, rtol=0, atol=1e-9):
        return slot.raw
    kept = slot.raw if isinstance(slot.raw, list) else tidy_list(old)
    return [raw if abs(was - now) < 1e-9 else tidy(now) for raw, was, now in zip(kept, old, new, strict=True)]


def quaternion_of(table: Slot) -> Quaternion:
    """Of a table that has a `rotation` key."""
    return orientation(Reader(Path()), table.value)


def angles_of(quaternion: Quaternion) -> tuple[float, float, float]:
    """Roll, pitch and yaw, in degrees."""
    (a, b, _), (c, d, _), (sine, e, f) = matrix(quaternion)
    roll, yaw = (math.atan2(e, f), math.atan2(c, a)) if math.hypot(a, c) > 1e-7 else (0.0, math.atan2(-b, d))
    return math.degrees(roll), math.degrees(math.atan2(-sine, math.hypot(a, c))), math.degrees(yaw)


def in_degrees(angle: float) -> float | str:
    return written(round(angle, 4), "deg") if round(angle, 4) else 0


def rotation_table(quaternion: Quaternion) -> dict[str, Any] | None:
    """An axis and an angle for a turn about X, Y or Z, and else three angles. None for no turn."""
    vector = np.degrees(rotation_vectors(quaternion))
    turning = abs(vector) > 5e-5
    if turning.sum() == 1:
        return {"axis": turning.astype(int).tolist(), "angle": in_degrees(float(vector[turning][0]))}
    return {"rpy": [*map(in_degrees, angles_of(quaternion))]} if turning.any() else None
