"""An edit rebuilds only what it touches, and must give what a fresh reading of the edited text gives."""

import random

import pytest

from pcmlab.sim import InputError
from pcmlab.sim.project.project import open_project
from pcmlab.sim.scene.bundled import bundled_folder

SCENE = f"""
pcm = "leg.pcm"
restart_when = "Arm.z < height"
params = {{ height = 0.5, reach = "2*height", grip = 0.7 }}
surfaces = {{ Rubber = {{ friction = "grip" }}, Ground = {{}} }}
viewpoints.Top = {{ position = [0, 0, "reach"] }}

[bodies]
Floor = {{ fixed = true, shapes = [{{ type = "plane", surface = "Ground" }}] }}
Plate = {{ motion = {{ type = "vibration", preset = "sink" }}, shapes = [{{ type = "box", size = [1, 1, 0.1] }}] }}
Arm = {{ position = [0, 0, "height"], shapes = [{{ type = "sphere", radius = 0.1, surface = "Rubber" }}] }}
Hand = {{ position = [1, 0, 1], shapes = [{{ type = "sphere", radius = "grip" }}, {{ type = "sphere", radius = 1 }}] }}
Row = {{ shapes = [{{ type = "sphere", radius = 0.1 }}], copies = {{ grid = [2, 2], spacing = "reach" }} }}
Heap = {{ shapes = [{{ type = "box", size = [0.2, 0.1, 0.1] }}], copies = {{ scatter = 9, region = [9, 9] }} }}

[joints]
Elbow = {{ type = "hinge", parent = "Arm", child = "Hand", axis = [0, 1, 0], servo = {{ kp = 5 }} }}
Shoulder = {{ type = "ball", child = "Arm", anchor = [0, 0, "reach"] }}

[robots.Dog]
urdf = '{bundled_folder() / "quadruped.urdf"}'
servo = {{ kp = 50 }}
"""
RULES = """\
ContactType Claw = GenericAContact { Angle = 30
  deg };  # on two lines
ContactType Pad = Sticky;
SurfacePair Rubber * Ground -> Claw;
ObjectPair Row * Floor -> Pad;
"""
EDITS = {
    "params.height": [0.5, 0.8, "grip"],
    "params.grip": [0.1, 0.7, -1],
    "world.step": [0.001, 0.01],
    "world.gravity.z": [-1, "-10*height"],
    "surfaces.Rubber.friction": [0.2, "grip"],
    "surfaces.Default.restitution": [0, 0.5],
    "surfaces": [{"Rubber": {}, "Ground": {}, "Ice": {}}, {"Rubber": {}, "Ground": {}}, {"Ground": {}}],
    "viewpoints.Top.heading": [10, "height"],
    "restart_when": ["t > reach", '"Row.4".z < 0'],
    "bodies.Arm.position.x": [0, 2, "reach"],
    "bodies.Arm.mass": [1, "grip"],
    "bodies.Arm.fixed": [True, False],
    "bodies.Arm.velocity.x": [0, 1],
    "bodies.Hand.position.z": [1, 3],
    "bodies.Hand.inertia": [[1, 1, 1], [1, 1, 5]],
    "bodies.Hand.shapes.1.radius": [1, 2],
    "bodies.Hand.shapes.0.surface": ["Ice", "Rubber"],
    "bodies.Heap.shapes.0.collide": [True, False],
    "bodies.Heap.mass": [1, 2],
    "bodies.Heap.copies.scatter": [3, 9],
    "bodies.Row.copies.grid.0": [2, 3],
    "bodies.Row.position.y": [0, 1],
    "bodies.Plate.motion.frequency": [20, 200],
    "bodies.Plate.motion.x.amplitude": [0, 0.001],
    "joints.Elbow.servo.kp": [5, "reach"],
    "joints.Elbow.parent": ["Arm", "Floor", "Row.5", "Hand"],
    "joints.Elbow.anchor.y": [0.5],
    "robots.Dog.position.z": [0.3, "height"],
    "robots.Dog.fixed": [True, False],
    "robots.Dog.servo.kp": [50, 60],
    "Claw.Angle": [0.5, "40 deg", None, 4, 0.5235987755982988],
    "Pad.Force": [10, 3, None],
    "Pad.Across": [1, float("nan")],
}


def everything(project):
    def value(path):
        try:
            return repr(project.get(path))
        except InputError as error:
            return str(error)

    lines = [each.line for each in (*project.rules.types, *project.rules.rules)]
    rules = repr([(each.name, each.values) for each in project.rules.types]), project.rules.rules, lines
    warnings = sorted(warning.cause for warning in project.warnings)
    return project.scene, rules, project.restart_when, project.files, warnings, [value(path) for path in EDITS]


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_equals_a_fresh_reading_of_the_edited_text(files, seed):
    project, draw, made = files.open(SCENE, RULES), random.Random(seed), 0
    for _ in range(60):
        paths = draw.sample(list(EDITS), draw.choice([1, 1, 3]))
        try:
            project = project.with_values({path: draw.choice(EDITS[path]) for path in paths})
        except InputError:
            continue
        made += 1
        assert everything(project) == everything(open_project(files.scene, None, files.MODELS, project.texts)), paths
    assert made > 30


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"bodies.Heap.shapes.0.collide": False}, "needs a `mass`"),
        ({"bodies.Arm.fixed": True}, "Shoulder"),
        ({"bodies.Floor.fixed": False}, "a plane needs"),
        ({"params.grip": -1}, "surfaces.Rubber.friction"),
        ({"surfaces": {"Ground": {}}}, "unknown surface 'Rubber'"),
        ({"bodies.Heap.copies.scatter": 20_000}, "more bodies than the limit"),
    ],
)
def test_an_edit_is_checked_against_the_tables_that_it_does_not_touch(files, changes, cause):
    with pytest.raises(InputError, match=cause):
        files.open(SCENE, RULES).with_values(changes)


def objects(project):
    scene = project.scene
    found = {name: getattr(scene, name) for name in ("world", "surfaces", "bodies", "joints", "robots")}
    found |= {each.name: each for each in (*scene.bodies, *scene.joints, *scene.surfaces, *project.rules.types)}
    for body in scene.bodies:
        found |= {(body.name, "shapes"): body.shapes} | {(body.name, i): shape for i, shape in enumerate(body.shapes)}
    return found | {"scene": scene, "rules": project.rules}


@pytest.mark.parametrize("path", [path for path in EDITS if path not in ("restart_when", "Claw.Angle")])
def test_what_an_edit_leaves_equal_is_the_same_object(files, path):
    project = files.open(SCENE, RULES)
    for value in EDITS[path]:
        try:
            edited = project.with_value(path, value)
        except InputError:
            continue
        before, after = objects(project), objects(edited)
        remade = [name for name in before if before[name] == after.get(name) and before[name] is not after[name]]
        assert not remade
        project = edited
