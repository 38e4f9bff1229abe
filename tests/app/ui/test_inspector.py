"""The inspector has a widget for every key of the schema, with no code of its own for any."""

from pathlib import Path

import pytest
from imgui_bundle import imgui

from pcmlab.app.lab.building.selection import Item
from pcmlab.app.lab.building.starters import retyped, starter, types_to_offer
from pcmlab.app.lab.lab import Lab
from pcmlab.app.ui import style
from pcmlab.app.ui.fields import Form
from pcmlab.app.ui.panels import build, inspector
from pcmlab.sim import load
from pcmlab.sim.project.project import open_project
from pcmlab.sim.project.structure import NAMED
from pcmlab.sim.scene.schema import tables
from pcmlab.sim.scene.schema.reader import table_for

FORMATS = Path(__file__).parents[2] / "formats"
SCENES = [file for file in sorted(FORMATS.glob("*.toml")) if "lesson" not in file.name]


@pytest.fixture
def frame(monkeypatch):
    """One ImGui frame with no GL, in which everything is unfolded."""
    context = imgui.create_context()
    imgui.set_current_context(context)
    io = imgui.get_io()
    io.set_ini_filename("")
    io.display_size = imgui.ImVec2(800, 600)
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
    style.load_fonts()
    for name in ("tree_node_ex", "collapsing_header"):
        real = getattr(imgui, name)
        monkeypatch.setattr(imgui, name, lambda *given, real=real: imgui.set_next_item_open(True) or real(*given))
    imgui.new_frame()
    yield
    imgui.end_frame()
    imgui.destroy_context(context)


@pytest.mark.parametrize("file", SCENES, ids=lambda file: file.name)
def test_every_key_of_every_table_gets_a_row(frame, monkeypatch, file):
    lab, drawn, row = Lab(load(file)), set(), Form.row
    monkeypatch.setattr(Form, "row", lambda form, slot: drawn.add(slot.path) or row(form, slot))
    project = lab.sim.project
    build.draw(lab.builder, lab.options.theme)
    inspector.draw(lab.builder, lab.options.theme)
    for item in (Item(table, name) for table in NAMED for name in project.slot((table,)).value):
        lab.builder.selection.set(item)
        inspector.draw(lab.builder, lab.options.theme)
        slot = project.slot(item)
        assert {(*item, key) for key in table_for(slot.key, slot.raw).keys} <= drawn
    assert lab.sim.project is project


def test_each_type_and_each_optional_table_can_be_started():
    project, shape = open_project("stack"), {"type": "box", "size": [1, 1, 1]}
    fixed = {"fixed": True}
    for kind in types_to_offer(tables.SHAPE, shape):
        project.add({"bodies.New": fixed | {"shapes": [retyped(tables.SHAPE, shape, kind)]}})
    for kind in types_to_offer(tables.MOTION, {}):
        project.add({"bodies.New": {"motion": retyped(tables.MOTION, {}, kind)}})
    project = project.add({"bodies.New": {"shapes": [shape]}})
    project.with_written({("bodies", "New", "copies"): starter("copies", tables.COPIES)})
    for key in ("range", "servo", "motor"):
        hinge = retyped(tables.JOINT, {"child": "New"}, "hinge")
        project.add({"joints.New": hinge | {key: starter(key, tables.JOINT.tables["hinge"].keys[key])}})
