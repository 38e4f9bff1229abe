"""The file chooser: ImFileDialog, from imgui-bundle. It is drawn by ImGui, so it needs no program of the desktop's."""

import os
from functools import cache
from pathlib import Path

from imgui_bundle import hello_imgui, im_file_dialog, imgui, immapp

from ...sim.base.text import printable
from ..documents.dialogs import Dialogs, FileRequest
from ..view.notices import Notices

_KEY = "file chooser"
_ICONS = 2  # the view to start in; the table of details shows a nonsensical size for each folder
_SIZE = 54, 32  # font sizes


@cache
def load_library() -> None:
    """Call it before ImGui's context is made, with OpenGL's already current.

    ImFileDialog needs a function that makes its icons' textures, and only imgui-bundle's own main loop installs one.
    So that loop is set up without a window, and taken down again.
    """
    loop = hello_imgui.RunnerParams()
    loop.platform_backend_type = hello_imgui.PlatformBackendType.null
    loop.renderer_backend_type = hello_imgui.RendererBackendType.null
    loop.ini_disable = True
    immapp.manual_render.setup_from_runner_params(loop)
    immapp.manual_render.tear_down()
    hello_imgui.init_gl_loader()
    im_file_dialog.FileDialog.instance().set_zoom(_ICONS)


def close() -> None:
    """Call it before OpenGL's context goes. The dialog lasts as long as the process, and its icons must not."""
    im_file_dialog.FileDialog.instance().close()


class FileChooser:
    def __init__(self) -> None:
        self._suggestion = ""  # a name that waits for its field to take the focus
        self._typed = False  # whether it has just been typed, and is yet to be selected

    def draw(self, request: FileRequest, dialogs: Dialogs, notices: Notices) -> None:
        dialog, opening = im_file_dialog.FileDialog.instance(), _open(request)
        view, size = imgui.get_main_viewport(), imgui.get_font_size()
        imgui.set_next_window_pos(view.get_center(), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size((min(_SIZE[0] * size, view.size.x), min(_SIZE[1] * size, view.size.y)))
        # Its right-click menu is kept shut, because "New file" there empties an existing file without asking.
        lock = imgui.internal.InputFlagsPrivate_.lock_this_frame.value
        imgui.internal.set_key_owner(imgui.Key.mouse_right, imgui.get_id(_KEY), lock)
        if not dialog.is_done(_KEY):
            self._fill_in_name(request, opening)
            return
        try:
            path = Path(os.path.normpath(dialog.get_result().path())) if dialog.has_result() else None
        except UnicodeDecodeError:
            notices.say("That path is not valid Unicode. Rename the file, or name it on the command line.", "error")
            path = None
        dialog.close()
        if path and os.path.isdir(path):  # the library returns a folder whose name is typed; it is entered instead
            dialogs.waiting[0] = request._replace(folder=path)
        else:
            dialogs.choose_file(path)

    def _fill_in_name(self, request: FileRequest, opening: bool) -> None:
        """The library cannot be given a name, so its field gets the focus and the suggestion is typed into it."""
        field = imgui.internal.find_window_by_name(f"###{_KEY}").get_id("##file_input")
        if opening:
            imgui.internal.activate_item_by_id(field)
            imgui.get_current_context().nav_next_activate_flags = imgui.internal.ActivateFlags_.prefer_input.value
            self._suggestion, self._typed = printable(request.name or ""), False
        elif self._suggestion and imgui.internal.get_active_id() == field:
            imgui.get_io().add_input_characters_utf8(self._suggestion)
            self._suggestion, self._typed = "", True
        elif self._typed and (state := imgui.internal.get_input_text_state(field)) and state.text_len:
            state.select_all()  # so that typing replaces it
            self._typed = False


def _open(request: FileRequest) -> bool:
    """Returns False if the dialog is open already."""
    dialog = im_file_dialog.FileDialog.instance()
    suffixes = ",".join(spelling for suffix in request.suffixes for spelling in (suffix, suffix.upper()))
    kinds = f"{' '.join(f'*{suffix}' for suffix in request.suffixes)}{{{suffixes}}},.*"
    folder = next(str(each) for each in (request.folder, *request.folder.parents) if printable(str(each)) == str(each))
    if request.name is None:
        return dialog.open(_KEY, request.title, kinds, False, folder)
    return dialog.save(_KEY, request.title, kinds, folder)
