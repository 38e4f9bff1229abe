"""A sweep that the window has set up, and runs in the background."""

import math
import threading
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...sim.api.edits import SetProject
from ...sim.base.errors import InputError, SimulationError
from ...sim.history.step_recorder import RECORDER
from ...sim.native.loader import prepare
from ...sim.project.project import Project
from ...sim.project.tunables import Tunable
from ...sim.sweep.grid import Point, coarse_to_fine, spaced
from ...sim.sweep.job import Job, Row, plan
from ...sim.sweep.local import LocalRuns, cores
from ...sim.sweep.measures import needs_tape
from ..export.sweep_chart import scales

if TYPE_CHECKING:
    from ...sim import Simulation
    from .lab import Lab


@dataclass
class Range:
    path: str
    low: float
    high: float
    count: int
    unit: str

    @staticmethod
    def around(tunable: Tunable, count: int) -> "Range":
        """A third of its value each way, in round numbers, or else the whole of its slider."""
        value, low, high = float(tunable.value), tunable.low, tunable.high
        if isinstance(tunable.value, bool) or tunable.whole:
            return Range(tunable.path, low, high, min(round(high - low) + 1, 101), tunable.unit)
        if math.isfinite(value) and value:
            scale = 180 / math.pi if tunable.unit == "rad" and abs(value) > 0.1 else 1.0
            digits = -math.floor(math.log10(abs(value * scale) / 3))
            ends = sorted(round(value * scale * share, digits) for share in (2 / 3, 4 / 3))
            first, last = (math.radians(end) if scale != 1 else end for end in ends)
            low, high = max(low, first), min(high, last)
        return Range(tunable.path, low, high, count, tunable.unit)


class BackgroundSweep:
    """Leaves a core to the window, where there is more than one."""

    def __init__(self, job: Job, project: Project) -> None:
        self.job, self.project, self.scales = job, project, scales(job, project)
        self.total = math.prod(len(axis.values) for axis in job.axes)
        self.rows: dict[Point, Row] = {}
        self.error = ""  # why it stopped by itself
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    def cancel(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        if needs_tape(self.job.measures):
            prepare([RECORDER])
        runs = LocalRuns(self.job, coarse_to_fine(self.job.axes), max(1, cores() - 1), niceness=5)
        try:
            while len(self.rows) < self.total and not self._stop.is_set():
                if row := runs.next_row(0.05):
                    self.rows[row.point] = row
        except SimulationError as error:
            self.error = str(error)
        finally:
            runs.close()


class SweepRunner:
    """Use it through `lab.part`. Opening another scene cancels its sweep."""

    def __init__(self) -> None:
        self.ranges: list[Range] = []
        self.measure = ""
        self.seconds = 10.0
        self.sweep: BackgroundSweep | None = None

    def suggest(self, lab: "Lab") -> None:
        """The first value with a slider; and the first part's travel on a plate, or else the first body's rise."""
        tunables, bodies = lab.sim.project.tunables(), lab.scene.bodies
        self.ranges = [Range.around(next((t for t in tunables if t.group != "world"), tunables[0]), 13)]
        first = next((body.name for body in bodies if body.free), None)
        driven = any(body.motion for body in bodies) and len(lab.sim.project.rules.types) == 1
        self.measure = f"{first}.{'y' if driven else 'z'}.change" if first else "releases"
        self.seconds = 2.0 if driven else 10.0

    def start(self, lab: "Lab") -> None:
        try:
            axes = [spaced(each.path, each.low, each.high, each.count) for each in self.ranges]
            job = plan(lab.sim, axes, [self.measure], self.seconds)
        except InputError as error:
            lab.say(f"Cannot sweep: {error}", "error")
            return
        if self.sweep:
            self.sweep.cancel()
        self.sweep = BackgroundSweep(job, lab.sim.project)
        weakref.finalize(self, self.sweep._stop.set)

    def play(self, lab: "Lab", point: Point) -> None:
        """Starts over with a point's values. Other edits made since the sweep began are kept."""
        if not (sweep := self.sweep):
            return

        def at_point(project: Project) -> Project:
            for axis, value in zip(sweep.job.axes, point, strict=True):
                project = project.with_value(axis.path, value)
            return project

        def load(sim: "Simulation") -> None:
            project = at_point(sim.project)
            sim.reset()
            sim.live_scene.apply(SetProject(project))

        if lab.edit(load):
            lab.playback.paused = False
            ours, swept = lab.sim.project, at_point(sweep.project)
            if ours.scene != swept.scene or ours.texts.pcm != swept.texts.pcm:
                lab.say(
                    "Other values have been edited since the sweep, so this run may differ from its point", "warning"
                )
