"""Contact reduction: of the many points that a mesh's triangles give, keeping those that bound the support."""

import math

from ..base.tolerances import FLUSH, SAME_LEVEL, SAME_NORMAL, SURE_SWEEP
from ..native import inline, kernel
from ..spatial.vectors import cross, dot, perpendicular
from .clipping import simplify, wrap
from .geometry import Manifold, Touch


@inline
def _coplanar(one: Touch, other: Touch, thickness: float) -> bool:
    turn = one.normal - other.normal
    step = dot(one.position - other.position, one.normal) - one.gap + other.gap
    return dot(turn, turn) < SAME_NORMAL**2 and abs(step) < SAME_LEVEL * thickness


@kernel
def _keep_outlines(manifold: Manifold, thickness: float) -> None:
    """Of the points on each plane of the mesh, keep the corners of their outline. The rest get an infinite gap."""
    points, face, done = manifold.points[: manifold.count], manifold.face_a, 0
    for first in range(len(points)):
        if done >> first & 1:
            continue
        members, normal, face.count = 0, points[first].normal, 0
        for index in range(first, len(points)):
            touch = points[index]
            if not done >> index & 1 and _coplanar(points[first], touch, thickness):
                members |= 1 << index
                face.corners[face.count] = touch.position
                face.count += 1
        done |= members
        if face.count == 1:
            continue
        along = perpendicular(normal)
        wrap(face, along, cross(normal, along), manifold)
        simplify(face, -normal, FLUSH * thickness)
        for corner in face.corners[: face.count]:
            for index in range(first, len(points)):
                offset = points[index].position - corner
                if members >> index & 1 and dot(offset, offset) == 0.0:
                    members ^= 1 << index
                    break
        for index in range(first, len(points)):
            if members >> index & 1:
                points[index].gap = math.inf


@kernel
def _least_needed(manifold: Manifold, thickness: float) -> int:
    """Of the two points that are most alike, the one that the sweep leaves with the larger gap."""
    points, first, second, least = manifold.points, 0, 0, math.inf
    for index in range(manifold.count):
        for other in range(index):
            offset = (points[other].position - points[index].position) / thickness
            turn = points[other].normal - points[index].normal
            if dot(offset, offset) + dot(turn, turn) < least:
                first, second, least = other, index, dot(offset, offset) + dot(turn, turn)
    lead = points[first].gap - points[second].gap + dot(points[first].normal - points[second].normal, manifold.sweep)
    return first if lead > 0.0 else second


@inline
def _farthest(manifold: Manifold) -> int:
    farthest = 0
    for index in range(manifold.count):
        if manifold.points[index].gap > manifold.points[farthest].gap:
            farthest = index
    return farthest


@kernel
def thin_out(manifold: Manifold, thickness: float, most: int) -> None:
    _keep_outlines(manifold, thickness)
    count = 0
    for touch in manifold.points[: manifold.count]:
        if touch.gap < math.inf:
            manifold.points[count] = touch
            count += 1
    manifold.count = count
    while manifold.count > most:
        dropped = _farthest(manifold)
        if manifold.may_narrow and manifold.points[dropped].gap > SURE_SWEEP * thickness:
            manifold.margin = min(manifold.margin, manifold.points[dropped].gap)
        else:
            dropped = _least_needed(manifold, thickness)
        manifold.points[dropped] = manifold.points[manifold.count - 1]
        manifold.count -= 1
