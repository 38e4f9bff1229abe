"""A box against a box, by the fifteen axes that can separate them. The work is done in the larger box's frame."""

import math
from typing import NamedTuple

from ..base.tolerances import FLUSH, PARALLEL_EDGES
from ..native import inline, kernel
from ..spatial.vectors import (
    ONES,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    cycled,
    dot,
    greater,
    inverse_roots,
    largest,
    lesser,
    unit,
)
from .axes import absolute, basis, signs, top_axis
from .clipping import add_patch
from .geometry import Face, Geometry, Manifold, add_touch
from .separating_plane import Separation, advance, blocks


class Boxes(NamedTuple):
    """Box A in the frame of box B."""

    centre: Vec3
    axes: Mat3
    half_a: Vec3
    half_b: Vec3
    tolerance: float


@inline
def facing_side(axes: Mat3, half: Vec3, direction: Vec3) -> tuple[Vec3, Vec3, Vec3, Vec3]:
    """The side of a box that best looks along `direction`: its normal, its centre, and its two half edges."""
    along = apply_transposed(axes, direction)
    axis = top_axis(abs(along))
    sign = math.copysign(1.0, along[axis])
    if axis == 2:
        return axes.z * sign, axes.z * (sign * half.z), axes.x * half.x, axes.y * (sign * half.y)
    if axis == 1:
        return axes.y * sign, axes.y * (sign * half.y), axes.z * half.z, axes.x * (sign * half.x)
    return axes.x * sign, axes.x * (sign * half.x), axes.y * half.y, axes.z * (sign * half.z)


@kernel
def box_face(box: Geometry, position: Vec3, direction: Vec3, face: Face) -> None:
    normal, centre, u, v = facing_side(box.axes, box.half, direction)
    centre += position
    face.normal, face.count, face.radius = normal, 4, 0.0
    face.corners[0], face.corners[1] = centre + u + v, centre - u + v
    face.corners[2], face.corners[3] = centre - u - v, centre + u - v


@inline
def add_side(manifold: Manifold, centre: Vec3, u: Vec3, v: Vec3, normal: Vec3, gap: float) -> None:
    """The corners centre ± u ± v, over a plane that lies `gap` below their centre."""
    rise_u, rise_v = dot(u, normal), dot(v, normal)
    add_touch(manifold, centre + u + v, normal, gap + rise_u + rise_v)
    add_touch(manifold, centre - u + v, normal, gap - rise_u + rise_v)
    add_touch(manifold, centre - u - v, normal, gap - rise_u - rise_v)
    add_touch(manifold, centre + u - v, normal, gap + rise_u - rise_v)


@inline
def _edge_gaps(centre: Vec3, edge: Vec3, half_b: Vec3, reach_a: Vec3) -> Vec3:
    """The gaps along the cross products of B's three axes with one of A's; hugely negative where they are parallel."""
    e1, e2 = cycled(edge), cycled(cycled(edge))
    reach_b = cycled(half_b) * abs(e2) + cycled(cycled(half_b)) * abs(e1)
    gaps, squares = abs(cross(edge, centre)) - reach_a - reach_b, e1 * e1 + e2 * e2
    least = ONES * PARALLEL_EDGES
    return lesser(gaps * inverse_roots(greater(squares, least)), (squares - least) * 1e300)


