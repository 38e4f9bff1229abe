"""The window's check of accuracy and its list of warnings, without a window."""

from pytest import approx
from support.building import G, ball, build, buried_boxes
from support.labs import play, rewind

from pcmlab.app.lab.accuracy import Accuracy
from pcmlab.app.lab.lab import Lab
from pcmlab.sim import load


def test_the_finer_run_is_a_ghost_at_any_time_of_the_checked_run():
    lab = Lab(build({"Ball": ball(0.05, [0, 0, 10])}))
    accuracy = lab.state(Accuracy)
    accuracy.start(lab.runner, lab.notices)
    assert accuracy.check is None and "run first" in lab.notices.current.text
    play(lab, 0.5)
    accuracy.start(lab.runner, lab.notices)
    accuracy.check.thread.join()
    assert accuracy.check.verdict.passed and lab.runner.playback.paused
    rewind(lab, 0.2)
    (ghost,) = lab.frame((640, 480))[1].ghosts
    assert ghost.positions[0, 2] == approx(10 - G * 0.2**2 / 2)
    lab.editor.set("world.gravity", [0, 0, -1])
    assert accuracy.ghost(lab.runner.history) is None


def test_a_cancelled_check_ends_without_a_verdict(tmp_path):
    (tmp_path / "held.py").write_text("import os\ndef control(sim):\n    while os.path.exists('hold'): pass\n")
    lab = Lab(build({"Ball": ball(0.05, [0, 0, 10])}))
    lab.sim.add_controller(tmp_path / "held.py")
    play(lab, 0.2)
    (tmp_path / "hold").touch()
    accuracy = lab.state(Accuracy)
    accuracy.start(lab.runner, lab.notices)
    check = accuracy.check
    lab.update(0.1)
    assert check.running
    accuracy.dismiss()
    (tmp_path / "hold").unlink()
    check.thread.join()
    assert check.verdict is None


def test_warnings_stay_listed_in_the_past_and_go_with_their_run():
    lab = Lab(load(buried_boxes()))
    play(lab, 0.1)
    accuracy, history = lab.state(Accuracy), lab.runner.history
    listed = accuracy.warnings(history)
    rewind(lab, 0)
    assert listed and accuracy.warnings(history) == listed and not lab.sim.run_warnings
    lab.editor.reset()
    assert not accuracy.warnings(history)
