"""The scenes that come with pcmlab."""

import os
from importlib import resources
from pathlib import Path

from ..base.errors import InputError
from ..base.names import Names
from ..base.text import find_file


def bundled_folder() -> Path:
    return Path(str(resources.files("pcmlab.scenes"))).resolve()


def bundled_scenes() -> dict[str, Path]:
    """Each bundled scene's file by its name, in alphabetical order."""
    return {path.stem: path for path in sorted(bundled_folder().glob("*.toml"), key=lambda path: path.stem)}


def is_bundled(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(bundled_folder())


def find_scene(scene: str | os.PathLike[str]) -> Path:
    """The file meant by a path, a bundled scene's name, or a path without its `.toml`; tried in that order."""
    written, path = os.fspath(scene), find_file(scene)
    if os.path.isfile(path) and path.name == Path(written).name:
        return path
    bundled = bundled_scenes()
    names = Names("scene", bundled)
    if name := names.get(written):
        return bundled[name]
    for candidate in (path, find_file(written + ".toml")):
        if os.path.isfile(candidate):
            return candidate
    if os.path.isdir(path):
        raise InputError("this is a folder, not a scene file", written or ".")
    raise InputError(f"there is no such file or bundled scene{names.hint(path.stem)}", written)
