"""The Robot panel, in the real window."""

import pytest
from support.real_window import real_window

from pcmlab.sim.scene.bundled import bundled_folder


def test_joint_sliders_set_the_start_pose_and_then_the_servos_target(tmp_path):
    controller = tmp_path / "faulty.py"
    controller.write_text("def control(sim):\n    if sim.time > 0.1:\n        sim.robot('Cat')\n")
    with real_window(tmp_path, bundled_folder() / "quadruped.urdf", "--controller", controller) as window:
        assert "faulty.py:3: unknown robot 'Cat'" in window.until("lab.runner.playback.paused and lab.runner.fault")
        controller.write_text("def control(sim):\n    sim.record('calls', sim.steps + 1)\n")
        window.key("r")
        window.until("sim.steps == 0")

        window.drag_slider("quadruped.FR_hip_joint", 0.25)
        assert window.ask("sim.joint('FR_hip_joint').value") == pytest.approx(-0.4, abs=0.05)
        window.key("period")
        assert window.until("sim.series.latest()") == {"calls": 1}
        window.drag_slider("quadruped.FR_hip_joint", 0.75)
        assert window.ask("sim.joint('FR_hip_joint').target") == pytest.approx(0.4, abs=0.05)
        assert window.ask("sim.steps") == 1

        def pink():
            window.ask("None")
            picture = window.screenshot(tmp_path / "view.png").convert("RGB").crop((0, 150, 900, 500))
            return sum(count for count, (r, g, b) in picture.getcolors(10**6) if min(r, b) > g + 25)

        assert pink() < 20
        window.key("k")
        assert pink() > 100  # collision shapes take the palette's colours, and the robot's paint has no pink
