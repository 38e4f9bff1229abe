"""Runs a sweep on a Dask cluster. The scheduler and its workers need the same pcmlab, and none of the scene's files."""

import logging
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Sequence
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any

from ..base.errors import InputError, SimulationError
from .bundle import Unpacked
from .grid import Point
from .job import Job, Row, run

CONNECT_SECONDS = 10
_IN_FLIGHT = 2_000  # the most runs that are submitted and not yet finished

_lock = threading.Lock()
_latest: list[Unpacked] = []  # on a worker: the files of the last sweep that it ran


def _receive_job(job: Job, sender: str) -> Job:
    """Puts the job on a worker. Unlike scattered data, a task's result is recomputed if its worker dies."""
    if sender != version("pcmlab"):
        raise SimulationError(f"a worker has pcmlab {version('pcmlab')}, and this computer has {sender}")
    return job


def _run(job: Job, point: Point) -> Row:
    with _lock:
        if not _latest or _latest[0].bundle != job.bundle:
            _latest[:] = [Unpacked(job.bundle)]
        files = _latest[0]
    return run(job, files, point)


class ClusterRuns:
    """Dask gives the runs of a worker that dies to the others. One that keeps killing workers is a failed row."""

    def __init__(self, job: Job, points: Sequence[Point], address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a sweep on a cluster needs Dask: pip install 'pcmlab[cluster]'") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._job, self._waiting, self._address = job, deque(points), address
        self._running: dict[Any, Point] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._name = uuid.uuid4().hex
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._sent = self._client.submit(_receive_job, job, version("pcmlab"), key=f"pcmlab-job-{self._name}")

    @property
    def workers(self) -> int:
        return len(self._client.nthreads())

    def next_row(self, timeout: float) -> Row | None:
        from distributed import KilledWorker

        if self._client.status == "closed":
            return None
        try:
            self._submit()
            future = self._finished.get(timeout=timeout)
        except Empty:
            if self._client.status == "running":
                return None
            raise SimulationError(f"the Dask scheduler at {self._address} has gone") from None
        point = self._running.pop(future)
        try:
            return future.result()
        except KilledWorker:
            return self._job.failed(point, "every worker that tried this run ended")
        except Exception as error:
            if self._client.status != "running":
                raise SimulationError(f"the Dask scheduler at {self._address} has gone") from None
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise SimulationError(f"the Dask cluster at {self._address} cannot go on. {cause}") from None

    def _submit(self) -> None:
        for _ in range(min(len(self._waiting), _IN_FLIGHT - len(self._running), 100)):
            point = self._waiting.popleft()
            key = f"pcmlab-run-{self._name}", len(self._waiting)
            future = self._client.submit(_run, self._sent, point, key=key)
            self._running[future] = point
            future.add_done_callback(self._finished.put)

    def close(self) -> None:
        """The scheduler drops the runs that have not started."""
        self._client.close(timeout=0.5)
