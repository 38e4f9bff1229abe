"""Which edits of rolling friction and of cables act on the run, and which start it over."""

import pytest
from pytest import approx
from support.building import G, ball, build, floor

RADIUS, LENGTH = 0.02, 2e-4
RULE = "ContactType T = FrictionContact; ObjectPair Ball * Floor -> T;"
SLOWING = {"Rolling": ("Ball.vx", 5 / 7 * G * LENGTH / RADIUS), "Spinning": ("Ball.wz", 2.5 * G * LENGTH / RADIUS**2)}


@pytest.mark.parametrize("name", SLOWING)
def test_a_ball_slows_while_the_parameter_is_set(name):
    rolling = ball(RADIUS, [0, 0, RADIUS], velocity=[1, 0, 0], angular_velocity=[0, 1 / RADIUS, 30])
    sim, (quantity, rate) = build({"Floor": floor(), "Ball": rolling}, pcm=RULE), SLOWING[name]
    for value, share in ((None, 0), (LENGTH, 1), (3 * LENGTH, 3), (0, 0), (LENGTH, 1), (None, 0)):
        sim.set(f"T.{name}", value)
        before = sim.read(quantity)
        sim.run(0.1)
        assert before - sim.read(quantity) == approx(0.1 * share * rate, rel=1e-3, abs=1e-7)
    assert sim.steps == 600


def swinging():
    bodies = {"Bob": ball(0.02, [0.6, 0, -0.8], mass=1), "Other": ball(0.02, [0, 2, 0], mass=1)}
    sim = build(bodies, cables={"Line": {"path": [{"point": [0, 0, 0]}, {"body": "Bob"}]}})
    sim.run(0.2)
    return sim


@pytest.mark.parametrize(
    ("key", "value", "length"),
    [
        ("path.0.point", [0.6, 0, 1], 1.8),
        ("path.0.point.x", 0.6, 0.8),
        ("path.1.point", [0, 0, 0.8], 0.6),
        ("path.1.body", "Other", 2),
    ],
)
def test_an_edit_of_a_path_starts_the_run_over_at_the_new_length(key, value, length):
    sim = swinging()
    sim.set(f"cables.Line.{key}", value)
    assert sim.time == 0 and sim.body("Bob").position == approx([0.6, 0, -0.8])
    assert sim.cable("Line").length == sim.get("cables.Line.length") == approx(length)


@pytest.mark.parametrize(("key", "value"), [("length", 1.5), ("stiffness", 100), ("type", "rod")])
def test_other_edits_of_a_cable_let_the_run_go_on(key, value):
    sim = swinging()
    position = [*sim.body("Bob").position]
    sim.set(f"cables.Line.{key}", value)
    assert sim.steps == 200 and [*sim.body("Bob").position] == position
