"""Small pictures of scenes, drawn on this computer by a process of their own and kept in the user's cache folder."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from ...sim.base.atomic_write import whole_file
from ...sim.base.errors import InputError
from ...sim.base.user_dirs import cache_folder

SIZE = 448, 252


def thumbnail_file(scene: Path, theme: str) -> Path:
    """Its name changes with the scene's text, the theme and pcmlab's version."""
    digest = hashlib.sha256(f"{version('pcmlab')} {theme} {SIZE}".encode() + scene.read_bytes()).hexdigest()
    return cache_folder() / "thumbnails" / f"{digest[:32]}.png"


def start_drawing(scenes: Iterable[Path], theme: str) -> "subprocess.Popen[bytes]":
    """Returns at once. Each file appears when it is whole."""
    command = [sys.executable, "-P", "-m", __name__, theme, *map(str, scenes)]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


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
                lab.theme_name, lab.notice, lab.overlays = theme, None, set()
                lab.boom.zoom(0.9)
                path.parent.mkdir(parents=True, exist_ok=True)
                with whole_file(path) as file:
                    write_png(file, canvas.frame(lab))


if __name__ == "__main__":
    _draw(*sys.argv[1:])
