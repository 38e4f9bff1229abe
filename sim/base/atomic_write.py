"""Writing files so that nothing is lost: not the old file if the write fails, and not someone else's changes."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .errors import InputError


class FileChangedError(InputError):
    """A save would overwrite what was not read from there. Nothing was written; `overwrite=True` writes anyway."""


class Write(NamedTuple):
    path: Path
    data: bytes
    expected: bytes | None  # what the file held when it was read; None if it is new


def write_files(writes: Sequence[Write], overwrite: bool = False) -> None:
    """Each file is written whole beside its place and then renamed, and none is renamed until all are written."""
    pending: list[tuple[Path, Path]] = []
    path = Path()
    try:
        for path, data, _ in writes:
            target = Path(os.path.realpath(path))  # a link stays a link
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError("cannot save: this is read-only, or not a file", str(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".{uuid.uuid4().hex}.saving")
            pending.append((temporary, target))
            with open(temporary, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                with suppress(OSError):  # some file systems have no permissions
                    shutil.copymode(target, temporary)
        for path, data, expected in () if overwrite else writes:
            if path.exists() and path.read_bytes() not in (data, expected):
                cause = "this file already exists" if expected is None else "this file has changed since it was read"
                raise FileChangedError(f"{cause}, so nothing was saved", str(path))
        for temporary, path in pending:
            os.replace(temporary, path)
    except OSError as error:
        raise InputError(f"cannot save: {error.strerror or error}", str(path)) from None
    finally:
        for temporary, _ in pending:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file beside `path` that takes its place at the end of the block, and vanishes if the block fails."""
    target = Path(os.path.realpath(path))
    part = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError("cannot be written: this is read-only, or not a file", str(path))
        with open(part, "xb") as file:
            yield file
        os.replace(part, target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", str(path)) from None
    finally:
        with suppress(OSError):
            part.unlink()


def free_path(path: Path, *suffixes: str) -> Path:
    """`path`, or else NAME-2, NAME-3 and so on: the first that no file has, with its own suffix or any of these."""
    candidate, number = path, 1
    while any(os.path.lexists(candidate.with_suffix(suffix)) for suffix in (path.suffix, *suffixes)):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
