"""Rewinding, undoing, saving, reloading and recovering, on a lab without a window."""

import csv
import json
import math
import shutil

import numpy as np
import pytest

from pcmlab.app.documents.autosave import Autosave
from pcmlab.app.documents.settings import Settings
from pcmlab.app.lab import playback, runner
from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.opening import offer_recovery, open_scene
from pcmlab.app.lab.plots import Plot
from pcmlab.app.view.picking import Hit
from pcmlab.sim import load
from pcmlab.sim.scene.bundled import bundled_scenes

BALL = '[world]\ngravity = [0, 0, -9.81]\n[bodies."=Ball"]\nmass = 2\nshapes = [{ type = "sphere", radius = 0.1 }]\n'


@pytest.fixture(autouse=True)
def unhurried(monkeypatch, tmp_path):
    monkeypatch.setattr(playback, "BUDGET", 1e6)
    monkeypatch.setattr(runner, "_LOAD_WAIT", None)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scene(tmp_path):
    for suffix in (".toml", ".pcm"):
        shutil.copy(bundled_scenes()["climber"].with_suffix(suffix), tmp_path)
    return tmp_path / "climber.toml"


@pytest.fixture
def lab(scene):
    return Lab(load(scene))


def play(lab, seconds):
    for _ in range(round(seconds * 10)):
        lab.update(0.1)


def rewind(lab, time):
    lab.timeline.go_to(time)
    lab.update(0)


def degrees(lab):
    return round(math.degrees(lab.sim.get("Foot.Angle")))


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def steps_with_events(seconds):
    sim, found = load("climber"), []
    for _ in range(round(seconds * 1000)):
        before = sim.events.total
        sim.step()
        found += [(sim.steps, event.kind) for event in sim.events.since(before)]
    return found


def test_jumps_land_on_the_first_step_that_shows_each_event(lab):
    expected, landed = [steps for steps, _ in steps_with_events(2)], []
    play(lab, 2)
    for jump in [lab.timeline.previous_event] * len(expected) + [lab.timeline.next_event] * (len(expected) - 1):
        jump()
        lab.update(0)
        landed.append(lab.sim.steps)
    assert landed == expected[::-1] + expected[1:]


def test_it_pauses_on_each_release(lab):
    lab.timeline.pause_on = "release"
    for steps in [steps for steps, kind in steps_with_events(2) if kind == "release"]:
        lab.runner.playback.paused = False
        play(lab, 1)
        assert lab.runner.playback.paused and lab.sim.steps == steps


def test_a_what_if_that_ends_in_a_fall_waits_before_it_starts_over(lab):
    play(lab, 2)
    rewind(lab, 1)
    lab.editor.set("Foot.Angle", "60 deg")
    lab.runner.toggle_pause()
    play(lab, 3)
    assert lab.runner.playback.paused and lab.sim.body("Body").position[2] < 0.1
    assert lab.runner.history.earlier.sim.body("Body").position[2] > 0.5
    lab.runner.toggle_pause()
    play(lab, 0.3)
    assert lab.sim.time < 0.3 and lab.timeline.ghost_ready and degrees(lab) == 60


def test_undo_and_redo_retrace_values_drags_and_rules(lab):
    texts = [lab.sim.project.texts]

    def drag():
        lab.editor.set_dragging(True)
        for angle in (93, 94, 95):
            lab.editor.set("Foot.Angle", f"{angle} deg")
            lab.update(0.01)
        lab.editor.set_dragging(False)

    for edit in (
        drag,
        lambda: lab.editor.set("params.speed", 3),
        lambda: lab.editor.change(lambda project: project.rename_type("Foot", "Hook")),
        lambda: lab.editor.change(lambda project: project.delete_type("Hook")),
    ):
        edit()
        lab.update(0.01)
        texts.append(lab.sim.project.texts)
    lab.document.save()
    for expected in texts[-2::-1]:
        lab.editor.undo_stack.undo()
        assert lab.sim.project.texts == expected and lab.document.unsaved
    for expected in texts[1:]:
        lab.editor.undo_stack.redo()
        assert lab.sim.project.texts == expected
    assert not lab.document.unsaved


