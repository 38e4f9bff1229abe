"""A convex shape against a mesh, which is a shell with two sides. The work is done in the mesh's frame.

A surface can be touched in two ways. A corner of the shape can rest on a triangle, along the triangle's normal. Or
the shape can rest on a ridge: an edge at which the surface ends or falls away. Flat and hollow edges are never
touched first, so they give no points, and nothing catches on them.
"""

import math

from ..base.tolerances import FLAT_FOLD, FLUSH, INNER_BALL, SIDEWAYS
from ..native import inline, kernel
from ..spatial.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    dot,
    norm,
    product,
    transposed,
    unit,
)
from .clipping import MOST_PATCH_POINTS, simplify
from .geometry import HULL, MOST_POINTS, SPHERE, Geometry, Manifold, Triangle, add_touch, bounds
from .gjk import Pair
from .reduction import thin_out
from .separating_plane import Separation, blocks
from .solids import add_contact, add_faces, separation, swept_separation
from .support import facing
from .tree import next_overlap

MOST_PER_TRIANGLE = 2 * MOST_PATCH_POINTS + 1


@inline
def _is_ridge(triangle: Triangle, edge: int, up: Vec3) -> bool:
    wing = triangle.wings[edge]
    return dot(wing, up) < -FLAT_FOLD or dot(wing, wing) == 0.0


@inline
def _is_behind(triangle: Triangle, edge: int, up: Vec3, point: Vec3) -> bool:
    """Whether the neighbour across an edge lies between the triangle and a point, as a lid does above a wall."""
    wing, inward, offset = triangle.wings[edge], triangle.inward[edge], point - triangle.corners[edge]
    return dot(offset, inward) * dot(wing, up) < dot(offset, up) * dot(wing, inward)


@kernel
def is_exposed(mesh: Geometry, triangle: Triangle, normal: Vec3) -> bool:
    """Whether the edge or corner of the triangle that is farthest along a normal is ahead of its neighbours too."""
    corners, top = triangle.corners, 0
    for edge in range(3):
        along = unit(corners[edge + 1 if edge < 2 else 0] - corners[edge])
        if abs(dot(along, normal)) < FLAT_FOLD and dot(triangle.inward[edge], normal) < 0.0:
            return dot(triangle.wings[edge], normal) < FLAT_FOLD
        if dot(corners[edge] - corners[top], normal) > 0.0:
            top = edge
    vertex = triangle.vertices[top]
    for link in mesh.links[mesh.link_starts[vertex] : mesh.link_starts[vertex + 1]]:
        spoke = mesh.vertices[link.vertex] - corners[top]
        if dot(spoke, normal) > FLAT_FOLD * norm(spoke):
            return False
    return True


@kernel
def _is_really_under(pair: Pair, mesh: Geometry, triangle: Triangle, up: Vec3) -> bool:
    """Whether a point below the triangle sinks through it, as opposed to reaching under it from the side."""
    for shift in (ZERO, pair.manifold.sweep):
        plane = separation(pair, shift)
        rise = dot(plane.normal, up)
        if (
            plane.gap < 0.0
            and rise > -SIDEWAYS
            and (rise > 1.0 - FLAT_FOLD or not is_exposed(mesh, triangle, plane.normal))
        ):
            return True
    return False


@kernel
def _add_corners(pair: Pair, mesh: Geometry, triangle: Triangle, up: Vec3, centre: Vec3) -> None:
    """Add the corners of the shape's lowest face that lie over the triangle, or are about to."""
    manifold, tolerance = pair.manifold, FLUSH * pair.thickness
    face, sweep, count, least = manifold.face_b, manifold.sweep, 0, 0.0
    corners, total = manifold.face_a.corners, manifold.face_a.count
    approach, height = -dot(sweep, up), dot(centre - triangle.corners[0], up)
    if max(height - INNER_BALL * pair.thickness, 0.0) < approach:
        # The sweep leaves out spin, so it may miss the corners. A ball inside the shape then stops it tunnelling.
        corners[total] = centre - up * min(INNER_BALL * pair.thickness, height)
        total += 1
    for corner in corners[:total]:
        gap = dot(corner - triangle.corners[0], up)
        lands = max(gap, 0.0) < approach
        over = gap <= manifold.margin
        for edge in range(3):
            within = dot(corner - triangle.corners[edge], triangle.inward[edge])
            gain = dot(sweep, triangle.inward[edge]) if lands else 0.0
            if _is_ridge(triangle, edge, up) or _is_behind(triangle, edge, up, centre):
                # At such an edge the corner must be well inside, or it may belong to the neighbouring triangle.
                over &= within + (gain * max(gap, 0.0) / approach if lands else 0.0) >= tolerance
            else:
                over &= within + max(gain, 0.0) >= -tolerance
            if not over:
                break
        if over:
            face.corners[count] = corner
            count, least = count + 1, min(least, gap)
    if count == 0 or (least < -tolerance and not _is_really_under(pair, mesh, triangle, up)):
        return
    face.count = count
    if count > MOST_PATCH_POINTS:
        simplify(face, -up, tolerance)
    for corner in face.corners[: face.count]:
        add_touch(manifold, corner, up, dot(corner - triangle.corners[0], up))


