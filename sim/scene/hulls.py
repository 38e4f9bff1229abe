"""Convex hulls. Like mesh files they are cached, because descriptions compare meshes by identity."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..base.errors import InputError
from .description import Mesh, Triple
from .meshes import CACHED


@lru_cache(maxsize=CACHED)
def hull_of_points(points: tuple[Triple, ...]) -> Mesh:
    return hull_of_array(np.array(points, dtype=np.float64).reshape(-1, 3))


@lru_cache(maxsize=CACHED)
def hull_of_mesh(mesh: Mesh) -> Mesh:
    return hull_of_array(mesh.vertices)


def is_flat(mesh: Mesh) -> bool:
    """Whether it has no hull."""
    try:
        hull_of_mesh(mesh)
    except InputError:
        return True
    return False


def hull_of_array(points: NDArray[np.float64]) -> Mesh:
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull = ConvexHull(points)
    except (QhullError, ValueError):
        raise InputError("a convex hull needs at least four points that do not lie in one plane") from None
    faces = hull.simplices.copy()
    a, b, c = points[faces].transpose(1, 0, 2)
    inward = np.einsum("ij,ij->i", np.cross(b - a, c - a), hull.equations[:, :3]) < 0
    faces[inward] = faces[inward, ::-1]
    used, renumbered = np.unique(faces, return_inverse=True)
    return Mesh.frozen(points[used], renumbered.reshape(-1, 3))
