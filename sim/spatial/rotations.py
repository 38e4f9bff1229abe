"""Quaternion arithmetic on whole arrays. Quaternions are w, x, y, z along the last axis."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def cross(a: Array, b: Array) -> Array:
    """The same as numpy's, at a quarter of its overhead."""
    return a[..., (1, 2, 0)] * b[..., (2, 0, 1)] - a[..., (2, 0, 1)] * b[..., (1, 2, 0)]


def rotate(quaternions: ArrayLike, vectors: ArrayLike) -> Array:
    q, v = np.asarray(quaternions, float), np.asarray(vectors, float)
    twice = 2 * cross(q[..., 1:], v)
    return v + q[..., :1] * twice + cross(q[..., 1:], twice)


def unrotate(quaternions: ArrayLike, vectors: ArrayLike) -> Array:
    return rotate(np.asarray(quaternions, float) * (1, -1, -1, -1), vectors)


def unit(vector: ArrayLike) -> Array:
    v = np.asarray(vector, float)
    return v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-300)


def matrices(quaternions: Array) -> Array:
    """(n, 4) unit quaternions, w first, to (n, 3, 3) matrices."""
    w, x, y, z = quaternions.T
    rows = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    return 2.0 * np.array(rows).transpose(2, 0, 1)
