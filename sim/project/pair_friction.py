"""The friction coefficient that each surface has with each other one that it can touch."""

import math
from operator import attrgetter
from typing import NamedTuple

from ..pcm.pairs import Pairs
from ..pcm.rules import Rules
from ..scene.description import Scene, Surface

_MOST_GROUPS = 100  # of bodies alike; with more, the pairs are too many to list


class PairFriction(NamedTuple):
    other: str  # the other surface
    mu: float
    rule: str  # the contact type whose own `Mu` this is; "" if the two surfaces give it
    supports: bool  # whether the other surface is on something fixed or driven


def pair_frictions(scene: Scene, rules: Rules) -> dict[str, list[PairFriction]]:
    """By surface. What it may rest on comes first: named surfaces, and later bodies before the floor."""
    pairs, own = Pairs(scene, rules, merge_above=0), {surface.name: surface for surface in scene.surfaces}
    found: dict[str, dict[tuple[str, str], PairFriction]] = {}
    for first, second, match in pairs.touching() if len(pairs.groups) <= _MOST_GROUPS else ():
        contact = rules.types[match.type]
        if contact.model.__name__ == "NoContact":
            continue
        mu, rule = contact.values.get("Mu", math.nan), contact.name
        if math.isnan(mu):
            mu, rule = mixed_friction(own[first.surface], own[second.surface]), ""
        for one, other in ((first, second), (second, first)):
            pair = PairFriction(other.surface, mu, rule, not other.moves)
            found.setdefault(one.surface, {}).setdefault((other.surface, rule), pair)
    latest_first = {surface: [*each.values()][::-1] for surface, each in found.items()}
    return {
        surface: sorted(each, key=lambda pair: (not pair.supports, pair.other == "Default"))
        for surface, each in latest_first.items()
    }


def mixed_friction(one: Surface, other: Surface, *, static: bool = False) -> float:
    """As `read_surfaces` in the stepper has it."""
    own = attrgetter("static_friction" if static else "friction")
    if not (one.mixing and other.mixing):
        return math.sqrt(own(one) * own(other))
    highest = max(one.mixing.priority, other.mixing.priority)
    deciding = [
        (own(each), mixing.smooth) for each in (one, other) if (mixing := each.mixing) and mixing.priority == highest
    ]
    return 0.0 if all(smooth for _, smooth in deciding) else max(friction for friction, _ in deciding)
