"""Conditions on the time and on where bodies are, such as `t > 3 or Leg.z < 0.1`."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..base.names import Names, shown
from ..base.text import DOUBLE_QUOTES, SINGLE_QUOTES
from .bytecode import Op
from .parser import BINARY, NAME, NUMBER, Parser, Step, operate, value_of

# A test stands among the postfix steps under its symbol, which no name can be.
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "≤": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "≥": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_TESTS: dict[str, Callable[[float, float], bool]] = {
    **_COMPARISONS,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
}
_QUOTES = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(SINGLE_QUOTES, "'"))


class _Coordinate(NamedTuple):
    body: str
    axis: int


class _ConditionParser(Parser):
    pattern = re.compile(
        rf"""{NUMBER}|(?P<name>(?:"[^"]*"|'[^']*'|{NAME})(?:\.(?:{NAME}|[0-9]\w*))*)|(?P<symbol>\*\*|[<>=!]=|&&|\|\||\S)"""
    )

    @property
    def tested(self) -> bool:
        """Whether what was just read is true or false, and not a number."""
        return self.steps[-1] in _TESTS

    def need_test(self) -> None:
        if not self.tested:
            raise InputError(f"{shown(self.text)} needs a comparison, as in t > 3 or Leg.z < 0.1")

    def whole(self) -> None:
        self.joined(lambda: self.joined(self.negation, "and", "&&"), "or", "||")

    def joined(self, read: Callable[[], None], word: str, symbol: str) -> None:
        read()
        while self.take(word, symbol):
            self.need_test()
            read()
            self.need_test()
            self.steps.append(symbol)

    def negation(self) -> None:
        count = 0
        while self.take("not"):
            count += 1
        self.sum()
        if symbol := self.take(*_COMPARISONS):
            self.sum()
            self.steps.append(symbol)
            if self.take(*_COMPARISONS):
                raise InputError(f"{shown(self.text)} chains comparisons; join them with 'and'")
        for _ in range(count):
            self.need_test()
            self.steps += [0.0, "=="]


@dataclass(frozen=True)
class Condition:
    text: str
    _steps: tuple[float | str | Op | _Coordinate, ...]

    def holds(self, time: float, position_of: Callable[[str], Sequence[float]]) -> bool:
        """Whether it is true now. While its arithmetic has no value, such as `1/t` at the start, it is not."""

        def read(name: Any) -> float:
            return time if name == "t" else float(position_of(name.body)[name.axis])

        try:
            return bool(work_out(self._steps, read))
        except InputError:
            return False


def parse_steps(text: str, test: bool) -> tuple[Step, ...]:
    """The postfix steps of a condition, or of a number, in which names may have dots."""
    parser = _ConditionParser(text.translate(_QUOTES))
    steps = parser.parse()
    if test:
        parser.need_test()
    return steps


def is_name(step: object) -> bool:
    return not isinstance(step, float | Op) and step not in _TESTS


def work_out(steps: Iterable[Any], read: Callable[[Any], float]) -> float:
    """The value of postfix steps, in which `read` gives that of each name."""
    stack: list[float] = []
    for step in steps:
        if isinstance(step, Op):
            count = 2 if step in BINARY else 1
            stack[-count:] = [operate(step, *stack[-count:])]
        elif step in _TESTS:
            stack[-2:] = [_TESTS[step](*stack[-2:])]
        else:
            stack.append(step if isinstance(step, float) else read(step))
    return stack[0]


def parse_condition(text: str, bodies: Iterable[str], params: Mapping[str, float] | None = None) -> Condition:
    parsed = parse_steps(text, test=True)
    names = Names("body", bodies)
    steps: list[float | str | Op | _Coordinate] = []
    for step in parsed:
        if isinstance(step, Op):
            count = 2 if step in BINARY else 1
            known = [value for value in steps[-count:] if isinstance(value, float)]
            if len(known) == count or (step in (Op.DIVIDE, Op.MOD) and isinstance(steps[-1], float)):
                operate(step, *[1.0, *known][-count:])  # refuses what can never have a value
            steps.append(step)
        elif not isinstance(step, str) or step in _TESTS or step == "t":
            steps.append(step)
        elif "." in step or step[0] in "\"'":
            body, _, axis = step.rpartition(".")
            if not body or axis.lower() not in ("x", "y", "z"):
                raise InputError(f"{shown(step)} should end in .x, .y or .z")
            steps.append(_Coordinate(names.find(body[1:-1] if body[0] in "\"'" else body), "xyz".index(axis.lower())))
        else:
            steps.append(value_of(step, params or {}))
    return Condition(text, tuple(steps))
