"""A blow passes along bodies that touch, as two-body impacts one after another; and no impact adds energy."""

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, STEP, G, about, ball, box, build, floor, hinge, momenta, trace

RADIUS = 0.02


def row(count, moving=1, gap=0.0, shape=ball, size=RADIUS, **more):
    """Along Y. The first few come at 1 m/s from 5.3 mm away."""
    bodies = {}
    for k in range(count):
        place = k * (2 * RADIUS + gap) - 0.0053 * (k < moving)
        bodies[f"Part{k}"] = shape(size, [0, place, 0], velocity=[0, 1.0 * (k < moving), 0])
    return build(bodies, world=NO_GRAVITY, **more)


def speeds(sim):
    return [body.velocity[1] for body in sim.bodies.values()]


@pytest.mark.parametrize("gap", [0, 1e-5, 3e-4, 2e-3])
@pytest.mark.parametrize(("count", "moving"), [(3, 1), (5, 1), (5, 2), (5, 3), (20, 1)])
def test_as_many_balls_leave_a_row_as_struck_it(count, moving, gap):
    sim = row(count, moving, gap, restitution=1)
    sim.run(0.2)
    assert speeds(sim) == approx([0] * (count - moving) + [1] * moving, abs=1e-5)


def test_flat_faces_pass_a_blow_too():
    sim = row(4, shape=box, size=2 * RADIUS, restitution=1)
    sim.run(0.1)
    assert speeds(sim) == approx([0, 0, 0, 1], abs=1e-5)


@pytest.mark.parametrize("restitution", [0.6, 0.9])
def test_each_impact_takes_its_share(restitution):
    sim = row(5, restitution=restitution)
    sim.run(0.1)
    assert speeds(sim)[-1] == approx(((1 + restitution) / 2) ** 4, rel=1e-5)
    assert sum(speeds(sim)) == approx(1)


def test_the_forces_that_are_read_include_the_blow():
    sim = row(4, restitution=1)
    forces = trace(sim, 0.02, lambda: getattr(sim.contact("Part1", "Part2"), "force", np.zeros(3))[1])
    assert abs(forces.sum()) * STEP == approx(sim.body("Part0").mass * 1.0, rel=1e-5)


def test_a_hanging_cradle_keeps_clicking():
    length, angle, bodies, joints = 0.15, 0.5, {}, {}
    for k in range(5):
        top, lift = np.array([0, 2 * RADIUS * k, 0]), angle * (k == 0)
        bodies[f"Part{k}"] = ball(RADIUS, top - length * np.array([0, np.sin(lift), np.cos(lift)]))
        joints[f"String{k}"] = hinge(None, f"Part{k}", top)
    sim = build(bodies, joints=joints, restitution=1, friction=0)
    sim.run(4)
    swings = np.abs(trace(sim, 1, lambda: [sim.joint(name).value for name in joints]) - [angle, 0, 0, 0, 0]).max(axis=0)
    assert swings[[0, 4]] == approx(angle, rel=0.01)
    assert swings[1:4].max() < 0.05 * angle


def test_a_light_ball_dropped_on_a_heavy_one_flies_high():
    heavy, light, drop = 1.0, 0.05, 1.0
    bodies = {
        "Floor": floor(),
        "Heavy": ball(0.1, [0, 0, drop + 0.1], mass=heavy),
        "Light": ball(0.03, [0, 0, drop + 0.23], mass=light),
    }
    sim = build(bodies, restitution=1)
    start = sim.energy()
    heights = trace(sim, 2, lambda: sim.body("Light").position[2], every=5)
    assert heights.max() - 0.23 == approx(drop * ((3 * heavy - light) / (heavy + light)) ** 2, rel=0.01)
    assert sim.energy() == approx(start, rel=0.01)


def test_bodies_that_are_pressed_together_act_as_one():
    """A ball rebounds from a light slab that lies on the floor as it would from the floor."""
    slab = box([0.2, 0.2, 0.01], [0, 0, 0.005], mass=0.01)
    sim = build({"Floor": floor(), "Slab": slab, "Ball": ball(RADIUS, [0, 0, 1.03], mass=1)}, restitution=0.5)
    sim.run(np.sqrt(2 / G) + 0.01)
    heights = trace(sim, 0.4, lambda: [sim.body("Ball").position[2], sim.body("Slab").position[2]])
    assert heights.max(axis=0) == approx([0.03 + 0.25, 0.005], rel=0.02)


