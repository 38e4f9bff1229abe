"""The distance between two convex shapes, by GJK: the point of their Minkowski difference nearest to 0."""

import math
from typing import NamedTuple

from ..base.tolerances import FLAT_SIMPLEX, FLUSH, GJK_ROUNDING, GJK_STALL, GJK_STEPS, GJK_TOLERANCE, SAME_DIRECTION
from ..native import inline, kernel
from ..spatial.vectors import ZERO, Vec3, apply, cross, dot, norm
from .geometry import Geometry, Manifold, Polytope
from .separating_plane import Separation
from .support import support


class Pair(NamedTuple):
    a: Geometry
    b: Geometry
    manifold: Manifold
    thickness: float


@inline
def precision(pair: Pair) -> float:
    """The length at which a search has converged."""
    return GJK_TOLERANCE * pair.thickness + GJK_ROUNDING * (pair.a.extent + pair.b.extent)


@kernel
def lowest(pair: Pair, shift: Vec3, direction: Vec3, rim: float, slot: int) -> Vec3:
    """The support point of A - B (their cores) against a direction. It is also stored in a slot of the polytope."""
    source = support(pair.a, -direction, rim)
    point = pair.a.position - pair.b.position + shift + source - support(pair.b, direction, rim)
    pair.manifold.polytope.points[slot], pair.manifold.polytope.sources[slot] = point, source
    return point


@inline
def weights(corner: Vec3, u: Vec3, v: Vec3, normal: Vec3) -> tuple[float, float]:
    """The s and t for which corner + s·u + t·v is nearest to the origin, given normal = u × v."""
    turned = cross(normal, corner) / dot(normal, normal)
    return -dot(turned, v), dot(turned, u)


@inline
def _surrounds(apex: Vec3, u: Vec3, v: Vec3, w: Vec3) -> bool:
    """Whether the origin is within the three walls of a tetrahedron that meet at `apex`."""
    volume = dot(cross(u, v), w)
    return max(dot(cross(u, v), apex) * volume, dot(cross(v, w), apex) * volume, dot(cross(w, u), apex) * volume) < 0.0


@kernel
def _reduce(polytope: Polytope, count: int) -> tuple[int, Vec3]:
    """Cut a simplex down to its part nearest to the origin, which holds its newest point, `points[count]`.

    Returns the new count, or 4 if the origin is inside, and the nearest point.
    """
    points, sources = polytope.points, polytope.sources
    apex, source = points[count], sources[count]
    if count == 3 and _surrounds(apex, points[0] - apex, points[1] - apex, points[2] - apex):
        return 4, ZERO
    best, nearest, kept, first, second = apex, source, 1, 0, 0
    for i in range(count):
        u = points[i] - apex
        s = -dot(apex, u) / dot(u, u)
        if 0.0 < s <= 1.0:
            point = apex + u * s
            point -= u * (dot(point, u) / dot(u, u))  # orthogonalised again, or rounding would turn a tiny vector
            if dot(point, point) < dot(best, best):
                best, nearest, kept, first = point, source + (sources[i] - source) * s, 2, i
    for i in range(count):
        for j in range(i + 1, count):
            u, v = points[i] - apex, points[j] - apex
            normal = cross(u, v)
            s, t = weights(apex, u, v, normal)
            if (
                s > 0.0
                and t > 0.0
                and s + t <= 1.0 + SAME_DIRECTION
                and dot(normal, normal) > FLAT_SIMPLEX * dot(u, u) * dot(v, v)
            ):
                point = normal * (dot(apex, normal) / dot(normal, normal))
                # A triangle is at least as near as its own edges and corners, whatever rounding says.
                holds_best = kept == 1 or (kept == 2 and first in (i, j))
                if holds_best or dot(point, point) < dot(best, best):
                    best, kept, first, second = point, 3, i, j
                    nearest = source + (sources[i] - source) * s + (sources[j] - source) * t
    points[0], sources[0] = points[first], sources[first]
    points[1], sources[1] = points[second], sources[second]
    points[kept - 1], sources[kept - 1] = apex, source
    polytope.nearest = nearest
    return kept, best


@kernel
def core_distance(pair: Pair, shift: Vec3, rim: float, enough: float) -> tuple[Separation, bool]:
    """The best plane found between the cores, and whether it is the best there is or has a gap above `enough`."""
    a, b, polytope, close = pair.a, pair.b, pair.manifold.polytope, precision(pair)
    normal = a.position - b.position + shift
    if len(a.facets) > 0:
        normal += apply(a.axes, a.inside)
    normal -= apply(b.axes, b.middle)
    normal = normal / norm(normal) if norm(normal) > close else b.axes.z
    best, distance, count = Separation(-math.inf, normal), math.inf, 0
    for _ in range(GJK_STEPS):
        gap = dot(normal, lowest(pair, shift, normal, rim, count))
        if gap > best.gap:
            best = Separation(gap, normal)
        if gap >= distance - close or gap > enough:
            return Separation(gap, normal), True
        if count == 3 and distance < FLUSH * pair.thickness:  # at rest, the origin is often just behind a face
            gap = -dot(normal, lowest(pair, shift, -normal, rim, 4))
            if gap >= -distance - close:
                return Separation(gap, -normal), True
        count, nearest = _reduce(polytope, count)
        if count == 4 or not 0.0 < norm(nearest) <= distance + close:
            return best, count < 4 and best.gap >= distance - GJK_STALL * close
        distance = norm(nearest)
        normal = nearest / distance
    return best, best.gap >= distance - GJK_STALL * close
