"""Repeats a run with each step divided, so that its edits, controllers and forces still mean what they did."""

import math
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..api.controller_file import ControllerFile
from ..api.controllers import Controller
from ..api.edits import Edit, SetBody, SetProject
from ..api.simulation import Simulation
from ..base.errors import InputError
from ..project.project import Project
from ..project.quantities import Observable, Quantity, Term
from ..sweep.bundle import modules_beside

FINER = 16  # steps in place of each one. A first-order error falls to a sixteenth, so the change is nearly all of it
_TIGHTEST = 1e-10  # m/s. Below this the solver's tolerance is rounding
_ASKEW = np.array([0.48, -0.6, 0.64])  # a unit vector along no axis or diagonal, so that a nudge breaks any symmetry


@dataclass(frozen=True)
class Recipe:
    """What a run was made from. It shares nothing with the simulation that could change."""

    start: Project
    edits: tuple[tuple[int, Edit], ...]  # each with the number of steps before it
    controllers: tuple[Controller, ...]  # files only

    @staticmethod
    def of(sim: Simulation) -> "Recipe":
        """A controller file can be started afresh. A function cannot, so its logged edits stand in for it."""
        log, entries = sim.live_scene.log, tuple(sim.live_scene.controllers.entries)
        if not log.complete:
            raise InputError("the run has had too many edits to be repeated; start it over, and check it sooner")
        called = all(isinstance(entry.control, ControllerFile) for entry in entries)
        edits = tuple((tick // 2, edit) for tick, edit in log if not (called and tick % 2))
        return Recipe(log.start, edits, entries if called else ())


class _SeenByControllers(Simulation):
    """Shows the first run's step, since a controller may use it as the time between its calls."""

    tick: float

    @property
    def steps(self) -> int:
        return super().steps // FINER

    def get(self, path: str) -> Any:
        return self.tick if str(path).strip().lower() == "world.step" else super().get(path)


class Rerun:
    """A "tick" is one step of the first run. `nudge` changes gravity and the starting velocities by that share."""

    def __init__(self, recipe: Recipe, measures: Sequence[str] = (), nudge: float = 0.0) -> None:
        self._nudge, self._edits = nudge, deque(recipe.edits)
        self.sim = sim = _SeenByControllers(self._finer(recipe.start))
        sim.tick, self._step = recipe.start.scene.world.step, sim.project.scene.world.step
        sim.live_scene.controllers.entries = _afresh(recipe.controllers)
        self.ticks = 0
        self._make_edits()
        self._nudge_velocities()
        terms = [term for name in measures for term in sim.quantity_reader.resolve(name).terms]
        sim.quantity_reader.expect(terms)
        self._forces = {term.observable: _TickMeans() for term in terms if term.observable.over_a_step}
        self._every_tick = any(term.observable.over_a_step and term.ending in ("min", "max") for term in terms)

    def run(self, ticks: int, stride: int) -> Iterator[None]:
        """Yields after every `stride` ticks, and at the end."""
        live, controllers = self.sim.live_scene, self.sim.live_scene.controllers
        while self.ticks < ticks:
            count = min(stride - self.ticks % stride, max(ticks - 1 - self.ticks, 1))  # the last tick goes alone
            if self._edits:
                count = min(count, self._edits[0][0] - self.ticks)
            if controllers.entries:
                self._call_controllers()
                count = min(count, controllers.steps_to_next_call(self.sim.time, self.sim.tick))
            if self._forces and (self._every_tick or self.ticks == ticks - 1):
                count = 1
                self._tick_by_steps()
            else:
                live.step(count * FINER)
            self.ticks += count
            self._make_edits()
            if self.ticks % stride == 0 or self.ticks == ticks:
                yield

    def value(self, term: Term) -> float:
        """A force or an acceleration is the mean over a tick, as in the first run, and not over a finer step."""
        value, means = value_of(self.sim, term), self._forces.get(term.observable)
        if means is None or not self.ticks or term.ending == "mean":
            return value
        if term.ending in ("min", "max"):
            return means.least if term.ending == "min" else means.greatest
        return value - self.sim.quantity_reader.now(term.observable) + means.latest

    def _finer(self, project: Project) -> Project:
        world = project.scene.world
        values: dict[str, Any] = {"world.step": world.step / FINER, "world.refine": True}
        values["world.tolerance"] = max(world.tolerance / FINER, min(world.tolerance, _TIGHTEST))
        if self._nudge:
            values["world.gravity"] = (world.gravity + self._nudge * math.hypot(*world.gravity) * _ASKEW).tolist()
        return project.with_values(values)

    def _nudge_velocities(self) -> None:
        scene, view = self.sim.project.scene, self.sim.view
        children, random = {joint.child for joint in scene.joints}, np.random.default_rng(0)
        for index, body in enumerate(scene.bodies if self._nudge else ()):
            if body.free and not body.lock and body.name not in children:
                for field, now in (("velocity", view.velocities[index]), ("spin", view.angular_velocities[index])):
                    if now.any():
                        nudged = now + self._nudge * np.linalg.norm(now) * random.normal(size=3)
                        self.sim.live_scene.make(SetBody(index, field, tuple(nudged.tolist())))

    def _make_edits(self) -> None:
        while self._edits and self._edits[0][0] <= self.ticks:
            _, edit = self._edits.popleft()
            if isinstance(edit, SetProject):
                self._go_on_with(edit.project)
            else:
                self.sim.live_scene.make(edit)

    def _go_on_with(self, project: Project) -> None:
        self.sim.tick = project.scene.world.step
        self.sim.live_scene.make(SetProject(self._finer(project)))
        self._step = self.sim.project.scene.world.step

    def _call_controllers(self) -> None:
        sim, live = self.sim, self.sim.live_scene
        restarts = live.restarts
        live.controllers.call_due(sim, sim.time, sim.tick)
        if live.restarts != restarts:  # as in `Simulation.step`, calls may be due at the time that it jumped to
            live.controllers.call_due(sim, sim.time, sim.tick)
        if sim.project.scene.world.step != self._step:
            self._go_on_with(sim.project)

    def _tick_by_steps(self) -> None:
        sums: dict[Observable, float] = dict.fromkeys(self._forces, 0.0)
        for _ in range(FINER):
            self.sim.live_scene.step(1)
            for observable in sums:
                sums[observable] += self.sim.quantity_reader.now(observable)
        for observable, total in sums.items():
            self._forces[observable].add(total / FINER)


class _TickMeans:
    def __init__(self) -> None:
        self.latest, self.least, self.greatest = math.nan, math.inf, -math.inf

    def add(self, mean: float) -> None:
        self.latest, self.least, self.greatest = mean, min(self.least, mean), max(self.greatest, mean)


def value_of(sim: Simulation, term: Term) -> float:
    return sim.quantity_reader.value(Quantity("", (term,)))


def _afresh(controllers: Sequence[Controller]) -> list[Controller]:
    """The modules that they import from beside them are run anew too, since those may hold state of the first run."""
    files = [(control, period) for control, period in controllers if isinstance(control, ControllerFile)]
    names = {name for file, _ in files for name, _ in modules_beside(file.path)}
    first = {name: sys.modules.pop(name) for name in names}
    try:
        return [Controller(ControllerFile(file.path, file.asked_for), period) for file, period in files]
    finally:
        sys.modules.update(first)