def test_a_rack_breaks_evenly_and_keeps_its_energy():
    bodies = {"Cue": ball(RADIUS, [0, -0.0453, 0], velocity=[0, 2, 0])}
    for line in range(5):
        for k in range(line + 1):
            bodies[f"Ball{line}{k}"] = ball(RADIUS, [(2 * k - line) * RADIUS, np.sqrt(3) * line * RADIUS, 0])
    sim = build(bodies, world=NO_GRAVITY, restitution=1, friction=0)
    energy, momentum = sim.energy(), momenta(sim)[0]
    sim.run(0.1)
    assert sim.energy() == approx(energy, rel=1e-3)
    assert momenta(sim)[0] == approx(momentum, abs=1e-12)
    assert sim.body("Ball40").velocity == approx(sim.body("Ball44").velocity * [-1, 1, 1], abs=1e-4)


@pytest.mark.parametrize("seed", range(60))
def test_a_blow_through_unequal_bodies_adds_no_energy(seed):
    random, bodies = np.random.default_rng(seed), {"Wall": box([1, 0.1, 1], [0, 5 * RADIUS + 0.05, 0], fixed=True)}
    for x, y in np.ndindex(2, 3):
        shape = (box, 2 * RADIUS) if random.random() < 0.5 else (ball, RADIUS)
        bodies[f"Part{x}{y}"] = shape[0](
            shape[1], [2 * RADIUS * x, 2 * RADIUS * y, 0], mass=10 ** random.uniform(-1, 1)
        )
    bodies["Cue"] = ball(RADIUS, [0.01, -0.05, 0.005], mass=1, velocity=[0, 2, 0] + random.normal(0, 0.3, 3))
    sim = build(bodies, world=NO_GRAVITY, restitution=[0.5, 0.9][seed % 2], friction=[0, 0.2, 0.6][seed % 3])
    start = sim.energy()
    energies = np.array([start, *trace(sim, 0.1, sim.energy)])
    assert np.diff(energies).max() < 1e-4 * start and energies[-1] < start


@pytest.mark.parametrize(("restitution", "friction"), [(0.8, 0.3), (0.8, 1), (1, 0.3), (1, 1)])
def test_friction_in_an_off_centre_bounce_adds_no_energy(restitution, friction):
    for seed in range(50):
        random = np.random.default_rng(seed)
        size, turn = random.uniform(0.01, 0.2, 3), about(random.normal(size=3), random.uniform(0, 3))
        motion = {"velocity": [*random.normal(0, 1, 2), -2], "angular_velocity": random.normal(0, 5, 3)}
        bodies = {"Floor": floor(), "Brick": box(size, [0, 0, 0.2], rotation=turn, **motion)}
        sim = build(bodies, restitution=restitution, friction=friction, world=NO_GRAVITY)
        energies = trace(sim, 0.2, sim.energy)
        assert np.diff(energies).max() < 1e-3 * energies[0]
        assert sim.body("Brick").velocity[2] > -2  # it landed


@pytest.mark.parametrize("gap", [0.0, 1e-4, 1.0], ids=["touching", "near", "far"])
def test_a_bounce_takes_its_spinning_friction_whatever_lies_beside_it(gap):
    radius, fall, spin, lever, restitution = 0.05, 2.0, 40.0, 0.002, 0.5
    thrown = ball(radius, [0, 0, radius], "Table", velocity=[0, 0, -fall], angular_velocity=[0, 0, spin])
    wall = box([0.1, 1, 1], [radius + 0.05 + gap, 0, 0.54], "Glass", mass=10.0)
    surfaces = {
        "Table": {"friction": 0.0, "restitution": restitution, "spinning_friction": lever},
        "Glass": {"friction": 0.0, "restitution": restitution},
    }
    sim = build({"Floor": floor("Table"), "Ball": thrown, "Pane": wall}, surfaces=surfaces, world=NO_GRAVITY)
    sim.step(2)
    lost = lever * (1 + restitution) * fall / (0.4 * radius**2)
    assert sim.body("Ball").angular_velocity == approx([0, 0, spin - lost], abs=1e-6)
