"""Keeps holes and slots open.

CoACD measures its error against the whole part, so it fills in a hole that is small beside it. Here a probe is placed
just off many points of the surface, and each piece that holds a probe is cut in two until none does. Lengths are
fractions of the part's own.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from trimesh.intersections import slice_faces_plane
from trimesh.triangles import closest_point

from ..description import Mesh
from .store import MOST_PIECES, NARROWEST, Cut, Points

_SWELLING = 0.015  # how far a piece may stand proud of the surface
_NARROWING = 0.04  # the same at the wall of an opening, as a fraction of the opening's width
_PROBES = 2000  # are spread by area, and as many again by triangle, since a small hole has many triangles
_SLIT = 1e-6  # between the halves of a cut along a face, which leaves that face wholly in the inner half
_SLIVER = 0.005  # a cut that leaves a thinner piece is avoided, since tolerances scale with a shape's thickness
_THINNEST = 1e-4  # a thinner piece is left out


class Probes(NamedTuple):
    feet: Points  # on the surface
    normals: Points
    widths: Points  # of the opening that each looks across; infinite if it sees none
    heights: Points  # above the surface

    @property
    def points(self) -> Points:
        return self.feet + self.normals * self.heights[:, None]


class Surface:
    def __init__(self, solid: Mesh) -> None:
        corners = solid.vertices[solid.faces]
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        sizes = np.linalg.norm(areas, axis=1)
        kept = sizes > 1e-14
        self.corners, self._sizes, self._normals = corners[kept], sizes[kept], areas[kept] / sizes[kept, None]

    def contains(self, point: Points) -> bool:
        """By the winding number: the solid angle of each triangle is Van Oosterom and Strackee's."""
        a, b, c = (self.corners - point).transpose(1, 0, 2)
        la, lb, lc = (np.linalg.norm(side, axis=1) for side in (a, b, c))
        below = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
        return bool(np.arctan2((a * np.cross(b, c)).sum(1), below).sum() > np.pi)

    def is_clear(self, point: Points, radius: float) -> bool:
        """Whether a ball lies wholly outside the solid."""
        near = self.corners[((self.corners.min(1) < point + radius) & (self.corners.max(1) > point - radius)).all(1)]
        distances = np.linalg.norm(closest_point(near, np.tile(point, (len(near), 1))) - point, axis=1)
        return not (distances < radius).any() and not self.contains(point)

    def probes(self) -> Probes:
        random, count = np.random.default_rng(0), len(self.corners)
        chosen = np.r_[random.choice(count, _PROBES, p=self._sizes / self._sizes.sum()), random.choice(count, _PROBES)]
        feet = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), len(chosen)), self.corners[chosen])
        normals, batches = self._normals[chosen], len(chosen) * count // 1_000_000 + 1
        rays = zip(np.array_split(feet, batches), np.array_split(normals, batches), strict=True)
        edges = np.roll(self.corners, -1, axis=1) - self.corners
        lines = np.concatenate([np.cross(self.corners, edges), edges], axis=2)
        widths = np.concatenate([self._widths(lines, *batch) for batch in rays])
        return Probes(feet, normals, widths, np.minimum(_SWELLING, _NARROWING * np.maximum(widths, NARROWEST)))

    def _widths(self, edges: Points, starts: Points, directions: Points) -> Points:
        """How far each ray goes to a wall that faces it. Rays and edges are lines in Plücker coordinates."""
        rays, facing = np.hstack([directions, np.cross(starts, directions)]), directions @ self._normals.T
        hit = facing < -0.7
        for edge in range(3):
            hit &= rays @ edges[:, edge].T <= 0
        ray, wall = np.nonzero(hit)
        distances = ((self.corners[wall, 0] - starts[ray]) * self._normals[wall]).sum(1) / facing[ray, wall]
        widths = np.full(len(starts), np.inf)
        np.minimum.at(widths, ray[distances > 0], distances[distances > 0])
        return widths


class Piece:
    def __init__(self, points: Points, skin: Points | None = None) -> None:
        hull: Any = ConvexHull(points)
        self.points, self.volume, self.triangles = points[hull.vertices], hull.volume, points[hull.simplices]
        self.planes = hull.equations[np.unique(hull.equations.round(9), axis=0, return_index=True)[1]]
        self.thickness = np.ptp(self.points @ self.planes[:, :3].T, axis=0).min()
        self._skin = skin

    def depths(self, points: Points) -> Points:
        return -(points @ self.planes[:, :3].T + self.planes[:, 3]).max(axis=1)

    def skin(self, surface: Surface) -> Points:
        """The part of the surface that lies in it."""
        if self._skin is None:
            skin, low, high = surface.corners, self.points.min(0) - _SLIT, self.points.max(0) + _SLIT
            skin = skin[((skin.min(1) < high) & (skin.max(1) > low)).all(1)]
            for plane in self.planes:
                skin = _below(skin, plane[:3], 1e-7 - plane[3])
            self._skin = skin
        return self._skin


