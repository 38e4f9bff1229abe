"""The open files: saving, opening others, and asking before anything is lost."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...sim.api.edits import SetProject
from ...sim.api.simulation import Simulation, load
from ...sim.base.atomic_write import free_path
from ...sim.base.errors import InputError
from ...sim.models.plugins import plugin_files
from ...sim.project.loading import PathLike
from ...sim.project.project import FileChangedError, Project, open_project
from ..lab.presenting import open_lesson
from ..lessons.bundled import is_lesson
from .autosave import Autosave, Draft
from .hot_reload import HotReloader
from .settings import Settings

if TYPE_CHECKING:
    from ..lab.lab import Lab

Action = Callable[[], object]
_KEEP_EVERY = 0.5  # s between writes of the recovery file, while edits keep coming


def _nothing() -> None:
    pass


class Question(NamedTuple):
    text: str
    answers: dict[str, Action]  # Escape gives the last


@dataclass
class FileRequest:
    """Asks the user for a file."""

    verb: str
    suffixes: tuple[str, ...]
    folder: Path
    name: str
    then: Callable[[Path], object]


class Document:
    """It writes nothing but the user's own files, until the window calls `attach`."""

    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self.settings = Settings()
        self.recovery: Autosave | None = None
        self.dialogs: list[Question | FileRequest] = []  # the first is shown

    def opened(self) -> None:
        project = self._lab.sim.project
        self._as_opened = project.texts  # values from the command line or a script are not the user's to lose
        self._kept: Project | None = None
        self._since_kept = _KEEP_EVERY
        self.reloader = HotReloader(self._lab)
        self._note_recent()

    def attach(self, settings: Settings, recovery: Autosave) -> None:
        self.settings, self.recovery = settings, recovery
        self._note_recent()
        self.offer_recovery()

    def _note_recent(self) -> None:
        if not self.project.bundled:
            self.settings.note_recent(self.project.scene_file)

    @property
    def project(self) -> Project:
        """What a save writes: every edit, wherever the timeline stands."""
        return self._lab.history.latest_project

    @property
    def folder(self) -> Path:
        return Path.cwd() if self.project.bundled else self.project.scene_file.parent

    @property
    def unsaved(self) -> bool:
        """What is tried during a lesson is not worth a question."""
        return not self._lab.lesson and self.project.modified and self.project.texts != self._as_opened

    def update(self, seconds: float) -> None:
        if not self.dialogs:
            self.reloader.update(seconds)
        self._since_kept += seconds
        if self._since_kept >= _KEEP_EVERY:
            self.keep_for_recovery()

    def ask(self, text: str, answers: dict[str, Action]) -> None:
        if not any(isinstance(dialog, Question) and dialog.text == text for dialog in self.dialogs):
            self.dialogs.append(Question(text, answers))

    def answer(self, label: str) -> None:
        question = self.dialogs.pop(0)
        assert isinstance(question, Question)
        question.answers[label]()

    def choose_file(self, verb: str, suffixes: tuple[str, ...], name: str, then: Callable[[Path], object]) -> None:
        self.dialogs.append(FileRequest(verb, suffixes, self.folder, name, then))

    # Saving

    def save(self, path: Path | None = None, overwrite: bool = False, then: Action = _nothing) -> None:
        """`then` follows only a save that has succeeded."""
        lab, before = self._lab, self.project
        if lab.progress is not None:
            return
        try:
            if before.edition != self.reloader.edition and before.modified and not overwrite:
                cause = "these values go back to before the files were changed in another program"
                raise FileChangedError(cause, before.scene_file.name)
            with lab.history.at_end():
                lab.sim.save(path, overwrite=overwrite)
        except FileChangedError as error:
            self.ask(
                f"{Path(error.file or '').name}: {error.cause}.",
                {
                    "Overwrite": lambda: self.save(path, True, then),
                    "Save as…": lambda: self.save_as(then),
                    "Cancel": _nothing,
                },
            )
        except InputError as error:
            self.ask(str(error), {"Save as…": lambda: self.save_as(then), "Cancel": _nothing})
        else:
            self._after_saving(before)
            then()

    def _after_saving(self, before: Project) -> None:
        saved, self._as_opened = self.project, None
        if saved.scene_file != before.scene_file:
            self.reloader = HotReloader(self._lab)
            self._note_recent()
            self._lab.say(f"Saved as a copy: {saved.scene_file}", seconds=8)
        else:
            self.reloader.edition = saved.edition
            files = (before.scene_file, before.pcm_file)
            names = [
                file.name for file, text in zip(files, before.edited_texts, strict=True) if file and text is not None
            ]
            self._lab.say(f"Saved {' and '.join(names)}" if names else "There is nothing new to save")
        self.keep_for_recovery()

    def save_as(self, then: Action = _nothing) -> None:
        name = free_path(self.folder / f"{self.project.scene_file.stem}.toml", ".pcm").name
        self.choose_file("Save", (".toml",), name, lambda path: self.save(path, then=then))

    # Leaving

    def leave(self, then: Action) -> None:
        """Does something that would lose unsaved edits, once the user has decided about them."""
        if not self.unsaved:
            then()
            return
        self.ask(
            f"Save your edits to {self.project.scene_file.stem}?",
            {"Save": lambda: self.save(then=then), "Discard": then, "Cancel": _nothing},
        )

    def quit(self) -> None:
        self.leave(lambda: setattr(self._lab, "closing", True))

    def switch(self, make: Callable[[], Simulation], then: Action = _nothing) -> None:
        """Shows the simulation that `make` gives. If that fails, the present one stays, edits and all."""

        def go() -> None:
            try:
                sim = make()
            except InputError as error:
                self._lab.say(str(error), "error")
                return
            self._lab.open(sim)
            self._lab.prepare_in_background()
            then()

        if self._lab.progress is None:
            self.leave(go)

    def open(self, file: PathLike) -> None:
        """A lesson, a scene, or a `.pcm` file to use with the present scene. The plugins stay."""
        if is_lesson(str(file)):
            open_lesson(self._lab, str(file))
            return
        project, controllers = self.project, self._lab.sim.live_scene.controllers

        def with_rules() -> Simulation:
            sim = Simulation(open_project(self.project.scene_file, file, project.models))
            sim.live_scene.controllers.entries = [*controllers.entries]
            sim.live_scene.controllers.restart()
            return sim

        self.switch(with_rules if Path(file).suffix.lower() == ".pcm" else lambda: self.with_plugins(file))

    def with_plugins(self, scene: PathLike) -> Simulation:
        """Another scene, with the plugins that the user named for this one."""
        return load(scene, plugins=plugin_files(self.project.models))

    def choose_and_open(self) -> None:
        self.choose_file("Open", (".toml", ".urdf", ".pcm"), "", self.open)

    # Crashes

    def keep_for_recovery(self) -> None:
        project = self.project
        if self.recovery and project is not self._kept:
            self._kept, self._since_kept = project, 0.0
            if self.unsaved:
                self.recovery.keep(project)
            else:
                self.recovery.forget()

    def offer_recovery(self) -> None:
        if not (self.recovery and (found := self.recovery.abandoned())):
            return
        recovery, (file, draft) = self.recovery, found

        def discard() -> None:
            recovery.forget(file)
            self.offer_recovery()

        self.ask(
            f"pcmlab ended with unsaved edits to {draft.scene_file}.",
            {
                "Restore them": lambda: self._recover(draft, lambda: recovery.forget(file)),
                "Discard": discard,
                "Later": _nothing,
            },
        )

    def _recover(self, draft: Draft, done: Action) -> None:
        lab, models = self._lab, self.project.models

        def recovered() -> Project:
            return open_project(draft.scene_file, draft.pcm_file, models, (draft.scene, draft.pcm))

        def adopt() -> None:
            self._as_opened, self._kept = None, None
            if self.project.fingerprint != draft.fingerprint:
                self.reloader.edition = -1  # so that a save asks first
            if not self.unsaved or (self.recovery and self.recovery.keep(self.project)):
                done()

        if Path(draft.scene_file) != self.project.scene_file:
            self.switch(lambda: Simulation(recovered()), adopt)
        elif lab.edit(lambda sim: (sim.live_scene.apply(SetProject(recovered())), sim.reset())):
            adopt()
            lab.prepare_in_background()
