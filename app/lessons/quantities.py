"""Quantities in a lesson, where endings and totals count from the start of the step."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ...sim.api.simulation import Simulation
from ...sim.api.span import Needs
from ...sim.base.errors import InputError
from ...sim.project.project import Project
from ...sim.project.quantities import Place, Quantity, Term, resolve


class Expression:
    """Raises InputError for a name that the project lacks. A `condition` must be a comparison."""

    def __init__(self, text: str, project: Project, condition: bool = False) -> None:
        self.text, self.condition = text, condition
        resolve(text, project, Place.FILE, condition=condition)


class StepReader:
    """Reads expressions during one step of a lesson. Only the time steps taken inside `counting` are a part of it."""

    def __init__(self, sim: Simulation, expressions: Iterable[Expression] = ()) -> None:
        self.sim, self.elapsed = sim, 0.0
        self._span, self._missed = sim.quantity_reader.new_span(), 0
        self._missed_before: int | None = None  # the run's missed steps when `counting` began
        terms: list[Term] = []
        for expression in expressions:
            with suppress(InputError):  # the teacher's own edits may have taken a name away
                terms += self._resolved(expression).terms
        self._span.begin(Needs.of(terms))

    def _resolved(self, expression: Expression) -> Quantity:
        return self.sim.quantity_reader.resolve(expression.text, Place.FILE, expression.condition)

    @contextmanager
    def counting(self) -> Iterator[None]:
        self._span.follow()
        self._missed_before = self.sim.missed_steps
        try:
            yield
        finally:
            self._missed, self._missed_before = self._missed_steps(), None
            self._span.stop_following()

    def _missed_steps(self) -> int:
        since = 0 if self._missed_before is None else max(0, self.sim.missed_steps - self._missed_before)
        return self._missed + since

    def value(self, expression: Expression) -> float:
        """NaN while it has none."""
        totals = {"elapsed": self.elapsed, "missed_steps": self._missed_steps()}
        try:
            return float(self.sim.quantity_reader.value(self._resolved(expression), self._span, totals))
        except InputError:
            return math.nan
