"""The scene's title, and a ground grid for scenes that have no plane."""

from functools import lru_cache

import numpy as np

from ...sim.scene.description import Color
from ..view.scene_bounds import round_number
from ..view.scene_view import SceneView
from ..view.theme import faded
from .sketch import Sketch

_CELLS = 14  # each way from the middle


def _grid_segments() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A disc of unit cell edges: starts, ends, and an opacity that fades toward the rim."""
    steps = np.arange(-_CELLS, _CELLS + 1)
    nodes = np.stack(np.meshgrid(steps, steps, [0]), axis=-1).reshape(-1, 3)
    starts, ends = np.vstack([nodes, nodes]), np.vstack([nodes + (1, 0, 0), nodes + (0, 1, 0)])
    opacity = 1 - np.linalg.norm(starts + ends, axis=1) / (2 * _CELLS)
    return starts[opacity > 0], ends[opacity > 0], opacity[opacity > 0]


_STARTS, _ENDS, _OPACITY = _grid_segments()


def grid(sketch: Sketch, view: SceneView) -> None:
    """Drawn as lines only, since nothing collides with it. It lies at z = 0, or under whatever starts lower."""
    if view.camera.flat:
        _graph_paper(sketch, view)
    if view.bounds.planes:
        return
    cell = round_number(view.camera.distance / 7)
    x, y = (round(place / cell) * cell for place in view.camera.pivot[:2].tolist())
    sketch.strokes[True] += _grid_lines((x, y, view.ground_level - 0.02 * cell), cell, view.theme.muted)


def _graph_paper(sketch: Sketch, view: SceneView) -> None:
    """Seen edge on, a plane is only a line, and has no pattern to measure by. So a grid stands behind the scene."""
    camera = view.camera
    right, up, forward = camera.axes
    reach, behind = camera.metres_per_pixel * max(camera.size), camera.pivot + 20 * camera.distance * forward
    if abs(forward[2]) < 1e-6 and abs(forward).max() > 1 - 1e-6:
        cell = round_number(60 * camera.metres_per_pixel)
        steps = cell * np.arange(-round(reach / cell), round(reach / cell) + 1)[:, None]
        for across, along in ((right, up), (up, right)):
            middles = behind + (steps - (behind @ across) % cell) * across
            sketch.lines(middles - reach * along, middles + reach * along, faded(view.theme.muted, 0.16), 1, True)
        sketch.explain(f"grid {cell:g} m", faded(view.theme.muted, 0.6))
    for plane in view.bounds.planes:
        origin, (_, _, normal) = plane.placed(*view.poses)
        if abs(normal @ forward) < 0.02:
            middle, along = behind - ((behind - origin) @ normal) * normal, reach * np.cross(normal, forward)
            middle = middle - 2 * camera.metres_per_pixel * normal
            sketch.lines(middle - along, middle + along, view.theme.muted, 4, hidden=True)


@lru_cache(maxsize=1)
def _grid_lines(middle: tuple[float, float, float], cell: float, color: Color) -> list[np.ndarray]:
    sketch, colors = Sketch(), np.tile(color, (len(_OPACITY), 1))
    colors[:, 3] = 0.45 * _OPACITY
    sketch.lines(middle + cell * _STARTS, middle + cell * _ENDS, colors, width=1, hidden=True)
    return sketch.strokes[True]


def title(sketch: Sketch, view: SceneView, captioned: bool) -> None:
    if not captioned:
        sketch.title, sketch.subtitle = view.scene.title, view.scene.description
