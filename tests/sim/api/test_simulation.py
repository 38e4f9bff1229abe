"""The Simulation as a script uses it: queries, edits, snapshots and faults."""

import math

import numpy as np
import pytest
from pytest import approx
from support.building import NO_GRAVITY, STEP, G, about, ball, box, build, ceiling, floor, log, trace

from pcmlab.sim import InputError, SimulationError, load
from pcmlab.sim.api.edits import SetProject
from pcmlab.sim.engine.events import KEPT, EventLog


def fingerprint(sim):
    view = sim.view
    arrays = view.positions, view.quaternions, view.velocities, view.angular_velocities, *view.points()
    return sim.time, b"".join(array.tobytes() for array in arrays), list(sim.events)


def spinner(angle=1.0, model="A"):
    bodies = {"Floor": floor(), "Top": ball(0.02, [0, 0, 0.02], angular_velocity=[0, 0, 2])}
    pcm = f"ContactType Foot = Generic{model}Contact {{ Angle = {angle} }}; ObjectPair Top * Floor -> Foot;"
    return build(bodies, pcm=pcm)


@pytest.mark.parametrize(("scene", "seconds"), [("climber", 1.5), ("shaker", 0.3), ("pile", 0.35), ("stack", 1.0)])
def test_twin_runs_and_reruns_agree_bit_for_bit(scene, seconds):
    sim, twin = load(scene), load(scene)
    sim.run(seconds)
    mark = sim.snapshot()
    sim.run(seconds)
    end = fingerprint(sim)
    for _ in range(sim.steps):
        twin.step()
    assert fingerprint(twin) == end
    sim.set("world.gravity", [1, 0, -5])
    sim.run(0.1)
    for each in (sim, twin):
        each.restore(mark)
        each.run(seconds)
        assert fingerprint(each) == end


def test_restore_undoes_edits_and_reset_keeps_them():
    sim = spinner()
    mark = sim.snapshot()
    sim.set("Foot.Angle", "30 deg")
    sim.run(1)
    sim.reset()
    assert (sim.time, len(sim.events), sim.get("Foot.Angle")) == (0, 0, approx(np.pi / 6))
    sim.restore(mark)
    sim.run(1)
    assert log(sim)[1] == ("release", approx(0.5, abs=2 * STEP))


def test_lowering_the_angle_releases_on_the_next_step():
    sim = spinner()
    sim.run(0.3)
    contact = sim.contact("Floor", "Top")
    assert (contact.a, contact.b, contact.contact, contact.held) == ("Top", "Floor", "Foot", True)
    assert (contact.angle, contact.age, contact.limit) == approx((0.6, 0.3, 1.0))
    assert contact.orientation == approx([np.cos(0.3), 0, 0, np.sin(0.3)])
    assert contact.points == approx(np.array([[0, 0, 0.02]]))
    sim.set("Foot.Angle", 0.5)
    sim.step()
    assert log(sim) == [("attach", 0), ("release", approx(0.301))]


def test_changing_the_model_releases_and_starts_as_on_a_first_touch():
    sim = spinner(model="B")
    sim.run(0.3)
    sim.live_scene.apply(SetProject(sim.project.rename_type("Foot", "Claw")))
    assert sim.contact("Top", "Floor").held
    sim.live_scene.apply(SetProject(sim.project.change_model("Claw", "GenericAContact")))
    sim.run(1)
    kinds, times = zip(*log(sim), strict=True)
    assert kinds == ("attach", "release", "attach", "release") and times == approx((0, 0.3, 0.3, 0.8), abs=2 * STEP)


@pytest.mark.parametrize("model", "AB")
def test_release_lets_a_hanging_body_fall(model):
    pcm = f"ContactType Foot = Generic{model}Contact {{ Angle = 180 deg }}; ObjectPair Bat * Roof -> Foot;"
    sim = build({"Roof": ceiling(), "Bat": ball(0.02, [0, 0, -0.02])}, pcm=pcm)
    sim.run(0.1)
    sim.release("Roof", "Bat")
    sim.run(0.1)
    assert log(sim) == [("attach", 0), ("release", approx(0.1))]
    assert sim.body("Bat").velocity[2] == approx(-0.1 * G) and sim.contact("Bat", "Roof") is None


def test_a_pin_replaces_only_the_shapes_of_its_rule_and_a_pair_has_one():
    shapes = [{"type": "sphere", "radius": 0.02, "position": [0, y, 0], "surface": s} for y, s in enumerate("ABC")]
    pcm = """ContactType One = GenericAContact; ContactType Two = GenericAContact;
             SurfacePair A * Default -> One; SurfacePair B * Default -> Two;"""
    bodies = {"Floor": floor(), "Bar": {"position": [0, 0, 0.02], "shapes": shapes}}
    sim = build(bodies, pcm=pcm, surfaces={name: {} for name in "ABC"})
    sim.run(0.2)
    assert {c.contact: c.held for c in sim.contacts} == {"DefaultContact": False, "One": True, "Two": False}
    assert sum(contact.force[2] for contact in sim.contacts) == approx(G * sim.body("Bar").mass)
    assert sim.contact("Bar", "Floor").contact == "One"


def test_no_contact_lets_a_pair_pass():
    sim = build({"Floor": floor(), "Ghost": ball(0.1, [0, 0, 0.1])}, pcm="ObjectPair Ghost * Floor -> NoContact;")
    sim.run(0.1)
    assert sim.contacts == [] and sim.body("Ghost").velocity[2] == approx(-0.1 * G)


