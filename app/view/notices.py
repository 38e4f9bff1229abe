"""The message that is shown at the bottom of the view for a few seconds."""

from dataclasses import dataclass
from typing import Literal

from ...sim.base.text import printable

Level = Literal["info", "warning", "error"]


@dataclass
class Notice:
    text: str
    level: Level
    seconds_left: float = 0.0


class Notices:
    """There is one notice at a time: a new one replaces the last."""

    def __init__(self) -> None:
        self.current: Notice | None = None

    def say(self, text: str, level: Level = "info", seconds: float = 0) -> None:
        self.current = Notice(printable(text), level, seconds or (3.0 if level == "info" else 8.0))

    def clear(self) -> None:
        self.current = None

    def clear_error(self) -> None:
        if self.current and self.current.level == "error":
            self.current = None

    def update(self, seconds: float) -> None:
        if self.current:
            self.current.seconds_left -= seconds
            if self.current.seconds_left <= 0:
                self.current = None
