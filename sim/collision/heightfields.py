"""What makes a heightfield solid.

It collides as a mesh, which is a shell with two sides. This then corrects that manifold: a heightfield never pushes a
shape downward, and it lifts one that is buried in it. The work is done in the heightfield's frame.
"""

from ..base.tolerances import BURIED_IN_GROUND, FLAT_FOLD, SIDEWAYS_EXIT
from ..native import inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import Vec3, apply, apply_transposed, dot, unit
from .axes import basis, signs
from .geometry import ELLIPSOID, MOST_POINTS, Geometry, Manifold, add_touch, swap_sides
from .support import ellipsoid_support, rounding, support

PROBES = 8  # points of a shape that are tested for being underground


@kernel
def _ground_above(field: Geometry, point: Vec3) -> tuple[float, Vec3]:
    """How far the surface is above a point, and its normal there. Each cell is two triangles."""
    u = (point.x / field.half.x + 1.0) * 0.5 * (field.columns - 1)
    v = (point.y / field.half.y + 1.0) * 0.5 * (field.rows - 1)
    column, row = min(max(int(u), 0), field.columns - 2), min(max(int(v), 0), field.rows - 2)
    first, u, v = row * field.columns + column, u - column, v - row
    start, end = field.vertices[first], field.vertices[first + field.columns + 1]
    middle = field.vertices[first + 1 if u >= v else first + field.columns].z
    rise_x, rise_y = (middle - start.z, end.z - middle) if u >= v else (end.z - middle, middle - start.z)
    slope_x, slope_y = rise_x / (end.x - start.x), rise_y / (end.y - start.y)
    return start.z + rise_x * u + rise_y * v - point.z, unit(Vec3(-slope_x, -slope_y, 1.0))


@kernel
def _farthest(shape: Geometry, direction: Vec3) -> Vec3:
    if shape.kind == ELLIPSOID:
        return shape.position + ellipsoid_support(shape, direction)
    return shape.position + support(shape, direction, 1.0) + direction * rounding(shape)


@inline
def _probe(shape: Geometry, field: Geometry, number: int) -> Vec3:
    """The shape's lowest point, its middle, and its farthest points along its own six directions."""
    if number == 0:
        return _farthest(shape, -field.axes.z)
    if number == 1:
        return shape.position + apply(shape.axes, shape.inside)
    return _farthest(shape, apply(shape.axes, basis((number - 2) >> 1)) * (1.0 if number & 1 else -1.0))


@kernel
def _add_if_buried(field: Geometry, manifold: Manifold, position: Vec3, least: float) -> None:
    """Push a point that is deeper than `least` toward the surface above it, or out through a wall that is near."""
    point = apply_transposed(field.axes, position - field.position)
    inside_x, inside_y = field.half.x - abs(point.x), field.half.y - abs(point.y)
    if min(inside_x, inside_y) <= least or point.z < field.middle.z - field.half.z:
        return
    height, normal = _ground_above(field, point)
    depth = height * normal.z
    if depth > least:
        if point.z < 0.0 and min(inside_x, inside_y) < SIDEWAYS_EXIT * height:
            depth, normal = min(inside_x, inside_y), basis(0 if inside_x < inside_y else 1) * signs(point)
        add_touch(manifold, position, apply(field.axes, normal), -depth)


@kernel
def make_solid(a: Geometry, b: Geometry, manifold: Manifold) -> int:
    """Correct the points that A and B have as a shape and a mesh."""
    swapped = a.rows > 0
    if swapped:
        a, b = b, a
        swap_sides(manifold)
    count, least = 0, BURIED_IN_GROUND * a.thickness
    for touch in manifold.points[: manifold.count]:
        upward = dot(touch.normal, b.axes.z) > -FLAT_FOLD
        if upward or touch.gap < -least:
            if not upward:  # the surface passes through the shape, as a peak does through a plate
                touch.normal = b.axes.z
            manifold.points[count] = touch
            count += 1
    manifold.count = count
    for number in range(PROBES):
        if manifold.count < MOST_POINTS:
            _add_if_buried(b, manifold, _probe(a, b, number), least)
    if swapped:
        swap_sides(manifold)
    return 0


HEIGHTFIELDS = Unit("solid heightfields", make_solid, (Geometry, Geometry, Manifold))
