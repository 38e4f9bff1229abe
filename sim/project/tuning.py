"""An edit by a slider, which takes along a value that it would otherwise conflict with."""

import math

from ..scene.schema.paths import split_path
from ..scene.schema.reader import uses_names
from ..scene.toml.writing import path_text
from .project import Project

_SLIDING_AND_STATIC = ("friction", "static_friction"), ("Mu", "MuStatic")


def with_tuned(project: Project, path: str, value: float | str) -> Project:
    """As `with_value`, but sliding and static friction push each other rather than cross."""
    *owner, key = split_path(path)
    pair = next((pair for pair in _SLIDING_AND_STATIC if key in pair), None)
    if pair and _both_set(project, owner, pair):
        other, sign = (pair[1], 1) if key == pair[0] else (pair[0], -1)
        other_path = path_text((*owner, other))
        if owner[0] != "surfaces" or not uses_names(project.slot((*owner, other)).raw):  # a push would cut that link
            both = project.with_values({path: value, other_path: value})
            if sign * (both.get(path) - project.get(other_path)) > 0:
                return both
    return project.with_value(path, value)


def _both_set(project: Project, owner: list[str], pair: tuple[str, str]) -> bool:
    if pair[0] == "friction":
        return owner[0] == "surfaces" and project.slot((*owner, pair[1])).raw is not None
    kinds = [kind for kind in project.rules.types if kind.name == owner[-1] and pair[1] in kind.model.yielding_names]
    return bool(kinds) and not any(math.isnan(kinds[0].values[name]) for name in pair)
