import itertools
import os

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from pcmlab.sim.base import limits

POSE = "position = [0.1, -0.2, 0.3], rotation = { rpy = [0.3, 0.5, 0.7] }"
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3], [1, 1, 1], [0.1, 0.1, 0.1]]
HUGE_GLB = b'{"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [{"count": 999999999}]}'
MESH = '[bodies.A]\n%s\nshapes = [{ type = "mesh", file = "%s", scale = %s }]'


def tensor(body):
    xx, yy, zz, xy, xz, yz = body.inertia
    return np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])


@pytest.mark.parametrize(
    ("keys", "solid"),
    [
        ('type = "box", size = [1, 2, 3]', lambda: trimesh.creation.box([1, 2, 3])),
        ('type = "sphere", radius = 0.7', lambda: trimesh.creation.icosphere(5, 0.7)),
        ('type = "cylinder", radius = 0.5, length = 2', lambda: trimesh.creation.cylinder(0.5, 2, sections=256)),
        ('type = "capsule", radius = 0.5, length = 1', lambda: trimesh.creation.capsule(1, 0.5, count=[128, 128])),
        (f'type = "hull", points = {CORNERS}', lambda: trimesh.convex.convex_hull(CORNERS)),
    ],
)
def test_mass_properties_agree_with_a_fine_mesh(files, keys, solid):
    shapes = f'{{ {keys}, {POSE}, density = 2 }}, {{ type = "box", size = [1, 1, 1], density = 2 }}'
    text = f'[bodies.A]\nshapes = [{shapes}, {{ type = "sphere", radius = 9, collide = false }}]'
    [body] = files.open(text).scene.bodies
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = Rotation.from_euler("xyz", [0.3, 0.5, 0.7]).as_matrix(), (0.1, -0.2, 0.3)
    whole = solid().apply_transform(pose) + trimesh.creation.box()
    assert body.mass == pytest.approx(2 * whole.volume, rel=2e-3)
    assert body.com == pytest.approx(whole.center_mass, rel=2e-3)
    assert tensor(body) == pytest.approx(2 * whole.moment_inertia, rel=3e-3)
    [heavy] = files.open(text + "\nmass = 50").scene.bodies
    assert tensor(heavy) == pytest.approx(tensor(body) * 50 / body.mass)


@pytest.mark.parametrize("kind", ["stl", "STL", "obj", "ply", "glb", "dae"])
def test_each_format_loads_merged_and_scaled(files, kind):
    (files.folder / "Meshes").mkdir()
    (files.folder / "Meshes" / f"table.{kind}").write_bytes(
        as_bytes(trimesh.creation.box().export(file_type=kind.lower()))
    )
    project = files.open(MESH % ("fixed = true", f"meshes\\table.{kind}", "[2, -4, 6]"))
    [shape] = project.scene.bodies[0].shapes
    assert sorted(shape.mesh.vertices.tolist()) == list(map(list, itertools.product((-1, 1), (-2, 2), (-3, 3))))
    assert trimesh.Trimesh(shape.mesh.vertices, shape.mesh.faces).volume == pytest.approx(48)  # so it faces outward
    assert project.files == (files.scene, files.folder / "Meshes" / f"table.{kind}")


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def test_a_free_mesh_collides_as_its_hull_and_is_drawn_as_it_is(files):
    cubes = trimesh.creation.box() + trimesh.creation.box().apply_translation([2, 0, 0])
    cubes.export(files.folder / "pair.stl")
    [body] = files.open(MESH % ("", "pair.stl", "1")).scene.bodies
    assert [(shape.kind, shape.collide, shape.visible) for shape in body.shapes] == [
        ("hull", True, False),
        ("mesh", False, True),
    ]
    assert (body.mass, *body.com) == pytest.approx((3000, 1, 0, 0))
    assert trimesh.Trimesh(body.shapes[0].mesh.vertices, body.shapes[0].mesh.faces).volume == pytest.approx(3)


def test_a_mesh_is_read_again_only_when_its_file_changes(files):
    path, text = files.folder / "part.stl", MESH % ("", "part.stl", "0.5")
    trimesh.creation.box().export(path)
    first = files.open(text)
    assert files.open(text).scene == first.scene
    assert first.with_value("bodies.A.mass", 2).scene.bodies[0].shapes == first.scene.bodies[0].shapes
    trimesh.creation.box([2, 2, 2]).export(path)
    os.utime(path, (0, 0))
    assert files.open(text).scene.bodies[0].mass == pytest.approx(1000)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.stl", b"", "no triangles"),
        ("a.stl", b"\0" * 80 + b"\x09\0\0\0" + b"\1" * 100, "damaged"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "damaged"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n", "damaged"),
        ("a.glb", b"glTF nonsense", "damaged"),
        ("a.dae", b'<!DOCTYPE a [<!ENTITY x "y">]><a/>', "XML entities"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement face %d\n" % (limits.TRIANGLES + 1), "limit"),
        ("a.dae", b'<triangles material="m" count="%d">' % (limits.TRIANGLES + 1), "limit"),
        ("a.glb", b"glTF\2\0\0\0\0\0\0\0%c\0\0\0JSON%s" % (len(HUGE_GLB), HUGE_GLB), "limit"),
        ("a.step", b"", "must be one of"),
    ],
    ids=range(10),
)
def test_a_bad_mesh_is_refused(files, name, data, cause):
    (files.folder / name).write_bytes(data)
    [problem] = files.problems(MESH % ("fixed = true", name, "1"))
    assert problem.line == 3 and name in problem.cause and cause in problem.cause
