"""Every key of the window. The same tables drive the window, its menus and the F1 list."""

from collections.abc import Callable
from typing import NamedTuple

from ..export import capture
from ..overlays import OVERLAYS
from . import presenting
from .lab import Lab


class Key(NamedTuple):
    chord: str  # such as "Space", "." or "Ctrl+S"
    group: str
    label: str
    action: Callable[[Lab], object]
    repeats: bool = False


class Travel(NamedTuple):
    plus: str
    minus: str
    label: str
    motion: tuple[float, float, float, float]  # right, forward, up, turn to the left


def _toggle_overlay(name: str) -> Callable[[Lab], None]:
    return lambda lab: lab.overlays.symmetric_difference_update({name})


def _toggle_theme(lab: Lab) -> None:
    lab.theme_name = "light" if lab.theme_name == "dark" else "dark"


def _toggle_help(lab: Lab) -> None:
    lab.panels["Keys"] = not lab.panels.get("Keys", False)


def _dismiss(lab: Lab) -> None:
    if not (lab.panels.pop("Keys", False) or lab.panels.pop("Gallery", False)):
        lab.presenting = False
        lab.selected = lab.notice = None


KEYS = (
    Key("Space", "Time", "Pause or run", Lab.toggle_pause),
    Key(".", "Time", "Single step", Lab.single_step, repeats=True),
    Key(",", "Time", "One step back", lambda lab: lab.timeline.nudge(-1), repeats=True),
    Key("Left", "Time", "Back 0.1 s", lambda lab: lab.timeline.skip(-0.1), repeats=True),
    Key("Right", "Time", "Forward 0.1 s", lambda lab: lab.timeline.skip(0.1), repeats=True),
    Key("[", "Time", "Previous event", lambda lab: lab.timeline.previous_event(), repeats=True),
    Key("]", "Time", "Next event", lambda lab: lab.timeline.next_event(), repeats=True),
    Key("End", "Time", "The end of the run", lambda lab: lab.timeline.to_end()),
    Key("R", "Time", "Start over, keeping edits", Lab.reset),
    Key("-", "Time", "Half speed", lambda lab: lab.playback.scale_speed(0.5)),
    Key("=", "Time", "Double speed", lambda lab: lab.playback.scale_speed(2)),
    Key("0", "Time", "Real time", lambda lab: lab.playback.scale_speed(1 / lab.playback.speed)),
    Key("G", "Navigator", "Grab the selection", lambda lab: lab.grab_selected("grab")),
    Key("T", "Navigator", "Teleport to it", lambda lab: lab.grab_selected("teleport")),
    Key("M", "Navigator", "Move to it", lambda lab: lab.grab_selected("move")),
    Key("F", "Navigator", "Follow it", lambda lab: lab.grab_selected("follow")),
    Key("X", "Navigator", "Drop", lambda lab: lab.navigate("drop")),
    Key("V", "Navigator", "Keep this view as a viewpoint", presenting.save_viewpoint),
    Key("Home", "Navigator", "Back to the opening view", Lab.frame_scene),
    *(Key(entry.key, "Overlays", entry.label, _toggle_overlay(entry.name)) for entry in OVERLAYS if entry.key),
    Key("Ctrl+Z", "Files", "Undo", lambda lab: lab.undo.undo(), repeats=True),
    Key("Ctrl+Shift+Z", "Files", "Redo", lambda lab: lab.undo.redo(), repeats=True),
    Key("Ctrl+Y", "Files", "Redo", lambda lab: lab.undo.redo(), repeats=True),
    Key("Ctrl+O", "Files", "Open", lambda lab: lab.document.choose_and_open()),
    Key("Ctrl+S", "Files", "Save", lambda lab: lab.document.save()),
    Key("Ctrl+Shift+S", "Files", "Save as", lambda lab: lab.document.save_as()),
    Key("P", "Window", "Plots", lambda lab: lab.toggle_panel("Plots")),
    Key("F5", "Presenting", "Full screen, or back", presenting.toggle_presenting),
    Key("Page Down", "Presenting", "A lesson's next step", presenting.next_step),
    Key("Page Up", "Presenting", "Its step before", presenting.previous_step),
    Key("F12", "Presenting", "Save a screenshot", capture.take_picture),
    Key("F9", "Presenting", "Record a video, or stop", capture.toggle_recording),
    Key("Ctrl+=", "Presenting", "Larger text", lambda lab: presenting.scale_text(lab, 1.125)),
    Key("Ctrl+-", "Presenting", "Smaller text", lambda lab: presenting.scale_text(lab, 1 / 1.125)),
    Key("Ctrl+G", "Window", "Gallery", lambda lab: lab.toggle_panel("Gallery")),
    Key("L", "Window", "Light or dark theme", _toggle_theme),
    Key("Escape", "Window", "Select nothing, stop presenting", _dismiss),
    Key("F1", "Window", "This list", _toggle_help),
    Key("Ctrl+Q", "Window", "Quit", lambda lab: lab.document.quit()),
)

TRAVEL = (
    Travel("W", "S", "Forward, back", (0, 1, 0, 0)),
    Travel("A", "D", "Left, right", (-1, 0, 0, 0)),
    Travel("E", "Q", "Up, down", (0, 0, 1, 0)),
    Travel("Z", "C", "Turn left, right", (0, 0, 0, 1)),
)

MOUSE = (
    ("Click", "Select a body"),
    ("Double click", "Move to it"),
    ("Drag", "Orbit"),
    ("Right drag", "Pan; also Shift and drag"),
    ("Ctrl+drag", "Pull a body with a spring"),
    ("Wheel", "Zoom"),
)
