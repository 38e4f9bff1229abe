"""How the window shows a vibrating plate: its predicted field, the parts' trails, the strobe and the exaggeration."""

import math
import threading
from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...sim.base.errors import InputError
from ...sim.history.step_recorder import RECORDER, Tape
from ...sim.native.loader import Progress, prepare
from ...sim.scene.build.motions import frequencies
from ...sim.scene.description import Scene
from ...sim.shaker.field import PREDICTOR, Field, predict
from ...sim.shaker.plate import Plate, find_plate, period
from ...sim.spatial.rotations import Array, cross, rotate, unrotate

if TYPE_CHECKING:
    from ..lab.lab import Lab

ARROWS = 15  # each way across a square plate
SCOPE_CYCLES = 2
_LONGEST_TAPE = 16_384  # steps
MOST_TRAILS = 50
_TRAIL_PIECES = 500  # in all
_TRAIL_INTERVAL = 0.1  # s


def prepare_for_plate(scene: Scene, progress: Progress) -> None:
    if find_plate(scene):
        prepare([PREDICTOR, RECORDER], progress)


class ShakerView:
    """Use it through `lab.part`. Nothing here changes the simulation."""

    def __init__(self) -> None:
        self.strobe = False
        self.exaggeration = 1.0
        self.field: tuple[Plate, Field | str] | None = None  # the latest prediction, or why there is none
        self.tape: Tape | None = None  # of the plate and its part
        self.trails: deque[tuple[float, Array]] = deque()  # times, and every body's place in the plate's frame
        self._plate: Plate | None = None
        self._looked_at: tuple[object, object] = None, None
        self._taped: object = None
        self._flashes: list[tuple[float, NDArray[Any]]] = []
        self._worker: threading.Thread | None = None

    def plate(self, lab: "Lab") -> Plate | None:
        """With the selected part on it, or else the first."""
        if lab.scene is not self._looked_at[0] or lab.selected != self._looked_at[1]:
            self._looked_at, before = (lab.scene, lab.selected), self._plate
            self._plate = find_plate(lab.scene, lab.selected)
            if not (before and self._plate and before.body == self._plate.body):
                self.trails.clear()
        return self._plate

    def cycle(self, lab: "Lab") -> float:
        """The period, or that of the slowest wave if there is none. 0 if the plate stands still."""
        plate = self.plate(lab)
        return (period(plate.motion) or 1 / min(frequencies(plate.motion), default=math.inf)) if plate else 0.0

    def hides(self, lab: "Lab", overlay: str) -> bool:
        """Contacts would not fit a strobed or exaggerated picture, and would bury a crowd on the move."""
        if overlay not in ("forces", "points") or not self.plate(lab):
            return False
        return self.exaggeration != 1 or (not lab.playback.paused and (self.strobe or lab.bounds.crowded))

    def follow(self, lab: "Lab", wait: bool = False) -> None:
        """Call it before stepping. The field is worked out in a thread, which `wait` waits for."""
        plate = self.plate(lab)
        if plate is None:
            if self.tape:
                self.tape.detach()
            self.field = self.tape = self._taped = None
            return
        if not (self._worker and self._worker.is_alive()) and (self.field is None or self.field[0] != plate):
            self._worker = threading.Thread(target=self._predict, args=(plate,), daemon=True)
            self._worker.start()
        if wait and self._worker:
            self._worker.join()
        if self.field:  # so the recorder has been compiled too
            self._record(lab, plate)

    def _predict(self, plate: Plate) -> None:
        prepare([PREDICTOR, RECORDER])
        try:
            self.field = plate, predict(plate, plate.grid(ARROWS)[0])
        except InputError as error:
            self.field = plate, error.cause

    def _record(self, lab: "Lab", plate: Plate) -> None:
        cycle, now = self.cycle(lab), lab.sim.time
        length = int(min(_LONGEST_TAPE, (SCOPE_CYCLES + 1) * (cycle or 0.05) / lab.scene.world.step + 4))
        wanted = [plate.body, plate.body if plate.part is None else plate.part], length, cycle
        if self.tape is None or wanted != self._taped:
            if self.tape:
                self.tape.detach()
            self.tape, self._taped = Tape(*wanted), wanted
        self.tape.attach(lab.sim)
        self._flashes = [flash for flash in self.tape.flashes() if 0 <= now - flash[0] < 2.5 * cycle]
        bodies = len(lab.scene.bodies)
        while self.trails and (self.trails[-1][0] > now or len(self.trails[-1][1]) != bodies):
            self.trails.pop()
        if self._flashes:
            time, states = self._flashes[-1]
            samples = min(200, _TRAIL_PIECES // min(bodies, MOST_TRAILS))
            if not self.trails or time > self.trails[-1][0] + 0.99 * _TRAIL_INTERVAL:
                self.trails.append((time, on_plate(plate, states["position"], states["quaternion"])))
            while len(self.trails) > samples:
                self.trails.popleft()

    def drawn(self, lab: "Lab", positions: Array, quaternions: Array) -> tuple[Array, Array]:
        """The poses to draw, in place of the true ones."""
        plate = self.plate(lab) if self.strobe or self.exaggeration != 1 else None
        if plate is None:
            return positions, quaternions
        flashes = [flash for flash in self._flashes if len(flash[1]) == len(positions)]
        time = lab.sim.time
        if self.strobe and flashes and not lab.playback.paused:
            time, states = flashes[-1]
            positions, quaternions = states["position"], states["quaternion"]
        if self.exaggeration == 1:
            return positions, quaternions
        places = on_plate(plate, positions, quaternions)
        rest, gain = lab.scene.bodies[plate.body], self.exaggeration
        axes = unrotate(rest.quaternion, np.array(plate.axes))
        over = (places - unrotate(rest.quaternion, plate.middle)) @ axes.T
        riding = lab.bounds.free & (abs(over[:, :2]) <= plate.reach).all(axis=1) & (over[:, 2] > -1e-3)
        if len(flashes) == 2 and flashes[0][0] < flashes[1][0]:  # a part's slip is magnified too, but not its drift
            (early, before), (late, after) = ((t, on_plate(plate, s["position"], s["quaternion"])) for t, s in flashes)
            slip = places - (after + (after - before) * (time - late) / (late - early))
            places = places + (gain - 1) * (slip @ axes[:2].T @ axes[:2]) * riding[:, None]
        riding[plate.body] = True
        extra = _power(_product(quaternions[plate.body], np.array(rest.quaternion) * (1, -1, -1, -1)), gain - 1)
        origin = rest.position + gain * (positions[plate.body] - rest.position)
        moved = origin + rotate(_product(extra, quaternions[plate.body]), places)
        riding = riding[:, None]
        return np.where(riding, moved, positions), np.where(riding, _product(extra, quaternions), quaternions)


def on_plate(plate: Plate, positions: Array, quaternions: Array) -> Array:
    """Each body's origin, in the plate's frame."""
    return unrotate(quaternions[plate.body], positions - positions[plate.body])


def rotation_vectors(quaternions: Array, start: Array) -> Array:
    """How far each has turned from `start`, in world axes."""
    turns = _product(quaternions, start * (1, -1, -1, -1))
    sines = np.linalg.norm(turns[..., 1:], axis=-1, keepdims=True)
    angles = 2 * np.arctan2(sines, abs(turns[..., :1]))
    return turns[..., 1:] * np.copysign(angles / np.maximum(sines, 1e-300), turns[..., :1])


def _product(a: Array, b: Array) -> Array:
    scalar = a[..., :1] * b[..., :1] - (a[..., 1:] * b[..., 1:]).sum(axis=-1, keepdims=True)
    return np.concatenate(
        [scalar, a[..., :1] * b[..., 1:] + b[..., :1] * a[..., 1:] + cross(a[..., 1:], b[..., 1:])], -1
    )


def _power(quaternion: Array, times: float) -> Array:
    half = times / 2 * rotation_vectors(quaternion, np.array([1.0, 0, 0, 0]))
    angle = float(np.linalg.norm(half))
    return np.array([math.cos(angle), *(half * np.sinc(angle / math.pi))])
