"""Finding the mesh that a URDF file names."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ....base.errors import InputError
from ....base.names import shown
from ....base.text import find_file

_PACKAGE = re.compile(r"(?:package://+|model://|(?:file://)?\$\(find )\s*([^/)]+)\)?/*(.*)", re.DOTALL)


def find_mesh(written: str, folder: Path) -> Path:
    """`folder` holds the URDF file. The InputError lists every place that was tried."""
    tried = list(dict.fromkeys(_places(written.replace("\\", "/"), Path(os.path.abspath(folder)))))
    for loosely in (False, True):  # then with another letter case, or with %20 for a space
        for place in tried:
            path = find_file(unquote(str(place))) if loosely else place
            if os.path.isfile(path):
                return path
    unset = _PACKAGE.match(written) and not os.environ.get("ROS_PACKAGE_PATH")
    hint = "; ROS_PACKAGE_PATH, which may name more folders, is not set" if unset else ""
    raise InputError(f"the mesh {shown(written)} is missing. Tried {', '.join(map(str, tried))}{hint}")


def _places(written: str, folder: Path) -> Iterator[Path]:
    above = [folder, *folder.parents]
    found = _PACKAGE.match(written)
    if not found:
        name = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", written)
        yield from (parent / name for parent in above[:3])
        return
    package, inside = found.groups()
    listed = [Path(entry) for entry in os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep) if entry]
    yield from (parent / inside for parent in above if parent.name == package)
    yield from (parent / package / inside for parent in above)
    for entry in listed:
        yield entry / inside if entry.name == package else entry / package / inside
        yield from (group / package / inside for group in _folders(entry) if os.path.isdir(group / package))
    yield from (parent / inside for parent in above[:3])  # the package's folder may have been renamed


def _folders(parent: Path) -> list[Path]:
    try:
        return sorted(parent.iterdir())
    except OSError:
        return []
