"""A run checked against a finer one: what passes, what fails, what is chaotic, and what the rerun keeps the same."""

import math

import pytest
from pytest import approx
from support.building import NO_GRAVITY, G, about, ball, box, build, floor, hinge

from pcmlab.sim.verify.check import Check
from pcmlab.sim.verify.rerun import FINER

FEEDER_SPEED = 0.046199  # m/s, from the part's own equation, at 50 Hz and a peak upward acceleration of 1.5 g


def checked(sim, seconds, *measures):
    sim.run(seconds)
    return Check(sim, measures).verdict()


def feeder(refine):
    up = 1.5 * G / (math.tau * 50) ** 2
    waves = {"x": {"amplitude": up / math.tan(math.radians(20))}, "z": {"amplitude": up}}
    plate = box([1, 0.1, 0.01], [0, 0, -0.005], motion={"type": "vibration", "frequency": 50, **waves})
    part = box([0.01, 0.01, 0.003], [0, 0, 0.0015])
    return build({"Plate": plate, "Part": part}, friction=0.4, world={"refine": refine})


def puck():
    return build({"Puck": ball(0.05, [0, 0, 0], mass=2)}, world=NO_GRAVITY)


def test_a_thrown_ball_passes_and_its_finer_run_lies_on_the_parabola():
    verdict = checked(build({"Ball": ball(0.05, [0, 0, 0], velocity=[1, 0, 3])}), 0.5)
    assert verdict.passed and not verdict.chaotic and verdict.moved < 1e-9
    assert verdict.track.poses_at(0.3)[0][0] == approx([0.3, 0, 0.9 - G * 0.3**2 / 2], abs=1e-9)
    assert verdict.track.poses_at(0.51) is None


def test_results_that_are_rightly_zero_pass():
    lean = about([1, 0, 0], 0.2)
    block = box(0.1, [0, -0.05 * math.sin(0.2), 0.05 * math.cos(0.2)], rotation=lean)
    sim = build({"Slope": floor(rotation=lean), "Block": block})
    zeros = "Block.y.change", "Block.speed", "Block.fx", "Block.wz", "Block.kinetic", "Block.fz - Block.mass*g"
    assert checked(sim, 0.3, *zeros, "energy.change", "releases", "first_release", "Block.az").passed
    assert Check(sim).verdict().passed


def test_a_step_that_is_too_long_fails_by_its_true_error_and_is_not_called_chaotic():
    sim = feeder(refine=False)
    verdict = checked(sim, 1, "Part.x.change")
    (change,) = verdict.changes
    assert not verdict.passed and not verdict.chaotic and "Shorten world.step" in verdict.advice[0]
    assert verdict.moved == approx(abs(sim.read("Part.x.change") / change.finer - 1))
    before, after = (verdict.track.poses_at(time)[0][1, 0] for time in (0.6, 1.0))
    assert (after - before) / 0.4 == approx(FEEDER_SPEED, rel=0.01)
    assert checked(feeder(refine=True), 1, "Part.x.change").passed


@pytest.mark.parametrize(("start", "chaotic"), [(0.1, False), (2.8, True)])
def test_a_double_pendulum_is_chaotic_only_from_high_up(start, chaotic):
    out = [0, 0.1 * math.sin(start), -0.1 * math.cos(start)]
    bodies = {"Upper": ball(0.01, out), "Lower": ball(0.01, [2 * part for part in out])}
    sim = build(bodies, joints={"A": hinge(None, "Upper", [0, 0, 0]), "B": hinge("Upper", "Lower", out)})
    verdict = checked(sim, 5)
    assert (verdict.passed, verdict.chaotic) == (not chaotic, chaotic)
    conserved = Check(sim, ["energy"]).verdict()
    assert conserved.passed and conserved.chaotic == chaotic


@pytest.mark.parametrize(("period", "calls"), [(0, 100), (0.0025, 40)])
def test_a_controller_starts_afresh_and_is_called_at_the_same_instants(tmp_path, period, calls):
    (tmp_path / f"counter{calls}.py").write_text("seen = []")
    (tmp_path / "control.py").write_text(
        f"from counter{calls} import seen\nPERIOD = {period}\ndef control(sim):\n"
        "    seen.append(sim.steps * sim.get('world.step'))\n"
        "    sim.record('calls', len(seen))\n    sim.record('clock', sum(seen))\n    sim.record('time', sim.time)\n"
        "    sim.body('Puck').velocity = [len(seen) * sim.get('world.step'), 0, 0]\n"
    )
    sim = puck()
    sim.add_controller(tmp_path / "control.py")
    verdict = checked(sim, 0.1, "series.calls", "series.clock", "series.time.mean", "Puck.x")
    assert verdict.changes[0].finer == calls and verdict.moved < 1e-9


def test_edits_and_a_function_controllers_outputs_are_repeated_at_their_times():
    sim, calls = puck(), []

    def control(sim):
        calls.append(sim.time)
        sim.body("Puck").velocity = [len(calls), *sim.body("Puck").velocity[1:]]

    sim.add_controller(control, 0.1)
    sim.run(0.1)
    sim.set({"world.gravity": [0, 0, -4], "world.step": 0.002})
    sim.run(0.1)
    sim.set("world.gravity", [0, 0, 0])
    verdict = checked(sim, 0.1, "Puck.x", "Puck.vz", "t")
    assert [change.finer for change in verdict.changes] == approx([0.6, -0.4, 0.3], rel=0.002) and len(calls) == 3


def test_a_force_is_still_the_mean_over_a_step_of_the_first_run():
    sim = build({"Floor": floor(), "Ball": ball(0.05, [0, 0, 0.0505], mass=2, velocity=[0, 0, -1])})
    verdict = checked(sim, 0.01, "Ball.fz.max", "Ball.fz")
    assert verdict.passed and [change.finer for change in verdict.changes] == approx([2 * (1000 + G), 2 * G], rel=1e-3)


def test_a_finer_run_that_stops_is_a_verdict_with_its_reason():
    verdict = checked(build({"Ball": ball(0.05, [0, 0, 0])}, world={"step": FINER * 1e-9 / 2}), 1e-7)
    assert not verdict.passed and verdict.moved is None and "world.step" in verdict.headline
