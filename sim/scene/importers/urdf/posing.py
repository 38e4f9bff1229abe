"""Where a robot's links are, for given joint values."""

from collections.abc import Mapping

from ....spatial.poses import ORIGIN, UPRIGHT, Pose, about, multiply, placed
from .model import Urdf


def joint_values(urdf: Urdf, given: Mapping[str, float]) -> dict[str, float]:
    """Every hinge's and slider's value. One that is not given starts at 0, or at the limit nearest to it."""
    values = {}
    for name, joint in urdf.joints.items():
        if joint.has_value:
            low, high = joint.range or (0.0, 0.0)
            values[name] = given.get(name, min(max(0.0, low), high))
    for name in values:
        if mimic := urdf.joints[name].mimic:
            values[name] = mimic.multiplier * values[mimic.joint] + mimic.offset
    return values


def link_poses(urdf: Urdf, values: Mapping[str, float], root: Pose = (ORIGIN, UPRIGHT)) -> dict[str, Pose]:
    above = {joint.child: joint for joint in urdf.joints.values()}
    poses: dict[str, Pose] = {}
    for name in urdf.links:
        position, quaternion = root
        if joint := above.get(name):
            parent, value = poses[joint.parent], values.get(joint.name, 0.0)
            position, quaternion = placed(joint.position, *parent), multiply(parent[1], joint.quaternion)
            if joint.kind == "hinge":
                quaternion = multiply(quaternion, about(joint.axis, value))
            elif joint.kind == "slider":
                position = placed([value * part for part in joint.axis], position, quaternion)
        poses[name] = position, quaternion
    return poses
