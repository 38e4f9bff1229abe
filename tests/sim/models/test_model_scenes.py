"""The bundled scenes that show the contact models. Each must do what its description says."""

import math

import numpy as np
import pytest
from support.building import G, trace

from pcmlab.sim import load


@pytest.mark.parametrize("name", ["walker", "gecko", "spines", "pick-and-place"])
def test_only_joints_and_contacts_drive_them(name):
    sim = load(name)
    assert not sim.warnings
    assert not [body for body in sim.project.scene.bodies if body.motion or body.lock]
    assert not [line for line in sim.project.texts.scene.splitlines() if line.startswith(("force", "torque", "velo"))]


def climbs(**values):
    """How far each walker gets up the slope in eight strides, as a share of their length."""
    sim = load("walker", set=values)
    start = sim.view.positions
    sim.run(8 * math.pi / sim.get("params.pace"))
    slope, stride = sim.get("params.slope"), 2 * 0.12 * math.sin(sim.get("params.sweep"))
    gains = (sim.view.positions - start) @ [math.cos(slope), 0, math.sin(slope)] / (8 * stride)
    return dict(zip(sim.bodies, gains, strict=True))


def test_both_pinning_walkers_climb_and_the_plain_one_slides_down():
    gains = climbs()
    assert gains["Plain"] < 0 and gains["GenericA"] > 0.9 and gains["GenericB"] > 0.9


def test_the_walkers_need_different_angles_since_they_measure_from_different_places():
    gains = climbs(**{"FromLanding.Angle": "23 deg", "FromUpright.Angle": "44 deg"})
    assert gains["GenericA"] < 0.3 and gains["GenericB"] < 0.3


@pytest.mark.parametrize("degrees", [30, 45])
def test_the_gecko_hangs_until_its_shear_falls_to_the_limit(degrees):
    sim = load("gecko", set={"Toes.CriticalAngle": f"{degrees} deg"})
    needed = G / 2 / math.tan(math.radians(degrees))
    due, height = 1 + (sim.get("params.squeeze") - needed) / sim.get("params.relax"), sim.body("Gecko").position[2]
    sim.run(due - 0.01)
    assert sim.body("Gecko").position[2] == pytest.approx(height, abs=1e-6) and sim.missed_steps == 0
    assert sim.view.points()[1].sum(axis=0) == pytest.approx([0, 0, G], abs=1e-3)  # the arrows that the window draws
    sim.run(0.5)
    assert [event.time for event in sim.events if event.kind == "release"] == pytest.approx([due] * 2, abs=0.1)
    assert sim.body("Gecko").position[2] < 0.1


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_spines_drag_catch_share_the_weight_and_let_go(seed):
    sim = load("spines", set={"Hook.Seed": seed})
    weight = G * sum(body.mass for name, body in sim.bodies.items() if name.startswith(("Weight", "Finger", "Toe")))
    sim.run(2.5)
    caught = sim.view.held()
    assert sim.contact("Weight", "Lift") is None and 0.005 < 0.185 - sim.body("Weight").position[2] < 0.06
    assert sum(contact.force[2] for contact in sim.contacts) == pytest.approx(weight, rel=1e-3)
    assert max(contact.force[2] for contact in caught) < sim.get("Hook.Force") < weight
    assert len({event.time for event in sim.events}) >= len(caught) >= 2
    sim.run(2.5)
    assert abs(sim.contact("Weight", "Lift").force[2]) > 0.9 * weight and len(sim.view.held()) <= 1


def test_one_spine_cannot_carry_the_weight(tmp_path):
    (tmp_path / "one.pcm").write_text("ContactType Hook = SpineContact { Force = 5 }; ObjectPair Toe3 * Wall -> Hook;")
    sim = load("spines", pcm=tmp_path / "one.pcm")
    sim.run(2.5)
    assert sim.events and sim.contact("Weight", "Lift")


@pytest.mark.parametrize("force", [3, 8, 16])
def test_the_cup_carries_across_what_weighs_well_under_its_force_and_leaves_the_rest(force):
    sim = load("pick-and-place", set={"Suction.Force": force})
    cubes = [sim.body(name) for name in ("Wood", "Aluminium", "Steel")]
    path = trace(sim, 3 * sim.get("params.cycle"), lambda: [cube.position for cube in cubes], every=100)
    for cube, places in zip(cubes, np.swapaxes(path, 0, 1), strict=True):
        lifted = cube.mass * G < force
        assert (places[:, 2].max() > 0.12) == lifted
        assert places[-1] == pytest.approx(places[0] * [-1 if lifted else 1, 1, 1], abs=0.005)
    assert not sim.view.held()
