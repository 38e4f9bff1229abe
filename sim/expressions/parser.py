"""The arithmetic in which values are written, such as `3.14159/4`, `30 deg` or `0.5*sin(t)`.

Text is parsed once into postfix steps. Folding those with the values of names gives a number or a Formula.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from ..base import limits
from ..base.errors import InputError
from ..base.names import Names, shown
from ..base.text import PLAIN
from .bytecode import Formula, Op


class Test(Enum):
    """An operation of a condition. It takes two values, and gives 1 for true or 0 for false."""

    BELOW = "<"
    AT_MOST = "<="
    ABOVE = ">"
    AT_LEAST = ">="
    EQUAL = "=="
    UNEQUAL = "!="
    AND = "&&"
    OR = "||"


Step = float | str | Op | Test  # push a number, push a name's value, or operate
DEGREE = math.pi / 180
CONSTANTS = {"pi": math.pi, "π": math.pi, "tau": math.tau, "e": math.e}
UNITS = {"deg": DEGREE, "degree": DEGREE, "degrees": DEGREE, "°": DEGREE, "rad": 1.0, "radian": 1.0, "radians": 1.0}
DECIMAL_COMMA = "if that is a decimal comma, write a point instead"

BINARY: dict[Op, Callable[[float, float], float]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.truediv,
    Op.POWER: math.pow,
    Op.MOD: operator.mod,
    Op.ATAN2: math.atan2,
    Op.HYPOT: math.hypot,
    Op.MIN: min,
    Op.MAX: max,
}
UNARY: dict[Op, Callable[[float], float]] = {
    Op.NEGATE: operator.neg,
    Op.ABS: abs,
    Op.SIGN: lambda x: (x > 0) - (x < 0),
    **{op: getattr(math, op.name.lower()) for op in Op if op > Op.NEGATE and op not in (Op.ABS, Op.SIGN)},
}
TESTS: dict[Test, Callable[[Any, Any], Any]] = {  # these work on arrays too. A comparison with NaN is false
    Test.BELOW: operator.lt,
    Test.AT_MOST: operator.le,
    Test.ABOVE: operator.gt,
    Test.AT_LEAST: operator.ge,
    Test.EQUAL: operator.eq,
    Test.UNEQUAL: lambda a, b: (a < b) | (a > b),
    Test.AND: lambda a, b: (a == 1) & (b == 1),
    Test.OR: lambda a, b: (a == 1) | (b == 1),
}
FUNCTIONS = {op.name.lower(): op for op in Op if op >= Op.MOD and op is not Op.NEGATE} | {"pow": Op.POWER, "ln": Op.LOG}

_SYMBOLS = PLAIN | str.maketrans("×·⋅∗÷∕⁄º˚", "****///°°")
_PRODUCTS = {"*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.MOD}
NUMBER = r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
NAME = r"[^\s\x00-@\[-^`{-\x7f°≤≥][^\s\x00-/:-@\[-^`{-\x7f°≤≥]*"  # letters of any script, _ and then digits too


class Token(NamedTuple):
    kind: str  # "number", "name", "symbol" or "end"
    text: str
    start: int


class Parser:
    """Recursive descent, from the loosest binding to the tightest. Each method appends its steps."""

    pattern = re.compile(rf"{NUMBER}|(?P<name>{NAME})|(?P<symbol>\*\*|\S)")

    def __init__(self, text: str) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(f"the expression is longer than the limit of {limits.EXPRESSION_LENGTH} characters")
        self.text = text.translate(_SYMBOLS)
        self.tokens = [Token(m.lastgroup or "", m.group(), m.start()) for m in self.pattern.finditer(self.text)]
        self.tokens.append(Token("end", "", len(text)))
        self.index = 0
        self.depth = 0
        self.steps: list[Step] = []

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, *texts: str) -> str | None:
        text = self.next.text.lower()
        if text not in texts:
            return None
        self.index += 1
        return text

    def fail(self, expected: str) -> NoReturn:
        token, whole = self.next, shown(self.text.strip())
        if token.kind == "end":
            raise InputError(f"{whole} ends where {expected} should follow" if self.index else "the value is empty")
        hint = ""
        if token.text == ",":
            hint = f"; {DECIMAL_COMMA}"
        elif token.kind == "name" and self.tokens[self.index - 1].kind == "number":
            hint = "; a product needs *, and values are in SI units, with deg and rad as the only suffixes"
        raise InputError(f"expected {expected} in {whole}, but found {shown(token.text)}{hint}")

    def parse(self) -> tuple[Step, ...]:
        self.whole()
        if self.next.kind != "end":
            self.fail("an operator")
        return tuple(self.steps)

    def whole(self) -> None:
        """All of the text, or all that stands in a pair of brackets."""
        self.sum()

    def sum(self) -> None:
        self.product()
        while sign := self.take("+", "-"):
            self.product()
            self.steps.append(Op.ADD if sign == "+" else Op.SUBTRACT)

    def product(self) -> None:
        start = self.next.start
        self.signed()
        while symbol := self.take(*_PRODUCTS):
            self.signed(None if symbol == "*" else start)
            self.steps.append(_PRODUCTS[symbol])

    def signed(self, outer: int | None = None) -> None:
        """A factor. As a divisor or an exponent, `outer` is where the whole quotient or power starts in the text.

        A `deg` there is refused, since `1/2 deg` could mean `(1/2) deg` or `1/(2 deg)`.
        """
        self.depth += 1
        if self.depth > limits.EXPRESSION_DEPTH:
            raise InputError(f"the expression is nested deeper than the limit of {limits.EXPRESSION_DEPTH}")
        start = self.next.start
        if sign := self.take("+", "-"):
            self.signed(outer)
            if sign == "-":
                self.steps.append(Op.NEGATE)
        else:
            self.atom()
            self.unit(outer)
            if self.take("^", "**"):
                self.signed(start if outer is None else outer)
                self.steps.append(Op.POWER)
        self.depth -= 1

    def unit(self, outer: int | None) -> None:
        suffix = self.next
        if not self.take(*UNITS) or UNITS[suffix.text.lower()] == 1.0:
            return
        if outer is not None:
            before = self.text[outer : suffix.start].strip()
            raise InputError(
                f"{shown(before + ' ' + suffix.text)} is ambiguous; write ({before}) {suffix.text}, "
                f"or put the last number and its {suffix.text} in brackets"
            )
        self.steps += [DEGREE, Op.MULTIPLY]

    def atom(self) -> None:
        token = self.next
        if self.take("("):
            self.whole()
            self.close()
        elif token.kind == "number":
            self.index += 1
            if math.isinf(float(token.text)):
                raise InputError(f"the number {shown(token.text)} is too large")
            self.steps.append(float(token.text))
        elif token.kind == "name":
            self.index += 1
            if self.take("("):
                self.call(token)
            else:
                self.steps.append(token.text)
        else:
            self.fail("a number")

    def call(self, name: Token) -> None:
        op = FUNCTIONS[Names("function", FUNCTIONS).find(name.text.lower())]
        self.sum()
        commas = []
        while self.take(","):
            comma = self.tokens[self.index - 1].start
            commas.append(re.fullmatch(r"\d,\d", self.text[comma - 1 : comma + 2]) is not None)
            self.sum()
            self.steps.append(op)
        self.close()
        count = 2 if op in BINARY else 1
        many = op in (Op.MIN, Op.MAX, Op.HYPOT) and len(set(commas)) == 1  # but not `max(1,5, 2)`
        if len(commas) + 1 != count and not many:
            hint = f"; {DECIMAL_COMMA}" if any(commas) else ""
            raise InputError(f"{name.text} takes {'one value' if count == 1 else 'two values'}{hint}")
        if not commas:
            self.steps.append(op)

    def close(self) -> None:
        if not self.take(")"):
            self.fail("')'")


@lru_cache(maxsize=4096)
def parse(text: str) -> tuple[Step, ...]:
    return Parser(text).parse()


def names_in(text: str) -> list[str]:
    return [step for step in parse(text) if isinstance(step, str)]


def operate(op: Op, *values: float) -> float:
    """The result, which is finite, or an InputError that says why there is none."""
    try:
        result = float(BINARY[op](*values) if op in BINARY else UNARY[op](*values))
    except ZeroDivisionError:
        raise InputError("division by zero") from None
    except OverflowError:
        result = math.inf
    except ValueError:
        if op is Op.POWER and values[0] == 0:
            raise InputError("division by zero (a negative power of 0)") from None
        raise InputError(f"{op.name.lower()}({', '.join(f'{x:g}' for x in values)}) has no real value") from None
    if not math.isfinite(result):
        raise InputError("the value is too large")
    return result


def value_of(name: str, params: Mapping[str, float]) -> float:
    if name in params:
        return params[name]
    if name.lower() in CONSTANTS:
        return CONSTANTS[name.lower()]
    if name == "t":
        raise InputError("the time t cannot be used here")
    if name.lower() in ("nan", "inf", "infinity"):
        raise InputError(f"expected a finite number, not {name}")
    if name.lower() in FUNCTIONS:
        raise InputError(f"{name} needs brackets, as in {name}(1)")
    raise InputError(Names("name", [*params, "pi"]).unknown(name))


def evaluate(text: str, params: Mapping[str, float] | None = None) -> float:
    """The value of an expression, which may use the names in `params`."""
    return work_out(parse(text), lambda name: value_of(name, params or {}))


def work_out(steps: Iterable[Any], read: Callable[[Any], Any], operate: Callable[..., Any] = operate) -> Any:
    """Evaluates postfix steps. `read` gives the value of each step that is neither a number nor an operation."""
    stack: list[Any] = []
    for step in steps:
        if isinstance(step, Op):
            count = 2 if step in BINARY else 1
            stack[-count:] = [operate(step, *stack[-count:])]
        elif isinstance(step, Test):
            stack[-2:] = [1.0 * TESTS[step](*stack[-2:])]
        else:
            stack.append(step if isinstance(step, float) else read(step))
    return stack[0]


def formula(text: str, params: Mapping[str, float] | None = None) -> Formula:
    """An expression that may use the time `t`. Every part that does not is worked out here, once."""
    code: list[tuple[Op, float]] = []
    for step in parse(text):
        if step == "t":
            code.append((Op.TIME, 0.0))
        elif isinstance(step, Op):
            count = 2 if step in BINARY else 1
            if all(op is Op.NUMBER for op, _ in code[-count:]):
                code[-count:] = [(Op.NUMBER, operate(step, *(number for _, number in code[-count:])))]
            else:
                code.append((step, 0.0))
        else:
            code.append((Op.NUMBER, work_out([step], lambda name: value_of(name, params or {}))))
    result = Formula(tuple(code))
    try:
        value_at(result, 0.0)
    except InputError as error:
        raise InputError(f"{error.cause} at t = 0") from None
    return result


def value_at(formula: Formula, time: float) -> float:
    steps = (number if op is Op.NUMBER else "t" if op is Op.TIME else op for op, number in formula.code)
    return work_out(steps, lambda _: time)


def number_text(value: float, like: str = "") -> str:
    """The shortest text that reads back as exactly `value`; in degrees if `like` ends in them and they can be exact."""
    suffix = re.search(r"(?<=[\d.)\s])\s*(?:deg(?:rees?)?|[°º˚])$", like.strip(), re.IGNORECASE)
    if suffix and abs(value) < limits.MAGNITUDE:
        degrees = value / DEGREE
        rounded = (float(f"{degrees:.{digits}g}") for digits in range(1, 18))
        for guess in (*rounded, math.nextafter(degrees, math.inf), math.nextafter(degrees, -math.inf)):
            if guess * DEGREE == value:
                return number_text(guess) + suffix.group()
    return repr(value).removesuffix(".0")
