"""A joint feels less inertia than that of the links beyond it, where the ones before it give way."""

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, STEP, ball, box, build, hinge, momenta, trace


def pair(light, speed=0.0, **keys):
    """A load of 1 kg that slides on a free base, which is the root."""
    upright = {"lock": ["rx", "ry", "rz"]}
    bodies = {
        "Base": ball(0.05, [0, 0, 0], mass=light, **upright),
        "Load": ball(0.05, [0, 0, 0.2], mass=1, velocity=[speed, 0, 0], **upright),
    }
    rail = {"type": "slider", "parent": "Base", "child": "Load", "axis": [1, 0, 0], **keys}
    return build(bodies, joints={"Rail": rail}, world=NO_GRAVITY), light / (1 + light)


@pytest.mark.parametrize("light", [0.1, 0.01, 0.002])
@pytest.mark.parametrize("speed", [3.3, -5.2])
def test_dry_friction_stops_a_joint_on_a_light_base_for_good(light, speed):
    sim, reduced = pair(light, speed, friction=10)
    speeds = trace(sim, 0.08, lambda: sim.read("Rail.speed"))
    exact = np.sign(speed) * np.maximum(abs(speed) - 10 / reduced * STEP * np.arange(1, 81), 0)
    assert speeds == approx(exact, abs=1e-6)
    assert sim.read("Rail.value") == approx(speed * abs(speed) * reduced / 20, rel=0.01)


@pytest.mark.parametrize("light", [0.1, 0.01, 1e-4])
def test_a_spring_on_a_light_base_keeps_time(light):
    rate = 600
    sim, _ = pair(light, stiffness=rate**2 * light / (1 + light), rest=0.01)
    values = trace(sim, 0.03, lambda: sim.read("Rail.value"))
    assert values == approx(0.01 * (1 - np.cos(rate * STEP * np.arange(1, 31))), abs=3e-4)


def floating_arm(seed):
    """Three links of unlike masses on a free base. A free hinge lies between two servos that reach their limits."""
    random = np.random.default_rng(seed)
    masses = np.exp(random.uniform(np.log(0.03), np.log(3), 4))
    bodies = {f"Link{k}": box([0.025, 0.025, 0.12], [0, 0, -0.2 * k], mass=masses[k]) for k in range(4)}
    joints = {}
    for k in (1, 2, 3):
        axis, rate = random.normal(size=3) * [1, 1, 0.3], random.uniform(50, 300)
        inertia = sum(masses[j] * (0.2 * (j - k + 0.5)) ** 2 for j in range(k, 4))
        kp, target = inertia * rate**2, f"0.3*sin({random.uniform(10, 50)}*t)"
        servo = {"target": target, "kp": kp, "kd": inertia * rate, "max_force": kp * random.uniform(0.02, 0.3)}
        keys = {"servo": servo, "stiffness": 0.25 * kp, "rest": random.uniform(-0.3, 0.3)} if k != 2 else {}
        joints[f"Joint{k}"] = hinge(f"Link{k - 1}", f"Link{k}", [0, 0, 0.1 - 0.2 * k], axis, **keys)
    return build(bodies, joints=joints, world=NO_GRAVITY), masses


@pytest.mark.parametrize("seed", range(12))
def test_a_floating_arm_gets_no_angular_momentum_from_servos_at_their_limits(seed):
    sim, masses = floating_arm(seed)

    def read():
        speeds = np.linalg.norm([sim.body(f"Link{k}").velocity for k in range(4)], axis=1)
        return np.linalg.norm(momenta(sim)[1]), 0.2 * masses @ speeds

    whole, parts = trace(sim, 0.06, read).max(axis=0)
    assert whole < 0.01 * parts and not sim.run_warnings
