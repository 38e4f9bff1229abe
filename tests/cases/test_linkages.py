"""Closed loops with more constraints than they need, as nearly every real linkage has."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.building import NO_GRAVITY, G, box, build, hinge, point_of

ASKEW = Rotation.from_rotvec([0.3, -0.5, 0.7])
ORIGIN, ALONG = np.zeros(3), np.array([0.0, 1, 0])


def link(*ends, mass=1.0):
    return {"position": np.mean(ends, axis=0), "mass": mass, "inertia": [mass * 1e-3] * 3}


def ball_joint(parent, child, anchor):
    return {"type": "ball", "parent": parent, "child": child, "anchor": anchor}


def ring(places, axes, masses=None, **first):
    """Hinges from the world through a chain of links, and back."""
    names = [None, *(f"Link{k}" for k in range(len(places) - 1))]
    masses = masses or [1.0] * len(names)
    bodies = {name: link(*places[k : k + 2], mass=masses[k]) for k, name in enumerate(names[1:])}
    joints = {f"J{k}": hinge(names[k], names[k + 1], places[k], axes[k]) for k in range(len(places) - 1)}
    joints["J0"] |= first
    return bodies, joints | {"Last": hinge(None, names[-1], places[-1], axes[-1])}


def assert_solved(sim):
    assert not sim.run_warnings and sim.missed_steps == 0


@pytest.mark.parametrize(("speed", "cross", "digits"), [(5, 1.0, 16), (300, 1.0, 16), (20, 1e-6, 16), (20, 1.0, 3)])
@pytest.mark.parametrize("bend", [10, 45])
def test_a_universal_joint_turns_unevenly_as_hooke_found(bend, speed, cross, digits):
    cos, sin = np.cos(np.radians(bend)), np.sin(np.radians(bend))
    axes = ASKEW.apply([[1, 0, 0], [0, 0, 1], [-sin, cos, 0], [cos, sin, 0]])
    places = axes * np.array([[-0.2], [0.03], [0.03], [0.2]])
    motor = {"speed": speed, "max_force": 1e9}
    bodies, joints = ring(places.round(digits + 1), axes.round(digits), [1.0, cross, 1.0], motor=motor)
    sim = build(bodies, joints=joints)
    for _ in range(10):
        sim.run(1.5 / speed)
        turn, out = sim.joint("J0").value, sim.joint("Last").value
        assert np.sin(out - np.arctan2(np.sin(turn) * cos, np.cos(turn))) == approx(0, abs=1e-4 + 3 * 10.0**-digits)
    assert turn == approx(15, abs=1e-3) and out == approx(15, abs=0.2)
    assert_solved(sim)


def test_bennetts_linkage_goes_round_and_keeps_its_energy():
    twists, first = np.radians([40, 75]), 1.1
    lengths, ratio = 0.3 * np.sin(twists), np.sin(twists.sum() / 2) / np.sin(np.diff(twists)[0] / 2)
    second = 2 * np.arctan(ratio / np.tan(first / 2))
    frame, place, places, axes = ASKEW, ORIGIN, [], []
    for k in range(4):
        places, axes = [*places, place], [*axes, frame.apply([0, 0, 1])]
        frame = frame * Rotation.from_euler("z", (first, second)[k % 2] * (1 if k < 2 else -1))
        place, frame = place + frame.apply([lengths[k % 2], 0, 0]), frame * Rotation.from_euler("x", twists[k % 2])
    assert place == approx(ORIGIN, abs=1e-12)
    bodies, joints = ring(places, axes)
    sim = build(bodies, joints=joints)
    energy, swing = sim.energy(), 0.0
    for _ in range(20):
        sim.run(0.1)
        one, other = first + sim.joint("J0").value, second + sim.joint("J1").value
        assert np.sin(one / 2) * np.sin(other / 2) == approx(ratio * np.cos(one / 2) * np.cos(other / 2), abs=1e-5)
        swing = max(swing, abs(one - first))
    assert swing > 1 and sim.energy() == approx(energy, abs=1e-3 * 3 * G * 0.3)
    assert_solved(sim)


def test_the_plate_of_a_sarrus_linkage_falls_straight():
    corners = [[0.1, 0, 0], [0.2, 0, -0.1], [0.1, 0, -0.2], [0, 0.1, -0.2], [0, 0.2, -0.1], [0, 0.1, 0]]
    turn = Rotation.from_euler("z", 0.4)
    bodies, joints = ring(turn.apply(corners), turn.apply([ALONG] * 3 + [[1, 0, 0]] * 3), [1e-5, 1e-5, 1, 1e-5, 1e-5])
    sim = build(bodies, joints=joints)
    start = sim.body("Link2").position.copy()
    sim.run(0.1)
    assert sim.body("Link2").position - start == approx([0, 0, -0.5 * G * 0.1**2], abs=1e-5)
    assert_solved(sim)


@pytest.mark.parametrize("speed", [3, 60])
def test_a_third_crank_takes_a_parallelogram_through_its_dead_centres(speed):
    pivots, throw = ASKEW.apply([[0, 0, 0], [0.2, 0, 0.1], [0.4, 0, 0]]), ASKEW.apply([0.03, 0, -0.04])
    bodies = {f"Crank{k}": link(pivot, pivot + throw) for k, pivot in enumerate(pivots)} | {
        "Rod": link(*pivots + throw)
    }
    joints = {f"Axle{k}": hinge(None, f"Crank{k}", pivot, ASKEW.apply(ALONG)) for k, pivot in enumerate(pivots)}
    joints |= {
        f"Pin{k}": hinge(f"Crank{k}", "Rod", pivot + throw, ASKEW.apply(ALONG)) for k, pivot in enumerate(pivots)
    }
    joints["Axle0"]["motor"] = {"speed": speed, "max_force": 1e9}
    sim = build(bodies, joints=joints)
    sim.run(15 / speed)
    assert [sim.joint(f"Axle{k}").value for k in range(3)] == approx([15] * 3, abs=1e-3)
    assert_solved(sim)


@pytest.mark.parametrize("size", [0.003, 1.0])
@pytest.mark.parametrize("count", [2, 3])
def test_a_door_on_ball_joints_swings_as_on_a_hinge_while_its_frame_tumbles(count, size):
    axis, mass = ASKEW.apply(ALONG), 300 * size**3
    bodies = {
        "Frame": box(0.1 * size, np.array([0, 0.3, 0.3]) * size, mass=3 * mass),
        "Door": box(np.array([0.3, 0.2, 0.02]) * size, np.array([0.2, 0.1, 0]) * size, mass=mass),
    }
    hook = {"Hook": {"type": "ball", "child": "Frame", "anchor": np.array([0.1, 0.3, 0.6]) * size}}
    balls = {f"Ball{k}": ball_joint("Frame", "Door", axis * 0.1 * k * size) for k in range(count)}
    sim, hinged = (
        build(bodies, joints=hook | joints) for joints in (balls, {"Hinge": hinge("Frame", "Door", ORIGIN, axis)})
    )
    for each in (sim, hinged):
        each.run(0.6 * size**0.5)
    corner = np.array([0.15, 0.1, 0]) * size
    assert point_of(sim.body("Door"), corner) == approx(point_of(hinged.body("Door"), corner), abs=1e-3 * size)
    assert_solved(sim)


def test_a_triangle_with_one_very_light_side_is_still_rigid():
    places = ASKEW.apply([[0, 0, 0], [0.3, 0, 0.1], [0.5, 0, -0.1]])
    bodies, joints = ring(places, [ASKEW.apply(ALONG)] * 3, [1e-6, 100.0])
    sim = build(bodies, joints=joints)
    sim.run(0.5)
    assert [sim.joint(name).value for name in joints] == approx([0] * 3, abs=1e-6)


def test_a_ring_whose_axes_miss_each_other_by_a_hundredth_cannot_move():
    axes = ASKEW.apply([[1, 0, 0], [0, 0, 1], [-0.6, 0.8, 0], [0.8, 0.6, 0]])
    places = axes * 0.2 + ASKEW.apply([[0, 0, 0], [0, 0.004, 0], [0, 0, 0], [0, 0, 0.004]])
    bodies, joints = ring(places, axes, motor={"speed": 5, "max_force": 1})
    sim = build(bodies, joints=joints, world=NO_GRAVITY)
    sim.run(0.5)
    assert sim.joint("J0").value == approx(0, abs=1e-4)
