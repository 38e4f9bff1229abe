"""The condition on which the window starts a run over."""

import pytest
from support.building import ball, build

from pcmlab.sim import InputError, load

PLACES = {"Leg": (1, 2, 0.05), "Dog.FR_toe": (0, 0, 3), "left foot": (-1, 0, 0), "Part.0": (0, 7, 0)}


def placed(condition):
    bodies = {name: ball(0.01, place, fixed=True) for name, place in PLACES.items()}
    return build(bodies, params={"tiny": 1e-3}, world={"step": 0.125}, restart_when=condition)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t > 3", False),
        ("t > 3 or leg.z < 0.1", True),
        ("t > 1 or t > 5 and Leg.x > 9", True),
        ("(t > 1 or t > 5) and Leg.x > 9", False),
        ("not abs(Leg.y - 2) > tiny", True),
        ('"left foot".x <= -1 and Dog.FR_toe.z ≥ 3 and Part.0.y == 7', True),
        ("(Leg.x + 1) * 2 > 3.5", True),
        ("1 / (t - 2) > 0", False),
    ],
)
def test_conditions(text, expected):
    sim = placed(text)
    sim.run(2)
    assert sim.quantity_reader.should_restart() is expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Lag.z < 0", "did you mean 'Leg'"),
        ("Leg.w < 0", "one of x, y, z"),
        ("t + 3", "needs a comparison"),
        ("t > 1 and 2", "needs a comparison"),
        ("1 < t < 2", "chains"),
        ("t / 0 > 1", "division by zero"),
        ("t > 1,5", "decimal comma"),
    ],
)
def test_bad_conditions(text, cause):
    with pytest.raises(InputError, match=cause):
        placed(text)


def test_any_quantity_can_end_a_run():
    condition = "Ball.z.max - Ball.z > 0.2 and Ball.kinetic > 0"
    sim = build(
        {"Ball": ball(0.1, [0, 0, 0], velocity=[0, 0, 2])}, world={"gravity": [0, 0, -10]}, restart_when=condition
    )
    while not sim.quantity_reader.should_restart():
        sim.step()
    assert sim.time == pytest.approx(0.2 + 0.2, abs=0.002)


def test_an_unknown_name_is_placed_at_its_line():
    with pytest.raises(InputError, match="restart_when: unknown body 'Lag'") as caught:
        placed("Lag.z < 0")
    with open(caught.value.file) as stream:
        assert stream.readlines()[caught.value.line - 1].startswith("restart_when")


def test_an_edit_cannot_take_away_a_name_that_it_uses():
    project = load("climber", set={"restart_when": "Body.tilt > Foot.Angle"}).project
    with pytest.raises(InputError, match="restart_when"):
        project.rename_type("Foot", "Hook")
