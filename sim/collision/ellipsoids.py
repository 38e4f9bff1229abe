"""The narrow phase for every pair with an ellipsoid in it.

An ellipsoid touches a convex shape at one point. The plane between them is taken where they would touch if the
ellipsoid grew or shrank about its centre (Ong and Gilbert's growth distance). That plane always lies between shapes
that are apart. It is exact when they touch, and over a flat face at any distance.
"""

import math

from ..base.tolerances import FLAT_FOLD, FLUSH, GROWTH_STEPS, GROWTH_TOLERANCE, ROUNDING
from ..native import inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import (
    ONES,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply,
    apply_transposed,
    cross,
    dot,
    largest,
    norm,
    perpendicular,
    product_transposed,
    scaled,
    unit,
)
from .epa import core_depth
from .geometry import (
    CAPSULE,
    CYLINDER,
    ELLIPSOID,
    HULL,
    MESH,
    MOST_POINTS,
    PLANE,
    SPHERE,
    Geometry,
    Manifold,
    Triangle,
    add_touch,
    swap_sides,
)
from .gjk import Pair, core_distance
from .meshes import is_exposed
from .reduction import thin_out
from .separating_plane import Separation, advance, blocks
from .support import ellipsoid_support
from .tree import next_overlap


@inline
def _reach(ellipsoid: Geometry, direction: Vec3) -> float:
    """From its centre to its tangent plane across a unit direction."""
    return norm(apply_transposed(ellipsoid.axes, direction) * ellipsoid.half)


@kernel
def _squashed(ellipsoid: Geometry, vector: Vec3) -> Vec3:
    """A world vector in the space where the ellipsoid is the unit ball."""
    local, radii = apply_transposed(ellipsoid.axes, vector), ellipsoid.half
    return Vec3(local.x / radii.x, local.y / radii.y, local.z / radii.z)


@kernel
def _squash_pair(a: Geometry, b: Geometry, manifold: Manifold) -> None:
    """Put A's centre and B in the manifold's working shapes, in that space. B's axes are then sheared."""
    manifold.visitor, manifold.squashed = a, b
    centre, other = manifold.visitor, manifold.squashed
    centre.kind, centre.position, centre.half, centre.extent = SPHERE, ZERO, ZERO, 1.0
    other.position, other.extent = _squashed(a, b.position - a.position), b.extent / a.thickness
    other.axes = Mat3(_squashed(a, b.axes.x), _squashed(a, b.axes.y), _squashed(a, b.axes.z))


@kernel
def _plane_to_solid(pair: Pair, shift: Vec3) -> Separation:
    """In the squashed space, it is the plane between a point and B."""
    a, manifold = pair.a, pair.manifold
    squashed, moved = Pair(manifold.visitor, manifold.squashed, manifold, 1.0), _squashed(a, shift)
    enough = 1.0 + manifold.margin / a.thickness if dot(shift, shift) == 0.0 else math.inf
    plane, found = core_distance(squashed, moved, 1.0, enough)
    if not found:
        plane = core_depth(squashed, moved, plane)
    normal = apply(a.axes, _squashed(a, apply(a.axes, plane.normal)))
    return Separation((plane.gap - norm(plane.normal)) / norm(normal), unit(normal))


@inline
def _shape_matrix(axes: Mat3, radii: Vec3) -> Mat3:
    """R·diag(radii²)·Rᵀ. For a unit n, nᵀ·this·n is the square of the ellipsoid's reach along n."""
    stretched = Mat3(axes.x * radii.x, axes.y * radii.y, axes.z * radii.z)
    return product_transposed(stretched, stretched)


@kernel
def _normal_for(blend: Mat3, offset: Vec3, arm: Vec3) -> Vec3:
    """The normal of the blended ellipsoid, at the point of the segment offset ± arm that it meets first as it grows."""
    inverse = Mat3(cross(blend.y, blend.z), cross(blend.z, blend.x), cross(blend.x, blend.y))  # up to a factor
    along = apply(inverse, arm)
    share = min(max(dot(offset, along) / (dot(arm, along) + 1e-300), -1.0), 1.0)
    nearest = offset - arm * share
    if dot(nearest, nearest) <= ROUNDING * ROUNDING * blend.x.x:  # the centre is on the segment, so any way leads out
        return perpendicular(unit(arm)) if dot(arm, arm) > 0.0 else unit(blend.z)
    return unit(apply(inverse, nearest))


@kernel
def _plane_to_round(pair: Pair, shift: Vec3) -> Separation:
    """B is an ellipsoid, or a ball that is swept along its axis (Perram and Wertheim, 1985).

    With shape matrices A and B, the normal is that of the ellipsoid A + t·B, for the t that equals the ratio of the
    two shapes' reaches along it. The Illinois method finds log t.
    """
    a, b = pair.a, pair.b
    radii, arm = (b.half, ZERO) if b.kind == ELLIPSOID else (ONES * b.radius, b.axes.z * b.half.z)
    first, second = _shape_matrix(a.axes, a.half), _shape_matrix(b.axes, radii)
    offset, normal, own, other = a.position + shift - b.position, ZERO, 0.0, 0.0
    low, high = math.log(a.thickness / largest(radii)), math.log(a.extent / -largest(-radii))
    low_error, high_error, side = 0.0, 0.0, 0.0
    for step in range(GROWTH_STEPS):
        guess = low if step == 0 else high if step == 1 else low + (high - low) * low_error / (low_error - high_error)
        normal = _normal_for(added(first, scaled(second, math.exp(guess))), offset, arm)
        own, other = _reach(a, normal), norm(apply_transposed(b.axes, normal) * radii)
        error = math.log(own / other) - guess
        if abs(error) < GROWTH_TOLERANCE:
            break
        if error > 0.0:
            low, low_error, high_error = guess, error, high_error * (0.5 if side > 0.0 else 1.0)
        else:
            high, high_error, low_error = guess, error, low_error * (0.5 if side < 0.0 else 1.0)
        side = error
    if b.kind == CYLINDER:
        other = b.radius * norm(cross(normal, b.axes.z))
    return Separation(dot(offset, normal) - own - other - abs(dot(arm, normal)), normal)


