"""One scene under one set of rules, ready to step."""

import ctypes
import time
from collections.abc import Sequence
from typing import Any

from ..base.errors import SimulationError
from ..collision import broad
from ..collision.geometry import BOX
from ..collision.primitives import PRIMITIVES
from ..dynamics import world as status
from ..dynamics.articulation import TREES
from ..dynamics.constraints import CONSTRAINTS
from ..dynamics.contacts import CONTACTS
from ..dynamics.pairs import ANGLE, ContactType, Event, Pair, Point, Question
from ..dynamics.step import STEP
from ..dynamics.world import Bond, Clock, Observer, Opaque, World
from ..models.builtin import BUILT_IN
from ..native import Struct, Table, call
from ..native.loader import Progress, address_of, prepare
from ..native.unit import Unit, entry_type
from ..pcm.rules import Rules
from ..scene.description import Scene
from ..solver.problem import Block, Tile, Trial
from ..solver.solve import SOLVER
from ..spatial.vectors import Mat3, Vec3
from .build.colliders import add_colliders, add_rules
from .build.forest import plan_forest
from .build.mechanism import Mechanism
from .events import EventLog
from .model_runner import as_plain_python, explain_fault, model_unit
from .set_state import start
from .state import State, copied, copy_into

STAGES = {
    "trees": TREES,
    "contacts": CONTACTS,
    "constraints": CONSTRAINTS,
    "broad": broad.BROAD,
    "primitives": PRIMITIVES,
    "solver": SOLVER,
}
MATRIX_PIECES = 16_384  # Newton's matrix may have this many 3×3 pieces; an island that needs more is only swept
CALL_SECONDS = 0.025  # compiled code is left this often, so that Ctrl+C is seen


