"""The widgets that edit one value of the scene or its rules. Each hands the new value straight to the Editor."""

import math
from collections.abc import Callable

from imgui_bundle import imgui

from ...sim.expressions.units import amount, typed_in, unit_named, written
from ...sim.project.tunables import Tunable
from ...sim.project.tuning import with_tuned
from ..lab.editor import Editor
from ..view.labels import readable
from .widgets import entry, literal, row_label, slider, tooltip

_FIELD_WIDTH = 5.6  # font sizes

Convert = Callable[[float | str], float | str]  # from what a row shows to what its path holds


def tunable_row(editor: Editor, tunable: Tunable, label: str = "", convert: Convert = lambda value: value) -> None:
    """A slider with a field that shows its value and takes another, or a checkbox."""
    if not imgui.is_rect_visible((1, imgui.get_frame_height())):
        imgui.dummy((1, imgui.get_frame_height()))
        return
    label, tip, unit = label or readable(tunable.label), f"{tunable.doc}\n{tunable.path}".strip(), tunable.shown_unit
    if isinstance(tunable.value, bool):
        changed, value = imgui.checkbox(f"{literal(label)}##{literal(tunable.path)}", tunable.value)
        tooltip(tip)
        if changed:
            editor.set(tunable.path, value)
        return
    row_label(label, tip)
    shown = "" if math.isnan(tunable.value) else amount(tunable.value, unit)
    field = max(_FIELD_WIDTH * imgui.get_font_size(), imgui.calc_text_size(shown).x + imgui.get_font_size())
    imgui.set_next_item_width(-field - imgui.get_style().item_spacing.x)
    tunable_slider(editor, tunable, "" if shown else "unset", convert)
    tooltip(tip)
    imgui.same_line()
    imgui.set_next_item_width(field)
    typed = entry(f"{literal(tunable.path)} typed", shown)
    tooltip(typing_hint(unit))
    if typed is not None:
        editor.change(lambda project: with_tuned(project, tunable.path, convert(typed_in(typed, unit))))


def typing_hint(unit: str) -> str:
    if unit == "deg":
        return "Type degrees, or add rad: 60, 1.05 rad, pi/3"
    return f"Type a number{f' in {unit}' if unit else ''}, or a sum such as 2*pi*20"


def tunable_slider(editor: Editor, tunable: Tunable, shown: str, convert: Convert = lambda value: value) -> None:
    """It moves in round numbers of the unit that is shown."""
    unit, size = tunable.shown_unit, unit_named(tunable.shown_unit).size
    value, low, high = tunable.value / size, tunable.low / size, tunable.high / size
    logarithmic = low > 0 and high >= 100 * low
    ends = (math.log10(low), math.log10(high)) if logarithmic else (low, high)
    place = ends[0] if math.isnan(value) else math.log10(value) if logarithmic else min(value, high)
    changed, place = slider(literal(tunable.path), place, *ends, shown.replace("%", "%%"))
    if changed:
        value = 10**place if logarithmic else place
        if tunable.whole or (tunable.unit == "rad" and high - low > 20):
            value = min(max(round(value), math.ceil(low - 1e-9)), math.floor(high + 1e-9))
        else:
            value = min(max(float(f"{value:.3g}"), low), high)
        moved = convert(value if size == 1 else written(value, unit))
        editor.change(lambda project: with_tuned(project, tunable.path, moved))
