"""A flat face bears an even pressure, or a linear one, and supports share a load as equal springs would."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import trimesh
from pytest import approx
from scipy.integrate import solve_ivp
from support.building import NO_GRAVITY, STEP, G, about, ball, box, build, floor, rotation, trace

from pcmlab.sim import load

PARTS = Path(__file__).parent / "parts"
SQUARE = np.sqrt(2) + np.arcsinh(1)


def disc(radius, thickness, **keys):
    shape = {"type": "cylinder", "radius": radius, "from": [0, 0, -thickness / 2], "to": [0, 0, thickness / 2]}
    return {"position": [0, 0, thickness / 2], "shapes": [shape], **keys}


def stop_time(sim, seconds, read):
    return STEP * (1 + np.argmax(trace(sim, seconds, read) < 1e-6))


@pytest.mark.parametrize(("offset", "turn"), [(0.01, 11.235), (0.02, 14.636), (0.035, 14.174)])
def test_a_pushed_square_turns_as_its_limit_surface_says(offset, turn):
    finger = ball(0.001, [-0.046, offset, 0.002], "Ice", motion={"type": "path", "x": "0.001*t"})
    bodies = {"Floor": floor(), "Square": box([0.09, 0.09, 0.013], [0, 0, 0.0065]), "Finger": finger}
    sim = build(bodies, friction=0.25, surfaces={"Ice": {"friction": 0}})
    sim.run(0.5)
    assert -rotation(sim.body("Square")).as_rotvec()[2] / 0.0005 == approx(turn, rel=0.03)


@pytest.mark.parametrize(("side", "spin"), [(0.1, 30), (0.005, 300), (2, 1)])
@pytest.mark.parametrize("ground", [floor(), box([9, 9, 1], [0, 0, -0.5], fixed=True)], ids=["plane", "box"])
def test_a_spinning_square_stops_under_an_even_pressure(side, spin, ground):
    square = box([side, side, side / 10], [0, 0, side / 20], angular_velocity=[0, 0, spin])
    sim = build({"Floor": ground, "Square": square}, friction=0.3)
    stop = stop_time(sim, 0.6, lambda: abs(sim.body("Square").angular_velocity[2]))
    assert stop == approx(spin * side / (0.3 * G * SQUARE), rel=0.02)
    assert np.abs(sim.body("Square").position[:2]).max() < 1e-4 * side and not sim.run_warnings


def test_a_spinning_mesh_stops_like_a_box(tmp_path):
    trimesh.creation.box([0.1, 0.1, 0.01]).export(tmp_path / "square.stl")
    square = {"position": [0, 0, 0.005], "shapes": [{"type": "mesh", "file": str(tmp_path / "square.stl")}]}
    sim = build({"Floor": floor(), "Square": {**square, "angular_velocity": [0, 0, 30]}}, friction=0.3)
    stop = stop_time(sim, 0.6, lambda: abs(sim.body("Square").angular_velocity[2]))
    assert stop == approx(3 / (0.3 * G * SQUARE), rel=0.02)


def test_a_spinning_disc_stops_under_an_even_pressure():
    sim = build({"Floor": floor(), "Disc": disc(0.05, 0.002, angular_velocity=[0, 0, 40])}, friction=0.3)
    stop = stop_time(sim, 0.7, lambda: abs(sim.body("Disc").angular_velocity[2]))
    assert stop == approx(0.75 * 40 * 0.05 / (0.3 * G), rel=0.02)


def test_a_sliding_and_spinning_disc_stops_doing_both_at_once():
    sim = build(
        {"Floor": floor(), "Disc": disc(0.05, 0.002, velocity=[1, 0, 0], angular_velocity=[0, 0, 20])}, friction=0.3
    )
    body = sim.body("Disc")
    speed, rim = trace(sim, 0.6, lambda: (np.hypot(*body.velocity[:2]), 0.05 * abs(body.angular_velocity[2]))).T
    assert STEP * (1 + np.argmax(speed < 1e-6)) == approx(0.4554, rel=0.02)
    assert abs(np.argmax(speed < 1e-6) - np.argmax(rim < 1e-6)) <= 1
    assert (speed / (rim + 1e-30))[np.argmax(speed < 0.05)] == approx(0.688, rel=0.1)


def test_a_load_off_centre_presses_linearly():
    """Against the same square as a grid of points, with the centre of mass over the centre of the linear pressure."""
    side, offset, mu = 0.1, 0.012, 0.3
    x, y = (grid.ravel() for grid in np.meshgrid(*2 * [side * (np.arange(80) - 39.5) / 80]))
    share = (1 + 12 * offset * x / side**2) / len(x)

    def rates(_, state):  # in the square's own axes
        u, v, spin = state
        slip = np.array([u - spin * y, v + spin * (x - offset)])
        force = -mu * G * share * slip / np.hypot(*slip)
        torque = ((x - offset) * force[1] - y * force[0]).sum()
        return force[0].sum() + spin * v, force[1].sum() - spin * u, torque / (side**2 / 6)

    keys = {"com": [offset, 0, 0], "mass": 1, "inertia": [side**2 / 12, side**2 / 12, side**2 / 6]}
    square = box([side, side, 1e-3], [0, 0, 5e-4], angular_velocity=[0, 0, 30], **keys)
    sim = build({"Floor": floor(), "Square": square}, friction=mu)
    start = [*sim.body("Square").velocity[:2], 30]
    sim.run(0.3)
    expected = solve_ivp(rates, (0, 0.3), start, rtol=1e-7).y[2, -1]
    assert 30 - sim.body("Square").angular_velocity[2] == approx(30 - expected, rel=0.01)


@pytest.mark.parametrize(("share", "turns"), [(0.97, False), (1.03, True)])
def test_a_face_holds_a_torque_up_to_its_limit_without_creep(share, turns):
    torque = share * 0.3 * G * 0.1 * SQUARE / 6
    sim = build(
        {"Floor": floor(), "Square": box([0.1, 0.1, 0.01], [0, 0, 0.005], mass=1, torque=[0, 0, torque])}, friction=0.3
    )
    sim.run(1)
    angle = rotation(sim.body("Square")).magnitude()
    assert angle > 0.5 if turns else angle < 1e-7


def test_a_cart_with_wide_wheels_turns_about_their_middles():
    sim = load(PARTS / "wide-wheels.toml")
    sim.run(2)
    assert abs(trace(sim, 1, lambda: sim.body("C").angular_velocity[2]).mean()) == approx(1.121, rel=0.02)


@pytest.mark.parametrize("foot", [{"type": "sphere", "radius": 0.01}, {"type": "box", "size": [0.02] * 3}], ids=str)
@pytest.mark.parametrize(
    ("center", "loads"),
    [((0.15, 0.06), [1.5, 0.9, 0.5, 1.1]), ((0.35, 0.21), [2.8, 0.6, 0, 0.6])],  # in the second, one foot lifts
)
def test_a_tables_legs_share_its_weight_as_equal_springs(foot, center, loads):
    places = [(0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3)]
    table = {"mass": 10, "com": [*center, 0.3], "shapes": [{**foot, "position": [*place, 0.01]} for place in places]}
    tiles = {f"Tile{k}": box(0.1, [*place, -0.05], fixed=True) for k, place in enumerate(places)}
    sim = build({"Table": table, **tiles})
    for _ in range(3):
        sim.run(0.2)
        assert [-sim.read(f"{name}.fz") for name in tiles] == approx(np.array(loads) * 10 * G / 4, rel=0.02, abs=1e-3)


def test_friction_that_differs_by_direction_is_spread_too():
    along, across = 0.05, 0.5
    x, y = (grid.ravel() for grid in np.meshgrid(*(side * (np.arange(100) - 49.5) / 100 for side in (0.1, 0.04))))
    pcm = f"ContactType T = FrictionContact {{ Mu = {along}, MuAcross = {across} }}; ObjectPair Pad * Floor -> T;"
    sim = build({"Floor": floor(), "Pad": box([0.1, 0.04, 0.002], [0, 0, 0.001], angular_velocity=[0, 0, 30])}, pcm=pcm)
    sim.run(0.1)
    rate = G * np.hypot(across * y, along * x).mean() / (x * x + y * y).mean()
    assert (30 - sim.body("Pad").angular_velocity[2]) / 0.1 == approx(rate, rel=0.05)


def slowing(sim, name, seconds=0.05):
    """The mean angular deceleration about Z."""
    start = sim.body(name).angular_velocity[2]
    sim.run(seconds)
    return (start - sim.body(name).angular_velocity[2]) / seconds


def rectangle_arm(a, b):
    """The mean distance of a rectangle's points from its middle."""
    d = np.hypot(a, b)
    return d / 6 + (a * a / b * np.log((b + d) / a) + b * b / a * np.log((a + d) / b)) / 12


