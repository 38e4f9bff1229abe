"""Files that another program changes while the scene runs."""

from support.labs import degrees, play, rewrite

from pcmlab.app.lab.lab import Lab
from pcmlab.sim import load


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
