"""Run warnings and `--verify` on the command line."""

import csv
import json
from pathlib import Path

from support.building import buried_boxes
from support.commands import exit_status
from support.real_window import needs_gl


def test_verify_reports_a_pass_and_a_failure_and_exits_with_0(capsys):
    run = "run", "shaker", "--time", "0.5", "--verify", "--measure", "Part.y.change"
    assert exit_status(*run) == 0
    out, err = capsys.readouterr()
    assert "Passed" in out and "Part.y.change moved by" in out and "warning" not in err
    assert exit_status(*run, "--json", "--set", "world.refine=false", "--set", "world.step=0.0125") == 0
    state = json.loads(capsys.readouterr().out)
    found, ours = state["verify"], state["measures"]["Part.y.change"]
    assert (found["passed"], found["chaotic"]) == (False, False)
    finer = found["results"]["Part.y.change"]["finer"]
    assert found["moved"] == abs(ours - finer) / abs(finer) > 0.01


def test_verify_takes_a_run_of_no_time(capsys):
    assert exit_status("run", "topple", "--time", "0", "--verify", "--json") == 0
    assert json.loads(capsys.readouterr().out)["verify"]["moved"] == 0


def test_run_prints_the_first_warning_of_each_cause_and_lists_all_in_json(capsys):
    assert exit_status("run", buried_boxes(), "--time", "0.01", "--json") == 0
    out, err = capsys.readouterr()
    listed = json.loads(out)["run_warnings"]
    printed = [line for line in err.splitlines() if "may be wrong" in line]
    assert len(printed) == len({warning["cause"] for warning in listed})
    assert listed[0]["time"] == 0.001 and printed[0].startswith(f"warning: {listed[0]['body']} may be wrong from")


def test_render_prints_them_too(tmp_path, capsys):
    needs_gl()
    assert exit_status("render", buried_boxes(), "--time", "0.01", "--size", "64x64", "-o", tmp_path / "a.png") == 0
    assert capsys.readouterr().err.count("deep inside several") == 1


def test_a_sweep_marks_the_runs_that_warned_and_keeps_the_marks_on_resuming(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = "sweep", buried_boxes(), "--time", "0.01", "--vary", "params.spacing=0.001,0.2", "--measure", "energy"
    for more in ("--plot", "a.png"), ("--resume",):
        assert exit_status(*words, "--csv", "a.csv", "--jobs", "1", *more) == 0
        buried, apart = csv.DictReader(Path("a.csv").read_text().splitlines())
        assert "may be wrong" in buried["warning"] and buried["energy"] and not buried["error"]
        assert not apart["warning"] and "1 of 2 runs gave warnings" in capsys.readouterr().err
