"""The origins of robots' links, where a pin would sit, and the legend's note for the collision shapes."""

import numpy as np

from ...sim.spatial.rotations import rotate
from ..view.scene_view import SceneView
from ..view.theme import AXES
from .sketch import Sketch

_AXIS = 34  # pixels
_DOT, _RIM = (1.0, 1.0, 1.0, 1.0), (0.1, 0.1, 0.12, 1.0)


def origins(sketch: Sketch, view: SceneView) -> None:
    """A dot for each link, and the whole frame for the selected one."""
    rows = [view.bounds.index[link] for robot in view.scene.robots for link in robot.links]
    if not rows:
        return
    positions, quaternions = view.poses
    sketch.markers(positions[rows], _RIM, 6)
    sketch.markers(positions[rows], _DOT, 4)
    sketch.explain("link origin", _DOT)
    if (row := view.bounds.index.get(view.selected or "")) is not None and row in rows:
        ends = positions[row] + rotate(quaternions[row], np.eye(3)) * _AXIS * view.camera.metres_per_pixel
        sketch.arrows([positions[row]] * 3, ends, AXES, width=2.1)


def collision_note(sketch: Sketch, view: SceneView) -> None:
    """Only the legend's entry. The renderer draws the shapes."""
    sketch.explain("showing collision shapes", view.theme.accent)
