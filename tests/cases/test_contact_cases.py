"""Contact and joints, at the default settings."""

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, G, about, ball, box, build, floor, hinge, momenta, point_of, trace

from pcmlab.sim import load

BLOCK = np.array([0.1, 0.1, 0.02])


@pytest.mark.parametrize("scale", [0.05, 1, 200])
def test_a_block_does_not_creep_down_a_slope(scale):
    angle = np.radians(20)
    tilt, normal = about([1, 0, 0], angle), np.array([0, -np.sin(angle), np.cos(angle)])
    sim = build({"Slope": floor(rotation=tilt), "Block": box(BLOCK * scale, normal * 0.01 * scale, rotation=tilt)})
    sim.run(10)
    assert np.linalg.norm(sim.body("Block").position - normal * 0.01 * scale) < 1e-6
    force = sim.contact("Block", "Slope").force / sim.body("Block").mass
    assert force @ normal == approx(G * np.cos(angle), rel=1e-5)
    assert np.linalg.norm(np.cross(force, normal)) == approx(G * np.sin(angle), rel=1e-5)


@pytest.mark.parametrize("degrees", [0, 30, 45, 101, 247])
def test_a_launched_block_stops_where_it_should(degrees):
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    sim = build({"Floor": floor(), "Block": box(BLOCK, [0, 0, 0.01], velocity=2 * direction)})
    sim.run(0.6)
    end = sim.body("Block").position - [0, 0, 0.01]
    assert end @ direction == approx(2**2 / (2 * 0.5 * G), rel=1e-6)
    assert np.degrees(np.linalg.norm(np.cross(end, direction)) / (end @ direction)) < 0.01
    assert sim.missed_steps == 0


@pytest.mark.parametrize("push", [0, 2000, 6000], ids=["at rest", "pushed", "sliding"])
def test_a_heavy_cube_does_not_crush_a_light_one(push):
    heavy = box(0.1, [0, 0, 0.15], mass=1000.0, force=[push, 0, 0], torque=[0, -0.09 * push, 0])
    sim = build({"Floor": floor(), "Light": box(0.1, [0, 0, 0.05], mass=1.0), "Heavy": heavy})
    sim.run(0.1 if push > 0.5 * G * 1000 else 5)
    assert abs(sim.body("Heavy").position[2] - 0.15) < 10e-6
    assert sim.body("Heavy").velocity[0] == approx(max(push / 1000 - 0.5 * G, 0) * sim.time, abs=1e-5)
    assert sim.missed_steps == 0


@pytest.mark.parametrize("disorder", [0, 1])
def test_a_stack_stands_still(disorder):
    shifts = np.random.default_rng(4).uniform(-0.01, 0.01, (10, 3)) * disorder
    cubes = {
        f"Cube{k}": box(0.1, [x, y, 0.05 + 0.1 * k], mass=1.0, rotation=about([0, 0, 1], 40 * twist))
        for k, (x, y, twist) in enumerate(shifts)
    }
    sim = build({"Floor": floor(), **cubes})
    start = sim.body("Cube9").position
    sim.run(5)
    assert np.linalg.norm(sim.body("Cube9").position - start) < 10e-6
    assert sim.missed_steps == 0


def test_a_sliding_ball_rolls_at_five_sevenths():
    sim = build({"Floor": floor(), "Ball": ball(0.05, [0, 0, 0.05], velocity=[1.2, 1.6, 0])})
    sim.run(1)
    assert sim.body("Ball").velocity == approx(np.array([1.2, 1.6, 0]) * 5 / 7, rel=0.005, abs=1e-8)


@pytest.mark.parametrize("rate", [2, 7])
def test_a_ball_circles_a_turntable_at_two_sevenths(rate):
    table = {"motion": {"type": "path", "rz": f"{rate}*t"}, "shapes": [{"type": "plane"}]}
    sim = build({"Table": table, "Ball": ball(0.02, [0.1, 0, 0.02])})
    sim.run(0.5)
    velocities = trace(sim, 5, lambda: sim.body("Ball").velocity, every=50)
    headings = np.unwrap(np.arctan2(velocities[:, 1], velocities[:, 0]))
    assert (headings[-1] - headings[0]) / 4.95 == approx(2 / 7 * rate, rel=0.005)


