"""Support functions: the farthest point of a convex shape in a direction, and the face around that point."""

import math

from ..base.tolerances import ROUNDING, SQUARELY_FACING
from ..native import inline, kernel
from ..spatial.vectors import ZERO, Vec3, apply, apply_transposed, dot, norm, unit
from .axes import signs
from .boxes import box_face
from .geometry import BOX, CAPSULE, CYLINDER, HULL, MOST_CORNERS, Face, Geometry

SCANNED = 24  # vertices of a hull that are all tried; from the best of them, the search climbs along edges
RING = 8  # points that stand for a cylinder's cap
_DIAGONAL = math.sqrt(0.5)


@inline
def rounding(shape: Geometry) -> float:
    """The radius by which a shape is larger than its core."""
    return shape.radius if shape.kind <= CAPSULE else 0.0


@kernel
def _top_vertex(hull: Geometry, direction: Vec3) -> int:
    vertices = hull.vertices
    top, height = 0, -math.inf
    for index in range(min(len(vertices), SCANNED)):
        if dot(vertices[index], direction) > height:
            top, height = index, dot(vertices[index], direction)
    last = top if len(vertices) <= SCANNED else -1
    while top != last:
        last = top
        for link in hull.links[hull.link_starts[last] : hull.link_starts[last + 1]]:
            if dot(vertices[link.vertex], direction) > height:
                top, height = link.vertex, dot(vertices[link.vertex], direction)
    return top


@kernel
def support(shape: Geometry, direction: Vec3, rim: float) -> Vec3:
    """The point of the shape's core that is farthest along a direction, measured from the shape's position.

    A sphere's core is its centre and a capsule's its axis. `rim` is 1 for a whole cylinder, or 0 for its axis alone.
    """
    local = apply_transposed(shape.axes, direction)
    if shape.kind == HULL:
        return apply(shape.axes, shape.vertices[_top_vertex(shape, local)])
    point = signs(local) * shape.half
    if shape.kind == CYLINDER:
        scale = rim * shape.radius / math.sqrt(local.x * local.x + local.y * local.y + 1e-300)
        point = Vec3(local.x * scale, local.y * scale, point.z)
    return apply(shape.axes, point)


@kernel
def ellipsoid_support(ellipsoid: Geometry, direction: Vec3) -> Vec3:
    """As `support`. It is apart from that, so that only scenes with an ellipsoid or a heightfield compile it."""
    return apply(ellipsoid.axes, unit(apply_transposed(ellipsoid.axes, direction) * ellipsoid.half) * ellipsoid.half)


@kernel
def _hull_face(hull: Geometry, position: Vec3, direction: Vec3, face: Face) -> None:
    local = apply_transposed(hull.axes, direction)
    top = _top_vertex(hull, local)
    best, alignment = 0, -math.inf
    for link in hull.links[hull.link_starts[top] : hull.link_starts[top + 1]]:
        if dot(hull.facets[link.facet].normal, local) > alignment:
            best, alignment = link.facet, dot(hull.facets[link.facet].normal, local)
    facet = hull.facets[best]
    loop = hull.loops[facet.start : facet.stop]
    face.normal, face.count = apply(hull.axes, facet.normal), min(len(loop), MOST_CORNERS)
    if len(loop) > MOST_CORNERS and alignment < 1.0 - SQUARELY_FACING:  # a tilted face keeps its deepest corner
        for index in range(len(loop)):
            best = index if loop[index] == top else best
    else:
        best = 0
    for index in range(face.count):
        vertex = loop[index if len(loop) == face.count else (best + index * len(loop) // face.count) % len(loop)]
        face.corners[index] = position + apply(hull.axes, hull.vertices[vertex])


@kernel
def _cylinder_face(cylinder: Geometry, position: Vec3, direction: Vec3, face: Face) -> None:
    """A line along its side, or a ring of points on its cap, one of which is moved to the rim's support point."""
    axes, radius = cylinder.axes, cylinder.radius
    local = apply_transposed(axes, direction)
    outward = axes.x * local.x + axes.y * local.y
    tilt = norm(outward)
    if tilt > _DIAGONAL:
        face.normal, face.count = outward / tilt, 2
        middle, arm = position + face.normal * radius, axes.z * cylinder.half.z
        face.corners[0], face.corners[1] = middle - arm, middle + arm
        return
    sign = math.copysign(1.0, local.z)
    face.normal, face.count, face.centre = axes.z * sign, RING, position + axes.z * (sign * cylinder.half.z)
    spoke, ahead = axes.x * radius, axes.y * (sign * radius)
    nearest, reach = 0, 0.0
    for index in range(RING):
        face.corners[index] = face.centre + spoke
        if dot(spoke, outward) > reach:
            nearest, reach = index, dot(spoke, outward)
        spoke, ahead = (spoke + ahead) * _DIAGONAL, (ahead - spoke) * _DIAGONAL
    if tilt * radius - reach > ROUNDING * cylinder.thickness:
        face.corners[nearest] = face.centre + outward * (radius / tilt)


@kernel
def facing(shape: Geometry, position: Vec3, direction: Vec3, face: Face) -> None:
    """The face that best looks along a unit direction, with the shape moved to `position`."""
    face.radius = shape.radius
    if shape.kind == BOX:
        box_face(shape, position, direction, face)
    elif shape.kind == CYLINDER:
        _cylinder_face(shape, position, direction, face)
    elif shape.kind != HULL:
        middle, arm = position + direction * shape.radius, shape.axes.z * shape.half.z
        face.normal, face.count = direction, 2 if shape.half.z > 0.0 else 1
        face.corners[0], face.corners[1] = middle - arm, middle + arm
    elif len(shape.facets) > 0:
        _hull_face(shape, position, direction, face)
    else:  # a mesh's triangle, in the mesh's frame, whose `inside` is its normal
        front = dot(shape.inside, direction) >= 0.0
        face.normal, face.count = shape.inside if front else -shape.inside, 3
        for index in range(3):
            face.corners[index] = position + shape.vertices[index if front else 2 - index]


@kernel
def leading_edge(face: Face, direction: Vec3) -> tuple[Vec3, Vec3]:
    """The edge of a polygon or segment that lies farthest along a direction."""
    corners, count, top = face.corners, face.count, 0
    for index in range(1, count):
        if dot(corners[index] - corners[top], direction) > 0.0:
            top = index
    best, slope = ZERO, -math.inf
    for other in (top + 1 if top + 1 < count else 0, top - 1 if top else count - 1):
        edge = corners[other] - corners[top]
        if dot(edge, direction) / norm(edge) > slope:
            best, slope = edge, dot(edge, direction) / norm(edge)
    return corners[top], corners[top] + best
