"""The models that hold by load: BreakableContact, AdhesiveContact and GeckoContact."""

import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.building import NO_GRAVITY, STEP, G, about, ball, box, build, ceiling, floor, log

from pcmlab.sim import InputError

PAD = np.array([0.1, 0.1, 0.01])
TURNS = {"level": Rotation.identity(), "askew": Rotation.from_rotvec([1.9, -0.7, 1.1])}
SIZES = [(1, "level"), (1, "askew"), (0.05, "askew"), (20, "askew")]
TAN_30 = math.tan(math.radians(30))


def rule(model, a="Pad", b="Wall"):
    return f"ContactType T = {model}; ObjectPair {a} * {b} -> T;"


def pad_on_wall(model, load, scale=1, turn="level", shape="box", mass=1.0, **more):
    """No gravity. `load` is in the pad's axes: across, along and pull."""
    size, turn = PAD * scale, TURNS[turn]
    corners = np.array([*itertools.product((-0.5, 0.5), repeat=3)]) * size
    prism = [
        [0.5 * math.cos(k * math.pi / 6), 0.5 * math.sin(k * math.pi / 6), z] for k in range(12) for z in (-0.5, 0.5)
    ]
    shapes = {
        "box": [{"type": "box", "size": size}],
        "ball": [{"type": "sphere", "radius": size[2] / 2}],
        "hull": [{"type": "hull", "points": corners}],
        "prism": [{"type": "hull", "points": np.array(prism) * size}],
        "cylinder": [{"type": "cylinder", "radius": size[0] / 2, "length": size[2]}],
        "studs": [{"type": "sphere", "radius": size[2] / 2, "position": p * [1, 1, 0]} for p in corners[::2]],
    }[shape]
    pose = {"quaternion": turn.as_quat(scalar_first=True)}
    pad = {"position": turn.apply([0, 0, size[2] / 2]), "rotation": pose, "mass": mass, "shapes": shapes}
    bodies = {"Wall": floor(rotation=pose), "Pad": {**pad, "force": turn.apply(load)}}
    return build(bodies, pcm=rule(model), world=NO_GRAVITY, **more)


def moved(sim, seconds, turn="level", name="Pad"):
    start = sim.body(name).position
    sim.run(seconds)
    return TURNS[turn].inv().apply(sim.body(name).position - start)


def assert_holds(sim, seconds=1.0):
    assert np.linalg.norm(moved(sim, seconds)) < 1e-6
    assert sim.contact("Pad", "Wall").held and log(sim) == [("attach", 0)] and sim.missed_steps == 0


def assert_leaves(sim, turn="level"):
    assert moved(sim, 0.5, turn)[2] > 0.005
    assert sim.contact("Pad", "Wall") is None and sim.events[-1].kind == "release"


# BreakableContact


@pytest.mark.parametrize("mass, force, rate", [(1, 20, 10), (0.002, 0.05, 0.1), (300, 4000, 2000)])
def test_a_rising_pull_breaks_the_pin(mass, force, rate):
    pad = box(PAD, [0, 0, -0.005], mass=mass, force=[0, 0, f"-{rate}*t"])
    sim = build({"Wall": ceiling(), "Pad": pad}, pcm=rule(f"BreakableContact {{ Force = {force} }}"))
    sim.run(1.5)
    assert log(sim) == [("attach", 0), ("release", pytest.approx((force - mass * G) / rate, abs=2 * STEP))]


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("direction", [(1, 0, 0), (0, -1, 0), (0.6, 0, 0.8), (0.6, 0.8, -50)])
def test_pull_and_shear_break_it_together_and_a_push_does_not_count(direction, turn):
    assert_holds(pad_on_wall("BreakableContact { Force = 20 }", 19.9 * np.array(direction), turn=turn), 0.1)
    sim = pad_on_wall("BreakableContact { Force = 20 }", 20.1 * np.array(direction), turn=turn)
    sim.run(0.1)
    assert log(sim) == [("attach", 0), ("release", pytest.approx(0, abs=2.01 * STEP))]


