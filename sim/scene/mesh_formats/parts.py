"""What every reader gives, and how trimesh is asked for it."""

import io
import logging
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import InputError
from ...base.text import decode, find_file, read_bytes
from ..description import Color

logging.getLogger("trimesh").addHandler(logging.NullHandler())


class Part(NamedTuple):
    corners: NDArray[np.float64]  # (m, 3, 3)
    color: Color | None = None


class Unreadable(Exception):
    """Its text completes a sentence that begins "the mesh file NAME"."""


def check_count(triangles: int) -> None:
    if triangles > limits.TRIANGLES:
        raise Unreadable(f"has more triangles than the limit of {limits.TRIANGLES:,}")


def as_text(data: bytes) -> str:
    """With Unix line ends."""
    try:
        text = decode(Path(), data.rstrip(b"\x1a")).content
    except InputError:
        raise Unreadable("is damaged: it is not text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Beside:
    """The files that a mesh file names, as trimesh asks for them."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent

    def path(self, name: str) -> Path:
        """An absolute path is one on the exporter's computer, so that file is sought beside the mesh."""
        written = PureWindowsPath(name.strip())  # which splits at either kind of slash
        if not written.anchor and (path := find_file(written.as_posix(), self.folder)).exists():
            return path
        return find_file(written.name, self.folder)

    def get(self, name: str) -> bytes:
        return read_bytes(self.path(name), limits.MESH_BYTES)

    __getitem__ = get


def read_with_trimesh(kind: str, data: bytes, painted: bool, beside: Any = None) -> list[Part]:
    import trimesh

    scene: Any = trimesh.load_scene(io.BytesIO(data), kind, beside, process=False, skip_materials=not painted)
    placed = [(scene.geometry[name], pose) for pose, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    placed = [(mesh, pose) for mesh, pose in placed if len(getattr(mesh, "faces", ()))]
    check_count(sum(len(mesh.faces) for mesh, _ in placed))
    return [Part(_corners(mesh, pose), _color(mesh.visual) if painted else None) for mesh, pose in placed]


def _material_color(material: Any) -> Color | None:
    """Of one of trimesh's materials. A texture gives its mean colour."""
    image = getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
    if image is None:
        parts = getattr(material, "baseColorFactor", getattr(material, "diffuse", None))
        return None if parts is None else opaque(np.divide(parts, 255))
    if max(image.size) <= 2:  # trimesh's stand-in for a missing material
        return None
    return opaque(np.divide(image.convert("RGB").resize((1, 1)).getpixel((0, 0)), 255))


def opaque(channels: Any) -> Color:
    return float(channels[0]), float(channels[1]), float(channels[2]), 1.0


def _color(visual: Any) -> Color | None:
    if getattr(visual, "material", None) is not None:
        return _material_color(visual.material)
    colored = getattr(visual, "kind", None) in ("vertex", "face")
    return opaque(visual.vertex_colors.mean(axis=0) / 255) if colored else None


def _corners(mesh: Any, pose: NDArray[np.float64]) -> NDArray[np.float64]:
    corners = (np.asarray(mesh.vertices) @ pose[:3, :3].T + pose[:3, 3])[mesh.faces]
    return corners[:, ::-1] if np.linalg.det(pose[:3, :3]) < 0 else corners
