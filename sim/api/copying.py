"""Copying and pickling what a script has attached to a simulation: its own attributes, and its functions."""

import copy
import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, ClassVar, Generic, Self, TypeVar

Value = TypeVar("Value")
_PACKAGE = __name__.rpartition(".")[0] + "."


class replaceable(Generic[Value]):
    """A read-only property, except that a script may set an attribute of its own by the same name."""

    def __init__(self, read: Callable[[Any], Value]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        return self if instance is None else self._read(instance)  # pyright: ignore[reportReturnType]


class Extensible:
    """A script may set attributes of its own. A deep copy copies them, and shares those that cannot be copied."""

    _shared: ClassVar[tuple[str, ...]] = ()  # attributes that never change, and are not worth copying

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        for name, value in vars(self).items():
            vars(twin)[name] = value if name in self._shared else _copied_or_shared(value, memo)
        return twin


def _copied_or_shared(value: Any, memo: dict[int, Any]) -> Any:
    if type(value).__module__.startswith(_PACKAGE):
        return copy.deepcopy(value, memo)
    count = len(memo)
    try:
        return copy.deepcopy(value, memo)
    except (TypeError, copy.Error, pickle.PicklingError):
        for half_made in list(memo)[count:]:
            del memo[half_made]
        return value


def picklable(function: Any) -> Any:
    """Stands in for a function that another process could not import by name, and is unpickled as it."""
    if not isinstance(function, FunctionType):
        return function
    module = None if function.__module__ == "__main__" else sys.modules.get(function.__module__)
    return function if getattr(module, function.__qualname__, None) is function else _ByValue(function)


class _ByValue:
    """Any simulation or handle that the function refers to is left to the surrounding pickle, and so to the copy."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function

    def __reduce__(self) -> tuple[Any, ...]:
        from numba import cloudpickle

        stream, outside = io.BytesIO(), []

        class Packer(cloudpickle.CloudPickler):
            def persistent_id(self, obj: Any) -> int | None:
                if not type(obj).__module__.startswith(_PACKAGE):
                    return None
                outside.append(obj)
                return len(outside) - 1

        Packer(stream).dump(self.function)
        return _unpacked, (stream.getvalue(), outside)


def _unpacked(code: bytes, outside: list[Any]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, pid: Any) -> Any:
            return outside[pid]

    return Unpacker(io.BytesIO(code)).load()
