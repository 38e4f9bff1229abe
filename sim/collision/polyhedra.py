"""The tables of a hull or a mesh, as values for a Geometry's fields."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.errors import InputError
from ..base.tolerances import COPLANAR, GROUND_DEPTH, MAY_BE_COPLANAR, SLIVER
from ..native import Struct, Table, call, kernel
from ..native.loader import address_of
from ..native.unit import Unit
from ..scene.description import Mesh
from ..spatial.vectors import Vec3
from .geometry import HULL, MESH, Facet, Link, Triangle
from .support import SCANNED
from .tree import Node, build_tree

Points = NDArray[np.float64]
Indices = NDArray[Any]


class Boxes(Struct):
    lows: Table[Vec3]
    highs: Table[Vec3]
    centres: Table[Vec3]
    order: Table[int]
    nodes: Table[Node]


@kernel
def plant(boxes: Boxes) -> int:
    build_tree(boxes.nodes, boxes.lows, boxes.highs, boxes.centres, boxes.order)
    return 0


TREE = Unit("tree of triangles", plant, (Boxes,))


def hull_fields(points: Points) -> dict[str, Any]:
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull: Any = ConvexHull(points)
    except QhullError:
        raise InputError("a hull, or a mesh on a free body, needs points that do not all lie in one plane") from None
    kept = hull.vertices[_spread_first(points[hull.vertices])]
    renumbered = np.zeros(len(points), int)
    renumbered[kept] = np.arange(len(kept))
    vertices, faces, normals = points[kept], renumbered[hull.simplices], hull.equations[:, :3]
    areas = np.einsum("ij,ij->i", _twice_areas(vertices[faces]), normals)
    faces[areas < 0] = faces[areas < 0, ::-1]
    groups = _coplanar_groups(vertices[faces], normals, hull.neighbors, np.argsort(-abs(areas), kind="stable"))

    facets, loops, facet_of = Table(Facet, len(groups)), [], np.zeros(len(faces), int)
    normals = normals[[group[0] for group in groups]]
    for index, group in enumerate(groups):
        loop = faces[group[0]] if len(group) == 1 else _outline(vertices, np.unique(faces[group]), normals[index])
        facets.array[index] = normals[index], vertices[loop[0]] @ normals[index], len(loops), len(loops) + len(loop)
        facet_of[group] = index
        loops.extend(loop)
    return {
        **_shared_fields(vertices, _edges(faces), np.repeat(facet_of, 3)),
        "kind": HULL,
        "thickness": np.ptp(vertices @ normals[:256].T, axis=0).min() / 2,  # across the largest faces
        "inside": Vec3(*np.average(vertices[faces].mean(axis=1), axis=0, weights=abs(areas))),
        "facets": facets,
        "loops": Table.of(int, loops),
    }


def mesh_fields(mesh: Mesh) -> dict[str, Any]:
    vertices, faces = mesh.vertices, mesh.faces
    faces = faces[np.sort(np.unique(np.sort(faces), axis=0, return_index=True)[1])]  # each triangle once
    longest = np.linalg.norm(vertices[faces] - vertices[np.roll(faces, 1, axis=1)], axis=2).max(axis=1)
    faces = faces[np.linalg.norm(_twice_areas(vertices[faces]), axis=1) > SLIVER * longest**2]
    if not len(faces):
        raise InputError("a mesh needs a triangle with some area")
    corners, edges = vertices[faces], _edges(faces)
    normals = _units(_twice_areas(corners))
    inward = _units(np.cross(normals[:, None], np.roll(corners, -1, axis=1) - corners))

    # Only an edge of exactly two triangles is an inner one.
    keys = edges.min(axis=1) * len(vertices) + edges.max(axis=1)
    order = np.argsort(keys, kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    one, other = order[starts[counts == 2]], order[starts[counts == 2] + 1]
    wings = np.zeros((len(edges), 3))
    wings[one], wings[other] = inward.reshape(-1, 3)[other], inward.reshape(-1, 3)[one]

    triangles = Table(Triangle, len(faces))
    rows = triangles.array
    rows["normal"], rows["vertices"] = normals, faces
    for name, values in (("corners", corners), ("inward", inward), ("wings", wings.reshape(-1, 3, 3))):
        rows[name][:, :, :3] = values
    boxes = Boxes()
    boxes.lows, boxes.highs = Table.of(Vec3, corners.min(axis=1)), Table.of(Vec3, corners.max(axis=1))
    boxes.centres, boxes.order = Table.of(Vec3, corners.mean(axis=1)), Table.of(int, np.arange(len(faces)))
    boxes.nodes = Table(Node, 2 * len(faces) - 1)
    call(address_of(TREE), boxes)
    once = edges[order[starts]]
    fields = _shared_fields(vertices, np.vstack([once, once[:, ::-1]]), np.zeros(2 * len(once), int))
    return {**fields, "kind": MESH, "thickness": max(fields["half"]), "triangles": triangles, "nodes": boxes.nodes}


def heightfield_fields(mesh: Mesh, columns: int, rows: int) -> dict[str, Any]:
    """As for a mesh whose walls go far down. The scale of its tolerances is still that of its top."""
    vertices, top = mesh.vertices.copy(), mesh.vertices[: rows * columns]
    width = np.ptp(top, axis=0).max()
    vertices[len(top) :, 2] = -GROUND_DEPTH * width
    scale = {"thickness": width / 2, "extent": np.linalg.norm(top, axis=1).max()}
    return {**mesh_fields(Mesh(vertices, mesh.faces)), **scale, "rows": rows, "columns": columns}


def _shared_fields(vertices: Points, edges: Indices, facets: Indices) -> dict[str, Any]:
    order = np.argsort(edges[:, 0], kind="stable")
    links = Table(Link, len(edges))
    links.array["vertex"], links.array["facet"] = edges[order, 1], facets[order]
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    return {
        "half": Vec3(*(high - low) / 2),
        "middle": Vec3(*(high + low) / 2),
        "extent": np.linalg.norm(vertices, axis=1).max(),
        "vertices": Table.of(Vec3, vertices),
        "links": links,
        "link_starts": Table.of(int, np.searchsorted(edges[order, 0], np.arange(len(vertices) + 1))),
    }


def _edges(faces: Indices) -> Indices:
    return np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2).astype(np.int64)


def _twice_areas(corners: Points) -> Points:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _units(vectors: Points) -> Points:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _spread_first(points: Points) -> Indices:
    """An order that begins with points far from each other, from which a search has only a short way to climb."""
    chosen, distances = [], np.full(len(points), np.inf)
    for _ in range(min(SCANNED, len(points))):
        chosen.append(distances.argmax())
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return np.concatenate([chosen, np.setdiff1d(np.arange(len(points)), chosen)])


def _coplanar_groups(corners: Points, normals: Points, neighbours: Indices, order: Indices) -> list[list[int]]:
    """Grow a flat face from each triangle in turn that is not yet in one."""
    tolerance = COPLANAR * np.ptp(corners, axis=(0, 1)).max()
    may_join = (np.einsum("ijk,ik->ij", normals[neighbours], normals) > MAY_BE_COPLANAR).tolist()
    taken, groups = set(), []
    for seed in order.tolist():
        if seed in taken:
            continue
        taken.add(seed)
        group = [seed]
        for member in group:
            for other, similar in zip(neighbours[member].tolist(), may_join[member], strict=True):
                fresh = similar and other not in taken
                if fresh and abs((corners[other] - corners[seed, 0]) @ normals[seed]).max() <= tolerance:
                    taken.add(other)
                    group.append(other)
        groups.append(group)
    return groups


def _outline(vertices: Points, members: Indices, normal: Points) -> Indices:
    """The corners of a flat face, counter-clockwise."""
    from scipy.spatial import ConvexHull

    offsets = vertices[members] - vertices[members[0]]
    along = offsets[np.linalg.norm(offsets, axis=1).argmax()]
    return members[ConvexHull(offsets @ np.transpose([along, np.cross(normal, along)]), qhull_options="QJ").vertices]
