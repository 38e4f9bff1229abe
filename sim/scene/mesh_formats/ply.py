"""PLY files. trimesh reads those of triangles. meshio reads the others, since it leaves their polygons whole."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .parts import Beside, Part, check_count, opaque, read_with_trimesh
from .polygons import triangulated


def read_ply(path: Path, data: bytes, painted: bool) -> list[Part]:
    words = data[:10_000].partition(b"element face")[2][:20].split()[:1]
    declared = int(words[0]) if words and words[0].isdigit() else 0
    check_count(declared)
    try:
        parts = read_with_trimesh("ply", data, painted, Beside(path) if painted else None)
    except ValueError:  # as it raises for binary faces of different sizes
        return _polygons(data, painted)
    if declared and sum(len(part.corners) for part in parts) > declared:
        with suppress(Exception):  # meshio knows fewer kinds of property, and most polygons are convex
            return [part._replace(color=parts[0].color) for part in _polygons(data, painted)]
    return parts


def _polygons(data: bytes, painted: bool) -> list[Part]:
    import meshio

    mesh: Any = meshio.ply.read(io.BytesIO(data))
    points = np.asarray(mesh.points, float)
    faces = triangulated(points, [polygon for block in mesh.cells for polygon in block.data.tolist()])
    check_count(len(faces))
    channels = [mesh.point_data.get(name) for name in ("red", "green", "blue")]
    colored = painted and all(channel is not None for channel in channels)
    return [Part(points[faces], opaque(np.array(channels).astype(np.uint8).mean(axis=1) / 255) if colored else None)]
