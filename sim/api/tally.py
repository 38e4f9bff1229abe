"""Running summaries, which take no more memory as a run goes on."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..engine.events import Event
from ..spatial.rotations import Array

_FEW = 32  # values; up to here a loop is quicker than numpy


class Tally(NamedTuple):
    """Of the values so far. It skips NaN, and comes out the same however the values are cut into batches."""

    first: float = math.nan
    last: float = math.nan
    least: float = math.nan
    greatest: float = math.nan
    total: float = 0.0  # the weighted sum
    weight: float = 0.0

    def plus(self, values: Array, weight: float = 1.0, trapezoid: bool = False) -> "Tally":
        """With `trapezoid`, the mean takes each value's interval as a straight line from the value before."""
        if len(values) <= _FEW:
            return self._plus_each(values.tolist(), weight, trapezoid)
        values = values[~np.isnan(values)]
        if not len(values):
            return self
        first, before = (float(values[0]),) * 2 if math.isnan(self.first) else (self.first, self.last)
        sums = np.empty((len(values) + 1, 2))
        sums[0], sums[1:, 1] = (self.total, self.weight), weight
        sums[1:, 0] = weight * (0.5 * (values + np.append(before, values[:-1])) if trapezoid else values)
        least, greatest = min(float(values.min()), self.least), max(float(values.max()), self.greatest)
        return Tally(first, float(values[-1]), least, greatest, *np.add.accumulate(sums)[-1].tolist())

    def _plus_each(self, values: list[float], weight: float, trapezoid: bool) -> "Tally":
        """The same sums in the same order, for a controller that reads after every step."""
        first, last, least, greatest, total, weights = self
        for value in values:
            if not math.isnan(value):
                if math.isnan(first):
                    first = last = value
                total, weights = total + weight * (0.5 * (value + last) if trapezoid else value), weights + weight
                last, least, greatest = value, min(value, least), max(value, greatest)
        return Tally(first, last, least, greatest, total, weights)

    def summary(self, ending: str) -> float:
        if ending == "mean":
            return self.total / self.weight if self.weight else self.last
        return {"": self.last, "change": self.last - self.first, "min": self.least, "max": self.greatest}[ending]


class EventCounts(NamedTuple):
    attaches: int = 0
    releases: int = 0
    first_release: float = math.nan  # its time

    def plus(self, events: Iterable[Event]) -> "EventCounts":
        attaches, releases, first_release = self
        for event in events:
            if event.kind == "attach":
                attaches += 1
            else:
                releases, first_release = releases + 1, first_release if releases else event.time
        return EventCounts(attaches, releases, first_release)
