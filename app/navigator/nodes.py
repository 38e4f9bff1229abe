"""What the navigator can hold: a body or a viewpoint."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...sim.base.names import Names
from ...sim.spatial.rotations import Array

if TYPE_CHECKING:
    from ...sim import Simulation


class Pose(NamedTuple):
    position: Array
    quaternion: Array
    heading: float  # degrees, not wrapped


def node_names(sim: "Simulation") -> list[str]:
    scene = sim.project.scene
    return [node.name for node in (*scene.bodies, *scene.viewpoints)]


def find_node(sim: "Simulation", name: str) -> str:
    """The scene's own spelling of `name`."""
    return Names("body or viewpoint", node_names(sim)).find(name)


class Node:
    """Reads one node's pose. A body's heading is its twist about Z at the start plus its turning about world Z."""

    def __init__(self, sim: "Simulation", name: str) -> None:
        self._sim, self.name = sim, name
        self._twist = 0.0
        for body in sim.project.scene.bodies:
            if body.name == name:
                w, _, _, z = body.quaternion if sim.steps else sim.body(name).quaternion
                self._twist = 2 * math.atan2(z, w) if math.hypot(w, z) > 1e-9 else 0.0

    def pose(self) -> Pose | None:
        """None if an edit has taken the node out of the scene."""
        if self.name in self._sim.bodies:
            body = self._sim.body(self.name)
            return Pose(np.array(body.position), np.array(body.quaternion), math.degrees(self._twist + body.turned))
        for viewpoint in self._sim.project.scene.viewpoints:
            if viewpoint.name == self.name:
                half = math.radians(viewpoint.heading) / 2
                turn = np.array([math.cos(half), 0, 0, math.sin(half)])
                return Pose(np.array(viewpoint.position, float), turn, viewpoint.heading)
        return None
