"""Wavefront OBJ files, through trimesh.

It needs single spaces, no comments, vertices that are counted from the start of the file, and convex faces.
"""

import io
import re
from pathlib import Path

from .parts import Beside, Part, Unreadable, as_text, check_count, read_with_trimesh
from .polygons import concave_splits

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_BAD_VERTEX = re.compile(rf"^v(?= |$)(?!(?: {_NUMBER}){{3}}(?: |$)).*", re.MULTILINE)
_BAD_FACE = re.compile(r"^f (?!(?:[-+]?0*[1-9]\d{0,8}(?: |$))+$).*", re.MULTILINE)


def read_obj(path: Path, data: bytes, painted: bool) -> list[Part]:
    check_count(max(data.count(end + b"f ") + data.count(end + b"f\t") for end in (b"\n", b"\r")))
    text = _tidied(as_text(data))
    for pattern, need in ((_BAD_VERTEX, "a vertex needs three numbers"), (_BAD_FACE, "vertices are numbered from 1")):
        if bad := pattern.search(text):
            raise _damaged(text.count("\n", 0, bad.start()), f"{need}, but it has `{bad[0][:60]}`")
    return read_with_trimesh("obj", _plain(text.split("\n")).encode(), painted, Beside(path) if painted else None)


def _tidied(text: str) -> str:
    """Without comments, spare white space, or a face's texture and normal indices. Each line keeps its number."""
    if "\\\n" in text:
        text = re.sub(r"^(?:[^#\n]*\\\n)+.*", _joined, text, flags=re.MULTILINE)
    lines = [" ".join(line.split()) for line in text.split("\n")]
    for row, line in enumerate(lines):
        if line.startswith("v "):  # a comma can only be a decimal one, since spaces separate
            lines[row] = line.partition("#")[0].rstrip().replace(",", ".")
        elif line.startswith("f "):
            lines[row] = re.sub(r"/\S*| ?#.*", "", line) if "/" in line or "#" in line else line
        else:
            lines[row] = line.partition(" #")[0] if line.startswith(("usemtl ", "mtllib ")) else ""
    return "\n".join(lines)


def _joined(continued: re.Match[str]) -> str:
    return continued[0].replace("\\\n", " ") + "\n" * continued[0].count("\n")


def _plain(lines: list[str]) -> str:
    """A negative number counts back from the latest vertex, where trimesh would count from the last of the file."""
    vertices, polygons, total = [], {}, sum(line.startswith("v ") for line in lines)
    for row, line in enumerate(lines):
        if line.startswith("v "):
            vertices.append(line)
        elif line.startswith("f "):
            corners = [number - 1 if number > 0 else len(vertices) + number for number in map(int, line.split()[1:])]
            if min(corners) < 0 or max(corners) >= total:
                raise _damaged(row, f"`{line[:60]}` names a vertex that is not there")
            if "-" in line or len(corners) < 3:
                lines[row] = _face(corners)
            if len(corners) > 3:
                polygons[row] = corners
    if polygons:
        from trimesh.exchange.obj import load_obj

        check_count(sum(len(corners) - 2 for corners in polygons.values()))
        points, rows = load_obj(io.StringIO("\n".join(vertices)))["vertices"], list(polygons)
        for place, triangles in concave_splits(points, list(polygons.values())):
            lines[rows[place]] = "\n".join(map(_face, triangles.tolist()))
    return "\n".join(filter(None, lines))


def _face(corners: list[int]) -> str:
    return "f " + " ".join(str(corner + 1) for corner in corners) if len(corners) > 2 else ""


def _damaged(row: int, cause: str) -> Unreadable:
    return Unreadable(f"is damaged on line {row + 1}: {cause}")
