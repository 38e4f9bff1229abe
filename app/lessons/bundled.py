"""The lessons that come with pcmlab, and telling a lesson from a scene."""

import re
from pathlib import Path

from ...sim.base.errors import InputError
from ...sim.base.names import Names, shown
from ...sim.base.text import find_file, read_text
from ...sim.scene.bundled import bundled_folder, bundled_scenes
from ...sim.scene.toml.reading import plain_toml

_STEPS = re.compile(r"^[ \t]*(?:\[\[?[ \t]*steps?[ \t]*\]|steps[ \t]*=[ \t]*\[)", re.MULTILINE | re.IGNORECASE)


def bundled_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled_folder() / "lessons").glob("*.toml"))}


def find_lesson(written: str) -> Path:
    """The file meant by a path, a bundled lesson's name, or a path without its `.toml`; tried in that order."""
    bundled = bundled_lessons()
    names = Names("lesson", bundled)
    for path in (find_file(written), bundled.get(names.get(written) or ""), find_file(written + ".toml")):
        if path and path.is_file():
            return path
    raise InputError(f"there is no such file or bundled lesson{names.hint(Path(written).stem)}", written)


def find_scene_beside(written: str, folder: Path) -> Path:
    bundled = bundled_scenes()
    names = Names("scene", bundled)
    for path in (find_file(written, folder), bundled.get(names.get(written) or "")):
        if path and path.is_file():
            return path
    raise InputError(f"{shown(written)} is neither a file beside the lesson nor a bundled scene{names.hint(written)}")


def is_lesson(written: str) -> bool:
    """Whether it names a file with steps, even a broken one, which then gets a lesson's messages."""
    try:
        if Names("scene", bundled_scenes()).get(written) and not Path(written).is_file():
            return False
        path = find_lesson(written)
        return path.suffix.lower() != ".pcm" and bool(_STEPS.search(plain_toml(read_text(path).content)))
    except InputError:
        return False
