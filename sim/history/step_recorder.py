"""Records a few bodies after every step, and all of them once in each period, from inside compiled code."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..dynamics.parts import BodyState
from ..dynamics.step import STEP
from ..dynamics.world import DONE, World, time_at
from ..native import Struct, Table, call, kernel
from ..native.loader import address_of
from ..native.unit import Unit, entry_type
from ..spatial.rotations import Array

if TYPE_CHECKING:
    from ..api.simulation import Simulation
    from ..engine.engine import Engine


class Reel(Struct):
    stepper: int  # the address of the time stepper
    bodies: Table[int]
    times: Table[float]  # a ring
    states: Table[BodyState]  # for each of the times, one for each of the bodies
    count: int  # steps recorded
    period: float  # of the strobe; 0 for none
    flash_times: Table[float]  # of the last two flashes, as a ring
    flashes: Table[BodyState]  # every body, for each of those
    flash_count: int


@kernel
def flash(reel: Reel, world: World, time: float) -> None:
    """At the step nearest to each multiple of the period."""
    if math.floor((time + 0.5 * world.step) / reel.period) != math.floor((time - 0.5 * world.step) / reel.period):
        row = reel.flash_count % 2
        reel.flash_times[row] = time
        for body in range(len(world.states)):
            reel.flashes[row * len(world.states) + body] = world.states[body]
        reel.flash_count += 1


@kernel
def advance_and_record(reel: Reel, world: World) -> int:
    for left in range(world.remaining, 0, -1):
        world.remaining = 1
        status = call(reel.stepper, world)
        if status != DONE:
            world.remaining = left
            return status
        row = reel.count % len(reel.times)
        reel.times[row] = time_at(world, world.clock.steps)
        for column in range(len(reel.bodies)):
            reel.states[row * len(reel.bodies) + column] = world.states[reel.bodies[column]]
        reel.count += 1
        if reel.period > 0.0:
            flash(reel, world, reel.times[row])
    return DONE


RECORDER = Unit("recorder", advance_and_record, (Reel, World))


class Tape:
    """The last `length` steps of some bodies, given by their places in the scene. It does not change the run."""

    def __init__(self, bodies: Sequence[int], length: int, period: float = 0.0) -> None:
        self._reel = reel = Reel()
        reel.period, reel.flash_times = period, Table(float, 2)
        reel.bodies, reel.times = Table.of(int, bodies), Table(float, length)
        reel.states = Table(BodyState, length * len(bodies))
        self._engine: Engine | None = None

    def attach(self, sim: "Simulation") -> None:
        """Call it again after an edit or a reset, which may give the simulation a new engine."""
        if sim.live_scene.engine is not self._engine:
            self.detach()
            sim.prepare()
            recorder, reel = entry_type(2)(address_of(RECORDER)), self._reel
            reel.stepper = address_of(STEP)
            if len(reel.flashes) != 2 * len(sim.live_scene.engine.world.states):
                reel.flashes, reel.flash_count = Table(BodyState, 2 * len(sim.live_scene.engine.world.states)), 0
            self._engine, self._plain = sim.live_scene.engine, sim.live_scene.engine._advance
            sim.live_scene.engine._advance = lambda world: recorder(reel.address, world)

    def detach(self) -> None:
        if self._engine:
            self._engine._advance, self._engine = self._plain, None

    def clear(self) -> None:
        self._reel.count = 0

    def read(self) -> tuple[Array, NDArray[Any]]:
        """The times, oldest first, and the BodyState records by time and body."""
        reel = self._reel
        length = len(reel.times)
        rows = np.arange(max(0, reel.count - length), reel.count) % length
        return reel.times.array[rows], reel.states.array.reshape(length, len(reel.bodies))[rows]

    def flashes(self) -> list[tuple[float, NDArray[Any]]]:
        """The last two, oldest first: the time, and a BodyState record for each of the scene's bodies."""
        reel = self._reel
        rows = [count % 2 for count in range(max(0, reel.flash_count - 2), reel.flash_count)]
        stored = reel.flashes.array
        copied = stored.view(np.uint8).copy().view(stored.dtype).reshape(2, -1)  # numpy copies records field by field
        return [(reel.flash_times[row], copied[row, :-1]) for row in rows]