def test_a_perfect_ball_keeps_its_energy():
    sim = build({"Floor": floor(), "Ball": ball(0.05, [0, 0, 5.05], mass=1.0)}, restitution=1.0)
    start = sim.energy()
    assert np.abs(trace(sim, 20, sim.energy, every=7) - start).max() < 0.01 * 5 * G


def test_a_half_bouncy_ball_rebounds_to_a_quarter_and_comes_to_rest():
    sim = build({"Floor": floor(), "Ball": ball(0.05, [0, 0, 5.05])}, restitution=0.5)
    sim.run(1.1)
    assert trace(sim, 0.9, lambda: sim.body("Ball").position[2]).max() - 0.05 == approx(5 / 4, rel=0.005)
    sim.run(1.2)  # all the bounces take 3·√(2·5/g) = 3.03 s
    assert np.abs(trace(sim, 0.1, lambda: sim.body("Ball").position[2]) - 0.05).max() < 1e-9


def test_a_tumbling_box_keeps_energy_and_momentum():
    sim = build({"Box": box([0.1, 0.4, 0.9], [0, 0, 0], angular_velocity=[0.1, 5, 0.1])}, world=NO_GRAVITY)
    energy, momentum = sim.energy(), momenta(sim)[1]
    path = trace(sim, 10, lambda: [sim.energy(), *momenta(sim)[1], point_of(sim.body("Box"), [0, 1, 0])[1]], every=100)
    assert np.abs(path[:, 0] / energy - 1).max() < 1e-6
    assert np.abs(path[:, 1:4] - momentum).max() < 1e-9 * np.linalg.norm(momentum)
    assert path[:, 4].min() < -0.99  # the middle axis flips


