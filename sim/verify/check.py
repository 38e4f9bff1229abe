"""Runs a scene again much more finely, and finds how far each result moves and whether chaos is the reason."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..api.simulation import Simulation
from ..base.errors import InputError, SimulationError
from ..expressions.evaluation import number
from ..project.quantities import Term
from .rerun import Recipe, Rerun, value_of
from .scales import Scales
from .track import Motion, Track
from .verdict import PASS, Change, Verdict

NUDGE = 1e-7  # of gravity and of the starting velocities: far below what anyone knows of a real scene
SENSITIVE = 0.1  # A nudge that moves a result by this share of what the finer step did has grown 10,000 times or more
_UNITS = {"position": "m", "orientation": "rad", "velocity": "m/s", "spin": "rad/s"}

Progress = Callable[[float, str], None]


class Outcome(NamedTuple):
    motion: Motion
    values: dict[Term, float]  # of the measures' terms


class Check:
    """It reads the simulation only as it is made, so `verdict` may then run in another thread.

    Without measures, the results are the state of each free body. `recipe` and `ticks` are for a run that was driven
    by its controllers alone, and take the place of its log.
    """

    def __init__(
        self, sim: Simulation, measures: Sequence[str] = (), recipe: Recipe | None = None, ticks: int | None = None
    ) -> None:
        self._recipe, self._ticks = recipe or Recipe.of(sim), sim.steps if ticks is None else ticks
        self._measures = [sim.quantity_reader.resolve(name) for name in measures]
        self._terms = {term for measure in self._measures for term in measure.terms}
        self._ours = Outcome(Motion.of(sim), {term: value_of(sim, term) for term in self._terms})
        self._free = {index: body.name for index, body in enumerate(sim.project.scene.bodies) if body.free}

    def verdict(self, progress: Progress = lambda done, label: None, frames: int = 500) -> Verdict:
        """The finer run's track gets at most `frames` instants. To stop the check, raise from `progress`."""
        try:
            sim, track, finer = self._rerun(0.0, frames, lambda done: progress(done, "Running more finely"))
            scales = Scales(sim, track)
            motion, measures = self._changes(self._ours, finer, scales)
            sensitive = [False] * len(motion + measures)
            if any(change.share > PASS for change in motion + measures):
                _, _, nudged = self._rerun(NUDGE, frames, lambda done: progress(done, "Testing for chaos"))
                again = [change for part in self._changes(nudged, finer, scales) for change in part]
                sensitive = [
                    first.share > PASS and second.share > min(PASS, SENSITIVE * first.share)
                    for first, second in zip(motion + measures, again, strict=True)
                ]
        except (InputError, SimulationError) as error:
            return Verdict(error=str(error))
        results, chaotic = measures or motion, any(sensitive)
        # A count, or anything else that moves in jumps, may happen to miss the nudge in a chaotic scene.
        step_matters = not chaotic and any(change.share > PASS for change in results)
        return Verdict(tuple(results), chaotic, step_matters, track, len(sim.view.run_warnings))

    def _rerun(self, nudge: float, frames: int, progress: Callable[[float], None]) -> tuple[Simulation, Track, Outcome]:
        progress(0.0)
        rerun = Rerun(self._recipe, [measure.name for measure in self._measures], nudge)
        track = Track(rerun.sim)
        for _ in rerun.run(self._ticks, max(1, math.ceil(self._ticks / frames))):
            track.add(rerun.sim)
            progress(rerun.ticks / self._ticks)
        if track.end.positions.shape != self._ours.motion.positions.shape:
            raise SimulationError("its controller left it with other bodies than the first run")
        return rerun.sim, track, Outcome(track.end, {term: rerun.value(term) for term in self._terms})

    def _changes(self, ours: Outcome, finer: Outcome, scales: Scales) -> tuple[list[Change], list[Change]]:
        """Of the bodies' state, and of the measures."""
        motion, measures = [], []
        for name, (amounts, scale) in scales.of_motion(ours.motion, finer.motion).items() if self._free else ():
            shares = amounts / scale
            row = max(self._free, key=shares.__getitem__)
            motion.append(Change(name, float(shares[row]), float(amounts[row]), _UNITS[name], self._free[row]))
        for measure in self._measures:
            first, second = (number(measure.steps, each.values.__getitem__) for each in (ours, finer))
            amount, scale = 0.0 if first == second else abs(first - second), scales.of_measure(measure, finer.values)
            if amount == 0 or (math.isnan(first) and math.isnan(second)):
                share = 0.0
            else:
                share = amount / scale if math.isfinite(amount) and scale > 0 else 1.0
            measures.append(Change(measure.name, share, amount, measure.unit, finer=second))
        return motion, measures
