"""Edits in the order in which they were made, packed tightly, since a controller makes thousands a second."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from .edits import Edit, Record, SetBody, SetJoints, Tug

Form = tuple[Any, ...]  # an edit's class, and those of its fields that are the same from one such edit to the next


def _split(edit: Edit) -> tuple[Form, Sequence[float]]:
    if type(edit) is SetJoints or type(edit) is SetBody:
        return (type(edit), edit[0], edit[1]), edit[2]
    if isinstance(edit, Record):
        return (Record, edit.name), (edit.value,)
    if isinstance(edit, Tug):
        return (Tug, edit.body), (*edit.point, *edit.target, edit.stiffness, edit.damping)
    return (type(edit), *edit), ()


def _joined(form: Form, numbers: Sequence[Any]) -> Edit:
    kind: Any = form[0]
    fields, numbers_follow = form[1:], form[0] in (SetJoints, SetBody)
    if kind is Record:
        return Record(fields[0], numbers[0])
    if kind is Tug:
        return Tug(fields[0], tuple(numbers[:3]), tuple(numbers[3:6]), *numbers[6:])
    return kind(*fields, tuple(numbers)) if numbers_follow else kind(*fields)


class EditLog:
    """Each edit has a tick: 2n if it was made after n steps, or 2n + 1 if a controller made it for the next step."""

    def __init__(self) -> None:
        self.ticks = array("q")
        self._forms, self._ends, self._numbers = array("I"), array("I"), array("d")
        self._known: dict[Form, int] = {}

    @property
    def nbytes(self) -> int:
        """Including the sixteenth by which Python over-allocates an array."""
        return 600 + 17 * len(self.ticks) + 17 * len(self._numbers) // 2 + 250 * len(self._known)

    def append(self, tick: int, edit: Edit) -> None:
        form, numbers = _split(edit)
        self.ticks.append(tick)
        self._forms.append(self._known.setdefault(form, len(self._known)))
        self._numbers.fromlist([*numbers])  # twice as quick as extend
        self._ends.append(len(self._numbers))

    def entries(self, first: int, end: int) -> Iterator[tuple[int, Edit]]:
        forms = list(self._known)
        for index in range(first, end):
            numbers = self._numbers[self._ends[index - 1] if index else 0 : self._ends[index]]
            yield self.ticks[index], _joined(forms[self._forms[index]], numbers)

    def between(self, after: int, until: int) -> Iterator[tuple[int, Edit]]:
        return self.entries(bisect_right(self.ticks, after), bisect_right(self.ticks, until))

    def first(self, count: int) -> "EditLog":
        """A copy of that many edits."""
        copy = EditLog()
        copy.ticks, copy._forms, copy._ends = self.ticks[:count], self._forms[:count], self._ends[:count]
        copy._numbers = self._numbers[: self._ends[count - 1] if count else 0]
        copy._known = dict(islice(self._known.items(), max(copy._forms, default=-1) + 1))
        return copy

    def until(self, tick: int) -> "EditLog":
        return self.first(bisect_right(self.ticks, tick))

    def followed_by(self, later: "EditLog") -> "EditLog":
        both = self.first(len(self.ticks))
        places = [both._known.setdefault(form, len(both._known)) for form in later._known]
        both.ticks += later.ticks
        both._forms.extend(places[form] for form in later._forms)
        both._ends.extend(end + len(self._numbers) for end in later._ends)
        both._numbers += later._numbers
        return both
