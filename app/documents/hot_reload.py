"""Reloads the scene's files, plugins and controllers when another program changes them."""

from pathlib import Path
from typing import Protocol

from ...sim.api.controller_file import ControllerFile
from ...sim.base.errors import InputError
from ...sim.base.text import printable
from ...sim.history.history import History
from ...sim.project.project import Project
from .dialogs import Dialogs
from .file_watcher import FileWatcher


class Reloadable(Protocol):
    """What the files need of the running scene that was read from them. The lab's Editor provides it."""

    history: History

    @property
    def ready(self) -> bool: ...

    @property
    def controller_files(self) -> set[Path]: ...

    def reload(self, project: Project, restart: bool) -> bool: ...


class HotReloader:
    def __init__(self, source: Reloadable, dialogs: Dialogs) -> None:
        self._source, self._dialogs, self._watched = source, dialogs, source.history.latest_project
        self._watcher = FileWatcher(self._files())
        self._changed: set[Path] = set()  # on disk, and not yet reloaded
        self.broken: str | None = None  # why they cannot be loaded

    def _files(self) -> set[Path]:
        return {*self._watched.files, *self._source.controller_files}

    def update(self, seconds: float) -> None:
        if (project := self._source.history.latest_project) is not self._watched:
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
            self._dialogs.ask(
                f"{' and '.join(file.name for file in conflicts)} changed on disk, and you have unsaved edits there. "
                "If you load the file, Undo brings them back.",
                {"Load the file": lambda: self._take(self._read()), "Keep my edits": self._changed.clear},
            )
        elif conflicts or fresh.texts != project.texts or self._changed - {project.scene_file, project.pcm_file}:
            self._take(fresh)
        else:  # our own save, or a change that has been taken back
            self._changed.clear()

    def _read(self) -> Project | None:
        project = self._source.history.latest_project
        try:
            fresh = project.reloaded()
            for file in self._changed & self._source.controller_files:
                ControllerFile(file)
        except InputError as error:
            self.broken = printable("\n".join(map(str, error.problems[:3])))
            self._watcher.add(Path(problem.file).absolute() for problem in error.problems if problem.file)
            return None
        self.broken = None
        return fresh

    def _take(self, fresh: Project | None) -> None:
        restart = bool(self._changed & self._source.controller_files)  # a reloaded controller loses its variables
        if fresh is not None and self._source.reload(fresh, restart):
            self._changed.clear()
