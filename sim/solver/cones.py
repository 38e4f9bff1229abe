"""The friction cone: round, or a pyramid of `facets` sides drawn inside the round one with an edge along +x."""

import math

from ..base.tolerances import BALL_ITERATIONS, RESPONSE_FLOOR
from ..native import inline, kernel
from ..spatial.vectors import (
    ONES,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply,
    cross,
    diagonal,
    dot,
    norm,
    outer,
    scaled,
    unit,
)

TANGENTS = Vec3(1.0, 1.0, 0.0)


@kernel
def facing(vector: Vec3, facets: int) -> tuple[Vec3, Vec3, float, float]:
    """The side of the unit polygon that `vector` points at: its normal, direction, distance and half length."""
    half = math.pi / facets
    angle = (2.0 * math.floor(math.atan2(vector.y, vector.x) / (2.0 * half)) + 1.0) * half
    outward = Vec3(math.cos(angle), math.sin(angle), 0.0)
    return outward, cross(Z_AXIS, outward), math.cos(half), math.sin(half)


@inline
def limit_friction(friction: Vec3, radius: float, facets: int) -> Vec3:
    """The nearest point of the cone's cross-section."""
    if facets == 0:
        square = dot(friction, friction)
        return friction * (radius / math.sqrt(square)) if square > radius * radius else friction
    outward, along, distance, half = facing(friction, facets)
    if dot(friction, outward) <= radius * distance:
        return friction
    return outward * (radius * distance) + along * min(max(dot(friction, along), -radius * half), radius * half)


@kernel
def dissipation(velocity: Vec3, facets: int) -> float:
    """The most power that friction of unit size can take from this sliding: |u_t| for the round cone."""
    if facets == 0:
        return norm(velocity * TANGENTS)
    outward, along, distance, half = facing(-velocity, facets)
    return -dot(velocity, outward) * distance + abs(dot(velocity, along)) * half


@inline
def project_on_round(point: Vec3, mu: float) -> tuple[Vec3, Mat3]:
    """Most points are inside the cone or behind its tip, which takes no root to tell."""
    friction = point * TANGENTS
    square, most = dot(friction, friction), mu * point.z
    if square < most * abs(most):
        return point, diagonal(ONES)
    if mu * mu * square <= -point.z * abs(point.z):
        return ZERO, diagonal(ZERO)
    if mu == 0.0:
        return Z_AXIS * point.z, diagonal(Z_AXIS)
    radius, share = math.sqrt(square), 1.0 / (1.0 + mu * mu)
    outward = friction / radius
    along, ray, load = cross(Z_AXIS, outward), Z_AXIS + outward * mu, (point.z + mu * radius) * share
    return ray * load, added(outer(ray, ray * share), outer(along, along * (mu * load / radius)))


@kernel
def project_on_pyramid(point: Vec3, mu: float, facets: int) -> tuple[Vec3, Mat3]:
    outward, along, distance, half = facing(point, facets)
    if dot(point, outward) < mu * distance * point.z:
        return point, diagonal(ONES)
    ray, aside = unit(Z_AXIS + outward * (mu * distance)), dot(point, along)
    if abs(aside) < dot(ray, point) * ray.z * mu * half:
        return ray * dot(ray, point) + along * aside, added(outer(ray, ray), outer(along, along))
    ray = unit(Z_AXIS + outward * (mu * distance) + along * math.copysign(mu * half, aside))
    reach = dot(ray, point)
    return (ray * reach, outer(ray, ray)) if reach > 0.0 else (ZERO, diagonal(ZERO))


@inline
def project(point: Vec3, mu: float, facets: int) -> tuple[Vec3, Mat3]:
    """The nearest point of the cone, and its derivative."""
    return project_on_round(point, mu) if facets == 0 else project_on_pyramid(point, mu, facets)


@kernel
def project_on_disc(point: Vec3, bounds: Vec3, scales: Vec3) -> tuple[Vec3, Mat3]:
    """The nearest point of a DISC block's cylinder, and its derivative with each column scaled."""
    radius, third = norm(point * TANGENTS), Z_AXIS * min(max(point.z, -bounds.z), bounds.z)
    slope = Z_AXIS * (scales.z if abs(point.z) < bounds.z else 0.0)
    if radius < bounds.x or radius == 0.0:
        return point * TANGENTS + third, diagonal(scales * TANGENTS * (bounds.x > 0.0) + slope)
    along, share = cross(Z_AXIS, point) / radius, bounds.x / radius
    return point * TANGENTS * share + third, added(outer(along, along * (scales.x * share)), diagonal(slope))


@kernel
def project_on_ball(point: Vec3, radius: float, scale: float) -> tuple[Vec3, Mat3]:
    """The nearest point of a ball, and its derivative times a scale."""
    size = norm(point)
    if size <= radius:
        return point, diagonal(ONES * (scale if radius > 0.0 else 0.0))
    outward, share = point / size, radius / size
    return point * share, scaled(added(diagonal(ONES), outer(outward, -outward)), scale * share)


@kernel
def solve_in_ball(response: Mat3, impulse: Vec3, velocity: Vec3, radius: float) -> Vec3:
    """The impulse within a ball that stops a block, or else opposes what is left of its velocity: u = -k·impulse.

    k is found as in a trust region (Moré and Sorensen), from the value that the present impulse suggests.
    """
    if not radius > 0.0:
        return ZERO
    trace = response.x.x + response.y.y + response.z.z + 1e-100
    wanted = apply(response, impulse) + impulse * (RESPONSE_FLOOR * trace) - velocity
    k = max(-dot(velocity, impulse), 0.0) / (radius * radius + 1e-300)
    for iteration in range(BALL_ITERATIONS):
        scale = 1.0 / (trace + k)
        x, y, z = scaled(added(response, diagonal(ONES * (RESPONSE_FLOOR * trace + k))), scale)
        adjugate = Mat3(cross(y, z), cross(z, x), cross(x, y))
        impulse, determinant = apply(adjugate, wanted * scale), dot(x, adjugate.x)  # the answer is their quotient
        size, most = norm(impulse), radius * determinant
        near = abs(size - most) < 0.01 * most or (k == 0.0 and size < most) or not size * most > 0.0
        if near or iteration + 1 == BALL_ITERATIONS:
            return impulse * (radius / max(size, most, 1e-300))
        k = max(k + (size - most) * size * size / (radius * scale * dot(impulse, apply(adjugate, impulse))), 0.0)
    return ZERO