@kernel
def _add_ridges(pair: Pair, mesh: Geometry, triangle: Triangle, up: Vec3) -> None:
    manifold, tolerance = pair.manifold, FLUSH * pair.thickness
    plane, time, passes = separation(pair, ZERO), 0.0, False
    if plane.gap > manifold.margin:
        return
    if blocks(plane, manifold.sweep, pair.thickness):
        plane, time = swept_separation(pair, plane)
        passes = not blocks(plane, manifold.sweep, pair.thickness)
    start, shift = manifold.count, manifold.sweep * time
    if passes or norm(cross(plane.normal, up)) < FLAT_FOLD or is_exposed(mesh, triangle, plane.normal):
        add_contact(pair, plane, time)
    elif pair.a.kind != SPHERE:  # a neighbour hides the nearest point, but a flat face may still reach a ridge
        add_faces(pair, Separation(plane.gap, up), shift)
    count = start
    for touch in manifold.points[start : manifold.count]:
        point, on_ridge = touch.position + shift - touch.normal * (touch.gap + dot(touch.normal, shift)), passes
        for edge in range(3):
            within = dot(point - triangle.corners[edge], triangle.inward[edge])
            on_ridge |= within <= 2.0 * tolerance and _is_ridge(triangle, edge, up)
        if on_ridge and touch.gap >= min(plane.gap, 0.0) - tolerance:
            manifold.points[count] = touch
            count += 1
    manifold.count = count


@kernel
def collide_mesh(a: Geometry, mesh: Geometry, manifold: Manifold) -> None:
    manifold.visitor = a
    shape, flat, frame, sweep = manifold.visitor, manifold.triangle, mesh.axes, manifold.sweep
    shape.position, shape.axes = apply_transposed(frame, a.position - mesh.position), product(transposed(frame), a.axes)
    flat.kind, flat.axes, flat.extent = HULL, Mat3(X_AXIS, Y_AXIS, Z_AXIS), mesh.extent
    manifold.sweep = apply_transposed(frame, sweep)
    pair, centre = Pair(shape, flat, manifold, a.thickness), shape.position + apply(shape.axes, shape.inside)
    low, high = bounds(shape)
    reach = Vec3(manifold.margin, manifold.margin, manifold.margin)
    index = -1
    while True:
        index = next_overlap(mesh.nodes, index + 1, low - reach, high + reach)
        if index == len(mesh.nodes):
            break
        triangle = mesh.triangles[mesh.nodes[index].item]
        up = triangle.normal * math.copysign(1.0, dot(triangle.normal, centre - triangle.corners[0]))
        facing(shape, shape.position, -up, manifold.face_a)
        gap = math.inf
        for corner in manifold.face_a.corners[: manifold.face_a.count]:
            gap = min(gap, dot(corner - triangle.corners[0], up))
        if gap > manifold.margin:
            continue
        flat.vertices, flat.inside, flat.middle = triangle.corners, triangle.normal, triangle.corners[0]
        _add_corners(pair, mesh, triangle, up, centre)
        if _is_ridge(triangle, 0, up) or _is_ridge(triangle, 1, up) or _is_ridge(triangle, 2, up):
            _add_ridges(pair, mesh, triangle, up)
        if manifold.count > MOST_POINTS - MOST_PER_TRIANGLE:
            thin_out(manifold, a.thickness, MOST_POINTS - MOST_PER_TRIANGLE - 8)
    thin_out(manifold, a.thickness, MOST_POINTS)
    for touch in manifold.points[: manifold.count]:
        touch.position, touch.normal = mesh.position + apply(frame, touch.position), apply(frame, touch.normal)
    manifold.sweep = sweep