@kernel
def _separation(pair: Pair, shift: Vec3) -> Separation:
    kind = pair.b.kind
    if kind <= CAPSULE or kind == ELLIPSOID:
        return _plane_to_round(pair, shift)
    plane = _plane_to_solid(pair, shift)
    if kind == CYLINDER:  # on its side it is a capsule, for which the normal is exact
        side = _plane_to_round(pair, shift)
        if side.gap >= plane.gap - ROUNDING * pair.thickness and abs(dot(side.normal, pair.b.axes.z)) < ROUNDING:
            return side
    return plane


@kernel
def _swept(pair: Pair, plane: Separation) -> Separation:
    if blocks(plane, pair.manifold.sweep, pair.thickness):
        return advance(_separation, pair, plane, pair.manifold.sweep, pair.thickness)[0]
    return plane


@kernel
def _add_lowest(a: Geometry, manifold: Manifold, plane: Separation) -> None:
    add_touch(manifold, a.position + ellipsoid_support(a, -plane.normal), plane.normal, plane.gap)


@kernel
def _can_push(mesh: Geometry, triangle: Triangle, normal: Vec3) -> bool:
    """Whether a world normal is the triangle's own, or belongs to an edge or a corner that no neighbour hides."""
    local = apply_transposed(mesh.axes, normal)
    return norm(cross(local, triangle.normal)) < FLAT_FOLD or is_exposed(mesh, triangle, local)


@inline
def _is_over(triangle: Triangle, point: Vec3) -> bool:
    inside = True
    for edge in range(3):
        inside &= dot(point - triangle.corners[edge], triangle.inward[edge]) >= 0.0
    return inside


@kernel
def _collide_mesh(pair: Pair) -> None:
    a, mesh, manifold = pair.a, pair.b, pair.manifold
    centre, flat, index = apply_transposed(mesh.axes, a.position - mesh.position), manifold.squashed, -1
    reach = Vec3(_reach(a, mesh.axes.x), _reach(a, mesh.axes.y), _reach(a, mesh.axes.z)) + ONES * manifold.margin
    while True:
        index = next_overlap(mesh.nodes, index + 1, centre - reach, centre + reach)
        if index == len(mesh.nodes):
            break
        triangle = mesh.triangles[mesh.nodes[index].item]
        height = dot(centre - triangle.corners[0], triangle.normal)
        up = apply(mesh.axes, triangle.normal) * math.copysign(1.0, height)
        face = Separation(abs(height) - _reach(a, up), up)
        if face.gap > manifold.margin:
            continue
        if manifold.count == MOST_POINTS:
            thin_out(manifold, pair.thickness, MOST_POINTS - 8)
        is_clear = face.gap > -FLUSH * pair.thickness and not blocks(face, manifold.sweep, pair.thickness)
        if is_clear and _is_over(triangle, centre + apply_transposed(mesh.axes, ellipsoid_support(a, -up))):
            _add_lowest(a, manifold, face)
            continue
        flat.kind, flat.vertices, flat.middle = HULL, triangle.corners, triangle.corners[0]
        now = _separation(pair, ZERO)
        if now.gap > manifold.margin:
            continue
        plane = _swept(pair, now)
        passes = not blocks(plane, manifold.sweep, pair.thickness)
        if _can_push(mesh, triangle, plane.normal) or (passes and _can_push(mesh, triangle, now.normal)):
            _add_lowest(a, manifold, plane)
    thin_out(manifold, pair.thickness, MOST_POINTS)


@kernel
def collide(a: Geometry, b: Geometry, manifold: Manifold) -> int:
    """Fill the manifold's points."""
    manifold.count, swapped = 0, a.kind != ELLIPSOID
    if swapped:
        a, b = b, a
        manifold.sweep = -manifold.sweep
    if b.kind == PLANE:
        _add_lowest(a, manifold, Separation(dot(a.position - b.position, b.axes.z) - _reach(a, b.axes.z), b.axes.z))
    else:
        _squash_pair(a, b, manifold)
        pair = Pair(a, b, manifold, min(a.thickness, b.thickness))
        if b.kind == MESH:
            _collide_mesh(pair)
        else:
            plane = _separation(pair, ZERO)
            if plane.gap <= manifold.margin:
                _add_lowest(a, manifold, _swept(pair, plane))
    if swapped:
        swap_sides(manifold)
    return 0


ELLIPSOIDS = Unit("collision of ellipsoids", collide, (Geometry, Geometry, Manifold))
