"""Vectors, matrices and quaternions that work alike in kernels and in plain Python."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..base.kernel_decorators import inline, kernel


class Vec3:
    """An immutable 3-vector. `*` scales by a number, or multiplies two vectors component by component.

    Compiled, it is one SIMD register.
    """

    __slots__ = ("x", "y", "z")

    def __init__(self, x: float, y: float, z: float) -> None:
        self.x, self.y, self.z = x, y, z

    def __add__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)

    def __mul__(self, other: "Vec3 | float") -> "Vec3":
        if isinstance(other, Vec3):
            return Vec3(self.x * other.x, self.y * other.y, self.z * other.z)
        return Vec3(self.x * other, self.y * other, self.z * other)

    def __rmul__(self, other: float) -> "Vec3":
        return self * other

    def __truediv__(self, other: float) -> "Vec3":
        return self * (1.0 / other)

    def __abs__(self) -> "Vec3":
        return Vec3(abs(self.x), abs(self.y), abs(self.z))

    def __getitem__(self, index: int) -> float:
        return (self.x, self.y, self.z)[index]

    def __len__(self) -> int:
        return 3

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __repr__(self) -> str:
        return f"Vec3({self.x!r}, {self.y!r}, {self.z!r})"


class Mat3(NamedTuple):
    """A matrix by its columns. For a rotation they are the turned frame's axes."""

    x: Vec3
    y: Vec3
    z: Vec3


class Quat(NamedTuple):
    w: float
    x: float
    y: float
    z: float


ZERO = Vec3(0.0, 0.0, 0.0)
ONES = Vec3(1.0, 1.0, 1.0)
X_AXIS = Vec3(1.0, 0.0, 0.0)
Y_AXIS = Vec3(0.0, 1.0, 0.0)
Z_AXIS = Vec3(0.0, 0.0, 1.0)


def dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


def sums(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The sum of each vector's components."""
    return Vec3(a.x + a.y + a.z, b.x + b.y + b.z, c.x + c.y + c.z)


def lesser(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))


def greater(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))


def inverse_roots(a: Vec3) -> Vec3:
    """1 / √ of each component."""
    return Vec3(1.0 / math.sqrt(a.x), 1.0 / math.sqrt(a.y), 1.0 / math.sqrt(a.z))


@inline
def largest(a: Vec3) -> float:
    return max(a.x, max(a.y, a.z))


@inline
def cycled(a: Vec3) -> Vec3:
    return Vec3(a.y, a.z, a.x)


@inline
def norm(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


@inline
def unit(a: Vec3) -> Vec3:
    return a / norm(a)


@inline
def perpendicular(n: Vec3) -> Vec3:
    """A unit vector at right angles to the unit vector `n`."""
    return unit(Vec3(n.z, 0.0, -n.x) if abs(n.y) < 0.7 else Vec3(-n.y, n.x, 0.0))


@inline
def apply(m: Mat3, v: Vec3) -> Vec3:
    """m·v"""
    return m.x * v.x + m.y * v.y + m.z * v.z


@inline
def apply_transposed(m: Mat3, v: Vec3) -> Vec3:
    """mᵀ·v"""
    return sums(m.x * v, m.y * v, m.z * v)


@inline
def transposed(m: Mat3) -> Mat3:
    return Mat3(Vec3(m.x.x, m.y.x, m.z.x), Vec3(m.x.y, m.y.y, m.z.y), Vec3(m.x.z, m.y.z, m.z.z))


@inline
def product(a: Mat3, b: Mat3) -> Mat3:
    return Mat3(apply(a, b.x), apply(a, b.y), apply(a, b.z))


@inline
def product_transposed(a: Mat3, b: Mat3) -> Mat3:
    """a·bᵀ"""
    return product(a, transposed(b))


@kernel
def inverted(m: Mat3) -> Mat3:
    x, y, z = cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)
    scale = 1.0 / dot(m.x, x)
    return transposed(Mat3(x * scale, y * scale, z * scale))


@inline
def added(a: Mat3, b: Mat3) -> Mat3:
    return Mat3(a.x + b.x, a.y + b.y, a.z + b.z)


@inline
def scaled(m: Mat3, factor: float) -> Mat3:
    return Mat3(m.x * factor, m.y * factor, m.z * factor)


@inline
def outer(a: Vec3, b: Vec3) -> Mat3:
    """a·bᵀ"""
    return Mat3(a * b.x, a * b.y, a * b.z)


@inline
def diagonal(d: Vec3) -> Mat3:
    return Mat3(X_AXIS * d, Y_AXIS * d, Z_AXIS * d)


@inline
def compose(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, followed by `a`."""
    u, v = Vec3(a.x, a.y, a.z), Vec3(b.x, b.y, b.z)
    axis = v * a.w + u * b.w + cross(u, v)
    return Quat(a.w * b.w - dot(u, v), axis.x, axis.y, axis.z)


@inline
def inverse(q: Quat) -> Quat:
    return Quat(q.w, -q.x, -q.y, -q.z)


@inline
def normalized(q: Quat) -> Quat:
    s = 1.0 / math.sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z)
    return Quat(q.w * s, q.x * s, q.y * s, q.z * s)


@inline
def rotate(q: Quat, v: Vec3) -> Vec3:
    axis = Vec3(q.x, q.y, q.z)
    twice = cross(axis, v) * 2.0
    return v + twice * q.w + cross(axis, twice)


@kernel
def matrix(q: Quat) -> Mat3:
    x, y, z = 2.0 * q.x, 2.0 * q.y, 2.0 * q.z
    return Mat3(
        Vec3(1.0 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w),
        Vec3(x * q.y - z * q.w, 1.0 - x * q.x - z * q.z, y * q.z + x * q.w),
        Vec3(x * q.z + y * q.w, y * q.z - x * q.w, 1.0 - x * q.x - y * q.y),
    )


@kernel
def turn(rotation: Vec3) -> Quat:
    """The quaternion of a rotation vector."""
    square = dot(rotation, rotation)
    if square < 1e-4:  # the series is exact to rounding here
        cosine = 1.0 - square * (1 / 8 - square * (1 / 384))
        axis = rotation * (0.5 - square * (1 / 48 - square * (1 / 3840)))
    else:
        angle = math.sqrt(square)
        cosine = math.cos(0.5 * angle)
        axis = rotation * (math.sin(0.5 * angle) / angle)
    return Quat(cosine, axis.x, axis.y, axis.z)


@kernel
def rotation_vector(q: Quat) -> Vec3:
    """The axis times the angle, from 0 to π."""
    axis = Vec3(q.x, q.y, q.z) * (1.0 if q.w >= 0.0 else -1.0)
    sine = norm(axis)
    return axis * (2.0 * math.atan2(sine, abs(q.w)) / sine if sine > 1e-12 else 2.0)
