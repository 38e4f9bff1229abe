"""What a lesson can wait on and show: arithmetic in names such as `Body.z`, `Foot.Angle` and `releases`."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ...sim.base.errors import InputError
from ...sim.base.names import Names, shown
from ...sim.expressions.condition import is_name, parse_steps, work_out
from ...sim.expressions.parser import CONSTANTS

if TYPE_CHECKING:
    from ...sim import Simulation
    from ...sim.project.project import Project


@dataclass
class Moment:
    """Where a step stands."""

    sim: "Simulation"
    elapsed: float = 0.0  # s since it began
    events: dict[str, int] = field(default_factory=lambda: {"attach": 0, "release": 0})  # and the events since then
    start: dict[str, float] = field(default_factory=dict)  # of each name that ends in .change


Reading = Callable[[Moment], float]


def _tilt(sim: "Simulation", body: str) -> float:
    w, x, y, z = sim.body(body).quaternion.tolist()
    return 2 * math.atan2(math.hypot(x, y), math.hypot(w, z))


def _contact_force(sim: "Simulation", body: str) -> Any:
    return sum((each.force * ((each.a == body) - (each.b == body)) for each in sim.contacts), np.zeros(3))


def _axes(prefix: str, vector: Callable[["Simulation", str], Any]) -> dict[str, Callable[["Simulation", str], float]]:
    return {prefix + axis: lambda sim, body, i=i: vector(sim, body)[i] for i, axis in enumerate("xyz")}


OF_A_BODY: dict[str, Callable[["Simulation", str], float]] = {
    **_axes("", lambda sim, body: sim.body(body).position),
    **_axes("v", lambda sim, body: sim.body(body).velocity),
    **_axes("f", _contact_force),
    "speed": lambda sim, body: math.hypot(*sim.body(body).velocity),
    "spin": lambda sim, body: math.hypot(*sim.body(body).angular_velocity),
    "tilt": _tilt,
    "mass": lambda sim, body: sim.body(body).mass,
}
OF_A_JOINT = ("value", "speed", "force")
OF_THE_STEP: dict[str, Reading] = {
    "t": lambda now: now.sim.time,
    "g": lambda now: math.hypot(*now.sim.project.scene.world.gravity),
    "elapsed": lambda now: now.elapsed,
    "attaches": lambda now: now.events["attach"],
    "releases": lambda now: now.events["release"],
}


class Expression:
    """Raises InputError for a name that the project lacks. With `test`, it must be a comparison."""

    def __init__(self, text: str, project: "Project", test: bool = False) -> None:
        self.text, self._steps = text, parse_steps(text, test)
        names = [str(step) for step in self._steps if is_name(step)]
        self._readings: Mapping[str, Reading] = {name: _reading(_plain(name), project) for name in names}

    def begin(self, now: Moment) -> None:
        now.start |= {name: read(now) for name, read in self._readings.items() if name != _plain(name)}

    def value(self, now: Moment) -> float:
        """NaN while it has none."""
        try:
            return float(work_out(self._steps, lambda name: float(self._readings[name](now)) - now.start.get(name, 0)))
        except InputError:
            return math.nan


def _plain(name: str) -> str:
    return re.sub(r"\.change$", "", name, flags=re.IGNORECASE)


def _reading(name: str, project: "Project") -> Reading:
    if name in project.params:
        return lambda now: now.sim.project.params[name]
    if name.lower() in OF_THE_STEP:
        return OF_THE_STEP[name.lower()]
    if name.lower() in CONSTANTS:
        return lambda _: CONSTANTS[name.lower()]
    head, dot, tail = name.rpartition(".")
    if not dot:
        raise InputError(Names("name", [*project.params, *OF_THE_STEP]).unknown(name))
    head, tail, scene = head.strip("\"'"), tail.lower(), project.scene
    bodies = Names("body", [each.name for each in scene.bodies])
    body, joint = bodies.get(head), Names("joint", [each.name for each in scene.joints]).get(head)
    if body and tail in OF_A_BODY:
        return lambda now: OF_A_BODY[tail](now.sim, body)
    if joint and tail in OF_A_JOINT:
        return lambda now: getattr(now.sim.joint(joint), tail)
    try:
        value = project.get(name)
    except InputError:
        if body or joint:
            endings = ", ".join(OF_A_BODY if body else OF_A_JOINT)
            raise InputError(f"{shown(name)} should end in one of {endings}") from None
        if tail in OF_A_BODY:
            raise InputError(bodies.unknown(head)) from None
        raise
    if not isinstance(value, int | float):
        raise InputError(f"{shown(name)} is not one number")
    return lambda now: value if isinstance(value := now.sim.get(name), int | float) else math.nan
