"""The pressure under a line of contact, against the rule of the middle third."""

import numpy as np
import pytest
from pytest import approx

from pcmlab.sim.dynamics.limit_surface import fit_pressure, moments_of
from pcmlab.sim.dynamics.workspace import FrictionPatch, Side
from pcmlab.sim.native import Table
from pcmlab.sim.spatial.vectors import Vec3, dot


@pytest.mark.parametrize("is_line", [True, False], ids=["in closed form", "by Newton's method"])
@pytest.mark.parametrize("offset", [0.0, 0.2, -1 / 3, 0.5, -0.8])
def test_the_pressure_along_a_strip_is_a_trapezium_or_a_wedge(offset, is_line):
    along, across, width = Vec3(0.6, 0.8, 0.0), Vec3(-0.8, 0.6, 0.0), 0.04

    def place(x, y=0.0):
        return Vec3(0.1, -0.2, 1.0) + along * x + across * (y * width / 2)

    patch, corners = FrictionPatch(), [place(-1, 1), place(-1, -1), place(1, -1), place(1, 1)]
    patch.sides, patch.is_line = Table(Side, 4), is_line
    for side, start, end in zip(patch.sides, corners, corners[1:] + corners[:1], strict=True):
        side.start, side.end = start, end
    patch.moments = moments_of(patch.sides)
    fit_pressure(patch, place(offset), Table(Side, 8))
    xs, length = np.linspace(-1, 1, 21), 3 * (1 - abs(offset))
    wedge = 2 / length * (1 - (1 - np.sign(offset) * xs) / length)
    expected = 0.5 + 1.5 * offset * xs if abs(offset) <= 1 / 3 else np.maximum(wedge, 0)
    assert [max(dot(patch.pressure, place(x)), 0) * width for x in xs] == approx(expected, abs=1e-4)
