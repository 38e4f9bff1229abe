"""One moment of a run, to which `Simulation.restore` goes back."""

import sys
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..engine.events import Mark as EventsMark
from ..engine.saved_state import SavedState
from ..project.project import Project
from .controllers import Mark as ControllersMark
from .run_log import RunLog, added_bytes
from .series import Mark as SeriesMark
from .span import Summaries


@dataclass(frozen=True, eq=False)
class Snapshot:
    """With the edits made up to it. Its fields are no part of the public interface."""

    time: float
    steps: int
    project: Project = field(repr=False)
    state: SavedState = field(repr=False)
    events: EventsMark = field(repr=False)
    series: SeriesMark = field(repr=False)
    controllers: ControllersMark = field(repr=False)
    log: RunLog = field(repr=False)
    summaries: Summaries = field(repr=False)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def same_motion(self, other: "Snapshot") -> bool:
        """Whether every body is in the same state, bit for bit, after the same number of steps."""
        return self.steps == other.steps and self.state.parts["bodies"] == other.state.parts["bodies"]

    def added_bytes(self, before: Project | None) -> int:
        """An upper estimate of the memory that it takes beside an earlier snapshot, whose project is `before`."""
        size = self.state.nbytes + 2500 + sum(map(sys.getsizeof, self.events)) + added_bytes(self.project, before)
        size += sum(sys.getsizeof(chunks) + 120 * len(recent) for _, chunks, recent, _ in self.series)
        size += 300 * len(self.summaries.tallies)
        return size + sum(_size(variables) for _, variables in self.controllers)


def _size(value: Any) -> int:
    """Of a controller's variables, which are plain data without cycles."""
    if isinstance(value, np.ndarray):
        return 128 + value.nbytes
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(_size, value.values()))
    if isinstance(value, list | tuple | set | frozenset | deque):
        return sys.getsizeof(value) + sum(map(_size, value))
    return sys.getsizeof(value) + (_size(vars(value)) if hasattr(value, "__dict__") else 0)
