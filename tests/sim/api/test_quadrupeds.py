"""The same claims for the bundled quadruped and, where pybullet's data is installed, for the Unitree A1."""

import csv
import importlib.util
import json
import math
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support.commands import exit_status

from pcmlab.sim import InputError, load
from pcmlab.sim.scene.bundled import bundled_folder

LEGS = ("FR", "FL", "RR", "RL")
BEND = 0.8  # rad between each half of a leg and the vertical
SCENE = """
pcm = "dog.pcm"
[surfaces.Default]
friction = 1
[bodies.Ground]
fixed = true
rotation = {{ rpy = [{roll}, 0, 0] }}
shapes = [{{ type = "plane" }}]
[robots.Dog]
urdf = {urdf}
position = [0, 0, {height}]
rotation = {{ rpy = [{roll}, 0, 0] }}
pose = {{ "*_upper_joint" = {bend}, "*_lower_joint" = "-2 * {bend}" }}
servo = {{ kp = 150, kd = 4 }}
"""
CLAWS = 'ContactType Claw = GenericAContact;\nObjectPair "Dog.*_toe" * Ground -> Claw;\n'


class Dog:
    def __init__(self, folder, urdf, bone, toe):
        self.folder, self.urdf, self.height = folder, urdf, 2 * bone * math.cos(BEND) + toe
        self.weight = 9.81 * sum(float(mass.get("value")) for mass in ElementTree.parse(urdf).iter("mass"))

    def open(self, rules="", ceiling=False):
        roll, height = (math.pi, -self.height) if ceiling else (0, self.height)
        scene = SCENE.format(urdf=json.dumps(str(self.urdf)), roll=roll, height=height, bend=BEND)
        (self.folder / "dog.toml").write_text(scene)
        (self.folder / "dog.pcm").write_text(rules)
        return load(self.folder / "dog.toml")


@pytest.fixture
def own(tmp_path):
    return Dog(tmp_path, bundled_folder() / "quadruped.urdf", bone=0.14, toe=0.016)


@pytest.fixture(params=["bundled", "a1"])
def dog(request, own, tmp_path):
    if request.param == "bundled":
        return own
    data = pytest.importorskip("pybullet_data", reason="the A1 comes with pybullet: uv sync --group robots")
    return Dog(tmp_path, Path(data.getDataPath(), "a1", "a1.urdf"), bone=0.2, toe=0.02)


def toe_force(sim):
    assert {name for contact in sim.contacts for name in (contact.a, contact.b)} <= {
        "Ground",
        *(f"Dog.{leg}_toe" for leg in LEGS),
    }
    return sum(contact.force if contact.b == "Ground" else -contact.force for contact in sim.contacts)


def test_it_stands_still_on_its_toes(dog):
    sim = dog.open()
    sim.run(2)
    settled = sim.view.positions
    assert sim.body("Dog.trunk").position[2] == pytest.approx(dog.height, abs=0.01)
    sim.run(10)
    assert abs(sim.view.positions - settled).max() < 1e-6
    assert len(sim.contacts) == 4
    assert toe_force(sim) == pytest.approx([0, 0, dog.weight], abs=1e-5 * dog.weight)


def test_it_hangs_from_a_ceiling_and_places_a_foot_again(dog):
    sim = dog.open(CLAWS, ceiling=True)

    def control(sim):
        part = min(max(sim.time - 2, 0), 1)
        if 0 < part < 0.3:
            sim.release("Dog.FR_toe", "Ground")
        bend = BEND + 0.25 * math.sin(math.pi * part) - 0.08 * part
        sim.robot("Dog").target[1:3] = bend - 0.15 * part, -2 * bend

    sim.add_controller(control, period=0.002)
    sim.run(2)
    start = sim.body("Dog.FR_toe").position
    assert [contact.held for contact in sim.contacts] == [True] * 4
    assert toe_force(sim) == pytest.approx([0, 0, dog.weight], abs=1e-5 * dog.weight)
    sim.run(0.5)
    assert sim.contact("Dog.FR_toe", "Ground") is None
    assert sim.body("Dog.FR_toe").position[2] < start[2] - 0.02
    sim.run(2.5)
    assert [(event.kind, event.a) for event in sim.events[4:]] == [("release", "Dog.FR_toe"), ("attach", "Dog.FR_toe")]
    assert sim.body("Dog.FR_toe").position[0] > start[0] + 0.015
    assert sim.body("Dog.FR_toe").position[2] == pytest.approx(start[2], abs=1e-5)
    assert toe_force(sim) == pytest.approx([0, 0, dog.weight], abs=1e-4 * dog.weight)


def test_without_the_rule_it_falls_from_the_ceiling(dog):
    sim = dog.open(ceiling=True)
    sim.run(0.5)
    assert sim.body("Dog.trunk").velocity[2] == pytest.approx(-9.81 * 0.5, rel=1e-3)


def climbed(sim, seconds):
    start, slope = sim.body("Dog.trunk").position, sim.get("params.slope")
    sim.run(seconds)
    return (sim.body("Dog.trunk").position - start) @ [math.cos(slope), 0, math.sin(slope)]


