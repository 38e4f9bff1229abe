"""Has meshes cut by a worker process: while the caller waits, or in the background for a window."""

import atexit
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from queue import Empty

from ...base.errors import InputError
from ...base.worker_pool import WorkerPool
from ..description import Mesh
from . import store
from .store import Cut

Progress = Callable[[float, str], None]
_USUAL = 10.0  # s; CoACD reports no progress, so the bar follows the time that a part usually takes
_REFRESH = 0.2  # s between reports


class Job:
    def __init__(self, key: str, mesh: Mesh, name: str) -> None:
        self.key, self._mesh, self._name = key, mesh, name
        self.label = f"Cutting {name} into convex pieces"
        self._pool: WorkerPool[Mesh] | None = None
        self._began = 0.0

    def progress(self) -> tuple[float, str]:
        seconds = time.monotonic() - self._began if self._pool else 0.0
        return 1 - math.exp(-seconds / _USUAL), self.label

    def result(self, wait: float) -> Cut | None:
        """Starts the work if need be. None until it is done."""
        if self._pool is None:
            # On one thread, CoACD gives the same pieces every time.
            pool = WorkerPool([f"{__package__}.worker"], [self._mesh], 1, environment={"OMP_NUM_THREADS": "1"})
            self._pool, self._began = pool, time.monotonic()
            atexit.register(self.close)
        try:
            finished = self._pool.answers.get(timeout=wait)
        except Empty:
            return None
        answer = finished if isinstance(finished, OSError) else finished[1]
        if not isinstance(answer, Cut) or not answer.pieces:
            reason = "it has no volume" if isinstance(answer, Cut) else answer
            raise InputError(f"{self._name} could not be cut into convex pieces ({reason}); leave out `concave`")
        store.keep(self.key, answer)
        return answer

    def wait(self, progress: Progress) -> Cut:
        try:
            while (cut := self.result(_REFRESH)) is None:
                progress(*self.progress())
            return cut
        finally:
            self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            atexit.unregister(self.close)


class Cutter:
    """Waits for each mesh."""

    def cut(self, job: Job) -> Cut | None:
        return job.wait(lambda done, label: None)


class BackgroundCutter(Cutter):
    """Never waits. A hull stands in for each mesh, so the scene must be built again once it is `finished`."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._failures: dict[str, InputError] = {}
        self._done = 0
        self.finished = False  # set when the last mesh is done or has failed; whoever builds the scene again clears it

    def cut(self, job: Job) -> Cut | None:
        if job.key in self._failures:
            raise InputError(self._failures[job.key].cause)
        self._jobs.setdefault(job.key, job)
        return None

    @property
    def progress(self) -> tuple[float, str] | None:
        """None if no hull stands in for a mesh."""
        for job in self._jobs.values():
            share, label = job.progress()
            return (self._done + share) / (self._done + len(self._jobs)), label
        return (1.0, "") if self.finished else None

    def poll(self) -> None:
        """Moves the work on."""
        if not self._jobs:
            return
        job = next(iter(self._jobs.values()))
        try:
            if job.result(0.0) is None:
                return
        except InputError as error:
            self._failures[job.key] = error
        self._jobs.pop(job.key).close()
        self._done = self._done + 1 if self._jobs else 0
        self.finished = not self._jobs

    def close(self) -> None:
        while self._jobs:
            self._jobs.popitem()[1].close()


_cutter: ContextVar[Cutter | None] = ContextVar("cutter", default=None)


def present_cutter() -> Cutter:
    return _cutter.get() or Cutter()


def background_cutter() -> BackgroundCutter | None:
    cutter = _cutter.get()
    return cutter if isinstance(cutter, BackgroundCutter) else None


@contextmanager
def cutting_in_background() -> Iterator[None]:
    with closing(background_cutter() or BackgroundCutter()) as cutter, cutting_with(cutter):
        yield


@contextmanager
def cutting_with(cutter: Cutter) -> Iterator[None]:
    """For the scenes that this thread builds meanwhile."""
    token = _cutter.set(cutter)
    try:
        yield
    finally:
        _cutter.reset(token)
