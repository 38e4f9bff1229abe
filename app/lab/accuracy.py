"""How far the window's run can be trusted: its warnings, and a check against a finer run in the background."""

import threading
import weakref

from ...sim.api.view import RunWarning
from ...sim.base.errors import InputError
from ...sim.history.history import History
from ...sim.verify.check import Check
from ...sim.verify.verdict import Verdict
from ..view.notices import Notices
from ..view.scene_view import Poses
from .runner import Runner

_GHOST_POSES = 500_000  # of bodies, in the finer run's track: 28 MB
_GHOST_FRAMES = 20_000  # instants in it at most


class _Cancelled(Exception):
    pass


class BackgroundCheck:
    """Of a run from its start to the present time. The stepper releases the GIL, so a thread is enough."""

    def __init__(self, history: History) -> None:
        sim = history.sim
        self.run, self.time = weakref.ref(history.run), sim.time
        self.progress = 0.0, ""  # the share done, and a label
        self.verdict: Verdict | None = None
        self._stop = threading.Event()
        frames = min(_GHOST_FRAMES, _GHOST_POSES // (len(sim.project.scene.bodies) + 1) + 1)
        self.thread = threading.Thread(target=self._check, args=(Check(sim), frames), daemon=True)
        self.thread.start()

    @property
    def running(self) -> bool:
        return self.thread.is_alive() and not self._stop.is_set()

    def cancel(self) -> None:
        self._stop.set()

    def _report(self, done: float, label: str) -> None:
        if self._stop.is_set():
            raise _Cancelled
        self.progress = done, label

    def _check(self, check: Check, frames: int) -> None:
        try:
            self.verdict = check.verdict(self._report, frames)
        except _Cancelled:
            return


class Accuracy:
    """A check that is under way is cancelled when this object is dropped."""

    def __init__(self) -> None:
        self.check: BackgroundCheck | None = None
        self._warnings: tuple[RunWarning, ...] = ()
        self._read: tuple[weakref.ref[object] | None, int] = None, 0  # the run that they are of, and up to which step

    def warnings(self, history: History) -> tuple[RunWarning, ...]:
        """Of the whole run, also while an earlier moment of it is shown."""
        (run, steps), sim = self._read, history.sim
        if run is None or run() is not history.run or sim.steps > steps:
            self._warnings, self._read = sim.view.run_warnings, (weakref.ref(history.run), sim.steps)
        return self._warnings

    def start(self, runner: Runner, notices: Notices) -> None:
        """It pauses the run, which might otherwise start over before the verdict is in."""
        if not runner.ready or runner.sim.steps == 0:
            notices.say("Let the scene run first. The check covers it from the start to the time shown.", "warning")
            return
        runner.history.sync()
        try:
            check = BackgroundCheck(runner.history)
        except InputError as error:
            notices.say(f"Cannot check: {error}", "error")
            return
        self.dismiss()
        self.check, runner.playback.paused = check, True
        weakref.finalize(self, _cancel, weakref.ref(check))

    def dismiss(self) -> None:
        if self.check:
            self.check.cancel()
        self.check = None

    def is_current(self, history: History) -> bool:
        """Whether the check is of this run, and not of one that a reset or an edit in the past has replaced."""
        return self.check is not None and self.check.run() is history.run

    def ghost(self, history: History) -> Poses | None:
        """The finer run at the present time."""
        verdict = self.check.verdict if self.check and self.is_current(history) else None
        return verdict.track.poses_at(history.sim.time) if verdict and verdict.track else None


def _cancel(check: "weakref.ref[BackgroundCheck]") -> None:
    if alive := check():
        alive.cancel()