@pytest.mark.parametrize("slope", ["30 deg", "90 deg", "180 deg"])
def test_the_bundled_quadruped_walks_at_its_stride(slope):
    sim = load("quadruped", set={"params.slope": slope})
    sim.add_controller(lambda sim: sim.record("toes holding", sum(contact.held for contact in sim.contacts)), 0.02)
    assert climbed(sim, 4) == pytest.approx(4 * 0.14, rel=0.15)
    assert sim.series["toes holding"].values[1:].min() == 3 and not sim.warnings


def test_with_the_default_contact_it_slides_down(tmp_path):
    (tmp_path / "none.pcm").write_text("")
    slip = 9.81 * (math.sin(math.pi / 6) - math.sqrt(0.2 * 0.8) * math.cos(math.pi / 6))
    assert climbed(load("quadruped", pcm=tmp_path / "none.pcm"), 0.6) < -0.9 * slip * 0.6**2 / 2


def test_gains_and_targets_apply_live_and_a_pose_restarts(own):
    sim = own.open()
    sim.set("robots.Dog.fixed", True)
    sim.set("robots.Dog.position.z", 1)
    sim.set("world.gravity.z", 0)
    dog, restarts = sim.robot("Dog"), sim.restarts
    dog.torque[0] = 3
    sim.run(1)
    assert dog.q[0] == pytest.approx(3 / 150) and dog.force[0] == pytest.approx(-3)
    sim.set("robots.Dog.servo.kp", 300)
    sim.set("robots.Dog.servo.targets.FL_upper_joint", 0.5)
    sim.run(1)
    assert (dog.q[0], dog.q[4], dog.q[7]) == pytest.approx((3 / 300, 0.5, BEND))
    dog.target += 0.1
    sim.run(1)
    assert (dog.q[4], sim.joint("FL_upper_joint").target) == pytest.approx((0.6, 0.6))
    dog.target = None
    assert dog.target[4] == 0.5 and sim.restarts == restarts
    sim.set("robots.Dog.pose.RL_lower_joint", -1)
    assert (sim.time, dog.q[11], dog.q[8]) == (0, -1, -2 * BEND)
    sim.save()
    assert load(own.folder / "dog.toml").project.scene == sim.project.scene


def test_bad_commands_are_refused(own):
    dog = own.open().robot("Dog")
    for bad in ([0] * 11, [math.nan] * 12, "up"):
        with pytest.raises(InputError, match="12 finite numbers"):
            dog.target = bad
    with pytest.raises(ValueError, match="read-only"):
        dog.q[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        dog.torque[:3][0] = 1
    assert not dog.torque.any()


def test_a_bare_urdf_stands_and_is_saved_as_a_scene(dog, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, sim = dog.urdf.read_bytes(), load(dog.urdf)
    start = sim.view.positions
    sim.run(1)
    assert abs(sim.view.positions - start).max() < 0.005 and len(sim.contacts) == 4
    assert not sim.project.modified
    sim.set(f"robots.{dog.urdf.stem}.servo.kp", 77)
    sim.save()
    assert dog.urdf.read_bytes() == before
    assert load(tmp_path / f"{dog.urdf.stem}.toml").get(f"robots.{dog.urdf.stem}.servo.kp") == 77


def test_the_commands_take_a_urdf_and_a_controller(own, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(own.urdf, "dog.urdf")
    Path("c.py").write_text("def control(sim):\n    print('hi')\n    if sim.steps >= 15: sim.record('n', sim.steps)")

    def pcmlab(line):
        assert exit_status(*line.split()) == 0
        return capsys.readouterr().out

    assert "dog.FR_toe" in pcmlab("check dog.urdf --controller c.py")
    assert "dog.trunk" in json.loads(pcmlab("run dog.urdf --controller c.py --time 0.03 --json --csv o.csv"))["bodies"]
    assert [row["n"] for row in csv.DictReader(Path("o.csv").read_text().splitlines())] == ["", "", "19.0", "29.0"]


def test_a_scene_runs_only_a_controller_that_came_with_pcmlab(tmp_path):
    load("quadruped").save(tmp_path / "mine.toml")
    assert climbed(load(tmp_path / "mine.toml"), 1) > 0.05
    (tmp_path / "quadruped.py").write_text("def control(sim): sim.record('mine', 1)")
    sim = load(tmp_path / "mine.toml")
    sim.step()
    assert not sim.series and "--controller" in sim.warnings[0].cause
    for scene in ("quadruped", tmp_path / "mine.toml"):
        sim = load(scene, controller=tmp_path / "quadruped.py")
        sim.step()
        assert list(sim.series) == ["mine"] and not sim.warnings


@pytest.mark.parametrize("name", ["a1/a1.urdf", "franka_panda/panda.urdf", "humanoid/humanoid.urdf", "r2d2.urdf"])
def test_real_files_run_with_pybullets_poses(name):
    data = pytest.importorskip("pybullet_data", reason="needs pybullet: uv sync --group robots")
    spec = importlib.util.spec_from_file_location("survey", Path(__file__).parents[3] / "benchmarks/urdf_survey.py")
    spec.loader.exec_module(survey := importlib.util.module_from_spec(spec))
    outcome = survey.survey(Path(data.getDataPath(), name))
    assert outcome.state == "ran" and np.less(outcome.pose_error, 1e-6)
