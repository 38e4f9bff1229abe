"""Writing changed values into TOML text, leaving every other byte as it is.

tomlkit formats what is new. It cannot parse every file that we accept, such as one with pasted quotes, so the new text
is spliced in at the places that `spans` finds.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...base.text import Splice, Text
from .reading import KeyPath
from .spans import locate

_HEADER_DEPTH = 2  # a new table down to `[bodies.NAME]` gets a header, and a deeper one is written inline
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def path_text(path: KeyPath) -> str:
    """A parameter path, which is also a dotted TOML key."""
    return ".".join(part if _BARE_KEY.fullmatch(part) else value_text(part) for part in map(str, path))


def value_text(value: Any) -> str:
    return _inline(value).as_string()


def _inline(value: Any) -> Any:
    """A tomlkit item that stays on one line."""
    import tomlkit  # which opening a scene does not need

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)


def _sections_text(path: KeyPath, table: dict[str, Any]) -> str:
    """The keys of a table at `path`, under the headers that they need."""
    import tomlkit

    def section(depth: int, keys: dict[str, Any]) -> Any:
        inner = {key for key, value in keys.items() if isinstance(value, dict) and depth < _HEADER_DEPTH}
        made = tomlkit.table(is_super_table=bool(keys) and len(inner) == len(keys))
        made.update({key: section(depth + 1, value) if key in inner else _inline(value) for key, value in keys.items()})
        return made

    item = section(len(path), table)
    for key in reversed(path):
        item = tomlkit.table(is_super_table=True).append(str(key), item)
    return tomlkit.dumps(dict(item.value.items())).strip("\n")


def _entries(prefix: KeyPath, table: dict[str, Any]) -> list[str]:
    return [f"{path_text((*prefix, key))} = {value_text(value)}" for key, value in table.items()]


def rewritten(text: Text, old: dict[str, Any], new: dict[str, Any]) -> Text:
    """`text` reads as `old`; the result reads as `new`. Keys may only go from a table that is written inline."""
    if old == new:
        return text
    writer = _Writer(text)
    splices = list(writer.changes((), old, new))
    if writer.sections:
        end, newline = len(text.content), text.newline
        ended = text.content.endswith(("\n", "\r"))
        lead = (newline if ended else newline * 2) if text.content else newline * bool(splices)
        splices.append((end, end, lead + (newline * 2).join(writer.sections) + newline))
    return text.spliced(splices)


class _Writer:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.spans = locate(text.content)
        self.sections: list[str] = []  # new ones, for the end of the file

    def changes(self, path: KeyPath, old: Any, new: Any) -> Iterator[Splice]:
        if old is new or old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
            for key in old:
                yield from self.changes((*path, key), old[key], new[key])
            yield from self.additions(path, {key: value for key, value in new.items() if key not in old})
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from self.changes((*path, index), *pair)
        else:
            yield self.spans[path].start, self.spans[path].end, value_text(new)

    def additions(self, path: KeyPath, added: dict[str, Any]) -> Iterator[Splice]:
        if self.spans[path].form == "implied":
            self.add_section(path, added)
            return
        if not path:
            self.add_section(path, {key: value for key, value in added.items() if isinstance(value, dict)})
            added = {key: value for key, value in added.items() if not isinstance(value, dict)}
        if not added:
            return
        owner = path
        while self.spans[owner].form == "dotted":
            owner = owner[:-1]
        span, entries, newline = self.spans[owner], _entries(path[len(owner) :], added), self.text.newline
        if span.form == "inline" and span.last is None:
            yield span.start, span.end, value_text(added)
        elif span.last is None:  # the top of a file that starts with a header
            yield 0, 0, "".join(entry + newline for entry in entries)
        elif span.form == "inline":
            yield span.last, span.last, "".join(f", {entry}" for entry in entries)
        else:
            start, end = self.text.line_span(span.last)
            line = self.text.content[start:end]
            indent = line[: len(line) - len(line.lstrip(" \t"))]
            yield end, end, "".join(newline + indent + entry for entry in entries)

    def add_section(self, path: KeyPath, table: dict[str, Any]) -> None:
        if table:
            self.sections.append(_sections_text(path, table).replace("\n", self.text.newline))
