"""The axis-aligned bounding box of a shape."""

import math

import numpy as np

from ..spatial.poses import ORIGIN, UPRIGHT, Quaternion, Triple, matrix
from .description import Shape

Box = tuple[list[float], list[float]]  # the lowest and the highest corner


def shape_bounds(shape: Shape, position: Triple = ORIGIN, quaternion: Quaternion = UPRIGHT) -> Box:
    """The tightest box when the shape's own frame has this pose, so by default the box in that frame.

    The shape's `position` and `quaternion` are not used. A plane has no bounds, and gives only its origin.
    """
    rows = matrix(quaternion)
    if shape.mesh:
        points = shape.mesh.vertices if quaternion == UPRIGHT else shape.mesh.vertices @ np.array(rows).T
        return (points.min(axis=0) + position).tolist(), (points.max(axis=0) + position).tolist()
    low, high = [], []
    for centre, (x, y, z) in zip(position, rows, strict=True):
        rim = shape.radius * (math.hypot(x, y) if shape.kind == "cylinder" else 1.0)
        half = (abs(x) * shape.size[0] + abs(y) * shape.size[1] + abs(z) * (shape.size[2] + shape.length)) / 2 + rim
        if shape.kind == "ellipsoid":
            half = math.hypot(x * shape.size[0], y * shape.size[1], z * shape.size[2]) / 2
        low.append(centre - half)
        high.append(centre + half)
    return low, high
