"""The plane of shear against pull: where a law's limit lies in it, and where a pair's load does."""

import math

from ..spatial.vectors import cross, dot, norm, perpendicular
from .contact import ContactState
from .law import CONE, Law

Point = tuple[float, float]


def curve_of(law: Law, contact: ContactState) -> list[Point]:
    """A pin has no limit, so it has no curve."""
    if law.kind != CONE:
        return []
    if law.max_shear == math.inf:
        return [(-law.mu, -1.0), (0.0, 0.0), (1.0, math.tan(law.pull_angle))]
    if law.max_shear > 0:
        top = law.max_shear * math.tan(law.pull_angle)
        return [(-law.mu, -1.0), (0.0, 0.0), (law.max_shear, top), (law.max_shear, top - 1)]
    mu = law.mu
    if law.mu != law.mu_across:  # the ellipse's radius toward the present shear
        along, across = _parts(contact)
        scaled = math.hypot(along * law.mu_across, across * law.mu)
        if norm(contact.along) == 0 or (scaled == 0 and abs(across) > abs(along)):
            mu = law.mu_across
        elif scaled > 0 and law.mu * law.mu_across > 0:
            mu = law.mu * law.mu_across * math.hypot(along, across) / scaled
        elif scaled > 0:
            mu = max(law.mu, law.mu_across)
    return [(-mu, law.pull - 1), (0.0, law.pull), (mu, law.pull - 1)]


def _parts(contact: ContactState) -> Point:
    """The shear along A's +Y, and across it."""
    along = contact.along if norm(contact.along) > 0 else perpendicular(contact.normal)
    return dot(contact.shear, along), dot(contact.shear, cross(along, contact.normal))


def load_against(curve: list[Point], contact: ContactState) -> Point:
    """A curve that is the same on both sides limits all of the shear. Any other limits the part along A's +Y."""
    along, across = _parts(contact)
    noise = 1e-9 * max((abs(x) for x, _ in curve), default=0.0)
    if all(math.dist((-x, y), other) <= noise for (x, y), other in zip(curve, reversed(curve), strict=True)):
        along = math.copysign(math.hypot(along, across), along if abs(along) >= abs(across) else across)
    return along, contact.pull
