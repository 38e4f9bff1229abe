"""Charts side by side, on the timeline's clock."""

import math
from pathlib import Path

import numpy as np
from imgui_bundle import ImVec4, imgui, implot

from ....sim.base.atomic_write import free_path
from ....sim.base.errors import InputError
from ....sim.history.charts import ALL, CHARTS, QUANTITY, Line, Window
from ...documents.dialogs import Dialogs
from ...documents.document import Document
from ...lab.plots import Plot, Plots
from ...lab.timeline import Timeline
from ...view.notices import Notices
from ...view.scene_bounds import round_number
from ...view.theme import Theme, faded
from ..style import packed
from ..widgets import choice, entry, literal, text, tooltip

_MOST = 4  # plots
_POINTS = 1200  # of a line
_X, _Y = implot.ImAxis_.x1.value, implot.ImAxis_.y1.value


def draw(
    timeline: Timeline, plots: Plots, document: Document, dialogs: Dialogs, notices: Notices, theme: Theme
) -> None:
    if not plots.shown:
        plots.choose_defaults()
    size, gap, room = imgui.get_font_size(), imgui.get_style().item_spacing.x, imgui.get_content_region_avail()
    width = max((room.x - 3 * size) / len(plots.shown) - gap, 8 * size)
    window = plots.window()
    for index, plot in enumerate([*plots.shown]):
        imgui.push_id(index)
        imgui.begin_group()
        _choices(plots, plot, width, index, notices)
        draw_plot(timeline, plots, theme, plot, width, window)
        imgui.end_group()
        imgui.pop_id()
        imgui.same_line()
    imgui.begin_group()
    if imgui.button("+###add plot", (3 * size, 0)) and len(plots.shown) < _MOST:
        plots.shown.append(Plot("Position"))
    tooltip("Another plot")
    if imgui.button("CSV", (3 * size, 0)):
        _choose_export(plots, document, dialogs, notices, [*plots.shown])
    tooltip("Export these plots, over the whole run")
    imgui.end_group()


def _choose_export(plots: Plots, document: Document, dialogs: Dialogs, notices: Notices, shown: list[Plot]) -> None:
    def write(file: Path) -> None:
        try:
            plots.export(shown, file)
        except InputError as error:
            notices.say(str(error), "error")
        else:
            notices.say(f"Wrote {file}")

    def chosen(file: Path) -> None:
        if file.exists():
            dialogs.ask(f"{file.name} already exists.", {"Overwrite": lambda: write(file), "Cancel": lambda: None})
        else:
            write(file)

    suggestion = free_path(document.folder / f"{plots.sim.project.scene_file.stem}.csv")
    dialogs.ask_file_to_write("Export", suggestion, chosen)


def _choices(plots: Plots, plot: Plot, width: float, index: int, notices: Notices) -> None:
    size = imgui.get_font_size()
    imgui.set_next_item_width(min(9.5 * size, 0.45 * width))
    if title := choice(f"chart {index}", plot.chart, lambda: [*CHARTS]):
        plot.chart, plot.subject = title, None
    imgui.same_line()
    imgui.set_next_item_width(min(11 * size, 0.55 * width - 3 * size))
    subjects = lambda: [name or "(all)" for name in plots.subjects(plot)]  # noqa: E731
    if plot.chart == QUANTITY:
        _quantity_entry(plots, plot, index, notices)
    elif subject := choice(f"subject {index}", plots.subject_of(plot) or "(all)", subjects):
        plot.subject = ALL if subject == "(all)" else subject
    if len(plots.shown) > 1:
        imgui.same_line()
        if imgui.button("×###close plot"):
            del plots.shown[min(index, len(plots.shown) - 1)]
        tooltip("Close this plot")


def _quantity_entry(plots: Plots, plot: Plot, index: int, notices: Notices) -> None:
    typed = entry(f"quantity {index}", plots.subject_of(plot))
    tooltip("Any quantity, such as Leg.z.max or energy / Leg.mass")
    if typed:
        try:
            plot.subject = plots.sim.quantity_reader.resolve(typed).name
        except InputError as error:
            notices.say(str(error), "error")