def test_a_default_contact_can_be_queried():
    sim = build({"Floor": floor(), "Crate": box(0.2, [0, 0, 0.1], rotation=about([0, 0, 1], 0.4))})
    sim.run(0.25)
    (contact,) = sim.contacts
    assert (contact.a, contact.contact, contact.held, contact.limit) == ("Crate", "DefaultContact", False, None)
    assert (contact.angle, contact.age, contact.depth) == approx((0, 0.25, 0), abs=1e-9)
    assert np.linalg.norm(contact.points, axis=1) == approx([0.1 * np.sqrt(2)] * 4)
    assert sim.view.points()[1] == approx(np.tile([0, 0, 8 * G / 4], (4, 1)), abs=1e-5)


def test_each_shape_brings_its_own_friction():
    runners = [
        {"type": "sphere", "radius": 0.01, "position": [0, y, 0], "surface": s}
        for y, s in ((-1, "Ice"), (1, "Default"))
    ]
    sled = {"position": [0, 0, 0.01], "velocity": [0, 3, 0], "shapes": runners, "lock": ["x", "ry", "rz"]}
    sim = build({"Floor": floor(), "Sled": sled}, friction=0.4, surfaces={"Ice": {"friction": 0.1}})
    sim.run(0.5)
    assert sim.body("Sled").velocity[1] == approx(3 - (0.2 + 0.4) / 2 * G * 0.5, rel=0.002)


@pytest.mark.parametrize("facets", [4, 8, 32])
def test_a_polygon_cone_grips_less_between_its_corners(facets):
    for turn, grip in ((0, 1), (np.pi / facets, np.cos(np.pi / facets))):
        direction = np.array([np.cos(turn), np.sin(turn), 0])
        bodies = {"Floor": floor(), "Block": box([0.1, 0.1, 0.01], [0, 0, 0.005], velocity=2 * direction)}
        sim = build(bodies, world={"friction_facets": facets})
        sim.run(0.2)
        assert sim.body("Block").velocity @ direction == approx(2 - 0.5 * G * 0.2 * grip, rel=1e-5)


def test_editing_the_step_keeps_the_clock_and_editing_a_pose_restarts():
    sim = build({"Ball": ball(0.1, [0, 0, 0])})
    sim.run(1)
    sim.set("world.step", 0.0003)
    sim.step(1000)
    assert sim.time == approx(1.3, abs=1e-14) and sim.body("Ball").velocity[2] == approx(-1.3 * G)
    sim.set("bodies.Ball.position", [1, 2, 3])
    assert sim.time == 0 and list(sim.body("Ball").position) == [1, 2, 3]


def test_formulas_in_compiled_code_agree_with_python():
    text = "tan(t)/4 + asin(t/2)*acos(t/3) - atan2(t, 2)^2 + sinh(t)*cosh(t)*tanh(t) + exp(-t)*log(t + 1) + sqrt(t)"
    text += " + min(t, 0.3) + max(t, 0.6) + abs(0.5 - t) + floor(3*t + 0.1)*ceil(t + 0.1) + sign(t - 2) + hypot(t, 1)"
    sim = build({"Probe": ball(1, [0, 0, 0], motion={"type": "path", "x": text})})
    names = {**vars(math), "min": min, "max": max, "sign": np.sign}
    for time, x in trace(sim, 1, lambda: [sim.time, sim.body("Probe").position[0]], every=125):
        assert x == approx(eval(text.replace("^", "**"), {**names, "t": time}), abs=1e-13)


def test_a_force_in_time_gives_its_integral():
    sim = build({"Ball": ball(0.1, [0, 0, 0], mass=2.0, force=["push*t", 0, 0])}, world=NO_GRAVITY, params={"push": 4})
    sim.run(1)
    sim.set("params.push", 0)
    sim.run(1)
    assert sim.body("Ball").velocity == approx([1, 0, 0])


@pytest.mark.parametrize(
    "keys", [{"force": [0, 0, "sqrt(0.5 - t)"]}, {"motion": {"type": "path", "x": "log(0.5005 - t)"}}], ids=str
)
def test_a_state_that_goes_non_finite_stops_the_run_and_is_named(keys):
    sim = build({"Fine": ball(0.1, [5, 0, 0]), "Odd": ball(0.1, [0, 0, 0], **keys)})
    for _ in range(2):
        with pytest.raises(SimulationError, match="'Odd'"):
            sim.run(1)
        assert sim.time == approx(0.5) and np.isfinite(sim.view.positions).all()
    assert sim.body("Fine").velocity[2] == approx(-0.5 * G)


def test_bad_calls_are_refused_and_change_nothing():
    sim = spinner()
    before, top = fingerprint(sim), sim.body("Top")
    for call in (
        lambda: sim.step(-1),
        lambda: sim.step(1.5),
        lambda: sim.run(math.nan),
        lambda: sim.body("Tpo"),
        lambda: sim.set("Foot.Angle", -1),
        lambda: sim.restore(None),
        lambda: setattr(top, "position", [0, math.inf, 0]),
        lambda: setattr(top, "quaternion", [0, 0, 0, 0]),
        lambda: setattr(sim.body("Floor"), "velocity", [1, 0, 0]),
    ):
        with pytest.raises(InputError):
            call()
    with pytest.raises(ValueError, match="read-only"):
        top.position[2] = 1
    assert fingerprint(sim) == before


def test_an_empty_scene_runs():
    sim = build({})
    sim.run(0.01)
    assert (sim.steps, sim.energy(), sim.contacts) == (10, 0, [])


def test_the_log_keeps_the_last_events():
    events = EventLog()
    for index in range(KEPT + 777):
        events.append(index, "attach", "A", "B", "Foot", 0.0, (0.0, 0.0, 0.0))
    assert [event.index for event in events] == list(range(777, KEPT + 777))
    assert (events[0].index, events[-1].index, len(events.since(KEPT + 770))) == (777, KEPT + 776, 7)
