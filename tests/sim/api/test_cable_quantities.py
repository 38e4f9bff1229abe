"""A cable's handle and its quantities."""

import json
import math

import pytest
from pytest import approx
from support.building import G, ball, build
from support.commands import exit_status

from pcmlab.sim import InputError
from pcmlab.sim.api.edits import SetProject
from pcmlab.sim.history.charts import ALL, CHARTS, QUANTITY, Window
from pcmlab.sim.history.history import History

K = 100
PERIOD = 2 * math.pi / math.sqrt(K)
COIL = {"type": "spring", "path": [{"point": [0, 0, 2]}, {"body": "Bob"}], "stiffness": K}


def bouncing(**more):
    """1 kg, let go on an unstretched spring: the tension is g·(1 − cos ωt)."""
    return build({"Bob": ball(0.05, [0, 0, 1], mass=1)}, cables={"Coil": COIL}, **more)


def test_a_handle_reads_the_length_and_the_tension_and_outlasts_edits():
    sim = bouncing()
    coil = sim.cable("coil")
    assert dict(sim.cables) == {"Coil": coil} and (coil.length, coil.tension) == (1, 0)
    sim.run(PERIOD / 2)
    assert (coil.length, coil.tension) == approx((1 + 2 * G / K, 2 * G), rel=1e-4)
    assert sim.copy().cable("Coil").tension == coil.tension == sim.read("Coil.tension")
    sim.rename("cables.Coil", "Helix")
    assert sim.cable("Helix") is coil and coil.tension == approx(2 * G, rel=1e-4)
    assert sim.read("Helix.length.max") == approx(1 + 2 * G / K, rel=1e-4)
    sim.remove("cables.Helix")
    with pytest.raises(InputError, match="unknown cable 'Helix'"):
        _ = coil.length


@pytest.mark.parametrize("asked_before", [True, False])
def test_the_endings_see_every_step(asked_before):
    sim = bouncing()
    expected = {"tension.max": 2 * G, "tension.mean": G, "length.min": 1, "length.max": 1 + 2 * G / K}
    for name in expected if asked_before else ():
        sim.read(f"Coil.{name}")
    sim.run(PERIOD)
    assert {name: sim.read(f"Coil.{name}") for name in expected} == approx(expected, rel=1e-3)
    assert sim.read("Coil.length.change") == approx(0, abs=1e-5) and sim.read("cables.Coil.length") == 1


def test_the_plots_follow_it_also_when_another_is_added():
    sim = bouncing()
    history = History(sim)
    history.step(100)
    sim.live_scene.apply(SetProject(sim.project.add({"cables.Spare": {**COIL, "type": "rope", "length": 5}})))
    history.sync()
    history.step(300)
    history.run.trace.digest()
    coil, spare = CHARTS["Cable length"].lines(history.run.trace, ALL, Window())
    stretch = [G / K * (1 - math.cos(10 * time)) for time in coil.times]
    assert coil.values - 1 == approx(stretch, abs=1e-5) and spare.name == "Spare"
    (tension,) = CHARTS[QUANTITY].lines(history.run.trace, "Coil.tension / 100", Window())
    assert tension.values == approx(stretch, abs=1e-3)


def test_restart_when_takes_it_and_keeps_its_cable_from_being_removed():
    sim = bouncing(restart_when="Coil.tension > g")
    sim.run(0.24 * PERIOD)
    assert not sim.quantity_reader.should_restart()
    sim.run(0.02 * PERIOD)
    assert sim.quantity_reader.should_restart()
    with pytest.raises(InputError, match="restart_when uses 'Coil'"):
        sim.remove("cables.Coil")
    sim.rename("cables.Coil", "Helix")
    assert sim.project.restart_when == "Helix.tension > g"


def test_a_users_series_of_the_same_name_wins():
    sim = bouncing()
    sim.record("Coil.tension", 7)
    assert sim.read("Coil.tension") == 7


@pytest.mark.parametrize(("name", "cause"), [("Coil.z", "length, tension"), ("Coli.tension", "did you mean 'Coil'")])
def test_a_wrong_name_says_what_would_be_right(name, cause):
    with pytest.raises(InputError, match=cause):
        bouncing().read(name)


def test_a_command_measures_and_verifies_it(capsys):
    measure = "--measure", "Coil.tension.max"
    assert exit_status("run", bouncing().project.scene_file, "--time", 0.4, *measure, "--verify", "--json") == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["measures"] == {"Coil.tension.max": approx(2 * G, rel=1e-4)} and printed["verify"]["passed"]
