"""Ellipsoids that roll and rock, and bodies on heightfields."""

import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial.transform import Rotation
from support.building import NO_GRAVITY, G, about, ball, box, build, floor, trace

from pcmlab.sim.collision.units import further_units

RADII, COM = np.array([0.2, 0.03, 0.02]), np.array([0, 0, -0.01])
INERTIA = np.array([[2e-4, -2e-5, 0], [-2e-5, 1.6e-3, 0], [0, 0, 1.7e-3]])
SHAPES = {
    "sphere": {"radius": 0.03},
    "capsule": {"radius": 0.02, "length": 0.08},
    "box": {"size": [0.08, 0.05, 0.02]},
    "cylinder": {"radius": 0.04, "length": 0.02},
    "hull": {"points": [[0.05, 0, -0.01], [-0.03, 0.04, -0.01], [-0.03, -0.04, -0.01], [0, 0, 0.04]]},
    "ellipsoid": {"radii": [0.06, 0.03, 0.02]},
}


def ellipsoid(radii, position, **keys):
    return {"position": position, "shapes": [{"type": "ellipsoid", "radii": radii}], **keys}


def ground(size, **keys):
    return {"fixed": True, "shapes": [{"type": "heightfield", "size": size, **keys}]}


def picture(folder, heights):
    """`heights` has a row for each y, from the least."""
    Image.fromarray(np.round(65535 * heights[::-1]).astype(np.uint16)).save(folder / "ground.png")
    return str(folder / "ground.png")


def lowest_point(up):
    """From the centre of mass, in the body's axes."""
    return -(RADII**2) * up / np.linalg.norm(RADII * up) - COM


def cross(a, b):
    """Many times faster than numpy's."""
    (x, y, z), (u, v, w) = a.tolist(), b.tolist()
    return np.array([y * w - z * v, z * u - x * w, x * v - y * u])


def rolling(_, state):
    """A 1 kg body that rolls without slip, in its own axes: moments about the point of contact."""
    spin, up = state[:3], state[3:]
    up_rate, arm, reach = cross(up, spin), lowest_point(up), np.linalg.norm(RADII * up)
    arm_rate = -(RADII**2) * (up_rate / reach - up * (RADII**2 * up @ up_rate) / reach**3)
    force = cross(arm_rate, spin) + cross(spin, cross(arm, spin)) + G * up
    moment = cross(arm, force) - cross(spin, INERTIA @ spin)
    return [*np.linalg.solve(INERTIA + arm @ arm * np.eye(3) - np.outer(arm, arm), moment), *up_rate]


@pytest.fixture(scope="module")
def rattleback():
    """Its start, and its spin about the vertical every 10 ms for 6 s."""
    rpy, spin = np.radians([0.5, 0.5, 0]), np.array([0, 0, -5.0])
    turn = Rotation.from_euler("xyz", rpy)
    start = turn.inv().apply([spin, [0, 0, 1]])
    path = solve_ivp(rolling, (0, 6), start.ravel(), "DOP853", np.arange(1, 601) / 100, rtol=1e-6, atol=1e-8).y
    body = ellipsoid(
        RADII,
        [0, 0, np.linalg.norm(RADII * start[1])],
        rotation={"rpy": rpy},
        mass=1,
        com=COM,
        inertia=[2e-4, 1.6e-3, 1.7e-3, -2e-5, 0, 0],
        angular_velocity=spin,
        velocity=cross(turn.apply(lowest_point(start[1])), spin),
    )
    return body, (path[:3] * path[3:]).sum(axis=0)


@pytest.mark.parametrize("table", [floor(), box([2, 2, 0.1], [0, 0, -0.05], fixed=True)], ids=["plane", "box"])
def test_a_rattleback_reverses_its_spin(rattleback, table):
    body, expected = rattleback
    sim = build({"Table": table, "Stone": body}, friction=1)
    spins = trace(sim, 6, lambda: sim.body("Stone").angular_velocity[2], every=10)
    assert np.argmax(spins > 0) / 100 == approx(np.argmax(expected > 0) / 100, abs=0.2)
    assert spins[-1] == approx(expected[-1], rel=0.05)


@pytest.mark.parametrize("scale", [0.05, 1, 20])
def test_an_ellipsoid_rocks_with_the_period_of_its_curvature(scale):
    a, b, c = radii = scale * np.array([0.06, 0.05, 0.03])
    height = math.hypot(a * math.sin(0.01), c * math.cos(0.01))
    sim = build({"Floor": floor(), "Egg": ellipsoid(radii, [0, 0, height], rotation={"rpy": [0, 0.01, 0]})})
    period = 2 * math.pi * math.sqrt(((a * a + c * c) / 5 + c * c) / (G * (a * a / c - c)))
    tilts = trace(sim, 2 * period, lambda: sim.body("Egg").quaternion[2])
    crossings = [k + tilts[k] / (tilts[k] - tilts[k + 1]) for k in np.flatnonzero(tilts[:-1] * tilts[1:] < 0)]
    assert (crossings[2] - crossings[0]) / 1000 == approx(period, rel=0.003)


def test_a_fast_ellipsoid_does_not_pass_a_thin_wall():
    wall = box([0.001, 1, 1], [1, 0, 0], fixed=True)
    sim = build({"Wall": wall, "Seed": ellipsoid([0.01, 0.003, 0.002], [0, 0, 0], velocity=[150, 0, 0])})
    sim.run(0.02)
    assert sim.body("Seed").position[0] == approx(1 - 0.0005 - 0.01, abs=1e-5)