@pytest.mark.parametrize("step", [1e-3, 1e-4])
@pytest.mark.parametrize("height", [0.3, 0.30037, 0.41])
def test_a_landing_does_not_break_it(height, step):
    foot = ball(0.02, [0, 0, height], mass=1.0, velocity=[1.5, 0, 0])
    sim = build({"Wall": floor(), "Pad": foot}, pcm=rule("BreakableContact { Force = 5 }"), world={"step": step})
    sim.run(0.6)
    assert [kind for kind, _ in log(sim)] == ["attach"]


def test_turning_breaks_it_and_it_needs_to_come_apart():
    foot = ball(0.02, [0, 0, 0.02], mass=1.0, angular_velocity=[0, 0, 2])
    sim = build({"Wall": floor(), "Pad": foot}, pcm=rule("BreakableContact { Angle = 1 }"))
    sim.run(1)
    assert log(sim) == [("attach", 0), ("release", pytest.approx(0.5, abs=2 * STEP))]
    sim.set("T.Angle", None)
    sim.body("Pad").position = [0, 0, 0.03]
    sim.run(3)
    assert [kind for kind, _ in log(sim)] == ["attach", "release", "attach"]
    assert sim.contact("Pad", "Wall").limit is None


# AdhesiveContact


@pytest.mark.parametrize("scale, turn", SIZES)
@pytest.mark.parametrize("shape", ["ball", "box", "hull", "prism", "cylinder", "studs"])
def test_the_force_does_not_depend_on_the_points(shape, scale, turn):
    assert_holds(pad_on_wall("AdhesiveContact { Force = 10 }", [0, 0, 9.5], scale, turn, shape), 0.3)
    assert_leaves(pad_on_wall("AdhesiveContact { Force = 10 }", [0, 0, 10.5], scale, turn, shape), turn)


def test_a_suction_pad_on_a_ceiling_and_a_wall():
    model = "AdhesiveContact { Force = 75.4, Mu = 0.5 }"
    assert_holds(pad_on_wall(model, [0, 0, 7 * G], mass=7))
    assert_leaves(pad_on_wall(model, [0, 0, 8 * G], mass=8))

    def on_wall(mass):
        wall = floor(rotation=about([1, 0, 0], math.pi / 2))
        return build({"Wall": wall, "Pad": box([0.1, 0.01, 0.1], [0, -0.005, 0], mass=mass)}, pcm=rule(model))

    assert_holds(on_wall(3.5))
    sim = on_wall(4.2)
    sim.run(1)
    assert sim.body("Pad").velocity == pytest.approx([0, 0, 0.5 * 75.4 / 4.2 - G], abs=1e-6)
    assert sim.contact("Pad", "Wall").held


@pytest.mark.parametrize("share, holds", [(0.97, True), (1.03, False)])
def test_the_pull_acts_at_the_centroid_of_the_overlap(share, holds):
    """The pad overlaps a ledge by 0.04 m, and peels about the ledge's rim, 0.02 m from the centroid."""
    pad = box(PAD, [0, 0, 0.005], mass=1.0, force=[0, 0, -share * 10 * 0.02 / 0.01])
    ledge = box([0.2, 0.2, 0.1], [0.11, 0, -0.05], fixed=True)
    sim = build({"Wall": ledge, "Pad": pad}, pcm=rule("AdhesiveContact { Force = 10 }"), world=NO_GRAVITY)
    sim.run(0.2)
    assert (abs(sim.body("Pad").angular_velocity[1]) < 1e-5) == holds


