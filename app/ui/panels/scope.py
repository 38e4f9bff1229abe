"""Two cycles of the plate and its part, at every step."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import ImVec4, imgui, implot

from ....sim.scene.description import Color, Scene, Shaker
from ....sim.spatial.rotations import Array
from ...lab.playback import Playback
from ...shaker.scope import ALOFT, STUCK, Scope, read_scope
from ...shaker.view import ShakerView
from ...view.theme import AXES, PURPLE, VERMILION, Theme, faded
from ...view.viewport import Viewport
from ..plotting import X, Y, small_plot
from ..style import packed
from ..widgets import text

_BANDS = {STUCK: ("sticks", PURPLE), ALOFT: ("off the plate", VERMILION)}
_FAINT = 0.02  # of a plot's largest line; one that moves less is left out


def wanted(viewport: Viewport, shaker: ShakerView) -> bool:
    """The panel opens by itself for a plate that rocks about one axis, with few parts on it."""
    plate = shaker.plate()
    return plate is not None and isinstance(plate.motion, Shaker) and not viewport.bounds.crowded


def draw(shaker: ShakerView, scene: Scene, playback: Playback, theme: Theme) -> None:
    plate, scope = shaker.plate(), read_scope(shaker, 0 if playback.paused else playback.speed)
    if not (plate and scope):
        words = "Run or step to see the plate's cycles." if plate else "This scene has no vibrating plate."
        text(words, theme.muted)
        return
    plots = [("θ, mrad", scope.turn), ("Plate, mm", scope.shift), ("Plate, mm/s", scope.velocity)]
    plots = [(title, values, "xyz") for title, values in plots if np.ptp(values, axis=0).max() > 1e-12]
    if plate.part is not None and scope.place is not None:
        names = ["xyz"[int(np.argmax(np.abs(axis)))] for axis in plate.axes[:2]]
        several = (np.ptp(scope.place, axis=0) > _FAINT * np.ptp(scope.place, axis=0).max()).sum() != 1
        title = f"{scene.bodies[plate.part].name[:12]}{' moved' if several else ''}, mm"
        plots.append((title, scope.place - several * scope.place[0], "".join(names)))
    shares = [1.0] * (len(plots) - 1) + [1.45]
    room = imgui.get_content_region_avail().x - (len(plots) - 1) * imgui.get_style().item_spacing.x
    for index, (title, values, names) in enumerate(plots):
        of_part = scope.state is not None and index == len(plots) - 1
        imgui.begin_group()
        _plot(theme, scope, title, 1e3 * values, names, room * shares[index] / sum(shares), of_part)
        imgui.end_group()
        imgui.same_line()
    imgui.new_line()


def _caption(words: Sequence[tuple[str, Color | None]]) -> None:
    imgui.push_font(None, 13)
    for index, (word, color) in enumerate(words):
        if index:
            imgui.same_line()
        text(word, color)
    imgui.pop_font()


def _plot(theme: Theme, scope: Scope, title: str, values: Array, names: str, width: float, of_part: bool) -> None:
    spans, times = np.ptp(values, axis=0), 1e3 * (scope.times - scope.times[-1])
    lines = [column for column, span in enumerate(spans) if span >= _FAINT * spans.max()]
    colors = {column: AXES["xyz".index(names[column])] for column in lines}
    states = scope.state if of_part and scope.state is not None else np.zeros(0, int)
    bands = {state: band for state, band in _BANDS.items() if (states == state).any()}
    slips = [("slips", theme.muted)] if sum((states == state).sum() for state in bands) < len(states) else []
    _caption([(title, None), *((names[column], colors[column]) for column in lines), *bands.values(), *slips])
    with small_plot(f"scope {title}", (width, -1), theme, implot.Flags_.no_inputs | implot.Flags_.no_legend) as shown:
        if not shown:
            return
        implot.setup_axes("", "", implot.AxisFlags_.no_label, implot.AxisFlags_.no_label)
        low, high = float(values[:, lines].min()), float(values[:, lines].max())
        margin = max(0.12 * (high - low), 1e-3)
        implot.setup_axis_limits(X, times[0], 0, implot.Cond_.always)
        implot.setup_axis_limits(Y, low - margin, high + margin, implot.Cond_.always)
        span = -float(times[0])
        ticks = [-0.5 * span] if width < 220 else [-0.75 * span, -0.5 * span, -0.25 * span]
        implot.setup_axis_ticks(X, ticks, [f"{tick:.3g} ms" for tick in ticks])
        implot.push_plot_clip_rect()
        for state, (_, color) in bands.items():
            edges = np.flatnonzero(np.diff(states == state, prepend=False, append=False)).reshape(-1, 2)
            for first, end in edges.tolist():
                corners = (times[max(first - 1, 0)], high + margin), (times[end - 1], low - margin)
                top, bottom = (implot.plot_to_pixels(*corner) for corner in corners)
                implot.get_plot_draw_list().add_rect_filled(top, bottom, packed(faded(color, 0.3)))
        implot.pop_plot_clip_rect()
        stride = len(times) // 400 + 1
        for column in lines:
            spec = implot.Spec(line_color=ImVec4(*colors[column]), line_weight=1.8)
            implot.plot_line(names[column], times[::stride].copy(), values[::stride, column].copy(), spec)
