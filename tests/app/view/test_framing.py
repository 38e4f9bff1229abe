"""The opening view."""

import numpy as np
import pytest

from pcmlab.app.lab.lab import Lab
from pcmlab.sim import load
from pcmlab.sim.scene.bundled import bundled_scenes

VIEW = 924, 686  # in the default layout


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
