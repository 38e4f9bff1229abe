"""A URDF file's joint friction and speed limit, and the `joints` and `links` keys that override the file."""

import math
from pathlib import Path

import pytest
from pytest import approx
from support.building import G

from pcmlab.sim import InputError, load

ARM = (Path(__file__).parents[2] / "formats" / "joint-friction.urdf").read_text()
INERTIA = 1e-4 + 1 * 0.1**2  # of the arm about its hinge
MORE = """
<link name="tip"/><link name="twin"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<link name="knob"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<joint name="weld" type="fixed"><parent link="arm"/><child link="tip"/></joint>
<joint name="copy" type="continuous"><parent link="world"/><child link="twin"/><mimic joint="j"/></joint>
<joint name="socket" type="spherical"><parent link="world"/><child link="knob"/></joint></robot>
"""
LARGER = ARM.replace("</robot>", MORE)


@pytest.fixture
def opened(tmp_path):
    def open_scene(keys="", text=ARM):
        (tmp_path / "r.urdf").write_text(text)
        (tmp_path / "r.toml").write_text(f'[robots.R]\nurdf = "r.urdf"\n{keys}')
        return load(tmp_path / "r.toml")

    return open_scene


def joints(sim):
    return {joint.name.removeprefix("R."): joint for joint in sim.project.scene.joints}


def test_the_files_friction_holds_the_arm_level_until_it_is_overridden(opened):
    sim = opened()
    sim.run(0.5)
    assert sim.joint("j").value == approx(0, abs=1e-9) and sim.get("robots.R.joints.j.friction") == 2
    sim.set('robots.R.joints."*".friction', 0.5)
    sim.run(0.01)
    assert sim.time == approx(0.51) and sim.joint("j").speed == approx((0.1 * G - 0.5) / INERTIA * 0.01, rel=1e-4)


@pytest.mark.parametrize(("keys", "speed", "warnings"), [("", 2, 1), ("joints.j.max_speed = 3", 3, 0)])
def test_only_the_files_own_speed_limit_warns_and_only_once(opened, keys, speed, warnings):
    sim = opened(f"servo = {{ kp = 100, targets.j = 3 }}\n{keys}", ARM.replace('velocity="100"', 'velocity="2"'))
    sim.run(0.2)
    assert sim.joint("j").speed == approx(speed)
    assert ["speed limit" in warning.cause for warning in sim.run_warnings] == [True] * warnings


@pytest.mark.parametrize("written", ["0", "-1", "inf", "1e300", "", "fast"])
def test_a_speed_limit_that_is_no_positive_number_is_none(opened, written):
    sim = opened("servo.kp = 1", ARM.replace('velocity="100"', f'velocity="{written}"'))
    assert joints(sim)["j"].max_speed == math.inf and sim.get("robots.R.joints.j.max_speed") == 0
    assert [warning.line for warning in sim.warnings] == [3] * (written == "fast")


def test_a_name_beats_a_pattern_and_a_later_pattern_an_earlier_one_key_by_key(opened):
    keys = 'servo = { kp = 1, kd = 2 }\n[robots.R.joints]\nj.kp = 7\n"*" = { kp = 5, damping = 3, friction = 1 }\n'
    sim = opened(keys + '"*o*".damping = 4', LARGER)
    j, copy, socket = (joints(sim)[name] for name in ("j", "copy", "socket"))
    assert (j.drive.kp, j.drive.kd, j.drive.max_force, j.damping, j.friction) == (7, 2, 10, 3, 1)
    assert (copy.drive, copy.damping, copy.friction) == (None, 4, 1)
    assert (socket.stiffness, socket.damping, socket.friction) == (5, 4 + 2, 0)
    assert sim.get('robots.R.joints."*".kp') == 5


def test_a_kp_alone_gives_a_servo_that_holds_the_pose(opened):
    sim = opened("pose.j = 1.5\njoints.j = { kp = 100, kd = 2, friction = 0 }")
    sim.run(0.5)
    angle = sim.joint("j").value
    assert 100 * (angle - 1.5) == approx(0.1 * G * math.cos(angle), rel=1e-4)


def test_a_spring_rests_at_a_value_that_counts_from_the_files_zero(opened):
    sim = opened("pose.j = 1\njoints.j = { stiffness = 100, damping = 2, rest = 0.25, friction = 0 }")
    sim.set("world.gravity.z", 0)
    sim.run(0.5)
    assert sim.joint("j").value == approx(0.25)


def test_a_joint_starts_within_its_new_range(opened):
    assert opened("joints.j.range = [0.5, 1]").joint("j").value == approx(0.5)


def test_a_links_mass_scales_its_inertia(opened):
    sim = opened("links = { arm.mass = 3, tip.mass = 2 }", LARGER)
    assert sim.get("robots.R.links.arm.inertia") == approx([3e-4] * 3 + [0] * 3)
    assert sim.get("robots.R.links.tip.inertia.0") == approx(0.4 * 2 * 0.01**2)
    sim.set({"robots.R.links.arm.com.z": 0.2, "robots.R.links.twin.drag.1": 0.5})
    assert sim.get("robots.R.links.arm.com") == [0.1, 0, 0.2] and sim.get("robots.R.links.twin.drag") == [0, 0.5]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("joints.k.friction = 1", "unknown joint 'k'"),
        ('joints."*_hip".kp = 1', "no joint matches"),
        ("joints.j.frition = 1", "did you mean 'friction'"),
        ("joints.j.armature = -1", "at least 0"),
        ("joints.j = 3", "expected a table"),
        ("joints.j.range = [1, 0]", "low end"),
        ("joints.weld.damping = 1", "is a fixed joint"),
        ("joints.copy.kp = 1", "mimics 'j'"),
        ("joints.socket.friction = 1", "is a ball joint"),
        ("links.hand.mass = 1", "unknown link 'hand'"),
        ("links.arm.mass = 0", "above 0"),
        ("links.arm.inertia = [1, 1, -1]", "principal moment"),
        ("links.tip.inertia = [1, 1, 1]", "needs a `mass`"),
    ],
)
def test_a_bad_override_gets_its_file_line_and_cause(opened, keys, cause):
    with pytest.raises(InputError) as caught:
        opened(f"fixed = true\n{keys}", LARGER)
    assert (Path(caught.value.file).name, caught.value.line) == ("r.toml", 4) and cause in caught.value.cause