def test_a_face_twists_in_a_crowd_as_it_does_alone():
    tray = box([2, 0.2, 0.01], [0, 0, 0.005], mass=100)
    parts = {f"Part{k}": box([0.05, 0.05, 0.01], [0.1 * k - 0.9, 0, 0.015]) for k in range(18)}
    parts["Part7"]["angular_velocity"] = [0, 0, 20]
    parts["Part3"]["position"][2] += 0.002  # it lands meanwhile
    sim = build({"Floor": floor(), "Tray": tray, **parts}, friction=0.3)
    assert slowing(sim, "Part7") == approx(0.3 * G * SQUARE / 0.05, rel=0.005)


@pytest.mark.parametrize("width", [0.1, 0.02, 0.003])
def test_a_rectangle_of_any_shape_has_its_exact_torque(width):
    bar = box([0.1, width, 0.002], [0, 0, 0.001], angular_velocity=[0, 0, 30])
    sim = build({"Floor": floor(), "Bar": bar}, friction=0.3)
    assert slowing(sim, "Bar") == approx(0.3 * G * rectangle_arm(0.1, width) * 12 / (0.01 + width**2), rel=1e-3)


def test_a_face_with_many_corners_bears_on_all_its_area(tmp_path):
    trimesh.creation.cylinder(0.05, 0.004, sections=28).export(tmp_path / "coin.stl")
    coin = {"position": [0, 0, 0.002], "shapes": [{"type": "mesh", "file": str(tmp_path / "coin.stl")}]}
    sim = build({"Floor": floor(), "Coin": {**coin, "angular_velocity": [0, 0, 30]}}, friction=0.3)
    radius = 0.05 * np.sqrt(np.sinc(2 / 28))  # of the disc with the same area
    assert slowing(sim, "Coin") == approx(4 / 3 * 0.3 * G / radius, rel=2e-3)


