"""The `[params]` table, whose values may use each other in any order."""

import graphlib
import re
from contextlib import suppress
from typing import Any

from ...base.errors import InputError
from ...base.names import shown
from ...expressions.parser import NAME, UNITS, names_in
from ..schema.reader import Reader, Values
from ..schema.tables import PARAM

_RESERVED = {"pi", "π", "and", "or", "not", "inf", "nan", *UNITS}


def read_params(reader: Reader, raw: Any) -> dict[str, Values]:
    """Reads the table, and leaves the values in `reader.params` for all later expressions."""
    items = dict(reader.named(raw, ("params",)))
    uses: dict[str, list[str]] = {}
    for name, item in items.items():
        if name == "t" or name.lower() in _RESERVED:
            reader.error(("params", name), f"{shown(name)} already has a meaning in expressions; choose another name")
        elif not re.fullmatch(NAME, name):
            reader.error(
                ("params", name), "a parameter's name has only letters, digits and _, and starts with no digit"
            )
        uses[name] = []
        if isinstance(value := _value(item), str):
            with suppress(InputError):  # reported when the value is read
                uses[name] = [used for used in names_in(value) if used in items]
    for name in _in_order(reader, uses):
        if name in items and name not in reader.broken_params:
            number = reader.read(PARAM.keys["value"], _value(items[name]), ("params", name))
            if number is None:
                reader.broken_params.add(name)
            else:
                reader.params[name] = number
    tables = {}
    for name in filter(reader.params.__contains__, items):
        values = tables[name] = reader.read(PARAM, items[name], ("params", name))
        if None not in (values["min"], values["max"]) and values["min"] >= values["max"]:
            reader.error(("params", name), "min must be below max")
    return tables


def _value(item: Any) -> Any:
    return item.get("value", 0.0) if isinstance(item, dict) else item


def _in_order(reader: Reader, uses: dict[str, list[str]]) -> list[str]:
    while True:
        try:
            return list(graphlib.TopologicalSorter(uses).static_order())
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            names = " uses ".join(circle if len(circle) < 8 else [*circle[:6], "...", circle[-1]])
            reader.error(("params", circle[0]), f"the parameter depends on itself: {names}")
            reader.broken_params.update(circle)
            uses = {name: used for name, used in uses.items() if name not in reader.broken_params}
