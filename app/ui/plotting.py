"""The look of a small ImPlot plot."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui, implot

from ..view.theme import Theme, faded
from .style import packed

X, Y = implot.ImAxis_.x1.value, implot.ImAxis_.y1.value
_PLAIN = implot.Flags_.no_title | implot.Flags_.no_menus | implot.Flags_.no_box_select | implot.Flags_.no_frame


@contextmanager
def small_plot(name: str, size: tuple[float, float], theme: Theme, flags: int = 0) -> Iterator[bool]:
    """Gives whether the plot is visible, and so whether to draw in it."""
    colors = {
        implot.Col_.plot_bg: 0,
        implot.Col_.plot_border: packed(theme.field),
        implot.Col_.legend_bg: packed(faded(theme.panel, 0.75)),
    }
    for part, color in colors.items():
        implot.push_style_color(part, color)
    implot.push_style_var(implot.StyleVar_.plot_padding, ImVec2(2, 2))
    implot.push_style_var(implot.StyleVar_.plot_min_size, ImVec2(40, 40))
    implot.push_style_var(implot.StyleVar_.fit_padding, ImVec2(0.06, 0.15))
    implot.push_style_var(implot.StyleVar_.minor_alpha, 0.0)
    imgui.push_font(None, 13)
    visible = implot.begin_plot(f"##{name}", size, _PLAIN | implot.Flags_.no_mouse_text | flags)
    yield visible
    if visible:
        implot.end_plot()
    imgui.pop_font()
    implot.pop_style_var(4)
    implot.pop_style_color(len(colors))
