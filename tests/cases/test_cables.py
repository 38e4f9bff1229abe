"""Ropes, rods and springs."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import ellipk
from support.building import NO_GRAVITY, STEP, G, ball, box, build, floor, hinge, trace

ANCHOR, BOB = {"point": [0, 0, 0]}, {"body": "Bob"}


def hung(position, velocity=(0, 0, 0), **cable):
    bob = ball(0.02, position, mass=1, velocity=velocity)
    return build({"Bob": bob}, cables={"Line": {"path": [ANCHOR, BOB], **cable}})


def period(values):
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return STEP * np.diff(rising + values[rising] / (values[rising] - values[rising + 1])).mean()


def test_atwoods_machine():
    bodies = {"A": ball(0.05, [-0.2, 0, -2], mass=2), "B": ball(0.05, [0.2, 0, -2], mass=1)}
    path = [{"body": "A"}, {"point": [-0.2, 0, 0]}, {"point": [0.2, 0, 0]}, {"body": "B"}]
    sim = build(bodies, cables={"Line": {"path": path}})
    sim.run(1)
    assert sim.body("B").velocity[2] == approx(G / 3, rel=1e-3) == -sim.body("A").velocity[2]
    assert sim.cable("Line").tension == approx(4 * G / 3, rel=1e-3) and sim.cable("Line").length == approx(4.4)


def test_a_moving_eyelet_halves_the_load():
    bodies = {"Load": ball(0.05, [0, 0, -2], mass=2), "Weight": ball(0.05, [1, 0, -1], mass=1)}
    path = [ANCHOR, {"body": "Load"}, ANCHOR, {"point": [1, 0, 0]}, {"body": "Weight"}]
    sim = build(bodies, cables={"Line": {"path": path}})
    sim.run(2)
    assert sim.body("Load").position[2] == approx(-2, abs=1e-7) and sim.cable("Line").tension == approx(G)


@pytest.mark.parametrize(("stiffness", "error"), [(100, 1e-3), (1e5, 3e-3)])
def test_a_spring_rings_at_its_period_and_keeps_its_energy(stiffness, error):
    sim, sag = hung([0, 0, -1], [0, 0, 1], type="spring", stiffness=stiffness), G / stiffness
    heights, energies = trace(sim, 3, lambda: (sim.body("Bob").position[2] + 1 + sag, sim.energy())).T
    assert period(heights) == approx(2 * np.pi / np.sqrt(stiffness), rel=error)
    assert np.ptp(energies) < 0.005


def test_a_damped_spring_decays_as_it_should():
    sim = hung([0, 0, -1], type="spring", stiffness=100, damping=2)
    t, heights = trace(sim, 2, lambda: (sim.time, sim.body("Bob").position[2]), every=10).T
    rate = np.sqrt(99)
    assert heights == approx(-1 - G / 100 * (1 - np.exp(-t) * (np.cos(rate * t) + np.sin(rate * t) / rate)), abs=2e-5)


def test_a_rope_that_comes_taut_stops_its_load_dead():
    sim = hung([0, 0, -0.5], length=1)
    start = sim.energy()
    heights, energies = trace(sim, 1, lambda: (sim.body("Bob").position[2], sim.energy())).T
    assert heights == approx(np.maximum(-0.5 - G / 2 * (STEP * np.arange(1, 1001)) ** 2, -1), abs=1e-6)
    assert energies.max() <= start + 1e-9 and sim.cable("Line").tension == approx(G)


def test_a_bungee_throws_its_load_back_to_where_it_started():
    sim = hung([0, 0, -0.5], length=1, stiffness=2000)
    heights = trace(sim, 1, lambda: sim.body("Bob").position[2])
    assert heights.min() == approx(-1 - (G + np.sqrt(G * G + 2000 * G)) / 2000, abs=1e-4)
    assert heights[400:].max() == approx(-0.5, abs=1e-3)


@pytest.mark.parametrize(("kind", "angle"), [("rope", 1.0), ("rod", 2.5)])
@pytest.mark.parametrize("length", [1, 0.02])
def test_a_pendulum_has_its_period_and_keeps_its_energy(kind, angle, length):
    sim = hung(length * np.array([np.sin(angle), 0, -np.cos(angle)]), type=kind)
    x, energies = trace(sim, 10 * np.sqrt(length), lambda: (sim.body("Bob").position[0], sim.energy())).T
    assert period(x) == approx(4 * np.sqrt(length / G) * ellipk(np.sin(angle / 2) ** 2), rel=2e-3)
    assert np.ptp(energies) < 5e-3 * G * length and sim.cable("Line").length == approx(length, rel=1e-4)


def test_a_rope_goes_slack_where_its_tension_would_be_negative():
    sim = hung([0, 0, -1], [np.sqrt(3.5 * G), 0, 0])
    heights, tensions = trace(sim, 0.9, lambda: (sim.body("Bob").position[2], sim.cable("Line").tension)).T
    assert heights[np.argmax(tensions <= 0)] == approx(0.5, abs=0.005)


def test_a_rope_drags_a_block_against_friction():
    bodies = {"Floor": box([4, 1, 0.1], [-1.5, 0, -0.05], fixed=True), "Bob": ball(0.02, [1, 0, -1], mass=1)}
    bodies["Block"] = box([0.2, 0.2, 0.04], [-2, 0, 0.02], mass=1)
    path = [{"body": "Block", "point": [0.1, 0, 0]}, {"point": [1, 0, 0.02]}, BOB]
    sim = build(bodies, cables={"Line": {"path": path}})
    sim.run(1)
    assert sim.body("Block").velocity[0] == approx(G / 4, rel=1e-3)


def test_a_rope_holds_a_hinged_boom():
    bodies = {"Floor": floor(position=[0, 0, -1]), "Boom": box([0.02, 1, 0.02], [0, 0.5, 0], mass=3)}
    path = [{"body": "Boom", "point": [0, 0.5, 0]}, {"point": [0, 0, 1]}]
    sim = build(bodies, joints={"Foot": hinge(None, "Boom", [0, 0, 0])}, cables={"Line": {"path": path}})
    sim.run(1)
    assert sim.cable("Line").tension == approx(1.5 * G * np.sqrt(2), rel=1e-6)
    assert sim.body("Boom").position[2] == approx(0, abs=1e-8)


def test_a_driven_body_winches_a_load():
    hook = ball(0.01, [0, 0, 0], motion={"type": "path", "z": "t*t"})
    sim = build(
        {"Hook": hook, "Bob": ball(0.02, [0, 0, -1], mass=1)}, cables={"Line": {"path": [{"body": "Hook"}, BOB]}}
    )
    sim.run(1)
    assert sim.body("Bob").position[2] == approx(0, abs=1e-6) and sim.cable("Line").tension == approx(G + 2, rel=1e-4)


def test_two_balls_on_a_rope_whirl_for_ever():
    bodies = {
        "A": ball(0.02, [0.1, 0, 0], mass=1, velocity=[0, 5, 0]),
        "Bob": ball(0.02, [-0.1, 0, 0], mass=1, velocity=[0, -5, 0]),
    }
    sim = build(bodies, cables={"Line": {"path": [{"body": "A"}, BOB]}}, world=NO_GRAVITY)
    sim.run(3)
    assert sim.energy() == approx(25, rel=2e-3) and sim.cable("Line").tension == approx(250, rel=5e-3)


def test_a_load_that_is_pulled_through_its_eyelet_is_named():
    bodies = {"Bob": ball(0.02, [-0.2, 0, -0.3], mass=1), "Weight": ball(0.02, [0.2, 0, -0.3], mass=3)}
    path = [BOB, {"point": [-0.2, 0, 0]}, {"point": [0.2, 0, 0]}, {"body": "Weight"}]
    sim = build(bodies, cables={"Line": {"path": path}})
    sim.run(1)
    first = sim.run_warnings[0]
    assert first.body == "Bob" and "through" in first.cause and first.time == approx(np.sqrt(1.2 / G), abs=2 * STEP)


def test_a_light_bob_keeps_time_on_its_spring_under_a_heavy_body_in_flight():
    rate, light, heavy = 900, 0.01, 10
    bodies = {
        "Carrier": ball(0.05, [0, 0, 1], mass=heavy, velocity=[0.3, 0, 0]),
        "Bob": ball(0.01, [0, 0, 0], mass=light, velocity=[0.3, 0, 0.5]),
    }
    stiffness = rate**2 * light * heavy / (light + heavy)
    spring = {"type": "spring", "path": [{"body": "Carrier"}, {"body": "Bob"}], "stiffness": stiffness}
    sim = build(bodies, cables={"Spring": spring}, world={"gravity": [0, 0, 0]})
    lengths = trace(sim, 0.02, lambda: sim.read("Spring.length"))
    assert lengths == approx(1 - 0.5 / rate * np.sin(rate * 0.001 * np.arange(1, 21)), abs=0.25 * 0.5 / rate)
