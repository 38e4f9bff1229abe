"""Mechanical energy, of one state or of many at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dynamics.model import Model
from ..spatial.rotations import Array, rotate, unrotate


def energies(model: Model, states: NDArray[Any], joint_states: NDArray[Any]) -> tuple[Array, Array]:
    """Kinetic energy, and that of gravity and of the joints' springs (J). Each argument has a row for each instant."""
    bodies = model.bodies.array
    free = np.flatnonzero(bodies["mover"] >= 0)
    mass, com, inertia = (bodies[name][free] for name in ("mass", "com", "inertia"))
    position, quaternion, velocity, spin = (
        states[name][:, free] for name in ("position", "quaternion", "velocity", "spin")
    )
    spin, centers = unrotate(quaternion, spin), position + rotate(quaternion, com) if com.any() else position
    moving = 0.5 * np.einsum("tni,tni->tn", velocity, velocity) @ mass
    turning = 0.5 * np.einsum("tni,nij,tnj->t", spin, inertia[..., :3], spin)
    springs = 0.5 * joint_states["value"] ** 2 @ model.joints.array["stiffness"]
    return moving + turning, springs - centers @ list(model.gravity) @ mass
