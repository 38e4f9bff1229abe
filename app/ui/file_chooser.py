"""The file chooser: ImFileDialog, from imgui-bundle. It is drawn by ImGui, so it needs no program of the desktop's."""

import os
from functools import cache
from pathlib import Path

from imgui_bundle import hello_imgui, im_file_dialog, imgui, immapp

from ...sim.base.text import printable
from ..documents.dialogs import Dialogs, FileRequest
from ..view.notices import Notices

_KEY = "file chooser"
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


def close() -> None:
    """Call it before OpenGL's context goes. The dialog lasts as long as the process, and its icons must not."""
    im_file_dialog.FileDialog.instance().close()


def draw(request: FileRequest, dialogs: Dialogs, notices: Notices) -> None:
    dialog, opening = im_file_dialog.FileDialog.instance(), _open(request)
    view, size = imgui.get_main_viewport(), imgui.get_font_size()
    imgui.set_next_window_pos(view.get_center(), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((min(_SIZE[0] * size, view.size.x), min(_SIZE[1] * size, view.size.y)))
    # Its right-click menu is kept shut, because "New file" there empties an existing file without asking.
    lock = imgui.internal.InputFlagsPrivate_.lock_this_frame.value
    imgui.internal.set_key_owner(imgui.Key.mouse_right, imgui.get_id(_KEY), lock)
    done = dialog.is_done(_KEY)
    if opening:
        _start_typing(request.name or "")
    if not done:
        return
    try:
        path = Path(os.path.normpath(dialog.get_result().path())) if dialog.has_result() else None
    except UnicodeDecodeError:
        notices.say("That path is not valid Unicode. Rename the file, or name it on the command line.", "error")
        path = None
    dialog.close()
    if path and os.path.isdir(path):  # a typed folder is entered, where the library would return it
        dialogs.waiting[0] = request._replace(folder=path)
    else:
        dialogs.choose_file(path)


def _open(request: FileRequest) -> bool:
    """Returns False if the dialog is open already."""
    dialog = im_file_dialog.FileDialog.instance()
    suffixes = ",".join(spelling for suffix in request.suffixes for spelling in (suffix, suffix.upper()))
    kinds = f"{' '.join(f'*{suffix}' for suffix in request.suffixes)}{{{suffixes}}},.*"
    folder = next(str(each) for each in (request.folder, *request.folder.parents) if printable(str(each)) == str(each))
    if request.name is None:
        return dialog.open(_KEY, request.title, kinds, False, folder)
    return dialog.save(_KEY, request.title, kinds, folder)


def _start_typing(suggestion: str) -> None:
    """Puts the keyboard's focus in the field for the file's name. The library has no setter for it, so it is typed."""
    window = imgui.internal.find_window_by_name(f"###{_KEY}")
    imgui.internal.activate_item_by_id(window.get_id("##file_input"))
    imgui.get_current_context().nav_next_activate_flags = imgui.internal.ActivateFlags_.prefer_input.value
    imgui.get_io().add_input_characters_utf8(printable(suggestion))
