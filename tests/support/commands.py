"""Runs the `pcmlab` command in the test's own process."""

import pytest

from pcmlab.app.cli import main


def exit_status(*words):
    with pytest.raises(SystemExit) as ending:
        main([*map(str, words)])
    return ending.value.code
