"""The cube in the view's corner. It turns with the camera, and a click on a face looks at that side of the scene."""

import numpy as np
from imgui_bundle import ImVec2, ImVec2Like, imgui

from ..view.camera import Camera, view_axes
from ..view.theme import Theme, faded
from ..view.viewport import SIDES, Viewport
from .style import packed
from .widgets import tooltip

WIDTH = 104  # pixels that it takes from the view's right edge
_HALF = 25.0  # pixels; half of an edge
_SQUARE = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
_PERSPECTIVE, _FRAME = "\uf1b2", "\uf065"  # Font Awesome


def draw(viewport: Viewport, camera: Camera, theme: Theme) -> None:
    """Call it inside the view's window, before the view's own button."""
    corner, canvas = imgui.get_window_pos(), imgui.get_window_draw_list()
    middle = np.array([corner.x + camera.size[0] - WIDTH / 2, corner.y + WIDTH / 2])
    mouse, pointed = np.array([*imgui.get_io().mouse_pos]), None
    imgui.set_cursor_screen_pos(ImVec2(*middle - 1.6 * _HALF))
    clicked = imgui.invisible_button("view cube", (3.2 * _HALF, 3.2 * _HALF))
    hovered, dragged = imgui.is_item_hovered(), any(imgui.get_mouse_drag_delta(0, 4))
    if dragged and imgui.is_item_active():
        viewport.orbit(-imgui.get_io().mouse_delta.x, imgui.get_io().mouse_delta.y)
    tooltip("Click a face to look straight at it, without perspective. Click again for the next side. Drag to orbit.")
    imgui.push_font(None, 13)
    for side, angles in SIDES.items():
        right, up, forward = view_axes(*angles)
        if (facing := float(forward @ camera.axes[2])) < 0.03:
            continue
        across, upward, inward = (_HALF * (camera.axes[:2] @ axis) * (1, -1) for axis in (right, up, forward))
        centre, edges = middle - inward, np.array([across, upward])
        if under := hovered and abs(np.linalg.solve(edges.T, mouse - centre)).max() <= 1:
            pointed = side, facing
        points: list[ImVec2Like] = [ImVec2(*point) for point in centre + _SQUARE @ edges]
        canvas.add_convex_poly_filled(points, packed(faded(theme.accent, 0.7) if under else faded(theme.field, 0.9)))
        for start, end in zip(points, points[1:] + points[:1], strict=True):
            canvas.add_line(start, end, packed(theme.muted))
        if facing > 0.3:
            size = imgui.calc_text_size(side)
            canvas.add_text(
                ImVec2(*np.round(centre - (size.x / 2, size.y / 2))),
                packed(faded(theme.text, min(1, 1.5 * facing))),
                side,
            )
    imgui.pop_font()
    if clicked and pointed and not dragged:
        side, facing = pointed
        following = {"Front": "Right", "Right": "Top"}.get(side, "Front")
        viewport.look_at(following if camera.flat and facing > 0.999 else side)
    for place, (label, tip, action) in enumerate((
        (f"{_PERSPECTIVE}##perspective", "With or without perspective (O)", viewport.toggle_perspective),
        (f"{_FRAME}##frame", "Frame the selection, or else all (J, Shift+J)", viewport.frame_selection),
    )):  # fmt: skip
        imgui.set_cursor_screen_pos((middle[0] - 31 + 32 * place, middle[1] + WIDTH / 2 - 6))
        if imgui.button(label, (30, 0)):
            action()
        tooltip(tip)
    imgui.set_cursor_pos((0, 0))
