"""The saved scenes that use concave meshes, ellipsoids and heightfields. Never edit them to pass a test."""

from pathlib import Path

from pytest import approx

from pcmlab.sim import load

HERE = Path(__file__).parent


def test_concave_parts_weigh_as_three_cubes_and_a_hull_as_three_and_a_half():
    sim = load(HERE / "concave.toml")
    assert [sim.body(name).mass for name in ("Bracket", "Hook.hook", "Filled")] == approx([0.003, 0.003, 0.0035])
