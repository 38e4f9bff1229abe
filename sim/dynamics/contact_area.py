"""The area in contact."""

from ..native import Table, kernel
from ..spatial.vectors import ZERO, Vec3, cross, dot
from .state import Point


@kernel
def farthest(points: Table[Point], most_gap: float, start: Vec3) -> Vec3:
    found = start
    for point in points:
        if point.gap <= most_gap and dot(point.position - start, point.position - start) > dot(
            found - start, found - start
        ):
            found = point.position
    return found


@kernel
def centroid(points: Table[Point], normal: Vec3, most_gap: float) -> Vec3:
    """Of the outline of the points that touch, by gift wrapping; or the middle of the line that they lie on."""
    first = points[0].position
    for point in points:
        if point.gap <= most_gap:
            first = point.position
    first = farthest(points, most_gap, first)
    opposite = farthest(points, most_gap, first)
    noise = 1e-9 * dot(opposite - first, opposite - first)
    corner, area, moment = first, 0.0, ZERO
    for _ in range(len(points)):
        following = farthest(points, most_gap, corner)
        for point in points:
            edge, offset = following - corner, point.position - corner
            side = dot(cross(edge, offset), normal)
            if point.gap <= most_gap and (side < -noise or (side <= noise and dot(offset, edge) > dot(edge, edge))):
                following = point.position
        triangle = dot(cross(corner - first, following - first), normal)
        area += triangle
        moment += (first + corner + following) * (triangle / 3.0)
        corner = following
        if dot(corner - first, corner - first) <= noise:
            break
    return moment / area if area > 1e3 * noise else (first + opposite) * 0.5
