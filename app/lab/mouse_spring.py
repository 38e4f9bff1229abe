"""Pulling a body with the mouse: a damped spring from a point of the body to the pointer."""

import math

import numpy as np

from ...sim.api.edits import Tug
from ...sim.spatial.rotations import Array, unrotate
from ..view.camera import Camera
from ..view.notices import Notices
from ..view.picking import Hit
from ..view.viewport import Viewport
from .editor import Editor

SAG = 0.25  # the stretch at which the spring carries what it pulls, as a share of the largest assembly's size
DAMPING = 0.5  # of the critical damping


class MouseSpring:
    def __init__(self, editor: Editor, viewport: Viewport, notices: Notices) -> None:
        self._editor, self._viewport, self._notices = editor, viewport, notices
        self._tug: Tug | None = None
        self._depth = 0.0  # m from the eye to the plane in which the pointer moves

    @property
    def holding(self) -> bool:
        return self._tug is not None

    def grab(self, hit: Hit, camera: Camera) -> None:
        scene, bounds = self._viewport.scene, self._viewport.bounds
        row = bounds.index[hit.body]
        if not bounds.free[row]:
            self._notices.say(f"{hit.body} is fixed or driven, so it cannot be pulled")
            return
        mass = sum(
            body.mass
            for body, root in zip(scene.bodies, bounds.roots, strict=True)
            if root == bounds.roots[row] and body.free
        )
        stiffness = mass * (math.hypot(*scene.world.gravity) or 9.81) / (SAG * bounds.size)
        positions, quaternions = self._viewport.poses()
        point = _triple(unrotate(quaternions[row], hit.point - positions[row]))
        tug = Tug(row, point, _triple(hit.point), stiffness, 2 * DAMPING * math.sqrt(stiffness * mass))
        if self._editor.start_pull(tug):
            self._tug, self._depth = tug, float((hit.point - camera.eye) @ camera.axes[2])

    def move(self, camera: Camera, x: float, y: float) -> None:
        if self._tug is None:
            return
        if self._editor.history.in_past or not self._editor.sim.view.tug.stiffness:
            self.let_go()  # the run was rewound or has started over
            return
        target = camera.eye + self._depth * camera.ray(x, y)
        if math.dist(target, self._tug.target) > 0.5 * camera.metres_per_pixel:
            self._tug = self._tug._replace(target=_triple(target))
            self._editor.move_pull(self._tug)

    def let_go(self) -> None:
        if self._tug is not None:
            self._tug = None
            self._editor.end_pull()


def _triple(vector: Array) -> tuple[float, float, float]:
    x, y, z = np.asarray(vector).tolist()
    return x, y, z
