"""The log of attaches and releases."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple, overload

KEPT = 100_000
CHUNK = 250


class Event(NamedTuple):
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]
    time: float
    kind: Literal["attach", "release"]
    a: str
    b: str
    contact: str
    angle: float
    point: tuple[float, float, float]  # world


Mark = tuple[tuple[tuple[Event, ...], ...], tuple[Event, ...]]


class EventLog(Sequence[Event]):
    """The last 100,000 events, oldest first. Full chunks never change, so snapshots share them."""

    def __init__(self) -> None:
        self._chunks: tuple[tuple[Event, ...], ...] = ()
        self._recent: list[Event] = []

    def append(
        self,
        time: float,
        kind: Literal["attach", "release"],
        a: str,
        b: str,
        contact: str,
        angle: float,
        point: tuple[float, float, float],
    ) -> None:
        if len(self._recent) == CHUNK:
            self._chunks, self._recent = (*self._chunks[-KEPT // CHUNK :], tuple(self._recent)), []
        self._recent.append(Event(self.total, time, kind, a, b, contact, angle, point))

    @property
    def total(self) -> int:
        """How many there have been, which is the next one's index."""
        last = self._recent or (self._chunks[-1] if self._chunks else ())
        return last[-1].index + 1 if last else 0

    def since(self, index: int) -> list[Event]:
        return self[max(len(self) - (self.total - index), 0) :]

    def mark(self) -> Mark:
        return self._chunks, tuple(self._recent)

    def go_to(self, mark: Mark = ((), ())) -> None:
        self._chunks, self._recent = mark[0], list(mark[1])

    def _stored(self) -> int:
        return CHUNK * len(self._chunks) + len(self._recent)

    def __len__(self) -> int:
        return min(self._stored(), KEPT)

    def __iter__(self) -> Iterator[Event]:
        return islice(chain(*self._chunks, tuple(self._recent)), self._stored() - len(self), None)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        places = range(self._stored() - len(self), self._stored())
        if isinstance(index, slice):
            return [self._at(place) for place in places[index]]
        return self._at(places[index])

    def _at(self, place: int) -> Event:
        chunk, within = divmod(place, CHUNK)
        return (self._chunks[chunk] if chunk < len(self._chunks) else self._recent)[within]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= 20 else f"<{len(self)} events>"
