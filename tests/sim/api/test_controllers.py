import numpy as np
import pytest

from pcmlab.sim import InputError, SimulationError, load
from pcmlab.sim.api import series

WHEEL = """
[bodies.Wheel]
mass = 1
inertia = [0.5, 0.5, 0.5]
[joints.Axle]
type = "hinge"
child = "Wheel"
anchor = [0, 0, 0]
axis = [0, 0, 1]
"""
COUNTING = """
from dataclasses import dataclass

PERIOD = 0.004

@dataclass
class Sum:
    total: float = 0.0

calls, error = 0, Sum()

def control(sim):
    global calls
    calls += 1
    axle = sim.joint("Axle")
    error.total += (1 - axle.value) * PERIOD
    axle.torque = 20 * (1 - axle.value) - 3 * axle.speed + 5 * error.total
    sim.record("calls", calls)
"""


@pytest.fixture
def sim(tmp_path):
    (tmp_path / "wheel.toml").write_text(WHEEL)
    return load(tmp_path / "wheel.toml")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "control.py").write_text(COUNTING)
    return tmp_path / "control.py"


@pytest.mark.parametrize("period", [None, 0.0001, 0.002, 0.0025, 0.007, 1 / 60])
@pytest.mark.parametrize("chunks", [[100], [1] * 100, [3, 0, 50, 4, 43]])
def test_calls_fall_on_the_first_step_from_each_multiple_of_the_period(sim, period, chunks):
    calls = []
    sim.add_controller(lambda sim: calls.append(sim.steps), period)
    for count in chunks:
        sim.step(count)
    instants = np.arange(0, 0.1, period or 0.001)
    assert calls == [step for step in np.unique(np.ceil(instants / 0.001 - 1e-9)) if step < 100]


def test_a_torque_holds_between_calls(sim):
    sim.add_controller(lambda sim: setattr(sim.joint("Axle"), "torque", 2.0 * (sim.time < 0.25)), 0.1)
    sim.run(1)
    assert sim.joint("Axle").speed == pytest.approx(2.0 * 0.3 / 0.5)


def test_a_file_starts_over_on_reset_and_goes_back_on_restore(sim, file):
    sim.add_controller(file)
    sim.run(0.101)
    mark = sim.snapshot()
    sim.run(0.3)
    end, first = sim.snapshot(), sim.joint("Axle").value
    sim.restore(mark)
    assert sim.series["calls"].values.tolist() == list(range(1, 27))
    sim.run(0.3)
    assert sim.joint("Axle").value == first
    sim.reset()
    assert not sim.series
    sim.run(0.401)
    assert sim.joint("Axle").value == first
    sim.reset()
    sim.restore(end)
    sim.run(0.004)
    assert sim.series["calls"].values.tolist() == list(range(1, 103))


def test_logged_edits_replay_without_the_controller(sim, file):
    start, log = sim.snapshot(), []
    sim.add_controller(file)
    sim.live_scene.listeners.append(lambda edit: log.append((sim.steps, edit)))
    sim.run(0.2)
    value, calls = sim.joint("Axle").value, sim.series["calls"]
    sim.restore(start)
    for steps, edit in log:
        sim.live_scene.step(steps - sim.steps)
        sim.live_scene.make(edit)
    sim.live_scene.step(200 - sim.steps)
    assert sim.joint("Axle").value == value
    assert np.array_equal(sim.series["calls"], calls)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sim.joint('Axel')", "Axle"),
        ("sim.step()", "cannot step"),
        ("__import__('numpy').linalg.inv([[0]])", "Singular"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_an_exception_names_the_line_and_keeps_the_run(sim, file, statement, cause):
    file.write_text(f"def control(sim):\n    if sim.time >= 0.05:\n        {statement}\n")
    sim.add_controller(file)
    with pytest.raises(SimulationError, match=rf"control.py:3: .*{cause}"):
        sim.run(1)
    assert sim.steps == 50
    file.write_text("def control(sim): pass")
    sim.reset()
    sim.run(0.1)
    assert sim.steps == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ndef control(sim)\n", ":2: SyntaxError"),
        ("\n\nimport no_such_module\n", ":3: ModuleNotFoundError"),
        ("def controller(sim): pass", "must define a function control"),
        ("def control(): pass", ":1: control must take one argument"),
        ("PERIOD = 'fast'\ndef control(sim): pass", "PERIOD must be"),
    ],
)
def test_a_bad_file_is_refused(sim, file, text, message):
    file.write_text(text)
    with pytest.raises(InputError, match=message):
        sim.add_controller(file)


def test_a_series_keeps_its_latest_samples():
    log = series.SeriesLog()
    for index in range(series.KEPT + 1234):
        log.append("x", index, 2 * index)
    assert np.array_equal(log["x"].values, 2 * np.arange(1234, series.KEPT + 1234))
    assert sum(map(len, log.mark()[0][1])) <= series.KEPT + series.CHUNK
