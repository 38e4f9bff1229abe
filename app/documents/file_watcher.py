"""Detects changed files by polling. A scene has few files, so that is cheap, and it works on every file system."""

import os
from collections.abc import Iterable
from pathlib import Path

INTERVAL = 0.2  # s between polls

Stamps = dict[Path, tuple[int, int, int] | None]


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for file in files:
        try:
            status = os.stat(file)
            stamps[file] = status.st_mtime_ns, status.st_size, status.st_ino
        except (OSError, ValueError):
            stamps[file] = None
    return stamps


class FileWatcher:
    def __init__(self, files: Iterable[Path]) -> None:
        self._known = self._last = _stamps(files)
        self._waited = 0.0

    def add(self, files: Iterable[Path]) -> None:
        if new := _stamps(file for file in files if file not in self._known):
            self._known, self._last = self._known | new, self._last | new

    def changed(self, seconds: float) -> set[Path]:
        """Reports each change once, and only when two polls in a row agree: by then an editor has finished writing."""
        self._waited += seconds
        if self._waited < INTERVAL:
            return set()
        before, self._last, self._waited = self._last, _stamps(self._known), 0.0
        if self._last != before:
            return set()
        known, self._known = self._known, self._last
        return {file for file, stamp in self._known.items() if stamp != known[file]}
