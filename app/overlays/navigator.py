"""Makes the navigator visible: the distances at which `move` starts to turn and to slow, and the viewpoints."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..navigator.nodes import Node
from ..view.camera import Camera, view_axes
from ..view.theme import AXES, ORANGE, PURPLE, SKY, faded
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab

_TURNS = np.linspace(0, 2 * math.pi, 97)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], axis=1)
_ARROW = 56  # pixels
_VIEWPOINTS = 50


def distances(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    """Each distance is a sphere round the held or selected node, drawn as its equator."""
    navigator, reach = lab.navigator, _ARROW * camera.metres_per_pixel

    def facing(point: np.ndarray, heading: float, color: tuple[float, ...], length: float = 1.0) -> None:
        sketch.markers(point, color, 11, ring=2.5)
        sketch.arrows(point, point + 1.5 * length * reach * view_axes(heading, 0)[2], color)

    for viewpoint in lab.scene.viewpoints[:_VIEWPOINTS]:
        facing(np.array(viewpoint.position), viewpoint.heading, PURPLE, 0.7)
        if viewpoint.name != lab.selected or "labels" not in lab.overlays:
            sketch.label(viewpoint.position - 0.8 * reach * camera.axes[1], viewpoint.name)
    name = navigator.node or lab.selected
    if name and (pose := Node(lab.sim, name).pose()):
        for label, radius, color in (
            ("headingDistance", navigator.heading_distance, ORANGE),
            ("distanceEasin", navigator.distance_easin, AXES[1]),
        ):
            ring = pose.position + radius * _CIRCLE
            sketch.lines(ring[:-1], ring[1:], color, 2)
            sketch.explain(f"{label} {radius:.3g} m", color)
        edges = [view_axes(pose.heading + side * navigator.heading_easin, 0)[2] for side in (-1, 1)]
        sketch.lines([pose.position] * 2, pose.position + 2.4 * reach * np.array(edges), ORANGE, 1.2)
        facing(pose.position, pose.heading, PURPLE)
        sketch.lines(navigator.position, pose.position, faded(lab.theme.selection, 0.6))
    facing(navigator.position, navigator.heading, SKY)
    sketch.explain("the navigator", SKY, 24)
