"""The scale of text on screens of different sizes."""

from pcmlab.app.view.display import display_scale, picture_scale


def test_text_follows_the_display():
    assert [display_scale(1, screen) for screen in ((1366, 768), (2560, 1440), (3840, 2160))] == [1, 1, 2]
    assert display_scale(1.5, (3840, 2160)) == 1.5
    assert picture_scale((3840, 2160), True) == 2 * picture_scale((1920, 1080), True)
