"""Text files as people save them: any usual encoding and line end, remembered so that a save can keep them."""

import codecs
import os
import re
import stat
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from . import limits
from .errors import InputError, Problem

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"\r\n|\r|\n")

# What word processors put in place of plain characters. Each maps to one character, so offsets stay true.
DOUBLE_QUOTES = "“”„‟«»″"
SINGLE_QUOTES = "‘’‚‛"
_SPACES = "\f\v\x1a\xa0\u1680\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, (*range(0x2000, 0x200C), 0x200E, 0x200F))
)
_MINUSES = "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d"
_WIDE = {chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,;+*/^=>()[]{}"}  # from Chinese or Japanese input
PLAIN = str.maketrans(dict.fromkeys(_SPACES, " ") | dict.fromkeys(_MINUSES, "-") | _WIDE)

Splice = tuple[int, int, str]  # replace content[start:end] with the text


@dataclass(frozen=True)
class Text:
    """A file's present content, and what was on disk when it was read."""

    path: Path  # as it was given, for messages
    content: str = ""  # with its own line ends, and without the byte-order mark
    encoding: str = "utf-8"
    mark: bytes = b""
    on_disk: bytes | None = None  # None: there was no such file
    working_folder: Path = field(default_factory=Path.cwd, compare=False)

    @property
    def location(self) -> Path:
        """The absolute path, which stays right if the program changes its working folder."""
        return self.working_folder / self.path

    @cached_property
    def folder(self) -> Path:
        return self.location.parent

    @cached_property
    def modified(self) -> bool:
        return self.to_bytes() != self.on_disk

    @property
    def newline(self) -> str:
        found = _LINE_END.search(self.content)
        return found.group() if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_END.finditer(self.content))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, offset: int) -> tuple[int, int]:
        """Where the line at `offset` starts, and where it stops, before its line end."""
        found = _LINE_END.search(self.content, offset)
        return self._line_starts[self.line_at(offset) - 1], found.start() if found else len(self.content)

    def problem(self, cause: str, offset: int) -> Problem:
        return Problem(cause, str(self.path), self.line_at(offset))

    def spliced(self, splices: Iterable[Splice]) -> "Text":
        """A copy with these spans replaced. They must not overlap; insertions at one place keep their order."""
        pieces, done = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.content[done:start], new]
            done = end
        return replace(self, content="".join(pieces) + self.content[done:])

    def to_bytes(self) -> bytes:
        """The content in its own encoding, or in UTF-8 if an edit brought a character which that cannot hold."""
        try:
            data = self.mark + self.content.encode(self.encoding)
            if decode(self.path, data).content == self.content:
                return data
        except (UnicodeError, InputError):
            pass
        return self.content.encode("utf-8")


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is a folder or a device, not a file", str(path))
        if status.st_size > limit:
            raise InputError(f"the file is larger than the limit of {limit // 1_000_000} MB", str(path))
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError("there is no such file", str(path)) from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}", str(path)) from None


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> Text:
    return decode(path, read_bytes(path, limit))


def standing_in(path: Path, content: str) -> Text:
    """Content that takes a file's place. Saving it keeps the encoding of the file, if there is one."""
    try:
        return replace(read_text(path), content=content)
    except InputError:
        return Text(path, content)


def decode(path: Path, data: bytes) -> Text:
    mark, encodings = b"", ("utf-8", "cp1252", "latin-1")
    if marked := next((entry for entry in _MARKS if data.startswith(entry[0])), None):
        mark, encodings = marked[0], (marked[1],)
    elif b"\0" in data:  # UTF-16 without a mark: the high byte of each ASCII character is zero
        lean = data[1::2].count(0) - data[::2].count(0)
        if abs(lean) >= min(2 + len(data) // 100, len(data) / 2):  # more than a stray zero gives
            encodings = ("utf-16-le" if lean > 0 else "utf-16-be",)
    for encoding in encodings:
        try:
            content = data[len(mark) :].decode(encoding)
        except UnicodeError:
            continue
        text = Text(path, content, encoding, mark, data)
        if "\0" in content:
            cause = "there is a zero byte here, so this is not a text file, or it is damaged"
            raise InputError(cause, str(path), text.line_at(content.index("\0")))
        return text
    raise InputError("this is not a text file, or it is damaged; save it as UTF-8", str(path), 1)


def find_file(written: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """The file that a path means, also with Windows separators, or with the case and accents of another system."""
    name = os.fspath(written)
    if "\0" in name:
        raise InputError(f"{name!r} cannot be the name of a file")
    if os.path.exists(folder / name):
        return folder / name
    path = folder / os.path.expanduser(name.replace("\\", "/"))
    found = Path()
    for part in path.parts:
        if not os.path.exists(found / part):
            try:
                alike = [entry for entry in os.listdir(found) if folded(entry) == folded(part)]
            except OSError:
                return path
            if len(alike) != 1:
                return path
            part = alike[0]
        found /= part
    return found


def folded(name: str) -> str:
    """What is left of a name without its letter case, and with one spelling of each accent, space and dash."""
    return unicodedata.normalize("NFKC", name).casefold().translate(PLAIN)


def printable(text: str) -> str:
    """A file's name need not be valid Unicode, as when it comes from an old Windows archive, but what is drawn must."""
    return text.encode(errors="replace").decode()