def test_a_magnet_pulls_both_bodies_alike_and_can_be_switched_off():
    bodies = {"Wall": box(0.1, [0, 0, 0], mass=3.0), "Pad": box(PAD, [0, 0, 0.2], mass=1.0, velocity=[0, 0, -2])}
    sim = build(bodies, pcm=rule("AdhesiveContact { Force = 10 }"), world=NO_GRAVITY, restitution=0.8)
    sim.run(0.5)
    sim.set("bodies.Pad.force", [0, 0, 12])  # of which three quarters pass through the contact
    sim.run(0.5)
    assert [sim.body(name).velocity[2] for name in bodies] == pytest.approx([-0.5 + 1.5] * 2, abs=1e-6)
    sim.release("Pad", "Wall")
    sim.run(0.1)
    assert [sim.body(name).velocity[2] for name in bodies] == pytest.approx([1, 2.2], abs=1e-6)
    assert [kind for kind, _ in log(sim)] == ["attach", "release"]


# GeckoContact

GECKO = "GeckoContact { CriticalAngle = 30 deg }"


@pytest.mark.parametrize("scale, turn", SIZES)
@pytest.mark.parametrize("shape", ["box", "cylinder", "studs"])
def test_shear_along_y_buys_pull(shape, scale, turn):
    assert_holds(pad_on_wall(GECKO, [0, 10, 5.5], scale, turn, shape), 0.3)
    for load in ([0, 10, 6.1], [0, 0, 0.1], [0, -10, 0.1], [10, 0, 0.1]):
        assert_leaves(pad_on_wall(GECKO, load, scale, turn, shape), turn)


@pytest.mark.parametrize("degrees, shear, mass", [(10, 2, 0.01), (45, 0.05, 0.001), (65, 19, 30)])
def test_the_limit_is_the_tangent_at_any_angle(degrees, shear, mass):
    model, limit = f"GeckoContact {{ CriticalAngle = {degrees} deg }}", shear * math.tan(math.radians(degrees))
    assert_holds(pad_on_wall(model, [0, shear, 0.99 * limit], mass=mass), 0.3)
    assert_leaves(pad_on_wall(model, [0, shear, 1.02 * limit], mass=mass))


def test_it_is_the_same_steps_shear_that_counts():
    sim = pad_on_wall(GECKO, [0, 10, 5.5])
    sim.run(0.1)
    sim.set("bodies.Pad.force", [0, 0, 5.5])
    sim.step()
    along_fibre = np.array([0, math.cos(math.radians(30)), 0.5])
    free = np.array([0, 0, 5.5 * STEP])
    assert sim.body("Pad").velocity == pytest.approx(free - along_fibre * (free @ along_fibre), abs=2e-5)


@pytest.mark.parametrize("pull", [-200, 0, 8])
@pytest.mark.parametrize("shape", ["box", "studs"])
def test_the_whole_pair_slides_at_max_shear(shape, pull):
    assert_holds(pad_on_wall(GECKO, [0, 19.8, pull], shape=shape), 0.2)
    sim = pad_on_wall(GECKO, [0, 21, pull], shape=shape)
    sim.run(0.5)
    assert sim.body("Pad").velocity == pytest.approx([0, 0.5, 0], abs=6e-4)  # the slider adds 0.1% of inertia
    assert sim.contact("Pad", "Wall").held and sim.missed_steps == 0


def test_a_light_pad_slides_as_freely_on_a_heavy_free_body():
    bodies = {"Wall": box([2, 2, 0.1], [0, 0, -0.05], mass=1000.0), "Pad": box(PAD, [0, 0, 0.005], force=[0, 21, 0])}
    sim = build(bodies, pcm=rule(GECKO), world=NO_GRAVITY)
    sim.run(0.2)
    assert [sim.body(name).velocity[1] for name in bodies] == pytest.approx([20 * 0.2 / 1000, 1 * 0.2 / 0.1], rel=0.005)


