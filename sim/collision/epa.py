"""The depth of an overlap, by EPA: a polytope in A - B expands until its nearest triangle lies in the surface."""

import math

from ..base.tolerances import EPA_VISIBLE, GJK_STALL
from ..native import inline, kernel
from ..spatial.vectors import Vec3, cross, dot, norm, perpendicular, unit
from .geometry import MOST_EXPANSIONS, Manifold, Polytope
from .gjk import Pair, lowest, precision, weights
from .separating_plane import Separation


@kernel
def _set_wall(polytope: Polytope, index: int, first: int, second: int, third: int) -> None:
    wall, corner = polytope.walls[index], polytope.points[first]
    wall.corners[0], wall.corners[1], wall.corners[2] = first, second, third
    normal = cross(polytope.points[second] - corner, polytope.points[third] - corner)
    wall.normal = normal / (norm(normal) + 1e-300)
    wall.level = dot(wall.normal, corner) if norm(normal) > 0.0 else math.inf


@kernel
def _farthest_either_way(pair: Pair, shift: Vec3, direction: Vec3, slot: int) -> float:
    """Put in a slot the point that is farthest from the first one, along or against a direction. Returns how far."""
    first = pair.manifold.polytope.points[0]
    against = dot(lowest(pair, shift, direction, 1.0, slot) - first, direction)
    along = dot(lowest(pair, shift, -direction, 1.0, slot) - first, direction)
    if along < -against:
        lowest(pair, shift, direction, 1.0, slot)
        return against
    return along


@inline
def _expand(manifold: Manifold, count: int, newest: int, close: float) -> int:
    """Replace the walls that the newest point sees by a fan from it. Returns the number of walls, or 0 on failure."""
    polytope, horizon = manifold.polytope, manifold.indices
    walls, size, index = polytope.walls, 0, 0
    while index < count:
        wall = walls[index]
        if dot(wall.normal, polytope.points[newest]) - wall.level <= EPA_VISIBLE * close:
            index += 1
            continue
        for side in range(3):
            start, stop = wall.corners[side], wall.corners[side + 1 if side < 2 else 0]
            twin = 0
            while twin < size and horizon[twin] != stop * 256 + start:
                twin += 1
            if twin < size:  # both walls at this edge are removed, so it is not on the horizon
                size -= 1
                horizon[twin] = horizon[size]
            else:
                horizon[size] = start * 256 + stop
                size += 1
        count -= 1
        walls[index] = walls[count]
    if count + size > len(walls):
        return 0
    for index in range(size):
        _set_wall(polytope, count + index, horizon[index] >> 8, horizon[index] & 255, newest)
    return count + size


@kernel
def core_depth(pair: Pair, shift: Vec3, best: Separation) -> Separation:
    """Improve on a plane between cores that overlap or touch."""
    polytope, close = pair.manifold.polytope, precision(pair)
    points, sources, walls = polytope.points, polytope.sources, polytope.walls
    lowest(pair, shift, best.normal, 1.0, 0)
    polytope.nearest = sources[0]
    if _farthest_either_way(pair, shift, best.normal, 1) <= close:
        return best
    line = unit(points[1] - points[0])
    side = perpendicular(line)
    if abs(_farthest_either_way(pair, shift, side, 2)) <= close:  # A - B is flat
        return Separation(dot(side, points[0]), side)
    side = unit(cross(line, points[2] - points[0]))
    height = _farthest_either_way(pair, shift, side, 3)
    if abs(height) <= close:
        return Separation(dot(side, points[0]), side)
    left, right = (1, 2) if height < 0.0 else (2, 1)
    _set_wall(polytope, 0, 0, left, right)
    _set_wall(polytope, 1, left, 0, 3)
    _set_wall(polytope, 2, right, left, 3)
    _set_wall(polytope, 3, 0, right, 3)
    count, bound = 4, -math.inf
    for newest in range(4, MOST_EXPANSIONS):
        wall = walls[0]
        for other in walls[1:count]:
            if other.level < wall.level:
                wall = other
        if wall.level < bound - GJK_STALL * close and bound > 0.0:  # rounding has made the polytope concave
            break
        bound = wall.level
        reach = dot(wall.normal, lowest(pair, shift, -wall.normal, 1.0, newest))
        if -reach >= best.gap - close:
            best = Separation(-reach, -wall.normal)
        first, second, third = wall.corners[0], wall.corners[1], wall.corners[2]
        u, v = points[second] - points[first], points[third] - points[first]
        s, t = weights(points[first], u, v, cross(u, v))
        polytope.nearest = sources[first] * (1.0 - s - t) + sources[second] * s + sources[third] * t
        if reach - wall.level <= close:
            break
        count = _expand(pair.manifold, count, newest, close)
        if count == 0:
            break
    return best
