"""Saving, and the questions that come before anything is lost."""

import pytest
from support.labs import degrees, play, rewind, rewrite

from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.opening import open_scene
from pcmlab.sim import load
from pcmlab.sim.scene.bundled import bundled_scenes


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
