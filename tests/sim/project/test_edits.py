import math
import re

import numpy as np
import pytest

from pcmlab.sim import InputError


@pytest.mark.parametrize(
    ("path", "before", "value", "after"),
    [
        ("Claw.Angle", 3.14159 / 2, "40 deg", math.radians(40)),
        ("pcm.pad.angle", math.pi / 6, np.float64(0.3), 0.3),
        ("world.step", 0.001, "1/2000", 0.0005),
        ("world.gravity", [0, 0, -9.81], "[0, sin(0), \u22121]", [0, 0, -1]),
        ("world.gravity.z", -9.81, -1, -1),
        ("world.driven_velocity", True, "off", False),
        ("world.friction_facets", 0, 8.0, 8),
        ("surfaces.Default.friction", 0.5, 0.1, 0.1),
        ("params.height", 0.5, 2, 2),
        ("params.lean", math.radians(5), "2*height", 1),
        ("bodies.Plate.motion.yoffset", 0.1, "-0.1", -0.1),
        ('bodies."Leg".position[2]', 0.02, 1, 1),
        ("bodies.Leg.velocity", [0, 0, 0], np.array([1, 2, 3]), [1, 2, 3]),
        ("bodies.Leg.force.0", 0, "2*t", "2*t"),
        ("bodies.Leg.lock", [], "x, ry", ["x", "ry"]),
        ("bodies.Leg.shapes.1.surface", "Default", "rubber", "Rubber"),
        ("bodies.Plate.mass", 0.9, 3, 3),
        ("bodies.Plate.rotation", {}, "{ rpy = [0, 0, 1] }", {"rpy": [0, 0, 1]}),
    ],
)
def test_a_value_that_is_set_reads_back_also_after_a_save(files, path, before, value, after):
    project = files.open()
    edited = project.with_value(path, value)
    assert project.get(path) == pytest.approx(before)
    assert edited.get(path) == edited.save().get(path) == after


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("Claw.Angle", "1,57", "decimal comma"),
        ("Claw.Angle", "1 }; ContactType X = NoContact {", "expected an operator"),
        ("Claw.Angle", -1, "negative"),
        ("Claw.Angle", math.nan, "finite"),
        ("Claw.Angle", [1], "expected a number"),
        ("Claw.Angel", 1, "did you mean 'Angle'"),
        ("Clow.Angle", 1, "did you mean 'Claw'"),
        ("Claw", 1, "as in Claw.Angle"),
        ("height", 1, "params.height"),
        ("world.step", 0, "above 0"),
        ("world.step", "0,5", "decimal comma"),
        ("world.step", None, "expected a number"),
        ("world..step", 1, "not a parameter path"),
        ("world.gravity.3", 1, "3 elements"),
        ("bodies.Lag.mass", 1, "did you mean 'Leg'"),
        ("bodies.Leg.motion.alpha", 1, "not set"),
        ("bodies.Leg", {"mass": 1}, "one by one"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(files, path, value, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        files.open().with_value(path, value)


def test_an_edit_rebuilds_only_what_it_touches(files):
    project = files.open()
    assert project.with_value("Claw.Angle", 1).scene is project.scene
    edited = project.with_value("params.height", 0.7)
    assert edited.scene.bodies[1].com == (0, 0, 0.7)
    assert edited.scene.bodies[0] is project.scene.bodies[0] and edited.rules is project.rules


def test_table_names_win_over_types_and_dots_are_quoted(files):
    project = files.open(rules='ContactType world = Sticky; ContactType "a.b" = Sticky { Force = 3 };')
    assert (project.get("world.step"), project.get("pcm.world.Force"), project.get('"a.b".Force')) == (0.001, 10, 3)
    assert {"pcm.world.Force", '"a.b".Force'} <= {each.path for each in project.tunables()}


def test_every_tunable_can_be_dragged_from_end_to_end(files):
    joint = "[joints.J]\ntype = 'slider'\nchild = 'Leg'\naxis = [0, 0, 1]\nservo = { kp = 50, kd = 'height' }\n"
    project = files.open(files.LEG + joint + "[bodies.V]\nmotion.type = 'vibration'")
    tunables = {each.path: each for each in project.tunables()}
    for path, each in tunables.items():
        assert each.low <= each.value == project.get(path) <= each.high and each.low < each.high
        for end in (each.low, each.high):
            assert project.with_value(path, end).get(path) == end
    assert {
        "Pad.Angle",
        "bodies.V.motion.rx.phase",
        "joints.J.servo.target",
        "world.driven_velocity",
    } <= tunables.keys()
    assert "joints.J.servo.kd" not in tunables  # it follows a parameter
    height = tunables["params.height"]
    assert (height.group, height.label, height.low, height.high, height.doc) == ("params", "height", 0, 1, "m")
    dragged = {each.path: each for each in project.with_value("joints.J.servo.kp", 140).tunables()}
    assert dragged["joints.J.servo.kp"].high == tunables["joints.J.servo.kp"].high


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda p: p.with_value("Pad.Angle", math.radians(42.5)), "30 deg", "42.5 deg"),
        (lambda p: p.with_value("Claw.Angle", 0.25), "3.14159/2", "0.25"),
        (lambda p: p.with_value("Claw.Angle", 1).with_value("Claw.Angle", 3.14159 / 2), "", ""),
        (lambda p: p.with_value("Pad.Angle", None), " { Angle = 30 deg }", ""),
        (lambda p: p.add_type("New one", "sticky"), "deg };\n", 'deg };\nContactType "New one" = Sticky;\n'),
        (lambda p: p.rename_type("Claw", '50% "a", ##'), "Claw", '"50% \\"a\\", ##"'),
        (
            lambda p: p.duplicate_type("Claw", "Toe"),
            "turn\n",
            "turn\nContactType Toe = GenericAContact { Angle = 3.14159/2 };\n",
        ),
        (lambda p: p.change_model("Pad", "NoContact"), "GenericBContact { Angle = 30 deg }", "NoContact"),
        (
            lambda p: p.change_model("Pad", "Sticky").with_value("Pad.Across", 2).with_value("Pad.Angle", None),
            "GenericBContact { Angle = 30 deg }",
            "Sticky { Across = 2 }",
        ),
        (
            lambda p: p.add_rule("object", "L*", "Floor", "NoContact"),
            "Pad;\n",
            'Pad;\nObjectPair "L*" * Floor -> NoContact;\n',
        ),
        (lambda p: p.change_rule(1, contact="Claw"), "-> Pad", "-> Claw"),
        (
            lambda p: p.change_rule(0, kind="object", left="Leg", right="Floor"),
            "SurfacePair Rubber * Ground",
            "ObjectPair Leg * Floor",
        ),
        (lambda p: p.remove_rule(0), "SurfacePair Rubber * Ground -> Claw;\n", ""),
    ],
)
def test_an_edit_to_the_rules_changes_only_its_own_text(files, edit, old, new):
    edit(files.open()).save()
    assert files.pcm.read_text(encoding="utf-8") == files.RULES.replace(old, new)


