"""Edits to a `.pcm` file's text. Each changes only the characters that it must."""

from collections.abc import Iterable, Iterator, Mapping

from ..base.text import Splice, Text, folded
from .syntax import KEYWORDS, Assignment, PcmFile, RuleKind, RuleStatement, TypeStatement, Word, parse_pcm, written_name

Statement = TypeStatement | RuleStatement


def assignment_of(statement: TypeStatement, parameter: str) -> Assignment | None:
    exact = (each for each in statement.assignments if each.name.text == parameter)
    loose = (each for each in statement.assignments if folded(each.name.text) == folded(parameter))
    return next(exact, None) or next(loose, None)


def with_values(file: PcmFile, values: Mapping[tuple[str, str], str | None]) -> PcmFile:
    """`values` gives each one's new text by its type and parameter. None removes the assignment."""
    removed: dict[str, list[Assignment]] = {}
    assigned: dict[str, dict[str, str]] = {}
    for (name, parameter), text in values.items():
        if text is not None:
            assigned.setdefault(name, {})[parameter] = text
        elif old := assignment_of(file.definitions[name], parameter):
            removed.setdefault(name, []).append(old)
    if removed:
        splices = [s for name, each in removed.items() for s in unset_values(file.text, file.definitions[name], each)]
        file = parse_pcm(file.text.spliced(splices))
    if assigned:
        splices = [s for name, each in assigned.items() for s in _set_values(file.definitions[name], each)]
        file = parse_pcm(file.text.spliced(splices))
    return file


def _set_values(statement: TypeStatement, values: Mapping[str, str]) -> Iterator[Splice]:
    added = []
    for parameter, value in values.items():
        if old := assignment_of(statement, parameter):
            yield old.value.start, old.value.end, value
        else:
            added.append(f"{written_name(parameter)} = {value}")
    if not added:
        return
    new = ", ".join(added)
    if statement.assignments:
        end = statement.assignments[-1].value.end
        yield end, end, f", {new}"
    elif statement.brace is not None:
        yield statement.brace, statement.brace, f" {new} "
    else:
        yield statement.model.end, statement.block_end, f" {{ {new} }}"


def unset_values(text: Text, statement: TypeStatement, unwanted: Iterable[Assignment]) -> list[Splice]:
    """Removes assignments with their commas, and the block too if that leaves nothing in it. Comments stay."""
    gone = set(unwanted)
    kept = [each for each in statement.assignments if each not in gone]
    if gone and not kept and not _has_comment(text.content[statement.model.end : statement.block_end]):
        return [(statement.model.end, statement.block_end, "")]
    splices: list[Splice] = []
    for each in gone:
        start = len(text.content[: each.name.start].rstrip(" \t"))
        splices.append((start, each.value.end, ""))
        if each.comma is not None:
            splices.append((each.comma, each.comma + 1, ""))
    if kept and kept[-1].comma is not None and statement.assignments[-1].comma is None:
        splices.append((kept[-1].comma, kept[-1].comma + 1, ""))
    return splices


def _has_comment(piece: str) -> bool:
    return "#" in piece or "//" in piece


def rename(word: Word, name: str) -> list[Splice]:
    return [] if word.text == name else [(word.start, word.end, written_name(name))]


def type_text(name: str, model: str, values: Iterable[tuple[str, str]]) -> str:
    block = ", ".join(f"{written_name(parameter)} = {value}" for parameter, value in values)
    return f"ContactType {written_name(name)} = {written_name(model)}{f' {{ {block} }}' if block else ''};"


def rule_text(kind: RuleKind, left: str, right: str, contact: str) -> str:
    return f"{KEYWORDS[kind]} {written_name(left)} * {written_name(right)} -> {written_name(contact)};"


def insert(file: PcmFile, new: str, after: Statement | None) -> list[Splice]:
    """Puts a statement on a line of its own after another, or at the end of the file."""
    text, newline = file.text, file.text.newline
    if after is None:
        end = len(text.content)
        open_line = text.content and not text.content.endswith(("\n", "\r"))
        return [(end, end, newline + new if open_line else new + newline)]
    end = text.line_span(after.end)[1]
    for statement in sorted((*file.types, *file.rules), key=lambda each: each.start):
        if statement.start < end < statement.end:  # it starts on that line and runs on
            end = text.line_span(statement.end)[1]
    return [(end, end, newline + new)]


def remove(text: Text, statements: Iterable[Statement]) -> list[Splice]:
    """Removes statements, each with its whole line unless a comment or another statement is on that line."""
    content = text.content
    spans: list[tuple[int, int]] = []
    for statement in sorted(statements, key=lambda each: each.start):
        joins = spans and not content[spans[-1][1] : statement.start].strip(" \t")
        spans.append((spans.pop()[0] if joins else statement.start, statement.end))
    splices: list[Splice] = []
    for start, end in spans:
        line_start, line_end = text.line_span(start)[0], text.line_span(end)[1]
        if after := content[end:line_end].lstrip(" \t"):
            splices.append((start, line_end - len(after), ""))
        elif content[line_start:start].strip():
            splices.append((start, end, ""))
        else:
            splices.append((line_start, line_end + (2 if content.startswith("\r\n", line_end) else 1), ""))
    return splices
