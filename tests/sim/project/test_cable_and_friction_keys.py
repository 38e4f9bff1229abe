"""Cables, drag, the kinds of friction and the fittings of joints and robots: editing, sliders and bad values."""

import csv
import shutil
from pathlib import Path

import pytest
from pytest import approx
from support.building import ball, write
from support.commands import exit_status

from pcmlab.sim import InputError, load
from pcmlab.sim.base import limits
from pcmlab.sim.history.history import History
from pcmlab.sim.project.project import open_project
from pcmlab.sim.project.tuning import with_tuned
from pcmlab.sim.sweep.grid import check_axes, parse_axis

FORMATS = Path(__file__).parents[2] / "formats"
SCENE = FORMATS / "cables.toml"
EDITS = {  # a new value for each key, and a quantity that it changes
    "cables.Line.length": (3.5, "Light.vz"),
    "cables.Coil.stiffness": (200, "Bob.vz"),
    "cables.Coil.damping": (1, "Bob.vz"),
    "bodies.Feather.drag.0": (5, "Feather.vz"),
    "bodies.Hail.drag.1": (5, "Hail.vz"),
    "surfaces.Rubber.static_friction": (0.45, "Block.vx"),
    "surfaces.Rubber.rolling_friction": (0.004, "Ball.vx"),
    "surfaces.Rubber.spinning_friction": (0.002, "Top.wz"),
    "Grippy.MuStatic": (0.5, "Ruled.vx"),
    "joints.Rail.friction": (1, "Rail.speed"),
    "joints.Rail.armature": (5, "Rail.speed"),
    "joints.Sprung.rest": (-0.1, "Sprung.speed"),
    "joints.Axle.max_speed": (1, "Axle.speed"),
    "robots.Stiff.joints.j.friction": (0.1, "Stiff.j.speed"),
    "robots.Stiff.links.arm.mass": (5, "Stiff.j.speed"),
    "robots.Arm.joints.wrist.rest": (0.9, "Arm.wrist.speed"),
}


@pytest.fixture(scope="module")
def running():
    sim = load(SCENE)
    sim.step(20)
    return sim


@pytest.mark.parametrize("path", EDITS)
def test_an_edit_acts_at_once_and_is_rewound_exactly(running, path):
    (value, quantity), sim, untouched = EDITS[path], running.copy(), running.copy()
    history, before = History(sim), sim.get(path)
    history.step(10)
    sim.set(path, value)
    history.step(20)
    untouched.step(30)
    reached = sim.read(quantity), sim.read("Coil.tension")
    assert sim.steps == 50 and abs(reached[0] - untouched.read(quantity)) > 1e-3
    history.seek(25)
    assert sim.get(path) == before
    history.seek(50)
    assert (sim.get(path), sim.read(quantity), sim.read("Coil.tension")) == (value, *reached)


def test_every_edit_is_saved(tmp_path):
    for name in ("cables.toml", "cables.pcm", "arm.urdf", "joint-friction.urdf"):
        shutil.copy(FORMATS / name, tmp_path)
    values = {path: value for path, (value, _) in EDITS.items()} | {'robots.Arm.joints."s*".kd': 3}
    edited = open_project(tmp_path / "cables.toml").with_values(values)
    edited.save()
    saved = open_project(tmp_path / "cables.toml")
    assert saved.scene == edited.scene and {path: saved.get(path) for path in values} == values


def test_a_sweep_varies_them(tmp_path):
    varied = {path: (value, open_project(SCENE).get(path)) for path, (value, _) in EDITS.items()}
    for path, values in varied.items():
        check_axes([parse_axis(f"{path}={values[0]},{values[1]}")], open_project(SCENE))
    flags = "--vary", "joints.Rail.friction=1,4", "--vary", "robots.Stiff.links.arm.mass=1,3", "--jobs", 1
    measures = "--measure", "Rail.speed", "--measure", "Line.tension.mean", "--measure", "Stiff.j.speed"
    assert exit_status("sweep", SCENE, "--time", 0.01, *flags, *measures, "--csv", tmp_path / "out.csv") == 0
    rows = [*csv.DictReader((tmp_path / "out.csv").read_text().splitlines())]
    assert len(rows) == 4
    for row in rows:
        friction, mass = float(row["joints.Rail.friction"]), float(row["robots.Stiff.links.arm.mass"])
        turning = max(mass * 10 * 0.1 - 2, 0) / (mass * (0.1**2 + 1e-4))
        expected = -(10 - friction) / 3 * 0.01, 40 / 3, turning * 0.01
        assert [float(row[name]) for name in measures[1::2]] == approx(expected, rel=1e-4, abs=1e-9)


