"""The limit surface of a flat face (Goyal): the forces and torques that friction under its pressure can give.

A place in the face is (x, y, 1). A slip is (vx, vy, ω), and the place slips at (vx, vy) + ω·(x, y), so x and y are its
lever: its offset from the face's middle, turned by a right angle, in the face's own size. A pressure p is linear, and
is p·place where that is positive. A wrench is a force and a torque about the middle.

Friction takes the power μ·∫ p·|w| dA from a slip w. Since |w| ≤ (|w|²/|w₀| + |w₀|)/2, an ellipsoid encloses the limit
surface and touches it where the slip is w₀. The solver is given that ellipsoid, which is exact once w = w₀.
"""

import math

from ..base.tolerances import FAR_CENTRE, LINE_WIDTH, PRESSURE_ITERATIONS, THINNEST
from ..native import Table, inline, kernel
from ..solver.cones import TANGENTS
from ..spatial.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    cross,
    cycled,
    dot,
    inverted,
    norm,
)
from .workspace import FrictionPatch, Side


@kernel
def cut_off(sides: Table[Side], pressure: Vec3, kept: Table[Side]) -> Table[Side]:
    """The boundary of the part that bears a pressure. Its pieces along the line of no pressure all run to one point."""
    count, hub = 0, ZERO
    for side in sides:
        start, end, first, last = side.start, side.end, dot(pressure, side.start), dot(pressure, side.end)
        if (first > 0.0) != (last > 0.0):
            crossing = start + (end - start) * (first / (first - last))
            if first > 0.0:
                kept[count].start, kept[count].end, end = crossing, hub, crossing
            else:
                kept[count].start, kept[count].end, start = hub, crossing, crossing
            count, hub = (count, crossing) if hub.z == 0.0 else (count + 1, hub)
        if first > 0.0 or last > 0.0:
            kept[count].start, kept[count].end = start, end
            count += 1
    return kept[:count]


@kernel
def moments_of(sides: Table[Side]) -> Mat3:
    """∫ place·placeᵀ dA, over the triangles from the middle to each side."""
    squares, products = ZERO, ZERO  # (xx, yy, 1) and (xy, y, x)
    for side in sides:
        start, end = side.start, side.end
        share, corners = (start.x * end.y - start.y * end.x) / 24.0, start + end + Z_AXIS
        squares += (start * start + end * end + corners * corners + Z_AXIS) * share
        products += (start * cycled(start) + end * cycled(end) + corners * cycled(corners)) * share
    return Mat3(
        Vec3(squares.x, products.x, products.z),
        Vec3(products.x, squares.y, products.y),
        Vec3(products.z, products.y, squares.z),
    )


@inline
def is_all_pressed(sides: Table[Side], pressure: Vec3) -> bool:
    least = 1.0
    for side in sides:
        least = min(least, dot(pressure, side.start))
    return least > 0.0


@inline
def line_pressure(strip: Table[Side], centre: Vec3) -> Vec3:
    """A trapezium under a load in the middle third. Else a wedge, three times as long as from its peak to the load."""
    rising = cross(strip[0].start, strip[0].end)  # zero on the first side, which is one end
    rising = rising / dot(rising, strip[2].start) - Z_AXIS * 0.5  # from -1/2 there to 1/2 at the other
    offset = dot(rising, centre)
    if abs(offset) <= 1.0 / 6.0:
        return Z_AXIS + rising * (12.0 * offset)
    return rising * math.copysign(1.0, offset) + Z_AXIS * (max(1.5 - 3.0 * abs(offset), LINE_WIDTH) - 0.5)


