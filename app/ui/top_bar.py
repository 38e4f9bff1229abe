"""The bar along the top: the menus, the transport, and how fast the run is going."""

import math

from imgui_bundle import imgui

from ..lab.keymap import KEYS
from ..lab.lab import Lab
from ..lab.playback import FASTEST, SLOWEST
from ..overlays import OVERLAYS
from ..renderer.quality import LEVELS
from ..view.theme import THEMES
from . import style
from .file_menus import edit_menu, file_menu
from .panels.table import PANELS, is_open
from .widgets import literal, slider, text, tooltip


def draw(lab: Lab) -> None:
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (7, 9))
    shown = imgui.begin_main_menu_bar()
    imgui.pop_style_var()
    if not shown:
        return
    for title, menu in MENUS:
        if imgui.begin_menu(title):
            menu(lab)
            imgui.end_menu()
        imgui.dummy((2, 0))
    imgui.dummy((14, 0))
    _transport(lab)
    imgui.end_main_menu_bar()


def _scenes_menu(lab: Lab) -> None:
    from ...sim.scene.bundled import bundled_scenes

    if imgui.menu_item("Gallery and lessons…", "Ctrl+G", False)[0]:
        lab.panels["Gallery"] = True
    imgui.separator()
    for name, file in bundled_scenes().items():
        if imgui.menu_item(literal(name), "", file == lab.sim.project.scene_file, lab.progress is None)[0]:
            lab.document.switch(lambda name=name: lab.document.with_plugins(name))


def _view_menu(lab: Lab) -> None:
    for overlay in OVERLAYS:
        if imgui.menu_item(overlay.label, overlay.key, overlay.name in lab.overlays)[0]:
            lab.overlays ^= {overlay.name}
    imgui.set_next_item_width(14 * imgui.get_font_size())
    changed, power = slider("force zoom", math.log10(lab.force_zoom), -2, 2, f"force arrows {lab.force_zoom:.2g}×")
    if changed:
        lab.force_zoom = 10 ** round(power, 1)
    imgui.separator()
    for name in THEMES:
        if imgui.menu_item(f"{name.title()} theme", "" if name == lab.theme_name else "L", name == lab.theme_name)[0]:
            lab.theme_name = name
    if imgui.begin_menu("Quality"):
        for name in ("auto", *(level.name for level in LEVELS)):
            if imgui.menu_item(name.title(), "", name == lab.quality)[0]:
                lab.quality = name
        imgui.end_menu()
    for key in KEYS:
        if key.group == "Presenting" and "Page" not in key.chord and imgui.menu_item(key.label, key.chord, False)[0]:
            key.action(lab)
    if imgui.menu_item("Opening view", "Home", False)[0]:
        lab.frame_scene()


def _panels_menu(lab: Lab) -> None:
    for panel in PANELS:
        clicked, shown = imgui.menu_item(panel.title, "F1" if panel.title == "Keys" else "", is_open(lab, panel))
        if clicked:
            lab.panels[panel.title], lab.raised = shown, panel.title


MENUS = (
    ("File", file_menu),
    ("Edit", edit_menu),
    ("Scenes", _scenes_menu),
    ("View", _view_menu),
    ("Panels", _panels_menu),
)


def _transport(lab: Lab) -> None:
    playback, size, top = lab.playback, imgui.get_font_size(), 5

    def lowered() -> None:  # menus are as tall as the bar, and these are not
        imgui.set_cursor_pos_y(top)

    for label, tip, action in (
        (f"{style.PLAY if playback.paused else style.PAUSE}###pause", "Pause or run (Space)", lab.toggle_pause),
        (f"{style.STEP}###step", f"One step of {lab.scene.world.step * 1e3:g} ms (.)", lab.single_step),
        (f"{style.RESET}###reset", "Start over, keeping edits (R)", lab.reset),
    ):
        lowered()
        if imgui.button(label, (2.4 * size, 0)):
            action()
        tooltip(tip)
    lowered()
    imgui.set_next_item_width(11 * size)
    limits = math.log10(SLOWEST), math.log10(FASTEST)
    changed, power = slider("playback speed", math.log10(playback.speed), *limits, f"speed {playback.speed:.3g}×")
    tooltip("Simulated seconds in each real second (- and =; 0 for real time)")
    if changed:
        playback.speed = 1.0 if abs(power) < 0.08 else float(f"{10**power:.1g}")
    start = imgui.get_cursor_pos_x() + size / 2
    imgui.set_cursor_pos_x(start)
    text(f"t = {lab.sim.time:.3f} s", bold=True)
    imgui.set_cursor_pos_x(start + 7.5 * size)
    behind = 0 < playback.ratio < 0.9 * playback.speed
    achieved = (
        "paused"
        if playback.paused
        else f"{playback.ratio:.3g}× real time"
        if playback.ratio < 0.1
        else f"{playback.ratio:.2f}× real time"
    )
    text(achieved, lab.theme.warning if behind else lab.theme.muted)
    tooltip("The speed achieved. A heavy scene slows down; its step never changes.")
    if lab.history.in_past:
        text("  replay", lab.theme.accent)
        tooltip("This is the run's past. An edit here starts a new run, and End goes back to the present.")
    if lab.document.unsaved:
        text("  unsaved", lab.theme.warning)
        tooltip("Ctrl+S saves your edits")
    if lab.sim.missed_steps:
        text(f"  {lab.sim.missed_steps} inexact steps", lab.theme.warning)
        tooltip("Steps in which the solver stopped before it reached world.tolerance")
    imgui.set_cursor_pos_x(max(imgui.get_cursor_pos_x(), imgui.get_window_width() - 4.4 * size))
    text("F1: keys", lab.theme.muted)
