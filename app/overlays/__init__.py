"""The table of overlays. Each is a function that adds marks to a Sketch, without GL."""

from collections.abc import Callable, Container
from typing import NamedTuple

from ...sim import Simulation
from ..navigator import GrabNavigator
from ..shaker.view import ShakerView
from ..view.options import ViewOptions
from ..view.scene_view import Poses, SceneView
from . import bodies, cables, comparing, cones, contacts, joints, links, navigator, scenery, shaker
from .sketch import Sketch


class Sources(NamedTuple):
    """What overlays may read in one frame. Each line of the table hands its overlay the ones that it uses."""

    view: SceneView
    sim: Simulation
    earlier: Simulation | None  # the run to compare with, if it stands at the same time
    navigator: GrabNavigator
    shaker: ShakerView
    options: ViewOptions
    speed: float  # of the playback
    captioned: bool  # whether a caption below the view shows the scene's title
    finer: Poses | None = None  # the finer run of a check of accuracy, at the same time


class Overlay(NamedTuple):
    name: str
    label: str  # in the View menu and in F1
    draw: Callable[[Sketch, Sources], None]
    on: bool = True  # at the start
    key: str = ""


def _forces(sketch: Sketch, s: Sources) -> None:
    contacts.forces(sketch, s.view, s.sim, s.options.force_zoom)
    cables.tensions(sketch, s.view, s.sim, s.options.force_zoom)


OVERLAYS = (  # later ones are drawn over earlier ones
    Overlay("grid", "Ground grid", lambda sketch, s: scenery.grid(sketch, s.view)),
    Overlay("field", "Predicted field", lambda sketch, s: shaker.field(sketch, s.view, s.shaker), key="8"),
    Overlay("trails", "Trails on a plate", lambda sketch, s: shaker.trails(sketch, s.view, s.shaker), key="9"),
    Overlay("frames", "Body frames", lambda sketch, s: bodies.frames(sketch, s.view), on=False, key="1"),
    Overlay("collision", "Collision shapes", lambda sketch, s: links.collision_note(sketch, s.view), on=False, key="K"),
    Overlay("origins", "Link origins", lambda sketch, s: links.origins(sketch, s.view)),
    Overlay("joints", "Joints", lambda sketch, s: joints.joints(sketch, s.view, s.sim), key="2"),
    Overlay("forces", "Contact forces", _forces, key="3"),
    Overlay("points", "Contact points", lambda sketch, s: contacts.points(sketch, s.view, s.sim), key="4"),
    Overlay("pins", "Pins and their gauges", lambda sketch, s: contacts.pins(sketch, s.view, s.sim, s.speed), key="5"),
    Overlay("ghost", "Earlier run", lambda sketch, s: comparing.ghost(sketch, s.view, s.earlier)),
    Overlay("finer", "Finer run", lambda sketch, s: comparing.finer(sketch, s.finer)),
    Overlay("pull", "Pulling spring", lambda sketch, s: comparing.spring(sketch, s.view, s.sim)),
    Overlay("cones", "Friction cones", lambda sketch, s: cones.cones(sketch, s.view, s.sim), on=False),
    Overlay(
        "navigator",
        "Navigator distances",
        lambda sketch, s: navigator.distances(sketch, s.view, s.sim, s.navigator, "labels" in s.options.overlays),
        on=False,
        key="N",
    ),
    Overlay("labels", "Body labels", lambda sketch, s: bodies.labels(sketch, s.view), key="6"),
    Overlay("title", "Title and description", lambda sketch, s: scenery.title(sketch, s.view, s.captioned), key="7"),
)


def sketch_overlays(names: Container[str], sources: Sources) -> Sketch:
    sketch = Sketch()
    for overlay in OVERLAYS:
        if overlay.name in names:
            overlay.draw(sketch, sources)
    cables.cables(sketch, sources.view)  # a part of the scene, so no choice hides them
    return sketch
