"""The saved scene with cables, drag, kinds of friction, and fittings of joints and robots. Never edit it to pass."""

from math import cos, exp, tanh
from pathlib import Path

import pytest
from pytest import approx

from pcmlab.sim import load

G, T = 10, 0.5


@pytest.fixture(scope="module")
def sim():
    sim = load(Path(__file__).with_name("cables.toml"))
    assert not sim.warnings
    sim.run(T)
    return sim


def test_the_cables_pull_and_push_as_written(sim):
    assert sim.read("Heavy.vz") == approx(-G * (2 - 1) / (2 + 1) * T)
    assert [sim.read("Line.length"), sim.cable("Line").tension] == approx([1 + 0.4 + 2, 2 * 2 * 1 * G / (2 + 1)])
    assert sim.read("Coil.length") == approx(1 + G / 100 * (1 - (1 + 10 * T) * exp(-10 * T)), abs=1e-4)
    assert sim.read("Post.tension") == approx(-3 * G)


def test_drag_slows_a_fall(sim):
    assert sim.read("Feather.vz") == approx(-G / 2 * (1 - exp(-2 * T)), rel=1e-4)
    assert sim.read("Hail.vz") == approx(-5 * tanh(G * T / 5), rel=1e-4)


def test_each_kind_of_friction_acts(sim):
    assert sim.read("Ball.vx.change") == approx(-5 / 7 * G * 0.002 / 0.05 * T, rel=0.01)
    assert sim.read("Top.wz.change") == approx(-G * 0.001 / (0.4 * 0.05**2) * T, rel=0.01)
    assert [sim.read("Block.x"), sim.read("Ruled.x")] == approx([8, 9], abs=1e-9)
    assert [sim.get(f"Grippy.{name}") for name in ("MuStatic", "Rolling", "Spinning")] == [0.8, 0.001, 0.003]


def test_the_joints_move_as_written(sim):
    assert sim.read("Rail.speed") == approx(-(G - 4) / (1 + 2) * T)
    assert sim.read("Sprung.value") == approx(0.3 * (1 - cos(10 * T)), abs=1e-4)
    assert sim.read("Axle.speed") == approx(20)
    assert sim.read("Stiff.j.value") == approx(0, abs=1e-9)


def test_a_robots_keys_override_its_file(sim):
    assert sim.body("Arm.upper").mass == 6 and sim.get("robots.Arm.links.hand.com") == [0.1, 0, 0]
    assert sim.get("robots.Arm.links.upper.inertia") == approx([0.06] * 3 + [0] * 3)
    for key, values in {"kp": [100, 50], "max_force": [30, 4], "friction": [0.2, 0.2], "max_speed": [0, 0]}.items():
        assert [sim.get(f"robots.Arm.joints.{name}.{key}") for name in ("shoulder", "wrist")] == values
