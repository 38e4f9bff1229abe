"""The plane that keeps two convex shapes apart for one step, by conservative advancement along their sweep.

Any plane between them is a safe constraint, but the one at their nearest points can stop a shape that would have
passed by. Their distance is a convex function of the time along the sweep, and each separating plane is a line below
that function. So Newton's method, started from now, never steps past the first touch.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ..base.tolerances import FLUSH, MOST_ADVANCES, ROUNDING
from ..native import inline
from ..spatial.vectors import Vec3, dot, norm

Pair = TypeVar("Pair")


class Separation(NamedTuple):
    gap: float
    normal: Vec3  # from B toward A


@inline
def blocks(plane: Separation, sweep: Vec3, thickness: float) -> bool:
    """Whether the sweep runs into the plane."""
    return max(plane.gap, 0.0) + dot(plane.normal, sweep) < -ROUNDING * thickness


@inline
def advance(
    separation: Callable[[Pair, Vec3], Separation], pair: Pair, now: Separation, sweep: Vec3, thickness: float
) -> tuple[Separation, float]:
    """Replace the plane `now`, which blocks the sweep, with one that blocks it no more than the shapes do.

    `separation(pair, shift)` is the best plane with A moved by `shift`. Returns a plane with its present gap, and the
    fraction of the sweep at which it is the best one.
    """
    # If A slides onto a flush neighbour, the plane at the end of the sweep also separates them now.
    end = separation(pair, sweep)
    start = end.gap - dot(end.normal, sweep)
    intrusion = min(now.gap, 0.0) - min(start, end.gap)
    if intrusion < min(FLUSH * thickness, -0.5 * (max(now.gap, 0.0) + dot(now.normal, sweep))):
        return Separation(start, end.normal), 1.0
    time, gap, normal = 0.0, now.gap, now.normal
    for _ in range(MOST_ADVANCES):
        approach = -dot(normal, sweep)
        left = gap - approach * time
        if left <= ROUNDING * thickness or gap >= approach:
            break
        time += left / approach
        ahead = separation(pair, sweep * time)
        retreat = dot(ahead.normal, sweep)
        start = ahead.gap - retreat * time
        if retreat > 0.0:  # they pass each other by, and a blend of the two planes lies along the sweep
            blend = normal * retreat + ahead.normal * approach
            length = norm(blend)
            if length > ROUNDING * (approach + retreat):
                gap, normal = (gap * retreat + start * approach) / length, blend / length
            break
        gap, normal = start, ahead.normal
    return Separation(gap, normal), time
