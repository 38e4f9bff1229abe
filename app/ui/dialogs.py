"""The questions and the file chooser, which stand in front of everything until they are answered."""

import os
from pathlib import Path

from imgui_bundle import imgui

from ...sim.base.text import printable
from ..documents.document import FileRequest, Question
from ..lab.lab import Lab
from .widgets import literal, text

_FOLDER, _FILE, _UP = "\uf07b", "\uf15b", "\uf062"  # Font Awesome
_TITLE = "###dialog"


class _Listing:
    def __init__(self) -> None:
        self.key: object = None
        self.entries: list[tuple[bool, str]] = []  # whether it is a file, and its name
        self.trouble = ""


def draw(lab: Lab) -> None:
    dialogs = lab.document.dialogs
    waiting = bool(dialogs) and lab.progress is None
    if waiting and not imgui.is_popup_open(_TITLE):
        imgui.open_popup(_TITLE)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
    flags = imgui.WindowFlags_
    imgui.push_style_var(imgui.StyleVar_.window_padding, (18, 16))
    shown = imgui.begin_popup_modal(
        _TITLE, None, flags.always_auto_resize | flags.no_title_bar | flags.no_saved_settings
    )[0]
    imgui.pop_style_var()
    if not shown:
        return
    dialog = dialogs[0] if waiting else None
    if isinstance(dialog, Question):
        _question(lab, dialog)
    elif dialog:
        _chooser(lab, dialog)
    if not (waiting and dialogs and dialogs[0] is dialog):
        imgui.close_current_popup()
    imgui.end_popup()


def _escape() -> bool:
    return imgui.is_key_pressed(imgui.Key.escape, False) and not imgui.is_window_appearing()


def _question(lab: Lab, question: Question) -> None:
    size = imgui.get_font_size()
    imgui.push_text_wrap_pos(28 * size)  # a fixed width, so that the box has its size from the first frame
    imgui.text_unformatted(printable(question.text))
    imgui.pop_text_wrap_pos()
    imgui.dummy((0, 0.5 * size))
    chosen = [*question.answers][-1] if _escape() else None
    for index, label in enumerate(question.answers):
        if index:
            imgui.same_line()
        if imgui.button(f"{label}##answer", (8 * size, 0)):
            chosen = label
    if chosen:
        lab.document.answer(chosen)


def _chooser(lab: Lab, request: FileRequest) -> None:
    listing, size = lab.part(_Listing), imgui.get_font_size()
    arrived = listing.key != (id(request), request.folder) or imgui.is_window_appearing()
    if arrived:
        _read_folder(listing, request)
    if imgui.button(f"{_UP}###parent folder"):
        request.folder = request.folder.parent
    imgui.same_line()
    folder = printable(str(request.folder))
    text(folder if len(folder) < 70 else f"…{folder[-68:]}", bold=True)
    accepted = False
    if imgui.begin_child("files", (38 * size, 18 * size), imgui.ChildFlags_.borders.value):
        clipper = imgui.ListClipper()
        clipper.begin(len(listing.entries))
        while clipper.step():
            for is_file, name in listing.entries[clipper.display_start : clipper.display_end]:
                label = f"{_FILE if is_file else _FOLDER}  {literal(name)}"
                if imgui.selectable(label, name == request.name, imgui.SelectableFlags_.allow_double_click.value)[0]:
                    if is_file:
                        request.name, accepted = name, imgui.is_mouse_double_clicked(0)
                    elif not imgui.is_mouse_double_clicked(0):
                        request.folder /= name
    imgui.end_child()
    if listing.trouble:
        text(listing.trouble, lab.theme.error, wrap=True)
    if arrived:
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(38 * size - 2 * (6 * size + imgui.get_style().item_spacing.x))
    typing = imgui.InputTextFlags_.auto_select_all.value
    changed, name = imgui.input_text_with_hint(
        "##file name", "A name, or a whole path", printable(request.name), typing
    )
    request.name = name if changed else request.name
    imgui.same_line()
    accepted |= imgui.button(f"{request.verb}###accept", (6 * size, 0))
    accepted |= not arrived and any(
        imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter)
    )
    imgui.same_line()
    if imgui.button("Cancel", (6 * size, 0)) or _escape():
        lab.document.dialogs.pop(0)
    elif accepted and request.name.strip():
        _accept(lab, request, listing)


def _accept(lab: Lab, request: FileRequest, listing: _Listing) -> None:
    path = Path(os.path.normpath(request.folder / os.path.expanduser(request.name.strip().strip('"'))))
    if os.path.isdir(path):
        request.folder, request.name, listing.key = path, "", None
        return
    if path.suffix.lower() not in request.suffixes and not (request.verb == "Open" and os.path.exists(path)):
        path = path.with_name(path.name + request.suffixes[0])
    lab.document.dialogs.pop(0)
    request.then(path)


def _read_folder(listing: _Listing, request: FileRequest) -> None:
    listing.key, listing.entries, listing.trouble = (id(request), request.folder), [], ""
    try:
        names = [name for name in os.listdir(request.folder) if not name.startswith(".")]
    except OSError as error:
        listing.trouble = f"This folder cannot be read: {error.strerror}"
        return
    entries = ((not os.path.isdir(request.folder / name), name) for name in sorted(names, key=str.casefold))
    wanted = (entry for entry in entries if not entry[0] or entry[1].lower().endswith(request.suffixes))
    listing.entries = sorted(wanted, key=lambda entry: entry[0])
