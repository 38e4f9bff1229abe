"""What the overlays add to a sketch."""

import math

import pytest

from pcmlab.app.lab.lab import Lab
from pcmlab.app.view.theme import FORCE
from pcmlab.sim import load

VIEW = 924, 686  # in the default layout


def play(lab, seconds, rate=20):
    for _ in range(round(seconds * rate)):
        lab.update(1 / rate)


def test_a_stall_is_marked_and_a_pin_has_a_gauge():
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
