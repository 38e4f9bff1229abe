import copy
import pickle

import pytest

from pcmlab.sim.api.controller_file import ControllerFile

SOURCE = """
import threading
from dataclasses import dataclass
import numpy as np

PERIOD = 0.25
calls, lock, large = 0, threading.Lock(), np.zeros(50_000)
seen = also_seen = []

@dataclass
class Counter:
    total: int = 0

    def add(self):
        self.total += calls

counter = Counter()

def control(out):
    global calls
    calls += 1
    large[0] += 1
    seen.append(calls)
    counter.add()
    out.append((calls, large[0], len(also_seen), counter.total))
"""


def call(controller):
    controller(out := [])
    return out[0]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_goes_on_by_itself_with_the_source_that_was_running(tmp_path, duplicate):
    file = tmp_path / "count.py"
    file.write_text(SOURCE)
    original = ControllerFile(file)
    call(original)
    file.write_text("def control(out): out.append('new')")
    twin = duplicate(original)
    assert twin.period == 0.25
    assert [call(twin), call(twin), call(original)] == [(2, 2, 2, 3), (3, 3, 3, 6), (2, 2, 2, 3)]
    twin.stale = True
    twin = duplicate(twin)
    twin.refresh()
    assert [call(twin), call(original)] == ["new", (3, 3, 3, 6)]
