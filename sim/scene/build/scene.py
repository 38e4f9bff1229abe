"""From a parsed scene file to a Scene. After an edit, the bodies that it did not touch are used again."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...base import limits
from ...base.names import Names, shown
from ...expressions.condition import Condition, parse_condition
from ..description import Body, Joint, Scene, Surface, Viewpoint, World
from ..schema import tables
from ..schema.reader import Finding, Reader, TooManyProblems, Values
from .bodies import build_body
from .copies import Grid, Room, Scatter, on_grid, read_layout
from .joints import build_joint, one_joint_too_many, without_mass
from .motions import check_sampling
from .params import read_params
from .robots import BuiltRobot, build_robot


@dataclass(frozen=True)
class _Entry:
    """One `[bodies.NAME]` table as built, and what that depended on."""

    values: Values
    body: Body
    layout: Grid | Scatter | None
    params: dict[str, float | None]
    warnings: list[Finding]
    files: list[Path]


@dataclass
class BuiltScene:
    """If there are errors, `scene` holds what could be read, and is only good for looking up names."""

    scene: Scene = Scene()
    values: dict[str, Any] = field(default_factory=dict)  # the file's tables as read, with defaults
    params: dict[str, float] = field(default_factory=dict)
    restart_when: Condition | None = None
    families: dict[str, list[Body]] = field(default_factory=dict)  # the copies, under the name of their table
    files: list[Path] = field(default_factory=list)  # meshes, URDF files and the controller
    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    complete: bool = False  # whether every name of a body and a surface is known
    _entries: dict[str, _Entry] = field(default_factory=dict)
    _robots: dict[str, BuiltRobot] = field(default_factory=dict)


def build_scene(data: dict[str, Any], folder: Path, before: BuiltScene | None = None) -> BuiltScene:
    reader = Reader(folder)
    built = BuiltScene(params=reader.params, files=reader.files, errors=reader.errors, warnings=reader.warnings)
    try:
        _Builder(reader, built, before or BuiltScene()).build(data)
    except TooManyProblems:
        built.errors.append(((), f"reading stopped after {limits.PROBLEMS} errors"))
    return built


class _Builder:
    def __init__(self, reader: Reader, built: BuiltScene, before: BuiltScene) -> None:
        self.reader, self.built, self.before = reader, built, before

    def build(self, data: dict[str, Any]) -> None:
        reader, built = self.reader, self.built
        params = read_params(reader, data.get("params", {}))
        declared = data.get("surfaces")
        reader.surfaces = Names("surface", ["Default", *(declared if isinstance(declared, dict) else ())])
        values = reader.table(tables.SCENE, {key: data[key] for key in data if key not in ("params", "bodies")}, ())
        values["surfaces"] = {"Default": reader.table(tables.SURFACE, {}, ()), **values["surfaces"]}
        surfaces = tuple(Surface(name, **table) for name, table in values["surfaces"].items())
        if values["world"]["friction_facets"] in (1, 2):
            reader.error(("world", "friction_facets"), "must be 0 for a round cone, or from 3 to 256")

        built._entries = self.entries(data.get("bodies", {}), [surface.name for surface in surfaces])
        values.update(params=params, bodies={name: entry.values for name, entry in built._entries.items()})
        built.values = values
        if not self.within_limits():
            return
        bodies = self.bodies()
        if not self.add_robots(values["robots"], bodies):
            return
        joints = self.joints(values["joints"], bodies)
        if extra := one_joint_too_many(bodies, joints):
            cause = f"the bodies joined here have more moving joints than the limit of {limits.MOVING_JOINTS:,}"
            reader.error(("joints", extra.name), cause)
        self.check_masses(bodies, joints)
        check_sampling(reader, (entry.body for entry in built._entries.values()), values["world"]["step"])

        if values["restart_when"] is not None and not reader.broken_params:
            with reader.at(("restart_when",)):
                built.restart_when = parse_condition(values["restart_when"], bodies, reader.params)
        for name in values["viewpoints"].keys() & bodies.keys():
            reader.warn(("viewpoints", name), "a body has the same name, so the navigator cannot tell them apart")
        camera, controller = values["camera"], values["controller"] if data.get("controller") else None
        if controller:
            reader.files.append(controller)
            if not os.path.isfile(controller):
                reader.error(("controller",), f"there is no file {controller}")
        built.scene = Scene(
            title=values["title"],
            description=values["description"],
            world=World(**values["world"]),
            surfaces=surfaces,
            bodies=tuple(bodies.values()),
            joints=tuple(joints),
            viewpoints=tuple(Viewpoint(name, **table) for name, table in values["viewpoints"].items()),
            camera_messages=camera["messages"],
            camera_distance=camera["distance"],
            camera_pitch=camera["pitch"],
            camera_yaw=camera["yaw"],
            robots=tuple(each.robot for each in built._robots.values()),
            controller=str(controller) if controller else None,
        )
        if built.scene == self.before.scene:
            built.scene = self.before.scene
        built.complete = True

    def entries(self, raw: Any, surfaces: list[str]) -> dict[str, _Entry]:
        reader, entries = self.reader, {}
        same_surfaces = surfaces == [surface.name for surface in self.before.scene.surfaces]
        reusable = self.before._entries if same_surfaces else {}
        for name, table in reader.named(raw, ("bodies",)):
            old = reusable.get(name)
            if old and old.values.given is table and all(reader.params.get(k) == v for k, v in old.params.items()):
                entries[name] = old
                reader.warnings += old.warnings
                reader.files += old.files
            else:
                entries[name] = self.entry(name, table)
        return entries

    def entry(self, name: str, table: Any) -> _Entry:
        reader = self.reader
        warnings, files, reader.used_params = len(reader.warnings), len(reader.files), set()
        values = reader.read(tables.BODY, table, ("bodies", name))
        values.sound &= values.given is table
        body, layout = build_body(reader, name, values), None
        if values["copies"] and values["copies"].sound:
            with reader.at(values["copies"].path):
                layout = read_layout(values["copies"])
        params = {param: reader.params.get(param) for param in reader.used_params}
        return _Entry(values, body, layout, params, reader.warnings[warnings:], reader.files[files:])

    def within_limits(self) -> bool:
        bodies = shapes = 0
        for entry in self.built._entries.values():
            count = entry.layout.count if entry.layout else 1
            bodies, shapes = bodies + count, shapes + count * len(entry.body.shapes)
            if bodies > limits.BODIES or shapes > limits.SHAPES:
                what, limit = ("bodies", limits.BODIES) if bodies > limits.BODIES else ("shapes", limits.SHAPES)
                cause = f"the scene has more {what} than the limit of {limit:,}"
                self.reader.error((*entry.values.path, "copies") if entry.layout else entry.values.path, cause)
                return False
        return True

    def bodies(self) -> dict[str, Body]:
        """Every body by its name, in the file's order, with the copies in place of their table."""
        entries = self.built._entries

        def movable(built: BuiltScene) -> list[object]:
            return [(entry.body, entry.layout) for entry in built._entries.values() if entry.layout or entry.body.free]

        if any(entry.layout for entry in entries.values()):
            self.built.families = self.before.families if movable(self.built) == movable(self.before) else self.copies()
        bodies: dict[str, Body] = {}
        for name, entry in entries.items():
            for body in self.built.families.get(name, [entry.body]):
                if body.name in bodies:
                    self.reader.error(("bodies", name), f"a copy and another body are both named {shown(body.name)}")
                bodies[body.name] = body
        return bodies

    def copies(self) -> dict[str, list[Body]]:
        entries = self.built._entries.values()
        families = {e.body.name: on_grid(e.body, e.layout) for e in entries if isinstance(e.layout, Grid)}
        scattered = [(entry.body, entry.layout) for entry in entries if isinstance(entry.layout, Scatter)]
        if scattered:
            placed = [entry.body for entry in entries if not entry.layout]
            room = Room([body for body, _ in scattered], placed + [copy for row in families.values() for copy in row])
            for body, scatter in scattered:
                with self.reader.at(("bodies", body.name, "copies")):
                    families[body.name] = room.scatter(body, scatter)
        return families

    def add_robots(self, tables: dict[str, Values | None], bodies: dict[str, Body]) -> bool:
        """False if a robot could not be read, which leaves the names of its links unknown."""
        robots, shapes = self.built._robots, sum(len(body.shapes) for body in bodies.values())
        for name, table in tables.items():
            if table and (robot := build_robot(self.reader, name, table, self.before._robots.get(name))):
                robots[name], shapes = robot, shapes + sum(len(body.shapes) for body in robot.bodies)
                for body in robot.bodies:
                    if bodies.setdefault(body.name, body) is not body:
                        self.reader.error(("robots", name), f"a link and a body are both named {shown(body.name)}")
                if len(bodies) > limits.BODIES or shapes > limits.SHAPES:
                    cause = f"the scene is past the limit of {limits.BODIES:,} bodies or {limits.SHAPES:,} shapes"
                    self.reader.error(("robots", name), cause)
                    return False
        return len(robots) == len(tables)

    def joints(self, tables: dict[str, Values | None], bodies: dict[str, Body]) -> list[Joint]:
        names = Names("body", bodies)
        built = (build_joint(self.reader, name, table, bodies, names) for name, table in tables.items() if table)
        inner = [joint for robot in self.built._robots.values() for joint in robot.joints]
        for joint in inner:
            if joint.name in tables:
                self.reader.error(("joints", joint.name), "a robot's joint has the same name")
        return [*filter(None, built), *inner]

    def check_masses(self, bodies: dict[str, Body], joints: list[Joint]) -> None:
        owners = {copy.name: name for name, copies in self.built.families.items() for copy in copies if not copy.mass}
        for name in dict.fromkeys(owners.get(name, name) for name in without_mass(bodies, joints)):
            if name not in self.built._entries or self.built._entries[name].values.sound:
                cause = "a free body needs a `mass`, or a shape that collides; or add `fixed = true`"
                self.reader.error(("bodies", name), cause)
