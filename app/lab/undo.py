"""Undo and redo. An edit of the files' values is taken back at the present time; a pull, by going back to before it."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from ...sim.api.edits import SetProject
from ...sim.history.run import Flag
from ...sim.project.project import Project

if TYPE_CHECKING:
    from .lab import Lab

DEPTH = 200


class Pulled(NamedTuple):
    began: Flag
    left_behind: int = 0  # once undone: the id of the History that holds the run with the pull


class Undo:
    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self.done: deque[Project | Pulled] = deque(maxlen=DEPTH)  # each project is the one before an edit
        self.undone: list[Project | Pulled] = []

    def remember(self, entry: Project | Pulled) -> None:
        self.done.append(entry)
        self.undone.clear()

    def undo(self) -> None:
        lab, history = self._lab, self._lab.history
        while self.done and lab.progress is None:
            entry = self.done.pop()
            if isinstance(entry, Project):
                self.undone.append(self._put_back(entry))
                return
            ahead = history.latest_project
            if entry.began in history.run.flags and entry.began.steps >= history.run.start:  # else its run is gone
                lab.playback.paused, lab.timeline.goal = True, None
                history.seek(entry.began.steps)
                history.wake_controllers()
                history.cut()
                if ahead.texts != lab.sim.project.texts:
                    self._put_back(ahead)
                self.undone.append(Pulled(entry.began, id(history.earlier)))
                return
        lab.say("Nothing to undo")

    def redo(self) -> None:
        lab, history = self._lab, self._lab.history
        while self.undone and lab.progress is None:
            entry = self.undone.pop()
            if isinstance(entry, Project):
                self.done.append(self._put_back(entry))
                return
            if history.earlier and id(history.earlier) == entry.left_behind:
                history.swap()
                history.earlier = None
                lab.timeline.to_end()
                self.done.append(entry)
                return
        lab.say("Nothing to redo")

    def _put_back(self, project: Project) -> Project:
        """Returns the project that it replaces."""
        replaced = self._lab.history.latest_project
        self._lab.edit(lambda sim: sim.live_scene.apply(SetProject(sim.live_scene.on_disk(project))), undoable=False)
        return replaced
