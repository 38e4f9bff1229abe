"""An earlier or a finer run as translucent bodies (its ghost), and the mouse spring."""

import math

import numpy as np

from ...sim import Simulation
from ...sim.spatial.rotations import rotate
from ..view.scene_view import Poses, SceneView
from ..view.theme import BLUE, PURPLE, THEMES, faded, rgb
from .sketch import Sketch

GHOST, FINER = rgb(0xC9E6FF, 0.38), rgb(0x2FE0A8, 0.55)


def ghost(sketch: Sketch, view: SceneView, earlier: Simulation | None) -> None:
    if earlier:
        color = GHOST if view.theme is THEMES["dark"] else faded(BLUE, 0.3)
        sketch.ghost(earlier.view.positions, earlier.view.quaternions, color)
        sketch.explain("earlier run", faded(color, 0.9))


def finer(sketch: Sketch, poses: Poses | None) -> None:
    if poses:
        sketch.ghost(*poses, FINER)
        sketch.explain("finer run", faded(FINER, 0.9))


def spring(sketch: Sketch, view: SceneView, sim: Simulation) -> None:
    """Drawn from the simulation's state and not the mouse's, so that a replayed pull shows too."""
    tug = sim.view.tug
    if tug.stiffness > 0:
        positions, quaternions = view.poses
        start, end = positions[tug.body] + rotate(quaternions[tug.body], tug.point), np.array(tug.target)
        sketch.lines(start, end, PURPLE, 3)
        sketch.markers([start, end], PURPLE, 9)
        sketch.label(end, f"pull {tug.stiffness * math.dist(start, end):.3g} N")
