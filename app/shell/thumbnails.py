"""Draws thumbnails into the cache. `export/thumbnail_cache.py` runs it as a program, with a theme and scene files."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ...sim.base.atomic_write import whole_file
from ...sim.base.errors import InputError
from ..export.thumbnail_cache import SIZE, thumbnail_file


def _draw(theme: str, *scenes: str) -> None:
    """The start poses need no physics, so nothing is compiled."""
    if hasattr(os, "nice"):
        os.nice(5)  # the window comes first
    from ...sim import load
    from ..export.video import write_png
    from ..lab.lab import Lab
    from .offscreen import OffscreenCanvas

    with OffscreenCanvas(SIZE) as canvas:
        for scene in map(Path, scenes):
            with suppress(InputError, OSError):
                lab, path = Lab(load(scene)), thumbnail_file(scene, theme)
                lab.options.theme_name, lab.options.overlays = theme, set()
                lab.notices.clear()
                lab.viewport.boom.zoom(0.9)
                path.parent.mkdir(parents=True, exist_ok=True)
                with whole_file(path) as file:
                    write_png(file, canvas.frame(lab))


if __name__ == "__main__":
    _draw(*sys.argv[1:])
