"""Mesh files. Results are cached, because descriptions compare meshes by identity."""

import io
import json
import logging
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import InputError
from ..base.text import decode, read_bytes
from .description import Color, Mesh, Triple

FORMATS = ("stl", "obj", "ply", "glb", "dae")
CACHED = 512  # meshes; those that drop out of the cache stay alive for as long as a scene uses them
_MERGE = 1e-9  # vertices closer than this fraction of the mesh's size are merged

logging.getLogger("trimesh").addHandler(logging.NullHandler())


def load_mesh(path: Path, scale: Triple = (1.0, 1.0, 1.0)) -> Mesh:
    """The triangles of a file. A negative scale mirrors them, and they still face outward."""
    return _load(path, scale, painted=False)[0][0]


def load_painted(path: Path, scale: Triple = (1.0, 1.0, 1.0)) -> list[tuple[Mesh, Color | None]]:
    """The triangles of each colour in a file. A texture gives its mean colour."""
    try:
        return _load(path, scale, painted=path.suffix.lower() != ".stl")
    except InputError:  # the materials may be all that is damaged
        return _load(path, scale, painted=False)


def file_unit(path: Path) -> float:
    """Metres in one unit of a mesh file. Only DAE files declare a unit."""
    if path.suffix.lower() == ".dae":
        with suppress(OSError, ValueError), path.open("rb") as stream:
            found = re.search(rb"""<unit\s[^<>]*?meter\s*=\s*["']([^"']+)""", stream.read(65_536))
            if found and 0 < float(found[1]) < limits.MAGNITUDE:
                return float(found[1])
    return 1.0


def _load(path: Path, scale: Triple, painted: bool) -> list[tuple[Mesh, Color | None]]:
    if min(map(abs, scale)) < 1 / limits.MAGNITUDE:
        raise InputError("the scale cannot be zero")
    try:
        status = path.stat()
    except OSError:
        raise InputError(f"the mesh file {path} is missing") from None
    parts = _read(path.resolve(), status.st_mtime_ns, status.st_size, painted)
    return [(_scaled(mesh, scale), color) for mesh, color in parts]


@lru_cache(maxsize=CACHED)
def _scaled(mesh: Mesh, scale: Triple) -> Mesh:
    if scale == (1.0, 1.0, 1.0):
        return mesh
    mirrored = scale[0] * scale[1] * scale[2] < 0
    return Mesh.frozen(mesh.vertices * scale, mesh.faces[:, ::-1] if mirrored else mesh.faces)


@lru_cache(maxsize=CACHED)
def _read(path: Path, _modified: int, _size: int, painted: bool) -> list[tuple[Mesh, Color | None]]:
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise InputError(f"the mesh file {path} must be one of {', '.join(FORMATS).upper()}")
    data = read_bytes(path, limits.MESH_BYTES)
    too_many = InputError(f"the mesh file {path} has more triangles than the limit of {limits.TRIANGLES:,}")
    if _declared_faces(kind, data) > limits.TRIANGLES:
        raise too_many
    if kind == "dae" and b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError(f"the mesh file {path} declares XML entities, which are not allowed")
    import trimesh
    from trimesh.resolvers import FilePathResolver

    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            beside = FilePathResolver(str(path)) if painted else None
            scene: Any = trimesh.load_scene(
                io.BytesIO(_for_trimesh(kind, data)), kind, beside, process=False, skip_materials=not painted
            )
            parts = [(scene.geometry[name], pose) for pose, name in map(scene.graph.get, scene.graph.nodes_geometry)]
            parts = [(part, pose) for part, pose in parts if len(getattr(part, "faces", ()))]
            if sum(len(part.faces) for part, _ in parts) > limits.TRIANGLES:
                raise too_many
            colored: dict[Color | None, list[NDArray[np.float64]]] = {}
            for part, pose in parts:
                colored.setdefault(_color(part.visual) if painted else None, []).append(_corners(part, pose))
            corners = {color: np.concatenate(pieces) for color, pieces in colored.items()}
    except InputError:
        raise
    except Exception as error:  # trimesh's readers fail in every way on a damaged file
        raise InputError(f"the mesh file {path} is damaged ({type(error).__name__}: {str(error)[:100]})") from None
    if not all((np.abs(each) <= limits.MAGNITUDE).all() for each in corners.values()):
        raise InputError(f"the mesh file {path} is damaged: it has a vertex that is not a finite number")
    meshes = [(mesh, color) for color, each in corners.items() if len((mesh := _merged(each)).faces)]
    if not meshes:
        raise InputError(f"the mesh file {path} is damaged or empty: it has no triangles")
    return meshes


