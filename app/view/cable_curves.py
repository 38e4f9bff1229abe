"""The curves that cables are drawn as. Each function takes many spans, and gives a row of points for each."""

import numpy as np

from ...sim.spatial.rotations import Array

_ALONG = np.linspace(0, 1, 33)[:, None]
_TURNS, _LEAD = 12, 0.12  # of a coil; the share of its span that is straight at each end
_ASIDE = 0.4  # how far the loop of a rope with one end above the other leans, so that both its halves show


def sagging(starts: Array, ends: Array, lengths: Array, down: Array, aside: Array) -> Array:
    """Parabolas of these lengths, which hang toward `down`."""
    chords = ends - starts
    level = np.linalg.norm(chords - np.outer(chords @ down, down), axis=1)
    toward = down + _ASIDE * np.clip(1 - 5 * level / lengths, 0, 1)[:, None] * aside
    straight, bulge = starts[:, None] + _ALONG * chords[:, None], 4 * _ALONG * (1 - _ALONG) * toward[:, None]
    depth, step = lengths / 2, lengths / 4
    for _ in range(16):  # bisection, since a deeper curve is a longer one
        curves = straight + depth[:, None, None] * bulge
        too_long = np.linalg.norm(np.diff(curves, axis=1), axis=2).sum(axis=1) > lengths
        depth, step = depth + np.where(too_long, -step, step), step / 2
    return straight + depth[:, None, None] * bulge


def coils(starts: Array, ends: Array, radii: Array) -> Array:
    """Helices of a fixed number of turns, with a straight lead at each end."""
    chords = ends - starts
    axes = chords / np.linalg.norm(chords, axis=1, keepdims=True).clip(1e-300)
    first = np.cross(axes, (0.48, 0.8, 0.36))  # a direction that springs seldom lie along
    first /= np.linalg.norm(first, axis=1, keepdims=True).clip(1e-300)
    share = np.linspace(0, 1, 14 * _TURNS + 1)[:, None]
    angle, width = 2 * np.pi * _TURNS * share, np.minimum(4 * _TURNS * np.minimum(share, 1 - share), 1)
    around = np.cos(angle) * first[:, None] + np.sin(angle) * np.cross(axes, first)[:, None]
    helix = (
        starts[:, None] + (_LEAD + (1 - 2 * _LEAD) * share) * chords[:, None] + radii[:, None, None] * width * around
    )
    return np.concatenate([starts[:, None], helix, ends[:, None]], axis=1)
