"""`pcmlab run --verify`"""

import math
import os
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from .progress import progress_bar

if TYPE_CHECKING:
    from ...sim.verify.check import Check
    from ...sim.verify.verdict import Verdict


def run_check(check: "Check") -> "Verdict":
    """What a controller prints has been seen once already."""
    with progress_bar() as show, open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        return check.verdict(show)


def verdict_lines(verdict: "Verdict") -> list[str]:
    return [verdict.headline, *(f"  {change}" for change in verdict.changes), *verdict.advice]


def verdict_fields(verdict: "Verdict") -> dict[str, Any]:
    results = {
        change.name: {"moved": change.share}
        | ({"body": change.body} if change.body else {"finer": change.finer if math.isfinite(change.finer) else None})
        for change in verdict.changes
    }
    fields = {"passed": verdict.passed, "chaotic": verdict.chaotic, "moved": verdict.moved, "results": results}
    return fields | ({"error": verdict.error} if verdict.error else {})
