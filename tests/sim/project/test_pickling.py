import copy
import pickle
import subprocess
import sys

import trimesh

from pcmlab.sim.models import ContactModel, parameter
from pcmlab.sim.models.plugins import available_models
from pcmlab.sim.project.project import open_project

PLUGIN = """
from pcmlab.sim.models import ContactModel, friction, parameter
from halving import half

class Halved(ContactModel):
    Mu = parameter(0.8)

    def law(self, contact):
        return friction(half(self.Mu))
"""
SCENE = """
pcm = "leg.pcm"
world.gravity = [6, 0, -10]
bodies.Floor = { fixed = true, shapes = [{ type = "plane" }] }
bodies.Block = { position = [0, 0, 0.05], shapes = [{ type = "box", size = [1, 1, 0.1] }] }
bodies.Sign = { fixed = true, shapes = [{ type = "mesh", file = "cube.stl", collide = false }] }
"""
RULES = "ContactType H = Halved; ContactType L = Local; ObjectPair Block * Floor -> H;"
RECEIVER = """
import pickle, sys
from pcmlab.sim import Simulation
project = pickle.load(sys.stdin.buffer).with_values({"H.Mu": 0.4, "L.Gain": 2, "world.step": 0.002})
sim = Simulation(project)
sim.run(0.1)
mesh = project.scene.bodies[2].shapes[0].mesh
print(round(sim.body("Block").velocity[0], 6), len(mesh.faces), mesh.faces.flags.writeable, project.get("L.Gain"))
"""


def project_with_plugins(files):
    class Local(ContactModel):
        Gain = parameter(1.0)

    (files.folder / "plugin.py").write_text(PLUGIN)
    (files.folder / "halving.py").write_text("def half(x: float) -> float:\n    return x / 2\n")
    trimesh.creation.box().export(files.folder / "cube.stl")
    return open_project(files.write(SCENE, RULES), models=available_models([files.folder / "plugin.py", Local]))


def test_a_pickled_project_runs_in_another_process_after_its_files_have_gone(files):
    project = project_with_plugins(files)
    for file in files.folder.iterdir():
        file.unlink()
    done = subprocess.run([sys.executable, "-c", RECEIVER], input=pickle.dumps(project), capture_output=True)
    assert done.stdout.decode().split() == [f"{0.1 * (6 - 0.2 * 10):g}", "12", "False", "2.0"], done.stderr.decode()


def test_in_the_same_process_the_models_stay_the_same_classes(files):
    project = project_with_plugins(files).with_value("H.Mu", 0.3)
    assert copy.deepcopy(project) is project
    twin = pickle.loads(pickle.dumps(project))
    assert (twin.rules, twin.models, twin.texts, twin.files) == (
        project.rules,
        project.models,
        project.texts,
        project.files,
    )
    assert copy.deepcopy(project.rules) == project.rules