def test_the_keys_that_a_file_gives_have_sliders_whose_ends_are_valid():
    project = open_project(SCENE)
    sliders = {each.path: each for each in project.tunables()}
    assert {path for path in EDITS if "Stiff" not in path} <= sliders.keys()
    assert not sliders.keys() & {"joints.Sprung.friction", "cables.Line.stiffness", "cables.Line.damping"}
    assert [path for path in sliders if "Hail" in path] == ["bodies.Hail.drag.0", "bodies.Hail.drag.1"]
    for path, slider in sliders.items():
        for end in (slider.low, slider.high) if not path.startswith("world") else ():
            assert with_tuned(project, path, end).get(path) == end


@pytest.mark.parametrize(
    "paths", [("surfaces.Rubber.friction", "surfaces.Rubber.static_friction"), ("Grippy.Mu", "Grippy.MuStatic")]
)
def test_the_sliders_of_sliding_and_static_friction_push_each_other(paths):
    project = open_project(SCENE)
    sliding, static = map(project.get, paths)
    for moved, value, after in ((0, 0.1, [0.1, static]), (0, 1, [1, 1]), (1, 1, [sliding, 1]), (1, 0.1, [0.1, 0.1])):
        assert [*map(with_tuned(project, paths[moved], value).get, paths)] == after


def test_an_unset_static_friction_follows_friction_and_is_not_written():
    project = with_tuned(open_project(write({"Bob": ball(0.1, [0, 0, 1])})), "surfaces.Default.friction", 1.2)
    assert project.get("surfaces.Default.static_friction") == 1.2 and "static" not in project.texts[0]


BOB = "[bodies.Bob]\nmass = 1\n"
LINE = BOB + "[cables.Line]\npath = [{ point = [0, 0, 1] }, { body = 'Bob' }]\n"
HINGE = BOB + "[joints.Hip]\ntype = 'hinge'\nchild = 'Bob'\naxis = [0, 0, 1]\n"
POINTS = "{ body = 'Bob' }, " * (limits.PATH_POINTS + 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LINE + "type = 'chain'", "rope, rod, spring"),
        (LINE + "length = 0", "above 0"),
        (LINE + "stiffness = -5", "above 0"),
        (LINE + "damping = nan", "finite"),
        (BOB + "[cables.Line]", "needs the key 'path'"),
        (BOB + "[cables]\nLine = { type = 'spring', path = [{}, { body = 'Bob' }] }", "needs a `stiffness`"),
        (BOB + "[cables.Line]\npath = [{ body = 'Bob' }]", "two points"),
        (BOB + "[cables.Line]\npath = 3", "a list"),
        (BOB + "[cables.Line]\npath = [{}, { body = 'Bop' }]", "did you mean 'Bob'"),
        (BOB + "[cables.Line]\npath = [{}, { point = [1, 0, 0] }]", "free body"),
        (BOB + "[cables.Line]\ntype = 'rod'\npath = [{}, {}, { body = 'Bob' }]", "no eyelets"),
        (BOB + f"[cables.Line]\npath = [{POINTS}]", f"limit of {limits.PATH_POINTS}"),
        ("\n".join(f"[cables.c{n}]" for n in range(limits.JOINTS + 1)), f"limit of {limits.JOINTS:,}"),
        (BOB + "drag = [0, -1]", "at least 0"),
        (BOB + "drag = 0.1", "2 numbers"),
        ("[surfaces.Ice]\nfriction = 0.2\nstatic_friction = 0.1", "below `friction`"),
        ("[surfaces.Ice]\nrolling_friction = -1", "at least 0"),
        ("[surfaces.Ice]\nspinning_friction = inf", "finite"),
        *((f"{HINGE}{key} = -1", "at least 0") for key in ("friction", "armature", "max_speed")),
        (HINGE + "rest = true", "expected a number"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_value_gets_its_file_line_and_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError) as caught:
        open_project(tmp_path / "bad.toml")
    (problem,) = caught.value.problems
    assert (Path(problem.file).name, problem.line) == ("bad.toml", text.count("\n") + 1) and cause in problem.cause
