"""On a vibrating plate: the predicted velocity field, and the trails of the simulated parts."""

from typing import TYPE_CHECKING

import numpy as np

from ...sim.shaker.field import LIFTS, SLIDES, STICKS, UNSETTLED
from ...sim.shaker.plate import Plate
from ...sim.spatial.rotations import Array, matrices, unrotate
from ..shaker.view import ARROWS, MOST_TRAILS, ShakerView
from ..view.camera import Camera
from ..view.scene_bounds import round_number
from ..view.theme import PURPLE, SKY, VERMILION, WHITE, YELLOW
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab

_MARKS = {
    STICKS: ("parts stick", PURPLE),
    LIFTS: ("parts lift off", VERMILION),
    UNSETTLED: ("no steady drift", YELLOW),
}


def _face(lab: "Lab", plate: Plate, camera: Camera) -> tuple[Array, Array]:
    """The middle and the axes of the plate's face, as it is drawn. It is raised a little, to show over the plate."""
    positions, quaternions = lab.poses()
    now, rest = matrices(np.array([quaternions[plate.body], lab.scene.bodies[plate.body].quaternion]))
    middle, *axes = np.array([plate.middle, *plate.axes]) @ rest @ now.T
    return positions[plate.body] + middle + axes[2] * 0.6 * camera.metres_per_pixel, np.array(axes[:2])


def field(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    view = lab.part(ShakerView)
    plate, latest = view.plate(lab), view.field
    if not (plate and latest) or latest[0].body != plate.body or isinstance(latest[1], str):
        return
    (middle, axes), (places, drifts, states) = _face(lab, plate, camera), latest[1]
    points, speeds, sliding = middle + places @ axes, np.hypot(*drifts.T), states == SLIDES
    fastest = float(speeds[sliding].max(initial=0))
    if fastest > 1e-6:
        seconds = 0.9 * plate.grid(ARROWS)[1] / fastest  # an arrow is as long as a part goes in this time
        long = sliding & (speeds * seconds > 2 * camera.metres_per_pixel)
        half = drifts[long] @ axes * seconds / 2
        sketch.arrows(points[long] - half, points[long] + half, SKY, width=1.7, hidden=True)
        sliding &= ~long
        speed = round_number(fastest)
        sketch.explain(f"{speed * 1e3:g} mm/s, predicted", SKY, min(120, speed * seconds / camera.metres_per_pixel))
    sketch.markers(points[sliding], SKY, 3, hidden=True)
    for state, (words, color) in _MARKS.items():
        if (states == state).any():
            sketch.markers(points[states == state], color, 9, ring=2 if state == LIFTS else 0, hidden=True)
            sketch.explain(words, color)


def trails(lab: "Lab", camera: Camera, sketch: Sketch) -> None:
    view = lab.part(ShakerView)
    plate = view.plate(lab)
    if not plate or plate.part is None or len(view.trails) < 2 or len(view.trails[-1][1]) != len(lab.scene.bodies):
        return
    drawn, (middle, axes) = lab.part(_Trails), _face(lab, plate, camera)
    source = plate, len(view.trails), view.trails[0][0], view.trails[-1][0]
    if drawn.source != source:
        drawn.source = source
        drawn.lay_out(lab, view, plate)
    width = 1.3 if lab.bounds.crowded else 2.2
    sketch.lines(middle + drawn.starts @ axes, middle + drawn.ends @ axes, drawn.colors, width, hidden=True)


class _Trails:
    """The pieces of the trails, in the face's own axes. They change far less often than the plate moves."""

    def __init__(self) -> None:
        self.source: object = None
        self.starts, self.ends, self.colors = np.empty((0, 2)), np.empty((0, 2)), np.empty((0, 4))

    def lay_out(self, lab: "Lab", view: ShakerView, plate: Plate) -> None:
        rows = np.flatnonzero(lab.bounds.free)
        rows = np.union1d(rows[:: len(rows) // MOST_TRAILS + 1], [plate.part or 0])
        origin, *own = unrotate(lab.scene.bodies[plate.body].quaternion, [plate.middle, *plate.axes])
        places = (np.array([places[rows] for _, places in view.trails]) - origin) @ np.transpose(own)
        on = (abs(places[..., :2]) <= plate.reach).all(axis=-1) & (places[..., 2] > 0)
        shown = on[1:] & on[:-1]
        colors = np.empty((*shown.shape, 4))
        colors[...] = WHITE
        colors[..., 3] = np.linspace(0.25, 0.9, len(shown))[:, None]
        self.starts, self.ends, self.colors = places[:-1, :, :2][shown], places[1:, :, :2][shown], colors[shown]
