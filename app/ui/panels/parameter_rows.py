"""A contact type's parameters, in the Contacts panel."""

import math

from imgui_bundle import imgui

from ....sim.engine.model_runner import slowness_of
from ....sim.pcm.rules import ContactType
from ...lab.lab import Lab
from ..widgets import LABEL_WIDTH, Tunables, literal, text, tooltip, tunable_row


def parameter_rows(lab: Lab, kind: ContactType) -> None:
    """An optional parameter is set by its slider or its field, and unset by the cross that then appears."""
    if notice := slowness_of(kind.model):
        text("Runs as plain Python, which is slower", lab.theme.warning)
        tooltip(str(notice))
    for tunable in lab.part(Tunables).groups(lab).get(f"pcm.{kind.name}", ()):
        left = imgui.get_cursor_pos_x()
        tunable_row(lab, tunable)
        if math.isnan(kind.model.parameters[tunable.label].default) and not math.isnan(tunable.value):
            imgui.same_line(left + (LABEL_WIDTH - 1.3) * imgui.get_font_size())
            imgui.push_style_color(imgui.Col_.button, 0)
            imgui.push_style_var(imgui.StyleVar_.frame_padding, (3, imgui.get_style().frame_padding.y))
            if imgui.button(f"×##{literal(tunable.path)} unset"):
                lab.set(tunable.path, None)
            imgui.pop_style_var()
            imgui.pop_style_color()
            tooltip(f"Unset {tunable.label}")
