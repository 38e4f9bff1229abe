"""Sliders for the scene: its params, driven motions, joint drives, surfaces and world."""

from imgui_bundle import imgui

from ....sim.project.tunables import Tunable
from ...lab.editor import Editor
from ..tunables import tunable_row
from ..widgets import literal

_TITLES = {"params": "Parameters", "world": "World", "surfaces": "Surface ", "joints": "Joint ", "robots": "Robot "}
_ORDER = ("params", "bodies", "robots", "drives", "surfaces", "world", "joints")
_UNFOLDED = 14  # rows, after which groups start folded


def draw(editor: Editor) -> None:
    groups = [(name, rows) for name, rows in editor.tunables().items() if not name.startswith("pcm.")]
    above = 0
    for group, rows in sorted(groups, key=lambda entry: _rank(*entry)):
        table, _, name = group.partition(".")
        title = _TITLES.get(table, "") + (name.replace(".motion", " motion") if table == "bodies" else name)
        unfolded = above < _UNFOLDED and (table != "bodies" or len(rows) < _UNFOLDED)  # see the Shaker panel for waves
        if imgui.collapsing_header(literal(title), imgui.TreeNodeFlags_.default_open.value if unfolded else 0):
            for tunable in rows:
                tunable_row(editor, tunable)
        above += len(rows) + 1 if unfolded else 1


def _rank(group: str, rows: list[Tunable]) -> int:
    """What drives the scene comes first, and passive joints last."""
    table = group.partition(".")[0]
    if table == "joints" and any(row.label.startswith(("servo", "motor")) for row in rows):
        table = "drives"
    return _ORDER.index(table) if table in _ORDER else len(_ORDER)