def pieces_of(hulls: Sequence[Points]) -> list[Piece]:
    return [piece for points in hulls if (piece := _piece(points))]


def cleared(surface: Surface, hulls: Sequence[Points]) -> Cut:
    pieces = pieces_of(hulls)
    reach = abs(surface.corners).max(axis=(0, 1)) + _SLIT
    if any((abs(piece.points) > reach).any() for piece in pieces):  # CoACD thickens a mesh that it has to repair
        pieces = [tight for piece in pieces if (tight := _shrunk(surface, piece.triangles, piece.skin(surface)))]
    probes = surface.probes()
    points, wanted = probes.points, probes.widths >= NARROWEST
    depths = {piece: piece.depths(points) for piece in pieces}
    for _ in range(len(points) + 4 * MOST_PIECES):
        deepest = np.max(list(depths.values()), axis=0)
        buried = wanted & (deepest > 0)
        if not buried.any():
            break
        in_opening = buried & np.isfinite(probes.widths)
        probe = int(np.where(in_opening if in_opening.any() else buried, deepest, -1).argmax())
        if not surface.is_clear(points[probe], 0.7 * probes.heights[probe]):  # it is near another wall
            wanted[probe] = False
        elif len(depths) >= MOST_PIECES:
            return Cut(
                tuple(piece.points for piece in depths), float(probes.widths[probe]) if in_opening.any() else 0.0
            )
        else:
            piece = max(depths, key=lambda piece: depths[piece][probe])
            halves = _halves(surface, piece, probes, probe, wanted & (depths.pop(piece) > 0))
            depths |= {half: half.depths(points) for half in halves}
            wanted[probe] = len(halves) != 1 or halves[0].volume < piece.volume * (1 - 1e-6)
    return Cut(tuple(piece.points for piece in depths), 0.0)


def _halves(surface: Surface, piece: Piece, probes: Probes, probe: int, buried: np.ndarray) -> list[Piece]:
    """Cuts across the probe's wall, along the hole's axis; or along the wall, where that removes more."""
    foot, normal = probes.feet[probe], probes.normals[probe]
    near = np.linalg.norm(probes.feet - foot, axis=1) < 1.5 * probes.widths[probe]
    turned = probes.normals[buried & near] @ (np.eye(3) - np.outer(normal, normal))
    spread, directions = np.linalg.eigh(turned.T @ turned)  # the walls' normals turn about the hole's axis
    across = [(directions[:, 2], 0.0)] if spread[2] > 1e-6 else []
    choices = []
    for direction, slit in (*across, (normal, _SLIT)):
        sides = (direction, direction @ foot), (-direction, -direction @ foot - slit)
        parts = [(_below(piece.triangles, *side), _below(piece.skin(surface), *side)) for side in sides]
        choices.append([half for part in parts if (half := _shrunk(surface, *part))])

    def cost(halves: list[Piece]) -> tuple[bool, float]:
        sliver = any(half.thickness < min(_SLIVER, piece.thickness / 4) for half in halves)
        return sliver, round(sum(half.volume for half in halves) / piece.volume, 5)

    return min(choices, key=cost)


def _shrunk(surface: Surface, region: Points, skin: Points) -> Piece | None:
    """The hull of the solid within a convex region. Its corners are on the surface, or are the region's own."""
    outline = _piece(region.reshape(-1, 3))
    inner = [point for point in outline.points if surface.contains(point)] if outline else []
    return _piece(np.concatenate([skin.reshape(-1, 3), np.reshape(inner, (-1, 3))]), skin)


def _piece(points: Points, skin: Points | None = None) -> Piece | None:
    try:
        piece = Piece(points, skin)
    except (QhullError, ValueError):
        return None
    return piece if piece.thickness > _THINNEST else None


def _below(triangles: Points, normal: Points, level: float) -> Points:
    """The parts of triangles where normal·x ≤ level."""
    if not len(triangles) or (triangles @ normal).max() <= level:
        return triangles
    faces = np.arange(3 * len(triangles)).reshape(-1, 3)
    vertices, faces, _ = slice_faces_plane(triangles.reshape(-1, 3), faces, -normal, normal * level)
    return vertices[faces].reshape(-1, 3, 3)
