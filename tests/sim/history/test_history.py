"""Rewinding, replaying and branching. A run made straight through, with no history, is the reference."""

import math
import random
import tracemalloc

import numpy as np
import pytest

from pcmlab.sim import load
from pcmlab.sim.api.edits import Tug
from pcmlab.sim.history import history as history_module
from pcmlab.sim.history.charts import ALL, CHARTS, Window
from pcmlab.sim.history.history import History

ARM = """
[bodies.Arm]
position = [0, 0, 1]
mass = 2
com = [0.5, 0, 0]
inertia = [0.1, 0.1, 0.1]
[joints.Hip]
type = "hinge"
child = "Arm"
anchor = [0, 0, 1]
axis = [0, 1, 0]
servo = { target = 0, kp = 200, kd = 20, max_force = 30 }
"""


@pytest.fixture(autouse=True)
def keyframes_by_simulated_time_alone(monkeypatch):
    monkeypatch.setattr(history_module, "_KEYFRAME_WORK", math.inf)


@pytest.fixture
def arm(tmp_path):
    (tmp_path / "arm.toml").write_text(ARM)
    return tmp_path / "arm.toml"


def seen(sim):
    view = sim.view
    arrays = view.positions, view.quaternions, view.velocities, *view.points()
    return sim.time, [array.tobytes() for array in arrays], list(sim.events), sim.project.texts


def lines(history, title, subject=ALL):
    history.run.trace.digest()
    return {line.name: line for line in CHARTS[title].lines(history.run.trace, subject, Window())}


EDITS = {
    700: lambda sim: sim.set("Foot.Angle", "99 deg"),
    1203: lambda sim: sim.live_scene.apply(
        Tug(sim.live_scene.body_names.index("Body"), (0, 0, 0), (0, -0.2, 0.5), 5.0, 0.2)
    ),
    1650: lambda sim: sim.live_scene.apply(Tug()),
    2500: lambda sim: sim.set("params.speed", 3),
    3100: lambda sim: sim.set("world.step", 0.0005),
    4000: lambda sim: setattr(sim.body("Body"), "velocity", (0, 0, 0.1)),
    7700: lambda sim: sim.release(sim.view.held()[0].a, "Wall"),
}


def test_every_step_comes_back_bit_for_bit_in_any_order():
    stops = sorted({0, 8000, *EDITS, *(step - 1 for step in EDITS), *random.Random(1).sample(range(8000), 25)})
    straight, history, expected = load("climber"), History(load("climber")), {}
    for stop in stops:
        straight.step(stop - straight.steps)
        history.step(stop - history.sim.steps)
        for sim in (straight, history.sim) if stop in EDITS else ():
            EDITS[stop](sim)
        expected[stop] = seen(straight)
    for stop in random.Random(2).sample(stops, len(stops)) + stops:
        history.seek(stop)
        assert seen(history.sim) == expected[stop], stop
        assert history.run.steps_at(history.sim.time) == stop
    history.seek(10)
    history.step(8490)  # through the whole recording, and on
    straight.step(500)
    assert seen(history.sim) == seen(straight) and history.earlier is None


def test_a_seek_that_runs_out_of_time_goes_on_where_it_stopped():
    history, straight = History(load("climber")), load("climber")
    history.step(1900)
    straight.step(1500)
    calls = 1
    while not history.seek(1500, seconds=0):
        calls += 1
    assert calls > 1 and seen(history.sim) == seen(straight)


def test_an_edit_in_the_past_branches_and_the_earlier_run_goes_on_beside_it():
    history, old, new = History(load("climber")), load("climber"), load("climber")
    history.step(3000)
    history.seek(1000)
    for angle in ("100 deg", "120 deg"):  # as a slider does
        history.sim.set("Foot.Angle", angle)
    new.step(1000)
    new.set("Foot.Angle", "120 deg")
    old.step(1000)
    for _ in range(3):  # the last is past the end of the earlier run
        for each in (history, old, new):
            each.step(1000)
        assert history.bring_earlier(math.inf)
        assert seen(history.sim) == seen(new) and seen(history.earlier.sim) == seen(old)
    for run, sim in ((history, new), (history.earlier, old)):
        assert lines(run, "Position", "Body")["Body.z"].values[-1] == pytest.approx(sim.body("Body").position[2])
        assert run.run.trace.events.array["time"].tolist() == [event.time for event in sim.events]
    history.swap()
    history.bring_earlier(math.inf)
    assert seen(history.sim) == seen(old) and seen(history.earlier.sim) == seen(new)


def test_a_branch_in_the_middle_of_a_pull_lets_go():
    history = History(load("climber"))
    EDITS[1203](history.sim)
    history.step(500)
    history.seek(200)
    history.sim.set("Foot.Angle", 1.7)
    assert history.sim.view.tug.stiffness == 0


def test_a_controller_is_replayed_and_not_called(arm):
    sim, noise, calls = load(arm), random.Random(), []

    def control(sim):
        calls.append(sim.steps)
        sim.joint("Hip").target = noise.uniform(-1, 1)
        sim.record("noise", noise.random())
        if sim.steps == 2500:
            sim.set("world.gravity", [0, 0, -3])

    sim.add_controller(control)
    history, expected = History(sim), {}
    for stop in (1, 1999, 2500, 2501, 3333, 5000):
        history.step(stop - sim.steps)
        expected[stop] = seen(sim), sim.series["noise"].values.tolist()
    for stop in (3333, 1, 2501, 2500, 5000, 1999):
        history.seek(stop)
        assert (seen(sim), sim.series["noise"].values.tolist()) == expected[stop]
    history.step(3011)
    assert calls == list(range(5010))
    assert lines(history, "Recorded")["noise"].values.tolist() == sim.series["noise"].values.tolist()


