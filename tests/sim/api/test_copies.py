"""A copy of a simulation is independent, and goes on bit for bit like the original."""

import copy
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.building import ball, box, build, floor, write

from pcmlab.sim import InputError, load

WAYS = {
    "method": lambda sim: sim.copy(),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda sim: pickle.loads(pickle.dumps(sim)),
}
every_way = pytest.mark.parametrize("copied", WAYS.values(), ids=WAYS)


def seen(sim):
    series = {name: (each.times.tolist(), each.values.tolist()) for name, each in sim.series.items()}
    return sim.time, sim.view.positions.tobytes(), sim.view.velocities.tobytes(), list(sim.events), series


@every_way
@pytest.mark.parametrize("scene", ["climber", "quadruped"])
def test_a_copy_goes_on_like_the_original_and_apart_from_it(scene, copied):
    sim = load(scene)
    name = next(body.name for body in sim.project.scene.bodies if body.free)
    sim.read(f"{name}.z.mean")
    sim.run(0.7)
    sim.set("world.gravity.z", -9)
    sim.step(123)
    twin, before = copied(sim), seen(sim)
    assert seen(twin) == before
    twin.run(1.5)
    assert seen(sim) == before
    sim.run(1.5)
    assert seen(twin) == seen(sim) and len(sim.events) > 0
    for quantity in (f"{name}.z.mean", f"{name}.vx.min", "attaches"):
        assert twin.read(quantity) == sim.read(quantity)
    twin.set("world.gravity.z", -1)
    twin.reset()
    assert sim.get("world.gravity.z") == -9 and sim.time > 2


@every_way
def test_a_scripts_own_attributes_come_along(copied):
    sim = load("quadruped")
    sim.step(5)
    sim.log, sim.dog, sim.mark, sim.touch = [1], sim.robot("Dog"), sim.snapshot(), sim.contacts[0]
    sim.body("trunk").notes = sim.log
    sim.step(5)
    twin = copied(sim)
    assert twin.log == [1] and twin.log is not sim.log and twin.body("trunk").notes is twin.log
    assert twin.dog is twin.robot("Dog") is not sim.dog
    assert (twin.touch.angle, twin.touch.force.tolist()) == (sim.touch.angle, sim.touch.force.tolist())
    twin.restore(twin.mark)
    assert (twin.steps, sim.steps) == (5, 10)
    twin.step(5)
    assert seen(twin) == seen(sim)


def test_a_function_controller_and_what_cannot_be_copied_are_shared():
    class Counter:
        calls = 0

        def __call__(self, sim):
            self.calls += 1

    sim, counter = build({"Ball": ball(0.1, [0, 0, 0])}), Counter()
    sim.add_controller(counter)
    sim.lock = threading.Lock()
    twin = sim.copy()
    twin.step(3)
    assert counter.calls == 3 and twin.lock is sim.lock


def test_a_pickle_goes_on_in_a_fresh_process_with_its_plugin_and_controllers(tmp_path):
    cube = box(0.1, [0, 0, 0.05], force=[0, 3, 0])
    scene = write({"Floor": floor(), "Cube": cube}, "ContactType It = Witness; ObjectPair Cube * Floor -> It;")
    file = tmp_path / "count.py"
    file.write_text("n = 0\ndef control(sim):\n    global n\n    n += 1\n    sim.record('n', n)\n")
    sim = load(scene, plugins=[Path(__file__).parents[2] / "formats" / "plugin.py"], controller=file)
    handle = sim.body("Cube")
    sim.add_controller(lambda sim: setattr(handle, "velocity", [sim.time, 0, 0]), period=0.02)
    sim.run(0.05)
    script = (
        "import pickle, sys; sim = pickle.load(sys.stdin.buffer); sim.run(0.2); pickle.dump(sim, sys.stdout.buffer)"
    )
    answer = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(sim), stdout=subprocess.PIPE, check=True)
    sim.run(0.2)
    assert seen(pickle.loads(answer.stdout)) == seen(sim) and sim.read("n") == 250


def test_a_script_may_set_any_attribute_that_the_first_release_let_it():
    sim = load("topple")
    sim.bodies, sim.joints, sim.robots, sim.restarts, sim.read, sim.copy = range(6)
    sim.step()
    assert (sim.bodies, copy.copy(sim).robots) == (0, 2) and sim.body("GenericA").mass > 0


def test_several_values_are_set_as_one_edit_or_not_at_all():
    sim, edits = load("climber"), []
    sim.live_scene.listeners.append(edits.append)
    sim.set({"Foot.Angle": 1.5, "world.gravity.z": -5})
    with pytest.raises(InputError):
        sim.set({"Foot.Angle": 1.0, "world.step": -1})
    assert (sim.get("Foot.Angle"), sim.get("world.gravity.z"), len(edits)) == (1.5, -5, 1)
    for arguments in (("Foot.Angle",), ({"Foot.Angle": 1}, 2)):
        with pytest.raises(InputError, match="a path and a value"):
            sim.set(*arguments)
