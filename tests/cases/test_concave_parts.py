"""Free parts with their true shapes."""

import math
import shutil
from pathlib import Path

import pytest
from pytest import approx
from support import parts

from pcmlab.sim import load

PARTS = Path(__file__).parent / "parts"
FLOOR = '[bodies.Floor]\nfixed = true\nshapes = [{ type = "plane" }]\n'


def scene_with(folder, mesh, position, text):
    mesh.export(folder / "part.stl")
    part = f'[bodies.Part]\nposition = {position}\nshapes = [{{ type = "mesh", file = "part.stl", concave = true }}]\n'
    (folder / "scene.toml").write_text(text + part)
    return load(folder / "scene.toml")


def peg(name, x, y, radius, length):
    shape = f'{{ type = "cylinder", radius = {radius}, from = [{x}, {y}, 0], to = [{x}, {y}, {length}] }}'
    return f"[bodies.{name}]\nfixed = true\nshapes = [{shape}]\n"


def test_a_cup_holds_a_ball_and_weighs_what_its_walls_do():
    sim = load(PARTS / "cup.toml", set={"bodies.Cup.shapes.0.concave": True})
    sim.run(0.6)
    assert sim.body("Ball").position[2] == approx(0.014, abs=0.001)
    assert sim.body("Cup").mass == approx(0.0916, rel=0.01)


def test_a_washer_slides_down_a_peg(tmp_path):
    sim = scene_with(tmp_path, parts.washer(), [0.0005, 0.0001, 0.025], FLOOR + peg("Peg", 0, 0, 0.002, 0.02))
    sim.run(0.3)
    x, y, z = sim.body("Part").position
    assert z == approx(0.0005, abs=1e-6) and math.hypot(x, y) < 0.0007


def test_a_screw_hangs_by_its_head_in_a_slot(tmp_path):
    rails = [f'{{ type = "box", size = [0.1, 0.01, 0.004], position = [0, {y}, -0.002] }}' for y in (-0.0073, 0.0073)]
    sim = scene_with(
        tmp_path, parts.screw(), [0, 0.0001, 0.01], f"[bodies.Slot]\nfixed = true\nshapes = [{','.join(rails)}]\n"
    )
    sim.run(0.5)
    assert sim.body("Part").position[2] == approx(0, abs=2e-5)
    assert sim.body("Part").velocity == approx([0, 0, 0], abs=1e-6)


def test_the_links_of_a_chain_hold(tmp_path):
    shutil.copy(PARTS / "torus.obj", tmp_path)
    (tmp_path / "a.toml").write_text((PARTS / "chain.toml").read_text().replace('.obj"', '.obj", concave = true'))
    sim = load(tmp_path / "a.toml")
    sim.run(0.5)
    assert [sim.body(name).position[2] for name in ("l1", "l2")] == approx([-0.032, -0.064], abs=0.001)


@pytest.mark.parametrize("offset", [(0.0002, 0), (-0.00014, 0.00014)])
def test_small_holes_in_a_large_plate_stay_open(tmp_path, offset):
    holes = [(-0.04, 0.017, 0.00275), (0.035, -0.02, 0.00275)]  # for 5 mm bolts
    plate = parts.prism([(-0.05, -0.03), (0.05, -0.03), (0.05, 0.03), (-0.05, 0.03)], 0.003, holes)
    pegs = "".join(peg(f"Peg{n}", x, y, 0.0023, 0.01) for n, (x, y, _) in enumerate(holes))
    sim = scene_with(tmp_path, plate, [*offset, 0.012], FLOOR + pegs)
    sim.run(0.2)
    assert sim.body("Part").position[2] == approx(0, abs=1e-6)
