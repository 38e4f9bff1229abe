"""Small pictures of scenes for the gallery, kept in the user's cache folder. A process of their own draws them."""

import hashlib
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from ...sim.base.user_dirs import cache_folder

_WORKER = "pcmlab.app.shell.thumbnails"
SIZE = 448, 252


def thumbnail_file(scene: Path, theme: str) -> Path:
    """Its name changes with the scene's text, the theme and pcmlab's version."""
    digest = hashlib.sha256(f"{version('pcmlab')} {theme} {SIZE}".encode() + scene.read_bytes()).hexdigest()
    return cache_folder() / "thumbnails" / f"{digest[:32]}.png"


def start_drawing(scenes: Iterable[Path], theme: str) -> "subprocess.Popen[bytes]":
    """Returns at once. Each file appears only when it is complete."""
    command = [sys.executable, "-P", "-m", _WORKER, theme, *map(str, scenes)]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
