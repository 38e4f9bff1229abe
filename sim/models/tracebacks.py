"""Finds the line of a user's code that an exception came from."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..base.errors import Problem

_OURS = Path(__file__).parents[1]


def blame(error: BaseException, within: str = "", fallback: Callable[..., Any] | None = None) -> Problem:
    """Placed at the last line that ran of the user's own files, or else where `fallback` is defined."""
    cause = type(error).__name__ + (f" in {within}" if within else "")
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        return Problem(f"{cause}: {error.msg}", error.filename, error.lineno)
    cause += f": {error}" if str(error) else ""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _OURS not in Path(frame.filename).parents]
    if not frames:
        return Problem(cause, *place_of(fallback))
    home = Path(frames[0].filename).parent
    frame = next(frame for frame in reversed(frames) if frame is frames[0] or lies_in(frame.filename, home))
    return Problem(cause, frame.filename, frame.lineno)


def lies_in(file: str, folder: Path) -> bool:
    """Whether a file is in the folder, and not part of a Python installation there."""
    path = Path(file)
    return folder in path.parents and not {"lib", "Lib"} & {*path.relative_to(folder).parts[:-2]}


def place_of(function: Callable[..., Any] | None) -> tuple[str | None, int | None]:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)