@pytest.mark.parametrize("inner", [0.01, 0.038])
def test_a_hole_in_a_mesh_bears_nothing(tmp_path, inner):
    trimesh.creation.annulus(inner, 0.04, 0.01, sections=64).export(tmp_path / "ring.stl")
    ring = {"fixed": True, "position": [0, 0, -0.005], "shapes": [{"type": "mesh", "file": str(tmp_path / "ring.stl")}]}
    sim = build({"Ring": ring, "Disc": disc(0.05, 0.004, angular_velocity=[0, 0, 30])}, friction=0.3)
    arm = 2 / 3 * (0.04**3 - inner**3) / (0.04**2 - inner**2)
    assert slowing(sim, "Disc") == approx(0.3 * G * arm / (0.05**2 / 2), rel=5e-3)


@pytest.mark.parametrize("seam", [0, 0.02, 0.04])
def test_a_face_across_a_seam_spins_as_on_one_floor(seam):
    tiles = {f"Tile{side}": box([1, 1, 0.1], [seam + 0.5 * side, 0, -0.05], fixed=True) for side in (-1, 1)}
    square = box([0.1, 0.1, 0.01], [0, 0, 0.005], angular_velocity=[0, 0, 30])
    sim = build({**tiles, "Square": square}, friction=0.3)
    assert slowing(sim, "Square", 0.4) == approx(0.3 * G * SQUARE / 0.1, rel=5e-3)
    assert np.abs(sim.body("Square").position[:2]).max() < 2e-4


