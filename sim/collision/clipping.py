"""The points at which two faces meet: the corners of their overlap, as seen along the contact normal."""

import math

from ..base.tolerances import CORNER_TIE, FLUSH, ROUNDING, SAME_DIRECTION, STRAIGHT_CORNER
from ..native import Table, inline, kernel
from ..spatial.vectors import Vec3, cross, dot, norm
from .geometry import Face, Manifold, add_touch

MOST_PATCH_POINTS = 8


@inline
def _cut(corners: Table[Vec3], kept: Table[Vec3], outward: Vec3, level: float, tolerance: float) -> int:
    """Copy the part of a polygon or segment with outward·x ≤ level. A corner within tolerance stays where it is."""
    count, before = 0, corners[len(corners) - 1]
    was = dot(outward, before) - level if len(corners) > 2 else 0.0
    for corner in corners:
        height = dot(outward, corner) - level
        if max(was, height) > tolerance and min(was, height) < -tolerance:
            kept[count] = before + (corner - before) * (was / (was - height))
            count += 1
        if height <= tolerance:
            kept[count] = corner
            count += 1
        before, was = corner, height
    return count


@kernel
def clip(face: Face, window: Face, normal: Vec3, spare: Table[Vec3], tolerance: float) -> None:
    """Cut `face` down to what lies over the polygon `window`, which looks along `normal`."""
    source, target, count = face.corners, spare, face.count
    before = window.corners[window.count - 1]
    for corner in window.corners[: window.count]:
        if count == 0:
            break
        outward = cross(corner - before, normal)
        level, farthest, before = dot(outward, corner), -math.inf, corner
        for each in source[:count]:
            farthest = max(farthest, dot(outward, each))
        if farthest > level:
            count = _cut(source[:count], target, outward, level, tolerance * norm(outward))
            source, target = target, source
    for index in range(count):
        face.corners[index] = source[index]
    face.count = count


@inline
def _is_simple(corners: Table[Vec3], tolerance: float) -> bool:
    """Whether there are few corners, and each clearly stands out from the line through its neighbours."""
    before, corner, least = corners[len(corners) - 2], corners[len(corners) - 1], (STRAIGHT_CORNER * tolerance) ** 2
    if len(corners) == 2:
        return dot(corner - before, corner - before) > least
    simple = len(corners) <= MOST_PATCH_POINTS
    for after in corners:
        turn = cross(corner - before, after - before)
        simple, before, corner = simple & (dot(turn, turn) > least * dot(after - before, after - before)), corner, after
    return simple


@kernel
def simplify(face: Face, down: Vec3, tolerance: float) -> None:
    """Drop the corners that add least to the outline, until few are left. The deepest along `down` stays."""
    corners = face.corners
    while face.count > 1 and not _is_simple(corners[: face.count], tolerance):
        count = face.count
        deepest = 0
        for index in range(1, count):
            if dot(corners[index] - corners[deepest], down) > 0.0:
                deepest = index
        least, chosen = math.inf, 0
        for index in range(count):
            before = corners[index - 1 if index else count - 1]
            chord, out = corners[index + 1 if index + 1 < count else 0] - before, corners[index] - before
            out -= chord * min(max(dot(out, chord) / (dot(chord, chord) + 1e-300), 0.0), 1.0)
            # `out` is how far the corner stands out from the chord between its neighbours. Ties go to the first.
            if dot(out, out) < CORNER_TIE * least and (
                index != deepest or dot(out, down) < ROUNDING / FLUSH * tolerance
            ):
                least, chosen = dot(out, out), index
        if count <= MOST_PATCH_POINTS and least > (STRAIGHT_CORNER * tolerance) ** 2:
            return
        face.count = count - 1
        for index in range(chosen, count - 1):
            corners[index] = corners[index + 1]


@kernel
def wrap(face: Face, along: Vec3, across: Vec3, manifold: Manifold) -> None:
    """Replace loose corners by their convex hull, in the plane of two directions (Andrew's monotone chain)."""
    count, flat, chain = face.count, manifold.spare, manifold.indices
    if count < 3:
        return
    for index in range(count):
        offset = face.corners[index] - face.corners[0]
        x, y, place = dot(offset, along), dot(offset, across), index
        while place > 0 and (flat[place - 1].x > x or (flat[place - 1].x == x and flat[place - 1].y > y)):
            flat[place] = flat[place - 1]
            place -= 1
        flat[place] = Vec3(x, y, float(index))
    size, floor = 0, 1
    for step in range(2 * count - 1):  # out along the lower side, and back along the upper
        index = min(step, 2 * count - 2 - step)
        while size > floor:
            last = flat[chain[size - 1]]
            if cross(last - flat[chain[size - 2]], flat[index] - last).z > 0.0:
                break
            size -= 1
        chain[size] = index
        size += 1
        if step == count - 1:
            floor = size
    face.count = min(size - 1, count)
    for index in range(face.count):
        chain[index] = int(flat[chain[index]].z)
    for index in range(count):
        flat[index] = face.corners[index]
    for index in range(face.count):
        face.corners[index] = flat[chain[index]]


@kernel
def add_clipped(manifold: Manifold, on_a: bool, origin: Vec3, normal: Vec3, shift: Vec3, tolerance: float) -> float:
    """Add the corners of one face against the plane of the other, and return their least gap."""
    a, b = manifold.face_a, manifold.face_b
    face, window, up = (a, b, normal) if on_a else (b, a, -normal)
    slope, closed = window.normal / dot(window.normal, up), dot(normal, shift)
    least, count = math.inf, 0
    for corner in face.corners[: face.count]:
        gap = dot(corner - window.corners[0], slope) - closed
        least = min(least, gap)
        if gap <= manifold.margin:
            face.corners[count] = corner
            count += 1
    face.count = count
    simplify(face, -slope, tolerance)
    for corner in face.corners[: face.count]:
        height = dot(corner - window.corners[0], slope)
        add_touch(manifold, origin - shift + (corner if on_a else corner + normal * height), normal, height - closed)
    return least


@kernel
def add_patch(manifold: Manifold, origin: Vec3, normal: Vec3, shift: Vec3, tolerance: float) -> float:
    """Add the overlap of `face_a` and `face_b`, of which one is a polygon, and return its least gap.

    Their corners are measured from `origin`, and A's have been moved by `shift` to where the shapes will meet.
    """
    a, b = manifold.face_a, manifold.face_b
    on_a = b.count > 2 and (a.count < 3 or dot(b.normal + a.normal, normal) > -SAME_DIRECTION)
    face, window, up = (a, b, normal) if on_a else (b, a, -normal)
    clip(face, window, up, manifold.spare, tolerance)
    return add_clipped(manifold, on_a, origin, normal, shift, tolerance)
