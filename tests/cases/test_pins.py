"""The pin of GenericAContact and GenericBContact."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad
from support.building import (
    NO_GRAVITY,
    STEP,
    G,
    about,
    ball,
    box,
    build,
    ceiling,
    floor,
    log,
    momenta,
    point_of,
    rotation,
    trace,
)

from pcmlab.sim import load

ARM, INERTIA, RADIUS = 0.5, 0.01, 0.02


def leg(position=(0, 0, RADIUS), com=ARM, **keys):
    return ball(RADIUS, position, mass=1.0, com=[0, 0, com], inertia=[INERTIA] * 3, **keys)


def rule(model, angle, other="Floor"):
    return f"ContactType Foot = Generic{model}Contact {{ Angle = {angle} }}; ObjectPair Leg * {other} -> Foot;"


def toppling_time(start, end):
    """From energy. Substituting tilt = start + x² removes the singularity at rest."""
    speed = lambda tilt: np.sqrt(2 * G * ARM * (np.cos(start) - np.cos(tilt)) / (INERTIA + ARM**2))  # noqa: E731
    return quad(lambda x: 2 * x / speed(start + x * x), 0, np.sqrt(end - start))[0]


@pytest.mark.parametrize("axis", [[1, 0, 0], [0.6, -0.8, 0]])
@pytest.mark.parametrize(("model", "tilt"), [("A", 0.6), ("B", 0.5)], ids=["since the touch", "from upright"])
def test_a_toppling_leg_releases_at_its_angle(model, tilt, axis):
    sim = build({"Floor": floor(), "Leg": leg(rotation=about(axis, 0.1))}, pcm=rule(model, 0.5))
    sim.run(0.7)
    assert log(sim) == [("attach", 0), ("release", approx(toppling_time(0.1, tilt), abs=0.01 * STEP))]
    assert 0.5 < sim.events[1].angle < 0.50001


def spinning(model, friction=0.5):
    bodies = {"Floor": floor(), "Leg": leg(com=0, angular_velocity=[0, 0, 2])}
    return build(bodies, pcm=rule(model, 1), friction=friction)


def test_a_twist_releases_for_good():
    sim = spinning("A")
    sim.run(8)
    assert log(sim) == [("attach", 0), ("release", approx(0.5, abs=2 * STEP))]
    assert not sim.contact("Leg", "Floor").held


def test_generic_b_attaches_whenever_it_is_within_its_angle():
    sim = spinning("B", friction=0)
    sim.run(7)
    times = [0, 0.5, np.pi - 0.5, np.pi + 0.5, 2 * np.pi - 0.5, 2 * np.pi + 0.5]
    assert log(sim) == [
        (kind, approx(t, abs=2 * STEP)) for kind, t in zip(["attach", "release"] * 3, times, strict=True)
    ]


@pytest.mark.parametrize("lift", [0.001, 0.05])
def test_after_a_lift_it_attaches_again_and_measures_from_there(lift):
    sim = spinning("A")
    sim.run(1)
    sim.body("Leg").position = [0, 0, RADIUS + lift]
    sim.run(1)
    landing = 1 + np.sqrt(2 * lift / G)
    assert log(sim)[2:] == [("attach", approx(landing, abs=STEP)), ("release", approx(landing + 0.5, abs=2 * STEP))]


def test_a_hanging_leg_keeps_its_pin_and_its_energy():
    hung = leg([0, 0, -RADIUS], rotation=about([1, 0, 0], np.pi - 1))
    sim = build({"Floor": ceiling(), "Leg": hung}, pcm=rule("A", 3))
    start = sim.energy()
    path = trace(sim, 20, lambda: (sim.energy(), *sim.body("Leg").position), every=23)
    assert np.abs(path[:, 1:] - [0, 0, -RADIUS]).max() < 10e-6
    assert np.abs(path[:, 0] - start).max() < 0.005 * G * ARM * (1 - np.cos(1))


def test_the_pin_travels_with_a_driven_plate():
    motion = {"type": "path", "x": "0.1*sin(3*t)", "z": "0.05*(1 - cos(4*t))", "rz": "0.5*t"}
    bodies = {"Floor": box([1, 1, 0.1], [0, 0, -0.05], motion=motion), "Leg": leg([0.2, 0, RADIUS], com=0)}
    sim = build(bodies, pcm=rule("A", 0.75))
    sim.run(1.4)
    assert sim.body("Leg").position == approx(point_of(sim.body("Floor"), [0.2, 0, 0.05 + RADIUS]), abs=1e-8)
    assert sim.contact("Leg", "Floor").angle == approx(0.7)
    sim.run(0.2)
    assert log(sim)[1] == ("release", approx(1.5, abs=2 * STEP))


def test_a_free_pair_keeps_its_momentum():
    flying = leg([0.1, 0.05, 0.1], velocity=[0.2, 0, -1], rotation=about([1, 0, 0], 0.3))
    bodies = {"Floor": box([0.6, 0.6, 0.1], [0, 0, -0.05], mass=2.0, angular_velocity=[0, 0, 1]), "Leg": flying}
    sim = build(bodies, pcm=rule("A", 3.1), world=NO_GRAVITY)
    before = momenta(sim)
    sim.run(0.2)
    anchor = rotation(sim.body("Floor")).inv().apply(sim.body("Leg").position - sim.body("Floor").position)
    sim.run(0.3)
    assert [event.kind for event in sim.events] == ["attach"]
    assert sim.body("Leg").position == approx(point_of(sim.body("Floor"), anchor), abs=1e-6)
    assert np.array(momenta(sim)) == approx(np.array(before), abs=1e-10)


def test_only_the_ruled_pair_hangs_and_an_object_pair_overrides():
    surfaces = {"Sticky": {}, "Roof": {}, "Plain": {}}
    bodies = {"Roof": ceiling("Roof"), "Floor": floor("Plain", position=[0, 0, -0.2])}
    for place, (name, surface) in enumerate({"Hangs": "Sticky", "Falls": "Plain", "Excused": "Sticky"}.items()):
        bodies[name] = ball(RADIUS, [place, 0, -RADIUS], surface)
    pcm = """ObjectPair Roof * Excused -> Bare; SurfacePair Sticky * Roof -> Foot;
             ContactType Foot = GenericAContact; ContactType Bare = DefaultContact;"""
    sim = build(bodies, pcm=pcm, surfaces=surfaces)
    sim.run(1)
    heights = [sim.body(name).position[2] for name in ("Hangs", "Falls", "Excused")]
    assert heights == approx([-RADIUS, RADIUS - 0.2, RADIUS - 0.2], abs=1e-8)
    assert sim.contact("Hangs", "Roof").force == approx([0, 0, G * sim.body("Hangs").mass])


def climb(sim, seconds):
    start = sim.body("Body").position[2]
    sim.run(seconds)
    return sim.body("Body").position[2] - start


@pytest.mark.parametrize(
    ("angle", "low", "high"), [(60, -0.5, -0.3), (90, 1.06, 1.5), (97, 1.06, 1.5), (104, 1.06, 1.5), (120, 0, 0.15)]
)
def test_the_climber_has_a_window_of_angles(angle, low, high):
    assert low < climb(load("climber", set={"Foot.Angle": f"{angle} deg"}), 15) < high


def test_the_climber_stalls_and_restarts_live():
    sim = load("climber", set={"Foot.Angle": "92 deg"})
    assert climb(sim, 4) > 0.28
    sim.set("Foot.Angle", "120 deg")
    sim.run(2)
    assert abs(climb(sim, 4)) < 0.01
    sim.set("Foot.Angle", "92 deg")
    assert climb(sim, 4) > 0.28


def test_a_pin_is_made_where_the_gap_closes_without_a_bounce():
    falling = leg([0, 0, 0.1], velocity=[1, 0, -3], rotation=about([0, 1, 0], 0.3))
    sim = build({"Floor": floor(), "Leg": falling}, pcm=rule("A", 3), world=NO_GRAVITY, restitution=0.9)
    pin = [(0.1 - RADIUS) / 3, 0, RADIUS]
    before = momenta(sim, pin)[1]
    sim.run(0.05)
    assert sim.body("Leg").position == approx(pin, abs=1e-7)
    assert momenta(sim, pin)[1] == approx(before, rel=0.005, abs=1e-9)


def test_overlap_left_by_a_pin_is_removed_without_throwing_the_body():
    tipping = box(0.1, [0, 0, 0.05], angular_velocity=[2, 0, 0])
    sim = build({"Floor": floor(), "Leg": tipping}, pcm=rule("A", 0.4), world=NO_GRAVITY, friction=0)
    sim.run(0.2)
    assert sim.contact("Leg", "Floor").depth > 0.01
    before = sim.energy()
    sim.run(0.1)
    lowest = min(point_of(sim.body("Leg"), [0, y, -0.05])[2] for y in (-0.05, 0.05))
    assert lowest > -1e-6 and sim.energy() <= before


def test_redundant_pins_share_the_load_and_converge():
    places = [(x, y) for x in (-0.2, 0.2) for y in (-0.1, 0.1)]
    bodies = {"Roof": ceiling(), "Trunk": box([0.4, 0.2, 0.05], [0, 0, -0.2], mass=10.0, force=["20*sin(5*t)", 0, 0])}
    bodies |= {f"Toe{k}": ball(0.01, [x, y, -0.01], mass=0.01) for k, (x, y) in enumerate(places)}
    joints = {f"Weld{k}": {"type": "fixed", "parent": "Trunk", "child": f"Toe{k}"} for k in range(4)}
    sim = build(bodies, joints=joints, pcm='ContactType F = GenericAContact; ObjectPair "Toe*" * Roof -> F;')
    sim.run(2 * np.pi / 5)
    assert sim.missed_steps == 0 and sim.body("Trunk").position == approx([0, 0, -0.2], abs=1e-8)
    assert [contact.force[2] for contact in sim.contacts] == approx([10.04 * G / 4] * 4, rel=0.01)
