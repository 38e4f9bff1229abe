"""Carrying a module's variables over to another module that has run the same source."""

import io
import pickle
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any


def pack_globals(module: ModuleType, package: str) -> tuple[bytes, list[Any]]:
    """The variables that can be pickled, and the instances of `package`'s classes that they refer to.

    Those instances are left for the caller to copy or to share. The module's own classes and functions are packed by
    name, so that they come back as those of the other module.
    """
    variables = {}
    for name, value in vars(module).items():
        if not name.startswith("__"):
            with suppress(Exception):  # an open file, a module or a closure: the other module keeps its own
                _Packer(module, package).dump(value)
                variables[name] = value
    packer = _Packer(module, package)
    packer.dump(variables)  # all in one, so that two names for one list stay so
    return packer.stream.getvalue(), packer.outside


def unpack_globals(module: ModuleType, variables: bytes, outside: list[Any]) -> None:
    vars(module).update(_Unpacker(variables, module, outside).load())


def _member(module: ModuleType, qualified_name: str) -> Any:
    found: Any = module
    for name in qualified_name.split("."):
        found = getattr(found, name)
    return found


class _Packer(pickle.Pickler):
    def __init__(self, module: ModuleType, package: str) -> None:
        self.stream = io.BytesIO()
        super().__init__(self.stream)
        self.module, self.package = module, package
        self.outside: list[Any] = []

    def persistent_id(self, obj: Any) -> str | int | None:
        if isinstance(obj, type | FunctionType) and obj.__module__ == self.module.__name__:
            if _member(self.module, obj.__qualname__) is not obj:
                raise pickle.PicklingError(f"{obj.__qualname__} cannot be found by its name")
            return obj.__qualname__
        if type(obj).__module__.startswith(self.package + "."):
            self.outside.append(obj)
            return len(self.outside) - 1
        return None


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, module: ModuleType, outside: list[Any]) -> None:
        super().__init__(io.BytesIO(data))
        self.module, self.outside = module, outside

    def persistent_load(self, pid: Any) -> Any:
        return _member(self.module, pid) if isinstance(pid, str) else self.outside[pid]
