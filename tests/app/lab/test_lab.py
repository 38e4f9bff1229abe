"""The window's logic, without a window."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from pcmlab.app.lab import playback
from pcmlab.app.lab.event_rows import EventRows
from pcmlab.app.lab.lab import Lab
from pcmlab.app.renderer.quality import LEVELS, AutomaticQuality
from pcmlab.app.ui.keymap import KEYS, TRAVEL
from pcmlab.app.view.theme import FORCE
from pcmlab.sim import load
from pcmlab.sim.scene.bundled import bundled_scenes

VIEW = 924, 686  # in the default layout


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(playback, "BUDGET", 1e6)


def play(lab, seconds, rate=20):
    for _ in range(round(seconds * rate)):
        lab.update(1 / rate)


@pytest.mark.parametrize("rate, speed", [(7, 1), (144, 1), (60, 0.01), (30, 2)])
def test_the_run_does_not_depend_on_the_frame_rate(unhurried, rate, speed):
    lab, twin = Lab(load("shaker")), load("shaker")
    lab.runner.playback.speed = speed
    play(lab, 1, rate)
    twin.run(speed)
    assert lab.sim.steps == twin.steps
    assert lab.sim.body("Part").position.tolist() == twin.body("Part").position.tolist()


def test_a_heavy_scene_slows_down_and_keeps_its_frames_short(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(playback, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    heavy = SimpleNamespace(project=load("shaker").project, step=lambda n: setattr(clock, "now", clock.now + n * 0.004))
    pace = playback.Playback()
    for _ in range(30):
        began = clock.now
        pace.advance(heavy, 0.04)
        assert clock.now - began <= playback.BUDGET
    assert pace.ratio == pytest.approx(6 * 0.001 / 0.04)  # six steps of 4 ms fit in the budget


def test_the_climber_climbs_in_view_and_starts_over_after_a_fall(unhurried):
    lab = Lab(load("climber"))
    play(lab, 5)
    assert lab.sim.body("Body").position[2] > 0.5 + 1.06 * 5 / 15
    x, y = lab.viewport.camera(VIEW).project(lab.sim.body("Body").position) / VIEW
    assert 0.3 < x < 0.7 and 0.2 < y < 0.7
    lab.editor.set("Foot.Angle", "45 deg")
    restarts = lab.sim.restarts
    for _ in range(200):
        lab.update(0.02)
        assert 0 < lab.viewport.camera(VIEW).project(lab.sim.body("Body").position)[1] < VIEW[1]
    assert lab.sim.restarts > restarts and lab.sim.get("Foot.Angle") == pytest.approx(math.pi / 4)


def test_a_stall_is_marked_and_a_pin_has_a_gauge(unhurried):
    def stall_marks(lab):
        sketch = lab.frame(VIEW)[1]
        return [label for label in sketch.labels if "Drive at its limit" in label.text]

    lab = Lab(load("climber"))
    play(lab, 0.3)
    (gauge,) = lab.frame(VIEW)[1].gauges
    assert gauge.fraction == pytest.approx(lab.sim.contact("Foot0", "Wall").angle / math.radians(92))
    assert not stall_marks(lab)
    lab.editor.set("Foot.Angle", "120 deg")
    play(lab, 4)
    assert stall_marks(lab)


def test_a_force_arrow_is_as_long_as_the_legend_says(tmp_path):
    (tmp_path / "ball.toml").write_text(
        '[bodies.Floor]\nfixed = true\nshapes = [{ type = "plane" }]\n'
        '[bodies.Ball]\nposition = [0, 0, 0.1]\nmass = 2\nshapes = [{ type = "sphere", radius = 0.1 }]'
    )
    lab = Lab(load(tmp_path / "ball.toml"))
    lab.sim.step(10)
    camera = lab.viewport.camera(VIEW)
    sketch = lab.frame(VIEW)[1]
    (arrow,) = [row for rows in sketch.strokes[False] for row in rows if tuple(row[6:10]) == FORCE]
    (legend,) = sketch.legend
    newtons_per_metre = float(legend.text.removesuffix(" N")) / (legend.length * camera.metres_per_pixel)
    assert (arrow[3:6] - arrow[:3]) * newtons_per_metre == pytest.approx([0, 0, 2 * 9.81], abs=1e-3)


def test_a_refused_edit_is_a_notice():
    lab = Lab(load("climber"))
    assert not lab.editor.set("Foot.Angle", -1)
    assert lab.notices.current.level == "error" and lab.sim.get("Foot.Angle") == pytest.approx(math.radians(92))


def test_the_event_log_folds_chatter():
    class Events(list):
        def since(self, index):
            return self[index:]

    times = [("A", 0.0), ("A", 1.0), ("A", 1.002), ("B", 1.003), ("A", 1.004), ("A", 2.0)]
    sim, log = SimpleNamespace(restarts=0, events=Events()), EventRows()
    for index, (a, time) in enumerate(times):
        sim.events.append(SimpleNamespace(index=index, time=time, a=a, b="Wall"))
        log.update(sim)
    assert [(row.event.a, row.count) for row in log.rows] == [("A", 1), ("A", 3), ("B", 1), ("A", 1)]


@pytest.mark.parametrize("costs, chosen", [((5, 6, 7, 9, 12), "best"), ((14, 18, 21, 40, 60), "medium")])
def test_quality_settles_on_the_best_level_that_keeps_30_frames_a_second(costs, chosen):
    automatic, used = AutomaticQuality("llvmpipe"), []
    for _ in range(3000):
        used.append(automatic.quality.name)
        automatic.record(costs[LEVELS.index(automatic.quality)] / 1000)
    assert used.count(chosen) > 0.97 * len(used)


def test_no_key_has_two_jobs():
    chords = [key.chord for key in KEYS] + [key for move in TRAVEL for key in (move.plus, move.minus)]
    assert len(chords) == len(set(chords))


@pytest.mark.parametrize("name", bundled_scenes())
def test_a_bundled_scene_opens_on_its_moving_bodies(name):
    lab = Lab(load(name))
    assert lab.notices.current is None
    seen = (
        lab.viewport.camera(VIEW).project(
            lab.viewport.bounds.world_centres(*lab.viewport.poses())[lab.viewport.bounds.free]
        )
        / VIEW
    )
    assert np.all((seen > 0) & (seen < 1), axis=1).mean() > 0.5
