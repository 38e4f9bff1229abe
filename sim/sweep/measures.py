"""What a sweep reads from each run."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..api.simulation import Simulation
from ..base.errors import InputError
from ..base.names import Names, shown
from ..history.step_recorder import Tape
from ..scene.description import Scene

OF_THE_RUN = {"attaches": "", "releases": "", "first_release": "s", "missed_steps": ""}  # with their units
SUMMARIES = ("change", "min", "max")
_STRIDE = 500  # steps between readings of the tape and the events

Value = float | None  # None: it never happened


class Measure(NamedTuple):
    name: str  # as it was written
    source: str  # "run", "body" or "series"
    subject: str  # a key of OF_THE_RUN, a body, or a series
    axis: int = 0
    summary: str = ""  # one of SUMMARIES, or nothing for the value at the end

    @property
    def unit(self) -> str:
        return OF_THE_RUN[self.subject] if self.source == "run" else "m" if self.source == "body" else ""


def parse_measure(name: str, scene: Scene) -> Measure:
    name = name.strip()
    if name.lower() in OF_THE_RUN:
        return Measure(name, "run", name.lower())
    ending = rf"(?:\.({'|'.join(SUMMARIES)}))?"
    bodies = Names("body", (body.name for body in scene.bodies))
    series = re.fullmatch(rf"series\.(['\"]?)(.+?)\1{ending}", name)
    place = re.fullmatch(rf"(['\"]?)(.+)\1\.([xyz]){ending}", name, re.IGNORECASE)
    if place and (bodies.get(place[2]) or not series):
        return Measure(name, "body", bodies.find(place[2]), "xyz".index(place[3].lower()), (place[4] or "").lower())
    if series:
        return Measure(name, "series", series[2], 0, series[3] or "")
    raise InputError(
        f"unknown measure {shown(name)}. Use BODY.x, .y or .z, or series.NAME, with .change, .min or .max if you like; "
        f"or one of {', '.join(OF_THE_RUN)}"
    )


def needs_tape(measures: Sequence[Measure]) -> list[str]:
    """The bodies that must be seen at every step."""
    return list(dict.fromkeys(m.subject for m in measures if m.source == "body" and m.summary in ("min", "max")))


def measure_run(sim: Simulation, measures: Sequence[Measure], seconds: float) -> tuple[Value, ...]:
    """Runs a fresh simulation. A least or greatest value takes in the start and every step."""
    watched = needs_tape(measures)
    tape = Tape([sim.live_scene.body_names.index(name) for name in watched], _STRIDE)
    if watched:
        sim.live_scene.listeners.append(lambda edit: tape.attach(sim))  # a controller may edit the scene
    spans = [_Span() for _ in measures]
    counts: dict[str, Value] = {"attaches": 0, "releases": 0, "first_release": None}
    seen, left = 0, True
    while left:
        for measure, span in zip(measures, spans, strict=True):
            if measure.source == "body":
                span.add(sim.body(measure.subject).position[[measure.axis]])
        left = min(_STRIDE, max(0, round((seconds - sim.time) / sim.project.scene.world.step)))
        if watched:
            tape.attach(sim)
            tape.clear()
        before = sim.time
        sim.step(left)
        if left and sim.time <= before:
            raise InputError(f"the controller starts the run over, so it never reaches {seconds:g} s")
        for measure, span in zip(measures, spans, strict=True):
            if measure.source == "body" and measure.subject in watched:
                span.add(tape.read()[1]["position"][:, watched.index(measure.subject), measure.axis])
            elif measure.source == "series" and measure.subject in sim.series:
                times, values = sim.series[measure.subject]
                span.add(values[times >= before])
        for event in sim.events.since(seen):
            kind = "attaches" if event.kind == "attach" else "releases"
            counts[kind] = (counts[kind] or 0) + 1
            if event.kind == "release" and counts["first_release"] is None:
                counts["first_release"] = event.time
        seen = sim.events.total
    counts["missed_steps"] = sim.missed_steps
    for measure in measures:
        if measure.source == "series" and measure.subject not in sim.series:
            raise InputError(
                f"the run recorded no series {shown(measure.subject)}{Names('', sim.series).hint(measure.subject)}"
            )
    pairs = zip(measures, spans, strict=True)
    return tuple(counts[m.subject] if m.source == "run" else span.summary(m.summary) for m, span in pairs)


class _Span:
    """The first, last, least and greatest of the values so far."""

    def __init__(self) -> None:
        self.first: float | None = None
        self.last, self.least, self.greatest = np.nan, np.inf, -np.inf

    def add(self, values: np.ndarray) -> None:
        if len(values):
            self.first = float(values[0]) if self.first is None else self.first
            self.last = float(values[-1])
            self.least, self.greatest = min(self.least, float(values.min())), max(self.greatest, float(values.max()))

    def summary(self, name: str) -> Value:
        if self.first is None:
            return None
        return {"": self.last, "change": self.last - self.first, "min": self.least, "max": self.greatest}[name]
