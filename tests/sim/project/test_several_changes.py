import pytest

from pcmlab.sim import InputError
from pcmlab.sim.models import ContactModel, parameter
from pcmlab.sim.project.project import open_project


@pytest.mark.parametrize(
    "changes",
    [
        {"Claw.Angle": 0.5, "surfaces.Rubber.friction": 0.1, "world.gravity.z": -1, "world.gravity.x": 2},
        {"params.height": 0.7, "bodies.Leg.com.x": 0.01, "Pad.Angle": "10 deg", "pad.angle": 0.25},
        {"bodies.Plate.shapes.0.position": [0, 0, 1], "bodies.Plate.com.x": 0.1},
        {"bodies.Plate.shapes": [{"type": "sphere", "radius": 1}] * 2, "bodies.Plate.shapes.1.radius": 2},
        {"bodies.Leg.shapes.1.type": "cylinder", "bodies.Leg.shapes.1.length": 1},
        {"bodies.Plate.motion": {"type": "vibration", "preset": "sink"}, "bodies.Plate.motion.x.phase": 1},
        {},
    ],
)
def test_several_changes_give_what_they_give_one_by_one(files, changes):
    project = one_by_one = files.open()
    for path, value in changes.items():
        one_by_one = one_by_one.with_value(path, value)
    together = project.with_values(changes)
    assert (together.scene, together.rules, together.texts) == (one_by_one.scene, one_by_one.rules, one_by_one.texts)


def test_scene_keys_that_are_only_valid_together(files):
    project, changes = files.open(), {"bodies.Leg.rotation.axis": [0, 0, 0], "bodies.Leg.rotation.axis.y": 1}
    assert project.with_values(changes).get("bodies.Leg.rotation.axis") == [0, 1, 0]
    changes = {"bodies.Leg.copies.grid": [2, 1], "bodies.Leg.copies.spacing": 0.5}
    for path, value in changes.items():
        with pytest.raises(InputError, match="grid"):
            project.with_value(path, value)
    edited = project.with_values(changes)
    assert [body.position[0] for body in edited.scene.bodies[1:3]] == [-0.25, 0.25]
    assert edited.rules.rules[1].left == {"Leg.0", "Leg.1"}


def test_a_models_values_that_are_only_valid_together(files):
    class Band(ContactModel):
        Low, High = parameter(1.0), parameter(2.0)

        @classmethod
        def check(cls, values):
            if values["Low"] > values["High"]:
                raise InputError("Low is above High")

    project = open_project(files.write(rules="ContactType B = Band;"), models={"Band": Band})
    with pytest.raises(InputError, match="B: Low is above High"):
        project.with_value("B.Low", 5)
    assert project.with_values({"B.Low": 5, "B.High": 6}).texts.pcm == "ContactType B = Band { Low = 5, High = 6 };"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"world.step": 0.01, "Claw.Angle": -1}, "negative"),
        ({"Claw.Angle": 1, "world.step": -1}, "above 0"),
        ({"bodies.Leg.shapes": 3, "bodies.Leg.shapes.0.radius": 1}, "expected a list"),
        ({"bodies.Leg.position": [1], "bodies.Leg.position.z": 1}, "expected 3 numbers"),
        ({"bodies.Leg.rotation": "1", "bodies.Leg.rotation.angle": 1}, "expected a table"),
        ({3: 1}, "path is text"),
    ],
)
def test_one_bad_change_refuses_them_all(files, changes, cause):
    with pytest.raises(InputError, match=cause):
        files.open().with_values(changes)
