"""The templates of `pcmlab new` work as written, and a built-in model is as short as a user's."""

import inspect
import json
import math
import re
import shlex
from pathlib import Path

import pytest
from support.commands import exit_status

from pcmlab.sim import models

pytestmark = pytest.mark.filterwarnings("error:.*plain Python")


def pcmlab(command):
    return exit_status(*shlex.split(command))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_generic_a_is_a_short_file_on_the_public_mechanism():
    source = inspect.getsource(inspect.getmodule(models.GenericAContact))
    imported = re.findall(r"\w+", " ".join(re.findall(r"^from \S+ import (.*)", source, re.MULTILINE)))
    assert len(source.splitlines()) < 40 and {*imported} <= {*models.__all__}


def test_a_new_scene_runs_and_a_new_model_behaves_as_default_contact(capsys):
    assert pcmlab("new scene 'my lab/first try'") == pcmlab("new contact Sticky.py") == 0
    rules = Path("my lab/first try.pcm")
    original = rules.read_text()

    def run(model):
        rules.write_text(original.replace("GenericAContact { Angle = 30 deg }", model))
        capsys.readouterr()
        assert pcmlab("run 'my lab/first try.toml' --plugin Sticky.py --time 1.5 --json") == 0
        printed = capsys.readouterr()
        assert "warning" not in printed.err
        return json.loads(printed.out)

    assert [event["kind"] for event in run("GenericAContact { Angle = 30 deg }")["events"]][:2] == ["attach", "release"]
    assert run("Sticky") == run("DefaultContact") != run("Sticky { Grip = 0.1 }")
    for suggestion in re.findall(r"^#   (\w+Contact .*)", original, re.MULTILINE):
        assert run(suggestion)["time"] == 1.5
    scene = Path("my lab/first try.toml")
    scene.write_text(
        re.sub(r"(?s)# \[bodies.Arm\].*?max_force = 2 }", lambda m: re.sub("(?m)^# ?", "", m[0]), scene.read_text())
    )
    assert run("DefaultContact")["joints"]["Shoulder"]["value"] == pytest.approx(0.8 * math.sin(4.5), abs=0.1)


@pytest.mark.parametrize(
    "command, cause",
    [
        ("new scene kept", "kept.pcm: this file already exists"),
        ("new contact kept", "kept.py: this file already exists"),
        ("new scene kept.py/inside", "cannot save"),
        ("new scene ..", "not a name"),
        ("new contact sticky-foot", "StickyFoot"),
        ("new contact class", "cannot name"),
        ("new contact geckocontact", "already means"),
        ("new contact friction", "already means"),
        ("check climber --plugin kept.py", "kept.py:1: NameError"),
    ],
)
def test_bad_names_are_refused_and_nothing_is_overwritten(command, cause, capsys):
    for name in ("kept.pcm", "kept.py"):
        Path(name).write_text("mine")
    assert pcmlab(command) == 2 and cause in capsys.readouterr().err
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"kept.pcm": "mine", "kept.py": "mine"}
