"""Levels of picture quality, and the choice among them by frame time."""

import statistics
from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    resolution: float  # share of the view's pixels, each way
    samples: int  # for anti-aliasing
    shadow_size: int
    shadow_taps: int  # lookups each way, for a shadow's soft edge
    bodies_only: bool = False  # multisample only a rectangle round the bodies, as software GL is slow at it


LEVELS = (
    Quality("lowest", 0.6, 0, 512, 1),
    Quality("low", 1.0, 0, 1024, 1),
    Quality("medium", 1.0, 0, 1024, 2),
    Quality("high", 1.0, 4, 1024, 2, bodies_only=True),
    Quality("best", 1.0, 4, 2048, 4),
)
BEST = LEVELS[-1]

SLOW = 1 / 31  # s a frame; slower than this, quality drops
_CRAWL = 1 / 20  # s a frame; the resolution is lowered only when it is slower than this
_QUICK = 1 / 42  # s a frame; quicker than this, the next higher level is tried
_WINDOW = 12  # frames behind each decision; their median ignores a hiccup, such as a shader being compiled
_PATIENCE = 40  # decisions before a level that was too slow is tried again; it doubles each time


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in ("llvmpipe", "softpipe", "swiftshader", "software", "basic render"))


class AutomaticQuality:
    def __init__(self, renderer: str) -> None:
        self._level = 3 if is_software(renderer) else len(LEVELS) - 1
        self._times: list[float] = []
        self._wait, self._patience, self._trying = 0, _PATIENCE, False

    @property
    def quality(self) -> Quality:
        return LEVELS[self._level]

    def record(self, seconds: float) -> None:
        """Takes the time that one frame took to draw."""
        self._times.append(seconds)
        if len(self._times) < _WINDOW and not (len(self._times) >= 4 and min(self._times) > 3 * SLOW):
            return
        typical, self._times = statistics.median(self._times), []
        self._wait -= 1
        tried, self._trying = self._trying, False
        if typical > (SLOW if self._level > 1 else _CRAWL) and self._level > 0:
            self._level -= 1
            self._wait = self._patience if tried else _PATIENCE // 4
            self._patience *= 2 if tried else 1
        elif typical < (SLOW, 0.8 * SLOW, _QUICK)[min(self._level, 2)] and self._wait <= 0 and self.quality is not BEST:
            self._level += 1
            self._trying = True
