"""Runs a sweep in worker processes on this computer."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from ..base.errors import SimulationError
from .grid import Point
from .job import Job, Row

MOST_JOBS = 256


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalRuns:
    """Starts at once. A run that takes its process down is a failed row, and another process goes on."""

    def __init__(self, job: Job, points: Sequence[Point], jobs: int, niceness: int = 0) -> None:
        self._job, self._waiting, self._niceness = job, deque(points), niceness
        self._finished: SimpleQueue[Row | OSError] = SimpleQueue()
        self._lock = threading.Lock()
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._closed = False
        self._scratch = tempfile.TemporaryDirectory(prefix="pcmlab-sweep-", ignore_cleanup_errors=True)
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(min(jobs, len(points)))]
        for thread in self._threads:
            thread.start()

    def next_row(self, timeout: float) -> Row | None:
        try:
            row = self._finished.get(timeout=timeout)
        except Empty:
            return None
        if isinstance(row, OSError):
            raise SimulationError(f"a worker for the sweep could not be started: {row}")
        return row

    def close(self) -> None:
        """Stops the runs that are under way. Finished rows can still be read."""
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        for thread in self._threads:
            thread.join(0.2)
        self._scratch.cleanup()

    def _serve(self) -> None:
        try:
            while self._waiting and (worker := self._start()):
                with suppress(BrokenPipeError), worker:
                    self._feed(worker)
                    worker.kill()
        except OSError as error:
            self._finished.put(error)

    def _start(self) -> "subprocess.Popen[bytes] | None":
        # Not multiprocessing, which would run the user's own script again in each worker.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", self._scratch.name]
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        environment = {**one_thread, **os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        pipe = subprocess.PIPE
        with self._lock:
            if self._closed:
                return None
            worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True)
            self._workers = {other for other in self._workers if other.returncode is None} | {worker}
            if self._niceness and hasattr(os, "setpriority"):
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, worker.pid, self._niceness)
            return worker

    def _feed(self, worker: Any) -> None:
        """Returns when no point is left, or when the worker has ended."""
        first = [self._job]
        while True:
            try:
                point = self._waiting.popleft()
            except IndexError:
                return
            try:
                for message in (*first, point):
                    pickle.dump(message, worker.stdin)
                worker.stdin.flush()
                self._finished.put(pickle.load(worker.stdout))
                first = []
            except (OSError, EOFError, pickle.UnpicklingError):
                status = worker.wait()
                if not self._closed:
                    how = signal.strsignal(-status) if status < 0 else f"status {status}"
                    self._finished.put(self._job.failed(point, f"the process of this run ended ({how})"))
                return
