"""Exporting the plots."""

import csv

import pytest
from support.labs import play, rewind

from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.plots import Plot
from pcmlab.sim import load

BALL = '[world]\ngravity = [0, 0, -9.81]\n[bodies."=Ball"]\nmass = 2\nshapes = [{ type = "sphere", radius = 0.1 }]\n'


def test_the_export_has_both_runs_with_units_and_no_formula(tmp_path):
    (tmp_path / "ball.toml").write_text(BALL)
    lab = Lab(load("ball.toml"))
    play(lab, 1)
    rewind(lab, 0.5)
    lab.editor.set("world.gravity", [0, 0, 0])
    lab.runner.toggle_pause()
    play(lab, 0.5)
    lab.plots.export([Plot("Velocity")], tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8") as file:
        last = [*csv.DictReader(file)][-1]
    columns = "time (s)", "'=Ball.z velocity (m/s)", "earlier =Ball.z velocity (m/s)"
    assert [float(last[name]) for name in columns] == pytest.approx([1, -9.81 / 2, -9.81])