def test_balls_roll_on_a_pushed_slab():
    direction = np.array([0.5, np.sqrt(3) / 2, 0])
    bodies = {"Floor": floor("Ground"), "Slab": box([20, 20, 1], [0, 0, 0.5], mass=10.0, force=150 * direction)}
    bodies |= {f"Ball{k}": ball(0.5, [k % 5 * 2 - 4, k // 5 * 2 - 4, 1.5], mass=1.0) for k in range(25)}
    sim = build(bodies, friction=0.8, surfaces={"Ground": {"friction": 0.2}})
    sim.run(2)
    slab = (150 - np.sqrt(0.2 * 0.8) * 35 * G) / (10 + 25 * 2 / 7)
    assert sim.body("Slab").velocity / 2 == approx(slab * direction, rel=0.005, abs=1e-7)
    for k in range(25):
        assert sim.body(f"Ball{k}").velocity / 2 == approx(slab * 2 / 7 * direction, rel=0.005, abs=1e-7)


def test_a_rimless_wheel_settles_to_its_gait():
    sim, inertia, slope = load("rimless-wheel"), 0.25, 0.08
    rates = np.linalg.norm(trace(sim, 15, lambda: sim.body("Wheel").angular_velocity), axis=1)
    drops = np.flatnonzero(np.diff(rates) < -0.02)
    impacts = drops[np.diff(drops, append=10**6) > 5]  # an impact may take two steps; this is its last
    eta = (inertia + np.cos(np.pi / 4)) / (inertia + 1)
    expected = eta**2 / (1 - eta**2) * 4 * G * np.sin(np.pi / 8) * np.sin(slope) / (inertia + 1)
    assert rates[impacts[14] + 1] ** 2 == approx(expected, rel=0.03)


@pytest.mark.parametrize("start", [-0.2, -0.2137, -0.24])
@pytest.mark.parametrize("restitution", [0.0, 0.6])
def test_a_fast_ball_does_not_pass_a_thin_wall(start, restitution):
    bodies = {
        "Wall": box([0.002, 1, 1], [0, 0, 0], fixed=True),
        "Ball": ball(0.005, [start, 0, 0], velocity=[50, 0, 0]),
    }
    sim = build(bodies, restitution=restitution)
    assert trace(sim, 0.02, lambda: sim.body("Ball").position[0]).max() <= -0.006 + 1e-9
    assert sim.body("Ball").velocity[0] == approx(-50 * restitution, abs=1e-6)


def test_a_ball_does_not_pass_a_thin_wall_if_it_is_struck_in_the_same_step():
    hammer = ball(0.005, [-0.05, 0, 0], velocity=[50, 0, 0], mass=0.1)
    bodies = {"Wall": box([0.002, 1, 1], [0, 0, 0], fixed=True), "Hammer": hammer, "Ball": ball(0.005, [-0.03, 0, 0])}
    sim = build(bodies, world=NO_GRAVITY)
    assert trace(sim, 0.02, lambda: sim.body("Ball").position[0]).max() <= -0.006 + 1e-9


@pytest.mark.parametrize(("force", "seconds"), [(12, 60), (0.33, 5), (0.30, 0.1)])
def test_a_pinched_part_holds_while_friction_allows(force, seconds):
    bodies, joints = {"Part": box([0.02, 0.02, 0.04], [0, 0, 0], mass=0.045)}, {}
    for name, side in (("Left", -1), ("Right", 1)):
        bodies[name] = box([0.01, 0.03, 0.03], [side * 0.015, 0, 0], force=[-side * force, 0, 0])
        joints[name] = {"type": "slider", "child": name, "anchor": [side * 0.015, 0, 0], "axis": [1, 0, 0]}
    sim = build(bodies, joints=joints, friction=0.7)
    sim.run(seconds)
    falling = max(G - 2 * 0.7 * force / 0.045, 0)
    assert sim.body("Part").position == approx([0, 0, -0.5 * falling * seconds**2], rel=0.011, abs=1e-6)


def chain(masses, length, tilt, share):
    """Links hung end to end from the origin, straight, at a tilt. Each has this share of a rod's inertia."""
    down, bodies, joints = np.array([0, np.sin(tilt), -np.cos(tilt)]), {}, {}
    for k, mass in enumerate(masses):
        inertia = [share * mass * length**2 / 12] * 2 + [mass * length**2 / 1200]
        pose = {"position": down * length * (k + 0.5), "rotation": about([1, 0, 0], tilt)}
        bodies[f"Rod{k}"] = {"mass": mass, "inertia": inertia, **pose}
        joints[f"Joint{k}"] = hinge(f"Rod{k - 1}" if k else None, f"Rod{k}", down * length * k)
    return build(bodies, joints=joints)


@pytest.mark.parametrize("share", [1, 0.05], ids=["rods", "beads"])
@pytest.mark.parametrize(("masses", "length"), [([1.0] * 2, 1), ([1.0] * 19 + [1000.0], 0.1)], ids=["two", "twenty"])
def test_a_pendulum_keeps_its_energy_and_its_joints(masses, length, share):
    sim = chain(masses, length, 0.5, share)
    start, swing = sim.energy(), G * (1 - np.cos(0.5)) * np.dot(masses, (np.arange(len(masses)) + 0.5) * length)
    assert np.abs(trace(sim, 10, sim.energy, every=20) - start).max() < 0.01 * swing
    tops, bottoms = ([point_of(rod, [0, 0, end]) for rod in sim.bodies.values()] for end in (length / 2, -length / 2))
    assert np.linalg.norm(np.array(tops) - [np.zeros(3), *bottoms[:-1]], axis=1).sum() < 10e-6


@pytest.mark.parametrize("speed", [3, 30])
def test_a_driven_four_bar_stays_closed(speed):
    a, b, c, d = np.array([[0, 0, 0], [0, 0, 0.1], [0, 0.35, 0.25], [0, 0.4, 0]])
    ends = {"Crank": (a, b), "Coupler": (b, c), "Rocker": (c, d)}
    bodies = {
        name: {"shapes": [{"type": "capsule", "radius": 0.01, "from": p, "to": q}]} for name, (p, q) in ends.items()
    }
    joints = {
        "A": hinge(None, "Crank", a, motor={"speed": f"min(t, 1)*{speed}", "max_force": 500}),
        "B": hinge("Crank", "Coupler", b),
        "C": hinge("Coupler", "Rocker", c),
        "D": hinge(None, "Rocker", d),
    }
    sim = build(bodies, joints=joints)
    crank, coupler, rocker = sim.bodies.values()

    def opening():
        gaps = [point_of(crank, b) - point_of(coupler, b), point_of(coupler, c) - point_of(rocker, c)]
        return np.linalg.norm([*gaps, point_of(crank, a) - a, point_of(rocker, d) - d], axis=1).sum()

    assert trace(sim, 4, opening, every=13).max() < 10e-6
    assert sim.joint("A").value == approx(speed * (sim.time - 0.5), rel=4e-6)
    values = {name: joint.value for name, joint in sim.joints.items()}
    assert values["A"] + values["B"] + values["C"] == approx(values["D"], abs=1e-5)
    assert sim.missed_steps == 0
