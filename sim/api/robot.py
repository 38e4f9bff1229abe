"""A robot as a script sees it: all its joints at once, as arrays."""

from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.errors import InputError
from ..scene.description import Scene
from ..spatial.rotations import Array
from .arrays import frozen, numbers
from .copying import Extensible
from .edits import SetJoints
from .joint import Joint
from .live_scene import LiveScene

_Field = Literal["target", "torque"]


class _Commands(np.ndarray):
    """A robot's targets or torques. `dog.target[2] = 1` reaches that joint, and leaves the others as they are."""

    _owner: "tuple[Robot, _Field] | None" = None  # copies, slices and results have none

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._owner is None:
            return super().__setitem__(key, value)
        values = np.array(getattr(*self._owner))
        chosen = np.zeros(len(values), bool)
        values[key], chosen[key] = value, True
        robot, field = self._owner
        robot._send(field, robot._checked(values, f"{field}s"), chosen)
        self.flags.writeable = True
        super().__setitem__(..., values)
        self.flags.writeable = False

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Results are plain arrays. `dog.target += step` makes a new one, which Python then assigns."""
        outputs = options.pop("out", ())
        if outputs and all(getattr(out, "_owner", None) is None for out in outputs):
            options["out"] = tuple(map(np.asarray, outputs))
        return getattr(ufunc, method)(*(np.asarray(x) if isinstance(x, _Commands) else x for x in inputs), **options)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class Robot(Extensible):
    """Arrays follow `joint_names`. The handle stays valid across edits, resets and restores."""

    _shared = ("_scene",)

    def __init__(self, live: LiveScene, name: str) -> None:
        self._live, self.name = live, name
        self._scene: Scene | None = None

    def __repr__(self) -> str:
        return f"<Robot {self.name} with {len(self.joint_names)} moving joints>"

    def _places(self) -> tuple[int, ...]:
        """The indices of its hinges and sliders among the scene's joints."""
        scene = self._live.project.scene
        if scene is not self._scene:
            if all(robot.name != self.name for robot in scene.robots):
                raise InputError(f"the robot {self.name!r} is no longer in the scene")
            own = {name for robot in scene.robots if robot.name == self.name for name in robot.joints}
            self._rows = tuple(i for i, j in enumerate(scene.joints) if j.name in own and j.kind in ("hinge", "slider"))
            self._driven = np.array([scene.joints[row].drive is not None for row in self._rows], bool)
            self._scene = scene
        return self._rows

    def _read(self, field: str) -> Array:
        return self._live.engine.state.joints.array[field][list(self._places())]

    def _commands(self, field: _Field, values: Array) -> Array:
        commands = _Commands(values.shape)
        commands[...] = values
        commands._owner, commands.flags.writeable = (self, field), False
        return commands

    def _checked(self, value: ArrayLike, what: str) -> Array:
        count = len(self._places())
        return numbers([value] * count if np.isscalar(value) else value, (count,), f"the {what} of {self.name!r}")

    def _send(self, field: _Field, values: Array, chosen: NDArray[np.bool_] | None = None) -> None:
        rows = self._places()
        if field == "target":
            if rows and not self._driven.any():
                cause = f"{self.name!r} has no servos, so it takes no targets; add `servo`, or assign `torque`"
                raise InputError(cause)
            chosen = self._driven if chosen is None else chosen & self._driven
        if chosen is not None:
            rows, values = tuple(compress(rows, chosen.tolist())), values[chosen]
        self._live.apply(SetJoints(rows, field, tuple(values.tolist())))

    @property
    def joint_names(self) -> list[str]:
        """The URDF's names of its hinges and sliders, in the file's order."""
        joints = self._live.project.scene.joints
        return [joints[row].name.removeprefix(f"{self.name}.") for row in self._places()]

    @property
    def q(self) -> Array:
        """rad or m, from the URDF's zero."""
        return frozen(self._read("value"))

    @property
    def qd(self) -> Array:
        return frozen(self._read("speed"))

    @property
    def force(self) -> Array:
        """What the servos exerted in the last step (N·m or N)."""
        return frozen(self._read("force"))

    @property
    def target(self) -> Array:
        """What the servos seek. A joint without one shows its value, and what is assigned to it is ignored."""
        targets, joints = self._read("target"), self._live.project.scene.joints
        for place in np.flatnonzero(np.isnan(targets)).tolist():
            joint = Joint(self._live, joints[self._rows[place]].name)
            targets[place] = joint.target if self._driven[place] else joint.value
        return self._commands("target", targets)

    @target.setter
    def target(self, value: ArrayLike | None) -> None:
        """None hands the servos back to the scene's targets."""
        self._send("target", np.full(len(self._places()), np.nan) if value is None else self._checked(value, "targets"))

    @property
    def torque(self) -> Array:
        """Applied until it is assigned again, on top of the servos (N·m or N)."""
        return self._commands("torque", self._read("torque"))

    @torque.setter
    def torque(self, value: ArrayLike) -> None:
        self._send("torque", self._checked(value, "torques"))