def draw_plot(
    timeline: Timeline, plots: Plots, theme: Theme, plot: Plot, width: float, window: tuple[float, float]
) -> None:
    lines, earlier = plots.lines_of(plot, Window(*window, _POINTS))
    names = (
        sorted({line.name for line in (*lines, *earlier)}) if plot.chart != "Energy" else [each.name for each in lines]
    )
    footfall, flags, axis = plot.chart == "Footfall", implot.Flags_, implot.AxisFlags_
    if not names:
        imgui.dummy((width, 8))
        text(f"  No {plot.chart.lower()} in this stretch of the run.", theme.muted)
        return
    for color, value in ((implot.Col_.plot_bg, 0), (implot.Col_.plot_border, packed(theme.field))):
        implot.push_style_color(color, value)
    implot.push_style_color(implot.Col_.legend_bg, packed(faded(theme.panel, 0.75)))
    implot.push_style_var(implot.StyleVar_.plot_padding, imgui.ImVec2(2, 2))
    implot.push_style_var(implot.StyleVar_.plot_min_size, imgui.ImVec2(40, 40))
    implot.push_style_var(implot.StyleVar_.fit_padding, imgui.ImVec2(0, 0.12))
    implot.push_style_var(implot.StyleVar_.minor_alpha, 0.0)
    imgui.push_font(None, 13)
    plain = flags.no_title | flags.no_menus | flags.no_box_select | flags.no_frame
    if implot.begin_plot(
        f"##{plot.chart}", (width, -1), plain | (flags.no_legend | flags.no_mouse_text if footfall else 0)
    ):
        implot.setup_axes(
            "",
            "",
            axis.no_label | axis.no_highlight,
            axis.no_label | axis.no_highlight | (axis.no_grid_lines | axis.invert if footfall else axis.auto_fit),
        )
        implot.setup_axis_limits(_X, *window, implot.Cond_.always)
        implot.setup_axis_format(_X, "%g s")
        every = round_number(plots.span * 170 / width)
        ticks = np.arange(math.ceil(window[0] / every), window[1] / every) * every
        implot.setup_axis_ticks(_X, ticks.tolist(), [f"{tick:.9g} s" for tick in ticks])
        if footfall:
            _footfall(plots, names, lines, earlier)
        else:
            unit = plots.unit_of(plot)
            implot.setup_axis_format(_Y, "%g°" if unit == "deg" else f"%g {unit}")
            implot.setup_legend(
                implot.Location_.north_west,
                implot.LegendFlags_.outside
                if len(names) > 3
                else implot.LegendFlags_.outside | implot.LegendFlags_.horizontal,
            )
            _curves(plots, theme, names, lines, earlier, both_ways=plot.chart == "Joint effort")
        _cursor(timeline, plots, theme)
        implot.end_plot()
    imgui.pop_font()
    implot.pop_style_var(4)
    implot.pop_style_color(3)


def _curves(
    plots: Plots, theme: Theme, names: list[str], lines: list[Line], earlier: list[Line], both_ways: bool
) -> None:
    for group, alpha, weight in ((earlier, 0.5, 1.0), (lines, 1.0, 2.0)):
        for line in group:
            label, color = literal(line.name), faded(plots.color(names, line.name), alpha)
            if line.limit is not None:
                spec = implot.Spec(line_color=ImVec4(*faded(theme.muted, alpha)))
                for sign in (1, -1) if both_ways else (1,):
                    implot.plot_line("limit", line.times, sign * line.limit, spec)
            implot.plot_line(label, line.times, line.values, implot.Spec(line_color=ImVec4(*color), line_weight=weight))


def _footfall(plots: Plots, names: list[str], lines: list[Line], earlier: list[Line]) -> None:
    """A thick bar holds, and a thin one only touches. The earlier run's bars lie below."""
    implot.setup_axis_limits(_Y, -0.6, len(names) - 0.4, implot.Cond_.always)
    implot.setup_axis_ticks(_Y, [*map(float, range(len(names)))], [*map(literal, names)])
    implot.push_plot_clip_rect()
    canvas = implot.get_plot_draw_list()
    for group, offset, scale, alpha in ((earlier, 0.32, 0.4, 0.45), (lines, -0.1 if earlier else 0.0, 1.0, 1.0)):
        for line in group:
            row, color = names.index(line.name) + offset, faded(plots.color(names, line.name), alpha)
            for state, half in ((0, 0.08 * scale), (1, 0.27 * scale)):
                edges = np.flatnonzero(np.diff(line.values == state, prepend=False, append=False))
                for began, ended in line.times[edges.clip(0, len(line.times) - 1)].reshape(-1, 2).tolist():
                    low, high = implot.plot_to_pixels(began, row - half), implot.plot_to_pixels(ended, row + half)
                    canvas.add_rect_filled(low, (max(high.x, low.x + 1), max(high.y, low.y + 1)), packed(color))
    implot.pop_plot_clip_rect()


def _cursor(timeline: Timeline, plots: Plots, theme: Theme) -> None:
    """Dragging in a plot moves the timeline, and the wheel zooms."""
    corner, size, io = implot.get_plot_pos(), implot.get_plot_size(), imgui.get_io()
    x = implot.plot_to_pixels(plots.sim.time, 0).x
    implot.get_plot_draw_list().add_line((x, corner.y), (x, corner.y + size.y), packed(theme.text))
    if implot.is_plot_hovered():
        if imgui.is_mouse_clicked(0) or (imgui.is_mouse_down(0) and io.mouse_delta.x):
            timeline.go_to(implot.get_plot_mouse_pos().x)
        if io.mouse_wheel:
            plots.zoom(0.8**io.mouse_wheel)
