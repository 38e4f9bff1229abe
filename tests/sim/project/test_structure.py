"""Adding, removing and renaming named tables: what follows, what is refused, and what a save then writes."""

import tomllib

import pytest

from pcmlab.sim import InputError, load
from pcmlab.sim.project.project import open_project
from pcmlab.sim.project.structure import NAMED
from pcmlab.sim.scene.bundled import bundled_scenes
from pcmlab.sim.scene.toml.writing import path_text

SCENE = """\
pcm = "s.pcm"
restart_when = "leg.z.min < -h or Hip.value > 3"  # fallen

[params]
h = 1  # height

[surfaces]
Ice = { friction = 0.1 }  # slippery

# The ground
[bodies.Floor]
fixed = true
shapes = [{ type = "plane", surface = "ice" }]

[bodies.Leg]  # the leg
position = [0, 0, "2*h + hypot(h, 0)"]
[[bodies.Leg.shapes]]
type = "sphere"  # round
radius = 0.1

[bodies.Leg2]
position = [1, 0, 1]  # aside
shapes = [{ type = "sphere", radius = 0.1 }]

[joints.Hip]
type = "hinge"
child = "Leg"
axis = [0, 1, 0]

[joints.Knee]
type = "ball"
parent = "Leg"
child = "Leg2"

[camera]
messages = [
  "speed(2)",  # brisk
  "when(drop, grab(Leg2 move))",
  "grab Leg follow",
]
"""
RULES = """\
ContactType Claw = GenericAContact;  # sticks
ObjectPair "Leg*" * Floor -> Claw;
ObjectPair Leg2 * Floor -> DefaultContact;
SurfacePair Ice * Default -> Claw;
"""
BALL = {"position": [0, 2, 5], "shapes": [{"type": "sphere", "radius": 0.1}]}


@pytest.fixture(params=["\n", "\r\n"])
def sim(tmp_path, request):
    (tmp_path / "s.toml").write_text(SCENE, newline=request.param)
    (tmp_path / "s.pcm").write_text(RULES, newline=request.param)
    return load(tmp_path / "s.toml")


def saved(sim):
    sim.save()
    again = open_project(sim.project.scene_file)
    assert (again.scene, again.rules) == (sim.project.scene, sim.project.rules)
    return sim.project.scene_file.read_text(), sim.project.pcm_file.read_text()


def test_a_new_body_falls_and_is_saved_after_the_other_bodies(sim):
    sim.run(0.01)
    sim.add("bodies.Ball", BALL)
    assert sim.time == 0
    sim.run(0.1)
    assert sim.body("Ball").position[2] == pytest.approx(5 - 9.81 * 0.1**2 / 2)
    table = '[bodies.Ball]\nposition = [0, 2, 5]\nshapes = [{type = "sphere", radius = 0.1}]\n\n'
    assert saved(sim) == (SCENE.replace("[joints.Hip]", table + "[joints.Hip]"), RULES)
    sim.remove("bodies.Ball")
    assert saved(sim) == (SCENE, RULES)


def test_a_removal_takes_only_what_needs_the_body(sim):
    handle = sim.body("Leg2")
    sim.remove("bodies.Leg2")
    with pytest.raises(InputError):
        _ = handle.position
    blocks = [block for block in SCENE.split("\n\n") if not block.startswith(("[bodies.Leg2]", "[joints.Knee]"))]
    scene = "\n\n".join(blocks).replace('  "when(drop, grab(Leg2 move))",\n', "")
    assert saved(sim) == (scene, RULES.replace("ObjectPair Leg2 * Floor -> DefaultContact;\n", ""))


