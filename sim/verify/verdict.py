"""What a check has found, as numbers and in words."""

import math
from dataclasses import dataclass

from .rerun import FINER
from .track import Track

PASS = 0.01  # the share by which a result may move


@dataclass(frozen=True)
class Change:
    """How far one result moved in the finer run."""

    name: str  # a measure, or "position", "orientation", "velocity" or "spin"
    share: float
    amount: float  # NaN if either run has no value
    unit: str
    body: str = ""  # the one whose state moved most
    finer: float = math.nan  # a measure's value in the finer run

    def __str__(self) -> str:
        def shown(value: float, digits: int) -> str:
            return f"{value:.{digits}g} {self.unit}".rstrip()

        if math.isnan(self.amount):
            return f"{self.name} has a value in only one run" if self.share else f"{self.name} has no value in either"
        share = f"{100 * self.share:.{2 if self.share < 0.1 else 3}g}%" if self.share < 9.9 else "over 990%"
        share = "under 0.001%" if self.share < 1e-5 else share
        if self.body:
            return f"{self.name} moved by {share}" + f" ({self.body}, {shown(self.amount, 2)})" * (self.share >= 1e-5)
        return f"{self.name} moved by {share}, to {shown(self.finer, 9)}"


@dataclass(frozen=True)
class Verdict:
    changes: tuple[Change, ...] = ()
    chaotic: bool = False  # whether a nudge moves the bodies or a measure too
    step_matters: bool = False  # whether a result has failed that a nudge leaves alone
    track: Track | None = None  # of the finer run
    warnings: int = 0  # how many that run gave
    error: str = ""  # why it stopped

    @property
    def moved(self) -> float | None:
        """The largest share."""
        return None if self.error else max((change.share for change in self.changes), default=0.0)

    @property
    def passed(self) -> bool:
        return self.moved is not None and self.moved <= PASS

    @property
    def headline(self) -> str:
        if self.error:
            return f"Not checked: the finer run stopped. {self.error}"
        if self.passed:
            return f"Passed: with steps {FINER} times shorter, no result moved by more than {PASS:.0%}."
        word = "Failed" if self.step_matters else "Chaotic"
        return f"{word}: with steps {FINER} times shorter, a result moved by more than {PASS:.0%}."

    @property
    def advice(self) -> list[str]:
        lines = []
        if self.step_matters:
            lines.append("It depends on the step, and not on a tiny nudge. Shorten world.step, and check again.")
        if self.chaotic:
            lines.append(
                "The scene is chaotic: a tiny nudge changes its course too, so no step makes one run exact. "
                "Trust only what many runs have in common, or a shorter time."
            )
        if self.warnings:
            lines.append("The finer run gave warnings of its own, so it may be wrong as well.")
        return lines
