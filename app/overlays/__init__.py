"""The table of overlays. Each is a function that reads the lab and adds marks to a Sketch, without GL."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..shaker.view import ShakerView
from ..view.camera import Camera
from . import bodies, comparing, cones, contacts, joints, links, navigator, scenery, shaker
from .sketch import Sketch

if TYPE_CHECKING:
    from ..lab.lab import Lab


class Overlay(NamedTuple):
    name: str
    label: str  # in the View menu and in F1
    draw: Callable[["Lab", Camera, Sketch], None]
    on: bool = True  # at the start
    key: str = ""


OVERLAYS = (  # later ones are drawn over earlier ones
    Overlay("grid", "Ground grid", scenery.grid),
    Overlay("field", "Predicted field", shaker.field, key="8"),
    Overlay("trails", "Trails on a plate", shaker.trails, key="9"),
    Overlay("frames", "Body frames", bodies.frames, on=False, key="1"),
    Overlay("collision", "Collision shapes", links.collision_note, on=False, key="K"),
    Overlay("origins", "Link origins", links.origins),
    Overlay("joints", "Joints", joints.joints, key="2"),
    Overlay("forces", "Contact forces", contacts.forces, key="3"),
    Overlay("points", "Contact points", contacts.points, key="4"),
    Overlay("pins", "Pins and their gauges", contacts.pins, key="5"),
    Overlay("ghost", "Earlier run", comparing.ghost),
    Overlay("pull", "Pulling spring", comparing.spring),
    Overlay("cones", "Friction cones", cones.cones, on=False),
    Overlay("navigator", "Navigator distances", navigator.distances, on=False, key="N"),
    Overlay("labels", "Body labels", bodies.labels, key="6"),
    Overlay("title", "Title and description", scenery.title, key="7"),
)


def sketch_overlays(lab: "Lab", camera: Camera) -> Sketch:
    sketch = Sketch()
    for overlay in OVERLAYS:
        if overlay.name in lab.overlays and not lab.part(ShakerView).hides(lab, overlay.name):
            overlay.draw(lab, camera, sketch)
    return sketch
