"""The simulation that scripts, commands and the window all drive."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np

from ..base import limits
from ..base.errors import InputError, Problem
from ..base.names import Names, Numbering, check_name
from ..engine import set_state
from ..engine.energy import energies
from ..engine.engine import Engine
from ..engine.events import EventLog, Mark
from ..engine.state import State
from ..engine.state_transfer import carry_over, let_go, needs_restart, same_but_for_values
from ..models.plugins import Plugin, available_models
from ..native.loader import Progress
from ..project.loading import PathLike
from ..project.project import Project, open_project
from .contact import Contact, listed_pairs
from .controller_file import ControllerFile, comes_with_pcmlab
from .controllers import Control, Controllers
from .edits import Edit, Record, Release, SetBody, SetJoints, SetProject, Tug
from .handles import Body, Joint
from .robot import Robot
from .series import SeriesLog
from .view import View


def load(
    scene: PathLike,
    pcm: PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    plugins: Iterable[Plugin] = (),
    controller: PathLike | None = None,
) -> "Simulation":
    """Open a scene file, a bundled scene or a URDF file.

    `pcm` replaces its contact rules, `set` edits values by their paths, and `plugins` are files of contact models.
    `controller` is a Python file that defines `control(sim)`, in place of the scene's own.
    """
    project = open_project(scene, pcm, available_models(plugins))
    for path, value in (set or {}).items():
        project = project.with_value(path, value)
    return Simulation(project, controller)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One moment of a run, with the edits made up to it."""

    time: float
    _project: Project = field(repr=False)
    _state: State = field(repr=False)
    _events: Mark = field(repr=False)
    _series: Any = field(default=(), repr=False)
    _controllers: Any = field(default=(), repr=False)


