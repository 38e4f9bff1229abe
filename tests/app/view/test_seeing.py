import numpy as np
import pytest
from pytest import approx

from pcmlab.app.view.notices import Notices
from pcmlab.app.view.viewport import Viewport
from pcmlab.sim import load
from pcmlab.sim.project.pair_friction import pair_frictions

SIZE = 900, 600


@pytest.fixture
def viewport():
    return Viewport(load("incline"), Notices())


def pixels_of(viewport, body):
    corners = viewport.bounds.world_corners(*viewport.poses())[viewport.bounds.index[body]]
    return viewport.camera(SIZE).project(corners)


@pytest.mark.parametrize(("side", "right", "up"), [("Front", 0, 2), ("Right", 1, 2), ("Top", 0, 1)])
def test_a_side_view_has_no_perspective(viewport, side, right, up):
    viewport.look_at(side)
    camera, offsets = viewport.camera(SIZE), np.random.default_rng(0).uniform(-0.5, 0.5, (20, 3))
    expected = offsets[:, [right, up]] * (1, -1) / camera.metres_per_pixel
    assert camera.project(camera.pivot + offsets) - np.divide(SIZE, 2) == approx(expected, abs=0.05)
    clip = np.hstack([offsets, np.ones((20, 1))]) @ camera.matrix
    assert clip[:, :2] / clip[:, 3:] * (450, -300) == approx(expected)


@pytest.mark.parametrize("how", ["move", "teleport", "frame"])
@pytest.mark.parametrize("body", ["Ball", "Ramp"])
def test_going_to_a_body_ends_with_it_framed(viewport, how, body):
    viewport.selected = body
    viewport.frame_selection() if how == "frame" else viewport.grab_selected(how)
    for _ in range(100):
        viewport.move_camera(0.1)
    pixels = pixels_of(viewport, body)
    assert (pixels > 0).all() and (pixels < SIZE).all() and np.ptp(pixels, axis=0).max() > SIZE[1] / 5


def test_the_eye_stays_above_the_floor_and_out_of_a_wall(viewport):
    for _ in range(20):
        viewport.orbit(7, -10)
        viewport.travel(np.array([0, 0, -0.1]))
        assert viewport.camera(SIZE).eye[2] > 0
    viewport.sim.add(
        "bodies.Wall", {"fixed": True, "position": [0, -2, 0], "shapes": [{"type": "box", "size": [9, 2, 9]}]}
    )
    viewport.boom.yaw = 0
    assert viewport.camera(SIZE).eye[1] > -1


def test_home_keeps_the_easing(viewport):
    viewport.navigate("distanceEasin(2)")
    viewport.go_home()
    assert viewport.navigator.distance_easin == 2


def test_the_inclines_sliders_are_the_friction_of_its_pairs(viewport):
    project = viewport.sim.project
    pairs = pair_frictions(project.scene, project.rules)
    for surface in ("Ice", "Wood", "Rubber"):
        assert pairs[surface][0][:2] == ("Ramp", approx(project.params[f"{surface.lower()}_mu"]))
