"""A shape as the narrow phase sees it, and the points at which two of them meet."""

import math
from typing import Annotated

from ..native import Struct, Table, inline, kernel
from ..spatial.vectors import ONES, Mat3, Vec3, apply
from .axes import absolute
from .tree import Node

PLANE, SPHERE, CAPSULE, BOX, CYLINDER, HULL, MESH, ELLIPSOID = range(8)  # a heightfield is a MESH with `rows`
MOST_POINTS = 64  # of one manifold; only a mesh gives more than nine
MOST_CORNERS = 32  # that are taken from one face of a hull
FACE_ROOM = 4 * MOST_CORNERS  # clipping adds corners
MOST_EXPANSIONS = 60  # vertices of the polytope that measures an overlap


class Link(Struct):
    """An edge that leaves a vertex."""

    vertex: int  # where it leads
    facet: int  # a hull's face on its left


class Facet(Struct):
    """A flat face of a hull."""

    normal: Vec3
    level: float  # normal·x on it
    start: int  # its corners are loops[start:stop], counter-clockwise
    stop: int


class Triangle(Struct):
    """A triangle of a mesh. Edge i runs from corner i to the next."""

    normal: Vec3
    corners: Annotated[Table[Vec3], 3]
    inward: Annotated[Table[Vec3], 3]  # unit; from each edge into the triangle
    wings: Annotated[Table[Vec3], 3]  # unit; from each edge into its neighbour, or zero if it has none
    vertices: Annotated[Table[int], 3]


class Geometry(Struct):
    kind: int
    position: Vec3  # world
    axes: Mat3  # world
    half: Vec3  # half extents along its axes, without `radius` for a sphere or a capsule
    radius: float  # sphere, capsule, cylinder
    thickness: float  # half of its least width (a mesh's greatest), the scale for tolerances; infinite for a plane
    extent: float  # from `position` to its farthest point; infinite for a plane
    # Hulls and meshes, in the shape's frame.
    middle: Vec3  # of the box that `half` measures
    inside: Vec3  # a point well inside a hull
    vertices: Table[Vec3]
    link_starts: Table[int]  # vertex i has links[link_starts[i]:link_starts[i + 1]]
    links: Table[Link]
    facets: Table[Facet]
    loops: Table[int]
    triangles: Table[Triangle]
    nodes: Table[Node]
    rows: int  # of a heightfield's grid, whose points are the first vertices; else 0
    columns: int


class Touch(Struct):
    """The constraint gap + normal·(A's displacement - B's displacement, at this point) ≥ 0."""

    position: Vec3  # world, on A's surface. B's is at position - gap·normal
    normal: Vec3  # unit; from B toward A
    gap: float  # negative in overlap


class Face(Struct):
    """The part of a shape that looks in some direction: a convex polygon, a segment or a point."""

    normal: Vec3  # outward
    radius: float  # of the rod that a segment lies along, or of the disc that a polygon stands for; else 0
    centre: Vec3  # of that disc
    count: int
    corners: Annotated[Table[Vec3], FACE_ROOM]  # counter-clockwise from outside


class Wall(Struct):
    """A triangle of a Polytope."""

    normal: Vec3
    level: float
    corners: Annotated[Table[int], 3]


class Polytope(Struct):
    """Points of the Minkowski difference A - B, whose distance from the origin is that of A from B."""

    points: Annotated[Table[Vec3], MOST_EXPANSIONS]
    sources: Annotated[Table[Vec3], MOST_EXPANSIONS]  # the point of A that gave each, from A's position
    walls: Annotated[Table[Wall], 2 * MOST_EXPANSIONS]
    nearest: Vec3  # the point of A that was found nearest to B, from A's position


class Manifold(Struct):
    margin: float  # given: points with a larger gap are left out
    may_narrow: bool  # given: where too many points lie within the margin, that may be lowered
    # Given: how far A is expected to move relative to B in this step. Take it from the velocities before this step's
    # gravity, or a body that slides on a floor seems to be heading into the side of the next tile.
    sweep: Vec3
    count: int
    points: Annotated[Table[Touch], MOST_POINTS]
    # Working space, since kernels allocate nothing.
    face_a: Face
    face_b: Face
    spare: Annotated[Table[Vec3], FACE_ROOM]
    indices: Annotated[Table[int], 6 * MOST_EXPANSIONS]
    polytope: Polytope
    visitor: Geometry  # A in the frame of a mesh; or an ellipsoid's centre
    triangle: Geometry  # one of that mesh's triangles, as a flat hull at the origin
    squashed: Geometry  # what an ellipsoid meets, in the space where that is the unit ball


@kernel
def add_touch(manifold: Manifold, position: Vec3, normal: Vec3, gap: float) -> None:
    """Keep a point if it is within the margin."""
    if gap <= manifold.margin:
        touch = manifold.points[manifold.count]
        touch.position, touch.normal, touch.gap = position, normal, gap
        manifold.count += 1


@kernel
def swap_sides(manifold: Manifold) -> None:
    """Turn the manifold of (A, B) into that of (B, A)."""
    manifold.sweep = -manifold.sweep
    for touch in manifold.points[: manifold.count]:
        touch.position -= touch.normal * touch.gap
        touch.normal = -touch.normal


@inline
def half_space_bounds(plane: Geometry, room: float) -> tuple[Vec3, Vec3]:
    """A floor or a wall that is square to a world axis has a box too, which ends this far in front of it."""
    normal, front = plane.axes.z, plane.position + plane.axes.z * room
    along = 1.0 if abs(normal.x) + abs(normal.y) + abs(normal.z) < 1.0 + 1e-14 else 0.0  # but for rounding
    x, y, z = normal.x * along, normal.y * along, normal.z * along
    low = Vec3(
        front.x if x < -0.5 else -math.inf, front.y if y < -0.5 else -math.inf, front.z if z < -0.5 else -math.inf
    )
    return low, Vec3(
        front.x if x > 0.5 else math.inf, front.y if y > 0.5 else math.inf, front.z if z > 0.5 else math.inf
    )


@inline
def bounds(shape: Geometry) -> tuple[Vec3, Vec3]:
    """The corners of a world box around the shape."""
    if shape.kind == PLANE:
        return Vec3(-math.inf, -math.inf, -math.inf), Vec3(math.inf, math.inf, math.inf)
    middle, half = shape.position, apply(absolute(shape.axes), shape.half)
    if shape.kind <= CAPSULE:
        half += ONES * shape.radius
    elif shape.kind >= HULL:
        middle += apply(shape.axes, shape.middle)
    return middle - half, middle + half
