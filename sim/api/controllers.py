"""Python functions that a run calls on simulated time."""

import copy
import math
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, SimulationError
from ..base.user_code import users_line
from ..project.loading import PathLike
from .controller_file import ControllerFile
from .copying import picklable

Control = Callable[[Any], object]  # it is given the Simulation
Mark = tuple[tuple[str, dict[str, Any] | None], ...]  # the path of each file, and its variables
_ROUNDING = 1e-6  # steps; an instant this close after a step's start counts as on it


class Controller(NamedTuple):
    control: Control
    period: float  # 0 is every step


def steps_until_due(time: float, step: float, period: float) -> int:
    """A controller runs before the first step that starts at or after each multiple of its period."""
    if period <= step or time == 0:
        return 0
    served = math.floor((time - step + _ROUNDING * step) / period)
    return max(0, math.ceil(min(((served + 1) * period - time) / step - _ROUNDING, 1e18)))


class Controllers:
    """The instants depend on the clock alone, so they are the same however a run is cut up, restored or reset."""

    def __init__(self) -> None:
        self.entries: list[Controller] = []
        self.running = False  # whether the edit that is being made comes from a controller

    @property
    def files(self) -> list[ControllerFile]:
        return [entry.control for entry in self.entries if isinstance(entry.control, ControllerFile)]

    def add(self, control: Control | PathLike, period: float | None) -> None:
        if period is not None and not (isinstance(period, int | float | np.number) and 0 < period < math.inf):
            raise InputError(f"a controller's period must be a number of seconds above 0, not {period!r}")
        if isinstance(control, str | os.PathLike):
            control = ControllerFile(control)
        elif not callable(control):
            raise InputError(f"a controller is a function control(sim), or a file that defines one, not {control!r}")
        if isinstance(control, ControllerFile):  # it replaces the scene's own, and runs once however often it is named
            real = os.path.realpath(control.path)
            gone = [file for file in self.files if not file.asked_for or os.path.realpath(file.path) == real]
            self.entries = [entry for entry in self.entries if entry.control not in gone]
        self.entries.append(Controller(control, float(period or 0)))

    def steps_to_next_call(self, time: float, step: float) -> int:
        """From an instant whose own calls have been made."""
        return 1 + min(steps_until_due(time + step, step, _period(entry)) for entry in self.entries)

    def call_due(self, sim: object, time: float, step: float) -> None:
        for entry in self.entries:
            self.running = True
            try:
                if isinstance(entry.control, ControllerFile):
                    entry.control.refresh()
                if steps_until_due(time, step, _period(entry)) == 0:
                    entry.control(sim)
            except (Exception, SystemExit) as error:
                raise SimulationError(_explain(error, entry.control, time)) from error
            finally:
                self.running = False

    def restart(self) -> None:
        for file in self.files:
            file.stale = True

    def mark(self) -> Mark:
        return tuple((str(file.path), file.variables()) for file in self.files)

    def go_to(self, mark: Mark) -> None:
        """A file that was added after the mark starts afresh."""
        kept = dict(mark)
        for file in self.files:
            file.put_back(kept.get(str(file.path)))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Controllers":
        """Files are copied, and functions are shared."""
        twin = memo[id(self)] = Controllers()
        for control, period in self.entries:
            own = copy.deepcopy(control, memo) if isinstance(control, ControllerFile) else control
            twin.entries.append(Controller(own, period))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {"entries": [Controller(picklable(each), period) for each, period in self.entries], "running": False}


def _period(entry: Controller) -> float:
    return entry.period or (entry.control.period if isinstance(entry.control, ControllerFile) else 0.0)


def _explain(error: BaseException, control: Control, time: float) -> str:
    if isinstance(control, ControllerFile) and control.stale:
        return str(error)
    file, line = users_line(error) or (control.file if isinstance(control, ControllerFile) else None, None)
    place = f"{file}:{line}: " if file else ""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{place}{kind}{error} (in the controller, at t = {time:g} s)"
