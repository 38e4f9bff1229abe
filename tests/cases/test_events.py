"""Impacts, and friction that stops or reverses, are found in time within a step."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.building import NO_GRAVITY, G, about, ball, box, build, floor, rotation, trace

MU, LINE = 0.4, np.radians(20)


@cache
def conveying_speed(lift):
    """Of a point mass on a plate that shakes at 1 Hz, with a peak vertical acceleration of `lift`·g."""
    count, step = 20_000, 1 / 20_000
    accelerations = (-lift * G * np.sin(2 * np.pi * (np.arange(count) + 0.5) * step)).tolist()
    slip = height = climb = distance = 0.0  # all relative to the plate
    for _ in range(30):
        distance = 0.0
        for plate in accelerations:
            slip, climb = slip - plate / np.tan(LINE) * step, climb - (G + plate) * step
            push = max(-height / step - climb, 0.0)
            slip, climb = slip - min(max(slip, -MU * push), MU * push), climb + push
            height, distance = height + climb * step, distance + slip * step
    return distance


@pytest.mark.parametrize("kind", ["vibration", "path"])
@pytest.mark.parametrize(("frequency", "lift"), [(50, 0.8), (50, 1.5), (100, 0.8), (100, 1.5), (60, 1.2), (400, 0.8)])
def test_a_feeder_conveys_at_the_speed_of_a_point_mass(frequency, lift, kind):
    height = lift * G / (2 * np.pi * frequency) ** 2
    waves = {
        axis: {"amplitude": size, "frequency": frequency} if kind == "vibration" else f"{size}*sin(2*pi*{frequency}*t)"
        for axis, size in (("x", height / np.tan(LINE)), ("z", height))
    }
    plate = box([1, 1, 0.01], [0, 0, -0.005], motion={"type": kind, **waves})
    sim = build({"Plate": plate, "Part": box([0.01, 0.01, 0.003], [0, 0, 0.0015])}, friction=MU)
    start, end = trace(sim, 2, lambda: sim.body("Part").position[0], every=1000)
    assert end - start == approx(conveying_speed(lift) / frequency, rel=0.01) and not sim.run_warnings


@pytest.mark.parametrize("scale", [1, 0.05])
def test_a_rocking_block_loses_housners_share_at_each_impact(scale):
    size, slenderness = np.array([0.1, 0.2, 0.4]) * scale, np.arctan(0.25)
    tilt = 0.8 * slenderness
    place = Rotation.from_rotvec([0, tilt, 0]).apply(size * [-0.5, 0, 0.5])
    sim = build({"Floor": floor(), "Block": box(size, place, rotation=about([0, 1, 0], tilt))}, friction=1)
    tilts = trace(sim, 2.5 * np.sqrt(scale), lambda: abs(rotation(sim.body("Block")).as_rotvec()[1]))
    peaks = tilts[1:-1][(tilts[1:-1] > tilts[:-2]) & (tilts[1:-1] >= tilts[2:])]
    kept = (1 - 1.5 * np.sin(slenderness) ** 2) ** (2 * np.arange(1, 6))  # of the energy
    heights = np.cos(slenderness) + kept * (np.cos(slenderness - tilt) - np.cos(slenderness))
    assert peaks[:5] == approx(slenderness - np.arccos(heights), rel=0.01) and not sim.run_warnings


def test_a_small_box_lands_on_each_face_as_often_as_an_independent_stepper_says():
    turns = np.random.default_rng(0).normal(size=(1000, 4))
    parts = {
        f"Box{k}": box([0.01, 0.006, 0.003], [k % 32 * 2, k // 32 * 2, 0.1], rotation={"quaternion": turn})
        for k, turn in enumerate(turns)
    }
    sim = build({"Floor": floor(), **parts}, friction=0.4, restitution=0.3)
    sim.run(0.8)
    ups = Rotation.from_quat(sim.view.quaternions[1:].copy(), scalar_first=True).as_matrix()[:, 2]
    on_end, _, flat = np.bincount(np.abs(ups).argmax(axis=1)) / 1000
    assert flat == approx(0.82, abs=0.04) and on_end == approx(0.02, abs=0.02) and not sim.run_warnings


@pytest.mark.parametrize(("count", "shape", "size"), [(28, box, 0.04), (70, ball, 0.02), (300, ball, 0.02)])
def test_a_blow_crosses_a_long_elastic_row(count, shape, size):
    row = {f"Part{k}": shape(size, [0, 0.04 * k, 0]) for k in range(count)}
    row["Part0"] |= {"position": [0, -0.0053, 0], "velocity": [0, 1, 0]}
    sim = build(row, world=NO_GRAVITY, restitution=1)
    sim.run(0.02)
    assert sim.view.velocities[:, 1] == approx([0] * (count - 1) + [1], abs=1e-5) and not sim.run_warnings


def test_a_bounce_happens_at_the_touch():
    sim = build({"Floor": floor(), "Ball": ball(0.01, [0, 0, 0.31])}, restitution=0.7)
    sim.run(0.4)
    landing = np.sqrt(2 * 0.3 / G)
    after = 0.4 - landing
    assert sim.body("Ball").position[2] - 0.01 == approx(0.7 * G * landing * after - G * after**2 / 2, abs=1e-6)


def test_what_happens_far_away_changes_no_bit():
    near = {
        f"Box{row}{k}": box(0.1, [(k + row / 2) * 0.104, 0, 0.05 + 0.1 * row])
        for row in range(3)
        for k in range(3 - row)
    }
    near = {"Floor": floor(), **near, "Cue": ball(0.05, [0.1, -0.3, 0.12], velocity=[0.2, 4, 0], mass=3)}
    far = {
        f"Ball{k}": ball(0.05, [1000 + k % 7 * 0.09, k // 7 % 7 * 0.11, 0.1 + k // 49 * 0.12 + k % 7 * 0.07])
        for k in range(300)
    }
    alone, together = build(near), build(near | far)
    for sim in (alone, together):
        sim.run(0.6)
    assert alone.view.positions.tobytes() == together.view.positions[: len(near)].tobytes()
    assert abs(alone.view.velocities).max() > 0.1 and not alone.run_warnings


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("tilt", np.linspace(0.3, 0.4, 6))
def test_a_stubby_capsule_rolls_on_one_end_without_a_hop_as_the_other_comes_near(tilt, way):
    radius, half, spin = 0.01, 0.0012, 20.0
    height, sinking = radius + half * np.sin(tilt), spin * half * np.cos(tilt)
    part = {
        "shapes": [{"type": "capsule", "radius": radius, "length": 2 * half}],
        "position": [0, 0, height],
        "rotation": about([0, 1, 0], way * np.pi / 2 - tilt),
        "velocity": [spin * height, 0, -sinking],
        "angular_velocity": [0, spin, 0],
    }
    sim = build({"Floor": floor(), "Part": part})
    for _ in range(12):
        sim.step(1)
        rise = abs(rotation(sim.body("Part")).apply([0, 0, 1])[2])
        sinking = sim.body("Part").angular_velocity[1] * half * np.sqrt(1 - rise**2)
        assert sim.body("Part").velocity[2] == approx(-sinking, abs=1e-4)
