"""The bundled scenes and lessons as cards to click, each with a picture and a line on what it shows."""

import subprocess
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from imgui_bundle import imgui

from ....sim.scene.bundled import bundled_scenes
from ...export import thumbnail_cache
from ...lab.panel_states import PanelStates
from ...lessons.bundled import bundled_lessons, find_scene_beside
from ...renderer.imgui_pass import Picture
from ...view.options import ViewOptions
from ...view.theme import Theme
from ..style import bold_font, packed
from ..widgets import heading, tooltip

_WIDTH, _COLUMNS, _PAD = 224, 5, 6  # pixels, and the most cards in a row
_HEIGHT = _WIDTH * thumbnail_cache.SIZE[1] // thumbnail_cache.SIZE[0]
_TEXT_SIZE, _LINES = 14, 3


@dataclass
class _Card:
    name: str
    file: Path
    title: str
    description: str
    scene: Path
    thumbnail: Path
    picture: Picture | None = None

    def look_for_picture(self) -> None:
        from PIL import Image

        if self.picture is None and self.thumbnail.exists():
            try:
                with Image.open(self.thumbnail) as image:
                    self.picture = Picture(image.size, image.convert("RGBA").tobytes())
            except (OSError, SyntaxError):  # damaged; the next launch draws it again
                self.thumbnail.unlink(missing_ok=True)


class _Catalogue:
    """The cards of one theme, by section. Making it starts a process that draws any missing pictures."""

    def __init__(self, theme: str) -> None:
        self.cards = {
            title: [_card(name, file, theme) for name, file in files.items()]
            for title, files in (("Lessons", bundled_lessons()), ("Scenes", bundled_scenes()))
        }
        missing = {card.scene: None for cards in self.cards.values() for card in cards if not card.thumbnail.exists()}
        self.drawing: subprocess.Popen[bytes] | None = (
            thumbnail_cache.start_drawing(missing, theme) if missing else None
        )


_catalogue = cache(_Catalogue)


def _card(name: str, file: Path, theme: str) -> _Card:
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    scene = find_scene_beside(data["scene"], file.parent) if "steps" in data else file
    description = " ".join(data.get("description", "").split())
    return _Card(name, file, data.get("title", name), description, scene, thumbnail_cache.thumbnail_file(scene, theme))


def draw(panels: PanelStates, options: ViewOptions, open_file: Callable[[Path], None]) -> None:
    catalogue, room, style = _catalogue(options.theme_name), imgui.get_main_viewport().work_size, imgui.get_style()
    if catalogue.drawing and catalogue.drawing.poll() is not None:
        catalogue.drawing = None
    pitch = _WIDTH + 2 * _PAD + style.item_spacing.x
    columns = max(1, min(_COLUMNS, int((room.x - 50) // pitch)))
    imgui.begin_child("cards", (columns * pitch + style.scrollbar_size, max(100, room.y - 70)))
    for title, cards in catalogue.cards.items():
        heading(title)
        for place, card in enumerate(cards):
            if place % columns:
                imgui.same_line()
            if _draw_card(options.theme, card, bool(catalogue.drawing)):
                panels.chosen["Gallery"] = False
                open_file(card.file)
            tooltip(f"{card.description}\n\npcmlab {'lesson ' * (title == 'Lessons')}{card.name}")
    imgui.end_child()


def _draw_card(theme: Theme, card: _Card, coming: bool) -> bool:
    size = _WIDTH + 2 * _PAD, _HEIGHT + 3 * _PAD + imgui.get_font_size() + _LINES * _TEXT_SIZE + 2
    clicked = imgui.invisible_button(card.name, size)
    if not imgui.is_item_visible():
        return clicked
    card.look_for_picture()
    low, high, canvas = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    if imgui.is_item_hovered():
        canvas.add_rect_filled(low, high, packed(theme.field), 6)
    x, y = low.x + _PAD, low.y + _PAD
    if card.picture:
        canvas.add_image_rounded(
            card.picture.reference, (x, y), (x + _WIDTH, y + _HEIGHT), (0, 0), (1, 1), 0xFFFFFFFF, 4
        )
    else:
        canvas.add_rect_filled((x, y), (x + _WIDTH, y + _HEIGHT), packed(theme.bar), 4)
        canvas.add_text((x + 10, y + 8), packed(theme.muted), "Drawing…" if coming else "No picture")
    y += _HEIGHT + _PAD
    canvas.push_clip_rect(low, high, True)
    canvas.add_text(bold_font(), imgui.get_font_size(), (x, y), packed(theme.text), card.title)
    imgui.push_font(None, _TEXT_SIZE)
    words = line = card.description.split(". ")[0].rstrip(".") + "."
    while imgui.calc_text_size(line, wrap_width=_WIDTH).y > (_LINES + 0.5) * _TEXT_SIZE:
        words = words.rpartition(" ")[0]
        line = words + "…"
    canvas.add_text(imgui.get_font(), _TEXT_SIZE, (x, y + 17), packed(theme.muted), line, _WIDTH)
    imgui.pop_font()
    canvas.pop_clip_rect()
    return clicked
