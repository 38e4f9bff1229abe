"""Simulated time against the clock."""

from types import SimpleNamespace

import pytest

from pcmlab.app.lab import playback
from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.playback import BUDGET
from pcmlab.sim import load


def play(lab, seconds, rate=20):
    for _ in range(round(seconds * rate)):
        lab.update(1 / rate)


@pytest.mark.parametrize("rate, speed", [(7, 1), (144, 1), (60, 0.01), (30, 2)])
def test_the_run_does_not_depend_on_the_frame_rate(rate, speed):
    lab, twin = Lab(load("shaker")), load("shaker")
    lab.runner.playback.speed = speed
    play(lab, 1, rate)
    twin.run(speed)
    assert lab.sim.steps == twin.steps
    assert lab.sim.body("Part").position.tolist() == twin.body("Part").position.tolist()


def test_a_heavy_scene_slows_down_and_keeps_its_frames_short(monkeypatch):
    monkeypatch.setattr(playback, "BUDGET", BUDGET)
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(playback, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    heavy = SimpleNamespace(project=load("shaker").project, step=lambda n: setattr(clock, "now", clock.now + n * 0.004))
    pace = playback.Playback()
    for _ in range(30):
        began = clock.now
        pace.advance(heavy, 0.04)
        assert clock.now - began <= playback.BUDGET
    assert pace.ratio == pytest.approx(6 * 0.001 / 0.04)  # six steps of 4 ms fit in the budget
