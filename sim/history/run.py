"""One recorded run, kept within a number of bytes."""

import copy
import math
import sys
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ..project.project import Project
from .edit_log import Journal
from .trace import Trace

if TYPE_CHECKING:
    from ..api.simulation import Simulation, Snapshot

SPAN = 600.0  # simulated seconds that are kept
_TRACE_SHARE = 0.25
_FEWEST = 32  # keyframes; rather than thin them further, the start is given up
_EVENT_BYTES = 400  # each, in the chunks that snapshots keep alive


@dataclass(frozen=True, eq=False)
class Segment:
    """A keyframe, and the edits from there to the next one. Only the last segment's journal grows."""

    tick: int  # as in a Journal
    snapshot: "Snapshot"
    essential: bool  # replay would not arrive here by itself
    journal: Journal
    weight: int  # bytes that the snapshot takes
    events: int  # how many there had been

    @property
    def steps(self) -> int:
        return self.snapshot._state.clock[0]

    @property
    def project(self) -> Project:
        return self.snapshot._project


class Flag(NamedTuple):
    """Where the user interfered."""

    steps: int
    time: float
    kind: Literal["edit", "pull"]


class Run:
    def __init__(self, sim: "Simulation") -> None:
        self.segments: list[Segment] = []
        self.trace = Trace(sim)
        self.flags: deque[Flag] = deque(maxlen=2000)
        self.end, self.end_time = sim.steps, sim.time
        self.add_keyframe(sim, 2 * sim.steps, essential=True)
        self.trace.sample(sim, self.end_time)

    @property
    def start(self) -> int:
        return self.segments[0].steps

    @property
    def start_time(self) -> float:
        return self.segments[0].snapshot.time

    @property
    def last_tick(self) -> int:
        last = self.segments[-1]
        return last.journal.ticks[-1] if last.journal.ticks else last.tick

    @property
    def nbytes(self) -> int:
        return self.trace.nbytes + self._replay_bytes()

    def _replay_bytes(self) -> int:
        events = self.segments[-1].events - self.segments[0].events
        recorded = 16 * sum(len(segment.journal.ticks) for segment in self.segments) if self.trace.recorded else 0
        return sum(s.weight + s.journal.nbytes for s in self.segments) + _EVENT_BYTES * events + recorded

    def index_at(self, tick: int) -> int:
        return max(0, bisect_right(self.segments, tick, key=lambda segment: segment.tick) - 1)

    def steps_at(self, time: float) -> int:
        """The nearest step, which may lie outside the run. The length of a step may have been edited on the way."""
        segment = self.segments[max(0, bisect_right(self.segments, time, key=lambda s: s.snapshot.time) - 1)]
        return segment.steps + round((time - segment.snapshot.time) / segment.project.scene.world.step)

    def time_at(self, steps: int) -> float:
        segment = self.segments[self.index_at(2 * steps)]
        return segment.snapshot.time + (steps - segment.steps) * segment.project.scene.world.step

    def add_keyframe(self, sim: "Simulation", tick: int, essential: bool = False) -> None:
        if self.segments and self.segments[-1].tick >= tick:
            replaced = self.segments.pop()
            tick, essential = replaced.tick, essential or replaced.essential or bool(replaced.journal.ticks)
        snapshot = sim.snapshot()
        weight = _weight(snapshot, self.segments[-1].project if self.segments else None)
        self.segments.append(Segment(tick, snapshot, essential, Journal(), weight, sim.events.total))

    def until(self, steps: int, time: float, next_event: int) -> "Run":
        """A copy that ends there. It shares the keyframes."""
        cut = copy.copy(self)
        *whole, last = self.segments[: self.index_at(2 * steps) + 1]
        cut.segments = [*whole, replace(last, journal=last.journal.until(2 * steps))]
        cut.trace, cut.end, cut.end_time = self.trace.until(time, next_event), steps, time
        cut.flags = deque((flag for flag in self.flags if flag.steps <= steps), self.flags.maxlen)
        return cut

    def trim(self, limit: int) -> None:
        """Keyframes go first, which only makes replays longer. If edits fill the room, the oldest seconds go."""
        del self.segments[: self.index_at(2 * self.steps_at(self.end_time - SPAN))]
        self.trace.trim(self.start_time, int(_TRACE_SHARE * limit))
        room = (1 - _TRACE_SHARE) * limit
        while self._replay_bytes() > room and len(self.segments) > 1:
            spare = [index for index, segment in enumerate(self.segments[:-1]) if index and not segment.essential]
            if len(spare) > _FEWEST and sum(self.segments[index].weight for index in spare) > room / 8:
                self._merge(spare)
            else:
                del self.segments[: len(self.segments) // 32 + 1]

    def _merge(self, spare: list[int]) -> None:
        """Drops some of these keyframes: those that leave the shortest gaps for their age."""
        segments, gone = self.segments, set()

        def loss(index: int) -> float:
            return (segments[index + 1].tick - segments[index - 1].tick) / math.sqrt(
                2 * self.end + 2 - segments[index].tick
            )

        for index in sorted(spare, key=loss)[: len(spare) // 8]:
            if not gone & {index - 1, index + 1}:
                gone.add(index)
        for index in sorted(gone, reverse=True):
            before = segments[index - 1]
            segments[index - 1] = replace(before, journal=before.journal.followed_by(segments.pop(index).journal))


def _weight(snapshot: "Snapshot", before: Project | None) -> int:
    """An upper estimate of the bytes that a snapshot adds to those before it."""
    project = snapshot._project
    weight = snapshot._state.nbytes + 2500 + sum(map(sys.getsizeof, snapshot._events))
    weight += sum(sys.getsizeof(chunks) + 120 * len(recent) for _, chunks, recent in snapshot._series)
    weight += sum(_size(variables) for _, variables in snapshot._controllers)
    if project is not before:
        weight += 8000 + 1000 * (len(project.rules.types) + len(project.rules.rules))
        if before is None or project.scene is not before.scene:
            weight += 2000 * (len(project.scene.bodies) + len(project.scene.joints))
    return weight


def _size(value: Any) -> int:
    """Of a controller's variables, which are plain data without cycles."""
    if isinstance(value, np.ndarray):
        return 128 + value.nbytes
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(_size, value.values()))
    if isinstance(value, list | tuple | set | frozenset | deque):
        return sys.getsizeof(value) + sum(map(_size, value))
    return sys.getsizeof(value) + (_size(vars(value)) if hasattr(value, "__dict__") else 0)
