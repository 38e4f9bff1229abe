"""From a scene's shape to the Geometry that the narrow phase reads."""

import math
from typing import Any
from weakref import WeakKeyDictionary

from ..scene.description import Mesh, Shape
from ..spatial.vectors import X_AXIS, Y_AXIS, Z_AXIS, Mat3, Vec3, norm
from .geometry import BOX, CAPSULE, CYLINDER, ELLIPSOID, PLANE, SPHERE, Geometry
from .polyhedra import heightfield_fields, hull_fields, mesh_fields

_known: WeakKeyDictionary[Mesh, dict[bool, dict[str, Any]]] = WeakKeyDictionary()


def make_geometry(shape: Shape, free: bool) -> Geometry:
    """The shape at the origin. A copy of the result is valid for as long as the result is kept.

    `free` says whether forces move its body, in which case a mesh collides as its convex hull.
    """
    geometry = Geometry()
    geometry.axes = Mat3(X_AXIS, Y_AXIS, Z_AXIS)
    radius, height = shape.radius, shape.length / 2
    if shape.kind == "plane":
        geometry.kind, geometry.thickness, geometry.extent = PLANE, math.inf, math.inf
    elif shape.kind == "sphere":
        geometry.kind, geometry.radius, geometry.thickness, geometry.extent = SPHERE, radius, radius, radius
    elif shape.kind == "capsule":
        geometry.kind, geometry.radius, geometry.half = CAPSULE, radius, Vec3(0.0, 0.0, height)
        geometry.thickness, geometry.extent = radius, radius + height
    elif shape.kind == "box":
        half = Vec3(*shape.size) * 0.5
        geometry.kind, geometry.half, geometry.thickness, geometry.extent = BOX, half, min(half), norm(half)
    elif shape.kind == "cylinder":
        geometry.kind, geometry.radius, geometry.half = CYLINDER, radius, Vec3(radius, radius, height)
        geometry.thickness, geometry.extent = min(radius, height), math.hypot(radius, height)
    elif shape.kind == "ellipsoid":
        half = Vec3(*shape.size) * 0.5
        geometry.kind, geometry.half, geometry.thickness, geometry.extent = ELLIPSOID, half, min(half), max(half)
    else:
        assert shape.mesh is not None
        for name, value in _fields_of(shape.mesh, shape.kind == "hull" or free, shape.grid).items():
            setattr(geometry, name, value)
    return geometry


def _fields_of(mesh: Mesh, convex: bool, grid: tuple[int, int]) -> dict[str, Any]:
    known = _known.setdefault(mesh, {})
    if convex not in known and any(grid):
        known[convex] = heightfield_fields(mesh, *grid)
    elif convex not in known:
        known[convex] = hull_fields(mesh.vertices) if convex else mesh_fields(mesh)
    return known[convex]
