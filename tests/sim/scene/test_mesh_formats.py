"""Mesh files as tools write them. The solid ones are a box of 100 × 40 × 20."""

import json
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from pcmlab.sim import InputError
from pcmlab.sim.scene.hulls import hull_of_mesh
from pcmlab.sim.scene.meshes import load_mesh, load_painted

SAMPLES = Path(__file__).parent / "meshes"
BOX = trimesh.creation.box([100, 40, 20])
ELL = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
MESH = '[bodies.A]\n%s\nshapes = [{ type = "mesh", file = "%s"%s }]'


def solid(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


def loaded(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return solid(load_mesh(folder / name))


@pytest.mark.parametrize(
    "name",
    ["binary-count0.stl", "binary-padded.stl", "name-vertex.stl", "comment.obj", "tabs.obj", "negative-indices.obj"],
)
def test_an_untidy_file_gives_its_solid(name):
    mesh = load_mesh(SAMPLES / name)
    assert (solid(mesh).volume, solid(hull_of_mesh(mesh)).volume) == pytest.approx((80_000, 80_000))


def test_a_concave_face_is_not_filled_in():
    assert solid(load_mesh(SAMPLES / "concave-face.obj")).area == pytest.approx(3)


@pytest.mark.parametrize("seed", range(12))
def test_a_polygon_has_the_area_and_normal_of_the_shoelace_formula(tmp_path, seed):
    random = np.random.default_rng(seed)
    count = random.integers(4, 40)
    angles = (np.arange(count) + 0.9 * random.random(count)) * 2 * np.pi / count
    rim = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    ring = np.concatenate([rim, rim[:1], 0.5 * rim[:1], 0.5 * rim[::-1]])  # its hole is reached along a slit
    outline = ring if seed % 2 else rim * random.uniform(0.2, 1, (count, 1))
    points = 1e-3 * Rotation.random(random_state=seed).apply(outline)
    text = "".join(f"v {x!r} {y!r} {z!r}\n" for x, y, z in points.tolist())
    mesh = loaded(tmp_path, "a.obj", text + "f " + " ".join(map(str, range(-len(points), 0))))
    area = np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0) / 2
    assert mesh.area == pytest.approx(np.linalg.norm(area), rel=1e-9)
    assert mesh.area_faces @ mesh.face_normals == pytest.approx(area, rel=1e-6)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n\n   ").replace(" ", " \t"),
        lambda text: text.replace(".", ","),
        lambda text: re.sub(r"(?m)^(f \d+) ", "\\1 \\\\\n", text),
        lambda text: re.sub(r"(?m)^f (\d+) (\d+) (\d+)", r"f \1/1/1 \2//7 \3", text),
        lambda text: re.sub(r"(?m)^v .*", r"\g<0> 1.0", text, count=3),
        lambda text: f"# C:\\pièces\\\n{text}\nl 1 2\np 3\nf 1 2\ng f\ns off\n\x1a".encode("cp1252"),
    ],
    ids=["old-mac", "utf-16", "spaces", "decimal-comma", "continued", "mixed-indices", "weights", "other-statements"],
)
def test_an_obj_file_may_be_written_in_many_ways(tmp_path, rewrite):
    text = BOX.export(file_type="obj", header=None)
    assert loaded(tmp_path, "a.obj", rewrite(text)).volume == pytest.approx(80_000)


def test_an_obj_file_keeps_its_precision_far_from_the_origin(tmp_path):
    mesh = loaded(tmp_path, "a.obj", "".join(f"v {5e6 + x / 100} {y / 100} 0\n" for x, y, _ in ELL) + "f 1 2 3 4 5 6")
    assert mesh.area == pytest.approx(3e-4, rel=1e-6)


