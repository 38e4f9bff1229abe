"""How they are read: mass, bounds, heights, edits and errors."""

import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from pcmlab.sim import load
from pcmlab.sim.scene.bounds import shape_bounds
from pcmlab.sim.scene.solids import volume_of
from pcmlab.sim.spatial.poses import about

FIELD = '[bodies.A]\nfixed = true\n[[bodies.A.shapes]]\ntype = "heightfield"\nsize = [4, 2, 0.5]\n'
PICTURED = FIELD + 'file = "a.png"'
EGG = '[bodies.A]\nshapes = [{ type = "ellipsoid", radii = [0.3, 0.2, 0.1] }]'


def grid_of(project):
    [shape] = project.scene.bodies[0].shapes
    columns, rows = shape.grid
    return shape.mesh.vertices[: rows * columns].reshape(rows, columns, 3)


def test_an_ellipsoid_has_the_mass_inertia_and_bounds_of_the_formulas(files):
    [body] = files.open(EGG).scene.bodies
    mass = 1000 * 4 / 3 * math.pi * 0.3 * 0.2 * 0.1
    assert (body.mass, *body.inertia) == approx((mass, *(mass / 5 * np.array([0.05, 0.10, 0.13, 0, 0, 0]))))
    _, high = shape_bounds(body.shapes[0], (1, 0, 0), about((0, 0, 1), math.pi / 4))
    assert high == approx([1 + math.sqrt(0.065), math.sqrt(0.065), 0.1])


@pytest.mark.parametrize(
    ("name", "white", "kind", "mode"),
    [("a.png", 255, "u1", "L"), ("a.bmp", 255, "u1", "RGB"), ("a.png", 65535, "u2", None), ("a.tif", 7.5, "f4", None)],
)
def test_a_picture_is_seen_from_above_with_white_at_the_top(files, name, white, kind, mode):
    picture = Image.fromarray((np.array([[1, 0.2, 0], [0, 0, 0.4]]) * white).astype(kind))
    (picture.convert(mode) if mode else picture).save(files.folder / name)
    project = files.open(FIELD + f'file = "{name}"')
    near, far = [(-2, -1, 0), (0, -1, 0), (2, -1, 0.2)], [(-2, 1, 0.5), (0, 1, 0.1), (2, 1, 0)]
    assert grid_of(project) == approx(np.array([near, far]))
    assert files.folder / name in project.files


def test_a_white_picture_is_a_closed_slab_and_a_large_one_is_averaged(files):
    Image.new("L", (1000, 1), 255).save(files.folder / "a.png")
    project = files.open(PICTURED)
    [shape], [warning] = project.scene.bodies[0].shapes, project.warnings
    low, high = shape_bounds(shape)
    assert high == approx([2, 1, 0.5]) and volume_of(shape.mesh) == approx(8 * (0.5 - low[2]))
    assert warning.line == 6 and "513 × 2" in warning.cause


def test_a_seed_gives_bumps_of_its_wavelength_that_fill_the_height(files):
    project = files.open(FIELD + "seed = 3\nwavelength = 0.25")
    grid = grid_of(project)
    heights = grid[..., 2]
    assert (heights.min(), heights.max()) == (0, 0.5)
    power = abs(np.fft.fft2(heights - heights.mean())) ** 2
    along_y, along_x = (np.fft.fftfreq(count, grid[0, 1, 0] - grid[0, 0, 0]) for count in heights.shape)
    assert np.average(np.hypot(along_y[:, None], along_x), weights=power) == approx(1 / 0.25, rel=0.15)
    assert abs(grid_of(project.with_value("bodies.A.shapes.0.seed", 4)) - grid).max() > 0.1


def test_edits_are_saved(files):
    sim = load(files.write(FIELD + "seed = 3\n" + EGG.replace(".A", ".B")))
    sim.set({"bodies.A.shapes.0.wavelength": 1, "bodies.A.shapes.0.size.z": 0.25, "bodies.B.shapes.0.radii.x": 0.6})
    sim.save()
    saved = load(files.scene)
    assert grid_of(saved.project)[..., 2].max() == 0.25 and saved.get("bodies.A.shapes.0.wavelength") == 1
    assert saved.body("B").mass == approx(1000 * 4 / 3 * math.pi * 0.6 * 0.2 * 0.1)


@pytest.mark.parametrize(
    ("text", "picture", "line", "cause"),
    [
        (EGG.replace("0.2", "0"), None, 2, "radii"),
        (FIELD, None, 3, "either a `file`, or a `seed`"),
        (PICTURED + "\nseed = 1", None, 6, "either a `file`, or a `seed`"),
        (FIELD.replace("true", "false") + "seed = 1", None, 3, "fixed or driven"),
        (FIELD + "wavelength = 0.001", None, 6, "the limit of 128"),
        (PICTURED, None, 6, "a.png is missing"),
        (PICTURED, b"text", 6, "is not a PNG"),
        (PICTURED, b"P5 9 9 255 short", 6, "damaged"),
        (PICTURED, b"P5 5000 5000 255 ", 6, "more pixels than the limit"),
    ],
    ids=range(9),
)
def test_a_bad_value_is_refused_at_its_line(files, text, picture, line, cause):
    if picture:
        (files.folder / "a.png").write_bytes(picture)
    [problem] = files.problems(text)
    assert problem.line == line and cause in problem.cause
