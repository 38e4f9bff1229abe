"""The rows of the event list. A pair that attaches and releases in quick succession (chatter) gets one row."""

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...sim import Simulation

CHATTER = 0.05  # s; a pair's events that follow each other faster than this share a row
ROWS = 500
_PER_UPDATE = 2000  # the most events read in one frame; older ones would scroll out of the list at once


@dataclass
class Row:
    began: float
    event: Any  # the latest
    count: int = 1


class EventRows:
    def __init__(self) -> None:
        self.rows: deque[Row] = deque(maxlen=ROWS)  # oldest first
        self._latest: dict[tuple[str, str], Row] = {}
        self._next = 0
        self._restarts: int | None = None

    def update(self, sim: "Simulation") -> None:
        if sim.restarts != self._restarts:
            self.rows.clear()
            self._latest.clear()
            self._next, self._restarts = 0, sim.restarts
        if len(sim.events) == 0 or (last := sim.events[-1].index) < self._next:
            return
        for event in sim.events.since(max(self._next, last - _PER_UPDATE)):
            row = self._latest.get((event.a, event.b))
            if row is not None and event.time - row.event.time < CHATTER:
                row.event, row.count = event, row.count + 1
            else:
                self.rows.append(Row(event.time, event))
                self._latest[event.a, event.b] = self.rows[-1]
        self._next = last + 1
