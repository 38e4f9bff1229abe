"""Thin, fast, stiff and heavily loaded things keep their energy, at the default settings."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, G, about, ball, box, build, floor, hinge, log, rotation, trace

from pcmlab.sim import load

SCENES = Path(__file__).with_name("scenes")


def energy_rise(sim, seconds):
    energies = np.array([sim.energy(), *trace(sim, seconds, sim.energy, every=2)])
    return (energies - np.minimum.accumulate(energies)).max() / abs(energies[0])


@pytest.mark.parametrize("force", [0, 3], ids=["free", "pushed"])
@pytest.mark.parametrize("refine", [True, False])
def test_a_thrown_ball_is_on_its_parabola_with_the_velocity_of_that_instant(force, refine):
    thrown = ball(0.05, [0, 0, 1], mass=2, velocity=[3, -1, 5], force=[force, 0, 0])
    sim, acceleration = build({"Ball": thrown}, world={"refine": refine}), np.array([force / 2, 0, -G])
    sim.run(0.937)
    assert sim.body("Ball").velocity == approx([3, -1, 5] + acceleration * 0.937, abs=1e-9)
    assert sim.body("Ball").position == approx([0, 0, 1] + ([3, -1, 5] + acceleration * 0.937 / 2) * 0.937, abs=1e-9)


@pytest.mark.parametrize(("name", "body"), [("matchstick", "Part"), ("needle", "Needle")])
def test_a_dropped_stick_gains_no_energy_and_comes_to_rest_on_top(name, body):
    sim = load(SCENES / f"{name}.toml")
    assert energy_rise(sim, 4) < 1e-4
    assert sim.body(body).position[2] == approx(0.001, abs=1e-7) and not sim.run_warnings


@pytest.mark.parametrize("name", ["spinning-pencil", "cord", "sprung-hinge", "pin-overlap"])
def test_energy_never_rises(name):
    sim = load(SCENES / f"{name}.toml")
    assert energy_rise(sim, 3) < 1e-3 and not sim.run_warnings


def test_a_pencil_spun_about_its_length_keeps_its_rate():
    sim = load(SCENES / "spinning-pencil.toml")
    sim.run(1)
    assert np.linalg.norm(sim.body("Pencil").angular_velocity) == approx(np.hypot(100, 1000), rel=1e-9)


@pytest.mark.parametrize("mass", [100, 2000])
def test_a_light_chain_holds_a_heavy_load_by_a_pin_and_swings_as_a_pendulum(mass):
    bodies, joints = {}, {}
    for k in range(10):
        shape = {"type": "capsule", "radius": 0.003, "length": 0.044}
        bodies[f"Link{k}"] = {"position": [0, 0, -0.05 * k - 0.025], "mass": 0.01, "shapes": [shape]}
        joints[f"Joint{k}"] = hinge(f"Link{k - 1}" if k else None, f"Link{k}", [0, 0, -0.05 * k])
    bodies["Load"] = ball(0.002, [0, 0, -0.5], mass=mass, inertia=[mass / 100] * 3, velocity=[0, 0.05, 0])
    sim = build(bodies, joints=joints, pcm="ContactType P = GenericAContact; ObjectPair Load * Link9 -> P;")
    omega = np.sqrt(G / 0.5)
    path = trace(sim, 3, lambda: sim.body("Load").position[1], every=10)
    assert path == approx(0.05 / omega * np.sin(omega * np.arange(1, 301) / 100), abs=0.01 * 0.05 / omega)
    assert log(sim) == [("attach", 0)] and not sim.run_warnings


def test_fast_gears_pass_on_their_load():
    sim = load(SCENES / "fast-gears.toml")
    sim.run(0.1)
    torque = trace(sim, 0.4, lambda: sim.joint("a").force).mean()
    assert 0.5 / 2 < torque == approx(0.254, rel=0.05)  # half of the load, and a little for friction
    assert not sim.run_warnings


def tilt_of(body):
    return np.arccos(rotation(body).apply([0, 0, 1])[2])


@pytest.mark.parametrize(("radius", "degrees"), [(0.02, 20), (0.012, 6), (0.3, 45)])
def test_eulers_disc_rolls_on_at_its_tilt(radius, degrees):
    tilt = np.radians(degrees)
    axis, rate = np.array([0, -np.sin(tilt), np.cos(tilt)]), np.sqrt(4 * G / (radius * np.sin(tilt)))
    disc = {
        "position": [0, 0, radius * np.sin(tilt)],
        "rotation": about([1, 0, 0], tilt),
        "mass": 0.01,
        "com": [0, 0, 0],
        "inertia": np.array([1, 1, 2]) * 0.01 * radius**2 / 4,
        "angular_velocity": rate * ([0, 0, 1] - np.cos(tilt) * axis),
        "shapes": [{"type": "cylinder", "radius": radius, "length": radius / 10, "position": [0, 0, radius / 20]}],
    }
    sim = build({"Floor": floor(), "Disc": disc}, friction=1)
    sim.run(1)
    assert tilt_of(sim.body("Disc")) == approx(tilt, rel=0.02) and not sim.run_warnings


@pytest.mark.parametrize("spin", [150, 400])
def test_a_top_precesses_steadily_on_its_tip(spin):
    tilt, across, axial, weight = np.radians(30), 2.5e-5 + 0.1 * 0.04**2, 4.5e-5, 0.1 * G * 0.04
    precession = min(np.roots([across * np.cos(tilt), -axial * spin, weight]))
    axis = np.array([0, -np.sin(tilt), np.cos(tilt)])
    omega = [0, 0, precession] + (spin - precession * np.cos(tilt)) * axis
    rim = [[0.02 * np.cos(turn), 0.02 * np.sin(turn), 0.05] for turn in np.arange(8) * np.pi / 4]
    top = {
        "rotation": about([1, 0, 0], tilt),
        "mass": 0.1,
        "com": [0, 0, 0.04],
        "inertia": [2.5e-5, 2.5e-5, axial],
        "angular_velocity": omega,
        "velocity": np.cross(omega, 0.04 * axis),
        "shapes": [{"type": "hull", "points": [[0, 0, 0], *rim]}],
    }
    sim = build({"Floor": floor(), "Top": top}, friction=1)
    assert trace(sim, 5, lambda: np.linalg.norm(sim.body("Top").position), every=10).max() < 50e-6
    assert tilt_of(sim.body("Top")) == approx(tilt, rel=0.01) and not sim.run_warnings


def test_a_spinning_needle_does_not_pass_through_a_wire():
    needle = {"shapes": [{"type": "capsule", "radius": 2e-4, "length": 0.2}], "angular_velocity": [0, 100, 0]}
    wire = {"type": "capsule", "radius": 2e-4, "from": [0.06, -1, 0.06], "to": [0.06, 1, 0.06]}
    sim = build({"Wire": {"fixed": True, "shapes": [wire]}, "Needle": needle}, world=NO_GRAVITY, friction=0)
    sim.run(0.008)  # it meets the wire after 45°
    body, inertia = sim.body("Needle"), sim.project.scene.bodies[1].inertia[1]
    assert body.angular_velocity[1] == approx(100 * inertia / (inertia + body.mass * 2 * 0.06**2), rel=0.01)


@pytest.mark.parametrize("slope", [0.4, 0.6])
def test_a_light_wedge_is_squeezed_out_from_under_a_heavy_lid(slope):
    rise, mu = np.tan(slope), 0.2
    corners = [[x, y, z] for y in (-0.05, 0.05) for x, z in ((-0.1, 0), (0.1, 0), (0.1, 0.2 * rise))]
    place = [0, 0, 0.1 * rise] + 0.01 * np.array([-np.sin(slope), 0, np.cos(slope)])
    bodies = {
        "Floor": floor(),
        "Wedge": {"mass": 0.1, "shapes": [{"type": "hull", "points": corners}]},
        "Lid": box([0.05, 0.05, 0.02], place, rotation=about([0, 1, 0], -slope), mass=1000),
    }
    sim = build(bodies, joints={"Guide": {"type": "slider", "child": "Lid", "axis": [0, 0, 1]}}, friction=mu)
    sim.run(0.04)
    gain = np.tan(slope - np.arctan(mu)) - mu  # the wedge's net push for each newton that the lid bears down with
    assert sim.body("Wedge").velocity[0] == approx(
        0.04 * G * (1000 * gain - 0.1 * mu) / (0.1 + 1000 * gain * rise), rel=1e-5
    )
    assert sim.missed_steps == 0 and not sim.run_warnings


@pytest.mark.parametrize("seed", range(12))
def test_the_tip_of_a_tumbling_rod_strikes_a_wire_where_they_really_meet(seed):
    """Without friction it is pushed straight away from the wire's axis, which is up at the time when they touch."""
    random, radius, half, when = np.random.default_rng(seed), 5e-4, 0.005, 2e-4
    lean, spin = random.uniform(0.6, 1.3), np.array([random.uniform(100, 200), 0, 0])
    arm = half * np.array([0, np.sin(lean), np.cos(lean)])
    velocity = np.array([0, *random.uniform([-2, -0.2], [2, 0.2])])
    rod = {
        "shapes": [{"type": "capsule", "radius": radius, "length": 2 * half}],
        "position": [0, 0, 2 * radius] + arm - velocity * when,
        "rotation": about([1, 0, 0], -lean - spin[0] * when),
        "velocity": velocity,
        "angular_velocity": spin,
    }
    wire = {"shapes": [{"type": "capsule", "radius": radius, "length": 0.1}], "rotation": about([0, 1, 0], np.pi / 2)}
    sim = build({"Wire": {**wire, "fixed": True}, "Rod": rod}, friction=0.0, restitution=1.0, world=NO_GRAVITY)
    sim.step(1)
    push = sim.body("Rod").velocity - velocity
    assert push / np.linalg.norm(push) == approx([0, 0, 1], abs=2e-3)
