import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pcmlab.sim import InputError
from pcmlab.sim.base import limits
from pcmlab.sim.expressions.parser import value_at, work_out
from pcmlab.sim.expressions.quantity import parse_quantity
from pcmlab.sim.project.project import open_project
from pcmlab.sim.scene.bundled import bundled_scenes
from pcmlab.sim.scene.description import Shaker, Wave

BALL = 'shapes = [{ type = "sphere", radius = 0.1 }]\n'


def turn(quaternion):
    return Rotation.from_quat(np.roll(quaternion, -1))


def test_a_scene_reads_as_written(files):
    scene = files.open().scene
    floor, leg, plate = scene.bodies
    assert scene.title == "Jambe élancée"
    assert [(each.name, each.friction) for each in scene.surfaces] == [
        ("Default", 0.5),
        ("Rubber", 0.9),
        ("Ground", 0.5),
    ]
    assert (floor.fixed, leg.free, plate.motion) == (True, True, Shaker(0.004, 40 * math.pi, 0.1))
    assert (leg.position, leg.mass, leg.com) == ((0, -0.25, 0.02), 1, (0, 0, 0.5))
    assert turn(leg.quaternion).as_rotvec(degrees=True) == pytest.approx([5, 0, 0])
    assert leg.shapes[1].color == (0xD9 / 255, 0x77 / 255, 0x42 / 255, 1)


def test_each_way_to_write_a_rotation_or_a_rod_gives_its_pose(files):
    [body] = files.open("""
        [bodies.A]
        rotation = { rpy = [0.1, 0.2, 0.3] }
        shapes = [
          { type = "capsule", radius = 0.1, from = [1, 2, 3], to = [3, 1, 1], rotation.quaternion = [2, 0, 0, 0] },
          { type = "Cylinder", radius = 0.1, from = [0, 0, 1], to = [0, 0, -1], color = "teal", pattern = "brick" },
        ]""").scene.bodies
    assert turn(body.quaternion).approx_equal(Rotation.from_euler("xyz", [0.1, 0.2, 0.3]))
    for shape, end in zip(body.shapes, ([3, 1, 1], [0, 0, -1]), strict=True):
        assert shape.position + turn(shape.quaternion).apply([0, 0, shape.length / 2]) == pytest.approx(end)
    assert (body.shapes[1].color, body.shapes[1].pattern) == ((0, 128 / 255, 128 / 255, 1), "brick")


def test_motions_joints_and_viewpoints_read_as_written(files):
    project = files.open(f"""
        restart_when = "t > 2*gain"
        [params]
        gain = "half * 2"
        half = 1.5
        [bodies.Cart]
        motion = {{ type = "path", x = "gain*t^2" }}
        [bodies.Table]
        motion = {{ type = "vibration", rz = {{ amplitude = "1 deg", frequency = 20 }} }}
        [bodies.Arm]
        position = [0, 0, 1]
        force = [0, "t", 1]
        {BALL}
        [joints.Hip]
        type = "hinge"
        parent = "cart"
        child = "Arm"
        axis = [0, 2, 0]
        servo = {{ target = "sin(t)", kp = "gain" }}
        [viewpoints.Side]
        heading = "90 deg"
        [viewpoints.Back]
        heading = "2*90"
        [camera]
        messages = ["speed(2)"]
        pitch = -20
        """)
    scene = project.scene
    (cart, table, arm), [hip] = scene.bodies, scene.joints
    assert value_at(cart.motion.offsets[0], 2) == 12
    assert table.motion.waves == (Wave(),) * 5 + (Wave(math.radians(1), 20),)
    assert [value_at(part, 5) for part in arm.force] == [0, 5, 1]
    assert (hip.parent, hip.anchor, hip.axis, hip.drive.kp, hip.drive.max_force) == (
        "Cart",
        (0, 0, 1),
        (0, 1, 0),
        3,
        math.inf,
    )
    assert [view.heading for view in scene.viewpoints] == [90, 180]
    assert (scene.camera_messages, scene.camera_pitch, scene.camera_yaw) == (("speed(2)",), -20, None)
    steps = parse_quantity(project.restart_when)
    assert [work_out(steps, (project.params | {"t": time}).get) for time in (5.9, 6.1)] == [False, True]