def test_later_edits_are_saved_from_the_past_and_come_back_by_undo_after_a_branch(lab, scene):
    play(lab, 0.5)
    lab.editor.set("Foot.Angle", "97 deg")
    play(lab, 0.2)
    rewind(lab, 0.2)
    lab.document.save()
    assert "Angle = 97 deg" in scene.with_suffix(".pcm").read_text()
    assert (degrees(lab), lab.sim.steps, lab.runner.history.earlier, lab.document.unsaved) == (92, 200, None, False)
    lab.editor.set("params.speed", 3)
    lab.editor.undo_stack.undo()
    assert (degrees(lab), lab.sim.get("params.speed")) == (92, 2)
    lab.editor.undo_stack.undo()
    assert degrees(lab) == 97


def test_a_pull_carries_the_weight_on_a_spring_and_can_be_undone(tmp_path):
    (tmp_path / "ball.toml").write_text(BALL)
    lab = Lab(load("ball.toml"))
    lab.spring.grab(Hit("=Ball", np.zeros(3)), lab.viewport.camera((800, 600)))
    play(lab, 4)
    stiffness = lab.sim.view.tug.stiffness
    assert lab.sim.body("=Ball").position[2] == pytest.approx(-2 * 9.81 / stiffness, rel=1e-3)
    lab.spring.let_go()
    lab.editor.undo_stack.undo()
    lab.editor.undo_stack.redo()
    lab.update(0)
    assert lab.sim.steps == 4000
    lab.editor.undo_stack.undo()
    lab.runner.toggle_pause()
    play(lab, 1)
    assert lab.sim.body("=Ball").velocity[2] == pytest.approx(-9.81)


