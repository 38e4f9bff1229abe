"""The scene that a URDF file stands for when it is opened by itself."""

import math
import re
from pathlib import Path

import numpy as np

from ....base.text import Text
from ....spatial.poses import Pose, multiply, placed
from ...bounds import shape_bounds
from ...description import Shape
from ...toml.writing import path_text, value_text
from .model import Urdf
from .posing import joint_values, link_poses
from .reading import read_urdf

_SAG = 0.02  # rad by which a servo gives way under the robot's whole weight at its full reach
_SETTLING = 0.03  # s; kd / kp

_SCENE = """\
title = {title}
description = "Standing on a floor, with servos that hold its pose."

[surfaces.Default]
friction = 1.0

[bodies.Floor]
fixed = true
shapes = [{{ type = "plane" }}]

[robots.{name}]
urdf = {file}
position = [0, 0, {height}]
fixed = {fixed}
servo = {{ kp = {kp}, kd = {kd} }}
"""


def is_urdf(path: Path) -> bool:
    return path.suffix.lower() in (".urdf", ".xacro")


def bare_scene(path: Path) -> Text:
    """A generated scene text under the URDF file's path, marked as saved. The robot is named after the file."""
    urdf = read_urdf(path)
    poses = link_poses(urdf, joint_values(urdf, {}))
    shapes = [(shape, poses[name]) for name, link in urdf.links.items() for shape in link.shapes]
    solids = [entry for entry in shapes if entry[0].collide]
    fixed = urdf.anchored or not solids  # with nothing to stand on, it would fall for ever
    lowest = min((_lowest(*entry) for entry in solids or shapes), default=0.0)
    kp = 9.81 * sum(link.mass.mass for link in urdf.links.values()) * _reach(urdf, poses) / _SAG
    content = _SCENE.format(
        title=value_text(urdf.name or path.stem),
        name=path_text((re.sub(r"[^\w-]", "_", path.stem)[:60],)),
        file=value_text(path.name),
        height=math.ceil(1e9 * (max(0.0, -lowest) if fixed else -lowest)) / 1e9,
        fixed=value_text(fixed),
        kp=float(f"{kp:.2g}"),
        kd=float(f"{kp * _SETTLING:.2g}"),
    )
    return Text(path, content, on_disk=content.encode())


def _reach(urdf: Urdf, poses: dict[str, Pose]) -> float:
    places = [placed(link.mass.com, *poses[name]) for name, link in urdf.links.items()]
    return max(0.01, float(np.linalg.norm(np.ptp([*places, *(pose[0] for pose in poses.values())], axis=0))) / 2)


def _lowest(shape: Shape, link: Pose) -> float:
    low, _ = shape_bounds(shape, placed(shape.position, *link), multiply(link[1], shape.quaternion))
    return low[2]
