"""Follows the scene's files, and the plugins and controllers that the user named, as another program changes them."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...sim.api.controller_file import ControllerFile
from ...sim.api.edits import SetProject
from ...sim.base.errors import InputError
from ...sim.base.text import printable
from ...sim.project.project import Project
from .file_watcher import FileWatcher

if TYPE_CHECKING:
    from ..lab.lab import Lab


class HotReloader:
    def __init__(self, lab: "Lab") -> None:
        self._lab, self._watched = lab, lab.history.latest_project
        self._watcher = FileWatcher(self._files())
        self._changed: set[Path] = set()  # and not yet taken in
        self.edition = self._watched.edition  # of the files on disk
        self.broken: str | None = None  # why they cannot be loaded

    def _controllers(self) -> set[Path]:
        return {file.path for file in self._lab.sim.live_scene.controllers.files}

    def _files(self) -> set[Path]:
        return {*self._watched.files, *self._controllers()}

    def update(self, seconds: float) -> None:
        if (project := self._lab.history.latest_project) is not self._watched:
            self._watched = project
            self._watcher.add(self._files())
        if changed := self._watcher.changed(seconds):
            self._changed |= changed
            self._consider()

    def _consider(self) -> None:
        project = self._watched
        if (fresh := self._read()) is None:
            return
        if (conflicts := project.conflicts()) and fresh.texts != project.texts:
            self._lab.document.ask(
                f"{' and '.join(file.name for file in conflicts)} changed on disk, and you have unsaved edits there. "
                "If you load the file, Undo brings them back.",
                {"Load the file": lambda: self._take(self._read()), "Keep my edits": self._changed.clear},
            )
        elif conflicts or fresh.texts != project.texts or self._changed - {project.scene_file, project.pcm_file}:
            self._take(fresh)
        else:  # our own save, or a change that has been taken back
            self._changed.clear()

    def _read(self) -> Project | None:
        project = self._lab.history.latest_project
        try:
            fresh = project.reloaded()
            for file in self._changed & self._controllers():
                ControllerFile(file)
        except InputError as error:
            self.broken = printable("\n".join(map(str, error.problems[:3])))
            self._watcher.add(Path(problem.file).absolute() for problem in error.problems if problem.file)
            return None
        self.broken = None
        return fresh

    def _take(self, fresh: Project | None) -> None:
        lab = self._lab
        if fresh is None:
            return
        lab.say("Reloaded from disk")
        if lab.edit(lambda sim: sim.live_scene.apply(SetProject(fresh))):
            lab.sim.live_scene.saved, self.edition = fresh, fresh.edition
            if self._changed & self._controllers():
                lab.reset()  # its variables start afresh, so the run does too
            self._changed.clear()
            lab.prepare_in_background()
