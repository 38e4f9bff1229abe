"""The navigator against the closed forms of its laws, on bodies whose motion is prescribed."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcmlab.app.navigator import GrabNavigator
from pcmlab.sim import InputError, load

SCENE = """
[world]
gravity = [0, 0, 0]
[bodies.Post]
fixed = true
position = [3, 4, 0]
rotation = { axis = [0, 0, 1], angle = "120 deg" }
shapes = [{ type = "sphere", radius = 0.1 }]
[bodies.Table]
position = [10, 0, 0]
motion = { type = "path", rz = "t*pi/2" }
shapes = [{ type = "sphere", radius = 0.1 }]
[bodies.Wheel]
position = [0, 20, 0]
motion = { type = "path", x = "5*t", ry = "4*t" }
shapes = [{ type = "sphere", radius = 0.1 }]
[bodies."Odd (name), 50%"]
fixed = true
position = [0, 0, 7]
shapes = [{ type = "sphere", radius = 0.1 }]
[viewpoints.Side]
position = [0, 2, 0]
heading = -170
"""
FOOT = 0.3048


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    file = tmp_path_factory.mktemp("navigator") / "nodes.toml"
    file.write_text(SCENE)
    return load(file)


@pytest.fixture
def sim(loaded):
    loaded.reset()
    return loaded


def steered(sim, *messages):
    nav = GrabNavigator(sim)
    for message in messages:
        nav.message(message)
    return nav


def fly(nav, seconds, rate=50, sim=None):
    for _ in range(round(seconds * rate)):
        if sim:
            sim.run(1 / rate)
        nav.update(1 / rate)


def settings_of(nav):
    return nav.mode, nav.distance_easin, nav.heading_easin, nav.heading_distance, nav.override, nav.speed, nav.rot_speed


def test_defaults_and_reset(sim):
    nav = steered(sim)
    assert (nav.position.tolist(), nav.heading) == ([0, 0, 0], 0)
    assert settings_of(nav) == ("grab", FOOT, 5, pytest.approx(1.524), True, 1, 90)
    nav = steered(sim, "grab Post move", "distanceEasin 2", "headingEasin 1", "headingDistance 9", "override off")
    for message in ("speed(3)", "rotSpeed(10)", "when(drop, teleport(1 2 3))", "reset"):
        nav.message(message)
    nav.update(0)
    assert settings_of(nav) == ("grab", FOOT, 5, pytest.approx(1.524), True, 3, 10)
    assert nav.node is None and nav.position.tolist() == [1, 2, 3]


@pytest.mark.parametrize("speed, easing", [(1, FOOT), (2.5, 1.0), (1, 0)])
def test_a_trip_takes_distance_plus_easing_over_speed(sim, speed, easing):
    nav = steered(sim, f"speed({speed})", f"distanceEasin({easing})", "rotSpeed(1000)", "grab(Post move)")
    nav.update((5 + easing) / speed - 1e-4)
    assert nav.events == [("grab", "Post")]
    nav.update(2e-4)
    assert nav.events == [("grab", "Post"), ("arrived", "Post")]
    assert nav.position.tolist() == [3, 4, 0] and nav.heading == pytest.approx(120)
    fly(nav, 1)
    assert len(nav.events) == 2


@pytest.mark.parametrize("rate", [1, 7, 60, 144])
def test_the_path_is_that_of_the_law_at_any_frame_rate(sim, rate):
    nav = steered(sim, "distanceEasin(2)", "headingEasin(40)", "rotSpeed(50)", "grab(Post move)")
    gap, turn, tick = 5.0, 120.0, 1e-4
    for _ in range(6):
        for _ in range(round(1 / tick)):  # the law itself, by small Euler steps
            turn -= tick * 50 * min(1, math.sqrt(turn / 40)) * (gap <= 5 * FOOT)
            gap -= tick * min(1, math.sqrt(gap / 2))
        fly(nav, 1, rate)
        assert nav.position == pytest.approx(np.array([3, 4, 0]) * (1 - gap / 5), abs=1e-3)
        assert nav.heading == pytest.approx(120 - turn, abs=0.02)


def test_turning_goes_the_short_way_and_arrival_waits_for_it(sim):
    nav = steered(sim, "teleport(0 2 0)", "rotSpeed(10)")
    nav.heading = 170
    nav.message("grab(Side move)")
    nav.update(0.5)
    assert nav.heading == pytest.approx(175)
    nav.update((20 + 5) / 10 - 0.501)
    assert nav.events[-1].kind == "grab"
    nav.update(0.002)
    assert nav.events[-1].kind == "arrived" and nav.heading == pytest.approx(-170)


def test_move_reaches_a_node_that_is_faster_than_the_navigator(sim):
    nav = steered(sim, "teleport(0 19 0)", "grab(Wheel move)")
    fly(nav, 1.32, sim=sim)
    assert nav.events[-1] == ("arrived", "Wheel")
    assert nav.position == pytest.approx([6.6, 20, 0])


def test_grab_rides_a_turntable_without_a_jump(sim):
    nav = steered(sim, "teleport(12 0 1)", "grab(Table)")
    nav.update(0.02)
    assert nav.position == pytest.approx([12, 0, 1]) and nav.heading == pytest.approx(0)
    fly(nav, 1, sim=sim)
    assert nav.position == pytest.approx([10, 2, 1]) and nav.heading == pytest.approx(90, abs=1e-6)
    nav.message("drop")
    fly(nav, 0.2, sim=sim)
    assert nav.position == pytest.approx([10, 2, 1])


def test_a_rolling_wheel_does_not_spin_the_heading(sim):
    nav = steered(sim, "grab(Wheel teleport)")
    for _ in range(20):
        fly(nav, 0.1, sim=sim)
        assert nav.heading == pytest.approx(0, abs=1e-6)
        assert nav.position == pytest.approx([5 * sim.time, 20, 0])


@pytest.mark.parametrize("rate", [10, 100])
def test_follow_is_a_first_order_lag_that_ignores_turning(sim, rate):
    nav = steered(sim, "teleport(0 19 1)", "grab(Wheel follow)")
    fly(nav, 0.5, rate, sim)
    assert nav.position == pytest.approx([5 * 0.5 - 5 * 0.25 * (1 - math.exp(-0.5 / 0.25)), 19, 1])
    assert nav.heading == 0


def test_grabs_arrivals_and_drops_are_logged_in_order(sim):
    nav = steered(sim, "grab(Post teleport)")
    fly(nav, 0.1)
    for message in ("mode(move)", "drop(Table)", "grab(Side grab)", "toggle(Side)", "toggle(Post)", "reset", "drop"):
        nav.message(message)
        fly(nav, 0.1)
    assert [f"{kind} {node}" for kind, node in nav.events] == [
        *("grab Post", "arrived Post", "arrived Post", "drop Post"),
        *("grab Side", "drop Side", "grab Post", "drop Post"),
    ]


def test_when_sends_its_message_on_the_next_update(sim):
    nav = steered(sim, "when(arrived, drop)", "grab(Post teleport)")
    nav.update(0.01)
    assert nav.node == "Post"
    nav.update(0.01)
    assert nav.node is None


def test_override_decides_whether_travel_counts(sim):
    nav = steered(sim, "grab(Post)")
    nav.travel([1, 0, 0], 10)
    nav.update(0.01)
    assert nav.position == pytest.approx([0, 0, 0])
    nav.message("override(false)")
    nav.travel([1, 0, 0], 10)
    nav.update(0.01)
    assert nav.position == pytest.approx([1, 0, 0]) and nav.heading == pytest.approx(10)
    nav.message("override")
    assert nav.override


@pytest.mark.parametrize("text", ["grab(Post move)", "grab(Post, move)", "grab Post move", " GRAB ( post  Move ) "])
def test_every_way_to_write_a_message_means_the_same(sim, text):
    nav = steered(sim, text)
    assert (nav.node, nav.mode) == ("Post", "move")


def test_a_message_takes_units_and_quoted_names(sim):
    nav = steered(sim, "distanceEasin(2 ft)", "teleport(1ft, \u22122 ft, 3)", 'grab("Odd (name), 50%")')
    assert nav.distance_easin == 2 * FOOT and nav.position.tolist() == [FOOT, -2 * FOOT, 3]
    assert nav.node == "Odd (name), 50%"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("grab(Pots)", "did you mean 'Post'"),
        ("grab(Side fly)", "unknown mode"),
        ("garb(Side)", "did you mean 'grab'"),
        ("speed(0)", "above 0"),
        ("speed(1,5)", "not a comma"),
        ("distanceEasin(-1)", "negative"),
        ("teleport(1 2)", "x y z"),
        ("teleport(1 2 nan)", "expected a number"),
        ("override(maybe)", "boolean"),
        ("when(arrived, grab(Nobody))", "Nobody"),
        ("grab(Side", "bracket"),
    ],
)
def test_a_bad_message_changes_nothing(sim, text, cause):
    nav = steered(sim, "grab(Post move)")
    before = settings_of(nav)
    with pytest.raises(InputError, match=cause):
        nav.message(text)
    assert (settings_of(nav), nav.node, len(nav.events)) == (before, "Post", 1)


PIECES = 'grab when drop mode speed teleport headingEasin distanceEasin arrived move Post ( ) , " 0 1e999 -1 2 ft'


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=7).map(" ".join))
def test_any_text_is_obeyed_or_refused(loaded, text):
    nav = steered(loaded, "grab(Post move)")
    try:
        nav.message(text)
    except InputError as error:
        assert error.cause
    nav.update(0.1)
    assert np.isfinite([*nav.position, nav.heading]).all()


def test_the_app_imports_no_graphics_until_it_draws():
    code = "import sys, pcmlab.app.navigator, pcmlab.app.lab.lab, pcmlab.app.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyglet", "moderngl", "imgui_bundle"} & set(modules)