def _color(visual: Any) -> Color | None:
    material = getattr(visual, "material", None)
    image = getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
    if image is not None and max(image.size) > 2:  # a smaller one is trimesh's stand-in for a missing material
        parts = image.convert("RGB").resize((1, 1)).getpixel((0, 0))
    elif image is None and material is not None:
        parts = getattr(material, "baseColorFactor", getattr(material, "diffuse", None))
    else:
        parts = visual.vertex_colors.mean(axis=0) if getattr(visual, "kind", None) in ("vertex", "face") else None
    return None if parts is None else (float(parts[0]) / 255, float(parts[1]) / 255, float(parts[2]) / 255, 1.0)


def _declared_faces(kind: str, data: bytes) -> int:
    """A quick count of a file's faces, to refuse a huge one without parsing it."""
    if kind == "stl":
        count = int.from_bytes(data[80:84], "little")
        return count if len(data) == 84 + 50 * count else data.count(b"endfacet")
    if kind == "ply":
        count = data[:10_000].partition(b"element face")[2][:20].split()[:1]
        return int(count[0]) if count and count[0].isdigit() else 0
    if kind == "dae":
        counts = re.findall(rb"""<(?:triangles|polylist|polygons)\s[^<>]{0,999}?\bcount=["'](\d{1,18})""", data)
        return sum(map(int, counts))
    if kind == "glb":
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):  # left to trimesh
            header = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
            parts = [part for mesh in header["meshes"] for part in mesh["primitives"] if part.get("mode", 4) == 4]
            corners = (header["accessors"][part.get("indices", part["attributes"]["POSITION"])] for part in parts)
            return sum(each["count"] for each in corners) // 3
        return 0
    return max(data.count(b"\nf "), data.count(b"\rf "))


def _for_trimesh(kind: str, data: bytes) -> bytes:
    """Text formats as UTF-8, since trimesh reads other encodings only with a further package."""
    binary_stl = len(data) == 84 + 50 * int.from_bytes(data[80:84], "little")
    if kind == "obj" or (kind == "stl" and not binary_stl):
        with suppress(InputError):  # not text after all, which trimesh will find too
            return decode(Path(), data).content.replace("\r\n", "\n").replace("\r", "\n").encode()
    return data


def _corners(part: Any, pose: NDArray[np.float64]) -> NDArray[np.float64]:
    corners = (np.asarray(part.vertices) @ pose[:3, :3].T + pose[:3, 3])[part.faces]
    return corners[:, ::-1] if np.linalg.det(pose[:3, :3]) < 0 else corners


def _merged(corners: NDArray[np.float64]) -> Mesh:
    """Joins equal vertices, and drops the triangles that this leaves without an area."""
    points = corners.reshape(-1, 3)
    cell = _MERGE * float(np.ptp(points, axis=0).max()) or 1.0
    cells = np.round((points - points.min(axis=0)) / cell).astype(np.int64)
    order = np.lexsort(cells.T)
    first = np.concatenate([[True], np.diff(cells[order], axis=0).any(axis=1)])
    indices = np.empty(len(points), np.int64)
    indices[order] = np.cumsum(first) - 1
    faces = indices.reshape(-1, 3)
    return Mesh.frozen(points[order[first]], faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])
