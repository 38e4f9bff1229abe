"""A lesson as it has been read and checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ...sim.base.errors import Problem
from .quantities import Expression

if TYPE_CHECKING:
    from ...sim import Simulation

LIMIT_CURVE = "Limit curve"  # a plot that is not against time

Opener = Callable[[Path], "Simulation"]


class Wait(NamedTuple):
    kind: Literal["key", "time", "condition", "contact", "navigator"]
    seconds: float = 0.0
    condition: Expression | None = None
    event: str = ""
    subject: str | None = None  # the body or node that the event must concern


class Slider(NamedTuple):
    path: str  # as the scene's tunables spell it
    label: str | None
    low: float | None
    high: float | None


class Result(NamedTuple):
    label: str
    measure: Expression
    formula: Expression | None
    unit: str
    shown_as: str | None  # the formula as the class should see it


@dataclass(frozen=True)
class Step:
    """Overlays, plots, span, sliders and speed are already filled in from the step before, where left out."""

    caption: str
    predict: str
    answer: str
    scene: Path | None  # one that this step opens
    restart: bool
    values: Mapping[str, Any]
    messages: tuple[str, ...]
    boom: Mapping[str, float]
    select: str | None
    overlays: frozenset[str]
    plots: tuple[tuple[str, str | None], ...]  # each a chart and its subject
    span: float  # s that the plots show
    sliders: tuple[Slider, ...]
    speed: float
    paused: bool
    wait: Wait
    timeout: float
    results: tuple[Result, ...]


@dataclass(frozen=True)
class Lesson:
    file: Path
    title: str
    description: str
    steps: tuple[Step, ...]
    open_scene: Opener
    warnings: tuple[Problem, ...]
