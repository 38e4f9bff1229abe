"""Edits in the order in which they were made, packed tightly, since a controller makes thousands a second."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from ..api.edits import Edit, Record, Release, SetBody, SetJoints, Tug

Form = tuple[Any, ...]  # an edit's class, and those of its fields that are not measurements


def _split(edit: Edit) -> tuple[Form, Sequence[float]]:
    if isinstance(edit, SetJoints | SetBody):
        return (type(edit), edit[0], edit.field), edit[2]
    if isinstance(edit, Record):
        return (Record, edit.name), (edit.value,)
    if isinstance(edit, Tug):
        return (Tug, edit.body), (*edit.point, *edit.target, edit.stiffness, edit.damping)
    return (type(edit), *edit), ()


def _joined(form: Form, numbers: Sequence[Any]) -> Edit:
    kind: Any = form[0]
    fields = form[1:]
    if kind is Record:
        return Record(fields[0], numbers[0])
    if kind is Tug:
        return Tug(fields[0], tuple(numbers[:3]), tuple(numbers[3:6]), *numbers[6:])
    return Release(*fields) if kind is Release else kind(fields[0], fields[1], tuple(numbers))


def fits_in_journal(edit: Edit) -> bool:
    """Any other edit is kept as a keyframe of its result."""
    return isinstance(edit, SetJoints | SetBody | Record | Tug | Release)


class Journal:
    """Each edit has a tick: 2n if it was made after n steps, or 2n + 1 if a controller made it for the next."""

    def __init__(self) -> None:
        self.ticks = array("q")
        self._forms, self._ends, self._numbers = array("I"), array("I"), array("d")
        self._known: dict[Form, int] = {}

    @property
    def nbytes(self) -> int:
        """With the sixteenth that an array keeps in hand."""
        return 600 + 17 * len(self.ticks) + 17 * len(self._numbers) // 2 + 250 * len(self._known)

    def append(self, tick: int, edit: Edit) -> None:
        form, numbers = _split(edit)
        self.ticks.append(tick)
        self._forms.append(self._known.setdefault(form, len(self._known)))
        self._numbers.extend(numbers)
        self._ends.append(len(self._numbers))

    def between(self, after: int, until: int) -> Iterator[tuple[int, Edit]]:
        forms = list(self._known)
        for index in range(bisect_right(self.ticks, after), bisect_right(self.ticks, until)):
            numbers = self._numbers[self._ends[index - 1] if index else 0 : self._ends[index]]
            yield self.ticks[index], _joined(forms[self._forms[index]], numbers)

    def until(self, tick: int) -> "Journal":
        copy, count = Journal(), bisect_right(self.ticks, tick)
        copy.ticks, copy._forms, copy._ends = self.ticks[:count], self._forms[:count], self._ends[:count]
        copy._numbers, copy._known = self._numbers[: self._ends[count - 1] if count else 0], dict(self._known)
        return copy

    def followed_by(self, later: "Journal") -> "Journal":
        both = self.until(self.ticks[-1] if self.ticks else 0)
        places = [both._known.setdefault(form, len(both._known)) for form in later._known]
        both.ticks += later.ticks
        both._forms.extend(places[form] for form in later._forms)
        both._ends.extend(end + len(self._numbers) for end in later._ends)
        both._numbers += later._numbers
        return both