@pytest.mark.parametrize("shape", ["box", "cylinder"])
def test_a_pad_that_twists_as_it_slides_is_seldom_missed_and_comes_to_rest(shape):
    sim = pad_on_wall(GECKO, [0, 0, -10], shape=shape)
    sim.body("Pad").velocity, sim.body("Pad").angular_velocity = [0.3, 0.5, 0], [0, 0, 20]
    sim.run(1)
    assert sim.missed_steps < 0.01 * sim.steps and sim.energy() < 1e-12


def test_max_shear_may_be_huge():
    assert_holds(pad_on_wall("GeckoContact { MaxShear = 1e12 }", [0, 10, 5.5]))


def test_toward_minus_y_it_is_plain_friction():
    assert_holds(pad_on_wall(GECKO, [0, -2.9, -10]))
    sim = pad_on_wall(GECKO, [0, -4, -10])
    sim.run(0.5)
    assert sim.body("Pad").velocity == pytest.approx([0, -0.5, 0], abs=1e-4)


@pytest.mark.parametrize("shear, pull", [(10, 2), (10, -5), (0, -5)])
def test_across_y_it_grips_with_mu_times_the_pull_to_spare(shear, pull):
    grip = 0.3 * (shear * TAN_30 - pull)
    assert_holds(pad_on_wall(GECKO, [0.97 * grip, shear, pull]), 0.3)
    sim = pad_on_wall(GECKO, [grip + 1, shear, pull])
    sim.run(0.2)
    assert sim.body("Pad").velocity == pytest.approx([0.2, 0, 0], abs=2e-3)


def opposed_pads(inward, mass=1.0, heading=0.0, scale=1):
    turn, size = Rotation.from_rotvec([0, 0, heading]), PAD * scale
    bodies, joints = {"Wall": ceiling(), "Body": box(0.04 * scale, [0, 0, -0.04 * scale], mass=0.8 * mass)}, {}
    for name, side in (("Left", -1), ("Right", 1)):
        outward = turn.apply([0, side, 0])
        place = outward * 0.15 * scale - [0, 0, size[2] / 2]
        facing = about([0, 0, 1], heading + (side + 1) * math.pi / 2)
        bodies[name] = box(size, place, "Setae", rotation=facing, mass=0.1 * mass, force=-inward * outward)
        joints[f"{name}Slide"] = {"type": "slider", "parent": "Body", "child": name, "axis": outward}
    pcm = "ContactType T = GeckoContact { MaxShear = 1000 }; SurfacePair Setae * Default -> T;"
    return build(bodies, joints=joints, surfaces={"Setae": {}}, pcm=pcm)


@pytest.mark.parametrize("mass, heading, scale", [(1, 0, 1), (1, 0.7, 1), (0.02, 2, 0.1), (60, -1, 5)])
def test_opposed_pads_hang_by_squeezing(mass, heading, scale):
    assert 8 < G / 2 / TAN_30 < 9
    sim = opposed_pads(9 * mass, mass, heading, scale)
    assert np.linalg.norm(moved(sim, 2, name="Body")) < 1e-6 and sim.missed_steps == 0
    left, right = (sim.contact(name, "Wall").load for name in ("Left", "Right"))
    assert [left[0], right[0], left[1] + right[1]] == pytest.approx([9 * mass, 9 * mass, G * mass], rel=1e-4)
    sim = opposed_pads(8 * mass, mass, heading, scale)
    sim.run(0.3)
    assert sim.contact("Left", "Wall") is None and sim.contact("Right", "Wall") is None
    assert sim.body("Body").velocity[2] < -0.5


@pytest.mark.parametrize("values", ["Mu = 1, CriticalAngle = 45 deg", "Mu = 2", "CriticalAngle = 30", "MaxShear = 0"])
def test_a_gecko_pad_that_would_stick_by_itself_is_refused(values):
    with pytest.raises(InputError, match=r"scene.pcm:1: T: (Mu \* tan|CriticalAngle.*30 deg|MaxShear)"):
        pad_on_wall(f"GeckoContact {{ {values} }}", [0, 0, 0])
