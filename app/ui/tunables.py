"""The widgets that edit one value of the scene or its rules. Each hands the new value straight to `Editor.set`."""

import math

from imgui_bundle import imgui

from ...sim.project.tunables import Tunable
from ..lab.editor import Editor
from .widgets import FIELD_WIDTH, entry, literal, row_label, slider, tooltip, typed_angle


def tunable_row(editor: Editor, tunable: Tunable) -> None:
    """A slider and a field for typing, or a checkbox. An angle's slider shows radians, its field degrees."""
    if not imgui.is_rect_visible((1, imgui.get_frame_height())):
        imgui.dummy((1, imgui.get_frame_height()))
        return
    unit = f" ({tunable.unit})" if tunable.unit else ""
    tip = f"{tunable.doc}\n{tunable.path}{unit}".strip()
    if isinstance(tunable.value, bool):
        changed, value = imgui.checkbox(f"{literal(tunable.label)}##{literal(tunable.path)}", tunable.value)
        tooltip(tip)
        if changed:
            editor.set(tunable.path, value)
        return
    row_label(tunable.label, tip)
    field = FIELD_WIDTH * imgui.get_font_size()
    imgui.set_next_item_width(-field - imgui.get_style().item_spacing.x)
    tunable_slider(editor, tunable)
    tooltip(tip)
    imgui.same_line()
    imgui.set_next_item_width(field)
    _field(editor, tunable)


def tunable_slider(editor: Editor, tunable: Tunable, shown: str = "") -> None:
    low, high, unset = tunable.low, tunable.high, math.isnan(tunable.value)
    logarithmic = low > 0 and high >= 100 * low
    if logarithmic:
        low, high = math.log10(low), math.log10(high)
    place = low if unset else math.log10(tunable.value) if logarithmic else min(tunable.value, high)
    shown = (shown or ("unset" if unset else f"{tunable.value:.4g} {tunable.unit}")).replace("%", "%%")
    changed, place = slider(literal(tunable.path), place, low, high, shown)
    if changed:
        value = 10**place if logarithmic else place
        if tunable.unit == "rad" and high - low > 1:
            degrees = min(max(round(math.degrees(value)), math.ceil(math.degrees(low))), math.floor(math.degrees(high)))
            editor.set(tunable.path, f"{degrees} deg")
        else:
            value = min(max(float(f"{value:.3g}"), tunable.low), tunable.high)
            editor.set(tunable.path, round(value) if tunable.whole else value)


def _field(editor: Editor, tunable: Tunable) -> None:
    angle = tunable.unit == "rad"
    shown = f"{math.degrees(tunable.value):.4g}°" if angle else f"{tunable.value:.5g}"
    typed = entry(f"{literal(tunable.path)} typed", "" if math.isnan(tunable.value) else shown)
    tooltip("Type degrees, or add rad: 60, 1.05 rad, pi/3" if angle else "Type a number or a sum, such as 2*pi*20")
    if typed is not None:
        editor.set(tunable.path, typed_angle(typed) if angle else typed)