@pytest.mark.parametrize("shape", [{"type": "sphere", "radius": 0.05}, {"type": "ellipsoid", "radii": [0.05] * 3}])
def test_a_ball_rolls_down_a_pictured_slope(tmp_path, shape):
    slope = math.atan(0.4 / 2)  # it rises toward +y, which is the top of the picture
    field = ground([1, 2, 0.4], file=picture(tmp_path, np.linspace(0, 1, 16)[:, None] * np.ones(9)))
    sim = build({"Ground": field, "Ball": {"position": [0.01, 0.5, 0.3 + 0.05 / math.cos(slope)], "shapes": [shape]}})
    sim.run(1)
    speed = 5 / 7 * G * math.sin(slope)
    assert sim.body("Ball").velocity == approx([0, -speed * math.cos(slope), -speed * math.sin(slope)], abs=1e-4)


@pytest.mark.parametrize(("height", "speed"), [(0.5, 60), (-0.01, 0)], ids=["shot", "beneath"])
def test_every_shape_ends_on_top_of_a_heightfield(tmp_path, height, speed):
    axis = np.linspace(-1, 1, 41)
    heights = 0.5 + 0.5 * np.outer(np.cos(10 * axis), np.cos(9 * axis))
    bodies = {
        kind: {
            "position": [0.35 * (n % 3 - 1), 0.5 * (n // 3) - 0.2, height],
            "rotation": {"rpy": [n, 0.5, 0]},
            "velocity": [0, 0, -speed],
            "shapes": [{"type": kind, **keys}],
        }
        for n, (kind, keys) in enumerate(SHAPES.items())
    }
    sim = build({"Ground": ground([2, 2, 0.05], file=picture(tmp_path, heights)), **bodies})
    sim.run(0.05 if speed else 0.45)
    surface = RegularGridInterpolator((axis, axis), 0.05 * heights)
    for name in SHAPES:
        x, y, z = sim.body(name).position
        assert z > surface((y, x)) + 0.005, name


def test_a_driven_heightfield_carries_a_ball_up():
    field = {"motion": {"type": "path", "z": "0.5*t*t"}, "shapes": ground([1, 1, 1e-6], seed=1)["shapes"]}
    sim = build({"Ground": field, "Ball": ball(0.02, [0, 0, 0.02])})
    sim.run(0.5)
    assert sim.body("Ball").position[2] == approx(0.02 + 0.125, abs=1e-5)


@pytest.mark.parametrize(
    ("body", "units"),
    [
        (ball(1, [0, 0, 0]), set()),
        ({"shapes": [{"type": "cylinder", **SHAPES["cylinder"]}]}, {"convex"}),
        (ellipsoid(RADII, [0, 0, 0]), {"ellipsoids"}),
        (ground([1, 1, 1], seed=0), {"convex", "heightfields"}),
    ],
)
def test_a_scene_compiles_only_what_its_shapes_need(body, units):
    assert further_units(build({"A": body}).live_scene.engine.world.work.shapes.array).keys() == units


def bounces_in_a_dish(lines, rise, side, position, velocity, turned, seconds):
    """The last velocity of a frictionless, elastic cube on the facets z = rise(x) + rise(y), which only corners touch.

    A cube's inertia is alike about every axis, so between its impacts its spin stays as it is.
    """
    corners = 0.5 * side * (2 * np.indices((2, 2, 2)).reshape(3, 8).T - 1)
    spin, slopes = np.zeros(3), np.diff(rise) / np.diff(lines)
    while True:
        times = np.arange(1e-7, seconds, 1e-7)
        turns = (Rotation.from_rotvec(np.outer(times, spin)) * turned).as_matrix()
        arms = np.einsum("tij,cj->tci", turns, corners)
        points = position + np.outer(times, velocity)[:, None] + arms
        gaps = points[..., 2] - np.interp(points[..., :2], lines, rise).sum(axis=2)
        if gaps.min() > 0:
            return velocity
        when = np.argmax(gaps.min(axis=1) < 0) - 1
        corner = gaps[when + 1].argmin()
        normal = np.array([*-slopes[np.searchsorted(lines, points[when, corner, :2]) - 1], 1])
        normal /= np.linalg.norm(normal)
        lever = np.cross(arms[when, corner], normal)
        impulse = -2 * (velocity @ normal + spin @ lever) / (1 + 6 / side**2 * lever @ lever)
        position, turned = position + velocity * times[when], Rotation.from_matrix(turns[when])
        velocity, spin = velocity + impulse * normal, spin + 6 / side**2 * impulse * lever
        seconds -= times[when]


@pytest.mark.parametrize("seed", range(16))
def test_a_small_fast_cube_bounces_in_a_fine_dish_where_its_corners_meet_it(seed, tmp_path):
    random, side, steps = np.random.default_rng(seed), 0.002, np.arange(-40, 41)
    heights = 20 * (steps**2 + steps[:, None] ** 2) / 65535
    lines, top = steps * 4e-4, 0.012
    velocity = np.array([*random.uniform(-3, 3, 2), -random.uniform(2, 4)])
    position, turned = [0, 0, 0.0015] - velocity * random.uniform(3e-4, 8e-4), Rotation.random(rng=random)
    position[:2] += random.uniform(-0.002, 0.002, 2)
    cube = box(side, position, velocity=velocity, rotation=about(turned.as_rotvec(), turned.magnitude()))
    dish = ground([0.032, 0.032, top], file=picture(tmp_path, heights))
    sim = build({"Dish": dish, "Cube": cube}, friction=0.0, restitution=1.0, world=NO_GRAVITY)
    sim.step(1)
    exact = bounces_in_a_dish(lines, top * 20 * steps**2 / 65535, side, position, velocity, turned, 1e-3)
    fold = top * 40 / 65535 / 4e-4  # rad. A corner that lands within a micrometre of the next facet may meet that one
    assert sim.body("Cube").velocity == approx(exact, abs=2 * fold * np.linalg.norm(velocity))
    assert not sim.run_warnings
