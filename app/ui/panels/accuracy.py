"""The check against a finer run, and the run's warnings. The top bar has a button for each."""

from imgui_bundle import imgui

from ....sim.api.view import RunWarning
from ....sim.verify.rerun import FINER
from ....sim.verify.verdict import PASS, Verdict
from ...lab.accuracy import Accuracy, BackgroundCheck
from ...lab.panel_states import PanelStates
from ...lab.runner import Runner
from ...lab.timeline import Timeline
from ...view.notices import Notices
from ...view.theme import Theme, faded
from ...view.viewport import Viewport
from ..style import packed
from ..widgets import heading, literal, text, tooltip

TITLE = "Accuracy"
_ABOUT = (
    f"Repeats the run so far with steps {FINER} times shorter, in the background, and says how far the result moves."
)
_MOST_LISTED = 100  # bodies for each cause


def draw_buttons(accuracy: Accuracy, runner: Runner, panels: PanelStates, notices: Notices, theme: Theme) -> None:
    """For the top bar. Each brings the panel forward."""
    check, top = accuracy.check, imgui.get_cursor_pos_y() + 5
    running = check is not None and check.running
    imgui.dummy((6, 0))
    imgui.set_cursor_pos_y(top)
    label = f"Checking: {check.progress[0]:.0%}" if check and running else "Check accuracy"
    clicked = imgui.button(f"{label}###check accuracy", (7.6 * imgui.get_font_size(), 0))
    if clicked and not running:
        accuracy.start(runner, notices)
    tooltip(_ABOUT)
    if count := len(accuracy.warnings(runner.history)):
        imgui.set_cursor_pos_y(top)
        imgui.push_style_color(imgui.Col_.text, packed(theme.warning))
        clicked |= imgui.button(f"{count} warning{'s' * (count > 1)}###run warnings")
        imgui.pop_style_color()
        tooltip("Where this run may be wrong")
    if clicked:
        panels.chosen[TITLE], panels.raised = True, TITLE


def draw(
    accuracy: Accuracy, runner: Runner, timeline: Timeline, viewport: Viewport, notices: Notices, theme: Theme
) -> None:
    check = accuracy.check
    if check and check.running:
        _progress(accuracy, check, theme)
    else:
        if imgui.button("Check accuracy###start check"):
            accuracy.start(runner, notices)
        if check and check.verdict:
            imgui.same_line()
            if imgui.button("Clear###clear check"):
                accuracy.dismiss()
            _verdict(check.verdict, check.time, accuracy.is_current(runner.history), theme)
        else:
            text(_ABOUT, theme.muted, wrap=True)
    heading("Warnings")
    if warning := _warnings(accuracy.warnings(runner.history), viewport.selected, theme):
        viewport.selected = warning.body
        timeline.go_to(warning.time)


def _progress(accuracy: Accuracy, check: BackgroundCheck, theme: Theme) -> None:
    if imgui.button("Cancel###cancel check"):
        accuracy.dismiss()
    imgui.same_line()
    imgui.push_style_color(imgui.Col_.plot_histogram, packed(faded(theme.accent, 0.35)))
    imgui.progress_bar(check.progress[0], (-1, 0), check.progress[1])
    imgui.pop_style_color()


def _verdict(verdict: Verdict, time: float, current: bool, theme: Theme) -> None:
    text(f"At t = {time:.3f} s" + ("" if current else " of an earlier run"), theme.muted)
    color = theme.good if verdict.passed else theme.warning if verdict.chaotic else theme.error
    text(verdict.headline, color if current else theme.muted, wrap=True, bold=True)
    for change in verdict.changes:
        text(str(change), None if change.share > PASS else theme.muted, wrap=True)
    for line in verdict.advice:
        text(line, wrap=True)
    if current and verdict.track:
        text("The ghost is the finer run. Rewind to follow it.", theme.muted, wrap=True)


def _warnings(warnings: tuple[RunWarning, ...], selected: str | None, theme: Theme) -> RunWarning | None:
    """Lists them by cause, and gives the one that is clicked."""
    if not warnings:
        text("None in this run.", theme.muted)
    clicked = None
    for group, cause in enumerate(dict.fromkeys(warning.cause for warning in warnings)):
        alike = [warning for warning in warnings if warning.cause == cause]
        text(f"{cause[0].upper()}{cause[1:]}.", theme.warning, wrap=True)
        height = min(len(alike), 4.5) * imgui.get_text_line_height_with_spacing()
        if imgui.begin_child(f"cause {group}", (0, height)):
            for place, warning in enumerate(alike[:_MOST_LISTED]):
                label = f"{warning.time:.3f} s   {literal(warning.body)}###warning {group}.{place}"
                if imgui.selectable(label, warning.body == selected)[0]:
                    clicked = warning
                tooltip("Select this body, and go to that time")
            if len(alike) > _MOST_LISTED:
                text(f"and {len(alike) - _MOST_LISTED} more", theme.muted)
        imgui.end_child()
    return clicked
