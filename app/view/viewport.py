"""The 3D view of one simulation: where the camera is, and what is selected."""

from collections.abc import Callable

import numpy as np

from ...sim import Simulation
from ...sim.base.errors import InputError
from ...sim.scene.description import Scene
from ...sim.spatial.rotations import Array
from ..navigator import GrabNavigator
from ..navigator.messages import quoted
from ..navigator.nodes import node_names
from .camera import Boom, Camera
from .camera_animation import ViewpointAnimation
from .framing import opening_boom, points_to_frame, sun_direction
from .notices import Notices
from .options import ViewOptions
from .picking import Hit, pick
from .scene_bounds import SceneBounds
from .scene_view import Poses, SceneView

_FOLLOW_SLACK = 0.12  # boom lengths by which the camera may trail a body that it follows: a fifth of the view's height


class Viewport:
    """The camera looks at the navigator's position from the end of a boom. Nothing here changes the simulation."""

    navigator: GrabNavigator
    boom: Boom

    def __init__(self, sim: Simulation, notices: Notices) -> None:
        self.sim, self._notices = sim, notices
        self.selected: str | None = None  # a body or a viewpoint
        self.pose_filter: Callable[[Array, Array], Poses] | None = None  # from the true poses to those that are drawn
        self._measured, self._bounds = self.scene, SceneBounds(self.scene)
        self._animation = ViewpointAnimation()
        self.frame_scene()
        self.sun = sun_direction(self._bounds, self.navigator.heading + self.boom.yaw)
        self._ground_level = min(0.0, self._bounds.bottom)  # like the sun, it stays where it is through edits

    @property
    def scene(self) -> Scene:
        return self.sim.project.scene

    @property
    def bounds(self) -> SceneBounds:
        """Measured again only after an edit of the geometry, so that other edits do not rescale the picture."""
        if (scene := self.scene) is not self._measured:
            if _geometry(scene) != _geometry(self._measured):
                self._bounds = SceneBounds(scene)
            self._measured = scene
        return self._bounds

    def poses(self) -> Poses:
        """The positions and quaternions to draw."""
        poses = self.sim.view.positions, self.sim.view.quaternions
        return self.pose_filter(*poses) if self.pose_filter else poses

    def camera(self, size: tuple[float, float]) -> Camera:
        return Camera(self.navigator.position, self.navigator.heading, self.boom, size)

    def scene_view(self, size: tuple[float, float], options: ViewOptions) -> SceneView:
        return SceneView(
            self.scene,
            self.bounds,
            self.poses(),
            self.camera(size),
            self.sun,
            self._ground_level,
            self.selected,
            options.theme,
            "collision" in options.overlays,
        )

    # Selecting

    def pick(self, camera: Camera, x: float, y: float) -> Hit | None:
        """The nearest body at a pixel."""
        return pick(self.scene, self.bounds, *self.poses(), camera, x, y)

    def deselect_if_gone(self) -> None:
        if self.selected is not None and self.selected not in node_names(self.sim):
            self.selected = None

    # Moving the camera

    def frame_scene(self) -> None:
        """Goes to the opening view, with a new navigator that has been sent the scene's `[camera]` messages.

        A scene without messages is framed as it stands now, and not as it started.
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
            elif self.sim.steps:  # the messages were written for the start pose, so follow the body from there
                navigator.position = pivot + self.poses()[0][row] - bounds.positions[row]
        self.boom = opening_boom(scene, bounds, points, pivot, navigator.heading)

    def move_camera(self, seconds: float) -> None:
        self.navigator.follow_slack = _FOLLOW_SLACK * self.boom.distance
        self.navigator.update(seconds)
        self._animation.update(self.navigator, self.boom, self.scene, seconds)

    def navigate(self, message: str) -> bool:
        """Sends the navigator a message. A bad one becomes a notice, and the result is then False."""
        try:
            self.navigator.message(message)
        except InputError as error:
            self._notices.say(error.cause, "error")
            return False
        return True

    def grab_selected(self, mode: str) -> None:
        node = self.selected or self.navigator.node
        if node is None:
            self._notices.say("Click a body first")
        else:
            self.navigate(f"grab({quoted(node)} {mode})")

    def travel(self, shift: Array, turn: float = 0.0) -> None:
        if not self.navigator.travel(np.asarray(shift), turn):
            self._notices.say(f"The camera is holding {self.navigator.node}. Drop it (X) to travel.")


def _geometry(scene: Scene) -> list[object]:
    """All that SceneBounds and the renderer's batches are rebuilt for."""
    bodies = [(body.name, body.shapes, body.position, body.quaternion, body.fixed, body.free) for body in scene.bodies]
    return [bodies, [(joint.parent, joint.child) for joint in scene.joints]]
