"""Each body's frame and name."""

from typing import TYPE_CHECKING

import numpy as np

from ...sim.spatial.rotations import rotate
from ..view.camera import Camera
from ..view.theme import AXES
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab


def frames(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    positions, quaternions = lab.poses()
    lengths = np.clip(lab.bounds.radii, 18 * camera.metres_per_pixel, 48 * camera.metres_per_pixel)
    for name, axis, color in zip("xyz", np.eye(3), AXES, strict=True):
        sketch.arrows(positions, positions + rotate(quaternions, axis) * lengths[:, None], color, width=2.1)
        sketch.explain(f"body {name}", color, 22)


def labels(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    """Names the selection, and the first body of each machine that moves unless they are a crowd."""
    bounds, (positions, quaternions) = lab.bounds, lab.poses()
    rows = [] if bounds.crowded else bounds.machines.tolist()
    if lab.selected in bounds.index:
        rows = [bounds.index[lab.selected], *(row for row in rows if row != bounds.index[lab.selected])]
    corners = positions[rows, None] + rotate(quaternions[rows, None], bounds.corners[rows]) if rows else []
    up = camera.axes[1]
    for row, points in zip(rows, corners, strict=True):
        top = points[np.argsort(points @ up)[4:]].mean(axis=0)
        name = lab.scene.bodies[row].name
        above = top + up * ((points - top) @ up).max()
        sketch.label(above, name, lab.theme.accent if name == lab.selected else None)
    for viewpoint in lab.scene.viewpoints:
        if viewpoint.name == lab.selected:
            sketch.markers(viewpoint.position, lab.theme.accent, 12, ring=2)
            sketch.label(viewpoint.position, viewpoint.name, lab.theme.accent)
