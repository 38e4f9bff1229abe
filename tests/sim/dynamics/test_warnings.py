"""Where effort runs out, the run says so."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, ball, box, build, floor, hinge, trace
from support.everyday import everyday_scene, faults_of

from pcmlab.sim import load

HEAP = Path(__file__).parents[2] / "cases/scenes/overlapped-heap.toml"


@pytest.mark.parametrize("seed", range(100))
def test_an_everyday_scene_gains_no_energy_and_passes_through_nothing(seed):
    assert faults_of(seed)[0] == {}


@pytest.mark.parametrize("nudge", range(16))
def test_a_mechanism_that_jams_against_itself_with_high_friction_gains_no_energy(nudge):
    scene, _ = everyday_scene(4312)  # chaotic, so that each nudge gives another jam
    scene["bodies"]["Part0"]["velocity"] *= 1 + 1e-7 * nudge
    sim = build(**scene)
    energies = trace(sim, 0.3, sim.energy, every=5)
    assert (energies - np.minimum.accumulate(energies)).max() < 0.01 * energies[0]


def test_a_plate_too_fast_to_follow_is_named_and_a_restore_takes_the_warning_back():
    plate = box([1, 1, 0.01], [0, 0, -0.005], motion={"type": "vibration", "x": {"amplitude": 1e-7, "frequency": 50}})
    sim = build({"Plate": plate, "Part": box(0.01, [0, 0, 0.005])})
    sim.run(0.01)
    mark = sim.snapshot()
    sim.set("bodies.Plate.motion.x.frequency", 40_000)
    sim.run(0.01)
    (warning,) = sim.run_warnings
    assert (warning.body, warning.time) == ("Plate", approx(0.011, abs=0.0015)) and "world.step" in warning.cause
    assert sim.copy().run_warnings == sim.run_warnings
    sim.restore(mark)
    assert not sim.run_warnings


def test_a_jump_in_a_force_is_no_cause_for_a_warning():
    sim = build({"Ball": ball(0.1, [0, 0, 0], mass=2, force=["4*floor(t/0.0103)", 0, 0])}, world=NO_GRAVITY)
    sim.run(0.02)
    assert sim.body("Ball").velocity[0] == approx(2 * (0.02 - 0.0103), rel=1e-3) and not sim.run_warnings


def test_a_crushed_part_is_named():
    press = box(0.1, [0, 0, 0.1], motion={"type": "path", "z": "-0.5*t"})
    sim = build({"Floor": floor(), "Press": press, "Part": box(0.04, [0, 0, 0.02])})
    sim.run(0.04)
    assert (sim.run_warnings[0].body, sim.run_warnings[0].time) == ("Part", approx(0.021, abs=0.0015))


def test_plain_steps_that_gain_energy_say_so():
    rods = {f"Rod{k}": box([0.01, 0.2, 0.01], [0, 0.1 + 0.2 * k, 0]) for k in range(3)}
    joints = {f"Joint{k}": hinge(f"Rod{k - 1}" if k else None, f"Rod{k}", [0, 0.2 * k, 0]) for k in range(3)}
    sim = build(rods, joints=joints, world={"step": 0.03, "refine": False})
    while sim.energy() < 0.02 and sim.time < 20:  # it starts with none, and can fall by 0.17 J
        sim.step()
    assert sim.time < 20 and "gained energy" in " ".join(warning.cause for warning in sim.run_warnings)


@pytest.mark.parametrize("grid", [[20, 10], [40, 25]])
def test_a_heap_that_starts_inside_itself_has_few_pairs_and_says_so(grid):
    sim = load(HEAP, set={"bodies.Box.copies.grid": grid})
    sim.step(3)
    assert len(sim.contacts) < 6 * np.prod(grid) and "deep inside" in sim.run_warnings[0].cause
    assert abs(sim.view.velocities).max() < 0.05  # the overlap throws nothing
