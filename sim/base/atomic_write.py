"""Writing files so that nothing is lost: not the old file if the write fails, and not someone else's changes."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from .errors import InputError


class FileChangedError(InputError):
    """A save would overwrite what was not read from there. Nothing was written; `overwrite=True` writes anyway."""


class Write(NamedTuple):
    path: Path
    data: bytes
    expected: bytes | None  # what the file held when it was read; None if it is new


def write_files(writes: Sequence[Write], overwrite: bool = False) -> None:
    """Writes several files as one save: none is replaced until all are written. Missing folders are made."""
    with ExitStack() as stack:
        staged = [stack.enter_context(_Staged(write.path, "cannot save")) for write in writes]
        for file, write in zip(staged, writes, strict=True):
            with file.open(make_folder=True) as stream:
                stream.write(write.data)
        for file, (path, data, expected) in zip(staged, writes, strict=True):
            with file.reporting():
                if not overwrite and path.exists() and path.read_bytes() not in (data, expected):
                    cause = "already exists" if expected is None else "has changed since it was read"
                    raise FileChangedError(f"this file {cause}, so nothing was saved", str(path))
        for file in staged:
            file.commit()


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` at the end of the block, and is dropped if the block fails."""
    with _Staged(path, "cannot be written") as file:
        with file.open() as stream:
            yield stream
        file.commit()


class _Staged:
    """A temporary file beside its target, which `commit` renames into place. Otherwise it is deleted on exit."""

    def __init__(self, path: Path, failure: str) -> None:
        self.path, self.failure = path, failure  # `failure` starts each error's message
        self.target = Path(os.path.realpath(path))  # so that a link stays a link
        self.temporary = self.target.parent / f".{uuid.uuid4().hex}.saving"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self.temporary.unlink()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turns an OSError into an InputError that names the file."""
        try:
            yield
        except OSError as error:
            raise InputError(f"{self.failure}: {error.strerror or error}", str(self.path)) from None

    @contextmanager
    def open(self, make_folder: bool = False) -> Iterator[BinaryIO]:
        with self.reporting():
            if self.target.exists() and not (self.target.is_file() and os.access(self.target, os.W_OK)):
                raise InputError(f"{self.failure}: this is read-only, or not a file", str(self.path))
            if make_folder:
                self.target.parent.mkdir(parents=True, exist_ok=True)
            with open(self.temporary, "xb") as stream:
                yield stream
                if not stream.closed:  # a wrapper around it may have closed it
                    stream.flush()
                    os.fsync(stream.fileno())
            with suppress(OSError):  # the file may be new, and some file systems have no permissions
                shutil.copymode(self.target, self.temporary)

    def commit(self) -> None:
        with self.reporting():
            os.replace(self.temporary, self.target)


def free_path(path: Path, *suffixes: str) -> Path:
    """`path`, or else NAME-2, NAME-3 and so on: the first that no file has, with its own suffix or any of these."""
    candidate, number = path, 1
    while any(os.path.lexists(candidate.with_suffix(suffix)) for suffix in (path.suffix, *suffixes)):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
