"""A sphere or a capsule against a sphere, a capsule or a box.

All three are a box, which may have no width, grown by a radius. A capsule touches through up to three of the balls
along its axis, each with its own exact normal. The work is done in B's frame.
"""

import math
from typing import NamedTuple

from ..base.tolerances import DISTINCT_POINTS, FLUSH, ROUNDING, SAME_DIRECTION
from ..native import inline, kernel
from ..spatial.vectors import ZERO, Vec3, apply, apply_transposed, cross, dot, greater, lesser, norm
from .axes import basis, signs, top_axis
from .geometry import SPHERE, Geometry, Manifold, add_touch
from .separating_plane import Separation, advance, blocks


class Rod(NamedTuple):
    """The segment centre ± arm, and a box around the origin."""

    centre: Vec3
    arm: Vec3
    half: Vec3
    radius: float  # of both shapes together


@inline
def _outside(point: Vec3, half: Vec3) -> Vec3:
    """From the box's nearest point to `point`."""
    return point - greater(-half, lesser(half, point))


@kernel
def _nearest_along(centre: Vec3, arm: Vec3, half: Vec3) -> float:
    """The s in [-1, 1] at which centre + s·arm is nearest to the box.

    The slope of the squared distance rises with s, and is linear between the places where a face's plane is crossed.
    """
    low, high = -1.0, 1.0
    falling, rising = dot(arm, _outside(centre - arm, half)), dot(arm, _outside(centre + arm, half))
    if falling >= 0.0:
        return low
    if rising <= 0.0:
        return high
    for face in range(6):
        axis = face >> 1
        if arm[axis] != 0.0:
            s = ((half[axis] if face & 1 else -half[axis]) - centre[axis]) / arm[axis]
            if low < s < high:
                slope = dot(arm, _outside(centre + arm * s, half))
                if slope < 0.0:
                    low, falling = s, slope
                else:
                    high, rising = s, slope
    return low + (high - low) * falling / (falling - rising)


@kernel
def _way_out(centre: Vec3, arm: Vec3, half: Vec3) -> Separation:
    """The shortest move that takes the segment out of the box."""
    gaps = abs(centre) - abs(arm) - half
    axis = top_axis(gaps)
    gap, normal = gaps[axis], basis(axis) * signs(centre)
    for axis in range(3):
        across = cross(arm, basis(axis))
        if dot(across, across) > SAME_DIRECTION * dot(arm, arm):
            across = across / math.copysign(norm(across), dot(across, centre))
            other = dot(across, centre) - dot(abs(across), half)
            if other > gap * (1.0 - FLUSH):
                gap, normal = other, across
    return Separation(gap, normal)


@kernel
def _separation(rod: Rod, shift: Vec3) -> Separation:
    centre = rod.centre + shift
    point = centre
    if dot(rod.arm, rod.arm) > 0.0:
        point += rod.arm * _nearest_along(centre, rod.arm, rod.half)
    away = _outside(point, rod.half)
    distance = norm(away)
    if distance > ROUNDING * rod.radius:
        return Separation(distance - rod.radius, away / distance)
    out = _way_out(centre, rod.arm, rod.half)
    return Separation(out.gap - rod.radius, out.normal)


@kernel
def _swept(rod: Rod, sweep: Vec3, thickness: float, margin: float) -> tuple[Separation, float]:
    plane = _separation(rod, ZERO)
    if plane.gap <= margin and blocks(plane, sweep, thickness):
        return advance(_separation, rod, plane, sweep, thickness)
    return plane, 0.0


@kernel
def _span(centre: Vec3, arm: Vec3, half: Vec3, normal: Vec3) -> tuple[float, float]:
    """The range of s in which the segment lies over the face, or alongside the edge, that looks along `normal`."""
    low, high = -1.0, 1.0
    facing = top_axis(abs(normal)) if half.x > 0.0 else 0  # B is a capsule if it has no width: only z bounds it
    for axis in range(3):
        if axis != facing and half[axis] > 0.0 and arm[axis] != 0.0:
            middle, reach = -centre[axis] / arm[axis], half[axis] / abs(arm[axis])
            if middle - reach <= high and middle + reach >= low:
                low, high = max(low, middle - reach), min(high, middle + reach)
    return low, high


@kernel
def _add_ball(a: Geometry, b: Geometry, manifold: Manifold, s: float, plane: Separation) -> None:
    normal = apply(b.axes, plane.normal)
    add_touch(manifold, a.position + a.axes.z * (a.half.z * s) - normal * a.radius, normal, plane.gap)


@kernel
def collide_rounded(a: Geometry, b: Geometry, manifold: Manifold) -> None:
    centre, arm = apply_transposed(b.axes, a.position - b.position), apply_transposed(b.axes, a.axes.z * a.half.z)
    sweep, thickness = apply_transposed(b.axes, manifold.sweep), min(a.thickness, b.thickness)
    half, radius = b.half, a.radius + b.radius
    plane, time = _swept(Rod(centre, arm, half, radius), sweep, thickness, manifold.margin)
    if plane.gap > manifold.margin:
        return
    if a.kind == SPHERE or a.half.z == 0.0:
        _add_ball(a, b, manifold, 0.0, plane)
        return
    met = centre + sweep * time
    low, high = _span(met, arm, half, plane.normal)
    if plane.gap <= (ROUNDING - 1.0) * radius:
        _add_pierced(a, b, manifold, Rod(centre, arm, half, radius), plane, low, high)
        return
    nearest, apart = _nearest_along(met, arm, half), DISTINCT_POINTS * thickness / a.half.z
    ends, least = 0, math.inf
    for end in range(2):
        s = high if end else low
        if (s > nearest + apart) if end else (s < nearest - apart):
            ball, _ = _swept(Rod(centre + arm * s, ZERO, half, radius), sweep, thickness, manifold.margin)
            _add_ball(a, b, manifold, s, ball)
            ends, least = ends + (ball.gap <= manifold.margin), min(least, ball.gap)
    if ends < 2 or plane.gap < least - ROUNDING * thickness:
        _add_ball(a, b, manifold, nearest, plane)


@kernel
def _add_pierced(
    a: Geometry, b: Geometry, manifold: Manifold, rod: Rod, plane: Separation, low: float, high: float
) -> None:
    """The capsule's axis is inside B, so its balls must all leave the same way."""
    normal, slope = plane.normal, dot(plane.normal, rod.arm)
    if abs(normal)[top_axis(abs(normal))] < 1.0 - ROUNDING or rod.half.x == 0.0:  # it leaves by an edge, not a face
        clear = rod.centre - normal * (plane.gap + rod.radius - a.radius)
        _add_ball(a, b, manifold, _nearest_along(clear, rod.arm, rod.half), plane)
        return
    for end in range(2):
        s = high if end else low
        _add_ball(a, b, manifold, s, Separation(plane.gap + abs(slope) + slope * s, normal))
