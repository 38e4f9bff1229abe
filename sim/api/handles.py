"""The handles of a scene's bodies, joints, robots and cables, by name."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self, TypeVar

from ..project.project import Project
from .body import Body
from .cable import Cable
from .joint import Joint
from .live_scene import LiveScene
from .robot import Robot

Handle = TypeVar("Handle", Body, Joint, Robot, Cable)
_KINDS = ("bodies", "joints", "robots", "cables")


class Handles:
    """A name keeps its handle for as long as it is in the scene, and so do the attributes that a script put on it."""

    def __init__(self, live: LiveScene) -> None:
        self._live, self._names = live, None
        self.bodies: Mapping[str, Body] = {}
        self.joints: Mapping[str, Joint] = {}
        self.robots: Mapping[str, Robot] = {}
        self.cables: Mapping[str, Cable] = {}
        self._aliases: dict[tuple[type, str], frozenset[str]] = {}  # all the names that one thing has had

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_names": None} | {kind: dict(vars(self)[kind]) for kind in _KINDS}

    def current(self) -> Self:
        if self._names != (names := (self._live.body_names, self._live.cable_names)):
            scene, self._names = self._live.project.scene, names
            self.bodies = self._renewed(self.bodies, Body, (body.name for body in scene.bodies))
            self.joints = self._renewed(self.joints, Joint, (joint.name for joint in scene.joints))
            self.robots = self._renewed(self.robots, Robot, (robot.name for robot in scene.robots))
            self.cables = self._renewed(self.cables, Cable, (cable.name for cable in scene.cables))
        return self

    def note_rename(self, before: Project, after: Project) -> None:
        """From now on a handle follows its thing between the two names, also when a restore takes the rename back."""
        for kind, make in zip(_KINDS, (Body, Joint, Robot, Cable), strict=True):
            for old, new in zip(getattr(before.scene, kind), getattr(after.scene, kind), strict=True):
                if old.name != new.name:
                    names = self._aliases.get((make, old.name), frozenset([old.name])) | {new.name}
                    self._aliases |= {(make, name): names for name in names}

    def _renewed(self, old: Mapping[str, Handle], make: type[Handle], names: Iterable[str]) -> Mapping[str, Handle]:
        present = dict.fromkeys(names)
        spare = {name: handle for name, handle in old.items() if name not in present}

        def handle_for(name: str) -> Handle:
            former = next((each for each in self._aliases.get((make, name), ()) if each in spare), None)
            if former is None:
                return make(self._live, name)
            handle = spare.pop(former)
            handle.name = name
            return handle

        return MappingProxyType({name: old.get(name) or handle_for(name) for name in present})
