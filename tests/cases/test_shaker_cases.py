"""Parts on a driven plate."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from support.building import G, box, build, rotation, trace

ALPHA, OMEGA, MU = 0.004, 2 * np.pi * 20, 0.3


def shaker(y=0.08, offset=0.1, part=None, **world):
    motion = {"type": "shaker", "alpha": ALPHA, "omega": OMEGA, "yOffset": offset}
    bodies = {
        "Plate": box([0.3, 0.3, 0.01], [0, 0, 0], motion=motion),
        "Part": box([0.02, 0.02, 0.005], [0, y, 0.0075], lock=["x", "ry", "rz"], **(part or {})),
    }
    return build(bodies, friction=MU, world=world)


def along_plate(sim):
    plate = sim.body("Plate")
    return rotation(plate).inv().apply(sim.body("Part").position - plate.position)[1]


def slide(speed, push, grip, step):
    """The speed after a short time under an acceleration and dry friction."""
    speed += push * step
    return np.sign(speed) * max(abs(speed) - grip * step, 0.0)


@cache
def planar_part(s, offset, seconds=2.0, step=5e-6):
    """The part's own equation in the plate's frame."""
    d = offset + 0.0075
    speed = ALPHA * OMEGA * (d - np.sign(d) * MU * s)
    times = (np.arange(round(seconds / step)) + 0.5) * step
    thetas, rates = ALPHA * np.sin(OMEGA * times), ALPHA * OMEGA * np.cos(OMEGA * times)
    for theta, cos, sin, rate in np.column_stack([thetas, np.cos(thetas), np.sin(thetas), rates]).tolist():
        turning = -(OMEGA**2) * theta
        normal = G * cos + turning * s + 2 * rate * speed - rate**2 * d
        before, speed = speed, slide(speed, -G * sin + turning * d + rate**2 * s, MU * normal, step)
        s += 0.5 * (before + speed) * step
    return s


@pytest.mark.parametrize(
    ("start", "offset", "step", "error"),
    [(0.08, 0.1, 1e-3, 0.001), (0.08, 0.1, 1e-4, 2e-4), (0.04, -0.1, 1e-3, 0.005), (0.04, -0.1, 1e-4, 5e-4)],
    ids=["gathering", "gathering finely", "scattering", "scattering finely"],
)
def test_the_part_drifts_as_its_equation_says(start, offset, step, error):
    sim = shaker(start, offset, step=step)
    sim.run(2)
    assert along_plate(sim) - start == approx(planar_part(start, offset) - start, rel=error)
    assert sim.missed_steps == 0


def test_without_the_velocity_term_the_part_stays_put():
    sim = shaker(driven_velocity=False)
    sim.run(2)
    assert np.linalg.norm(sim.body("Part").position - [0, 0.08, 0.0075]) < 1e-3


@pytest.mark.parametrize("step", [1e-4, 1e-3, 1e-2])
def test_locks_are_exact(step):
    sim = shaker(part={"force": [0.5, 0, 0], "torque": [0, 0.01, "0.01*sin(9*t)"]}, step=step)
    part = sim.body("Part")
    locked = trace(sim, 1, lambda: [part.position[0], *part.quaternion[2:], part.velocity[0]], every=5)
    assert np.abs(locked).max() < 1e-12


def feeder(amplitude):
    wave = f"{amplitude}*sin(2*pi*20*t)"
    motion = {"type": "path", "x": f"{wave}*cos(30 deg)", "z": f"{wave}*sin(30 deg)"}
    bodies = {
        "Plate": box([0.3, 0.3, 0.01], [0, 0, 0], motion=motion),
        "Part": box([0.02, 0.02, 0.005], [0, 0, 0.0075]),
    }
    sim = build(bodies, world={"step": 1e-4})
    return sim, lambda: sim.body("Part").position[0] - sim.body("Plate").position[0]


def test_a_feeder_conveys():
    step, speed, distance = 5e-6, 0.0, 0.0
    for cycle in range(8):
        distance = 0.0
        for time in (np.arange(10_000) + 0.5) * step + cycle / 20:
            plate = -0.621e-3 * OMEGA**2 * np.sin(OMEGA * time)
            speed = slide(speed, -plate * np.cos(np.pi / 6), 0.5 * (G + plate / 2), step)
            distance += speed * step
    sim, place = feeder(0.621e-3)
    sim.run(1)
    start = place()
    sim.run(1)
    assert place() - start == approx(distance * 20, rel=0.02)


def test_a_gentle_feeder_does_not():
    sim, place = feeder(0.248e-3)
    sim.run(0.05)
    start = place()
    assert np.abs(trace(sim, 2, place, every=70) - start).max() < 1e-6


@pytest.mark.parametrize(("plate", "block"), [(3, 3), (8, 0.5 * G)])
def test_a_block_rides_until_friction_gives_out(plate, block):
    motion = {"type": "path", "y": f"0.5*{plate}*t^2"}
    sim = build({"Plate": box([4, 4, 0.01], [0, 0, 0], motion=motion), "Block": box([0.1, 0.1, 0.02], [0, 0, 0.015])})
    speeds = trace(sim, 0.6, lambda: sim.body("Block").velocity[1], every=300)
    assert (speeds[1] - speeds[0]) / 0.3 == approx(block, rel=1e-5)


@pytest.mark.parametrize(("key", "value"), [("omega", 1.3 * OMEGA), ("alpha", 2 * ALPHA), ("yOffset", -0.1)])
def test_a_live_edit_does_not_kick_the_plate(key, value):
    sim = shaker()
    sim.run(1.0125)  # at the end of its swing, where a jump would be largest
    before = sim.body("Plate").position
    sim.set(f"bodies.Plate.motion.{key}", value)
    path = np.array([before, *trace(sim, 0.2, lambda: sim.body("Plate").position)])
    now = {"alpha": ALPHA, "omega": OMEGA, "yOffset": 0.1, key: value}
    amplitude = abs(now["alpha"] * now["yOffset"])
    assert np.abs(np.diff(path[:, 1], 2)).max() / 1e-6 < 1.3 * amplitude * now["omega"] ** 2
    assert np.abs(path[100:, 1]).max() == approx(amplitude, rel=0.005)
