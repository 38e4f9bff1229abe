"""Evaluating a quantity's arithmetic, at one instant or at many. NaN stands for "no value"."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..spatial.rotations import Array
from .bytecode import Op
from .parser import operate, work_out

_NUMPY_NAMES = {Op.MIN: "minimum", Op.MAX: "maximum", Op.NEGATE: "negative"}
_NUMPY_NAMES |= {op: "arc" + op.name.lower()[1:] for op in (Op.ASIN, Op.ACOS, Op.ATAN, Op.ATAN2)}


def number(steps: Iterable[Any], read: Callable[[Any], float]) -> float:
    """If any operation fails, as a division by zero does, the whole has no value."""
    failed = False

    def operate_on_numbers(op: Op, *values: float) -> float:
        nonlocal failed
        try:
            return math.nan if any(map(math.isnan, values)) else operate(op, *values)
        except InputError:
            failed = True
            return math.nan

    value = work_out(steps, read, operate_on_numbers)
    return math.nan if failed else value


def numbers(steps: Iterable[Any], read: Callable[[Any], Array], count: int) -> Array:
    """The same for `count` instants at once."""
    failed = np.zeros(count, bool)

    def operate_on_arrays(op: Op, *values: Array) -> Array:
        missing = np.isnan(values[0]) | np.isnan(values[-1])
        result = getattr(np, _NUMPY_NAMES.get(op) or op.name.lower())(*values)
        failed[:] |= ~(np.isfinite(result) | missing)
        return np.where(missing, math.nan, result)

    with np.errstate(all="ignore"):
        values = work_out(steps, read, operate_on_arrays)
    return np.where(failed, math.nan, values)
