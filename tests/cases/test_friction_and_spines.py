"""FrictionContact and SpineContact."""

import math

import numpy as np
import pytest
from scipy import integrate, stats
from support.building import STEP, G, about, ball, box, build, floor, log, trace

PAD = [0.1, 0.1, 0.01]


def on_floor(model, pad=None, **more):
    pad = box(PAD, [0, 0, 0.005], mass=1.0) | (pad or {})
    return build({"Floor": floor(), "Pad": pad}, pcm=f"ContactType T = {model}; ObjectPair Pad * Floor -> T;", **more)


@pytest.mark.parametrize("model, mu", [("FrictionContact { Mu = 0.2 }", 0.2), ("FrictionContact", 0.7)])
def test_mu_replaces_the_surfaces_unless_it_is_unset(model, mu):
    sim = on_floor(model, {"velocity": [1.2, 1.6, 0]}, friction=0.7)
    sim.run(1.2)
    assert np.hypot(*sim.body("Pad").position[:2]) == pytest.approx(2**2 / (2 * mu * G), rel=0.005)


@pytest.mark.parametrize("values, restitution", [("Restitution = 0.5", 0.5), ("Mu = 0.1", 0.8), ("Restitution = 0", 0)])
def test_restitution_does_too(values, restitution):
    sim = on_floor(f"FrictionContact {{ {values} }}", ball(0.05, [0, 0, 1.05]), restitution=0.8)
    sim.run(math.sqrt(2 / G) + 0.005)
    assert trace(sim, 0.5, lambda: sim.body("Pad").position[2]).max() - 0.05 == pytest.approx(restitution**2, abs=0.005)


@pytest.mark.parametrize("along, across", [(0.1, 0.6), (0.8, 0.2), (0.0, 0.5)])
@pytest.mark.parametrize("heading, launch", [(0, 0), (0, math.pi / 2), (0.9, 0.6), (-2, 4)])
def test_an_elliptic_cone_turns_with_a_and_dissipates_the_most_it_can(along, across, heading, launch):
    def slowing(_, v):
        mus = np.array([across, along])
        return -G * mus**2 * v / max(np.linalg.norm(mus * v), 1e-6)

    axes = np.array([[math.cos(heading), -math.sin(heading)], [math.sin(heading), math.cos(heading)]])
    start = 2 * np.array([math.cos(launch), math.sin(launch)])
    pad = {"rotation": about([0, 0, 1], heading), "velocity": [*axes @ start, 0], "lock": ["rz"]}
    sim = on_floor(f"FrictionContact {{ Mu = {along}, MuAcross = {across} }}", pad)
    sim.run(0.2)
    expected = integrate.solve_ivp(slowing, (0, 0.2), start, rtol=1e-8).y[:, -1]
    assert axes.T @ sim.body("Pad").velocity[:2] == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize("direction", [0.0, 0.4, 1.2, math.pi / 2])
def test_it_sticks_inside_the_ellipse_which_is_what_its_curve_shows(direction):
    radius = G / math.hypot(math.cos(direction) / 0.6, math.sin(direction) / 0.2)
    for share in (0.98, 1.02):
        force = [share * radius * math.cos(direction), share * radius * math.sin(direction), 0]
        sim = on_floor("FrictionContact { Mu = 0.2, MuAcross = 0.6 }", {"force": force})
        sim.run(0.3)
        assert (np.linalg.norm(sim.body("Pad").velocity) < 1e-6) == (share < 1)
        contact = sim.contact("Pad", "Floor")
        assert contact.limit_curve[-1][0] * G == pytest.approx(radius, rel=0.03)
        assert contact.load == pytest.approx([min(share, 1) * radius, -G], rel=0.03)


# SpineContact. The floor has no friction, so whatever stops the pad is the spine.


def dragged(force=(0, 2, 0), values="", **pad):
    return on_floor(f"SpineContact {{ {values} }}", {"force": force, **pad}, friction=0.0)


def caught(values=""):
    sim = dragged(values=values)
    sim.run(0.6)
    assert [kind for kind, _ in log(sim)] == ["attach"] and np.linalg.norm(sim.body("Pad").velocity) < 1e-6
    return sim