def test_an_obj_file_keeps_the_colour_of_each_material(tmp_path):
    (tmp_path / "my paint.mtl").write_text("newmtl dark red\nKd 0.4 0 0\nnewmtl blue\nKd 0 0 1\n")
    text = "".join(f"v\t{x} {y} {z}\n" for x, y, z in ELL)
    faces = "usemtl dark red\nf 1 2 3 4 5 6\nusemtl blue # roof\nf 1 2 3\n"
    (tmp_path / "a.obj").write_text(f"mtllib C:\\elsewhere\\my paint.mtl\n{text}{faces}")
    areas = {color: solid(mesh).area for mesh, color in load_painted(tmp_path / "a.obj")}
    assert areas == pytest.approx({(0.4, 0, 0, 1): 3, (0, 0, 1, 1): 0.5})


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text, data: text.upper(),
        lambda text, data: " ".join(text.split()),
        lambda text, data: text.replace("solid", "solid normal endsolid facet vertex 1 2 3"),
        lambda text, data: text.replace("endfacet", "endfacet\nendsolid a\nsolid b", 3),
        lambda text, data: text.partition("endsolid")[0],
        lambda text, data: text.replace(".", ",").encode("utf-16"),
        lambda text, data: b"solid facet normal".ljust(80) + data[80:] + b"\r\n",
        lambda text, data: data[:80] + struct.pack("<I", 5) + data[84:],
        lambda text, data: data + b" " * 100,
    ],
    ids=[
        "capitals",
        "one-line",
        "keywords-in-name",
        "solids",
        "no-end",
        "decimal-comma",
        "says-solid",
        "low-count",
        "padded",
    ],
)
def test_an_stl_file_may_be_written_in_many_ways(tmp_path, rewrite):
    content = rewrite(BOX.export(file_type="stl_ascii"), BOX.export(file_type="stl"))
    mesh = loaded(tmp_path, "a.stl", content)
    assert (len(mesh.faces), mesh.volume) == pytest.approx((12, 80_000))


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_a_ply_file_may_mix_polygons(tmp_path, form):
    faces = [(0, 1, 2, 3, 4, 5), (0, 2, 1)]
    header = f"ply\nformat {form} 1.0\nelement vertex 6\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    header += "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
    if form == "ascii":
        body = "".join(" ".join(map(str, row)) + "\n" for row in ELL + [(len(f), *f) for f in faces]).encode()
    else:
        body = np.array(ELL, "<f4").tobytes() + b"".join(struct.pack(f"<B{len(f)}i", len(f), *f) for f in faces)
    assert loaded(tmp_path, "a.ply", header.encode() + body).area == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "v 0 0 0\n\nv 1 0\nv 0 1 0\nf 1 2 3", "line 3: a vertex needs three numbers"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2", "line 4: vertices are numbered from 1"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf -1 -2 -3\nv 0 1 0", "line 3: `f -1 -2 -3` names a vertex that is not there"),
        ("a.stl", BOX.export(file_type="stl_ascii").rpartition("vertex")[0], "cut short"),
        ("a.stl", BOX.export(file_type="stl")[:-10], "declares 12 triangles, but ends after 11"),
        ("a.gltf", json.dumps({"extensionsRequired": ["KHR_draco_mesh_compression"]}), "is compressed"),
        ("a.gltf", json.dumps({"buffers": [{"uri": "a%20b.bin"}]}), "a b.bin, which is missing"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, name, content)


def test_a_gltf_file_is_read_again_when_its_numbers_change(files):
    for size, names in ((1, ["model.gltf", "gltf_buffer.bin"]), (2, ["gltf_buffer.bin"])):
        exported = trimesh.creation.box([size] * 3).export(file_type="gltf", merge_buffers=True)
        for name in names:
            (files.folder / name).write_bytes(exported[name])
            os.utime(files.folder / name, (size, size))
        project = files.open(MESH % ("", "model.gltf", ""))
        assert project.scene.bodies[0].mass == pytest.approx(1000 * size**3)
        assert files.folder / "gltf_buffer.bin" in project.files


@pytest.mark.parametrize(
    ("keys", "scale", "hinted"),
    [("", "", True), ("fixed = true", "", True), ("", ", scale = 0.001", False), ("", ", scale = 1", False)],
)
def test_a_part_that_is_metres_long_gets_a_hint_unless_it_has_a_scale(files, keys, scale, hinted):
    warnings = files.open(MESH % (keys, (SAMPLES / "tabs.obj").as_posix(), scale)).warnings
    assert [(w.line, "100 m long" in w.cause and "millimetres" in w.cause) for w in warnings] == [(3, True)] * hinted
