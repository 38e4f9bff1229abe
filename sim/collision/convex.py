"""The narrow phase for every pair with a cylinder, a hull or a mesh in it."""

from ..base.tolerances import FLUSH
from ..native import inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import ZERO, dot
from .clipping import MOST_PATCH_POINTS, simplify
from .geometry import BOX, MESH, PLANE, Geometry, Manifold, add_touch, swap_sides
from .gjk import Pair
from .meshes import collide_mesh
from .solids import collide_solids
from .support import facing


@inline
def _collide_plane(a: Geometry, plane: Geometry, manifold: Manifold) -> None:
    face, normal = manifold.face_a, plane.axes.z
    height = dot(a.position - plane.position, normal)
    facing(a, ZERO, -normal, face)
    if face.count > MOST_PATCH_POINTS:
        simplify(face, -normal, FLUSH * a.thickness)
    for corner in face.corners[: face.count]:
        add_touch(manifold, a.position + corner, normal, height + dot(corner, normal))


@kernel
def collide(a: Geometry, b: Geometry, manifold: Manifold) -> int:
    """Fill the manifold's points. Each routine wants the plane or mesh, or else the larger shape with faces, as B."""
    manifold.count = 0
    if a.kind == MESH or a.kind == PLANE or b.kind == MESH or b.kind == PLANE:
        swapped = a.kind == MESH or a.kind == PLANE
    else:
        swapped = a.extent > b.extent if min(a.kind, b.kind) >= BOX else a.kind > b.kind
    if swapped:
        a, b = b, a
        manifold.sweep = -manifold.sweep
    if b.kind == PLANE:
        _collide_plane(a, b, manifold)
    elif b.kind == MESH:
        collide_mesh(a, b, manifold)
    else:
        collide_solids(Pair(a, b, manifold, min(a.thickness, b.thickness)))
    if swapped:
        swap_sides(manifold)
    return 0


CONVEX = Unit("collision of cylinders, hulls and meshes", collide, (Geometry, Geometry, Manifold))
