"""Writing changed values into TOML text, leaving every other byte as it is."""

import re
from collections.abc import Iterator
from typing import Any

from ...base.text import Splice, Text
from .reading import KeyPath
from .spans import locate

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


def key_text(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else value_text(key)


def path_text(path: KeyPath) -> str:
    return ".".join(key_text(str(part)) for part in path)


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        escaped = re.sub(r'[\\"\x00-\x1f\x7f]', lambda c: _ESCAPES.get(c.group(), f"\\u{ord(c.group()):04x}"), value)
        return f'"{escaped}"'
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(_entries((), value))} }}" if value else "{}"
    return repr(value)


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
        """Tables down to `[bodies.NAME]` get a header, and deeper ones are written inline."""
        inner = {key: value for key, value in table.items() if isinstance(value, dict) and len(path) < 2}
        own = {key: value for key, value in table.items() if key not in inner}
        if own or (not table and path not in self.spans):
            self.sections.append(self.text.newline.join([f"[{path_text(path)}]", *_entries((), own)]))
        for key, value in inner.items():
            self.add_section((*path, key), value)
