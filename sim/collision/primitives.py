"""The narrow phase for planes, spheres, capsules and boxes."""

from ..native import inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import dot
from .boxes import add_side, collide_boxes, facing_side
from .geometry import BOX, PLANE, Geometry, Manifold, add_touch, swap_sides
from .rounded import collide_rounded


@inline
def _collide_plane(a: Geometry, plane: Geometry, manifold: Manifold) -> None:
    """A plane is the solid half-space below its frame's origin."""
    normal = plane.axes.z
    height = dot(a.position - plane.position, normal)
    if a.kind == BOX:
        _, middle, u, v = facing_side(a.axes, a.half, -normal)
        add_side(manifold, a.position + middle, u, v, normal, height + dot(middle, normal))
        return
    lowest, arm = a.position - normal * a.radius, a.axes.z * a.half.z
    add_touch(manifold, lowest - arm, normal, height - a.radius - dot(arm, normal))
    if a.half.z > 0.0:
        add_touch(manifold, lowest + arm, normal, height - a.radius + dot(arm, normal))


@kernel
def collide(a: Geometry, b: Geometry, manifold: Manifold) -> int:
    """Fill the manifold's points. Each routine wants the plane, or else the more complex or larger shape, as B."""
    manifold.count = 0
    swapped = a.extent > b.extent if a.kind == b.kind or min(a.kind, b.kind) == PLANE else a.kind > b.kind
    if swapped:
        a, b = b, a
        manifold.sweep = -manifold.sweep
    if b.kind == PLANE:
        _collide_plane(a, b, manifold)
    elif a.kind == BOX:
        collide_boxes(a, b, manifold)
    else:
        collide_rounded(a, b, manifold)
    if swapped:
        swap_sides(manifold)
    return 0


PRIMITIVES = Unit("collision of simple shapes", collide, (Geometry, Geometry, Manifold))
