"""A copy of the state, field by field as `State` declares it."""

import ctypes
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dynamics.state import COUNTS, State
from ..native.layout import dtype_of, element_of, fields_of, size_of

_FIELDS = {name: field for name, field in fields_of(State).items() if name not in COUNTS.values()}
_ROWS = {name: element_of(field.kind) or field.kind for name, field in _FIELDS.items()}
_ROW_BYTES = {name: size_of(kind) for name, kind in _ROWS.items()}
_WORDS = ctypes.c_int64 * (size_of(State) // 8)
# For each field: the word that holds its address and the one that holds its count of rows; None if it is in place.
_PLACES = [
    (name, field.offset, (fields_of(State)[COUNTS[name]].offset if name in COUNTS else field.offset + 8) // 8)
    if element_of(field.kind)
    else (name, field.offset, None)
    for name, field in _FIELDS.items()
]


def _memory(state: State) -> list[tuple[str, int, int]]:
    """The name, address and size of each part."""
    start = state.address
    words = _WORDS.from_address(start)[:]
    return [
        (name, start + offset, _ROW_BYTES[name])
        if count is None
        else (name, words[offset // 8], words[count] * _ROW_BYTES[name])
        for name, offset, count in _PLACES
    ]


@dataclass(frozen=True)
class SavedState:
    parts: dict[str, bytes]

    @staticmethod
    def of(state: State) -> "SavedState":
        return SavedState({name: ctypes.string_at(address, size) for name, address, size in _memory(state)})

    def load_into(self, state: State) -> None:
        """Its counted tables must have room. A table whose length an edit has changed starts afresh, as zeros."""
        for name, count in COUNTS.items():
            setattr(state, count, self.count(name))
        for name, address, size in _memory(state):
            if len(self.parts[name]) == size:
                ctypes.memmove(address, self.parts[name], size)
            else:
                ctypes.memset(address, 0, size)

    def count(self, name: str) -> int:
        return len(self.parts[name]) // _ROW_BYTES[name]

    def rows(self, name: str) -> NDArray[Any]:
        """A copy of one table of Structs."""
        return np.frombuffer(bytearray(self.parts[name]), dtype_of(_ROWS[name]))

    def with_parts(self, **parts: bytes) -> "SavedState":
        return replace(self, parts=self.parts | parts)

    @property
    def steps(self) -> int:
        return int(self.rows("clock")["steps"][0])

    @property
    def nbytes(self) -> int:
        return sum(len(part) + 100 for part in self.parts.values())


def clear(state: State) -> None:
    state.pair_count = state.point_count = 0
    for _, address, size in _memory(state):
        ctypes.memset(address, 0, size)


def copy_into(target: NDArray[Any], records: NDArray[Any]) -> None:
    """Byte for byte. numpy would go field by field, and leave the padding undefined."""
    target[: len(records)].view(np.uint8)[:] = records.view(np.uint8)
