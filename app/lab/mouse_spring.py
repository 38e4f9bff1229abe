"""The user's hand: a spring from a point of a body to the pointer."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...sim.api.edits import Tug
from ...sim.spatial.rotations import Array, unrotate
from ..view.camera import Camera
from ..view.picking import Hit
from .undo import Pulled

if TYPE_CHECKING:
    from .lab import Lab

REACH = 0.25  # of the largest machine's size: the stretch at which the spring carries the pulled machine's weight
DAMPING = 0.5  # of the critical damping


class MouseSpring:
    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self._tug: Tug | None = None
        self._depth = 0.0  # m from the eye to the plane in which the pointer moves

    @property
    def holding(self) -> bool:
        return self._tug is not None

    def grab(self, hit: Hit, camera: Camera) -> None:
        lab, bounds = self._lab, self._lab.bounds
        row = bounds.index[hit.body]
        if not bounds.free[row]:
            lab.say(f"{hit.body} is fixed or driven, so it cannot be pulled")
            return
        mass = sum(
            body.mass
            for body, root in zip(lab.scene.bodies, bounds.roots, strict=True)
            if root == bounds.roots[row] and body.free
        )
        stiffness = mass * (math.hypot(*lab.scene.world.gravity) or 9.81) / (REACH * bounds.size)
        positions, quaternions = lab.poses()
        point = _triple(unrotate(quaternions[row], hit.point - positions[row]))
        tug = Tug(row, point, _triple(hit.point), stiffness, 2 * DAMPING * math.sqrt(stiffness * mass))
        if lab.edit(lambda sim: sim.live_scene.apply(tug)):
            self._tug, self._depth = tug, float((hit.point - camera.eye) @ camera.axes[2])
            lab.undo.remember(Pulled(lab.history.run.flags[-1]))
            lab.playback.paused = False

    def move(self, camera: Camera, x: float, y: float) -> None:
        if self._tug is None:
            return
        if self._lab.history.in_past or not self._lab.sim.view.tug.stiffness:
            self.let_go()  # the run was rewound or has started over
            return
        target = camera.eye + self._depth * camera.ray(x, y)
        if math.dist(target, self._tug.target) > 0.5 * camera.metres_per_pixel:
            self._tug = self._tug._replace(target=_triple(target))
            self._lab.sim.live_scene.apply(self._tug)

    def let_go(self) -> None:
        if self._tug is not None:
            self._tug = None
            history, sim = self._lab.history, self._lab.sim
            here = sim.steps if history.in_past else None
            history.seek(history.run.end)
            if sim.view.tug.stiffness:
                sim.live_scene.apply(Tug())
            if here is not None:
                history.seek(here)


def _triple(vector: Array) -> tuple[float, float, float]:
    x, y, z = np.asarray(vector).tolist()
    return x, y, z
