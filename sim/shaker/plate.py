"""The vibrating surface of a scene, and its motion through one period."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..scene.bounds import shape_bounds
from ..scene.build.motions import frequencies
from ..scene.description import Body, Scene, Shaker, Shape, Triple, Vibration
from ..spatial.rotations import Array, from_rotation_vectors, matrices

MOST_CYCLES = 24  # of the fastest wave, in one period of them all


@dataclass(frozen=True)
class Plate:
    """The top face of a driven body's broadest shape, at rest, with one kind of part on it."""

    body: int
    part: int | None
    motion: Shaker | Vibration
    middle: Triple  # of the face, from the body's origin, in world axes
    axes: tuple[Triple, Triple, Triple]  # two along the face, and its normal
    reach: tuple[float, float]  # half its size along each of the two
    round: bool
    friction: float
    height: float  # of the part's centre of mass above the face
    gravity: Triple

    def grid(self, count: int) -> tuple[Array, float]:
        """Evenly spread places on the face, about `count` each way on a square one, and their spacing."""
        spacing = max(2 * math.sqrt(self.reach[0] * self.reach[1]) / count, max(self.reach) / (2 * count))
        counts = [2 * int(reach / spacing - 0.25) + 1 for reach in self.reach]  # odd, so that one row is central
        lines = [np.linspace(1 - n, n - 1, n) * spacing / 2 for n in counts]
        places = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
        return places[np.hypot(*places.T) < self.reach[0] - spacing / 3] if self.round else places, spacing


@lru_cache(maxsize=8)
def period(motion: Shaker | Vibration) -> float | None:
    """After which the whole motion repeats. None if it stands still, or if its waves take too long to meet again."""
    rates = frequencies(motion)
    if not rates:
        return None
    ratios = [rate / max(rates) for rate in rates]
    fractions = [Fraction(ratio).limit_denominator(MOST_CYCLES) for ratio in ratios]
    cycles = math.lcm(*(fraction.denominator for fraction in fractions))
    if cycles > MOST_CYCLES or any(
        abs(ratio - near) > 1e-6 * ratio for ratio, near in zip(ratios, fractions, strict=True)
    ):
        return None
    return cycles / max(rates)


def displacements(motion: Shaker | Vibration, times: Array) -> tuple[Array, Array]:
    """The shift of the body's origin, (n, 3), and its turn from the start, (n, 3, 3), in world axes."""
    offsets = np.zeros((len(times), 6))
    if isinstance(motion, Shaker):
        theta = offsets[:, 3] = motion.alpha * np.sin(motion.omega * times)
        offsets[:, 1], offsets[:, 2] = -motion.y_offset * np.sin(theta), -2 * motion.y_offset * np.sin(theta / 2) ** 2
    else:
        for axis, wave in enumerate(motion.waves):
            offsets[:, axis] = wave.amplitude * np.sin(math.tau * wave.frequency * times + wave.phase)
    return offsets[:, :3], matrices(from_rotation_vectors(offsets[:, 3:]))


def find_plate(scene: Scene, chosen: str | None = None) -> Plate | None:
    """The first shaker or vibration with a shape. `chosen` names another such body, or the part to predict for."""
    preferred = sorted(enumerate(scene.bodies), key=lambda entry: entry[1].name != chosen)
    solid = [(row, body) for row, body in preferred if any(shape.collide for shape in body.shapes)]
    row, body = next((entry for entry in solid if isinstance(entry[1].motion, Shaker | Vibration)), (0, None))
    if body is None or not isinstance(body.motion, Shaker | Vibration):
        return None
    faces = [(_top_face(body, shape), shape) for shape in body.shapes if shape.collide]
    (middle, axes, reach), shape = max(faces, key=lambda entry: entry[0][2][0] * entry[0][2][1])
    part_row, part = next(((row, other) for row, other in solid if other.free), (None, None))
    frictions = {surface.name: surface.friction for surface in scene.surfaces}
    theirs, height = frictions[shape.surface], 0.0
    if part:
        lowest = min((s for s in part.shapes if s.collide), key=lambda s: _lowest(part, s, axes[2]))
        theirs = frictions[lowest.surface]
        height = float(axes[2] @ _turn(part) @ part.com) - _lowest(part, lowest, axes[2])
    if shape.kind == "plane":
        others = np.array([other.position for other in scene.bodies if other.free] or [body.position])
        half = max(0.1, 1.3 * float(abs((others - body.position - middle) @ axes[:2].T).max()))
        reach = half, half
    disc = shape.kind == "cylinder" and reach[0] == reach[1]
    friction, (u, v, normal) = math.sqrt(frictions[shape.surface] * theirs), map(_triple, axes)
    return Plate(
        row, part_row, body.motion, _triple(middle), (u, v, normal), reach, disc, friction, height, scene.world.gravity
    )


def _triple(vector: Array) -> Triple:
    x, y, z = vector.tolist()
    return x, y, z


def _turn(thing: Body | Shape) -> Array:
    return matrices(np.array([thing.quaternion]))[0]


def _box(body: Body, shape: Shape) -> tuple[Array, Array, Array]:
    """Around a shape: its middle from the body's origin and its axes as rows, in world axes, and its half sizes."""
    axes = (_turn(body) @ _turn(shape)).T
    low, high = np.array(shape_bounds(shape))
    return _turn(body) @ shape.position + (low + high) / 2 @ axes, axes, (high - low) / 2


def _lowest(body: Body, shape: Shape, up: Array) -> float:
    middle, axes, half = _box(body, shape)
    return float(middle @ up - abs(axes @ up) @ half)


def _top_face(body: Body, shape: Shape) -> tuple[Array, Array, tuple[float, float]]:
    middle, axes, half = _box(body, shape)
    up = 2 if shape.kind == "plane" else int(np.argmax(abs(axes[:, 2])))
    first, second = (up + 1) % 3, (up + 2) % 3
    normal = axes[up] * (1 if shape.kind == "plane" or axes[up, 2] >= 0 else -1)
    reach = (1e9, 1e9) if shape.kind == "plane" else (float(half[first]), float(half[second]))
    return middle + normal * half[up], np.array([axes[first], np.cross(normal, axes[first]), normal]), reach