@kernel
def fit_pressure(patch: FrictionPatch, load: Vec3, spare: Table[Side]) -> Table[Side]:
    """Find the pressure of a unit load, by Newton's method. Returns the part of the area that bears it.

    `load` is the sum of loads times their places. One at the very edge has no such pressure, and gets that of a narrow
    strip, which is shifted to lie under it.
    """
    loaded, moments, pressure, middle, spread = patch.sides, patch.moments, Z_AXIS, ZERO, 0.0
    centre = load / load.z if load.z > 0.0 else moments.z / moments.z.z
    for _ in range(PRESSURE_ITERATIONS):
        pressure = line_pressure(patch.sides, centre) if patch.is_line else apply(inverted(moments), centre)
        loaded, before, moments = patch.sides, moments.z.z, patch.moments
        if not is_all_pressed(patch.sides, pressure):
            loaded = cut_off(patch.sides, pressure, spare)
            moments = moments_of(loaded)
        area, middle = moments.z.z, moments.z / moments.z.z
        spread = (moments.x.x + moments.y.y) / area - dot(middle, middle * TANGENTS)
        if patch.is_line or abs(area - before) <= 1e-4 * before or area < THINNEST * 12.0 * spread:
            break
    resultant = apply(moments, pressure)
    patch.pressure, patch.centre, patch.shift = pressure / resultant.z, centre, centre - resultant / resultant.z
    patch.gyration = math.sqrt(spread)
    return loaded


@inline
def integrate(sides: Table[Side], pressure: Vec3, pole: Vec3) -> tuple[float, Vec3, float]:
    """∫ p/|r|, ∫ p·r/|r| and ∫ p·|r| over the area, where r is the offset from the pole.

    Over the triangle from the pole to a side at the distance h, a function of degree k in r gives h/(k + 2) times its
    integral along that side.
    """
    level, inverse, direction, distance = dot(pressure, pole), 0.0, ZERO, 0.0
    for side in sides:
        start, end, length = side.start - pole, side.end - pole, norm(side.end - side.start) + 1e-300
        along, near, far = (side.end - side.start) / length, norm(start), norm(end)
        outward = Vec3(along.y, -along.x, 0.0)
        h, rise, slope = dot(start, outward), far - near, dot(pressure, along)
        of_inverse = math.log1p(2.0 * length / max(near + far - length, 1e-15 * length))
        of_distance = 0.5 * (dot(end, along) * far - dot(start, along) * near + h * h * of_inverse)
        of_direction, tilt = outward * (h * of_inverse) + along * rise, h * dot(pressure, outward)
        sloping = outward * (h * rise) + along * (of_distance - h * h * of_inverse)
        inverse += h * (of_inverse * (level + tilt / 2.0) + slope * rise / 2.0)
        direction += (of_direction * (level / 2.0 + tilt / 3.0) + sloping * (slope / 3.0)) * h
        distance += h * of_distance * (level / 3.0 + tilt / 4.0)
        distance += h * slope * rise * (near * near + near * far + far * far) / 12.0
    return inverse, direction, distance


@kernel
def tangent_ellipsoid(patch: FrictionPatch, loaded: Table[Side], slip: Vec3) -> Mat3:
    """R, such that the ellipsoid's wrenches are Rᵀ·λ with |λ| ≤ μ times the load.

    The sums would lose their digits if the face turned about a very distant pole, so that case is scaled from a nearer.
    """
    centre, spin = patch.centre, slip.z
    sliding, nearness = (slip + centre * spin) * TANGENTS, 1.0
    least_spin = norm(sliding) / (FAR_CENTRE * patch.gyration) + 1e-150
    if abs(spin) < least_spin:
        nearness, spin = (spin / least_spin if least_spin > 1e-140 else 1.0), least_spin
    pole = centre - sliding / spin
    inverse, direction, distance = integrate(loaded, patch.pressure, pole - patch.shift)
    lever = (centre + (pole + direction / inverse - centre) * nearness) * TANGENTS
    force = 1.0 + (math.sqrt(distance * inverse) - 1.0) * nearness * nearness
    torque = math.sqrt(distance * (distance - dot(direction, direction) / inverse))
    return Mat3(X_AXIS * force, Y_AXIS * force, lever * force + Z_AXIS * torque)
