"""Joints and their axes, with a mark on each drive that is at its force limit."""

from typing import TYPE_CHECKING

import numpy as np

from ..view.camera import Camera
from ..view.theme import JOINT, STALL, faded
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab

AT_LIMIT = 0.999  # of max_force


def joints(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    described = lab.scene.joints
    if not described:
        return
    anchors, axes, load = lab.sim.view.joints()
    kinds = np.array([joint.kind for joint in described])
    turning, with_axis = (kinds == "hinge") | (kinds == "ball"), (kinds == "hinge") | (kinds == "slider")
    reach = axes[with_axis] * 13 * camera.metres_per_pixel
    sketch.lines(anchors[with_axis] - reach, anchors[with_axis] + reach, faded(JOINT, 0.8))
    sketch.markers(anchors[turning], JOINT, 10, ring=2)
    stalled = np.flatnonzero(load >= AT_LIMIT)
    sketch.markers(anchors[stalled], STALL, 30, ring=4)
    sketch.markers(anchors[stalled], STALL, 11)
    for row in stalled[:4]:
        below = anchors[row] - camera.axes[1] * 48 * camera.metres_per_pixel
        sketch.label(below, f"{described[row].name} at its limit", lab.theme.error)
