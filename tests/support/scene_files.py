"""A small scene and its rules, written to a folder for the tests of reading, editing and saving."""

import pytest

from pcmlab.sim import InputError
from pcmlab.sim.models.builtin import BUILT_IN
from pcmlab.sim.models.model import ContactModel, parameter
from pcmlab.sim.project.project import open_project

LEG = """\
title = "Jambe élancée"   # shown in the gallery
pcm = "leg.pcm"

[params]
height = { value = 0.5, min = 0, max = 1 }  # m
lean = "5 deg"

[surfaces.Rubber]
friction = 0.9   # measured

[surfaces.Ground]

[bodies.Floor]
fixed = true
shapes = [{ type = "plane", surface = "Ground" }]

[bodies.Leg]
position = [0, -0.25, "2/100"]
rotation = { axis = [1, 0, 0], angle = "5 deg" }
mass = 1.0
com = [0, 0, "height"]
shapes = [
  { type = "sphere", radius = 0.02, surface = "Rubber" },  # the foot
  { type = "capsule", radius = 0.01, length = 0.9, position = [0, 0, 0.5], color = "#d97742" },
]

[bodies.Plate]
position = [2, 0, 1]
motion = { type = "shaker", alpha = 0.004, omega = "2*pi*20", yOffset = 0.1 }
shapes = [{ type = "box", size = [0.3, 0.3, 0.01] }]
"""

RULES = """\
# Pied à griffes
ContactType Claw = GenericAContact [{ Angle = 3.14159/2 }];   # a quarter turn
ContactType Pad  = GenericBContact { Angle = 30 deg };

SurfacePair Rubber * Ground -> Claw;
ObjectPair  Leg * Plate -> Pad;
"""


class Sticky(ContactModel):
    Force = parameter(10.0, "N")
    Angle = parameter(1.0, "rad")
    Across = parameter(float("nan"))


class Files:
    """A scene and its rules in a folder whose name has a space and an accent."""

    LEG, RULES, MODELS = LEG, RULES, {**BUILT_IN, "Sticky": Sticky}

    def __init__(self, folder):
        self.folder = folder / "mes scènes"
        self.folder.mkdir()
        self.scene, self.pcm = self.folder / "leg.toml", self.folder / "leg.pcm"

    def write(self, scene=LEG, rules=RULES):
        for path, content in ((self.scene, scene), (self.pcm, rules)):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.scene

    def open(self, scene=LEG, rules=RULES):
        return open_project(self.write(scene, rules), models=self.MODELS)

    def problems(self, scene=LEG, rules=RULES):
        with pytest.raises(InputError) as caught:
            self.open(scene, rules)
        return caught.value.problems
