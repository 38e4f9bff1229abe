"""What the window remembers between launches, in the user's config folder."""

import json
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...sim.base.atomic_write import Write, write_files
from ...sim.base.errors import InputError
from ...sim.base.text import printable

VERSION = 1
RECENT = 10


def read_versioned(file: Path) -> dict[str, Any]:
    """Raises OSError, or ValueError if the file is damaged."""
    try:
        data = json.loads(file.read_bytes())
    except RecursionError:
        data = None
    if not (isinstance(data, dict) and type(data.get("version")) is int):
        raise ValueError("no format version")
    return data


def write_versioned(file: Path, version: int, data: dict[str, Any]) -> None:
    write_files([Write(file, json.dumps({"version": version, **data}, indent=1).encode(), None)], overwrite=True)


@dataclass
class Settings:
    theme: str = "dark"
    quality: str = "auto"
    history_megabytes: int = 256
    window: list[int] = field(default_factory=list)  # width and height
    recent: list[str] = field(default_factory=list)  # scene files, the latest first
    panels: dict[str, bool] = field(default_factory=dict)
    layout: str = ""  # as ImGui writes it
    layout_check: int = 0

    def __post_init__(self) -> None:
        self.file: Path | None = None  # None: nothing is written
        self.trouble = ""  # what was wrong with the file

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        """A value that makes no sense keeps its default. A file that cannot be read at all is moved aside."""
        settings = cls()
        settings.file = file = folder / "settings.json"
        try:
            data = read_versioned(file)
        except FileNotFoundError:
            return settings
        except (OSError, ValueError):
            settings.trouble = f"{file} could not be read, so the settings are back at their defaults."
            with suppress(OSError):
                file.replace(file.with_name("settings.damaged.json"))
            return settings
        if data["version"] > VERSION:
            settings.file, settings.trouble = None, f"{file} is from a newer pcmlab. It is not used, and not changed."
            return settings
        for name, default in asdict(settings).items():
            if type(value := data.get(name)) is type(default) and _SENSIBLE.get(name, lambda _: True)(value):
                setattr(settings, name, value)
        return settings

    def write(self) -> None:
        """A failure is ignored: losing the settings is not worth interrupting the user."""
        if self.file:
            with suppress(InputError):
                write_versioned(self.file, VERSION, asdict(self))

    def note_recent(self, file: Path) -> None:
        self.recent = [str(file), *(other for other in self.recent if other != str(file))][:RECENT]
        self.write()

    def keep_layout(self, layout: str, panels: str) -> None:
        self.layout, self.layout_check = layout, _checksum(panels + layout)

    def layout_for(self, panels: str) -> str:
        """ImGui does not validate a layout, so it gets only one whose checksum matches, for the same set of panels."""
        return self.layout if self.layout_check == _checksum(panels + self.layout) else ""


def _checksum(text: str) -> int:
    return zlib.crc32(printable(text).encode())


_SENSIBLE: dict[str, Any] = {
    "history_megabytes": lambda value: 1 <= value <= 1_000_000,
    "window": lambda value: len(value) == 2 and all(type(side) is int and 320 <= side <= 16384 for side in value),
    "recent": lambda value: all(type(name) is str and printable(name).isprintable() for name in value),
    "panels": lambda value: all(type(shown) is bool for shown in value.values()),
}