class Engine:
    def __init__(self, scene: Scene, rules: Rules, events: EventLog) -> None:
        self.scene, self.rules, self.events = scene, rules, events
        self.world = world = World()
        settings, forest = scene.world, plan_forest(scene)
        world.step, world.gravity, world.tolerance = settings.step, Vec3(*settings.gravity), settings.tolerance
        world.driven_velocity, world.problem.facets = settings.driven_velocity, settings.friction_facets
        self._history = Mechanism(world, scene, forest).history
        self._geometry = add_colliders(world, scene, forest)
        add_rules(world, scene, rules)
        world.types = Table(ContactType, len(rules.types))
        self.set_parameters(rules)
        self._slots = int(world.movers.array["slot_count"].sum())
        world.free, world.kept, world.travel = (Table(Vec3, self._slots) for _ in range(3))
        world.island_movers, world.problem.matrix = Table(int, len(world.movers)), Table(Mat3, MATRIX_PIECES)
        self._make_room(pairs=8, points=32, blocks=32, events=256)
        start(world, scene)
        self._advance: Any = None
        self.observers: tuple[tuple[Unit, Struct], ...] = ()
        self._address, self._batch = world.address, 1
        self._counts = (ctypes.c_int64 * 2).from_address(world.address)  # `remaining` and `event_count`
        self._clock = Table(Clock, 1, world.clock.address).array

    def set_parameters(self, rules: Rules) -> None:
        """For rules that differ from the present ones in their types' values alone."""
        self.rules = rules
        for target, contact_type in zip(self.world.types, rules.types, strict=True):
            model = contact_type.model
            values = [contact_type.values[name] for name in model.parameters]
            target.parameter_count, target.pins = len(values), model.pins
            values += [memory.start for memory in model.memories.values()]
            target.numbers.values.array[: len(values)] = values

    def observe(self, observers: Sequence[tuple[Unit, Struct]]) -> None:
        """After each step, call each unit with its Struct and the World. These replace any earlier observers."""
        self.observers = tuple(observers)
        self.world.observers = table = Table(Observer, len(observers))
        for observer, (unit, memory) in zip(table, observers, strict=True):
            observer.entry, observer.memory = address_of(unit), Table(Opaque, 1, memory.address)

    def prepare(self, progress: Progress | None = None) -> None:
        if self._advance:
            return
        stages = dict(STAGES)
        if (self.world.colliders.array["geometry"]["kind"] > BOX).any():
            from ..collision.convex import CONVEX

            stages["convex"] = CONVEX
        models = [contact_type.model for contact_type in self.rules.types]
        units = [*map(model_unit, (*models, *BUILT_IN.values())), STEP, *stages.values()]
        for target, model, address in zip(self.world.types, models, prepare(units, progress), strict=False):
            if isinstance(address, str):
                address = ctypes.cast(as_plain_python(model, address), ctypes.c_void_p).value or 0
            target.model = address
        for name, unit in stages.items():
            setattr(self.world.stages, name, address_of(unit))
        self._advance = entry_type(1)(address_of(STEP))

    @property
    def steps(self) -> int:
        return self._clock.item(0)[0]

    @property
    def time(self) -> float:
        steps, base_steps, base_time, *_ = self._clock.item(0)  # as `time_at`, without reading a field at a time
        return base_time + (steps - base_steps) * self.scene.world.step

    def step(self, count: int) -> None:
        if not self._advance:
            self.prepare()
        if count == 1:
            self._run(1)
            return
        while count > 0:
            batch, began = min(count, self._batch), time.perf_counter()
            self._run(batch)
            count -= batch
            fitting = int(batch * CALL_SECONDS / (time.perf_counter() - began + 1e-6))
            self._batch = max(1, min(fitting, 2 * self._batch, 4 * batch + 64))

    def _run(self, count: int) -> None:
        counts = self._counts
        counts[0] = count
        while True:
            outcome = self._advance(self._address)
            logged = counts[1]
            if logged:
                self.log_events()
            if outcome == status.DONE:
                return
            if not (outcome == status.NO_EVENTS and logged):
                self._recover(outcome)

    def log_events(self) -> None:
        """Move the World's events to the log."""
        bodies, types = self.scene.bodies, self.rules.types
        for attach, when, a, b, kind, angle, point in self.world.events.array[: self._counts[1]].tolist():
            names = bodies[a].name, bodies[b].name, types[kind].name
            self.events.append(when, "attach" if attach else "release", *names, angle, tuple(point.tolist()))
        self._counts[1] = 0

    def _recover(self, outcome: int) -> None:
        """Make room for the step to be tried again, or raise."""
        world = self.world
        if outcome == status.NO_CANDIDATES:
            broad.grow(world.broad)
        elif outcome == status.NO_PAIRS:
            self._make_room(pairs=2 * len(world.pairs))
        elif outcome == status.NO_POINTS:
            self._make_room(points=2 * len(world.points))
        elif outcome == status.NO_ROWS:
            self._make_room(blocks=2 * len(world.problem.blocks))
        elif outcome == status.NO_EVENTS:
            self._make_room(events=2 * len(world.events))
        elif outcome == status.NON_FINITE:
            name = self.scene.bodies[world.culprit].name
            raise SimulationError(
                f"the motion of {name!r} stops being finite after t = {self.time:g} s, where the run is kept. "
                "Check its forces, formulas and joints, or shorten world.step"
            )
        elif outcome in (status.FAULT, status.AFTER_FAULT):
            pair = (world.next_pairs if outcome == status.FAULT else world.pairs)[world.culprit]
            self._raise_fault(pair, world.question)
        else:
            raise SimulationError("the stepper failed")

    def _raise_fault(self, pair: Pair, question: Question) -> None:
        message, error = explain_fault(self.rules.types[pair.rule >> 1].model, pair, question)
        raise SimulationError(message) from error

    def _make_room(self, pairs: int = 0, points: int = 0, blocks: int = 0, events: int = 0) -> None:
        world, problem = self.world, self.world.problem
        if pairs > len(world.pairs):
            old, world.pairs, world.next_pairs = world.pairs.array, Table(Pair, pairs), Table(Pair, pairs)
            copy_into(world.pairs.array, old)
            bonds, slots = pairs + 2 * len(world.joints) + len(world.bodies), self._slots + pairs
            world.bonds, world.island_bonds = Table(Bond, bonds), Table(int, bonds)
            problem.free, problem.velocity, problem.gradient, problem.direction = (Table(Vec3, slots) for _ in range(4))
            problem.first_column, problem.row_start = Table(int, slots), Table(int, slots)
        if points > len(world.points):
            old, world.points, world.next_points = world.points.array, Table(Point, points), Table(Point, points)
            copy_into(world.points.array, old)
        if blocks:
            problem.blocks, problem.trials = Table(Block, blocks), Table(Trial, blocks)
            problem.tiles, problem.patches = Table(Tile, 6 * blocks), Table(Block, blocks // 2)
        if events:
            world.events = Table(Event, events)

    def measured_angle(self, pair: Pair) -> float:
        """Ask the pair's model. The pair may be changed, so pass a copy."""
        self.prepare()
        contact_type, question = self.world.types[pair.rule >> 1], Question()
        count, question.kind = contact_type.parameter_count, ANGLE
        pair.numbers.values.array[:count] = contact_type.numbers.values.array[:count]
        if call(contact_type.model, pair.numbers, pair.contact, question):
            self._raise_fault(pair, question)
        return question.angle

    def _state_tables(self) -> dict[str, Table[Any]]:
        world = self.world
        return {
            "bodies": world.states,
            "joints": world.joint_states,
            "drives": world.drive_states,
            "tugs": world.tugs,
            "history": self._history,
            "pairs": world.pairs[: world.pair_count],
            "points": world.points[: world.point_count],
        }

    def capture(self) -> State:
        clock = self.world.clock
        tables = {name: copied(table.array) for name, table in self._state_tables().items()}
        return State((clock.steps, clock.base_steps, clock.base_time, clock.missed, clock.debt), **tables)

    def load(self, state: State) -> None:
        world, clock = self.world, self.world.clock
        clock.steps, clock.base_steps, clock.base_time, clock.missed, clock.debt = state.clock
        self._make_room(pairs=len(state.pairs), points=len(state.points))
        world.pair_count, world.point_count = len(state.pairs), len(state.points)
        for name, table in self._state_tables().items():
            if len(getattr(state, name)) == len(table):  # an edited lock changes how many freedoms have a history
                copy_into(table.array, getattr(state, name))
