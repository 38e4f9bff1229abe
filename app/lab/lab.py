"""Everything that the window shows and changes, with no GL or ImGui in it.

Panels, keys and commands act on a Lab. The renderer and the overlays only read it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from ...sim.base.errors import InputError, SimulationError
from ...sim.base.text import printable
from ...sim.history.history import History
from ...sim.history.run import Run
from ...sim.project.project import Project
from ...sim.scene.description import Scene
from ...sim.spatial.rotations import Array
from ..documents.document import Document
from ..export.capture import Capture
from ..navigator import GrabNavigator
from ..navigator.messages import quoted
from ..navigator.nodes import node_names
from ..overlays import OVERLAYS
from ..shaker.view import ShakerView, prepare_for_plate
from ..view.camera import Boom, Camera
from ..view.camera_animation import ViewpointAnimation
from ..view.framing import opening_boom, points_to_frame, sun_direction
from ..view.scene_bounds import SceneBounds
from ..view.theme import THEMES, Theme
from .event_rows import EventRows
from .mouse_spring import MouseSpring
from .playback import Playback
from .timeline import Timeline
from .undo import Undo

if TYPE_CHECKING:
    from ...sim import Simulation
    from ..lessons.player import Player

Part = TypeVar("Part")
_BRIEF = 0.15  # s to wait for kernels that are probably loaded already
_FOLLOW_SLACK = 0.12  # boom lengths, a fifth of the view's height


@dataclass
class Notice:
    text: str
    level: Literal["info", "warning", "error"]
    seconds_left: float


class Lab:
    def __init__(self, sim: "Simulation") -> None:
        self.playback = Playback()
        self.overlays = {overlay.name for overlay in OVERLAYS if overlay.on}  # those that are switched on
        self.panels: dict[str, bool] = {}  # those that the user has opened or closed
        self.theme_name = "dark"
        self.quality = "auto"
        self.force_zoom = 1.0  # multiplies the length of force arrows
        self.text_zoom = 1.0  # multiplies the display's own scale
        self.presenting = False  # full screen, with only the caption and its sliders
        self.attended = True  # False in a video, where no one can press a key
        self.capture = Capture()
        self.lesson: Player | None = None
        self.closing = False
        self.progress: tuple[float, str] | None = None  # while the kernels are not ready
        self.in_view: set[str] = set()  # the panels that are open and not behind another
        self.raised: str | None = None  # a panel whose tab is to come forward
        self.dragging = False  # the edits of one drag are undone together
        self._posed: tuple[Array, Array] | None = None
        self.document = Document(self)
        self.history = History(sim)
        self.open(sim)

    def open(self, sim: "Simulation") -> None:
        """Shows another simulation, from its opening view. `document.switch` first asks about unsaved edits."""
        self.history.close()
        self.sim, self.history = sim, History(sim, self.history.memory)
        self.timeline, self.undo, self.hand = Timeline(self), Undo(self), MouseSpring(self)
        self._edited_in_drag = False
        if self.lesson:
            self.lesson.leave()
        self.document.opened()
        self.selected: str | None = None  # a body or a viewpoint
        self.notice: Notice | None = None
        self.fault: str | None = None  # why the run stopped
        self.log = EventRows()
        self._parts: dict[Callable[[], Any], Any] = {}
        self._measured, self._bounds = self.scene, SceneBounds(self.scene)
        self._warnings: set[str] = set()
        self._pass_on_warnings()
        self.frame_scene()
        self.sun = sun_direction(self.bounds, self.navigator.heading + self.boom.yaw)

    def part(self, kind: Callable[[], Part]) -> Part:
        """A feature's own state: made by `kind()` on first use, and forgotten when another scene opens."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        return self._parts[kind]

    @property
    def scene(self) -> Scene:
        return self.sim.project.scene

    @property
    def theme(self) -> Theme:
        return THEMES[self.theme_name]

    @property
    def bounds(self) -> SceneBounds:
        if self.scene is not self._measured:
            if _layout(self.scene) != _layout(self._measured):
                self._bounds = SceneBounds(self.scene)
            self._measured = self.scene
        return self._bounds

    def poses(self) -> tuple[Array, Array]:
        """The positions and quaternions to draw."""
        return self._posed or self.part(ShakerView).drawn(self, self.sim.view.positions, self.sim.view.quaternions)

    @contextmanager
    def posing(self) -> Iterator[None]:
        """While nothing changes the lab, the poses are read only once."""
        self._posed = self.poses()
        try:
            yield
        finally:
            self._posed = None

    def camera(self, size: tuple[float, float]) -> Camera:
        return Camera(self.navigator.position, self.navigator.heading, self.boom, size)

    # Changing the simulation

    def edit(self, change: Callable[["Simulation"], object], undoable: bool = True) -> bool:
        """The one way to change the simulation. A refusal becomes a notice, and the result is then False."""
        if self.progress is not None:
            return False
        history, self.timeline.goal = self.history, None
        run, branches, latest = history.finished_run(), history.branches, history.latest_project
        history.wake_controllers()
        shown = self.sim.project
        try:
            change(self.sim)
        except (InputError, SimulationError) as error:
            self.say(str(error), "error")
            return False
        finally:
            history.sync()
        if not (self.dragging and self._edited_in_drag):
            if undoable:
                self._remember(latest, shown)
            if history.run is not run and history.branches == branches:
                self._compare_after_restart(run, latest)
        self._edited_in_drag = self.dragging and (self._edited_in_drag or self.sim.project.texts != shown.texts)
        self.fault = None
        if self.notice and self.notice.level == "error":
            self.notice = None
        if self.selected is not None and self.selected not in node_names(self.sim):
            self.selected = None
        self._pass_on_warnings()
        return True

    def _remember(self, latest: Project, shown: Project) -> None:
        """An edit in the past leaves the later ones behind with the earlier run. Undo can bring them back."""
        now = self.history.latest_project.texts
        if latest.texts not in (shown.texts, now):
            self.undo.remember(latest)
            self.say("Your later edits stay with the earlier run. Undo brings them back.", "warning")
        if shown.texts != now and self.sim.project is not shown:
            self.undo.remember(shown)

    def _compare_after_restart(self, run: Run, latest: Project) -> None:
        """The run that has just ended becomes the ghost, if the new one starts with other values."""
        now = self.sim.project.texts
        wanted = now != latest.texts or not self.history.earlier
        if wanted and run.end > run.start and now != run.segments[0].project.texts:
            self.history.compare_with(run)

    def swap_runs(self) -> None:
        latest, self.timeline.goal = self.history.latest_project, None
        self.history.swap()
        if latest.texts != self.history.latest_project.texts:
            self.undo.remember(latest)

    def set(self, path: str, value: Any) -> bool:
        return self.edit(lambda sim: sim.set(path, value))

    def reset(self) -> None:
        if self.progress is None:
            self.history.seek(self.history.run.end)  # where all the edits are
            self.edit(lambda sim: sim.reset())

    # Time

    def prepare_in_background(self) -> None:
        """Loads or compiles the kernels in a thread. Until they are ready nothing steps and nothing can be edited."""

        def report(done: float, label: str) -> None:
            self.progress = done, label

        def prepare() -> None:
            try:
                with self._pausing_on_fault():
                    self.sim.prepare(report)
                    prepare_for_plate(self.scene, report)
            finally:
                self.progress = None

        report(0.0, "")
        thread = threading.Thread(target=prepare, daemon=True)
        thread.start()
        thread.join(_BRIEF)

    def toggle_pause(self) -> None:
        self.playback.paused, self.fault = not self.playback.paused, None

    def single_step(self) -> None:
        self.playback.paused = True
        if self.progress is None:
            with self._pausing_on_fault():
                self.history.step(1)

    def update(self, seconds: float) -> None:
        """One frame's worth of everything that moves."""
        self._edited_in_drag &= self.dragging
        if self.progress is None:
            self.document.update(seconds)
        if self.progress is None:  # a reloaded file may need compiling
            with self._pausing_on_fault():
                self.part(ShakerView).follow(self)
                (self.lesson or self.timeline).advance(seconds)
            self.log.update(self.sim)
        self.move_camera(seconds)
        if self.notice:
            self.notice.seconds_left -= seconds
            if self.notice.seconds_left <= 0:
                self.notice = None

    @contextmanager
    def _pausing_on_fault(self) -> Iterator[None]:
        try:
            yield
        except (InputError, SimulationError) as error:
            self.playback.paused, self.fault, self.timeline.goal = True, str(error), None

    # The view

    def frame_scene(self) -> None:
        """Goes to the opening view, with a new navigator that has had the scene's own messages.

        A scene without messages is framed as it stands now.
        """
        scene, bounds = self.scene, self.bounds
        self.navigator = navigator = GrabNavigator(self.sim)
        start = bounds.positions, bounds.quaternions
        points = points_to_frame(scene, bounds, start if scene.camera_messages else self.poses(), None)
        navigator.position = (points.min(axis=0) + points.max(axis=0)) / 2
        for text in scene.camera_messages:
            self.navigate(text)
        navigator.update(0)
        pivot, held = navigator.position, navigator.node
        if held in bounds.index:
            points, row = points_to_frame(scene, bounds, start, held), bounds.index[held]
            if navigator.mode in ("move", "teleport"):
                pivot = bounds.positions[row]
            elif self.sim.steps:  # the offset belongs to the start pose, and the body has left it
                navigator.position = pivot + self.poses()[0][row] - bounds.positions[row]
        self.boom: Boom = opening_boom(scene, bounds, points, pivot, navigator.heading)

    def move_camera(self, seconds: float) -> None:
        self.navigator.follow_slack = _FOLLOW_SLACK * self.boom.distance
        self.navigator.update(seconds)
        self.part(ViewpointAnimation).update(self, seconds)

    def navigate(self, message: str) -> bool:
        try:
            self.navigator.message(message)
        except InputError as error:
            self.say(error.cause, "error")
            return False
        return True

    def grab_selected(self, mode: str) -> None:
        node = self.selected or self.navigator.node
        if node is None:
            self.say("Click a body first")
        else:
            self.navigate(f"grab({quoted(node)} {mode})")

    def travel(self, shift: Array, turn: float = 0.0) -> None:
        if not self.navigator.travel(np.asarray(shift), turn):
            self.say(f"The camera is holding {self.navigator.node}. Drop it (X) to travel.")

    def toggle_panel(self, title: str) -> None:
        """Closes a panel that is in view. Any other is opened, and comes forward."""
        self.panels[title] = title not in self.in_view
        self.raised = title if self.panels[title] else None

    def say(self, text: str, level: Literal["info", "warning", "error"] = "info", seconds: float = 0) -> None:
        self.notice = Notice(printable(text), level, seconds or (3.0 if level == "info" else 8.0))

    def _pass_on_warnings(self) -> None:
        warnings = [str(warning) for warning in self.sim.warnings]
        if new := [warning for warning in warnings if warning not in self._warnings]:
            self.say("\n".join(new[:3]), "warning")
        self._warnings = {*warnings}


def _layout(scene: Scene) -> list[object]:
    """What SceneBounds and the renderer's batches depend on. An edit of anything else leaves the picture's scales be."""
    bodies = [(body.name, body.shapes, body.position, body.quaternion, body.fixed, body.free) for body in scene.bodies]
    return [bodies, [(joint.parent, joint.child) for joint in scene.joints]]
