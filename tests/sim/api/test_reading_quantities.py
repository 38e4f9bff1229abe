"""`sim.read`. Expected values come from formulas, or from a second run that is read by handles after every step."""

import math

import numpy as np
import pytest
from pytest import approx
from support.building import STEP, G, ball, box, build, floor, hinge

from pcmlab.sim import InputError, load
from pcmlab.sim.api import quantity_reader, run_log, series
from pcmlab.sim.api.edits import SetBody
from pcmlab.sim.api.tally import Tally
from pcmlab.sim.engine import events


def thrown(**more):
    return build({"Ball": ball(0.1, [0, 0, 1], mass=2, velocity=[3, 0, 4], angular_velocity=[0, 5, 0])}, **more)


def heights(sim, count):
    found = []
    for _ in range(count):
        sim.step()
        found.append(sim.body("Ball").position[2])
    return found


def kick(sim):
    if sim.steps % 200 == 100:
        sim.body("Ball").velocity = [0, 0, 1 + 3 * sim.time]


@pytest.fixture
def replays(monkeypatch):
    calls, real = [], quantity_reader.replayed
    monkeypatch.setattr(quantity_reader, "replayed", lambda *given: calls.append(1) or real(*given))
    return calls


def test_a_thrown_ball_follows_its_formulas():
    sim, t = thrown(), 0.6
    sim.run(t)
    kinetic = 0.5 * 2 * (9 + (4 - G * t) ** 2) + 0.5 * (0.4 * 2 * 0.1**2) * 25
    exact = {"Ball.px": 6, "Ball.pz": 2 * (4 - G * t), "Ball.ax": 0, "Ball.az": -G, "Ball.kinetic": kinetic, "time": t}
    exact |= {"Ball.wy": 5, "Ball.fz": 0, "Ball.x.mean": 1.5 * t, "Ball.vz.change": -G * t, "Ball.az.max": -G}
    exact |= {"energy": sim.energy(), "hypot(Ball.px, Ball.pz) / Ball.mass - Ball.speed": 0, "world.gravity[2] + g": 0}
    assert {name: sim.read(name) for name in exact} == approx(exact, abs=1e-9)
    assert sim.read("Ball.z.max") == approx(1 + 4**2 / (2 * G), abs=4 * STEP) and sim.read("Ball.z.min") == 1
    assert sim.read("energy.max - energy.min") < 2 * G**2 * STEP * t
    assert sim.read("first_release") is None and sim.read("1 / Ball.y") is None
    assert sim.read("first_release + 1 > 0 or t > 0") == 1


def test_contact_forces_carry_the_weight_of_a_stack():
    sim = build({"Floor": floor(), "Low": box(0.2, [0, 0, 0.1], mass=3), "Top": box(0.1, [0, 0, 0.25], mass=1)})
    sim.run(0.1)
    for ending in ("", ".min", ".max", ".mean"):
        forces = [sim.read(f"{body}.fz{ending}") for body in ("Top", "Low", "Floor")]
        assert forces == approx([G, 3 * G, -4 * G], rel=1e-4)


def test_a_joint_that_shares_a_name_with_a_body_can_still_be_read():
    wheel = ball(0.1, [0, 0, 0], angular_velocity=[5, 0, 0])
    sim = build({"Wheel": wheel}, joints={"Wheel": hinge(None, "Wheel", [0, 0, 0])})
    sim.run(0.2)
    names = "Wheel.speed", "joints.Wheel.speed", "Wheel.value.max", "Wheel.value.mean"
    assert [*map(sim.read, names)] == approx([0, 5, 1, 0.5], abs=1e-9)


def test_a_link_needs_no_robots_name_where_only_one_fits():
    sim = load("quadruped")
    assert sim.read("trunk.z") == sim.body("Dog.trunk").position[2]


@pytest.mark.parametrize("announced", [False, True])
def test_summaries_take_in_every_step_through_edits_and_controllers(announced, replays):
    sim, watched, seen = thrown(), thrown(), [1.0]
    if announced:
        sim.read("Ball.z.max + Ball.z.mean + Ball.pz.min")
    for each in (sim, watched):
        each.add_controller(kick)
    for path, value in (("world.gravity.z", -3), ("Ball", None), ("bodies.Ball.mass", 0.5), ("world.gravity.z", -30)):
        sim.step(333)
        seen += heights(watched, 333)
        for each in (sim, watched):
            each.set(path, value) if value else setattr(each.body(path), "velocity", [0, 0, -7])
    assert sim.read("Ball.z.max") == max(seen) and sim.read("Ball.z.mean") == approx(np.trapezoid(seen) / (4 * 333))
    assert sim.read("Ball.pz.min") == approx(2 * (-7 - 3 * 34 * STEP))  # the next kick comes 34 steps later
    assert not (announced and replays)
    replays.clear()
    sim.step(700)
    assert sim.read("Ball.z.max") == max(seen + heights(watched, 700)) and not replays


def test_reading_changes_nothing_and_gives_the_same_bits_whenever_it_began():
    names = "Body.z.mean", "Body.fz.max", "Foot1.az.min", "energy.mean", "releases", "Foot1.kinetic.max"
    often, once = load("climber"), load("climber")
    for count in (0, 1, 7, 600, 1392):
        often.step(count)
        early = [*map(often.read, names)]
    once.step(2000)
    assert [*map(once.read, names)] == approx(early, rel=1e-14) and once.read(names[0]) == early[0]
    assert once.snapshot().same_motion(often.snapshot())


