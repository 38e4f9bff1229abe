"""What the lecturer's keys and menus do."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...sim.base.errors import InputError
from ..view.display import ZOOMS

if TYPE_CHECKING:
    from .lab import Lab


def open_lesson(lab: "Lab", file: Path | str) -> None:
    """Asks about unsaved edits first. A bad lesson leaves the present scene as it is."""
    from ..lessons.player import Player
    from ..lessons.reading import read_lesson

    try:
        lesson = read_lesson(file)
    except InputError as error:
        lab.say("\n".join(map(str, error.problems[:3])), "error")
        return

    def begin() -> None:
        Player(lab, lesson)
        lab.presenting = True
        lab.prepare_in_background()

    if lab.progress is None:
        lab.document.leave(begin)


def toggle_presenting(lab: "Lab") -> None:
    lab.presenting = not lab.presenting


def next_step(lab: "Lab") -> None:
    if lab.lesson:
        lab.lesson.forward()


def previous_step(lab: "Lab") -> None:
    if lab.lesson:
        lab.lesson.back()


def scale_text(lab: "Lab", factor: float) -> None:
    lab.text_zoom = round(min(max(lab.text_zoom * factor, ZOOMS[0]), ZOOMS[1]), 6)


def save_viewpoint(lab: "Lab") -> None:
    """The navigator's place, facing the way that the eye does. Like any edit it can be undone, and Ctrl+S keeps it."""
    from ...sim.api.edits import SetProject
    from ..navigator.nodes import node_names

    taken = node_names(lab.sim)
    name = next(f"View{n}" for n in range(1, len(taken) + 2) if f"View{n}" not in taken)
    position = [float(f"{value:.6g}") for value in lab.navigator.position.round(9).tolist()]
    heading = round((lab.navigator.heading + lab.boom.yaw + 180) % 360 - 180, 2)
    boom = {"distance": float(f"{lab.boom.distance:.4g}"), "pitch": round(lab.boom.pitch, 2)}
    if lab.edit(
        lambda sim: sim.live_scene.apply(SetProject(sim.project.add_viewpoint(name, position, heading, **boom)))
    ):
        lab.selected = name
        lab.say(f"Added the viewpoint {name}. M or T returns to it, and Ctrl+S saves it in the scene.", seconds=6)
