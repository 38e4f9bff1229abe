"""The syntax of quantities and of conditions on them, such as `Leg.z.max - 1` and `t > 3 or Leg.z < 0.1`."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..base.errors import InputError
from ..base.names import shown
from ..base.text import DOUBLE_QUOTES, SINGLE_QUOTES
from .parser import NAME, NUMBER, Parser, Step, Test

ENDINGS = ("change", "min", "max", "mean")

_COMPARISONS = {test.value: test for test in Test if test not in (Test.AND, Test.OR)}
_COMPARISONS |= {"≤": Test.AT_MOST, "≥": Test.AT_LEAST}
_QUOTES = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(SINGLE_QUOTES, "'"))
_PART = rf"""(?:"[^"]*"|'[^']*'|{NAME})"""


class _QuantityParser(Parser):
    """Adds comparisons and logic to the arithmetic, and names with dots, quotes and indices."""

    pattern = re.compile(
        rf"{NUMBER}|(?P<name>{_PART}(?:\.(?:{_PART}|[0-9]\w*)|\[[0-9]+\])*)|(?P<symbol>\*\*|[<>=!]=|&&|\|\||\S)"
    )

    def need_test(self) -> None:
        """What was just read must be true or false, and not a number."""
        if not isinstance(self.steps[-1], Test):
            raise InputError(f"{shown(self.text)} needs a comparison, as in t > 3 or Leg.z < 0.1")

    def whole(self) -> None:
        self.joined(lambda: self.joined(self.negation, "and", Test.AND), "or", Test.OR)

    def joined(self, read: Callable[[], None], word: str, test: Test) -> None:
        read()
        while self.take(word, test.value):
            self.need_test()
            read()
            self.need_test()
            self.steps.append(test)

    def negation(self) -> None:
        count = 0
        while self.take("not"):
            count += 1
        self.sum()
        if symbol := self.take(*_COMPARISONS):
            self.sum()
            self.steps.append(_COMPARISONS[symbol])
            if self.take(*_COMPARISONS):
                raise InputError(f"{shown(self.text)} chains comparisons; join them with 'and'")
        for _ in range(count):
            self.need_test()
            self.steps += [0.0, Test.EQUAL]


@lru_cache(maxsize=1024)
def parse_quantity(text: str, condition: bool = False) -> tuple[Step, ...]:
    """Postfix steps, in which each name is still text. A `condition` must be true or false."""
    parser = _QuantityParser(text.translate(_QUOTES))
    steps = parser.parse()
    if condition:
        parser.need_test()
    return steps


def with_names(text: str, change: Callable[[str], str]) -> str:
    """A quantity or a condition with `change` applied to each of its names, and all else as it was."""
    parser = _QuantityParser(text.translate(_QUOTES))
    names = {step for step in parser.parse() if isinstance(step, str)}
    for token, following in reversed(list(zip(parser.tokens, parser.tokens[1:], strict=False))):
        if token.text in names and following.text != "(" and (new := change(token.text)) != token.text:
            text = text[: token.start] + new + text[token.start + len(token.text) :]
    return text


def split_ending(name: str) -> tuple[str, str]:
    """`Leg.z.max` gives `Leg.z` and `max`. A name without one of the ENDINGS gives itself and ""."""
    stem, _, ending = name.rpartition(".")
    return (stem, ending.lower()) if stem and ending.lower() in ENDINGS else (name, "")


def unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] and name[0] in "\"'" else name
