"""How cables are drawn and framed, and their sliders."""

import numpy as np
import pytest
from pytest import approx
from support.building import G, ball, build, floor

from pcmlab.app.lab.lab import Lab
from pcmlab.app.view.theme import FORCE, ROPE, STEEL

VIEW = 924, 686  # in the default layout


def hung(place, bodies=None, **keys):
    cable = {"path": [{"point": [0, 0, 2]}, {"body": "Bob"}], **keys}
    lab = Lab(build({"Bob": ball(0.05, place, mass=1), **(bodies or {})}, cables={"Line": cable}))
    lab.options.overlays = set()
    return lab


def drawn(lab, color):
    """The starts and ends of the lines in this colour."""
    rows = np.concatenate([rows for batches in lab.frame(VIEW)[1].strokes.values() for rows in batches])
    rows = rows[(rows[:, 6:10] == color).all(axis=1) & (rows[:, :3] != rows[:, 3:6]).any(axis=1)]
    return rows[:, :3], rows[:, 3:6]


@pytest.mark.parametrize("place", [[1, 0, 2], [0.5, 0.3, 1.2], [0, 0, 1.5], [0, 0, 2], [0, 0, 0.5]])
def test_a_rope_is_drawn_at_its_length_with_no_overlay_on(place):
    starts, ends = drawn(hung(place, length=1.5), ROPE)
    assert [*starts[0], *ends[-1]] == approx([0, 0, 2, *place]) and starts[:, 2].max() == 2
    assert np.linalg.norm(ends - starts, axis=1).sum() == approx(1.5, rel=1e-4)


def test_a_nearly_taut_rope_sags_by_the_shallow_cables_formula():
    starts, _ = drawn(hung([1, 0, 2], length=1.01), ROPE)
    assert 2 - starts[:, 2].min() == approx((3 * 1 * 0.01 / 8) ** 0.5, rel=0.01)


def test_a_slack_rope_lies_on_the_floor():
    starts, _ = drawn(hung([1, 0, 0.05], {"Floor": floor()}, length=5), ROPE)
    assert starts[:, 2].min() == approx(0)


def test_a_spring_is_a_coil_about_its_line():
    starts, ends = drawn(hung([0, 0, 1], type="spring", stiffness=100), STEEL)
    assert [*starts[0], *ends[-1]] == approx([0, 0, 2, 0, 0, 1])
    assert abs(np.diff(np.unwrap(np.arctan2(*starts[2:, :2].T))).sum()) > 10 * 2 * np.pi


def test_the_forces_overlay_shows_the_tension_at_the_legends_scale():
    lab = hung([0, 0, 1])
    lab.sim.step(10)
    lab.options.overlays = {"forces"}
    (start,), (end,) = drawn(lab, FORCE)
    sketch, camera = lab.frame(VIEW)[1], lab.viewport.camera(VIEW)
    (legend,) = sketch.legend
    newtons_per_metre = float(legend.text.removesuffix(" N")) / (legend.length * camera.metres_per_pixel)
    assert (end - start) * newtons_per_metre == approx([0, 0, G]) and [each.text for each in sketch.labels] == [
        "9.81 N"
    ]


def test_the_opening_view_holds_the_fixed_point_and_the_whole_swing():
    seen = hung([1, 0, 2]).viewport.camera(VIEW).project([[0, 0, 2], [1, 0, 2], [0, 0, 1], [-1, 0, 2]]) / VIEW
    assert ((seen > 0) & (seen < 1)).all()
