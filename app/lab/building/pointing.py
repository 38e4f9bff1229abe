"""What the pointer means in the scene: a surface under it, or a point in the air."""

from typing import NamedTuple

import numpy as np

from ....sim.scene.description import Shape
from ....sim.spatial.rotations import Array, cross, rotate, unit, unrotate
from ...view.camera import Camera
from ...view.scene_bounds import round_number
from ...view.tessellation import corners
from ...view.viewport import Viewport

_GRID_PIXELS = 16  # the most that a step of the snapping grid takes
_FARTHEST = 3.0  # boom lengths from the pivot, beyond which a plane counts as the sky
_EDGE_ON = 6  # pixels within which a plane that is seen edge on can be clicked


class Pointer(NamedTuple):
    camera: Camera
    x: float
    y: float

    @property
    def grid(self) -> float:
        """m; the step of the snapping grid, which follows the zoom."""
        return round_number(_GRID_PIXELS * self.camera.metres_per_pixel)

    @property
    def depth_axis(self) -> Array:
        """The world axis that points most nearly away from the viewer. It is Z only from well above or below."""
        forward = self.camera.axes[2]
        axis = 2 if abs(forward[2]) > 0.9 else int(abs(forward[:2]).argmax())
        return np.eye(3)[axis]

    def on_sheet(self, through: Array) -> Array:
        """The point under it, on the sheet through a point that faces the viewer as squarely as a world axis can."""
        ray, eye, normal = self.camera.ray(self.x, self.y), self.camera.eye, self.depth_axis
        return eye + ray * ((through - eye) @ normal) / (ray @ normal)

    def pixels_from(self, points: Array) -> Array:
        return np.nan_to_num(np.linalg.norm(self.camera.project(points) - (self.x, self.y), axis=-1), nan=np.inf)


class Spot(NamedTuple):
    body: str
    point: Array
    normal: Array
    on_plane: bool


def spot_under(viewport: Viewport, pointer: Pointer) -> Spot | None:
    """The nearest surface, planes included."""
    camera, ray, poses = pointer.camera, pointer.camera.ray(pointer.x, pointer.y), viewport.poses()
    spots = []
    if hit := viewport.pick(*pointer):
        row = viewport.bounds.index[hit.body]
        local = unrotate(poses[1][row], hit.point - poses[0][row])
        shapes = [shape for shape in viewport.scene.bodies[row].shapes if shape.visible and shape.kind != "plane"]
        normal = rotate(poses[1][row], min((_nearest_face(shape, local) for shape in shapes), key=lambda f: f[0])[1])
        spots.append(Spot(hit.body, hit.point, normal if normal @ ray < 0 else -normal, False))
    for plane in viewport.bounds.planes:
        origin, (_, _, normal) = plane.placed(*poses)
        name, height = viewport.scene.bodies[plane.body].name, float((camera.eye - origin) @ normal)
        if camera.flat and abs(normal @ camera.axes[2]) < 0.02:
            point = pointer.on_sheet(camera.pivot)
            if not hit and (above := (point - origin) @ normal) < _EDGE_ON * camera.metres_per_pixel:
                spots.append(Spot(name, point - above * normal, normal, True))
        elif ray @ normal < 0 < height:
            point = camera.eye - ray * height / (ray @ normal)
            if np.linalg.norm(point - camera.pivot) < _FARTHEST * camera.distance:
                spots.append(Spot(name, point, normal, True))
    return min(spots, key=lambda spot: float(spot.point @ camera.axes[2]), default=None)


def _nearest_face(shape: Shape, point: Array) -> tuple[float, Array]:
    """How far a point in the body's frame is from the shape's nearest triangle, roughly, and that one's normal."""
    triangles, point = corners(shape), unrotate(shape.quaternion, point - shape.position)
    edges = np.roll(triangles, -1, axis=1) - triangles
    normals = unit(cross(edges[:, 0], edges[:, 1]))
    outside = (unit(cross(edges, normals[:, None])) * (point - triangles)).sum(axis=2).max(axis=1).clip(0)
    distances = abs(((point - triangles[:, 0]) * normals).sum(axis=1)) + outside
    distances[~normals.any(axis=1)] = np.inf
    return float(distances.min()), rotate(shape.quaternion, normals[distances.argmin()])
