"""How far to slide some bodies along a line so that they just touch a neighbour.

It is the separating axis test, swept: two convex shapes overlap while their shadows on every axis do. The axes tried
are exact for faces, straight edges and two balls. For a ball on a corner they leave a small gap, never an overlap.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....sim.scene.bounds import shape_bounds
from ....sim.scene.description import Body, Shape
from ....sim.spatial import poses
from ....sim.spatial.poses import Quaternion
from ....sim.spatial.rotations import Array, cross, unit

TOUCHING = 2e-6  # m; a gap or an overlap that rounding may leave
_MOST_PAIRS = 24  # of shapes, the nearest first, so that a drag stays quick
_MOST_FACES = 12  # of a hull, the largest first
_NOT_CONVEX = ("mesh", "heightfield")


class Piece(NamedTuple):
    """A shape at its place in the world."""

    shape: Shape
    position: Array
    quaternion: Quaternion
    radius: float  # of a ball about `position` that holds it

    def shadow(self, axis: Array) -> tuple[float, float]:
        """The least and the most of axis · point over the shape."""
        centre = float(self.position @ axis)
        if self.shape.kind == "plane":
            return -math.inf, centre
        turn = poses.multiply(poses.inverse(poses.z_onto(tuple(axis.tolist()))), self.quaternion)
        low, high = shape_bounds(self.shape, poses.ORIGIN, turn)
        return centre + low[2], centre + high[2]

    @property
    def axes(self) -> Array:
        return np.array(poses.matrix(self.quaternion)).T


def pieces_of(bodies: Iterable[Body]) -> list[Piece]:
    return [
        Piece(
            shape,
            np.array(poses.placed(shape.position, body.position, body.quaternion)),
            poses.multiply(body.quaternion, shape.quaternion),
            math.inf if shape.kind == "plane" else math.hypot(*np.abs(shape_bounds(shape)).max(axis=0)),
        )
        for body in bodies
        for shape in body.shapes
        if shape.collide
    ]


def shifted(pieces: Iterable[Piece], shift: Array) -> list[Piece]:
    return [piece._replace(position=piece.position + shift) for piece in pieces]


def slide_to_contact(moving: Sequence[Piece], others: Sequence[Piece], direction: Array, reach: float) -> float | None:
    """The signed distance along a unit direction: the shortest way out of an overlap, or to a contact within reach."""
    total = None
    for _ in range(4):  # the axis between two round shapes turns as they near each other
        step = _nearest_contact(shifted(moving, (total or 0.0) * direction), others, direction, reach)
        if step is None:
            break
        total = (total or 0.0) + step
        if abs(step) < TOUCHING / 10:
            break
    return total


def snap_to_contact(
    moving: Sequence[Piece], others: Sequence[Piece], directions: Sequence[Array], reach: float
) -> Array:
    """A shift along any of these directions, the shortest slide first, so that a body can settle into a corner."""
    shift, left = np.zeros(3), list(directions)
    while left:
        slides = [slide_to_contact(shifted(moving, shift), others, direction, reach) for direction in left]
        found = [(abs(slide), index, slide) for index, slide in enumerate(slides) if slide is not None]
        if not found:
            break
        _, index, slide = min(found)
        shift = shift + slide * left.pop(index)
    return shift


def _nearest_contact(moving: Sequence[Piece], others: Sequence[Piece], direction: Array, reach: float) -> float | None:
    spans = sorted(filter(None, (_overlap_span(*pair, direction) for pair in _near_pairs(moving, others, reach))))
    merged: list[list[float]] = []
    for start, end in spans:
        if merged and start < merged[-1][1] - TOUCHING:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    ends = [each for start, end in merged for each in (start, end) if abs(each) <= reach or start < 0 < end]
    return min(filter(math.isfinite, ends), key=abs, default=None)


def _near_pairs(moving: Sequence[Piece], others: Sequence[Piece], reach: float) -> list[tuple[Piece, Piece]]:
    moving = [piece for piece in moving if piece.shape.kind != "plane"]
    others = [piece for piece in others if piece.shape.kind not in _NOT_CONVEX]
    if not (moving and others):
        return []
    offsets = np.array([a.position for a in moving])[:, None] - np.array([b.position for b in others])
    gaps = np.linalg.norm(offsets, axis=2) - np.array([[a.radius] for a in moving]) - [b.radius for b in others]
    planes = [(a, b) for b in others if b.shape.kind == "plane" for a in moving]
    near = np.flatnonzero(np.isfinite(gaps) & (gaps <= reach))
    near = near[np.argsort(gaps.ravel()[near])[:_MOST_PAIRS]]
    return planes + [(moving[index // len(others)], others[index % len(others)]) for index in near.tolist()]


def _overlap_span(a: Piece, b: Piece, direction: Array) -> tuple[float, float] | None:
    """From where to where along the direction `a` would overlap `b`."""
    start, end = -math.inf, math.inf
    for axis in _axes_to_try(a, b):
        (a_low, a_high), (b_low, b_high), rate = a.shadow(axis), b.shadow(axis), float(axis @ direction)
        if abs(rate) > 1e-6:
            first, last = sorted(((b_low - a_high) / rate, (b_high - a_low) / rate))
            start, end = max(start, first), min(end, last)
        elif min(a_high - b_low, b_high - a_low) < TOUCHING:
            return None
        if end - start < TOUCHING:
            return None
    return start, end


def _axes_to_try(a: Piece, b: Piece) -> Array:
    if b.shape.kind == "plane":
        return b.axes[2:]
    between, ours, theirs = b.position - a.position, a.axes, b.axes
    sideways = [between - (between @ axes[2]) * axes[2] for axes in (ours, theirs)]
    crossed = cross(ours[:, None], theirs[None]).reshape(-1, 3)
    axes = np.vstack([theirs, ours, _face_normals(b), _face_normals(a), between, sideways, crossed])
    axes = unit(axes[np.linalg.norm(axes, axis=1) > 1e-9])
    return axes[~np.tril(abs(axes @ axes.T) > 1 - 1e-12, -1).any(axis=1)]


def _face_normals(piece: Piece) -> Array:
    if piece.shape.mesh is None:
        return np.zeros((0, 3))
    triangles = piece.shape.mesh.vertices[piece.shape.mesh.faces]
    areas = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return unit(areas[np.argsort(-np.linalg.norm(areas, axis=1))[:_MOST_FACES]]) @ piece.axes
