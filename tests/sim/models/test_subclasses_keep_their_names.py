"""A model written before FrictionContact had MuStatic, Rolling and Spinning works as it did."""

import pytest
from pytest import approx
from support.building import G, ball, box, floor, write

from pcmlab.sim import InputError, load

pytestmark = pytest.mark.filterwarnings("error")  # so a model cannot quietly fall back to plain Python
NAMES = ("MuStatic", "Rolling", "Spinning")
OWN_MU = "\n    def law(self, contact):\n        return friction((self.{} + self.{} + self.{}) / 9)\n"
SPIN, RADIUS = 10, 0.05


def run(folder, source, values=""):
    """A sliding block, a block pushed by 0.3 of its weight, and a ball that rolls and spins, after 0.1 s."""
    (folder / "mine.py").write_text(f"from pcmlab.sim.models import *\n{source}")
    bodies = {
        "Floor": floor(),
        "Sliding": box([0.1, 0.1, 0.02], [0, 0, 0.01], velocity=[2, 0, 0]),
        "Pushed": box([0.1, 0.1, 0.02], [0, 1, 0.01], mass=1, force=[0.3 * G, 0, 0]),
        "Ball": ball(RADIUS, [0, 2, RADIUS], velocity=[1, 0, 0], angular_velocity=[0, 1 / RADIUS, SPIN]),
    }
    rules = "".join(f"ObjectPair {name} * Floor -> T;" for name in bodies if name != "Floor")
    scene = write(bodies, pcm=f"ContactType T = Mine {{ {values} }}; {rules}", friction=0.2)
    sim = load(scene, plugins=folder / "mine.py")
    sim.run(0.1)
    return sim


def assert_plain_friction(sim, mu):
    assert sim.read("Sliding.vx") == approx(2 - 0.1 * mu * G, rel=1e-6)
    assert sim.read("Pushed.vx") == approx(0.1 * max(0.3 - mu, 0) * G, abs=1e-6)
    assert (sim.read("Ball.vx"), sim.read("Ball.wz")) == approx((1, SPIN), rel=1e-6)


def declared(how, base="FrictionContact", name="Mine", names=NAMES):
    return f"class {name}({base}):\n" + "".join(f"    {each} = {how}\n" for each in names)


SOURCES = {
    "parameter": declared("parameter(0.75)"),
    "memory": declared("memory(0.75)"),
    "attribute": declared("0.75"),
    "parent": declared("parameter(0.75)", name="_Parent") + "class Mine(_Parent):\n    pass\n",
    "mixin": declared("0.75", base="", name="_Mixin") + "class Mine(_Mixin, FrictionContact):\n    pass\n",
}


@pytest.mark.parametrize("kind", SOURCES)
def test_the_inherited_law_ignores_them(tmp_path, kind):
    assert_plain_friction(run(tmp_path, SOURCES[kind]), 0.2)


@pytest.mark.parametrize("kind", SOURCES)
def test_its_own_law_reads_its_own_values(tmp_path, kind):
    assert_plain_friction(run(tmp_path, SOURCES[kind] + OWN_MU.format(*NAMES)), 0.25)


def test_its_parameters_are_set_and_checked_as_its_own(tmp_path):
    source = declared("parameter(0.75, minimum=-1)") + OWN_MU.format(*NAMES)
    sim = run(tmp_path, source, "Mu = 1, MuStatic = -0.5, Rolling = 0.65")
    assert_plain_friction(sim, 0.1)
    assert sim.get("T.MuStatic") == -0.5


def test_its_parameters_win_in_any_letter_case(tmp_path):
    names = [name.lower() for name in NAMES]
    source = declared("parameter(0.75)", names=names) + OWN_MU.format(*names)
    assert_plain_friction(run(tmp_path, source, "MuStatic = 0.3, Rolling = 0.3, SPINNING = 0.3"), 0.1)


def test_it_may_have_a_memory_named_yielding(tmp_path):
    assert_plain_friction(run(tmp_path, declared("memory()", names=["yielding"])), 0.2)


def test_the_names_that_it_leaves_alone_have_their_new_meaning(tmp_path):
    sim = run(tmp_path, declared("parameter(0.75)", names=["Rolling"]), "MuStatic = 0.4, Spinning = 0.001")
    assert (sim.read("Pushed.vx"), sim.read("Ball.vx")) == approx((0, 1), abs=1e-6)
    assert sim.read("Ball.wz") == approx(SPIN - 0.1 * 0.001 * G / (0.4 * RADIUS**2), rel=1e-4)


@pytest.mark.parametrize("last", ["P12", "Rolling"])
def test_the_new_parameters_do_not_count_toward_its_sixteen(tmp_path, last):
    names = [*(f"P{n}" for n in range(12)), last]  # with Mu, Restitution and MuAcross
    source = declared("parameter(0.75)", names=names)
    assert_plain_friction(run(tmp_path, source + OWN_MU.format(*names[-3:]), f"{last} = 0.3"), 0.2)
    with pytest.raises(InputError, match="16 parameters and memories"):
        run(tmp_path, source + "    More = memory()\n")