def test_tiles_bear_a_block_by_their_share_of_its_face():
    tiles = {f"Tile{side}": box([1, 1, 0.1], [0.03 + 0.5 * side, 0, -0.05], fixed=True) for side in (-1, 1)}
    sim = build({**tiles, "Block": box([0.1, 0.1, 0.01], [0, 0, 0.005], mass=1)})
    sim.run(0.05)
    assert -sim.contact_forces(list(tiles))[:, 2] == approx([0.8 * G, 0.2 * G], rel=1e-3)


def test_a_spinning_face_that_lands_loses_spin_under_an_even_pressure():
    square = box([0.1, 0.1, 0.01], [0, 0, 0.025], angular_velocity=[0, 0, 30])
    sim = build({"Floor": floor(), "Square": square}, friction=0.3)
    assert slowing(sim, "Square", 0.1) == approx(0.3 * G * SQUARE / 0.1, rel=5e-3)  # the floor's impulse is m·g·t


@pytest.mark.parametrize("cuts", [[-0.02, -0.015, 0.015, 0.02], [-0.02, -0.018, 0.02], np.linspace(-0.02, 0.02, 9)])
def test_a_face_that_is_made_of_several_shapes_twists_as_one(cuts):
    pieces = [([end - start, 0.01, 0.002], [(start + end) / 2, 0, 0.001]) for start, end in pairwise(cuts)]
    shapes = [{"type": "box", "size": size, "position": position} for size, position in pieces]
    sim = build({"Floor": floor(), "Bar": {"angular_velocity": [0, 0, 40], "shapes": shapes}}, friction=0.3)
    assert slowing(sim, "Bar") == approx(0.3 * G * rectangle_arm(0.04, 0.01) / ((0.04**2 + 0.01**2) / 12), rel=0.02)


@pytest.mark.parametrize("width", [1e-8, 2e-7, 1e-6])
def test_a_tip_with_two_corners_a_hair_apart_spins_as_freely_as_a_point(width):
    points = [[0, -width / 2, 0], [0, width / 2, 0], [0.004, 0.002, 2e-5], [0.004, -0.002, 2e-5], [0, 0, 0.002]]
    top = {"mass": 1e-3, "com": [0, 0, 5e-4], "inertia": [1e-7, 1e-7, 2e-7], "angular_velocity": [0, 0, 20]}
    top |= {"velocity": [0.02, 0, 0], "shapes": [{"type": "hull", "points": points}]}
    sim = build({"Floor": floor(), "Top": top}, world={"refine": False})
    sim.run(0.05)
    assert sim.body("Top").angular_velocity[2] == approx(20, rel=0.005)


@pytest.mark.parametrize("size", [0.001, 0.1])
def test_friction_on_an_edge_acts_at_the_floor_however_near_the_other_corners_are(size):
    """So a landing keeps the angular momentum about that edge."""
    tilt, velocity, spin = 0.5, np.array([0.4, 0.1, -0.4]), np.array([0, 0, 0.1 / size])
    arm = size / np.sqrt(2) * np.array([0, np.cos(tilt + np.pi / 4), np.sin(tilt + np.pi / 4)])
    keys = {"rotation": about([1, 0, 0], tilt), "velocity": velocity, "angular_velocity": spin, "mass": 1.0}
    sim = build({"Floor": floor(), "Bar": box([6 * size, size, size], arm, **keys)}, friction=0.3, world=NO_GRAVITY)
    sim.step(1)
    bar, turn = sim.body("Bar"), rotation(sim.body("Bar"))
    own = turn.apply(size**2 / 12 * np.array([2, 37, 37]) * turn.inv().apply(bar.angular_velocity.copy()))
    assert (own + np.cross(bar.position, bar.velocity))[0] == approx(np.cross(arm, velocity)[0], rel=2e-3)
