"""A sweep as it is sent to workers, and one run of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..api.simulation import Simulation
from ..base.errors import InputError, SimulationError
from ..history.step_recorder import RECORDER
from ..native.loader import Progress, prepare
from .bundle import Bundle, Unpacked, pack
from .grid import Axis, Point, check_axes
from .measures import Measure, Value, measure_run, needs_tape, parse_measure

_LONGEST_REASON = 500  # characters


class Row(NamedTuple):
    point: Point
    values: tuple[Value, ...]  # one for each measure
    error: str = ""  # why the run failed


@dataclass(frozen=True)
class Job:
    bundle: Bundle
    axes: tuple[Axis, ...]
    measures: tuple[Measure, ...]
    seconds: float

    @property
    def digest(self) -> str:
        """Two jobs with the same digest give the same value for a measure at a point."""
        return hashlib.sha256(f"{self.bundle.digest} {self.seconds!r}".encode()).hexdigest()

    def failed(self, point: Point, reason: str) -> Row:
        line = "; ".join(filter(None, map(str.strip, reason.splitlines())))
        return Row(point, (None,) * len(self.measures), line[:_LONGEST_REASON] or "failed")


def plan(sim: Simulation, axes: Sequence[Axis], measures: Sequence[str], seconds: float) -> Job:
    """Each run starts from the beginning of `sim`, with its edits."""
    check_axes(axes, sim.project)
    parsed = tuple(parse_measure(name, sim.project.scene) for name in dict.fromkeys(measures))
    if any(measure.source == "series" for measure in parsed) and not sim.live_scene.controllers.entries:
        raise InputError("only a controller can record a series to measure, and this scene has none")
    return Job(pack(sim), tuple(axes), parsed, seconds)


def compile_kernels(job: Job, sim: Simulation, progress: Progress | None = None) -> None:
    """Fills the cache on disk, so that the workers do not each compile the same code."""
    sim.prepare(progress)
    if needs_tape(job.measures):
        prepare([RECORDER], progress)


def run(job: Job, files: Unpacked, point: Point) -> Row:
    try:
        sim = files.simulation({axis.path: value for axis, value in zip(job.axes, point, strict=True)})
        return Row(point, measure_run(sim, job.measures, job.seconds))
    except (InputError, SimulationError) as error:
        return job.failed(point, files.as_packed(str(error)))
    except Exception as error:
        return job.failed(point, files.as_packed(f"{type(error).__name__}: {error}"))
