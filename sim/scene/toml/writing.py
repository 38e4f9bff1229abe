"""Writing changed values into TOML text, leaving every other byte as it is.

tomlkit formats what is new. It cannot parse every file that we accept, such as one with pasted quotes, so the new text
is spliced in at the places that `spans` finds.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...base.text import Splice, Text
from .reading import KeyPath, parse_toml
from .spans import locate

_HEADER_DEPTH = 2  # a new table down to `[bodies.NAME]` gets a header, and a deeper one is written inline
_WIDE = 100  # characters, past which a new list of tables gets a line for each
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
    headed = len(path) < _HEADER_DEPTH and path != ("params",)
    inner = {key: value for key, value in table.items() if isinstance(value, dict) and headed}
    own = {key: value for key, value in table.items() if key not in inner}
    sections = [_section_text(path, json.dumps(own))] if own or not inner else []
    return "\n\n".join(sections + [_sections_text((*path, key), value) for key, value in inner.items()])


@lru_cache(maxsize=4096)
def _section_text(path: KeyPath, keys_as_json: str) -> str:
    """Cached, because a drag writes every unsaved table again in each frame, and tomlkit is slow."""
    lines = [f"[{path_text(path)}]"]
    for key, value in json.loads(keys_as_json).items():
        item = _inline(value)
        if isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict) and len(item.as_string()) > _WIDE:
            item.multiline(True)
        lines.append(f"{path_text((key,))} = {item.as_string()}")
    return "\n".join(lines)


def _entries(prefix: KeyPath, table: dict[str, Any]) -> list[str]:
    return [f"{path_text((*prefix, key))} = {value_text(value)}" for key, value in table.items()]


def rewritten(text: Text, old: dict[str, Any], new: dict[str, Any]) -> Text:
    """`text` reads as `old`; the result reads as `new`. A key that goes takes the comments on its lines with it."""
    if old == new:
        return text
    if lines := sorted(_lines_to_delete(text, (), old, new)):
        text = text.spliced(_deletions(text, lines))
        old = parse_toml(text)
    writer = _Writer(text)
    splices = [*writer.changes((), old, new), *writer.after_their_kind]
    if writer.sections:
        end, newline = len(text.content), text.newline
        ended = text.content.endswith(("\n", "\r"))
        lead = (newline if ended else newline * 2) if text.content else newline * bool(splices)
        splices.append((end, end, lead + (newline * 2).join(writer.sections) + newline))
    return text.spliced(splices)


def _left_out(old: list[Any], new: list[Any]) -> list[int]:
    """The indices to delete from `old` so that it becomes `new`; none if deleting cannot do that."""
    gone: list[int] = []
    for index, item in enumerate(old):
        if index - len(gone) == len(new) or item != new[index - len(gone)]:
            gone.append(index)
    return gone if len(old) - len(gone) == len(new) else []


def with_key_renamed(text: Text, path: KeyPath, name: str) -> Text:
    return text.spliced((*place, path_text((name,))) for place in locate(text.content)[path].mentions)


def _lines_to_delete(text: Text, path: KeyPath, old: Any, new: Any) -> Iterator[tuple[int, int]]:
    """The sections and entries that go, or that cannot be changed where they stand."""
    span = locate(text.content)[path]
    if old is new or span.form in ("value", "inline"):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from _lines_to_delete(text, (*path, key), old[key], new[key])
            else:
                yield from locate(text.content)[(*path, key)].lines
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _lines_to_delete(text, (*path, index), *pair)
    else:
        yield from span.lines


def _deletions(text: Text, lines: list[tuple[int, int]]) -> Iterator[Splice]:
    """Whole lines go, and so does a blank line that would be left beside another or at the end."""
    content, blocks = text.content, list[tuple[int, int]]()
    for first, last in lines:
        start, end = text.line_span(first)[0], text.line_span(last)[1]
        end = min(len(content), end + (2 if content.startswith("\r\n", end) else 1))
        joins = blocks and not content[blocks[-1][1] : start].strip()
        blocks.append((blocks.pop()[0] if joins else start, end))
    for start, end in blocks:
        previous = text.line_span(start - 1)[0] if start else 0
        between_blanks = not (content[previous:start] + content[end : text.line_span(end)[1]]).strip()
        yield previous if between_blanks else start, end, ""


class _Writer:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.spans = locate(text.content)
        self.sections: list[str] = []  # new ones, for the end of the file
        self.after_their_kind: list[Splice] = []  # new sections, which follow any entry added at the same place

    def changes(self, path: KeyPath, old: Any, new: Any) -> Iterator[Splice]:
        if old is new or old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict) and self.keeps_its_keys(path, old, new):
            for key in old:
                yield from self.changes((*path, key), old[key], new[key])
            yield from self.additions(path, {key: value for key, value in new.items() if key not in old})
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from self.changes((*path, index), *pair)
        elif isinstance(old, list) and isinstance(new, list) and old and new[: len(old)] == old:
            yield from self.appended(path, len(old), new[len(old) :])
        elif isinstance(old, list) and isinstance(new, list) and new and (gone := _left_out(old, new)):
            yield from self.shortened(path, gone, new)
        else:
            yield self.spans[path].start, self.spans[path].end, value_text(new)

    def keeps_its_keys(self, path: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> bool:
        """Those of its dotted tables too, which have no text of their own to replace."""
        dotted = (key for key in old if old[key] is not new.get(key) and self.spans[(*path, key)].form == "dotted")
        return old.keys() <= new.keys() and all(
            isinstance(new[key], dict) and self.keeps_its_keys((*path, key), old[key], new[key]) for key in dotted
        )

    def appended(self, path: KeyPath, count: int, items: list[Any]) -> Iterator[Splice]:
        """If the list's last element has a line of its own, so does each new one."""
        last, content = self.spans[(*path, count - 1)], self.text.content
        indent, end = content[self.text.line_span(last.start)[0] : last.start], self.text.line_span(last.end)[1]
        if not indent.strip() and re.fullmatch(r"\s*,\s*(#.*)?", content[last.end : end]):
            yield end, end, "".join(f"{self.text.newline}{indent}{value_text(item)}," for item in items)
        else:
            yield last.end, last.end, "".join(f", {value_text(item)}" for item in items)

    def shortened(self, path: KeyPath, gone: list[int], new: list[Any]) -> list[Splice]:
        """Elements that have a line each go with those lines. Otherwise the list is written anew."""
        content, splices = self.text.content, list[Splice]()
        for span in (self.spans[(*path, index)] for index in gone):
            start, end = self.text.line_span(span.start)[0], self.text.line_span(span.end)[1]
            if content[start : span.start].strip() or not re.fullmatch(r"\s*,\s*(#.*)?", content[span.end : end]):
                return [(self.spans[path].start, self.spans[path].end, value_text(new))]
            splices.append((start, end + (2 if content.startswith("\r\n", end) else 1), ""))
        return splices

    def additions(self, path: KeyPath, added: dict[str, Any]) -> Iterator[Splice]:
        lines = self.spans[path].lines
        if len(path) == 1 and added and lines and self.follows_a_header(path, added):
            end, newline = self.text.line_span(lines[-1][1])[1], self.text.newline
            sections = ("\n\n" + _sections_text(path, added)).replace("\n", newline)
            self.after_their_kind.append((end, end, sections))
            return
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

    def follows_a_header(self, path: KeyPath, added: dict[str, Any]) -> bool:
        """Whether new tables belong under headers of their own, after the last of their kind."""
        span, last = self.spans[path], self.spans[path].lines[-1][0]
        headed = self.text.content[last] == "[" and (span.form, span.key) != ("section", last)
        return headed and path != ("params",) and all(isinstance(value, dict) for value in added.values())

    def add_section(self, path: KeyPath, table: dict[str, Any]) -> None:
        if table:
            self.sections.append(_sections_text(path, table).replace("\n", self.text.newline))
