"""Keeps simulated time in pace with the clock, in whole steps of a fixed size."""

import time
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ...sim.project.project import Project

SLOWEST, FASTEST = 0.01, 100.0
BUDGET = 0.025  # s of physics in one frame; a scene that needs more slows down, and the window stays live
_AVERAGE = 0.5  # s over which the achieved ratio is measured


class Stepper(Protocol):
    @property
    def project(self) -> "Project": ...

    def step(self, count: int) -> None: ...


class Playback:
    def __init__(self) -> None:
        self.paused = False
        self.speed = 1.0  # simulated seconds asked for in each real one
        self.ratio = 0.0  # and those achieved
        self.budget = BUDGET
        self._owed = 0.0  # simulated seconds that are due, but are less than a step
        self._simulated = self._real = 0.0

    def scale_speed(self, factor: float) -> None:
        self.speed = min(FASTEST, max(SLOWEST, self.speed * factor))

    def advance(self, sim: Stepper, seconds: float) -> None:
        """Takes the steps that fit in `seconds` of real time, or as many as the budget allows."""
        if self.paused:
            self.ratio = self._owed = self._simulated = self._real = 0.0
            return
        step = sim.project.scene.world.step
        self._owed += seconds * self.speed
        due = int(self._owed / step + 1e-9)
        self._owed -= due * step
        began, done, batch = time.perf_counter(), 0, 1
        while done < due and batch > 0:
            batch = min(batch, due - done)
            sim.step(batch)
            done += batch
            spent = max(time.perf_counter() - began, 1e-9)
            batch = min(4 * done, int((self.budget - spent) * done / spent))  # grows slowly: steps vary in cost
        self._simulated += done * step
        self._real += seconds
        if self._real >= _AVERAGE:
            self.ratio = self._simulated / self._real
            self._simulated = self._real = 0.0
