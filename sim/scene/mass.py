"""Mass, centre of mass and inertia of solid shapes."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..spatial.poses import matrix, placed
from .description import ORIGIN, UPRIGHT, Mesh, Shape, Triple

ENTRIES = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))  # the order of an inertia's six numbers


class Mass(NamedTuple):
    mass: float = 0.0
    com: Triple = ORIGIN
    inertia: tuple[float, ...] = (0.0,) * 6  # the tensor's ENTRIES, about `com`


def shape_mass(shape: Shape, density: float) -> Mass:
    """In the body's frame. Planes and heightfields have none. A mesh must be closed, and face outward."""
    volume, centre, inertia = _solid(shape)
    if shape.quaternion != UPRIGHT:  # R·I·Rᵀ
        turn = matrix(shape.quaternion)
        inertia = [
            sum(
                value * (turn[i][k] * turn[j][m] + (turn[i][m] * turn[j][k] if k != m else 0))
                for (k, m), value in zip(ENTRIES, inertia, strict=True)
            )
            for i, j in ENTRIES
        ]
    com = shape.position if centre == ORIGIN else placed(centre, shape.position, shape.quaternion)
    return Mass(density * volume, com, tuple(density * value for value in inertia))


def _solid(shape: Shape) -> Mass:
    """At unit density, in the shape's own frame."""
    radius, length = shape.radius, shape.length
    if shape.kind in ("box", "ellipsoid"):
        x, y, z = shape.size
        volume, part = (x * y * z, 12) if shape.kind == "box" else (math.pi / 6 * x * y * z, 20)
        return Mass(volume, ORIGIN, (*(volume * (a * a + b * b) / part for a, b in ((y, z), (x, z), (x, y))), 0, 0, 0))
    if shape.kind in ("hull", "mesh") and shape.mesh:
        return _polyhedron(shape.mesh)
    if shape.kind not in ("sphere", "capsule", "cylinder"):
        return Mass()
    # A cylinder between two half balls. Each half's centre of mass lies 3r/8 beyond the cylinder's end.
    rod = math.pi * radius**2 * length
    ball = 0.0 if shape.kind == "cylinder" else 4 / 3 * math.pi * radius**3
    along = (rod / 2 + 0.4 * ball) * radius**2
    across = rod * (radius**2 / 4 + length**2 / 12) + ball * (0.4 * radius**2 + length**2 / 4 + 3 * radius * length / 8)
    return Mass(rod + ball, ORIGIN, (across, across, along, 0, 0, 0))


@lru_cache(maxsize=512)
def _polyhedron(mesh: Mesh) -> Mass:
    """Sums the signed tetrahedra from one point to each face. For one, ∫x·xᵀ = V/20·(Σ v·vᵀ + Σv·Σvᵀ)."""
    inner = mesh.vertices.mean(axis=0)
    corners = (mesh.vertices - inner)[mesh.faces]
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    volume = float(volumes.sum())
    if volume == 0:
        return Mass()
    centre = volumes @ sums / (4 * volume)
    second = (
        np.einsum("f,fvi,fvj->ij", volumes, corners, corners) + np.einsum("f,fi,fj->ij", volumes, sums, sums)
    ) / 20
    second -= volume * np.outer(centre, centre)
    tensor = np.trace(second) * np.eye(3) - second
    x, y, z = (inner + centre).tolist()
    return Mass(volume, (x, y, z), tuple(float(tensor[entry]) for entry in ENTRIES))


def combined(parts: Sequence[Mass]) -> Mass:
    """By the parallel axis theorem. Where shapes overlap, each counts in full."""
    mass = sum(part.mass for part in parts)
    if mass == 0 or len(parts) == 1:
        return parts[0] if mass else Mass()
    x, y, z = (sum(part.mass * part.com[axis] for part in parts) / mass for axis in range(3))
    inertia = [0.0] * 6
    for part in parts:
        arm = (part.com[0] - x, part.com[1] - y, part.com[2] - z)
        square = arm[0] ** 2 + arm[1] ** 2 + arm[2] ** 2
        for index, (i, j) in enumerate(ENTRIES):
            inertia[index] += part.inertia[index] + part.mass * (square * (i == j) - arm[i] * arm[j])
    return Mass(mass, (x, y, z), tuple(inertia))


def principal_moments(inertia: Sequence[float]) -> list[float]:
    """From the least to the greatest."""
    xx, yy, zz, xy, xz, yz = inertia
    if not (xy or xz or yz):
        return sorted((xx, yy, zz))
    return np.linalg.eigvalsh([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]).tolist()
