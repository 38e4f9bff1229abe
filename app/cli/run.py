"""`pcmlab run`"""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...sim.base.errors import InputError, SimulationError
from ..export.tables import csv_file, csv_line
from .options import SceneOptions, Seconds, seconds, takes_scene
from .progress import simulate

if TYPE_CHECKING:
    from ...sim import Simulation

_BODY = {
    "position": ("x", "y", "z"),
    "quaternion": ("qw", "qx", "qy", "qz"),
    "velocity": ("vx", "vy", "vz"),
    "angular_velocity": ("wx", "wy", "wz"),
}
_JOINT = ("value", "speed", "force")
_CONTACT = ("a", "b", "contact", "held", "angle", "force", "depth", "points", "orientation", "age")
_EVENT = ("index", "time", "kind", "a", "b", "contact", "angle")
_LISTED = 20  # bodies in the summary


@takes_scene()
def command(
    options: SceneOptions,
    time: Seconds,
    as_json: Annotated[bool, typer.Option("--json", help="Print the final state as one JSON object.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write bodies, joints and series over time.")] = None,
    every: Annotated[str, typer.Option(metavar="T", help="Seconds between the CSV's rows.")] = "0.01",
) -> None:
    """Simulate without a window."""
    duration, period = seconds("--time", time), seconds("--every", every)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):  # a controller's prints would spoil the JSON
        sim = options.load()
        with _table(sim, csv) if csv else nullcontext(lambda: None) as add_row:
            for _ in simulate(sim, duration, period if csv else None):
                add_row()
    print(json.dumps(_state(sim)) if as_json else _summary(sim))


@contextmanager
def _table(sim: "Simulation", file: Path) -> Iterator[Callable[[], None]]:
    """Gives a function that adds a row. A controller may begin a series at any time, so the header is made last.

    A run that fails or is interrupted still leaves the rows that it got to.
    """
    if file.resolve() in {each.resolve() for each in sim.project.files}:
        raise InputError("this file is a part of the scene; name another for --csv", str(file))
    series: dict[str, None] = {}
    stop = None

    def add_row() -> None:
        latest = sim.series.latest()
        series.update(dict.fromkeys(latest))
        rows.write(csv_line([*_sample(sim).values(), *(latest.get(name, "") for name in series)]) + b"\n")

    with csv_file(file) as stream, tempfile.TemporaryFile() as rows:
        try:
            yield add_row
        except (InputError, SimulationError, KeyboardInterrupt) as error:
            stop = error
        own = _sample(sim)
        series.update(dict.fromkeys(sim.series))
        stream.write(csv_line([*own, *(f"recorded.{name}" if name in own else name for name in series)]) + b"\r\n")
        rows.seek(0)
        stream.writelines(row[:-1] + b"," * (len(own) + len(series) - 1 - row.count(b",")) + b"\r\n" for row in rows)
    if stop:
        raise stop


def _moving(sim: "Simulation") -> list[str]:
    return [body.name for body in sim.project.scene.bodies if not body.fixed]


def _scalar_joints(sim: "Simulation") -> list[str]:
    return [joint.name for joint in sim.project.scene.joints if joint.kind in ("hinge", "slider")]


def _sample(sim: "Simulation") -> dict[str, float]:
    """One row of the CSV, by column."""
    row = {"time": round(sim.time, 12)}
    for name in _moving(sim):
        for field, parts in _BODY.items():
            row.update(zip((f"{name}.{part}" for part in parts), getattr(sim.body(name), field).tolist(), strict=True))
    row.update({f"{name}.{field}": getattr(sim.joint(name), field) for name in _scalar_joints(sim) for field in _JOINT})
    return row


def _state(sim: "Simulation") -> dict[str, Any]:
    def fields(source: object, names: Any) -> dict[str, Any]:
        values = {name: getattr(source, name) for name in names}
        return {name: value.tolist() if hasattr(value, "tolist") else value for name, value in values.items()}

    return {
        "time": sim.time,
        "bodies": {name: fields(body, _BODY) for name, body in sim.bodies.items()},
        "joints": {name: fields(sim.joint(name), _JOINT) for name in _scalar_joints(sim)},
        "contacts": [fields(contact, _CONTACT) for contact in sim.contacts],
        "events": [fields(event, _EVENT) for event in sim.events],
    }


def _summary(sim: "Simulation") -> str:
    names = _moving(sim)
    width = max(map(len, names[:_LISTED]), default=0)
    lines = [f"t = {sim.time:g} s after {sim.steps} steps"]
    for name in names[:_LISTED]:
        x, y, z = sim.body(name).position
        speed = math.hypot(*sim.body(name).velocity)
        lines.append(f"  {name:{width}}  at ({x:z9.5f}, {y:z9.5f}, {z:z9.5f}) m, moving at {speed:.4f} m/s")
    if len(names) > _LISTED:
        lines.append(f"  and {len(names) - _LISTED} more bodies; --json has them all")
    attaches = sum(event.kind == "attach" for event in sim.events)
    lines.append(f"contacts: {sim.view.contact_count}, attaches: {attaches}, releases: {len(sim.events) - attaches}")
    return "\n".join(lines)
