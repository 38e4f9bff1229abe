"""Which charts are shown, over what stretch of time, and their export."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...sim.history.charts import ALL, CHARTS, Line, Window
from ..export.tables import csv_rows

if TYPE_CHECKING:
    from .lab import Lab


@dataclass
class Plot:
    chart: str
    subject: str | None = None  # None follows the selection


class Plots:
    """Use it through `lab.part`."""

    def __init__(self) -> None:
        self.shown: list[Plot] = []
        self.span, self._left = 5.0, 0.0  # s

    def choose_defaults(self, lab: "Lab") -> None:
        if any(kind.model.limit for kind in lab.sim.project.rules.types):
            self.shown = [Plot("Contact angle", ALL), Plot("Footfall", ALL)]
        else:
            self.shown = [Plot("Position"), Plot("Recorded" if lab.sim.series else "Energy")]

    def window(self, lab: "Lab") -> tuple[float, float]:
        """It moves only as far as it must to keep the present in view."""
        now, margin = lab.sim.time, 0.04 * self.span
        self._left = min(max(self._left, now + margin - self.span), now - margin)
        self._left = max(self._left, lab.history.run.start_time)
        return self._left, self._left + self.span

    def zoom(self, lab: "Lab", factor: float) -> None:
        span = min(max(self.span * factor, 20 * lab.scene.world.step), 640)
        self._left = lab.sim.time - (lab.sim.time - self._left) * span / self.span
        self.span = span


def subject_of(lab: "Lab", plot: Plot) -> str:
    if plot.subject is not None:
        return plot.subject
    subjects = CHARTS[plot.chart].subjects(lab.scene, lab.history.run.trace)
    return lab.selected if lab.selected and lab.selected in subjects else next(iter(subjects), ALL)


def lines_of(lab: "Lab", plot: Plot, window: Window) -> tuple[list[Line], list[Line]]:
    """This run's lines, and the earlier run's."""
    found: list[list[Line]] = []
    for history in (lab.history, lab.history.earlier):
        if history:
            history.run.trace.digest()
        found.append(CHARTS[plot.chart].lines(history.run.trace, subject_of(lab, plot), window) if history else [])
    return found[0], found[1]


def export(lab: "Lab", plots: list[Plot], file: Path) -> None:
    """Every kept sample of these plots, a row for each instant. A cell is empty where its line has no sample."""
    columns: list[tuple[str, Line]] = []
    for plot in plots:
        unit = CHARTS[plot.chart].unit(lab.scene, subject_of(lab, plot))
        suffix = f" ({unit})" if unit else ""
        for run, lines in zip(("", "earlier "), lines_of(lab, plot, Window()), strict=True):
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
