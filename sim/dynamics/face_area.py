"""The area that a flat contact really covers: its points only give the corners of a convex outline around that."""

import math

from ..base.tolerances import CLEARANCE, FLAT_FOLD, FLUSH, LEAST_GRIP, LINE_WIDTH
from ..collision.clipping import clip
from ..collision.geometry import ELLIPSOID, MESH, PLANE, Face, Geometry, bounds
from ..collision.support import facing
from ..collision.tree import next_overlap
from ..native import Table, inline, kernel
from ..solver.problem import Block
from ..spatial.vectors import ONES, Z_AXIS, ZERO, Mat3, Vec3, apply, apply_transposed, cross, dot, norm, unit
from .narrow_phase import colliders_of, place_shape
from .workspace import FrictionPatch
from .world import World, points_of

DISC_SIDES = 16  # of the polygon of equal area that stands for a cylinder's cap. Its torque is within 0.01%


@inline
def lever_of(patch: FrictionPatch, frame: Mat3, offset: Vec3) -> Vec3:
    """The place, as `limit_surface` has it, that lies this far from the patch's middle."""
    return apply_transposed(frame, cross(frame.z, offset)) / patch.size + Z_AXIS


@inline
def touching(patch: FrictionPatch, point: int) -> int:
    """1 or 0"""
    return patch.closed >> point & 1


@kernel
def area_of(face: Face, normal: Vec3) -> float:
    """Negative if its corners run clockwise."""
    area, corners = 0.0, face.corners
    for index in range(2, face.count):
        area += 0.5 * dot(cross(corners[index - 1] - corners[0], corners[index] - corners[0]), normal)
    return area


@kernel
def add_polygon(world: World, patch: FrictionPatch, frame: Mat3, face: Face) -> float:
    """Add its sides, counter-clockwise, and return its area. Sides that do not fit are only counted."""
    island, area = world.island, area_of(face, frame.z)
    first, island.side_count = island.side_count, island.side_count + (face.count if area != 0.0 else 0)
    if area != 0.0 and island.side_count <= len(island.sides):
        before = lever_of(patch, frame, face.corners[face.count - 1])
        for index in range(face.count):
            side, corner = island.sides[first + index], lever_of(patch, frame, face.corners[index])
            side.start, side.end, before = before if area > 0.0 else corner, corner if area > 0.0 else before, corner
    return abs(area)


@kernel
def whole_face(shape: Geometry, origin: Vec3, direction: Vec3, face: Face) -> bool:
    """The shape's face that looks along a direction, measured from `origin`. Returns whether it is flat."""
    facing(shape, shape.position - origin, direction, face)
    if face.count > 2 and face.radius > 0.0:
        angle = 2.0 * math.pi / DISC_SIDES
        spoke = shape.axes.x * (face.radius * math.sqrt(angle / math.sin(angle)))
        for index in range(DISC_SIDES):
            face.corners[index] = face.centre + spoke
            spoke = spoke * math.cos(angle) + cross(face.normal, spoke) * math.sin(angle)
        face.count = DISC_SIDES
    return face.count > 2


@kernel
def add_triangles(world: World, patch: FrictionPatch, frame: Mat3, rider: Geometry, mesh: Geometry, up: Vec3) -> float:
    """Add what lies under the rider's face, of those triangles that are level with it. Returns their area."""
    manifold, area, index = world.island.manifold, 0.0, -1
    window, piece, room = manifold.face_a, manifold.face_b, CLEARANCE * rider.thickness
    manifold.visitor = rider
    local, origin = manifold.visitor, mesh.position - patch.middle
    local.position = apply_transposed(mesh.axes, rider.position - mesh.position)
    local.axes = Mat3(
        apply_transposed(mesh.axes, rider.axes.x),
        apply_transposed(mesh.axes, rider.axes.y),
        apply_transposed(mesh.axes, rider.axes.z),
    )
    low, high = bounds(local)
    while True:
        index = next_overlap(mesh.nodes, index + 1, low - ONES * room, high + ONES * room)
        if index == len(mesh.nodes):
            return area
        triangle, piece.count = mesh.triangles[mesh.nodes[index].item], 3
        for corner in range(3):
            piece.corners[corner] = origin + apply(mesh.axes, triangle.corners[corner])
        if norm(cross(apply(mesh.axes, triangle.normal), up)) < FLAT_FOLD and abs(dot(piece.corners[0], up)) < room:
            clip(piece, window, -up, manifold.spare, 0.0)
            area += add_polygon(world, patch, frame, piece)


@kernel
def add_overlap(world: World, patch: FrictionPatch, frame: Mat3) -> None:
    """Add the overlap of two shapes' faces. A mesh may have holes in it."""
    island, work, pair = world.island, world.work, world.work.pairs[patch.pair]
    candidate = work.pair_work[patch.pair].first_candidate + points_of(world, patch.pair)[patch.first_point].candidate
    colliders, manifold, first = colliders_of(world, pair, candidate), island.manifold, island.side_count
    for k in range(2):
        collider, island.shapes[k] = world.model.colliders[colliders[k]], work.shapes[colliders[k]]
        place_shape(island.shapes[k], collider, work.middle[collider.body])
    rider, ground, up = island.shapes[0], island.shapes[1], frame.z
    if rider.kind == PLANE or rider.kind == MESH:
        rider, ground, up = ground, rider, -up
    window, face = manifold.face_a, manifold.face_b
    if max(rider.kind, ground.kind) == ELLIPSOID or not whole_face(rider, patch.middle, -up, window):
        return
    if ground.kind == MESH:
        if add_triangles(world, patch, frame, rider, ground, up) < (1.0 - FLUSH) * area_of(window, -up):
            return
        island.side_count = first  # there is no hole, so the face's own few sides will do
    if ground.kind == PLANE or ground.kind == MESH:
        add_polygon(world, patch, frame, window)
    elif whole_face(ground, patch.middle, up, face):
        clip(face, window, -up, manifold.spare, 0.0)
        add_polygon(world, patch, frame, face)


@kernel
def add_area(world: World, patch: FrictionPatch, cones: Table[Block]) -> None:
    """Add the sides of the patch's area to the island's. A line of contact stands on a narrow strip."""
    frame, start, line, width = cones[0].frame, ZERO, ZERO, 0.0
    along, across = norm(frame.x), norm(frame.y)
    if min(along, across) < LEAST_GRIP:  # no friction in one direction would flatten the area to a line
        x = unit(frame.x) if along > across else unit(cross(frame.y, frame.z))
        frame = Mat3(x * max(along, LEAST_GRIP), cross(frame.z, x) * max(across, LEAST_GRIP), frame.z)
    for i in range(len(cones)):
        for j in range(i * touching(patch, i)):
            span = cones[j].place - cones[i].place
            if touching(patch, j) and dot(span, span) > dot(line, line):
                start, line = cones[i].place, span
    aside = cross(frame.z, line)
    for k in range(len(cones)):
        width = max(width, abs(dot(cones[k].place - start, aside))) if touching(patch, k) else width
    patch.is_line = width <= LINE_WIDTH * dot(line, line)
    if not patch.is_line:
        add_overlap(world, patch, frame)
        return
    strip, start, aside = world.island.manifold.face_a, start - patch.middle, aside * (0.5 * LINE_WIDTH)
    strip.corners[0], strip.corners[1] = start - aside, start + line - aside
    strip.corners[2], strip.corners[3], strip.count = start + line + aside, start + aside, 4
    add_polygon(world, patch, frame, strip)
