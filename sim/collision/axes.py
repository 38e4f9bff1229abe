"""Picking and comparing the components of vectors."""

import math

from ..native import inline
from ..spatial.vectors import X_AXIS, Y_AXIS, Z_AXIS, Mat3, Vec3


@inline
def signs(v: Vec3) -> Vec3:
    return Vec3(math.copysign(1.0, v.x), math.copysign(1.0, v.y), math.copysign(1.0, v.z))


@inline
def top_axis(v: Vec3) -> int:
    """The index of the largest component."""
    return 2 if v.z >= max(v.x, v.y) else 1 if v.y >= v.x else 0


@inline
def basis(axis: int) -> Vec3:
    return X_AXIS if axis == 0 else Y_AXIS if axis == 1 else Z_AXIS


@inline
def below(a: Vec3, b: Vec3) -> bool:
    """Whether no component of `a` exceeds that of `b`."""
    return (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)


@inline
def absolute(m: Mat3) -> Mat3:
    """The matrix that takes a box's half extents to those of a box around it."""
    return Mat3(abs(m.x), abs(m.y), abs(m.z))
