"""Shapes that every rule treats alike form a family. That keeps the table of contacts small for a thousand parts."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scene.description import Scene
from .rules import Rules


class Family(NamedTuple):
    """A representative member of the family."""

    body: str
    surface: str
    free: bool


def find_families(scene: Scene, rules: Rules) -> tuple[list[Family], list[int]]:
    """The families, and the index of the family of each shape that collides."""
    numbers: dict[object, int] = {}
    families, members = [], []
    for body in scene.bodies:
        for shape in body.shapes:
            if shape.collide:
                key = rules.sides("object", body.name), rules.sides("surface", shape.surface), body.free
                members.append(numbers.setdefault(key, len(families)))
                if members[-1] == len(families):
                    families.append(Family(body.name, shape.surface, body.free))
    return families, members


def contact_table(families: list[Family], rules: Rules) -> NDArray[np.int64]:
    """`Rules.match` for all pairs of families. An entry is 2 × the type's index, plus 1 if its column is ObjectA."""
    places: dict[tuple[str, str], list[int]] = {}
    for number, family in enumerate(families):
        places.setdefault(("object", family.body), []).append(number)
        places.setdefault(("surface", family.surface), []).append(number)

    @cache
    def named(kind: str, names: frozenset[str]) -> NDArray[np.intp]:
        return np.array([number for name in names for number in places.get((kind, name), ())], np.intp)

    # A rule's rank is its strength: ObjectPairs above SurfacePairs, later above earlier, and 0 for none.
    ranked = sorted(rules.rules, key=lambda rule: rule.kind == "object")
    by_left: dict[tuple[str, frozenset[str]], list[int]] = {}
    for rank, rule in enumerate(ranked, 1):
        by_left.setdefault((rule.kind, rule.left), []).append(rank)
    forward = np.zeros((len(families), len(families)), np.int32)  # the best rule with the row's family on its left
    for (kind, left), ranks in by_left.items():
        row, rows = np.zeros(len(families), np.int32), named(kind, left)
        for rank in ranks:
            row[named(kind, ranked[rank - 1].right)] = rank
        forward[rows] = np.maximum(forward[rows], row)
    backward, free = forward.T, np.array([family.free for family in families], bool)
    later_is_a = (backward > forward) | ((backward == forward) & free & ~free[:, None])
    return np.array([0, *(2 * rule.type for rule in ranked)], np.int64)[np.maximum(forward, backward)] + later_is_a
