"""A URDF file as checked values, before it is placed in a scene."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ....base.errors import Problem
from ...description import ORIGIN, UPRIGHT, JointKind, Mimic, Quaternion, Shape, Triple
from ...mass import Mass


@dataclass(frozen=True)
class Link:
    name: str
    line: int
    mass: Mass = Mass()
    shapes: tuple[Shape, ...] = ()  # a collision mesh is not yet replaced by its convex hull
    weighed: bool = False  # whether the file gives it a mass, even zero


@dataclass(frozen=True)
class Joint:
    name: str
    line: int
    kind: JointKind | Literal["floating"]
    parent: str
    child: str
    position: Triple = ORIGIN  # of the child in the parent's frame, where the joint's value is 0
    quaternion: Quaternion = UPRIGHT
    axis: Triple = (1.0, 0.0, 0.0)  # in the child's frame
    range: tuple[float, float] | None = None
    effort: float = float("inf")
    velocity: float = 0.0  # its limit; 0 is none
    damping: float = 0.0
    friction: float = 0.0
    mimic: Mimic | None = None  # the joint that it follows is never itself a mimic

    @property
    def has_value(self) -> bool:
        return self.kind in ("hinge", "slider")


@dataclass(frozen=True, eq=False)
class Urdf:
    path: Path
    name: str
    links: dict[str, Link]  # the root first, and every parent before its children
    joints: dict[str, Joint]  # in the file's order
    anchored: bool  # whether the file means its root to be fixed
    meshes: tuple[Path, ...]
    warnings: tuple[Problem, ...]
