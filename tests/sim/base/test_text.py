from pathlib import Path

import pytest

from pcmlab.sim import InputError, load
from pcmlab.sim.base.text import decode
from pcmlab.sim.project.check import check_file

CYRILLIC = '# A leg\n[bodies."Нога"]\nmass = 1\n'


def test_a_scene_in_a_legacy_code_page_says_how_it_was_read(tmp_path):
    (tmp_path / "a.toml").write_bytes(CYRILLIC.encode("cp1251"))
    (warning,) = load(tmp_path / "a.toml").warnings
    assert warning.line == 2
    assert all(words in warning.cause for words in ("read as Windows-1252", "'Íîãà'", "save it as UTF-8"))
    (tmp_path / "a.toml").write_bytes(CYRILLIC.encode("utf-16"))
    assert not load(tmp_path / "a.toml").warnings


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.pcm", "ContactType Πόδι = NoContact;"), ("a.urdf", '<robot name="r"><link name="Πόδι"/></robot>')],
)
def test_so_do_rules_and_robots(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("cp1253"))
    report = check_file(tmp_path / name)
    assert not report.errors and any("not Unicode" in warning.cause for warning in report.warnings)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("a", "utf-8"),
        ("MZ = 1", "utf-8"),  # as a Windows program starts
        ("a = 1\x1a", "utf-8"),
        ("a\f= 1", "utf-8"),
        ("# coding: cp1252\nname = 'é'", "utf-8"),
        ("# café", "cp1252"),
        ("# “œuf” – 5 €", "cp1252"),
        ("# \x81\x90", "iso8859-1"),
        pytest.param("# plain\n" * 100_000 + "# é", "utf-8", id="late UTF-8"),
        pytest.param("# plain\n" * 100_000 + "# é’\n", "cp1252", id="late Windows-1252"),
    ],
)
def test_text_reads_and_saves_in_its_own_encoding(text, encoding):
    read = decode(Path("a"), text.encode(encoding))
    assert (read.content, read.encoding, read.modified) == (text, encoding, False)
    assert bool(read.warnings) == (encoding != "utf-8")


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        decode(Path("a"), bytes(range(256)) * 4)
