"""Which compiled units a set of shapes needs. A scene compiles only those."""

from typing import Any

from numpy.typing import NDArray

from ..native import call
from ..native.loader import address_of
from ..native.unit import Unit
from .convex import CONVEX
from .ellipsoids import ELLIPSOIDS
from .geometry import BOX, ELLIPSOID, Geometry, Manifold
from .heightfields import HEIGHTFIELDS
from .primitives import PRIMITIVES


def further_units(shapes: NDArray[Any]) -> dict[str, Unit]:
    """Those beyond PRIMITIVES for a table of Geometry, by their names among a World's stages."""
    kinds = shapes["kind"]
    needs = {
        "convex": (CONVEX, (kinds > BOX) & (kinds < ELLIPSOID)),
        "ellipsoids": (ELLIPSOIDS, kinds == ELLIPSOID),
        "heightfields": (HEIGHTFIELDS, shapes["rows"] > 0),
    }
    return {name: unit for name, (unit, users) in needs.items() if users.any()}


def collide_pair(a: Geometry, b: Geometry, manifold: Manifold) -> None:
    """The narrow phase, called from Python."""
    kind = max(a.kind, b.kind)
    first = PRIMITIVES if kind <= BOX else ELLIPSOIDS if kind == ELLIPSOID else CONVEX
    for unit in (first, HEIGHTFIELDS) if a.rows + b.rows > 0 else (first,):
        if call(address_of(unit), a, b, manifold) != 0:
            raise RuntimeError(f"the {unit.label} failed")