@pytest.mark.parametrize("announced", [False, True])
def test_a_restore_takes_the_summaries_back_and_forward(announced):
    sim = thrown()
    if announced:
        sim.read("Ball.z.max")
    sim.run(0.1)
    early, low = sim.snapshot(), sim.body("Ball").position[2]
    sim.body("Ball").velocity = [0, 0, 20]
    sim.run(1)
    late, high = sim.snapshot(), sim.body("Ball").position[2]
    sim.restore(early)
    assert sim.read("Ball.z.max") == low
    sim.body("Ball").velocity = [0, 0, -1]
    sim.run(1)
    assert sim.read("Ball.z.max") == low and sim.read("Ball.vz.min") == approx(-1 - G)
    sim.restore(late)
    assert sim.read("Ball.z.max") == high and sim.read("Ball.vz.max") == approx(20 - G * STEP)


def test_a_reset_starts_them_over_from_where_a_script_puts_the_body(replays):
    sim = thrown()
    sim.read("Ball.z.max + Ball.z.change")
    sim.run(0.5)
    sim.reset()
    sim.body("Ball").position, sim.body("Ball").velocity = [0, 0, -5], [0, 0, 0]
    sim.run(0.2)
    assert sim.read("Ball.z.max") == -5 and sim.read("Ball.z.change") == approx(-G * 0.02, rel=0.01)
    sim.set("bodies.Ball.position.z", 9)
    assert sim.read("Ball.z.max") == 9 and not replays
    assert sim.read("Ball.z.min") == 9


def test_an_assigned_velocity_is_not_an_acceleration():
    sim = thrown()
    sim.add_controller(kick)
    sim.step(101)
    assert [sim.read(f"Ball.az{ending}") for ending in ("", ".min", ".max")] == approx([-G] * 3)


def test_asking_the_same_of_many_bodies_repeats_the_run_once(replays):
    sim = build({f"B{n}": ball(0.1, [n, 0, 0], velocity=[0, 0, n]) for n in range(6)})
    sim.run(0.6)
    assert [sim.read(f"B{n}.z.max") for n in range(6)] == approx([n**2 / (2 * G) for n in range(6)], abs=5 * STEP)
    assert len(replays) == 1


def test_a_run_with_too_many_edits_says_so_and_keeps_its_memory_bounded(monkeypatch):
    monkeypatch.setattr(run_log, "MOST_BYTES", 50_000)
    sim = thrown()
    sim.read("Ball.x.max")
    sim.add_controller(lambda sim: setattr(sim.body("Ball"), "velocity", [1, 0, 2]))
    sim.run(3)
    assert not list(sim.live_scene.log)
    assert (sim.read("Ball.x.max"), sim.read("Ball.x.change")) == approx((3, 3))
    with pytest.raises(InputError, match=r"'Ball\.z' cannot be known.*Read the quantity once before the run"):
        sim.read("Ball.z.max")


def test_events_are_counted_past_those_that_are_kept(monkeypatch):
    whole = load("climber")
    whole.run(6)
    releases = [event.time for event in whole.events if event.kind == "release"]
    monkeypatch.setattr(events, "KEPT", 4)
    monkeypatch.setattr(events, "CHUNK", 2)
    sim = load("climber")
    sim.run(6)
    assert len(sim.events) < len(releases)
    assert (sim.read("releases"), sim.read("first_release")) == (len(releases), releases[0])


def test_a_series_is_summarised_past_the_samples_that_are_kept(monkeypatch):
    monkeypatch.setattr(series, "KEPT", 500)
    sim = thrown()
    sim.add_controller(lambda sim: sim.record("n", sim.steps))
    sim.step(2001)
    names = "series.n", "n.min", "series.n.mean", "series.n.change", "series.n.max - recorded.n"
    assert [*map(sim.read, names)] == [2000, 0, 1000, 2000, 0]


def test_a_users_series_or_parameter_wins_over_a_new_name():
    sim = thrown(params={"energy": 7})
    for name, value in {"Ball.kinetic": 8, "Ball.z.mean": 9, "Ball.z": 10}.items():
        sim.record(name, value)
    assert [*map(sim.read, ("energy", "Ball.kinetic", "Ball.z.mean", "Ball.z", "recorded.Ball.z"))] == [7, 8, 9, 1, 10]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bal.z.max", "did you mean 'Ball'"),
        ("Ball.height", "should end in one of x, y, z"),
        ("Ball", "such as Ball.z"),
        ("enrgy", "did you mean 'energy'"),
        ("series.height", "recorded no series 'height'"),
        ("releases.mean", "already counts from the start"),
        ("world.gravity", "not one number"),
        ("Ball.z +", "ends where a number should follow"),
        ("", "empty"),
        (math.pi, "is text"),
    ],
)
def test_a_bad_quantity_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        thrown().read(text)


@pytest.mark.parametrize("trapezoid", [False, True])
def test_a_tally_skips_missing_values_and_is_the_same_however_it_is_fed(trapezoid):
    values = np.random.default_rng(0).normal(size=300)
    values[::7] = math.nan
    whole, pieces, known = Tally().plus(values, 0.1, trapezoid), Tally(), values[~np.isnan(values)]
    for piece in np.split(values, [1, 2, 9, 100, 101, 120]):
        pieces = pieces.plus(piece, 0.1, trapezoid)
    assert pieces == whole and whole[:4] == (known[0], known[-1], known.min(), known.max())
    assert whole.summary("mean") == approx((known[0] + np.trapezoid(known)) / len(known) if trapezoid else known.mean())


def test_a_run_that_does_not_repeat_gives_an_error_and_not_a_wrong_value():
    sim = thrown()
    sim.run(0.1)
    sim.live_scene.perform(SetBody(0, "velocity", (0.0, 0.0, 9.0)))  # behind the log's back
    sim.run(0.1)
    with pytest.raises(InputError, match="comes out differently"):
        sim.read("Ball.z.max")
