"""The earlier run as a ghost, and the spring of a pull."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...sim.spatial.rotations import rotate
from ..view.camera import Camera
from ..view.theme import BLUE, PURPLE, faded, rgb
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab

GHOST = rgb(0xC9E6FF, 0.38)


def ghost(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    if (earlier := lab.history.earlier) and lab.timeline.ghost_ready:
        color = GHOST if lab.theme_name == "dark" else faded(BLUE, 0.3)
        sketch.ghost(earlier.sim.view.positions, earlier.sim.view.quaternions, color)
        sketch.explain("earlier run", faded(color, 0.9))


def spring(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    """It reads the simulation, so a replayed pull is drawn too."""
    tug = lab.sim.view.tug
    if tug.stiffness > 0:
        positions, quaternions = lab.poses()
        start, end = positions[tug.body] + rotate(quaternions[tug.body], tug.point), np.array(tug.target)
        sketch.lines(start, end, PURPLE, 3)
        sketch.markers([start, end], PURPLE, 9)
        sketch.label(end, f"pull {tug.stiffness * math.dist(start, end):.3g} N")
