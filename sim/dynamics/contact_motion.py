"""Carries a pair's points from the start of a substep to its kick.

A point of contact is not a point of either body: under a wheel it stays at the bottom. So where the shapes turn or
slide against each other, they are collided again at the kick, and each point is matched with one that is found there.
"""

import math

from ..base.tolerances import FASTEST_MIGRATION, LEAST_FLAT_TURNING, LEAST_TURNING, MOST_MIGRATION, MOST_TURN
from ..collision.geometry import BOX, ELLIPSOID, HULL, MESH, PLANE, SPHERE, Geometry, Touch
from ..native import Table, inline, kernel
from ..spatial.vectors import Mat3, apply, dot, norm, product_transposed
from .articulation_errors import note_stretch
from .narrow_phase import collide, colliders_of, push_point
from .state import Pair, Point
from .world import World, points_of


@inline
def is_faceted(shape: Geometry) -> bool:
    return shape.kind == BOX or shape.kind == HULL or shape.kind == MESH or shape.kind == PLANE


@inline
def is_flat(points: Table[Point]) -> bool:
    return len(points) >= 3 and dot(points[0].normal, points[len(points) - 1].normal) > 1.0 - 1e-14


@kernel
def match(pair: Pair, world: World, moved: Table[Touch], found: Table[Touch], shift: float, turn: float) -> None:
    """Replace each guess by the point that was found nearest to it, unless another guess has a better claim to that.

    A point that has moved by more than `shift`, or whose normal has turned by more than `turn`, is another one.
    """
    claims = world.island.manifold.indices
    for k in range(len(found)):
        touch, nearest, least, second = found[k], 0, math.inf, math.inf
        touch.position = push_point(world, pair, touch)
        for index in range(len(moved)):
            offset = moved[index].position - touch.position
            if dot(offset, offset) < least:
                nearest, least, second = index, dot(offset, offset), least
            else:
                second = min(second, dot(offset, offset))
        guess, touch.gap = moved[nearest], least
        alike = least < min(shift * shift, 0.25 * second, guess.gap) and norm(touch.normal - guess.normal) < turn
        claims[k], guess.gap = (nearest, least) if alike else (-1, guess.gap)
    for k in range(len(found)):  # only now, since each claim is measured from the guess
        if claims[k] >= 0 and found[k].gap == moved[claims[k]].gap:
            moved[claims[k]] = found[k]


@kernel
def move_points(world: World, index: int) -> Table[Touch]:
    """The position and the normal of each of the pair's points at the kick."""
    island, work, pair, points = world.island, world.work, world.work.pairs[index], points_of(world, index)
    moved, start = island.moved[: len(points)], 0
    while start < len(points):
        end, candidate = start + 1, points[start].candidate
        while end < len(points) and points[end].candidate == candidate:
            end += 1
        first, second = colliders_of(world, pair, work.pair_work[index].first_candidate + candidate)
        small, large = (first, second) if work.shapes[first].extent < work.shapes[second].extent else (second, first)
        rider, support = world.model.colliders[small].body, world.model.colliders[large].body
        turn: Mat3 = product_transposed(work.middle[support].axes, work.now[support].axes)
        for k in range(start, end):  # as if the smaller shape slid over the larger without turning
            moved[k].position = work.middle[rider].center + apply(turn, points[k].position - work.now[rider].center)
            moved[k].normal, moved[k].gap = apply(turn, points[k].normal), math.inf
        one, other, slip = work.shapes[small], work.shapes[large], norm(points[start].velocity) * island.lead
        turning = norm(work.now[rider].spin - work.now[support].spin) * island.lead
        faceted = is_faceted(one) and is_faceted(other)
        if one.kind == SPHERE and other.kind == PLANE and world.model.bodies[rider].swing == 0.0:
            turning = 0.0  # a plain ball's guess is exact
        elif not (faceted or other.kind == PLANE or is_flat(points[start:end])):  # it slides round a curve
            turning += slip / points[start].thickness
        if turning > (LEAST_FLAT_TURNING if faceted and is_flat(points[start:end]) else LEAST_TURNING):
            ahead = 0.0 if faceted else island.left - island.lead  # a curve must look ahead to pass over a seam
            found = collide(world, work.middle, first, second, ahead, False)
            shift = min(MOST_MIGRATION * one.extent, FASTEST_MIGRATION * (turning * one.extent + slip))
            match(pair, world, moved[start:end], found, shift, 2.0 * turning)
            if points[start].load > 0.0 and max(one.kind, other.kind) == ELLIPSOID and moved[start].gap < math.inf:
                # The point runs along an ellipsoid's flat side far faster than it turns. `match` left the square of
                # that shift in `gap`. It may go half as far in a substep as it does on a ball of the same thickness,
                # or the body sinks in by its own error, and gains energy when it is lifted out.
                note_stretch(world, 4.0 * math.sqrt(moved[start].gap) / (MOST_TURN * points[start].thickness), rider)
            if points[start].load > 0.0 and world.model.bodies[rider].swing == 0.0:  # a ball on a curved path
                note_stretch(world, 2.0 * norm(moved[start].normal - points[start].normal) / MOST_TURN, rider)
        start = end
    return moved
