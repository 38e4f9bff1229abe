"""The File and Edit menus."""

from pathlib import Path

from imgui_bundle import imgui

from ...sim.base.text import printable
from ..lab.lab import Lab
from .widgets import literal, tooltip


def file_menu(lab: Lab) -> None:
    document, ready = lab.document, lab.progress is None
    if imgui.menu_item("Open…", "Ctrl+O", False, ready)[0]:
        document.choose_and_open()
    if imgui.begin_menu("Recent", ready and bool(document.settings.recent)):
        for index, file in enumerate(map(Path, document.settings.recent)):
            if imgui.menu_item(f"{literal(file.name)}##recent {index}", printable(file.parent.name), False)[0]:
                document.open(file)
            tooltip(str(file))
        imgui.end_menu()
    imgui.separator()
    if imgui.menu_item("Save", "Ctrl+S", False, ready)[0]:
        document.save()
    if imgui.menu_item("Save as…", "Ctrl+Shift+S", False, ready)[0]:
        document.save_as()
    imgui.separator()
    if imgui.menu_item("Quit", "Ctrl+Q", False)[0]:
        document.quit()


def edit_menu(lab: Lab) -> None:
    if imgui.menu_item("Undo", "Ctrl+Z", False, bool(lab.undo.done))[0]:
        lab.undo.undo()
    if imgui.menu_item("Redo", "Ctrl+Shift+Z", False, bool(lab.undo.undone))[0]:
        lab.undo.redo()
