"""From the `[cables]` tables to Cables."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...base import limits
from ...base.names import Names, shown
from ...spatial.poses import placed
from ..description import Body, Cable, CablePoint
from ..schema import tables
from ..schema.reader import Reader, Values
from .incremental import Builder

SLACK = 1e-6  # of its length: a rigid cable that starts this much off is taken to start at its length


def build_cables(builder: Builder, raw: Any, bodies: Sequence[Body]) -> tuple[dict[str, Values], tuple[Cable, ...]]:
    """Also fills in each `length` that is left out."""
    values = builder.read(tables.SCENE.keys["cables"], {} if raw is None else raw, ("cables",))
    by_name = {body.name: body for body in bodies} if values else {}
    names = Names("body", by_name)
    cables = [_cable(builder, name, table, by_name, names) for name, table in values.items() if table and table.sound]
    return values, builder.keep("cables", tuple(filter(None, cables)))


def _cable(reader: Reader, name: str, values: Values, bodies: Mapping[str, Body], names: Names) -> Cable | None:
    failures, path, where, kind = reader.failures, list[CablePoint](), values.path, values["type"]
    if len(values["path"]) > limits.PATH_POINTS:
        return reader.error((*where, "path"), f"has more points than the limit of {limits.PATH_POINTS}")
    for point in values["path"]:
        with reader.at((*point.path, "body")):
            path.append(CablePoint(point["body"] and names.find(point["body"]), point["point"]))
    if len(values["path"]) < 2:
        reader.error((*where, "path"), "needs two points or more, such as [{ point = [0, 0, 1] }, { body = 'Bob' }]")
    if kind == "spring" and values["stiffness"] is None:
        reader.error(where, "a spring needs a `stiffness`")
    if kind == "rod" and len(path) > 2:
        reader.error((*where, "path"), "a rod is straight, so it has two points and no eyelets")
    if reader.failures > failures:
        return None
    if not any(point.body and bodies[point.body].free for point in path):
        return reader.error((*where, "path"), "none of its points is on a free body")
    places = [placed(point, bodies[b].position, bodies[b].quaternion) if b else point for b, point in path]
    span = sum(itertools.starmap(math.dist, itertools.pairwise(places)))
    length = values["length"] = values["length"] or span
    if length == 0:
        return reader.error((*where, "path"), "its points start in one place, so it needs a `length`")
    if values["stiffness"] is None:
        if values["damping"]:
            reader.warn((*where, "damping"), "has no effect on a cable that does not stretch; add a `stiffness`")
        if span - length > SLACK * length or (kind == "rod" and length - span > SLACK * length):
            cause = f"the path of {shown(name)} starts {span:.6g} m long, so its bodies are first moved to fit"
            reader.warn((*where, "length"), cause)
    return Cable(name, kind, tuple(path), length, values["stiffness"] or math.inf, values["damping"])
