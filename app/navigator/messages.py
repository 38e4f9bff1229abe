"""Reads a navigator message, such as `grab(Foot move)`, into a name and checked arguments."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...sim.base.errors import InputError
from ...sim.base.names import Names
from ...sim.base.text import DOUBLE_QUOTES, PLAIN

FOOT = 0.3048  # m
MODES = ("grab", "teleport", "move", "follow")
EVENTS = ("grab", "drop", "arrived")
LONGEST = 1000  # characters in a message; it also bounds how deep `when` can nest
LARGEST = 1e9  # of any number, so that sums and squares stay finite

# Each argument's kind. One that ends in "?" may be left out.
SIGNATURES: dict[str, tuple[str, ...]] = {
    "grab": ("node", "mode?"),
    "drop": ("node?",),
    "toggle": ("node",),
    "mode": ("mode?",),
    "distanceEasin": ("distance",),
    "headingEasin": ("degrees",),
    "headingDistance": ("distance",),
    "override": ("bool?",),
    "speed": ("distance",),
    "rotSpeed": ("degrees",),
    "teleport": ("x", "y", "z"),
    "when": ("event", "message"),
    "reset": (),
}

_PASTED = PLAIN | str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"'))
_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|([^\s,"()]+)|([^\s,])')
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(\D*)", re.IGNORECASE | re.ASCII)
_METRES = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001, "ft": FOOT}
_DEGREES = {"": 1.0, "deg": 1.0, "°": 1.0, "rad": 180 / math.pi}
_BOOLEANS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


class Message(NamedTuple):
    name: str  # a key of SIGNATURES
    arguments: tuple[Any, ...]  # metres and degrees; the second of `when` is a Message


def quoted(node: str) -> str:
    """`node` as it must be written in a message."""
    return '"' + node.replace("\\", "\\\\").replace('"', '\\"') + '"'


def parse(text: str, find_node: Callable[[str], str]) -> Message:
    if len(text) > LONGEST:
        raise InputError(f"a navigator message has at most {LONGEST} characters")
    parts = re.fullmatch(r"(\w+)(.*)", _plain(text).strip().removesuffix(";"), re.DOTALL)
    if parts is None:
        raise InputError("a navigator message starts with its name, as in grab(Foot move)")
    name = Names("navigator message", SIGNATURES).find(parts[1])
    rest = parts[2].strip()
    if rest.startswith("("):
        if not rest.endswith(")"):
            raise InputError(f"{name}( lacks its closing bracket")
        rest = rest[1:-1].strip()
    if name == "when":
        rule = re.fullmatch(r"(\w+)[\s,]+(.+)", rest, re.DOTALL)
        if rule is None:
            raise InputError(_usage(name))
        return Message(name, (Names("event", EVENTS).find(rule[1]), parse(rule[2], find_node)))
    kinds = SIGNATURES[name]
    words = _words(rest, numbers=bool({"distance", "degrees", "x"} & set(kinds)))
    comma = "; decimals take a point, not a comma" if re.search(r"\d,\d", rest) else ""
    mixed = comma and name == "teleport" and re.search(r"\d\s+[-+.\d]", rest)  # 1,5 2 is not three numbers
    if mixed or not sum(not kind.endswith("?") for kind in kinds) <= len(words) <= len(kinds):
        raise InputError(_usage(name) + comma)
    values = tuple(_argument(kind.rstrip("?"), word, find_node) for kind, word in zip(kinds, words, strict=False))
    if name in ("speed", "rotSpeed") and values[0] < 1 / LARGEST:
        raise InputError(f"{name} must be above 0")
    return Message(name, values)


def _plain(text: str) -> str:
    """With pasted quotes, spaces and minus signs made plain, except in a name that is already in plain quotes."""
    return re.sub(r"""("(?:[^"\\]|\\.)*")|.""", lambda found: found[1] or found[0].translate(_PASTED), text)


def _usage(name: str) -> str:
    kinds = " ".join(f"[{kind[:-1]}]" if kind.endswith("?") else kind for kind in SIGNATURES[name])
    return f"write it as {name}({kinds})" if kinds else f"{name} takes no arguments"


def _words(text: str, numbers: bool) -> list[str]:
    """Splits at spaces and commas. Among numbers, a unit joins the word before it."""
    words: list[str] = []
    for match in _WORD.finditer(text):
        in_quotes, bare, stray = match.groups()
        if stray:
            raise InputError(f"unexpected {stray} in a navigator message; a name with odd characters goes in quotes")
        if bare is None:
            words.append(re.sub(r"\\(.)", r"\1", in_quotes))
        elif numbers and words and bare.lower() in _METRES | _DEGREES:
            words[-1] += bare
        else:
            words.append(bare)
    return words


def _argument(kind: str, word: str, find_node: Callable[[str], str]) -> Any:
    if kind == "node":
        return find_node(word)
    if kind == "mode":
        return Names("mode", MODES).find(word)
    if kind == "bool":
        return _BOOLEANS[Names("boolean", _BOOLEANS).find(word)]
    units = _DEGREES if kind == "degrees" else _METRES
    number = _NUMBER.fullmatch(word)
    if number is None or number[2].lower() not in units:
        raise InputError(f"expected a number, alone or with {', '.join(filter(None, units))}; found {word}")
    value = float(number[1]) * units[number[2].lower()]
    if abs(value) > LARGEST:
        raise InputError(f"{word} is too large")
    if value < 0 and kind in ("distance", "degrees"):
        raise InputError(f"{word} must not be negative")
    return value