class Simulation:
    """Made by `load`. Use it from one thread at a time."""

    def __init__(self, project: Project, controller: PathLike | None = None) -> None:
        self.events = EventLog()
        self.series = SeriesLog()
        self.view = View(self)
        self.restarts = 0  # counts the jumps in time: resets, restores, and edits that start the run over
        self._listeners: list[Callable[[Edit], None]] = []  # told of each edit, after it is made
        self._controllers = Controllers()
        self._saved: Project | None = None
        self._build(project)
        if controller is not None:
            self.add_controller(controller)
        elif (own := project.scene.controller) and comes_with_pcmlab(own):
            self.add_controller(ControllerFile(own, asked_for=False))

    def _start(self, project: Project) -> None:
        self._build(project)
        self._controllers.restart()

    def _build(self, project: Project) -> None:
        engine = Engine(project.scene, project.rules, self.events)
        self._project, self._engine = project, engine
        self.events.go_to()
        self.series.go_to()
        bodies, joints = ([each.name for each in parts] for parts in (project.scene.bodies, project.scene.joints))
        robots = {robot.name: Robot(self, robot.name) for robot in project.scene.robots}
        self._body_names, self._joint_names = Numbering("body", bodies, robots), Numbering("joint", joints, robots)
        self.robots: Mapping[str, Robot] = MappingProxyType(robots)
        self.bodies: Mapping[str, Body] = MappingProxyType({name: Body(self, name) for name in bodies})
        self.joints: Mapping[str, Joint] = MappingProxyType({name: Joint(self, name) for name in joints})

    # Time

    def prepare(self, progress: Progress | None = None) -> None:
        """Load the compiled kernels now, and not in the first step. `progress(share, label)` follows any compiling."""
        self._engine.prepare(progress)

    def step(self, count: int = 1) -> None:
        """Raises SimulationError, and keeps the last good state, if the run cannot go on."""
        if type(count) is not int or count < 0:
            if not hasattr(count, "__index__") or count < 0:
                raise InputError(f"the number of steps must be a whole number from 0 up, not {count!r}")
            count = operator.index(count)
        if self._controllers.entries:
            self._controllers.step(self, count)
        else:
            self._engine.step(count)

    def run(self, seconds: float) -> None:
        """Simulate for this much longer, to the nearest step."""
        if not (isinstance(seconds, int | float | np.number) and 0 <= seconds < math.inf):
            raise InputError(f"the time to run must be a number of seconds from 0 up, not {seconds!r}")
        self.step(round(float(seconds) / self._project.scene.world.step))

    @property
    def time(self) -> float:
        return self._engine.time

    @property
    def steps(self) -> int:
        return self._engine.steps

    @property
    def missed_steps(self) -> int:
        """How many steps ended before the solver had reached `world.tolerance`."""
        return self._engine.world.clock.missed

    def snapshot(self) -> Snapshot:
        marks = self.events.mark(), self.series.mark(), self._controllers.mark()
        return Snapshot(self.time, self._project, self._engine.capture(), *marks)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot, and to the values that held then. What follows repeats bit for bit."""
        if not isinstance(snapshot, Snapshot):
            raise InputError(f"restore needs what snapshot() returned, not {snapshot!r}")
        project = self._on_disk(snapshot._project)
        if not self._retune(project):
            self._build(project)
        self._engine.load(snapshot._state)
        self.events.go_to(snapshot._events)
        self.series.go_to(snapshot._series)
        self._controllers.go_to(snapshot._controllers)
        self.restarts += 1

    def reset(self) -> None:
        """Start over, keeping the edits."""
        self._start(self._project)
        self.restarts += 1

    # Scripts

    def add_controller(self, control: Control | PathLike, period: float | None = None) -> None:
        """Call `control(sim)` at time 0 and every `period` simulated seconds, or before each step if there is none.

        `control` may also be a Python file that defines that function, and perhaps PERIOD.
        """
        self._controllers.add(control, period)

    def record(self, name: str, value: float) -> None:
        """Add a sample, at the present time, to `series[name]`."""
        if not isinstance(name, str):
            raise InputError(f"record takes a name and then a number, not {name!r} first")
        if name not in self.series:
            check_name(name)
            if len(self.series) >= limits.SERIES:
                raise InputError(f"at most {limits.SERIES} series can be recorded; {name!r} is one more")
        if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
            raise InputError(f"the value to record as {name!r} must be one number, not {value!r}")
        self._apply(Record(name, float(value)))

    # Reading

    @property
    def project(self) -> Project:
        """The scene and its rules, as edited so far."""
        return self._project

    @property
    def warnings(self) -> tuple[Problem, ...]:
        if (own := self._project.scene.controller) and not self._controllers.entries:
            cause = f"a scene does not run code by itself; if you trust the file, add --controller {own}"
            return (*self._project.warnings, self._project.problem("controller", cause))
        return self._project.warnings

    def body(self, name: str) -> Body:
        return self.bodies[self._project.scene.bodies[self._body_names.index(name)].name]

    def joint(self, name: str) -> Joint:
        return self.joints[self._project.scene.joints[self._joint_names.index(name)].name]

    def robot(self, name: str) -> Robot:
        return self.robots.get(name) or self.robots[Names("robot", self.robots).find(str(name))]

    @property
    def contacts(self) -> list[Contact]:
        """One for each pair of bodies and contact type that touches or holds."""
        return self.view.contacts()

    def contact(self, a: str, b: str) -> Contact | None:
        """The contact of two bodies, named in either order. Of several, one that holds comes first."""
        found = np.intersect1d(
            self._pairs_of(self._body_names.index(a), self._body_names.index(b)), listed_pairs(self._engine)
        )
        contacts = [Contact(self._engine, index) for index in found.tolist()]
        return max(contacts, key=lambda contact: (contact.held, contact.contact != "DefaultContact"), default=None)

    def _pairs_of(self, a: int, b: int) -> list[int]:
        world = self._engine.world
        return np.flatnonzero(world.pairs.array["bodies"][: world.pair_count] == (min(a, b) << 32) + max(a, b)).tolist()

    def energy(self) -> float:
        """Kinetic energy, plus that of gravity and of the joints' springs (J)."""
        world = self._engine.world
        return float(np.sum(energies(world, world.states.array[None], world.joint_states.array[None])))

    # Editing

    def get(self, path: str) -> Any:
        return self._project.get(path)

    def set(self, path: str, value: Any) -> None:
        """It applies from the next step on. Editing a start pose or a shape starts the run over."""
        self._apply(SetProject(self._project.with_value(path, value)))

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> None:
        """Write the edits back to the files, or to a copy at `path`, changing nothing else in them.

        A bundled scene is saved as a copy in the working folder. A file that has changed on disk is an InputError,
        unless `overwrite` is set.
        """
        self._saved = self._project.save(path, overwrite=overwrite)
        self._perform(SetProject(self._saved))

    def _on_disk(self, project: Project) -> Project:
        """A project from before the last save, as edits to the files as they are now."""
        return project if self._saved is None or project is self._project else project.rebased(self._saved)

    def release(self, a: str, b: str) -> None:
        """Let go of whatever holds these two bodies together. They attach again only after they have been apart."""
        self._apply(Release(self._body_names.index(a), self._body_names.index(b)))

    def _apply(self, edit: Edit) -> None:
        """Every edit comes through here, already checked."""
        self._perform(edit)
        for listener in self._listeners:
            listener(edit)

    def _perform(self, edit: Edit) -> None:
        engine, world = self._engine, self._engine.world
        if isinstance(edit, SetJoints):
            world.joint_states.array[edit.field][list(edit.joints)] = edit.values
        elif isinstance(edit, Record):
            self.series.append(edit.name, self.time, edit.value)
        elif isinstance(edit, Tug):
            world.tugs.array[0] = tuple(edit)
        elif isinstance(edit, Release):
            for index in self._pairs_of(edit.a, edit.b):
                let_go(engine, index)
        elif isinstance(edit, SetBody):
            if edit.field in ("position", "quaternion"):
                moved = [edit.body, *(link.body for link in set_state.descendants(world, edit.body))]
                contacts = world.pairs.array["contact"][: world.pair_count]
                for index in np.flatnonzero(np.isin(contacts["a"], moved) != np.isin(contacts["b"], moved)).tolist():
                    let_go(engine, index)
            set_state.assign(world, *edit)
        elif needs_restart(self._project.scene, edit.project.scene):
            self._start(edit.project)
            self.restarts += 1
        elif not self._retune(edit.project):
            edited = Engine(edit.project.scene, edit.project.rules, self.events)
            carry_over(engine, edited)
            self._project, self._engine = edit.project, edited

    def _retune(self, project: Project) -> bool:
        """Take on a project without building anything, if only its contact types' values differ."""
        old = self._project
        if not (project.scene is old.scene or project.scene == old.scene) or not same_but_for_values(
            old.rules, project.rules
        ):
            return False
        self._engine.set_parameters(project.rules)
        self._project = project
        return True
