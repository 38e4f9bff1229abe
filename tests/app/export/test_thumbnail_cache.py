"""The gallery's pictures."""

from PIL import Image

from pcmlab.app.export.thumbnail_cache import SIZE, start_drawing, thumbnail_file


def test_a_thumbnail_is_drawn_by_another_process_and_follows_its_scene(tmp_path, monkeypatch):
    monkeypatch.setenv("PCMLAB_CACHE", str(tmp_path / "cache"))
    scene = tmp_path / "ball.toml"
    scene.write_text('[bodies.Ball]\nshapes = [{ type = "sphere", radius = 1, color = "#ff0000" }]')
    assert start_drawing([tmp_path / "missing.toml", scene], "light").wait() == 0
    with Image.open(thumbnail_file(scene, "light")) as picture:
        red, _, blue = picture.getpixel((SIZE[0] // 2, SIZE[1] // 2))
        assert picture.size == SIZE and red > 2 * blue
    assert not thumbnail_file(scene, "dark").exists()
    scene.write_text(scene.read_text().replace("ff0000", "0000ff"))
    assert not thumbnail_file(scene, "light").exists()
