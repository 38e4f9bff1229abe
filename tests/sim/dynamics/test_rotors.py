"""Fast rotors on joints, against the gyroscope's formulas."""

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, G, about, box, build, hinge, rotation, trace

MASS, AXIAL, ARM = 0.2, 2.5e-4, 0.08


def rotor(**keys):
    """Its axle lies along X."""
    return {"mass": MASS, "inertia": [AXIAL / 2, AXIAL / 2, AXIAL], "rotation": about([0, 1, 0], np.pi / 2), **keys}


@pytest.mark.parametrize(("spin", "step"), [(100, 1e-3), (300, 1e-3), (600, 5e-4)])
def test_a_gyroscope_on_a_ball_joint_precesses_and_stays_level(spin, step):
    rate = MASS * G * ARM / (AXIAL * spin)
    wheel = rotor(position=[ARM, 0, 0], angular_velocity=[spin, 0, rate], velocity=[0, rate * ARM, 0])
    joint = {"type": "ball", "child": "Wheel", "anchor": [0, 0, 0]}
    sim = build({"Wheel": wheel}, joints={"Pivot": joint}, world={"step": step})
    x, y, z = trace(sim, 5, lambda: rotation(sim.body("Wheel")).apply([0, 0, 1]), every=5).T
    assert abs(z).max() < 0.02
    assert np.unwrap(np.arctan2(y, x))[-1] / 5 == approx(rate, rel=0.4 * (spin * step) ** 2)  # second order


def test_a_flywheel_does_not_pump_the_wobble_of_its_housing():
    """Without torque, a symmetric gyrostat's spin across its axle keeps its size."""
    bodies = {
        "Housing": box(0.1, [0, 0, 0], mass=1, angular_velocity=[0, 0.5, 0]),
        "Wheel": rotor(angular_velocity=[500, 0.5, 0]),
    }
    sim = build(bodies, joints={"Axle": hinge("Housing", "Wheel", [0, 0, 0])}, world=NO_GRAVITY)
    sim.run(20)
    assert np.linalg.norm(sim.body("Housing").angular_velocity) == approx(0.5, rel=0.02)
