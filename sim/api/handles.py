"""Bodies and joints as a script sees them. A handle stays valid across edits, resets and restores."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.errors import InputError
from ..dynamics.formulas import evaluate
from ..dynamics.parts import SLIDER, UNDRIVEN
from ..engine.set_state import link_of
from ..spatial.rotations import Array
from .edits import SetBody, SetJoints

if TYPE_CHECKING:
    from .simulation import Simulation


def frozen(values: Any) -> Array:
    """A read-only copy, so that `body.position[2] = 1` is an error and not a silent no-op."""
    copy = np.array(values, float)
    copy.flags.writeable = False
    return copy


def numbers(value: Any, shape: tuple[int, ...], what: str) -> Array:
    try:
        found = np.array(value, float)
    except (TypeError, ValueError):
        found = None
    if found is None or found.shape != shape or not np.isfinite(found).all():
        wanted = f"{shape[0]} finite numbers" if shape else "a finite number"
        raise InputError(f"{what} must be {wanted}, not {value!r}")
    return found


class Body:
    def __init__(self, sim: "Simulation", name: str) -> None:
        self._sim, self.name = sim, name

    def __repr__(self) -> str:
        return f"<Body {self.name} at {self.position.round(4).tolist()}>"

    def _read(self, field: str) -> Any:
        return self._sim._engine.world.states.array[field][self._sim._body_names.index(self.name)]

    def _write(self, field: str, value: Array) -> None:
        index = self._sim._body_names.index(self.name)
        body, is_pose = self._sim.project.scene.bodies[index], field in ("position", "quaternion")
        if body.motion or (body.fixed and not is_pose):
            raise InputError(f"{self.name!r} is {'fixed' if body.fixed else 'driven'}, so that cannot be assigned")
        if is_pose and link_of(self._sim._engine.world, index):
            raise InputError(f"{self.name!r} hangs from a joint, which decides its {field}; move the root instead")
        self._sim._apply(SetBody(index, field, tuple(value.tolist())))

    @property
    def position(self) -> Array:
        """Of the frame's origin (m). Assigning a pose releases whatever holds the body."""
        return frozen(self._read("position"))

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._write("position", numbers(value, (3,), "a position"))

    @property
    def quaternion(self) -> Array:
        """w, x, y, z"""
        return frozen(self._read("quaternion"))

    @quaternion.setter
    def quaternion(self, value: ArrayLike) -> None:
        quaternion = numbers(value, (4,), "a quaternion")
        if not np.linalg.norm(quaternion) > 1e-12:
            raise InputError("a quaternion cannot be zero")
        self._write("quaternion", quaternion / np.linalg.norm(quaternion))

    @property
    def velocity(self) -> Array:
        """Of the centre of mass, in world axes (m/s). A jointed child takes the nearest one that its joint allows."""
        return frozen(self._read("velocity"))

    @velocity.setter
    def velocity(self, value: ArrayLike) -> None:
        self._write("velocity", numbers(value, (3,), "a velocity"))

    @property
    def angular_velocity(self) -> Array:
        """In world axes (rad/s)."""
        return frozen(self._read("spin"))

    @angular_velocity.setter
    def angular_velocity(self, value: ArrayLike) -> None:
        self._write("spin", numbers(value, (3,), "an angular velocity"))

    @property
    def turned(self) -> float:
        """The sum of its turning about world Z since the start (rad)."""
        return float(self._read("turned"))

    @property
    def mass(self) -> float:
        return self._sim.project.scene.bodies[self._sim._body_names.index(self.name)].mass


class Joint:
    def __init__(self, sim: "Simulation", name: str) -> None:
        self._sim, self.name = sim, name

    def __repr__(self) -> str:
        return f"<Joint {self.name} at {self.value:.4f}>"

    @property
    def _index(self) -> int:
        return self._sim._joint_names.index(self.name)

    def _read(self, field: str) -> float:
        return float(self._sim._engine.world.joint_states.array[field][self._index])

    @property
    def value(self) -> float:
        """rad or m. A ball joint's is the angle that it has turned from the start."""
        return self._read("value")

    @property
    def speed(self) -> float:
        return self._read("speed")

    @property
    def force(self) -> float:
        """What its servo or motor exerted in the last step (N·m or N)."""
        return self._read("force")

    @property
    def target(self) -> float | None:
        """A servo's position or a motor's speed. Once assigned, it replaces the scene's until None is assigned."""
        world = self._sim._engine.world
        joint, target = world.joints[self._index], self._read("target")
        if joint.drive == UNDRIVEN:
            return None
        return evaluate(world, joint.formula, self._sim.time) if math.isnan(target) else target

    @target.setter
    def target(self, value: float | None) -> None:
        if not self._sim.project.scene.joints[self._index].drive:
            raise InputError(f"the joint {self.name!r} has no servo or motor, so it takes no target")
        target = math.nan if value is None else float(numbers(value, (), "a target"))
        self._sim._apply(SetJoints((self._index,), "target", (target,)))

    @property
    def torque(self) -> float:
        """Applied along the joint until it is assigned again, on top of any drive (N·m, or N on a slider)."""
        return self._read("torque")

    @torque.setter
    def torque(self, value: float) -> None:
        if self._sim._engine.world.joints.array["kind"][self._index] > SLIDER:
            raise InputError(f"the joint {self.name!r} is neither a hinge nor a slider, so it takes no torque")
        self._sim._apply(SetJoints((self._index,), "torque", (float(numbers(value, (), "a torque")),)))
