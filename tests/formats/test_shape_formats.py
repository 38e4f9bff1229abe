"""The saved scenes that use concave meshes, ellipsoids and heightfields. Never edit them to pass a test."""

import math
import random
from pathlib import Path

import numpy as np
from pytest import approx

from pcmlab.sim import load

HERE = Path(__file__).parent


def test_concave_parts_weigh_as_three_cubes_and_a_hull_as_three_and_a_half():
    sim = load(HERE / "concave.toml")
    assert [sim.body(name).mass for name in ("Bracket", "Hook.hook", "Filled")] == approx([0.003, 0.003, 0.0035])


def test_an_ellipsoid_rests_on_the_white_corner_of_a_picture():
    sim = load(HERE / "terrain.toml")
    sim.run(0.1)
    assert sim.body("Egg").position == approx([-0.5, 0.5, 0.52])
    assert sim.body("Egg").mass == approx(1000 * 4 / 3 * math.pi * 0.06 * 0.04 * 0.02)


def test_a_seed_keeps_its_surface():
    """It is 48 waves, each with a direction, a length and a phase from Python's own generator."""
    draw = random.Random(7).random
    waves = [(2 * math.pi * draw(), 0.5 * 2 ** (draw() - 0.5), draw()) for _ in range(48)]
    [shape] = load(HERE / "terrain.toml").project.scene.bodies[1].shapes
    x, y, z = shape.mesh.vertices[: 33 * 17].T
    total = sum(np.cos(2 * np.pi * ((x * np.cos(a) + y * np.sin(a)) / length + phase)) for a, length, phase in waves)
    assert z == approx(0.1 * (total - total.min()) / np.ptp(total))
