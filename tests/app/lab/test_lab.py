"""The parts of the lab working together, without a window."""

import math

import pytest

from pcmlab.app.lab.lab import Lab
from pcmlab.sim import load

VIEW = 924, 686  # in the default layout


def play(lab, seconds, rate=20):
    for _ in range(round(seconds * rate)):
        lab.update(1 / rate)


def test_the_climber_climbs_in_view_and_starts_over_after_a_fall():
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


def test_a_refused_edit_is_a_notice():
    lab = Lab(load("climber"))
    assert not lab.editor.set("Foot.Angle", -1)
    assert lab.notices.current.level == "error" and lab.sim.get("Foot.Angle") == pytest.approx(math.radians(92))