def test_a_rename_reaches_everything_and_changes_nothing_else(sim):
    leg, hip, before = sim.body("Leg"), sim.joint("Hip"), sim.snapshot()
    sim.rename("bodies.Leg", "left shin")
    sim.rename("joints.Hip", "Pivot")
    sim.rename("params.h", "tall")
    sim.rename("surfaces.Ice", "Glass")
    assert leg is sim.body("left shin") and hip is sim.joint("Pivot") and leg.position[2] == 3
    scene = SCENE
    for old, new in {
        "leg.z.min < -h or Hip": "'left shin'.z.min < -tall or Pivot",
        "h = 1": "tall = 1",
        "2*h + hypot(h,": "2*tall + hypot(tall,",
        "Ice =": "Glass =",
        '"ice"': '"Glass"',
        "bodies.Leg]": 'bodies."left shin"]',
        "bodies.Leg.": 'bodies."left shin".',
        '= "Leg"': '= "left shin"',
        "joints.Hip": "joints.Pivot",
        "grab Leg ": 'grab \\"left shin\\" ',
    }.items():
        scene = scene.replace(old, new)
    rules = RULES.replace("Ice", "Glass").replace(
        "ObjectPair Leg2", 'ObjectPair "left shin" * Floor -> Claw;\nObjectPair Leg2'
    )
    assert saved(sim) == (scene, rules)
    sim.restore(before)
    assert leg.name == "Leg" and leg.position[2] == 3


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda sim: sim.add("bodies.leg", BALL), "already in use"),
        (lambda sim: sim.add("bodies.Ball", {"colour": 1}), "unknown key"),
        (lambda sim: sim.add("bodies.Ball", 3), "expected a table"),
        (lambda sim: sim.add("world.step", 1), "unknown table"),
        (lambda sim: sim.add("Ball", BALL), "a table and a name"),
        (lambda sim: sim.remove("bodies.Leg"), "restart_when uses"),
        (lambda sim: sim.remove("surfaces.Ice"), "still needed"),
        (lambda sim: sim.remove("bodies.Lag"), "did you mean"),
        (lambda sim: sim.rename("bodies.Leg", "Floor"), "already in use"),
        (lambda sim: sim.rename("bodies.Leg", " "), "cannot be empty"),
        (lambda sim: sim.rename("params.h", "pi"), "already has a meaning"),
    ],
)
def test_a_refused_edit_says_why_and_changes_nothing(sim, edit, cause):
    sim.step(2)
    project = sim.project
    with pytest.raises(InputError, match=cause):
        edit(sim)
    assert sim.project is project and sim.steps == 2


@pytest.mark.parametrize("name", ["climber", "quadruped", "shaker-field", "topple", "incline"])
def test_renaming_everything_in_a_bundled_scene_and_back_restores_it(name):
    project = first = open_project(bundled_scenes()[name])
    tables = [(table, name) for table in NAMED for name in project.slot((table,)).raw or () if name != "Default"]
    for table, name in tables:
        project = project.rename(path_text((table, name)), f"x{name}")
    assert tomllib.loads(project.texts.scene) == project.slot(()).raw
    assert [rule.type for rule in project.rules.rules][:1] == [rule.type for rule in first.rules.rules][:1]
    for table, name in tables:
        project = project.rename(path_text((table, f"x{name}")), name)
    assert project.texts.scene == first.texts.scene


def test_dotted_keys_and_mixed_tables_read_back_in_order(tmp_path):
    file = tmp_path / "odd.toml"
    file.write_text("bodies.B = { mass = 2, rotation.axis = [0, 0, 1], rotation.angle = 1 }\n[bodies.C]\nmass = 3")
    project = open_project(file).add({"bodies.D": {"mass": 1}})
    project = project.with_written({("bodies", "B", "rotation"): {"rpy": [1, 0, 0]}})
    assert open_project(project.save().scene_file).scene == project.scene


def test_a_run_goes_on_through_a_rename_as_if_nothing_had_happened():
    sim, twin = load("climber"), load("climber")
    for each in (sim, twin):
        each.read("Body.z.max")
        each.run(0.3)
        each.set("Foot.Angle", "95 deg")
        each.run(0.3)
    claw = sim.events[0].a
    sim.rename("bodies.Body", "Trunk")
    sim.rename(f"bodies.{claw}", "Hook")
    sim.rename("surfaces.Brick", "Stone")
    for each in (sim, twin):
        each.run(0.6)
    assert (sim.view.positions == twin.view.positions).all() and sim.events[0].a == "Hook"
    for ours, theirs in (("Trunk.z.max", "Body.z.max"), ("Trunk.z.change", "Body.z.change"), ("attaches", "attaches")):
        assert sim.read(ours) == twin.read(theirs)


def test_a_cable_follows_its_body_and_its_own_rename_and_goes_with_the_body(sim):
    sim.add("bodies.Ball", BALL)
    sim.add("cables.Line", {"type": "rope", "path": [{"point": [0, 2, 6]}, {"body": "Ball"}]})
    sim.set("restart_when", "Line.tension > 1e6")
    line = sim.cable("Line")
    sim.run(0.05)
    sim.rename("bodies.Ball", "Bob")
    sim.rename("cables.Line", "Cord")
    sim.run(0.05)
    assert line.tension == pytest.approx(9.81 * sim.body("Bob").mass) and sim.time == pytest.approx(0.1)
    assert 'restart_when = "Cord.tension > 1e6"' in saved(sim)[0]
    sim.set("restart_when", "t > 1")
    sim.remove("bodies.Bob")
    with pytest.raises(InputError):
        _ = line.tension
