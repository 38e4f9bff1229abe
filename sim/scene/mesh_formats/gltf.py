"""glTF files, as text or binary, through trimesh. Their numbers may lie in files beside them."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from .parts import Beside, Part, Unreadable, as_text, check_count, read_with_trimesh

_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, Unreadable)  # left to trimesh


class _BesideByUri(Beside):
    def path(self, name: str) -> Path:
        return super().path(unquote(name))


def read_gltf(path: Path, data: bytes, painted: bool) -> list[Part]:
    triangles, compressed = 0, False
    with suppress(*_MALFORMED):
        header = _header(data)
        compressed = not _COMPRESSIONS.isdisjoint(header.get("extensionsRequired", ()))
        parts = [part for mesh in header["meshes"] for part in mesh["primitives"] if part.get("mode", 4) == 4]
        corners = (header["accessors"][part.get("indices", part["attributes"]["POSITION"])] for part in parts)
        triangles = sum(each["count"] for each in corners) // 3
    if compressed:
        raise Unreadable("is compressed; export it without Draco or meshopt compression")
    check_count(triangles)
    for file in buffer_files(path, data):
        if not file.is_file():
            raise Unreadable(f"keeps its numbers in {file.name}, which is missing")
    if data.startswith(b"glTF"):
        return read_with_trimesh("glb", data, painted, _BesideByUri(path))
    return read_with_trimesh("gltf", as_text(data).encode(), painted, _BesideByUri(path))


def buffer_files(path: Path, data: bytes) -> list[Path]:
    with suppress(*_MALFORMED):
        uris = [buffer.get("uri", "data:") for buffer in _header(data)["buffers"]]
        return [_BesideByUri(path).path(uri) for uri in uris if not uri.startswith("data:")]
    return []


def _header(data: bytes) -> Any:
    is_binary = data.startswith(b"glTF")
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if is_binary else as_text(data))