SHAPE = "[bodies.A]\nshapes = [\n  { type = 'sphere', radius = 1 },\n  %s,\n]"
JOINT = f"[bodies.A]\n{BALL}[joints.J]\ntype = 'hinge'\nchild = 'A'\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n[wrld]", 2, "did you mean 'world'"),
        ("[world]\n\nstep = 0", 3, "world.step: must be above 0"),
        ("[world]\nstep = nan", 2, "finite"),
        ("[world]\nstep = true", 2, "expected a number"),
        ("[world]\nstep = 0,001", 2, "decimal comma"),
        ("[world]\nstep = '0,001'", 2, "decimal comma"),
        ("[world]\nstep = .001", 2, "digit on each side"),
        ("[world]\nstep = 1/1000", 2, "double quotes"),
        ("[world]\ngravity = [0, 0, -9,81]", 2, "decimal comma"),
        ("[world]\ngravity = [\n0,\n'1/0',\n0]", 4, "division by zero"),
        ("[world]\nstep = 1\nstep = 2", 3, "given twice"),
        ("world.friction_facets = 2", 1, "3 to 256"),
        ("world.friction_facets = 3.5", 1, "whole"),
        ("[surfaces.A]\nrestitution = 1.5", 2, "at most 1"),
        ("[params]\na = 'b'\nb = 'a + 1'\nc = 'a'\n[world]\nstep = 'c'", 2, "depends on itself"),
        ("[params]\nt = 1", 2, "already has a meaning"),
        ("[params]\nstride = 1\n[world]\nstep = 'strid'", 4, "did you mean 'stride'"),
        ("[params]\na = { value = 'x' }", 2, "unknown name"),
        ("restart_when = 'B.z < 0'", 1, "unknown body"),
        ("pcm = 'gone.pcm'", 1, "gone.pcm: there is no such file"),
        ("[[bodies]]", 1, "[bodies.NAME]"),
        ("bodies.A = 3", 1, "expected a table"),
        ("[bodies.A]", 1, "needs a `mass`"),
        (f"[bodies.A]\n{BALL}mass = 0", 3, "above 0"),
        (f"[bodies.A]\n{BALL}inertia = [1, 1, 1, 2, 0, 0]", 3, "principal moment"),
        (f"[bodies.A]\n{BALL}position = [0, 0, 't']", 3, "time t"),
        (f"[bodies.A]\n{BALL}lock = ['x', 'rzz']", 3, "did you mean 'rz'"),
        (f"[bodies.A]\n{BALL}rotation.quaternion = [0, 0, 0, 0]", 3, "cannot be zero"),
        (f"[bodies.A]\n{BALL}rotation = {{ axis = [0, 0, 0], angle = 1 }}", 3, "cannot be zero"),
        (f"[bodies.A]\n{BALL}rotation = {{ angle = 1 }}", 3, "both axis and angle"),
        (f"[bodies.A]\n{BALL}fixed = true\nmotion.type = 'path'", 4, "fixed and have a motion"),
        (f"[bodies.A]\n{BALL}copies = {{ grid = [999, 999], spacing = 1 }}", 3, "limit"),
        (f"[bodies.A]\n{BALL}copies = {{ scatter = 99, region = [1, 1] }}", 3, "found room"),
        (SHAPE % "{ type = 'plane' }", 4, "fixed or driven"),
        (SHAPE % "{ type = 'box', size = [1, -1, 1] }", 4, "above 0"),
        (SHAPE % "{ type = 'box' }", 4, "needs the key 'size'"),
        (SHAPE % "{ type = 'sphere', radios = 1 }", 4, "did you mean 'radius'"),
        (SHAPE % "{ type = 'sfere' }", 4, "did you mean 'sphere'"),
        (SHAPE % "{ type = 'sphere', radius = 1, surface = 'Ice' }", 4, "unknown surface"),
        (SHAPE % "{ type = 'sphere', radius = 1, color = '#12345' }", 4, "colour"),
        (SHAPE % "{ type = 'capsule', radius = 1 }", 4, "`length`"),
        (SHAPE % "{ type = 'hull', points = [[0,0,0], [1,0,0], [0,1,0], [1,1,0]] }", 4, "one plane"),
        (SHAPE % "{ type = 'mesh', file = 'gone.stl' }", 4, "gone.stl is missing"),
        (
            "[[bodies.A.shapes]]\ntype = 'sphere'\nradius = 1\n[[bodies.A.shapes]]\ntype = 'sphere'\nradius = 0",
            6,
            "above 0",
        ),
        (JOINT.replace("hinge", "hinje"), 4, "did you mean 'hinge'"),
        (JOINT + "axis = [0, 0, 0]", 6, "cannot be zero"),
        (JOINT + "axis = [0, 0, 1]\nparent = 'B'", 7, "unknown body 'B'"),
        (JOINT + "axis = [0, 0, 1]\nparent = 'A'", 5, "itself"),
        (JOINT + "axis = [0, 0, 1]\nrange = [1, -1]", 7, "lower limit"),
        (JOINT + "axis = [0, 0, 1]\nservo.kp = 1\nmotor.speed = 1", 8, "not both"),
        ("\na = " + "[" * 5000, 2, "too deeply"),
        ("\na" + ".a" * 50_000 + " = 1", 2, "limit"),
        ("\na = " + "9" * 5000, 2, "too many digits"),
        ("a = [" + "1," * limits.TOML_MARKS + "]", 1, "too many values"),
        ("world.step = " + "9" * 400, 1, "limit"),
        ("".join(f"[bodies.B{n}]\n" for n in range(limits.BODIES + 1)), limits.BODIES + 1, "limit"),
        ("[bodies]\n" + "B = { shapes = [] }\n" * (limits.BODIES + 1), limits.BODIES + 2, "more bodies"),
        ("[params]\n" + "p = 1\n" * (limits.BODIES + 1), limits.BODIES + 2, "more params"),
        ("\na = [" + "{ b = 1 }, " * (limits.LIST_LENGTH + 1) + "]", 2, "list is longer"),
        ("[joints.J]\n" * (limits.JOINTS + 1), limits.JOINTS + 1, "more joints"),
        ("\na = [" + "1," * (limits.LIST_LENGTH + 1) + "]", 2, "list is longer"),
        ("\na = [" + "[1, 2, 3], " * (limits.LIST_LENGTH + 1) + "]", 2, "list is longer"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_an_impossible_scene_is_refused(files, text, line, cause):
    [problem] = files.problems(text)
    assert (problem.file, problem.line) == (str(files.scene), line)
    assert cause in problem.cause


def test_every_problem_is_listed_in_order(files):
    problems = files.problems(JOINT.replace("'A'", "'B'").replace("0.1", "-1") + "axis = [1]\n[world]\nstpe = 1")
    assert [each.line for each in problems] == [2, 5, 6, 8]


def test_a_body_without_mass_may_be_welded_to_one_with(files):
    scene = files.open(f"[bodies.A]\n{BALL}[bodies.Tip]\n[joints.J]\ntype = 'fixed'\nparent = 'A'\nchild = 'Tip'").scene
    assert scene.bodies[1].mass == 0


def test_a_grid_is_centred_and_stacks_upward(files):
    text = f"pcm = 'leg.pcm'\n[bodies.P]\nposition = [1, 0, 5]\n{BALL}copies = {{ grid = [3, 1, 2], spacing = 2 }}"
    project = files.open(text, "ObjectPair P * P -> NoContact;")
    assert [(body.name, body.position) for body in project.scene.bodies] == [
        (f"P.{index}", (x, 0, z)) for index, (z, x) in enumerate(itertools.product((5, 7), (-1, 1, 3)))
    ]
    assert project.rules.match("P.0", "Default", "P.5", "Default").rule
    assert len(project.with_value("bodies.P.copies.grid.y", 2).rules.rules[0].left) == 12


def test_scattered_copies_repeat_and_keep_clear_of_all_free_bodies(files):
    scatter = "copies = { scatter = 60, region = [4, 4], turn = true, gap = 0.01 }\n"
    text = f"[bodies.A]\n{BALL}{scatter}[bodies.B]\n{BALL}{scatter}[bodies.C]\n{BALL}"
    project = files.open(text)
    places = np.array([body.position for body in project.scene.bodies])
    assert len(places) == 121 and np.abs(places).max() <= 2 and not places[:, 2].any()
    assert min(math.dist(a, b) for a, b in itertools.combinations(places, 2)) >= 0.21
    assert len({body.quaternion for body in project.scene.bodies}) == 121
    assert files.open(text).scene == project.scene != project.with_value("bodies.A.copies.seed", 1).scene


@pytest.mark.parametrize("name", bundled_scenes())
def test_bundled_scenes_open_by_name(name):
    assert open_project(name).scene_file == bundled_scenes()[name]


def test_a_missing_scene_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file or bundled scene"):
        open_project(tmp_path / "gone.toml")


def test_an_ordinary_scene_imports_nothing_heavy(files):
    code = "import sys, pcmlab.sim.project.project as p; p.open_project(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, files.write()], text=True).split()
    assert not {"scipy", "trimesh", "tomlkit", "PIL"} & set(modules)