def test_the_export_has_both_runs_with_units_and_no_formula(tmp_path):
    (tmp_path / "ball.toml").write_text(BALL)
    lab = Lab(load("ball.toml"))
    play(lab, 1)
    rewind(lab, 0.5)
    lab.editor.set("world.gravity", [0, 0, 0])
    lab.runner.toggle_pause()
    play(lab, 0.5)
    lab.plots.export([Plot("Velocity")], tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8") as file:
        last = [*csv.DictReader(file)][-1]
    columns = "time (s)", "'=Ball.z velocity (m/s)", "earlier =Ball.z velocity (m/s)"
    assert [float(last[name]) for name in columns] == pytest.approx([1, -9.81 / 2, -9.81])


def test_a_bundled_scene_is_saved_as_a_copy(tmp_path):
    lab, original = Lab(load("climber")), bundled_scenes()["climber"].with_suffix(".pcm").read_bytes()
    lab.editor.set("Foot.Angle", "97 deg")
    lab.document.save()
    play(lab, 1)
    assert (tmp_path / "climber.pcm").read_bytes() == original.replace(b"92 deg", b"97 deg")
    assert lab.document.settings.recent == [str(tmp_path / "climber.toml")]
    assert not lab.dialogs.waiting and not lab.document.unsaved and lab.sim.steps == 1000


@pytest.mark.parametrize("answer, left, on_disk", [("Cancel", False, 92), ("Discard", True, 92), ("Save", True, 97)])
def test_closing_and_switching_ask_about_unsaved_edits(scene, answer, left, on_disk):
    for leave in (lambda lab: lab.quit(), lambda lab: open_scene(lab, "topple")):
        lab = Lab(load(scene))
        lab.editor.set("Foot.Angle", "97 deg")
        lab.editor.set("params.speed", 2.5 if lab.sim.get("params.speed") == 2 else 3)
        leave(lab)
        assert not lab.closing and lab.runner.scene.title == "Climber"
        lab.dialogs.answer(answer)
        assert (lab.closing or lab.runner.scene.title != "Climber") == left
        assert f"Angle = {on_disk} deg" in scene.with_suffix(".pcm").read_text()


def test_a_file_reloads_live_and_a_broken_one_leaves_the_run_going(lab, scene):
    pcm, lab.viewport.selected, lab.viewport.boom.yaw = scene.with_suffix(".pcm"), "Foot1", 12.0
    lab.editor.set("params.speed", 2.5)
    rewrite(pcm, "92 deg", "97,5 deg")
    play(lab, 1)
    assert lab.document.reloader.broken.startswith(f"{pcm}:3: ") and degrees(lab) == 92
    rewrite(pcm, "97,5 deg", "97 deg")
    play(lab, 1)
    assert (lab.document.reloader.broken, degrees(lab), lab.sim.get("params.speed")) == (None, 97, 2.5)
    assert (lab.viewport.selected, lab.viewport.boom.yaw, lab.viewport.navigator.node, lab.sim.steps) == (
        "Foot1",
        12.0,
        "Body",
        2000,
    )


def test_a_controller_file_reloads(scene):
    file = scene.with_name("count.py")
    file.write_text("def control(sim):\n    sim.record('n', 1)\n")
    lab = Lab(load(scene, controller=file))
    lab.runner.playback.speed = 0.1
    rewrite(file, "1)", "2")
    play(lab, 0.6)
    assert "count.py:2" in lab.document.reloader.broken and lab.sim.series.latest() == {"n": 1}
    rewrite(file, "2", "22)")
    play(lab, 0.6)
    assert lab.sim.series.latest() == {"n": 22}


def test_a_change_on_disk_is_never_overwritten_unasked(lab, scene):
    pcm = scene.with_suffix(".pcm")
    lab.editor.set("Foot.Angle", "95 deg")
    rewrite(pcm, "92 deg", "100 deg")
    play(lab, 0.6)
    lab.dialogs.answer("Keep my edits")
    lab.document.save()
    lab.dialogs.answer("Cancel")
    rewrite(pcm, "100 deg", "101.0 deg")
    play(lab, 0.6)
    lab.dialogs.answer("Load the file")
    assert degrees(lab) == 101 and not lab.document.unsaved
    rewind(lab, 0.1)  # to before the reload
    lab.editor.set("Foot.Angle", "96 deg")
    lab.document.save()
    assert "101.0 deg" in pcm.read_text()
    lab.dialogs.answer("Overwrite")
    assert "96 deg" in pcm.read_text() and not lab.document.unsaved


def attached(scene, folder):
    lab = Lab(load(scene))
    lab.document.attach(Settings.read(folder), Autosave(folder))
    offer_recovery(lab)
    return lab


@pytest.mark.parametrize("same_scene", [True, False])
def test_unsaved_edits_are_offered_back_only_once_their_window_is_gone(scene, tmp_path, same_scene):
    first, opened = attached(scene, tmp_path), scene if same_scene else "topple"
    first.editor.set("Foot.Angle", "97 deg")
    play(first, 0.6)
    assert not attached(opened, tmp_path).dialogs.waiting
    first.document.autosave.close()
    rewrite(scene.with_suffix(".pcm"), "92 deg", "93 deg")
    second = attached(opened, tmp_path)
    second.dialogs.answer("Restore them")
    assert degrees(second) == 97 and second.document.unsaved
    second.document.save()
    second.dialogs.answer("Overwrite")
    assert not [*(tmp_path / "recovery").iterdir()]


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\0", b'{"version": 1, "theme"', b"[]", b"[" * 100_000]
    + [json.dumps({"version": 1, name: value}).encode() for name in vars(Settings()) for value in (None, [[]])],
    ids=lambda content: repr(content[:40]),
)
def test_damaged_settings_fall_back_on_the_defaults(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    settings = Settings.read(tmp_path)
    assert settings == Settings()
    settings.write()
    assert Settings.read(tmp_path).trouble == ""


def test_settings_from_a_newer_version_are_left_alone(tmp_path):
    (tmp_path / "settings.json").write_text(newer := '{"version": 2, "theme": "light"}')
    Settings.read(tmp_path).write()
    assert (tmp_path / "settings.json").read_text() == newer
