"""Settings files that are damaged, or newer than the program."""

import json

import pytest

from pcmlab.app.documents.settings import Settings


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
