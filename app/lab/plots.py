"""Which charts are shown, over what stretch of time, and their export."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...sim.history.charts import ALL, CHARTS, Line, Window
from ...sim.history.history import History
from ...sim.scene.description import Color
from ..export.tables import csv_rows
from ..view.theme import SERIES
from ..view.viewport import Viewport


@dataclass
class Plot:
    chart: str
    subject: str | None = None  # None follows the selection


class Plots:
    def __init__(self, history: History, viewport: Viewport) -> None:
        self.sim, self._history, self._viewport = history.sim, history, viewport
        self.shown: list[Plot] = []
        self.span, self._left = 5.0, 0.0  # s
        self.since = -math.inf  # the time that a quantity's ending counts from, which a lesson's step sets
        self._colors: dict[tuple[str, ...], dict[str, int]] = {}

    def choose_defaults(self) -> None:
        if any(kind.model.limit for kind in self.sim.project.rules.types):
            self.shown = [Plot("Contact angle", ALL), Plot("Footfall", ALL)]
        else:
            self.shown = [Plot("Position"), Plot("Recorded" if self.sim.series else "Energy")]

    def window(self) -> tuple[float, float]:
        """The times at the plots' left and right edges. They scroll only as far as keeps the present in view."""
        now, margin = self.sim.time, 0.04 * self.span
        self._left = min(max(self._left, now + margin - self.span), now - margin)
        self._left = max(self._left, self._history.run.start_time)
        return self._left, self._left + self.span

    def zoom(self, factor: float) -> None:
        span = min(max(self.span * factor, 20 * self.sim.project.scene.world.step), 640)
        self._left = self.sim.time - (self.sim.time - self._left) * span / self.span
        self.span = span

    def subjects(self, plot: Plot) -> list[str]:
        """The bodies, joints or pairs that this kind of chart can be of."""
        return CHARTS[plot.chart].subjects(self.sim.project.scene, self._history.run.trace)

    def unit_of(self, plot: Plot) -> str:
        return CHARTS[plot.chart].unit(self._history.run.trace, self.subject_of(plot))

    def subject_of(self, plot: Plot) -> str:
        if plot.subject is not None:
            return plot.subject
        subjects, selected = self.subjects(plot), self._viewport.selected
        return selected if selected and selected in subjects else next(iter(subjects), ALL)

    def lines_of(self, plot: Plot, window: Window) -> tuple[list[Line], list[Line]]:
        """This run's lines, and the earlier run's."""
        found: list[list[Line]] = []
        window = window._replace(since=self.since)
        for history in (self._history, self._history.earlier):
            if history:
                history.run.trace.digest()
            found.append(CHARTS[plot.chart].lines(history.run.trace, self.subject_of(plot), window) if history else [])
        return found[0], found[1]

    def color(self, names: list[str], name: str) -> Color:
        """Of one line among `names`. A pair of bodies keeps its colour while other pairs come and go."""
        known = self._colors.setdefault(tuple(names) if " · " not in name else (), {})
        return SERIES[known.setdefault(name, len(known)) % len(SERIES)]

    def export(self, plots: list[Plot], file: Path) -> None:
        """Every kept sample of these plots, a row for each instant. A cell is empty where its line has no sample."""
        columns: list[tuple[str, Line]] = []
        for plot in plots:
            unit = self.unit_of(plot)
            suffix = f" ({unit})" if unit else ""
            for run, lines in zip(("", "earlier "), self.lines_of(plot, Window()), strict=True):
                for line in lines:
                    columns.append((f"{run}{line.name} {plot.chart.lower()}{suffix}", line))
                    if line.limit is not None and np.isfinite(line.limit).any():
                        columns.append((f"{run}{line.name} limit{suffix}", line._replace(values=line.limit)))
        times = np.unique(np.concatenate([[], *(line.times for _, line in columns)]))
        table = np.full((len(times), len(columns)), math.nan)
        for column, (_, line) in zip(table.T, columns, strict=True):
            column[np.searchsorted(times, line.times)] = line.values
        with csv_rows(file) as write:
            write(["time (s)", *(name for name, _ in columns)])
            for time, row in zip(times.tolist(), table, strict=True):
                write([round(time, 12), *(None if value != value else float(f"{value:.7g}") for value in row.tolist())])
