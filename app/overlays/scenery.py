"""The scene's title, and a ground grid for scenes that have no plane."""

from functools import lru_cache

import numpy as np

from ...sim.scene.description import Color
from ..view.scene_bounds import round_number
from ..view.scene_view import SceneView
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
    if view.bounds.planes:
        return
    cell = round_number(view.camera.distance / 7)
    x, y = (round(place / cell) * cell for place in view.camera.pivot[:2].tolist())
    sketch.strokes[True] += _grid_lines((x, y, view.ground_level - 0.02 * cell), cell, view.theme.muted)


@lru_cache(maxsize=1)
def _grid_lines(middle: tuple[float, float, float], cell: float, color: Color) -> list[np.ndarray]:
    sketch, colors = Sketch(), np.tile(color, (len(_OPACITY), 1))
    colors[:, 3] = 0.45 * _OPACITY
    sketch.lines(middle + cell * _STARTS, middle + cell * _ENDS, colors, width=1, hidden=True)
    return sketch.strokes[True]


def title(sketch: Sketch, view: SceneView, captioned: bool) -> None:
    if not captioned:
        sketch.title, sketch.subtitle = view.scene.title, view.scene.description