def first_catch(sim):
    """The pad accelerates at 2 m/s² until then."""
    sim.run(0.6)
    return sim.events[0].time ** 2


def test_the_drag_before_a_catch_is_exponential_with_mean_spacing():
    sim, distances = dragged(values="Spacing = 0.02"), []
    for seed in range(150):
        sim.set("T.Seed", seed)
        sim.reset()
        distances.append(first_catch(sim))
    assert stats.kstest(distances, stats.expon(scale=0.02).cdf).pvalue > 0.01


def test_each_catch_and_each_pair_draws_anew_and_a_replay_repeats_them():
    """The pads are pulled too hard to be held, so they rip from one asperity to the next."""
    pads = {f"Pad{i}": box(PAD, [0.2 * i, 0, 0.005], mass=1.0, force=[0, 1.1, 0]) for i in range(2)}
    pcm = 'ContactType T = SpineContact { Force = 1, Seed = 7 }; ObjectPair "Pad*" * Floor -> T;'
    sim, twin = (build({"Floor": floor(), **pads}, pcm=pcm, friction=0.0) for _ in range(2))
    sim.run(0.4)
    mark = sim.snapshot()
    sim.run(0.6)
    twin.run(1)
    sim.restore(mark)
    sim.run(0.6)
    assert sim.events == twin.events
    places = [[e.point[1] for e in sim.events if e.kind == "attach" and e.a == name] for name in pads]
    assert places[0][:5] != pytest.approx(places[1][:5], rel=0.05)
    for gaps in map(np.diff, places):
        assert len(gaps) > 30 and 0.5 < gaps.std() / gaps.mean() < 1.5


def test_each_touch_draws_anew():
    sim, distances = dragged(), []
    for _ in range(4):
        pad = sim.body("Pad")
        pad.position, pad.velocity = [0, 0, 0.5], [0, 0, 0]
        sim.step(3)
        pad.position, pad.velocity = [0, 0, 0.005], [0, 0, 0]
        sim.run(0.6)
        distances.append(round(pad.position[1], 4))
    assert len(set(distances)) == 4


@pytest.mark.parametrize("force", [(0, -2, 0), (2, 0, 0), (0, 0, -2)])
def test_it_never_catches_in_any_other_direction(force):
    sim = dragged(force, "Spacing = 0.0005")
    sim.run(1)
    assert not sim.events and sim.body("Pad").velocity[:2] == pytest.approx(force[:2], abs=1e-6)


def test_plus_y_turns_with_the_foot():
    sim = dragged((-2, 0, 0), rotation=about([0, 0, 1], math.pi / 2))
    sim.run(0.6)
    assert sim.contact("Pad", "Floor").held


TAN_20 = math.tan(math.radians(20))


@pytest.mark.parametrize(
    "across, along, pull, holds",
    [
        (0, 19.8, -G, True),
        (0, 20.2, -G, False),
        (0, 10, 9.8 * TAN_20, True),
        (0, 10, 10.2 * TAN_20, False),
        (9.7 * TAN_20, 10, 0, True),
        (11 * TAN_20, 10, 0, False),
        (0, 0.01, -G, True),
        (0, 0, -G, False),
        (0, -1, -G, False),
    ],
)
def test_it_holds_within_the_load_angle_and_the_force_and_only_while_loaded(across, along, pull, holds):
    sim = caught()
    start = sim.body("Pad").position
    sim.set("bodies.Pad.force", [across, along, pull + G])
    sim.run(0.3)
    assert (len(sim.events) == 1) == holds
    if holds:
        assert np.linalg.norm(sim.body("Pad").position - start) < 1e-6
    elif not across and pull < 0:
        assert log(sim)[1] == ("release", pytest.approx(0.6, abs=2.01 * STEP))


def test_a_catch_brakes_with_no_more_than_force():
    sim = dragged((0, 5, 0), "Spacing = 1e-6, Force = 15", velocity=[0, 1, 0])
    sim.run(0.3)
    assert sim.body("Pad").position[1] == pytest.approx(1**2 / (2 * (15 - 5)), rel=0.02)
    assert [kind for kind, _ in log(sim)] == ["attach"] and sim.missed_steps == 0
