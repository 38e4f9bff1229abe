"""Pickling a contact model's class when another process could not import it by name.

That is so for a model from a plugin file, from the main script, or from inside a function. Its code travels by value,
so the receiver gets the same model even if the file has since changed or gone.
"""

import pickle
import sys
import uuid
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from .model import ContactModel

Model = type[ContactModel]

# Each class gets a key when it is first pickled, so that a process unpickles it once and then reuses it.
_keys: WeakKeyDictionary[Model, str] = WeakKeyDictionary()
_models: WeakValueDictionary[str, Model] = WeakValueDictionary()


def picklable(model: Model) -> Any:
    """An object that can be pickled or deep-copied in place of the class, and comes back as the class."""
    module = None if model.__module__ == "__main__" else sys.modules.get(model.__module__)
    return model if getattr(module, model.__qualname__, None) is model else _ByValue(model)


class _ByValue:
    def __init__(self, model: Model) -> None:
        self.model = model

    def __deepcopy__(self, memo: dict[int, Any]) -> Model:
        return self.model

    def __reduce__(self) -> tuple[Any, ...]:
        from numba import cloudpickle  # unlike the package of that name, it keeps the code's file names for tracebacks

        key = _keys.setdefault(self.model, uuid.uuid4().hex)
        _models[key] = self.model
        return _restore, (key, cloudpickle.dumps(self.model))


def _restore(key: str, code: bytes) -> Model:
    model = _models.get(key)
    if model is None:
        model = _models[key] = pickle.loads(code)
        _keys[model] = key
    return model
