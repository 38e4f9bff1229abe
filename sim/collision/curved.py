"""Where faces with a radius meet others: a cylinder's cap as a true disc, and a rod that lies along an edge."""

import math

from ..base.tolerances import ALONGSIDE_FACE, ALONGSIDE_ROD, LEVEL_ROD
from ..native import inline, kernel
from ..spatial.vectors import Vec3, cross, dot, norm, unit
from .clipping import wrap
from .geometry import Face, Manifold, add_touch
from .support import leading_edge


@inline
def _covers(face: Face, point: Vec3) -> bool:
    before = face.corners[face.count - 1]
    for corner in face.corners[: face.count]:
        if dot(cross(corner - before, point - before), face.normal) < 0.0:
            return False
        before = corner
    return True


@kernel
def clip_to_disc(face: Face, disc: Face, up: Vec3, manifold: Manifold, tolerance: float) -> None:
    """Cut `face` down to what lies over a disc, as seen along `up`."""
    kept, count, radius = manifold.spare, 0, disc.radius
    slope = disc.normal / dot(disc.normal, up)
    before = face.corners[face.count - 1]
    for index in range(face.count):
        corner = face.corners[index]
        spoke = corner - disc.centre - up * dot(corner - disc.centre, slope)
        if dot(spoke, spoke) <= (radius + tolerance) ** 2:
            kept[count] = corner
            count += 1
        if face.count > 2 or index == 1:
            edge = before - corner - up * dot(before - corner, slope)
            middle = -dot(spoke, edge) / dot(edge, edge)
            foot = spoke + edge * middle
            square = (radius * radius - dot(foot, foot)) / dot(edge, edge)
            for sign in (-1.0, 1.0):
                if square > 0.0 and 0.0 < middle + sign * math.sqrt(square) < 1.0:
                    kept[count] = corner + (before - corner) * (middle + sign * math.sqrt(square))
                    count += 1
        before = corner
    on_edges = count
    if face.count > 2:
        slope = face.normal / dot(face.normal, up)
        for rim in disc.corners[: disc.count]:
            kept[count] = rim - up * dot(rim - face.corners[0], slope)
            count += _covers(face, kept[count])
    face.count = count
    for index in range(count):
        face.corners[index] = kept[index]
    if on_edges > 0:
        spoke = disc.corners[0] - disc.centre
        wrap(face, spoke, cross(disc.normal, spoke), manifold)


@kernel
def add_alongside(manifold: Manifold, origin: Vec3, normal: Vec3, shift: Vec3, floor: float) -> float:
    """If a rod lies along the other face's leading edge, add the ends of their overlap, with their own normals.

    Returns the least gap, which is no less than `floor`, and infinite if there are no such points.
    """
    a, b = manifold.face_a, manifold.face_b
    on_a = b.count != 2 or b.radius == 0.0
    rod, other, toward = (a, b, -normal) if on_a else (b, a, normal)
    start, stop = leading_edge(other, -toward)
    start, edge = start - other.normal * other.radius, stop - start
    base, length = rod.corners[0] - rod.normal * rod.radius, norm(rod.corners[1] - rod.corners[0])
    axis = unit(rod.corners[1] - rod.corners[0])
    offset, run = dot(start - base, axis), dot(edge, axis)
    low, high = max(min(offset, offset + run), 0.0), min(max(offset, offset + run), length)
    least, similar = math.inf, ALONGSIDE_FACE if other.count > 2 else ALONGSIDE_ROD
    if abs(run) < similar * norm(edge) or high <= low:
        return least
    for place in (low, high):
        centre = base + axis * place
        spoke = start + edge * ((place - offset) / run) - centre
        outward = unit(spoke)
        height, own = norm(spoke) - rod.radius - other.radius, -outward if on_a else outward
        # `height` treats the other rod as a ball, which overstates the reach of a tilted cylinder's near end.
        lean = abs(dot(outward, edge) / run)
        rough = lean > LEVEL_ROD and height - dot(own, shift) < floor + lean * lean * other.radius
        if dot(outward, toward) > similar and not (rough and other.radius > 0.0):
            # `floor` is the gap of a separating plane, so no point may stop the sweep sooner than that plane would.
            gap = max(height - dot(own, shift), floor + max(dot(normal - own, manifold.sweep), 0.0))
            least = min(least, gap)
            add_touch(manifold, origin - shift + centre + outward * (rod.radius + (0.0 if on_a else height)), own, gap)
    return least
