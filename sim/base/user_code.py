"""Running a user's Python file, such as a plugin or a controller, and finding the user's line in a traceback."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import Problem

Place = tuple[str | None, int | None]  # a file and a line

_SIM_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(traceback.__file__).parent


def run_source(module: ModuleType, source: str, file: str) -> None:
    """Runs the source in the module. `file` is its name in tracebacks."""
    code = compile(source, file, "exec", dont_inherit=True)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(code, vars(module))


def blame(error: BaseException, within: str = "", fallback: Place = (None, None)) -> Problem:
    """An exception as `file:line: Type: message`, at the user's line. `within` names what was running."""
    message = error.msg if isinstance(error, SyntaxError) and _in_a_file(error) else str(error)
    cause = type(error).__name__ + (f" in {within}" if within else "") + (f": {message}" if message else "")
    return Problem(cause, *(users_line(error) or fallback))


def users_line(error: BaseException) -> Place | None:
    """The innermost line of the user's code that an exception passed through.

    That code is what pcmlab called, with the files beside it, and any other file that is not part of a library.
    """
    if isinstance(error, SyntaxError) and _in_a_file(error):
        return error.filename, error.lineno
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not _is_infrastructure(frame.filename)]
    if not frames:
        return None
    entry = Path(frames[0].filename)
    for frame in reversed(frames):
        file = Path(frame.filename)
        beside = entry.parent in file.parents and not _is_installed(file.relative_to(entry.parent))
        if file == entry or (not frame.filename.startswith("<") and (beside or not _is_installed(file))):
            return frame.filename, frame.lineno
    return None


def definition_of(function: Callable[..., Any] | None) -> Place:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


def _in_a_file(error: SyntaxError) -> bool:
    return bool(error.filename and not error.filename.startswith("<"))


def _is_installed(file: Path) -> bool:
    return "site-packages" in file.parts or "dist-packages" in file.parts


def _is_infrastructure(filename: str) -> bool:
    """Whether a file belongs to the simulation core or to Python itself."""
    file = Path(filename)
    standard = filename.startswith("<frozen") or (_STANDARD_LIBRARY in file.parents and not _is_installed(file))
    return standard or _SIM_PACKAGE in file.parents
