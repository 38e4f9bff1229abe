"""The user's choices of what is drawn and how. They last from one scene to the next."""

from dataclasses import dataclass

from .theme import THEMES, Theme

_TEXT_ZOOMS = 0.6, 3.0  # the least and the most


@dataclass
class ViewOptions:
    overlays: set[str]  # the names of those that are switched on
    theme_name: str = "dark"
    quality: str = "auto"
    force_zoom: float = 1.0  # multiplies the length of force arrows
    text_zoom: float = 1.0  # multiplies the display's own scale
    presenting: bool = False  # full screen, with only the caption and its sliders
    key_hints: bool = True  # off in a video, where no one can press a key

    @property
    def theme(self) -> Theme:
        return THEMES[self.theme_name]

    def toggle_overlay(self, name: str) -> None:
        self.overlays ^= {name}

    def toggle_theme(self) -> None:
        self.theme_name = "light" if self.theme_name == "dark" else "dark"

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting

    def scale_text(self, factor: float) -> None:
        self.text_zoom = round(min(max(self.text_zoom * factor, _TEXT_ZOOMS[0]), _TEXT_ZOOMS[1]), 6)
