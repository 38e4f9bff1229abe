"""From a `[robots.NAME]` table and its URDF file to bodies and joints."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import InputError, Problem
from ...base.names import Names, shown
from ...expressions.bytecode import Formula
from ...spatial.poses import placed
from ..description import ORIGIN, Body, Joint, JointKind, Robot, Servo, Shape
from ..hulls import hull_of_mesh
from ..importers.urdf import model
from ..importers.urdf.posing import joint_values, link_poses
from ..importers.urdf.reading import read_urdf
from ..schema.reader import Values
from ..toml.reading import KeyPath
from .bodies import orientation
from .incremental import Builder


class BuiltRobot(NamedTuple):
    robot: Robot
    bodies: list[Body]
    joints: list[Joint]


def build_robot(builder: Builder, name: str, values: Values) -> BuiltRobot | None:
    """None if the file cannot be read. Also fills in `fixed`, and every joint's `pose` and target."""
    if values["urdf"] is None:
        return None
    file = builder.keep("file", values["urdf"])
    urdf = builder.part("urdf", (file,), lambda: _read(builder, file, (*values.path, "urdf")))
    return _RobotBuilder(builder, name, values, urdf).build() if urdf else None


def _read(builder: Builder, file: Path, key: KeyPath) -> model.Urdf | None:
    try:
        urdf = read_urdf(file)
    except InputError as error:
        for problem in error.problems:
            builder.error(key, problem if problem.line else str(problem))
        return None
    builder.warnings += [(key, problem) for problem in urdf.warnings]
    builder.files += [urdf.path, *urdf.meshes]
    return urdf


class _RobotBuilder:
    """Poses a URDF model in the scene, with the servos and surfaces that its table gives."""

    def __init__(self, builder: Builder, name: str, values: Values, urdf: model.Urdf) -> None:
        self.builder, self.name, self.values, self.urdf = builder, name, values, urdf

    def build(self) -> BuiltRobot:
        values, urdf, servo = self.values, self.urdf, self.values["servo"]
        leaders = [name for name, joint in urdf.joints.items() if joint.has_value and not joint.mimic]
        pose = joint_values(urdf, self.matched(values, "pose", "joint", leaders))
        for name in leaders:
            if (ends := urdf.joints[name].range) and not ends[0] - 1e-9 <= pose[name] <= ends[1] + 1e-9:
                cause = f"{shown(name)} starts at {pose[name]:g}, outside its limits of {ends[0]:g} to {ends[1]:g}"
                self.builder.warn((*values.path, "pose"), cause)
        values["pose"] = values["pose"] | {name: pose[name] for name in leaders}
        if servo:
            held = {name: Formula.constant(pose[name]) for name in leaders}
            servo["targets"] = servo["targets"] | held | self.matched(servo, "targets", "joint", leaders)
        if "fixed" not in values.given:
            values["fixed"] = urdf.anchored
        poses = link_poses(urdf, pose, (values["position"], orientation(self.builder, values)))
        surfaces, root = self.matched(values, "surfaces", "link", urdf.links), next(iter(urdf.links))
        builder, bodies = self.builder, {}
        for name, link in urdf.links.items():
            fixed = values["fixed"] and name == root
            inputs = link, surfaces.get(name, "Default"), fixed
            body = Body(
                f"{self.name}.{name}",
                *poses[name],
                mass=link.mass.mass,
                com=link.mass.com,
                inertia=link.mass.inertia,
                fixed=fixed,
                shapes=builder.part(("shapes", name), inputs, partial(self.shapes, *inputs)),
                group=None if values["self_collide"] else self.name,
            )
            bodies[name] = builder.keep(("link", name), body)
        joints = [
            builder.keep(("joint", name), self.joint(joint, joint.kind, bodies[joint.child], pose))
            for name, joint in urdf.joints.items()
            if joint.kind != "floating"
        ]
        robot = Robot(self.name, tuple(body.name for body in bodies.values()), tuple(joint.name for joint in joints))
        return BuiltRobot(builder.keep("robot", robot), list(bodies.values()), joints)

    def matched(self, table: Values, key: str, kind: str, known: Iterable[str]) -> dict[str, Any]:
        """Expands a table's keys to link or joint names. An exact name wins over a wildcard, else the later key."""
        names, found = Names(kind, known), {}
        for written, value in sorted(table[key].items(), key=lambda entry: "*" not in entry[0]):
            with self.builder.at((*table.path, key, written)):
                short = written if names.get(written) else written.removeprefix(f"{self.name}.")
                if kind == "joint" and (joint := self.urdf.joints.get(short)) and not names.get(short):
                    cause = f"mimics {shown(joint.mimic.joint)}" if joint.mimic else f"is a {joint.kind} joint"
                    raise InputError(f"{shown(short)} {cause}, so it takes no value")
                matches = names.matching(short) if "*" in short else [names.find(short)]
                found |= dict.fromkeys(matches, value) if value is not None else {}
        return found

    def shapes(self, link: model.Link, surface: str, fixed: bool) -> tuple[Shape, ...]:
        shapes = []
        for shape in link.shapes:
            try:
                if shape.kind == "plane" and not fixed:
                    raise InputError("a plane needs the root link of a fixed robot")
                if shape.collide and shape.mesh and not fixed:
                    shape = replace(shape, kind="hull", mesh=hull_of_mesh(shape.mesh))
            except InputError as error:
                cause = f"a shape of {shown(link.name)} is left out: {error.cause}"
                self.builder.warn((*self.values.path, "urdf"), Problem(cause, str(self.urdf.path), link.line))
                continue
            shapes.append(replace(shape, surface=surface) if shape.collide and surface != shape.surface else shape)
        return self.builder.keep("shapes", tuple(shapes))

    def joint(self, joint: model.Joint, kind: JointKind, child: Body, pose: Mapping[str, float]) -> Joint:
        servo, prefix = self.values["servo"], f"{self.name}."
        axis = placed(joint.axis, ORIGIN, child.quaternion)
        made = partial(Joint, prefix + joint.name, kind, prefix + joint.parent, child.name, child.position, axis)
        made = partial(made, start=pose.get(joint.name, 0.0), damping=joint.damping)
        if joint.mimic:  # its own limits are dropped, since they could only conflict with the joint that it follows
            return made(mimic=replace(joint.mimic, joint=prefix + joint.mimic.joint))
        if not servo or servo["kp"] is None or kind == "fixed":
            return made(range=joint.range)
        if kind == "ball":
            return made(stiffness=servo["kp"], damping=joint.damping + servo["kd"])
        limit = servo["max_force"] if "max_force" in servo.given else joint.effort
        return made(range=joint.range, drive=Servo(servo["targets"][joint.name], servo["kp"], servo["kd"], limit))
