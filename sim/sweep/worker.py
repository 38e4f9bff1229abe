"""A worker process. It reads a Job and then points from standard input, and answers each point with a Row."""

import os
import pickle
import shutil
import sys
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO

from .bundle import Unpacked
from .job import run


def main(scratch: str) -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a controller prints goes to standard error
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox, scratch), daemon=True).start()
    job = inbox.get()
    files = Unpacked(job.bundle, scratch)
    while True:
        row = run(job, files, inbox.get())
        sys.stdout.flush()
        try:
            pickle.dump(row, answers)
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(requests: BinaryIO, inbox: SimpleQueue[Any], scratch: str) -> None:
    """The input ends when the sweep is killed. The worker then stops at once, also in the middle of a run."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
