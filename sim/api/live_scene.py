"""A project in motion. Every change to a run, from a script or from the window, is applied here."""

from collections.abc import Callable

import numpy as np

from ..base.names import Numbering
from ..engine import set_state
from ..engine.engine import Engine
from ..engine.events import EventLog
from ..engine.state_transfer import carry_over, let_go, needs_restart, same_but_for_values
from ..project.project import Project
from .controllers import Controllers
from .edits import Edit, Record, Release, SetBody, SetJoints, Tug
from .series import SeriesLog


class LiveScene:
    """What a Simulation, its handles and its history share. Scripts do not see it."""

    def __init__(self, project: Project) -> None:
        self.events = EventLog()
        self.series = SeriesLog()
        self.controllers = Controllers()
        self.listeners: list[Callable[[Edit], None]] = []  # told of each edit, after it is made
        self.restarts = 0  # counts the jumps in time: resets, restores, and edits that start the run over
        self.saved: Project | None = None
        self.engine = Engine(project.scene, project.rules, self.events)
        self._begin(project)

    def build(self, project: Project) -> None:
        observers, self.engine = self.engine.observers, Engine(project.scene, project.rules, self.events)
        self.engine.observe(observers)
        self._begin(project)

    def _begin(self, project: Project) -> None:
        self.project = project
        self.events.go_to()
        self.series.go_to()
        bodies, joints = ([each.name for each in parts] for parts in (project.scene.bodies, project.scene.joints))
        robots = [robot.name for robot in project.scene.robots]
        self.body_names, self.joint_names = Numbering("body", bodies, robots), Numbering("joint", joints, robots)

    def start_over(self, project: Project) -> None:
        self.build(project)
        self.controllers.restart()
        self.restarts += 1

    def on_disk(self, project: Project) -> Project:
        """A project from before the last save, as edits to the files as they are now."""
        return project if self.saved is None or project is self.project else project.rebased(self.saved)

    def pairs_of(self, a: int, b: int) -> list[int]:
        world = self.engine.world
        return np.flatnonzero(world.pairs.array["bodies"][: world.pair_count] == (min(a, b) << 32) + max(a, b)).tolist()

    def apply(self, edit: Edit) -> None:
        """Make an edit that has been checked, and tell the listeners."""
        self.perform(edit)
        for listener in self.listeners:
            listener(edit)

    def perform(self, edit: Edit) -> None:
        """Make an edit without telling anyone, as a replay does."""
        engine, world = self.engine, self.engine.world
        if isinstance(edit, SetJoints):
            world.joint_states.array[edit.field][list(edit.joints)] = edit.values
        elif isinstance(edit, Record):
            self.series.append(edit.name, engine.time, edit.value)
        elif isinstance(edit, Tug):
            world.tugs.array[0] = tuple(edit)
        elif isinstance(edit, Release):
            for index in self.pairs_of(edit.a, edit.b):
                let_go(engine, index)
        elif isinstance(edit, SetBody):
            if edit.field in ("position", "quaternion"):
                moved = [edit.body, *(link.body for link in set_state.descendants(world, edit.body))]
                contacts = world.pairs.array["contact"][: world.pair_count]
                for index in np.flatnonzero(np.isin(contacts["a"], moved) != np.isin(contacts["b"], moved)).tolist():
                    let_go(engine, index)
            set_state.assign(world, *edit)
        elif needs_restart(self.project.scene, edit.project.scene):
            self.start_over(edit.project)
        elif not self.retune(edit.project):
            edited = Engine(edit.project.scene, edit.project.rules, self.events)
            carry_over(engine, edited)
            edited.observe(engine.observers)
            self.project, self.engine = edit.project, edited

    def retune(self, project: Project) -> bool:
        """Take on a project without building anything, if only its contact types' values differ."""
        old = self.project
        same_scene = project.scene is old.scene or project.scene == old.scene
        if not (same_scene and same_but_for_values(old.rules, project.rules)):
            return False
        self.engine.set_parameters(project.rules)
        self.project = project
        return True
