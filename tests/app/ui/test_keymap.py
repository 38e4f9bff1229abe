"""The table of keys."""

from pcmlab.app.ui.keymap import KEYS, TRAVEL


def test_no_key_has_two_jobs():
    chords = [key.chord for key in KEYS] + [key for move in TRAVEL for key in (move.plus, move.minus)]
    assert len(chords) == len(set(chords))
