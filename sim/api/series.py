"""Numbers that a script records over time."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..spatial.rotations import Array

KEPT = 100_000  # samples of each series
CHUNK = 250

Sample = tuple[float, float]  # time and value
Mark = tuple[tuple[str, tuple[Array, ...], tuple[Sample, ...]], ...]


class Series(NamedTuple):
    times: Array
    values: Array


class SeriesLog(Mapping[str, Series]):
    """The last 100,000 samples of each name. Full chunks never change, so snapshots share them."""

    def __init__(self) -> None:
        self._chunks: dict[str, tuple[Array, ...]] = {}
        self._recent: dict[str, list[Sample]] = {}

    def append(self, name: str, time: float, value: float) -> None:
        """A second value for one instant replaces the first."""
        recent = self._recent.get(name)
        if recent is None:
            self._chunks[name], self._recent[name] = (), [(time, value)]
        elif recent[-1][0] == time:
            recent[-1] = time, value
        elif len(recent) < CHUNK:
            recent.append((time, value))
        else:
            self._chunks[name] = (*self._chunks[name][-KEPT // CHUNK :], np.array(recent))
            self._recent[name] = [(time, value)]

    def latest(self) -> dict[str, float]:
        """The last value of each series. Unlike reading a whole one, this is cheap."""
        return {name: recent[-1][1] for name, recent in self._recent.items()}

    def mark(self) -> Mark:
        return tuple((name, self._chunks[name], tuple(recent)) for name, recent in self._recent.items())

    def go_to(self, mark: Mark = ()) -> None:
        self._chunks = {name: chunks for name, chunks, _ in mark}
        self._recent = {name: list(recent) for name, _, recent in mark}

    def __getitem__(self, name: str) -> Series:
        samples = np.concatenate((*self._chunks[name], self._recent[name]))[-KEPT:]
        return Series(samples[:, 0].copy(), samples[:, 1].copy())

    def __contains__(self, name: object) -> bool:
        return name in self._recent

    def __iter__(self) -> Iterator[str]:
        return iter(self._recent)

    def __len__(self) -> int:
        return len(self._recent)
