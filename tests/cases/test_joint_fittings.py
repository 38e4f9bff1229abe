"""A joint's dry friction, armature, rest value and top speed."""

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, G, ball, build, hinge, trace

INERTIA = 0.004  # of the wheel


def wheel(torque=0.0, spin=0.0, **keys):
    body = ball(0.1, [0, 0, 0], mass=1, torque=[torque, 0, 0], angular_velocity=[spin, 0, 0])
    return build({"Wheel": body}, joints={"Axle": hinge(None, "Wheel", [0, 0, 0], **keys)}, world=NO_GRAVITY)


@pytest.mark.parametrize("torque", [0.199, -0.199, 0.21, -0.3])
def test_dry_friction_holds_less_without_creep_and_yields_to_more(torque):
    sim = wheel(torque, friction=0.2)
    sim.run(1)
    assert sim.read("Axle.value") == approx((torque - np.clip(torque, -0.2, 0.2)) / INERTIA / 2, rel=1e-4, abs=1e-9)


@pytest.mark.parametrize("friction", [0.05, 30])
def test_a_wheel_coasts_to_a_stop(friction):
    sim = wheel(spin=10, friction=friction)
    sim.run(1)
    assert sim.read("Axle.value") == approx(50 * INERTIA / friction, rel=2e-3)
    assert sim.body("Wheel").angular_velocity[0] == approx(0, abs=1e-9)


def test_a_spring_with_dry_friction_loses_the_same_in_each_swing():
    sim = wheel(stiffness=1, rest=1, friction=0.06)  # swings of 1, 0.88, … 0.16, then 0.04, which friction holds
    angles = trace(sim, 2.5, lambda: sim.read("Axle.value")) - 1
    assert angles.max() == approx(0.88, rel=1e-3) and angles[-1] == approx(-0.04, abs=1e-3)


def test_a_slider_holds_a_weight_by_friction():
    joint = {"type": "slider", "child": "Load", "axis": [0, 0, 1], "friction": 9}
    sim = build({"Load": ball(0.1, [0, 0, 0], mass=1)}, joints={"Rail": joint})
    sim.run(1)
    assert sim.body("Load").velocity[2] == approx(9 - G)
    sim.set("joints.Rail.friction", 20)
    sim.run(1)
    assert sim.body("Load").position[2] == approx((9 - G) / 2 - (G - 9) ** 2 / (2 * (20 - G)), rel=1e-4)


def test_armature_adds_to_the_inertia_and_the_energy():
    sim = wheel(0.1, armature=0.016)
    sim.run(1)
    assert sim.body("Wheel").angular_velocity[0] == approx(5) and sim.energy() == approx(0.25)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("drive", ["servo", "motor"])
def test_a_drive_reaches_its_top_speed_and_no_more(drive, sign):
    keys = {"target": 6 * sign, "kp": 50, "kd": 1} if drive == "servo" else {"speed": 30 * sign}
    sim = wheel(max_speed=4, **{drive: {**keys, "max_force": 2}})
    speeds = sign * trace(sim, 1, lambda: sim.body("Wheel").angular_velocity[0])
    assert speeds.max() <= 4 + 1e-6 and speeds[20:] == approx(4, rel=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kd", [None, 0.01, 1, 100])
def test_a_load_beyond_the_drives_strength_turns_it_faster_than_its_top_speed(kd, sign):
    """A servo whose target is far ahead would pull at that speed, however its damper would brake at a higher one."""
    keys = {"speed": 30 * sign} if kd is None else {"target": 100 * sign, "kp": 0.041 * kd, "kd": kd}
    sim = wheel(0.3 * sign, 4 * sign, max_speed=4, **{"servo" if kd else "motor": {**keys, "max_force": 0.2}})
    forces = trace(sim, 1, lambda: sim.read("Axle.force"))
    assert sim.body("Wheel").angular_velocity[0] == approx(sign * (4 + 0.1 / INERTIA), rel=1e-3)
    assert forces == approx(-0.2 * sign)


def test_a_joint_that_is_thrown_back_feels_its_friction_turn_round_within_a_step():
    sim = wheel(-4, spin=10.3, friction=0.4)  # it slows at 1100 rad/s², turns after 9.36 ms, and goes back at 900
    sim.run(0.05)
    assert sim.read("Axle.speed") == approx(-900 * (0.05 - 10.3 / 1100), rel=1e-9)
    assert sim.read("Axle.value") == approx(10.3**2 / 2200 - 450 * (0.05 - 10.3 / 1100) ** 2, rel=1e-4)


@pytest.mark.parametrize("drive", ["servo", "motor"])
@pytest.mark.parametrize("most", [25, 60, -400])
def test_a_drive_that_gets_up_to_speed_within_a_step_is_not_late(drive, most):
    top, sign = 4, np.sign(most)
    keys = {"target": 100 * sign, "kp": 50, "kd": 1} if drive == "servo" else {"speed": 30 * sign}
    sim = wheel(max_speed=top, **{drive: {**keys, "max_force": abs(most)}})
    sim.run(0.002)
    assert sim.read("Axle.value") == approx(sign * top * (0.002 - 0.5 * top * INERTIA / abs(most)), rel=5e-3)


def test_a_spring_keeps_time_beside_a_servo_whose_damper_is_lost_at_its_force_limit():
    rate, servo = 600, {"target": 100, "kp": 1e3, "kd": 10, "max_force": 5}
    sim = wheel(stiffness=INERTIA * rate**2, rest=0.1, servo=servo)
    middle = 0.1 + 5 / (INERTIA * rate**2)
    values = trace(sim, 0.03, lambda: sim.read("Axle.value"))
    assert values == approx(middle * (1 - np.cos(rate * 0.001 * np.arange(1, 31))), abs=0.03 * middle)


def test_a_motor_that_its_load_turns_backward_is_not_taken_to_be_arriving_at_its_speed():
    sim = wheel(-40, motor={"speed": 3, "max_force": 20})
    sim.run(0.02)
    assert sim.read("Axle.speed") == approx(-20 / INERTIA * 0.02, rel=1e-3)
    assert sim.live_scene.engine.world.work.substeps < 40
