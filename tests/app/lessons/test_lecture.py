"""A lecture in the real window: the gallery, Page Down and Up, full screen, a screenshot and a recording."""

import av
import pytest
from PIL import Image
from support.real_window import real_window


def test_a_lesson_is_presented_from_the_gallery_and_recorded(tmp_path):
    with real_window(tmp_path, "topple") as window:
        window.key("ctrl+g")
        window.click("tune-a-climber")
        window.until("lab.lesson and lab.runner.ready and window.native.fullscreen")
        window.xdotool("windowfocus", window.ask("window.native._window"))
        assert window.ask("'Contacts tab' not in places and imgui.get_io().display_size.x < 1000")  # large type

        window.key("F9", "Next")
        assert window.ask("lab.lesson.phase, sim.time") == ["asking", 0]
        window.key("Next")
        window.key("Next")
        window.until("lab.lesson.phase == 'showing'")
        assert window.ask("sim.body('Body').position[2]") == pytest.approx(0.2, abs=0.005)
        window.key("Prior")
        assert window.ask("lab.lesson.index, lab.lesson.phase, sim.time") == [1, "asking", 0]
        scale = 1280 / window.ask("imgui.get_io().display_size.x")
        window.click([scale * each for each in window.place("Foot.Angle", 0.5)])
        assert window.ask("np.degrees(sim.get('Foot.Angle'))") == pytest.approx(90, abs=1)  # between 45° and 135°
        window.key("F9")
        window.until("lab.capture.recording is None")
        window.key("F12")
        window.until("not lab.capture.wants_picture")

        window.key("Escape")
        window.until("not window.native.fullscreen and 'Contacts tab' in places")
    with Image.open(tmp_path / "climber.png") as picture:
        red, _, blue = picture.reduce(80).getpixel((14, 1))
        assert picture.size == (1280, 720) and red > blue + 30  # brick, where the panels would be
    with av.open(str(tmp_path / "climber.mp4")) as video:
        frames = [*video.decode(video=0)]
        assert len(frames) > 3 and (frames[0].width, frames[0].height) == (1280, 720)
