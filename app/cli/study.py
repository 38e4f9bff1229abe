"""`pcmlab study`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...sim.base.errors import InputError
from ..export.figures import check_figure_name, figure
from ..export.tables import csv_rows
from ..view.theme import BLUE, FIXED, ORANGE
from .options import SceneOptions, takes_scene
from .progress import prepare, progress_bar

if TYPE_CHECKING:
    from ...sim.shaker.study import Trial

_TITLES = {
    "step": "Step size",
    "driven_velocity": "The ∂ψ/∂t term",
    "tolerance": "Solver tolerance",
    "friction_facets": "Friction cone, on an orbiting plate",
}
_COLUMNS = ("varied", "value", "step", "moved_x", "moved_y", "expected_x", "expected_y", "error")


@takes_scene(default="shaker")
def command(
    options: SceneOptions,
    csv: Annotated[Path, typer.Option(metavar="FILE", help="The table.")] = Path("shaker-study.csv"),
    plot: Annotated[Path, typer.Option(metavar="FILE.png", help="The figure.")] = Path("shaker-study.png"),
) -> None:
    """Measure a shaker scene's errors against the part's own equation."""
    from ...sim.shaker.study import TRIALS, Study

    check_figure_name(plot)
    if options.controller:
        raise InputError("a study cannot take a controller, since the part's equation knows nothing of it")
    sim = options.load()
    study, trials = Study(sim.project), []
    prepare(sim)
    with progress_bar() as show:
        for trial in study.trials():
            trials.append(trial)
            show(len(trials) / TRIALS, _TITLES[trial.varied])
    order, groups = study.order(trials), {key: [t for t in trials if t.varied == key] for key in _TITLES}
    for key, group in groups.items():
        note = f"measured order {order:.2f}" if key == "step" else f"at a step of {group[0].step * 1e3:g} ms"
        x, y = (1e3 * value for value in group[0].expected)
        print(f"{_TITLES[key]} (world.{key}); {note}")
        print(f"  {'':>10}  {'x (mm)':>10}  {'y (mm)':>10}  {'error':>9}\n  {'equation':>10}  {x:10.4f}  {y:10.4f}")
        for trial in group:
            x, y = (1e3 * value for value in trial.moved)
            print(f"  {_setting(trial):>10}  {x:z10.4f}  {y:z10.4f}  {trial.error:9.3%}")
        print()
    with csv_rows(csv) as write:
        write(_COLUMNS)
        for trial in trials:
            write((f"world.{trial.varied}", trial.value, trial.step, *trial.moved, *trial.expected, trial.error))
    errors = [100 * trial.error for trial in trials]
    with figure(plot, f"Error in how far a part has moved after {study.seconds:g} s", len(groups), 2) as plots:
        for each, (key, group) in zip(plots, groups.items(), strict=True):
            _draw(each, key, group, order, (min(errors) / 3, max(errors) * 3))
    print(f"Wrote {csv} and {plot}")


def _setting(trial: "Trial") -> str:
    return {
        "step": f"{trial.value * 1e3:.3g} ms",
        "driven_velocity": "with" if trial.value else "without",
        "tolerance": f"{trial.value:.0e}",
        "friction_facets": f"{trial.value} sides" if trial.value else "round",
    }[trial.varied]


def _draw(plot: Any, key: str, trials: "list[Trial]", order: float, limits: tuple[float, float]) -> None:
    errors = [100 * trial.error for trial in trials]
    plot.set(title=_TITLES[key], ylabel="error (%)", yscale="log", axisbelow=True)
    plot.set_ylim(limits)
    plot.minorticks_off()
    plot.yaxis.set_major_formatter("{x:g}")
    plot.grid()
    if key in ("step", "tolerance"):
        values = [trial.value * (1e3 if key == "step" else 1) for trial in trials]
        plot.plot(values, errors, "o-", color=BLUE, label=f"measured order {order:.2f}")
        plot.set(xscale="log", xlabel="world.step (ms)" if key == "step" else "world.tolerance (m/s)")
        plot.xaxis.set_major_formatter("{x:g}")
        if key == "step":
            first_order = [errors[-1] * value / values[-1] for value in values]
            plot.plot(values, first_order, ":", color=FIXED, label="order 1")
            plot.legend()
    else:
        usual = [trial.value == (key == "driven_velocity") for trial in trials]
        colors = [BLUE if default else ORANGE for default in usual]
        bars = plot.bar(list(map(_setting, trials)), errors, 0.6, color=colors)
        plot.bar_label(bars, [f"{error:.3g}%" for error in errors])
        plot.set(xlabel=f"world.{key}")
