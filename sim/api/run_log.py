"""All that it takes to repeat a run: the project that it started from, and the edits since."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

from ..project.project import Project
from .edit_log import EditLog
from .edits import Edit, SetProject

MOST_BYTES = 32_000_000
_CHUNK = 500  # edits
_MOST_PROJECTS = 100  # among the edits that set up the start, if those are to be kept once the log is full


def added_bytes(project: Project, before: Project | None) -> int:
    """An upper estimate of the memory that a project takes beside the one that it was edited from."""
    if project is before:
        return 0
    size = 8000 + 1000 * (len(project.rules.types) + len(project.rules.rules))
    if before is None or project.scene is not before.scene:
        size += 2000 * (len(project.scene.bodies) + len(project.scene.joints))
    return size


class RunLog:
    """Past MOST_BYTES, it drops the edits that came after the first step, and is no longer `complete`.

    A copy shares the chunks of edits. Whichever of the two is second to append to the last chunk copies it first.
    """

    def __init__(self, start: Project) -> None:
        self.start, self.complete, self.knows_start = start, True, True
        self.controlled = False  # whether a controller has made an edit
        self.length = 0  # how many edits there have been
        self._full: tuple[EditLog, ...] = ()
        self._last, self._count = EditLog(), 0  # and how many of its edits belong to this log
        self._nbytes, self._project = 0, start

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.copy()
        twin._last = self._last.first(self._count)  # a copied simulation may run in another thread
        return twin

    def append(self, tick: int, edit: Edit) -> None:
        """The tick is as in an EditLog."""
        self.length += 1
        if not self.complete:
            return
        if self._count != len(self._last.ticks):
            self._last = self._last.first(self._count)
        self._last.append(tick, edit)
        self._count += 1
        if tick & 1:
            self.controlled = True
        if type(edit) is SetProject:
            self._nbytes += added_bytes(edit.project, self._project)
            self._project = edit.project
        if self._count == _CHUNK:
            self._nbytes += self._last.nbytes
            self._full, self._last, self._count = (*self._full, self._last), EditLog(), 0
        if self._nbytes > MOST_BYTES:
            self._overflow()

    def _overflow(self) -> None:
        kept = EditLog()
        setup = list(islice(self.setup(), _CHUNK + 1))
        self.knows_start = len(setup) <= _CHUNK and sum(type(edit) is SetProject for edit in setup) <= _MOST_PROJECTS
        for edit in setup if self.knows_start else ():
            kept.append(0, edit)
        self._full, self._last, self._count, self.complete = (), kept, len(kept.ticks), False
        self._project = self.start

    def __iter__(self) -> Iterator[tuple[int, Edit]]:
        for chunk in self._full:
            yield from chunk.entries(0, _CHUNK)
        yield from self._last.entries(0, self._count)

    def setup(self) -> Iterator[Edit]:
        """The edits made before the first step and before any controller's, which count as a part of the start."""
        for tick, edit in self:
            if tick:
                return
            yield edit
