"""Transients that a strong damper ends within a step, against the exact solution of the linear equations."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.linalg import expm
from support.building import NO_GRAVITY, STEP, ball, build, trace


def slider(parent, child, **keys):
    return {"type": "slider", "child": child, "axis": [1, 0, 0], **({"parent": parent} if parent else {}), **keys}


def servo_stack(masses, kp, kd, targets):
    """Stages on top of each other, each on a servo along x."""
    names = [f"Stage{k}" for k in range(len(masses))]
    bodies = {name: ball(0.05, [0, 0, 0.2 * k], mass=masses[k]) for k, name in enumerate(names)}
    joints = {
        f"Rail{k}": slider(names[k - 1] if k else None, name, servo={"target": targets[k], "kp": kp[k], "kd": kd[k]})
        for k, name in enumerate(names)
    }
    return build(bodies, joints=joints, world=NO_GRAVITY), list(joints)


def exact_stack(masses, kp, kd, targets, steps):
    """The joints' values and speeds after each step."""
    count, below = len(masses), np.tril(np.ones((len(masses),) * 2))
    give = np.linalg.inv(below.T @ np.diag(masses) @ below)
    rates = np.block([[np.zeros((count, count)), np.eye(count)], [-give * kp, -give * kd]])
    start = np.concatenate([-np.array(targets), np.zeros(count)])
    states = np.array([expm(rates * STEP * k) @ start for k in range(1, steps + 1)])
    return states[:, :count] + targets, states[:, count:]


@pytest.mark.parametrize(
    ("masses", "kp", "kd", "targets"),
    [
        ([1], [2e6], [2e4], [0.01]),
        ([1], [3e5], [3e3], [-0.2]),
        ([0.02, 1], [1e4, 1e4], [200, 200], [0.05, -0.02]),
        ([1e-3, 3], [2e4, 1e4], [500, 300], [0, 0.03]),
        ([1e-7, 3], [2e4, 1e4], [500, 300], [0, 0.03]),
        ([5, 0.01, 2], [1e5, 4e4, 4e4], [2000, 800, 400], [0.02, 0.02, -0.02]),
    ],
)
def test_servos_at_a_new_target_are_not_late_and_do_not_ring_beside_a_light_stage(masses, kp, kd, targets):
    sim, rails = servo_stack(masses, kp, kd, targets)
    read = trace(
        sim, 40 * STEP, lambda: [[sim.read(f"{rail}.{what}") for rail in rails] for what in ("value", "speed")]
    )
    values, speeds = exact_stack(masses, kp, kd, targets, 40)
    assert read[:, 0] == approx(values, abs=0.01 * abs(values).max())
    assert read[:, 1] == approx(speeds, abs=0.02 * abs(speeds).max())
    assert not sim.run_warnings and sim.live_scene.engine.world.work.substeps < 5 * 40


def test_a_servo_that_comes_off_its_force_limit_does_not_overshoot_on_a_light_free_base():
    light, heavy, kp, kd, most, target = 0.02, 2.0, 5e3, 150.0, 100.0, 0.05
    bodies = {"Base": ball(0.05, [0, 0, 0], mass=light), "Load": ball(0.05, [0.2, 0, 0], mass=heavy)}
    rail = slider("Base", "Load", servo={"target": target, "kp": kp, "kd": kd, "max_force": most})
    sim = build(bodies, joints={"Rail": rail}, world=NO_GRAVITY)

    def rates(_, state):
        return state[1], np.clip(kp * (target - state[0]) - kd * state[1], -most, most) * (1 / light + 1 / heavy)

    speeds = solve_ivp(rates, (0, 0.02), [0, 0], "Radau", STEP * np.arange(1, 11), rtol=1e-9, atol=1e-12).y[1]
    assert trace(sim, 10 * STEP, lambda: sim.read("Rail.speed")) == approx(speeds, abs=0.02 * speeds.max())


@pytest.mark.parametrize("kind", ["joint", "loop", "cable"])
@pytest.mark.parametrize("damping", [1e3, 5e3, 2e4])
def test_a_buffer_stops_a_mass_within_its_momentum_over_the_damping(kind, damping):
    bodies, parts = {"Wagon": ball(0.01, [0, 0, 0], mass=1, velocity=[20, 0, 0])}, {}
    if kind == "cable":
        path = [{"point": [-0.1, 0, 0]}, {"body": "Wagon"}]
        parts["cables"] = {"Buffer": {"type": "spring", "path": path, "stiffness": 1e-3, "damping": damping}}
    else:
        guide = {"Guide": slider(None, "Wagon")} if kind == "loop" else {}
        parts["joints"] = {**guide, "Buffer": slider(None, "Wagon", damping=damping)}
    sim = build(bodies, world=NO_GRAVITY, **parts)
    sim.run(0.03)
    assert sim.body("Wagon").position[0] == approx(20 / damping, rel=0.02)


@pytest.mark.parametrize("mass", [1e-4, 1e-2])
def test_a_light_stage_with_dry_friction_follows_targets_that_keep_turning_it_round(mass):
    """Its inertia is nothing beside its damper, so its speed is what the spring's force leaves after friction."""
    kp, kd, friction = 2e3, 200.0, 5.0
    rail = slider(None, "Stage", friction=friction, servo={"target": 0, "kp": kp, "kd": kd})
    sim = build({"Stage": ball(0.05, [0, 0, 0], mass=mass)}, joints={"Rail": rail}, world=NO_GRAVITY)
    value = 0.0
    for target in np.random.default_rng(0).uniform(-0.02, 0.02, 40):
        sim.joint("Rail").target = target
        sim.step(1)
        way = target - value - np.clip(target - value, -friction / kp, friction / kp)
        value += way * (1 - np.exp(-kp / kd * STEP))
        assert sim.read("Rail.speed") == approx(way * kp / kd * np.exp(-kp / kd * STEP), abs=2e-3)
    assert not sim.run_warnings
