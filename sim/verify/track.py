"""Where the bodies of a run were, at some of its instants."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ..api.simulation import Simulation
from ..spatial.rotations import Array


class Motion(NamedTuple):
    """One instant, with a row for each body."""

    time: float
    positions: Array
    quaternions: Array
    velocities: Array
    spins: Array

    @staticmethod
    def of(sim: Simulation) -> "Motion":
        view = sim.view
        parts = view.positions, view.quaternions, view.velocities, view.angular_velocities
        return Motion(sim.time, *map(np.array, parts))


class Track:
    """Also keeps the most that each body has moved and turned from its start, and its greatest speed and spin."""

    def __init__(self, sim: Simulation) -> None:
        self.times: list[float] = []
        self._poses: list[tuple[Array, Array]] = []
        self.add(sim)

    def add(self, sim: Simulation) -> None:
        now = Motion.of(sim)
        if not self.times or now.time <= self.times[-1] or len(now.positions) != len(self._poses[0][0]):
            self.times, self._poses, self._most = [], [], np.zeros((4, len(now.positions)))  # it has started over
            self._turn = np.zeros_like(now.spins)
        else:
            self._turn += 0.5 * (self.end.spins + now.spins) * (now.time - self.end.time)
        self.end = now
        self._poses.append((now.positions, now.quaternions))
        self.times.append(now.time)
        vectors = now.positions - self._poses[0][0], self._turn, now.velocities, now.spins
        self._most = np.maximum(self._most, np.linalg.norm(vectors, axis=2))
        self.moved, self.turned, self.speed, self.spin = self._most

    def poses_at(self, time: float) -> tuple[Array, Array] | None:
        """Positions and quaternions, interpolated. None outside the track."""
        times = self.times
        if len(times) < 2 or not times[0] <= time <= times[-1] * (1 + 1e-9):
            return None
        later = min(bisect_right(times, time), len(times) - 1)
        (place, turn), (next_place, next_turn) = self._poses[later - 1 : later + 1]
        share = (time - times[later - 1]) / (times[later] - times[later - 1])
        turn = turn * np.copysign(1 - share, (turn * next_turn).sum(axis=1, keepdims=True)) + next_turn * share
        return place + share * (next_place - place), turn / np.linalg.norm(turn, axis=1, keepdims=True)
