"""Fixtures and helpers for tests of a Lab without a window."""

import math
import shutil

import pytest

from pcmlab.app.lab import playback, runner
from pcmlab.app.lab.lab import Lab
from pcmlab.sim import load
from pcmlab.sim.scene.bundled import bundled_scenes


@pytest.fixture(autouse=True)
def unhurried(monkeypatch, tmp_path):
    """Every step that is due is taken, and kernels are waited for, however slow the computer is."""
    monkeypatch.setattr(playback, "BUDGET", 1e6)
    monkeypatch.setattr(runner, "_LOAD_WAIT", None)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scene(tmp_path):
    for suffix in (".toml", ".pcm"):
        shutil.copy(bundled_scenes()["climber"].with_suffix(suffix), tmp_path)
    return tmp_path / "climber.toml"


@pytest.fixture
def lab(scene):
    return Lab(load(scene))


def play(lab, seconds):
    for _ in range(round(seconds * 10)):
        lab.update(0.1)


def rewind(lab, time):
    lab.timeline.go_to(time)
    lab.update(0)


def degrees(lab):
    return round(math.degrees(lab.sim.get("Foot.Angle")))


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
