"""The pressure on a flat face: where to sample it, and how a load divides among the samples.

A sample's `mode` is (1, x, y), with x and y in the face's plane, from the middle of its outline and in its own size.
Its `room` is the share of the area that it stands for.
"""

import math

from ..base.tolerances import PRESSURE_ITERATIONS
from ..native import Table, inline, kernel
from ..solver.cholesky import inverse_root
from ..solver.problem import Block
from ..spatial.vectors import ONES, X_AXIS, Vec3, added, apply, apply_transposed, diagonal, dot, norm, outer

MOST_SAMPLES = 40  # besides the outline's own points
RIM = 1e-3  # the area that a point of the outline stands for, so that a load at the very edge has somewhere to go
# Gauss-Legendre rules on [0, 1]. Along a line the count is odd: a wheel that turns on the spot sticks at its middle.
FOUR = (0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263)
FOUR_WEIGHTS = (0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269)
FIVE = (0.0469100770306680, 0.2307653449471585, 0.5, 0.7692346550528415, 0.9530899229693320)
FIVE_WEIGHTS = (0.1184634425280945, 0.2393143352496832, 0.2844444444444444, 0.2393143352496832, 0.1184634425280945)
TWO = (0.2113248654051871, 0.7886751345948129)
# Gauss-Jacobi, for the distance from the apex of a triangle.
RADII = (0.3550510257216822, 0.8449489742783178)
RADIUS_WEIGHTS = (0.3639172365120457, 0.6360827634879543)
# The same for a disc, which needs more: it can slide about any point inside it for the whole of a stop.
RINGS = (0.1397598643437806, 0.4164095676310832, 0.7231569863618762, 0.9428958038854823)
RING_WEIGHTS = (0.0623619419000161, 0.2596950952164649, 0.4069291360205429, 0.2710138268629760)
RING_SAMPLES = (4, 10, 14, 12)


@inline
def area_of(a: Vec3, b: Vec3) -> float:
    return abs(a.y * b.z - a.z * b.y)


@kernel
def next_corner(outline: Table[Block], corner: Vec3) -> Vec3:
    """The one after it, counter-clockwise about the middle."""
    found, least, angle = corner, math.inf, math.atan2(corner.z, corner.y)
    for cone in outline:
        turn = (math.atan2(cone.mode.z, cone.mode.y) - angle) % (2.0 * math.pi)
        if 1e-9 < turn < least:
            found, least = cone.mode, turn
    return found


@kernel
def place_on_line(first: Vec3, last: Vec3, samples: Table[Block]) -> int:
    for k in range(5):
        samples[k].mode, samples[k].room = first + (last - first) * FIVE[k], FIVE_WEIGHTS[k]
    return 5


@kernel
def place_on_disc(rim: Vec3, samples: Table[Block]) -> int:
    """In rings, inside the true circle through a point of the outline."""
    count, radius, start = 0, norm(rim - X_AXIS), math.atan2(rim.z, rim.y)
    for ring in range(4):
        for k in range(RING_SAMPLES[ring]):
            angle, reach = start + 2.0 * math.pi * (k + 0.5 * ring) / RING_SAMPLES[ring], radius * RINGS[ring]
            samples[count].mode = Vec3(1.0, reach * math.cos(angle), reach * math.sin(angle))
            samples[count].room = RING_WEIGHTS[ring] / RING_SAMPLES[ring]
            count += 1
    return count


@kernel
def place_samples(outline: Table[Block], is_line: bool, is_disc: bool, samples: Table[Block]) -> int:
    """Give samples their places and areas. Returns how many there are."""
    count, first = 0, outline[0].mode
    if is_line:
        last = first
        for cone in outline:
            first, last = cone.mode if cone.mode.y < first.y else first, cone.mode if cone.mode.y > last.y else last
        return place_on_line(first, last, samples)
    if is_disc:
        return place_on_disc(first, samples)
    if len(outline) == 4:
        b = next_corner(outline, first)
        c = next_corner(outline, b)
        d = next_corner(outline, c)
        for i in range(4):
            near, far = first + (b - first) * FOUR[i], d + (c - d) * FOUR[i]
            for j in range(4):
                across = (b - first) + (c - d - b + first) * FOUR[j]
                samples[count].mode = near + (far - near) * FOUR[j]
                samples[count].room = FOUR_WEIGHTS[i] * FOUR_WEIGHTS[j] * area_of(across, far - near)
                count += 1
        return count
    corner = first
    for _ in range(min(len(outline), MOST_SAMPLES // 4)):  # a fan of triangles from the middle
        following = next_corner(outline, corner)
        for along in TWO:
            edge = corner + (following - corner) * along - X_AXIS
            for k in range(2):
                samples[count].mode = X_AXIS + edge * RADII[k]
                samples[count].room = RADIUS_WEIGHTS[k] * area_of(corner, following)
                count += 1
        corner = following
    return count


@kernel
def fit_pressure(samples: Table[Block], center: Vec3) -> Vec3:
    """The linear pressure, cut off at zero where the face lifts, whose resultant is 1 at `center`.

    A sample bears `room`·max(pressure·mode, 0).
    """
    pressure = X_AXIS
    for _ in range(PRESSURE_ITERATIONS):
        moments = diagonal(ONES)  # keeps a line's second direction, which bears nothing, out of the way
        for sample in samples:
            if dot(pressure, sample.mode) > 0.0:
                moments = added(moments, outer(sample.mode, sample.mode * (1e10 * sample.room)))
        root, before = inverse_root(moments), pressure
        pressure = apply_transposed(root, apply(root, center)) * 1e10
        if norm(pressure - before) <= 1e-9 * norm(pressure):
            break
    return pressure
