"""Vibrations that move parts in a named way. docs/shaker.md explains how each was found.

Parts drift against the direction in which the plate accelerates while it presses on them least. So each preset pairs
a sideways wave with an upward one, which a tilt makes stronger toward the rim. They suit a level plate up to 0.3 m
across and a friction near 0.3.
"""

import math
from typing import NamedTuple

FREQUENCY = 20.0  # Hz, at which the amplitudes below hold


class Preset(NamedTuple):
    doc: str
    waves: dict[str, tuple[float, float]]  # amplitude (m or rad) and phase (degrees), by axis


def _wobble(lead: float) -> dict[str, tuple[float, float]]:
    """A circular orbit with a tilt that rotates in step. The tilt's phase `lead` sets the direction of the drift."""
    return {"x": (5e-4, 90), "y": (5e-4, 0), "rx": (0.0028, lead), "ry": (0.0028, lead - 90)}


PRESETS = {
    "line-sink": Preset("Toward the line y = 0", {"y": (4e-4, 180), "rx": (0.004, 0)}),
    "line-source": Preset("Away from the line y = 0", {"y": (4e-4, 0), "rx": (0.004, 0)}),
    "translation": Preset("Along +X everywhere", {"x": (5e-4, 0), "z": (3e-4, -25)}),
    "sink": Preset("Toward the middle", _wobble(127)),
    "source": Preset("Away from the middle", _wobble(-56)),
    "circle": Preset("Round the middle, anticlockwise", {"z": (4e-4, -35), "rz": (0.008, 0)}),
    "whirlpool": Preset("Round the middle and into it", _wobble(180)),
}


def preset_wave(name: str, axis: str, frequency: float) -> tuple[float, float]:
    """Amplitude and phase. At any frequency the accelerations are the same, so the field keeps its shape."""
    amplitude, degrees = PRESETS[name].waves.get(axis, (0.0, 0.0))
    scale = (FREQUENCY / frequency) ** 2 if frequency else 0.0
    return amplitude * scale, math.radians(180 - (180 - degrees) % 360)