@kernel
def _separation(boxes: Boxes, shift: Vec3) -> Separation:
    """The axis with the largest gap. Near ties go to B's faces, then to A's."""
    centre, axes, half = boxes.centre + shift, boxes.axes, boxes.half_a
    spread = absolute(axes)
    gaps = abs(centre) - boxes.half_b - apply(spread, half)
    gap, normal = largest(gaps), basis(top_axis(gaps))
    gaps = abs(apply_transposed(axes, centre)) - half - apply_transposed(spread, boxes.half_b)
    if largest(gaps) > gap + boxes.tolerance:
        gap, normal = largest(gaps), apply(axes, basis(top_axis(gaps)))
    by_x = _edge_gaps(centre, axes.x, boxes.half_b, spread.z * half.y + spread.y * half.z)
    by_y = _edge_gaps(centre, axes.y, boxes.half_b, spread.x * half.z + spread.z * half.x)
    by_z = _edge_gaps(centre, axes.z, boxes.half_b, spread.y * half.x + spread.x * half.y)
    gaps = greater(by_x, greater(by_y, by_z))
    if largest(gaps) > gap + boxes.tolerance:
        axis = top_axis(gaps)
        edge = basis(top_axis(Vec3(by_x[axis], by_y[axis], by_z[axis])))
        gap, normal = gaps[axis], unit(cross(basis(axis), apply(axes, edge)))
    return Separation(gap, normal * math.copysign(1.0, dot(normal, centre)))


@kernel
def _nearest_point(boxes: Boxes, shift: Vec3, normal: Vec3) -> Vec3:
    """A point of A near to B, found by projecting back and forth from A's lowest corner."""
    centre = boxes.centre + shift
    local = signs(apply_transposed(boxes.axes, -normal)) * boxes.half_a
    for _ in range(3):
        on_b = greater(-boxes.half_b, lesser(boxes.half_b, centre + apply(boxes.axes, local)))
        local = greater(-boxes.half_a, lesser(boxes.half_a, apply_transposed(boxes.axes, on_b - centre)))
    return boxes.centre + apply(boxes.axes, local)


@kernel
def collide_boxes(a: Geometry, b: Geometry, manifold: Manifold) -> None:
    frame = b.axes
    centre = apply_transposed(frame, a.position - b.position)
    axes = Mat3(apply_transposed(frame, a.axes.x), apply_transposed(frame, a.axes.y), apply_transposed(frame, a.axes.z))
    gaps = abs(centre) - b.half - apply(absolute(axes), a.half)
    gaps_a = abs(apply_transposed(axes, centre)) - a.half - apply_transposed(absolute(axes), b.half)
    if largest(greater(gaps, gaps_a)) > manifold.margin:
        return
    sweep, thickness = apply_transposed(frame, manifold.sweep), min(a.thickness, b.thickness)
    tolerance = FLUSH * thickness

    # Most often one side of A lies wholly over a face of B, and stays there.
    axis = top_axis(gaps)
    up = basis(axis) * signs(centre)
    _, middle, u, v = facing_side(axes, a.half, -up)
    overhang = greater(abs(centre + middle), abs(centre + middle + sweep)) + abs(u) + abs(v) - b.half
    if largest(overhang * (ONES - abs(up))) <= tolerance and gaps[axis] > -thickness:
        gap = dot(centre + middle, up) - b.half[axis]
        add_side(manifold, a.position + apply(frame, middle), apply(frame, u), apply(frame, v), apply(frame, up), gap)
        return

    boxes = Boxes(centre, axes, a.half, b.half, tolerance)
    plane, time = _separation(boxes, ZERO), 0.0
    if plane.gap > manifold.margin:
        return
    blocked = blocks(plane, sweep, thickness)
    if blocked:
        plane, time = advance(_separation, boxes, plane, sweep, thickness)
    else:
        for axis in range(3):
            if abs(gaps[axis]) <= tolerance and abs(plane.normal[axis]) < 0.5:
                return  # A is beside B and flush with another of its faces, so it is free to slide onto that face
    normal, shift = apply(frame, plane.normal), manifold.sweep * time
    box_face(a, shift, -normal, manifold.face_a)
    box_face(b, b.position - a.position, normal, manifold.face_b)
    least = add_patch(manifold, a.position, normal, shift, tolerance)
    if least == math.inf and (blocked or abs(plane.gap) > tolerance):  # corner to corner
        add_touch(
            manifold, b.position + apply(frame, _nearest_point(boxes, sweep * time, plane.normal)), normal, plane.gap
        )
