"""The handles of a scene's bodies, joints and robots, by name."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self, TypeVar

from .body import Body
from .joint import Joint
from .live_scene import LiveScene
from .robot import Robot

Handle = TypeVar("Handle")
_KINDS = ("bodies", "joints", "robots")


class Handles:
    """A name keeps its handle for as long as it is in the scene, and so do the attributes that a script put on it."""

    def __init__(self, live: LiveScene) -> None:
        self._live, self._names = live, None
        self.bodies: Mapping[str, Body] = {}
        self.joints: Mapping[str, Joint] = {}
        self.robots: Mapping[str, Robot] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {"_live": self._live, "_names": None} | {kind: dict(vars(self)[kind]) for kind in _KINDS}

    def current(self) -> Self:
        if self._names is not self._live.body_names:
            scene, self._names = self._live.project.scene, self._live.body_names
            self.bodies = self._renewed(self.bodies, Body, (body.name for body in scene.bodies))
            self.joints = self._renewed(self.joints, Joint, (joint.name for joint in scene.joints))
            self.robots = self._renewed(self.robots, Robot, (robot.name for robot in scene.robots))
        return self

    def _renewed(
        self, old: Mapping[str, Handle], make: Callable[[LiveScene, str], Handle], names: Iterable[str]
    ) -> Mapping[str, Handle]:
        return MappingProxyType({name: old.get(name) or make(self._live, name) for name in names})