def test_a_controller_file_goes_on_from_a_branch_with_the_variables_that_it_had_then(arm):
    file = arm.with_name("count.py")
    file.write_text("n = 0\ndef control(sim):\n    global n\n    n += 1\n    sim.joint('Hip').target = n / 5000\n")
    history = History(load(arm, controller=file))
    history.step(3000)
    history.seek(1234)
    history.wake_controllers()
    history.sim.set("world.gravity", [0, 0, -1])
    history.step(6)
    assert history.sim.joint("Hip").target == 1240 / 5000


def test_memory_stays_within_its_bound_and_what_is_left_still_replays(arm):
    sim = load(arm)
    sim.add_controller(lambda sim: setattr(sim.joint("Hip"), "target", math.sin(sim.time)), period=0.01)
    sim.step(1)
    tracemalloc.start(4)
    history, values = History(sim, memory=60_000), {}
    history.sample_every = 50
    for _ in range(30):
        history.step(1000)
        values[sim.steps] = sim.joint("Hip").value
    history.run.trace.digest()
    history.seek(29_500)
    ours = [tracemalloc.Filter(True, "*/sim/history/*"), tracemalloc.Filter(True, "*/sim/api/edit_log.py")]
    used = tracemalloc.take_snapshot().filter_traces(
        [*ours, tracemalloc.Filter(False, "*/run_log.py", all_frames=True)]
    )
    tracemalloc.stop()
    assert sum(stat.size for stat in used.statistics("filename")) < 1.3 * 60_000  # the last batch is not yet thinned
    assert history.nbytes <= 60_000 and 0 < history.run.start < 25_000
    for steps in (steps for steps in values if steps >= history.run.start):
        history.seek(steps)
        assert sim.joint("Hip").value == values[steps]


def test_keyframes_are_given_up_before_the_ten_minutes_are(arm):
    history, straight = (
        History(load(arm, set={"world.step": 0.02}), memory=500_000),
        load(arm, set={"world.step": 0.02}),
    )
    history.step(50_000)
    assert 600 <= history.sim.time - history.run.start_time < 640
    assert len(history.run.segments) < 150 and history.nbytes < 500_000
    history.seek(20_001)
    straight.step(20_001)
    assert seen(history.sim) == seen(straight)


def test_the_charts_of_a_held_arm_follow_from_statics(arm):
    history = History(load(arm))
    history.step(3000)
    angle = lines(history, "Joint position", "Hip")["Hip"].values[-1]
    effort = lines(history, "Joint effort", "Hip")["Hip"]
    assert 200 * angle == pytest.approx(2 * 9.81 * 0.5 * math.cos(angle), rel=1e-4)
    assert (effort.values[-1], effort.limit[-1]) == pytest.approx((-200 * angle, 30), rel=1e-4)
    assert lines(history, "Energy")["total"].values[-1] == pytest.approx(2 * 9.81 * (1 - 0.5 * math.sin(angle)))


def test_the_contact_charts_agree_with_the_events():
    history = History(load("climber"))
    history.step(2000)
    attach, release = [event.time for event in history.sim.events if event.a == "Foot1"]
    angle, held = (lines(history, title)["Foot1 · Wall"] for title in ("Contact angle", "Footfall"))
    holding = held.times[held.values == 1]
    assert (holding[0], holding[-1]) == pytest.approx((attach, release), abs=0.0051)
    assert np.nanmax(angle.values[held.values == 1]) == pytest.approx(92, abs=1.5)
    assert np.nanmax(angle.limit) == pytest.approx(92)
    (force,) = lines(history, "Contact force", "Foot2 · Wall").values()
    assert force.values[-1] == pytest.approx(np.linalg.norm(history.sim.contact("Foot2", "Wall").force))


def test_a_plot_of_any_quantity_agrees_with_reading_it():
    history = History(load("climber"))
    history.sample_every, sim = 1, history.sim
    history.step(900)
    sim.set("Foot.Angle", 1.65)
    history.step(1100)
    names = "Body.kinetic + Body.pz", "Foot2.fz", "Wall.fz.mean", "Wall.z + Wall.tilt", "Body.z.max", "Body.vz.mean"
    names += "Body.z.change", "Foot.Angle.mean", "energy", "attaches - 2*releases", "first_release", "Body.az"
    plotted = {name: lines(history, "Quantity", name)[name].values[-1] for name in names}
    assert plotted == pytest.approx({name: sim.read(name) for name in names}, rel=1e-4, abs=1e-5)
    assert np.isnan(lines(history, "Quantity", "1 / (t - 1)")["1 / (t - 1)"].values).sum() == 1
    assert not lines(history, "Quantity", "Nobody.z")


def test_summaries_follow_the_timeline():
    history, straight = History(load("climber")), load("climber")
    history.sim.read("Body.z.mean")
    history.step(3000)
    history.sim.body("Body").velocity = (0, 0, 0.3)
    history.step(2000)
    history.seek(2500)
    straight.step(2500)
    for name in ("Body.z.mean", "Body.vz.max"):
        assert history.sim.read(name) == straight.read(name)
