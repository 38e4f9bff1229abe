"""Draws the question or the file chooser that is waiting. It stands in front of everything until it is answered."""

from imgui_bundle import imgui

from ...sim.base.text import printable
from ..documents.dialogs import Dialogs, FileRequest, Question
from ..view.notices import Notices
from .file_chooser import FileChooser

_TITLE = "###question"


def draw_dialogs(dialogs: Dialogs, chooser: FileChooser, notices: Notices, ready: bool) -> None:
    """Until the simulation is `ready`, an answer could not be acted on, so the dialogs wait."""
    dialog = dialogs.waiting[0] if dialogs.waiting and ready else None
    _question(dialog if isinstance(dialog, Question) else None, dialogs)
    if isinstance(dialog, FileRequest):
        chooser.draw(dialog, dialogs, notices)


def _question(question: Question | None, dialogs: Dialogs) -> None:
    if not imgui.is_popup_open(_TITLE):
        if question is None:
            return
        imgui.open_popup(_TITLE)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
    flag = imgui.WindowFlags_
    imgui.push_style_var(imgui.StyleVar_.window_padding, (18, 16))
    shown, _ = imgui.begin_popup_modal(
        _TITLE, None, flag.always_auto_resize | flag.no_title_bar | flag.no_saved_settings
    )
    imgui.pop_style_var()
    if not shown:
        return
    answer = question and _answer(question)
    if answer:
        dialogs.answer(answer)
    if answer or question is None:
        imgui.close_current_popup()
    imgui.end_popup()


def _answer(question: Question) -> str | None:
    """Draws the text and the buttons, and returns the label of one that is pressed."""
    size = imgui.get_font_size()
    imgui.push_text_wrap_pos(28 * size)  # a fixed width, so that the box has its size from the first frame
    imgui.text_unformatted(printable(question.text))
    imgui.pop_text_wrap_pos()
    imgui.dummy((0, 0.5 * size))
    escaped = imgui.is_key_pressed(imgui.Key.escape, False) and not imgui.is_window_appearing()
    chosen = [*question.answers][-1] if escaped else None
    for index, label in enumerate(question.answers):
        if index:
            imgui.same_line()
        if imgui.button(f"{label}##answer", (8 * size, 0)):
            chosen = label
    return chosen
