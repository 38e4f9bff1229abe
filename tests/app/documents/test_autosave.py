"""Unsaved edits that outlive their window."""

import pytest
from support.labs import degrees, play, rewrite

from pcmlab.app.documents.autosave import Autosave
from pcmlab.app.documents.settings import Settings
from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.opening import offer_recovery
from pcmlab.sim import load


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
