"""Makes the navigator visible: the distances at which `move` starts to turn and to slow, and the viewpoints."""

import math

import numpy as np

from ...sim import Simulation
from ..navigator import GrabNavigator
from ..navigator.nodes import Node
from ..view.camera import view_axes
from ..view.scene_view import SceneView
from ..view.theme import AXES, ORANGE, PURPLE, SKY, faded
from .sketch import Sketch

_TURNS = np.linspace(0, 2 * math.pi, 97)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], axis=1)
_ARROW = 56  # pixels
_VIEWPOINTS = 50


def distances(sketch: Sketch, view: SceneView, sim: Simulation, navigator: GrabNavigator, labelled: bool) -> None:
    """Each distance is a sphere round the held or selected node, drawn as its equator."""
    reach = _ARROW * view.camera.metres_per_pixel

    def facing(point: np.ndarray, heading: float, color: tuple[float, ...], length: float = 1.0) -> None:
        sketch.markers(point, color, 11, ring=2.5)
        sketch.arrows(point, point + 1.5 * length * reach * view_axes(heading, 0)[2], color)

    for viewpoint in view.scene.viewpoints[:_VIEWPOINTS]:
        facing(np.array(viewpoint.position), viewpoint.heading, PURPLE, 0.7)
        if viewpoint.name != view.selected or not labelled:
            sketch.label(viewpoint.position - 0.8 * reach * view.camera.axes[1], viewpoint.name)
    name = navigator.node or view.selected
    if name and (pose := Node(sim, name).pose()):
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
        sketch.lines(navigator.position, pose.position, faded(view.theme.selection, 0.6))
    facing(navigator.position, navigator.heading, SKY)
    sketch.explain("the navigator", SKY, 24)
