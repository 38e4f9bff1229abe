"""`pcmlab sweep`"""

import sys
import time as clock
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...sim.base.errors import InputError
from ..export.figures import check_figure_name, draw_sweep
from .options import SceneOptions, Seconds, seconds, takes_scene
from .progress import prepare, progress_bar

if TYPE_CHECKING:
    from ...sim.sweep.cluster import ClusterRuns
    from ...sim.sweep.job import Row
    from ...sim.sweep.local import LocalRuns

_LOG_SECONDS = 10  # between lines of progress, where there is no terminal for a bar


@takes_scene()
def command(
    options: SceneOptions,
    time: Seconds,
    vary: Annotated[
        list[str], typer.Option(metavar="PATH=LOW:HIGH:COUNT", help="Or PATH=A,B,C. Repeat it for a grid.")
    ],
    measure: Annotated[list[str], typer.Option(metavar="NAME", help="Such as Body.z.change or releases. May repeat.")],
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the rows here, not to the output.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw curves, or heat maps.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Runs at a time. Default: one for each core.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Keep the rows that the CSV file has.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Run a scene over a grid of values, and measure each run."""
    from ...sim.base.worker_pool import cores
    from ...sim.sweep.cluster import ClusterRuns
    from ...sim.sweep.grid import parse_axis, points
    from ...sim.sweep.job import compile_kernels, plan
    from ...sim.sweep.local import MOST_JOBS, LocalRuns
    from ..export.sweep_table import SweepTable, csv_text

    duration, axes = seconds("--time", time), [parse_axis(text) for text in vary]
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"--jobs must be from 1 to {MOST_JOBS}; found {jobs}")
    if resume and not csv:
        raise InputError("--resume needs the --csv file of the sweep to finish")
    if plot:
        check_figure_name(plot)
        if len(axes) > 2:
            raise InputError("--plot can show one or two of --vary, and no more")
    sim = options.load()
    job = plan(sim, axes, measure, duration)
    if csv and csv.resolve() in {Path(file.path).resolve() for file in job.bundle.files}:
        raise InputError("this file is a part of the scene; name another for --csv", str(csv))
    table = SweepTable(job, csv) if csv else None
    if table and resume and not table.resume():
        print(f"warning: {csv}: nothing says which scene its rows came from; they are kept", file=sys.stderr)
    rows = table.rows if table else {}
    grid = points(job.axes)
    wanted = [point for point in grid if point not in rows]
    try:
        if wanted:
            if scheduler is not None:
                runs = ClusterRuns(job, wanted, scheduler)
                if not runs.workers:
                    print("The cluster has no workers yet. Waiting for some.", file=sys.stderr)
            else:
                prepare(sim)
                compile_kernels(job, sim)
                runs = LocalRuns(job, wanted, jobs or cores())
            keep = table.add if table else lambda row: rows.update({row.point: row})
            _collect(runs, keep, len(rows), len(grid))
    except KeyboardInterrupt:
        rest = f" They are in {csv}; add --resume to do the rest." if csv and rows else ""
        print(f"Stopped after {len(rows)} of {len(grid)} runs.{rest}", file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        if table:
            table.put_in_order()
        elif rows:
            print(csv_text(job, rows), end="")
    if plot:
        draw_sweep(plot, job, rows, sim.project)
    if warned := [rows[point].warning for point in grid if rows[point].warning]:
        print(f"warning: {len(warned)} of {len(grid)} runs gave warnings. The first: {warned[0]}", file=sys.stderr)
    failures = [rows[point].error for point in grid if rows[point].error]
    if failures:
        print(f"warning: {len(failures)} of {len(grid)} runs failed. The first: {failures[0]}", file=sys.stderr)
    if len(failures) == len(grid):
        raise typer.Exit(1)


def _collect(runs: "LocalRuns | ClusterRuns", keep: "Callable[[Row], None]", done: int, total: int) -> None:
    logged = clock.monotonic()
    try:
        with progress_bar() as show:
            while done < total:
                show(done / total, f"{done} of {total} runs")
                if row := runs.next_row(0.1):
                    keep(row)
                    done += 1
                if not sys.stderr.isatty() and clock.monotonic() > logged + _LOG_SECONDS:
                    logged = clock.monotonic()
                    print(f"{done} of {total} runs", file=sys.stderr)
    finally:
        runs.close()
