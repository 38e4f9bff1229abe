"""The errors that pcmlab raises on purpose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One error or warning, printed as `file:line: cause`."""

    cause: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class InputError(ValueError):
    """Bad input. `cause`, `file` and `line` describe the first problem, and `problems` holds them all."""

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, more: Iterable[Problem] = ()
    ) -> None:
        self.cause, self.file, self.line = cause, file, line
        self.problems = (Problem(cause, file, line), *more)
        super().__init__(cause, file, line, self.problems[1:])

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def raise_any(errors: Sequence[Problem]) -> None:
    if errors:
        raise InputError(errors[0].cause, errors[0].file, errors[0].line, errors[1:])


class SimulationError(RuntimeError):
    """The run cannot go on. The simulation is left in its last good state."""
