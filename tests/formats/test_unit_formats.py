import math
from pathlib import Path

from pytest import approx

from pcmlab.sim import load


def test_a_parameters_unit_changes_only_how_it_is_shown():
    project = load(Path(__file__).with_name("units.toml")).project
    assert project.params == approx({"unseen": 1, "slope": math.pi / 9, "gap": 0.005, "rate": 3})
    assert [each.shown_unit for each in project.tunables() if each.group == "params"] == ["deg", "mm", "parts/s"]
