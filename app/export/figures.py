"""Figures in files, drawn by matplotlib without a window."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...sim.base.atomic_write import whole_file
from ...sim.base.errors import InputError
from ...sim.base.text import printable
from ..view.theme import BLUE, VERMILION

if TYPE_CHECKING:
    from ...sim.project.project import Project
    from ...sim.sweep.grid import Point
    from ...sim.sweep.job import Job, Row

KINDS = (".png", ".svg", ".pdf")
_STYLE: Any = {
    "text.parse_math": False,  # a name may hold a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.alpha": 0.25,
    "legend.frameon": False,
}


def check_figure_name(file: Path) -> None:
    """Call it before a long computation, so that a bad name does not waste the result."""
    if file.suffix.lower() not in KINDS:
        raise InputError(f"a figure's name must end in {', '.join(KINDS[:-1])} or {KINDS[-1]}", str(file))
    if not file.parent.is_dir() or file.is_dir():
        cause = "this is a folder" if file.is_dir() else f"there is no folder {file.parent}"
        raise InputError(f"cannot be written: {cause}", str(file))


@contextmanager
def figure(file: Path, title: str, count: int, columns: int = 3) -> Iterator[list[Any]]:
    """Gives `count` plots to draw in, and then writes the file."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(count, columns)
    rows = -(-count // columns)
    with rc_context(_STYLE):
        sheet = Figure((5.2 * columns + 1.2, 3.7 * rows + 0.4), dpi=120, layout="constrained")
        sheet.suptitle(printable(title))
        yield [sheet.add_subplot(rows, columns, place + 1) for place in range(count)]
        with whole_file(file) as stream:
            sheet.savefig(stream, format=file.suffix[1:].lower())


def draw_sweep(file: Path, job: "Job", rows: "dict[Point, Row]", project: "Project") -> None:
    """For each measure, a curve over one axis or a heat map over two. A cross marks a run that failed.

    A ring marks one that gave a warning.
    """
    import numpy as np

    from .sweep_chart import labelled, results, scales

    axes = scales(job, project)
    orders = [np.argsort(axis.values) for axis in axes]
    places = [axis.values[order] for axis, order in zip(axes, orders, strict=True)]
    shown = [dict(zip(ours.values, axis.values, strict=True)) for ours, axis in zip(job.axes, axes, strict=True)]
    at = {point: [to[value] for to, value in zip(shown, point, strict=True)] for point in rows}
    failed, warned = [at[row.point] for row in rows.values() if row.error], [r for r in rows.values() if r.warning]
    ring = {"s": 110, "facecolors": "none", "edgecolors": VERMILION, "label": "warned", "clip_on": False}
    cross = {"marker": "x", "color": VERMILION, "label": "failed", "clip_on": False}
    title = f"{project.scene.title or project.scene_file.stem}, after {job.seconds:g} s"
    with figure(file, title, len(job.measures)) as plots:
        for place, (plot, measure) in enumerate(zip(plots, job.measures, strict=True)):
            values, label = results(job, rows, place)[np.ix_(*orders)], labelled(measure.name, measure.unit)
            plot.set(xlabel=axes[0].label, ylabel=label if len(axes) == 1 else axes[1].label)
            if len(axes) == 1:
                plot.plot(places[0], values, "o-", color=BLUE, markersize=4)
                plot.grid()
            else:
                plot.figure.colorbar(plot.pcolormesh(*places, values.T, shading="nearest"), label=label)
            if failed:
                x, *y = np.transpose(failed)
                along = {} if y else {"transform": plot.get_xaxis_transform()}
                plot.scatter(x, y[0] if y else np.zeros_like(x), **cross, **along)
            if warned:
                x, y = np.array([[*at[row.point], row.values[place]][:2] for row in warned], float).T
                plot.scatter(x, y, **ring)
            if failed or warned:
                plot.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2)