def test_deleting_a_type_takes_its_rules_and_leaves_the_comments(files):
    text = files.open().delete_type("Claw").texts.pcm
    lines = files.RULES.splitlines()
    assert text.splitlines() == [lines[0], "# a quarter turn", lines[2], "", lines[5]]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda p: p.add_type("claw"), "already"),
        (lambda p: p.add_type("a\nb"), "control character"),
        (lambda p: p.add_type("A", "Nope"), "unknown contact model"),
        (lambda p: p.rename_type("Claw", ""), "empty"),
        (lambda p: p.delete_type("DefaultContact"), "built in"),
        (lambda p: p.add_rule("surface", "Leg", "Ground", "Claw"), "unknown surface"),
        (lambda p: p.remove_rule(2), "no rule 2"),
        (lambda p: p.add_viewpoint("Leg", (0, 0, 0)), "already named"),
    ],
)
def test_a_bad_edit_of_types_or_rules_is_refused(files, edit, cause):
    with pytest.raises(InputError, match=cause):
        edit(files.open())


def test_a_scene_without_rules_gets_a_file_that_overwrites_nothing(files):
    project = files.open(files.LEG.replace('pcm = "leg.pcm"\n', ""))
    assert project.pcm_file is None
    saved = project.add_type("Toe").add_rule("surface", "Rubber", "Ground", "Toe").save()
    assert saved.scene is project.scene and not saved.modified
    assert files.scene.read_text(encoding="utf-8") == files.LEG.replace("leg.pcm", "leg-2.pcm")
    assert saved.pcm_file.read_text() == "ContactType Toe = GenericAContact;\nSurfacePair Rubber * Ground -> Toe;\n"
    assert files.pcm.read_text(encoding="utf-8") == files.RULES


def test_explain_says_which_rule_wins_and_why(files):
    project = files.open().add_rule("surface", "Default", "Rubber", "Claw")
    foot, shank = project.explain("Plate", "leg")
    assert (foot.surfaces, foot.match.rule.line, [rule.line for rule in foot.overridden]) == (
        ("Default", "Rubber"),
        6,
        [7],
    )
    assert "ObjectPair beats" in foot.reason and "Leg is ObjectA" in foot.reason
    assert not shank.overridden
    assert "No rule" in project.explain("Leg", "Floor")[1].reason
