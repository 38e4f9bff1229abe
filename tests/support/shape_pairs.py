"""Placed shapes, their manifolds, and their separation by a method that shares nothing with the narrow phase."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from pcmlab.sim.collision.build import make_geometry
from pcmlab.sim.collision.geometry import Manifold
from pcmlab.sim.collision.units import collide_pair
from pcmlab.sim.scene.description import Mesh, Shape
from pcmlab.sim.spatial.vectors import Mat3, Vec3

PLANE = Shape("plane")
UP = np.array([0.0, 0.0, 1.0])


def box(*size):
    return Shape("box", size=size * 3 if len(size) == 1 else size)


def sphere(radius):
    return Shape("sphere", radius=radius)


def capsule(radius, length):
    return Shape("capsule", radius=radius, length=length)


def cylinder(radius, length):
    return Shape("cylinder", radius=radius, length=length)


def hull(points):
    points = np.array(points, float)
    return Shape("hull", mesh=Mesh(points, ConvexHull(points).simplices))


def corners(*size):
    return np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]) * size


def sheet(height, cells=20, size=2.0):
    """The surface z = height(x, y) over a square."""
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2, indexing="ij")
    first = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    faces = np.vstack([first + [0, cells + 1, cells + 2], first + [0, cells + 2, 1]])
    return Shape("mesh", mesh=Mesh(np.stack([x, y, height(x, y)], axis=2).reshape(-1, 3), faces))


def as_mesh(shape):
    return Shape("mesh", mesh=shape.mesh)


class Placed(NamedTuple):
    shape: Shape
    position: np.ndarray
    axes: np.ndarray

    def moved(self, offset, turn=None):
        turn = np.eye(3) if turn is None else turn
        return Placed(self.shape, turn @ self.position + offset, turn @ self.axes)

    def support(self, direction):
        """Its farthest point along a unit direction."""
        shape, local = self.shape, self.axes.T @ direction
        end = UP * np.copysign(shape.length / 2, local[2])
        if shape.kind == "box":
            point = np.copysign(shape.size, local) / 2
        elif shape.kind == "hull":
            point = shape.mesh.vertices[np.argmax(shape.mesh.vertices @ local)]
        elif shape.kind == "cylinder":
            point = end + shape.radius * local * [1, 1, 0] / (np.hypot(*local[:2]) or 1)
        elif shape.kind == "ellipsoid":
            stretched = local * shape.size
            point = stretched * shape.size / (2 * np.linalg.norm(stretched))
        else:
            point = end + shape.radius * local
        return self.position + self.axes @ point

    def height(self, point):
        """Zero on its surface, negative inside and positive outside."""
        shape, local = self.shape, self.axes.T @ (point - self.position)
        if shape.kind == "plane":
            return local[2]
        if shape.kind == "box":
            return max(abs(local) - np.array(shape.size) / 2)
        if shape.kind == "hull":
            return max(ConvexHull(shape.mesh.vertices).equations @ [*local, 1])
        if shape.kind == "ellipsoid":
            return (np.linalg.norm(2 * local / shape.size) - 1) * min(shape.size) / 2
        if shape.kind == "cylinder":
            return max(np.hypot(*local[:2]) - shape.radius, abs(local[2]) - shape.length / 2)
        return np.linalg.norm(local - UP * np.clip(local[2], -shape.length / 2, shape.length / 2)) - shape.radius


def at(shape, position=(0, 0, 0), turn=(0, 0, 0)):
    return Placed(shape, np.array(position, float), Rotation.from_rotvec(turn).as_matrix())


def random_shape(kind, random, scale=1.0):
    size = random.uniform(0.2, 1.0, 3) * scale
    shapes = {
        "plane": lambda: PLANE,
        "sphere": lambda: sphere(size[0] / 2),
        "capsule": lambda: capsule(size[0] / 3, size[1]),
        "box": lambda: box(*size),
        "cylinder": lambda: cylinder(size[0] / 2, size[1]),
        "ellipsoid": lambda: Shape("ellipsoid", size=tuple(size * [1, 0.6, 0.3])),
        "hull": lambda: hull((random.uniform(-0.5, 0.5, (random.choice([6, 12, 60]), 3)) + 0.2) * size),
    }
    return Placed(shapes[kind](), random.normal(size=3) * scale * 0.3, Rotation.random(random_state=random).as_matrix())


def geometry_of(placed):
    geometry = make_geometry(placed.shape, False)
    geometry.position, geometry.axes = Vec3(*placed.position), Mat3(*(Vec3(*axis) for axis in placed.axes.T))
    return geometry


def touches(a, b, margin=1e-3, sweep=(0, 0, 0)):
    """The manifold's points, as an array with `position`, `normal` and `gap`."""
    manifold = Manifold()
    manifold.margin, manifold.sweep = margin, Vec3(*sweep)
    collide_pair(geometry_of(a), geometry_of(b), manifold)
    return manifold.points.array[: manifold.count].copy()


def gap_along(a, b, normal):
    return normal @ (a.support(-normal) - (b.position if b.shape.kind == "plane" else b.support(normal)))


def separation(a, b):
    """The distance, or minus the depth, and its direction.

    Qhull wraps points of the set B - A, and more are added beyond the facets nearest to the origin until none is left.
    """
    if b.shape.kind == "plane":
        return gap_along(a, b, b.axes[:, 2]), b.axes[:, 2]
    directions = Rotation.random(20, random_state=0).apply(UP)
    points = [b.support(d) - a.support(-d) for d in (*directions, *-directions)]
    size, best = np.ptp(points), (-np.inf, UP)
    for _ in range(200):
        walls = ConvexHull(points, qhull_options="Q12").equations
        normal, bound = np.split(walls[np.argmax(walls[:, 3])], [3])
        if bound > 1e-9 * size:
            weights = nnls(np.vstack([np.transpose(points) / size, np.ones(len(points))]), [0, 0, 0, 1])[0]
            nearest = weights @ points / weights.sum()
            bound = np.linalg.norm(nearest)
            normal = -nearest / bound
        best = max(best, (gap_along(a, b, normal), normal), key=lambda found: found[0])
        if bound - best[0] < 1e-8 * size:
            break
        points.append(b.support(normal) - a.support(-normal))
    return best
