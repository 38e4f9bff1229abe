"""The vibrating surface of a scene."""

import math
from dataclasses import dataclass

import numpy as np

from ..models.builtin.default import DefaultContact
from ..models.builtin.friction import FrictionContact
from ..pcm.rules import ContactType, Rules
from ..project.pair_friction import mixed_friction
from ..scene.bounds import shape_bounds
from ..scene.description import Body, Motion, Path, Scene, Shape, Surface, Triple
from ..spatial.rotations import Array, matrices, rotate
from .periods import rates_of


@dataclass(frozen=True)
class Plate:
    """The top face of a driven body's broadest shape, at rest, with one kind of part on it."""

    body: int
    part: int | None
    motion: Motion
    middle: Triple  # of the face, from the body's origin, in world axes
    axes: tuple[Triple, Triple, Triple]  # two along the face, and its normal
    reach: tuple[float, float]  # half its size along each of the two
    round: bool
    friction: float
    height: float  # of the part's centre of mass above the face
    gravity: Triple
    flat: bool = True  # false for a top such as a bowl's cone, on which there is no field
    static_friction: float = 0.0  # 0 unless it is above `friction`
    odd_contact: str = ""  # the contact type of the part on the plate, if that is anything but plain friction

    def within(self, place: tuple[float, float]) -> tuple[float, float]:
        """The nearest place that is on the face."""
        (x, y), (across, along) = place, self.reach
        if self.round:
            shrink = max(1.0, math.hypot(x, y) / across)
            return x / shrink, y / shrink
        return min(max(x, -across), across), min(max(y, -along), along)

    def grid(self, count: int) -> tuple[Array, float]:
        """Evenly spread places on the face, about `count` each way on a square one, and their spacing."""
        spacing = max(2 * math.sqrt(self.reach[0] * self.reach[1]) / count, max(self.reach) / (2 * count))
        counts = [2 * int(reach / spacing - 0.25) + 1 for reach in self.reach]  # odd, so that one row is central
        lines = [np.linspace(1 - n, n - 1, n) * spacing / 2 for n in counts]
        places = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
        return places[np.hypot(*places.T) < self.reach[0] - spacing / 3] if self.round else places, spacing


def find_plate(scene: Scene, chosen: str | None = None, rules: Rules | None = None) -> Plate | None:
    """The first vibrating body with a shape. `chosen` names another such body, or the part to predict for.

    Without `rules`, the friction is that of the surfaces.
    """
    preferred = sorted(enumerate(scene.bodies), key=lambda entry: entry[1].name != chosen)
    solid = [(row, body) for row, body in preferred if any(shape.collide for shape in body.shapes)]
    row, body = next((entry for entry in solid if _vibrates(entry[1], scene)), (0, None))
    if body is None or body.motion is None:
        return None
    (middle, axes, reach), shape = broadest_top(body)
    part_row, part = next(((row, other) for row, other in solid if other.free), (None, None))
    surfaces = {surface.name: surface for surface in scene.surfaces}
    theirs, height = shape.surface, 0.0
    if part:
        lowest = min((s for s in part.shapes if s.collide), key=lambda s: _lowest(part, s, axes[2]))
        theirs = lowest.surface
        height = float(axes[2] @ _turn(part) @ part.com) - _lowest(part, lowest, axes[2])
    if shape.kind == "plane":
        others = np.array([other.position for other in scene.bodies if other.free] or [body.position])
        half = max(0.1, 1.3 * float(abs((others - body.position - middle) @ axes[:2].T).max()))
        reach = half, half
    disc = shape.kind == "cylinder" and reach[0] == reach[1]
    contact = rules and rules.types[rules.match(part.name if part else "", theirs, body.name, shape.surface).type]
    friction, static, odd = _friction(surfaces[shape.surface], surfaces[theirs], contact)
    u, v, normal = map(_triple, axes)
    face, flat = (_triple(middle), (u, v, normal), reach, disc), _is_flat(body, shape, axes[2])
    return Plate(row, part_row, body.motion, *face, friction, height, scene.world.gravity, flat, static, odd)


def _friction(one: Surface, other: Surface, contact: ContactType | None) -> tuple[float, float, str]:
    """A Plate's `friction`, `static_friction` and `odd_contact`."""
    sliding, static = mixed_friction(one, other), mixed_friction(one, other, static=True)
    odd = contact.name if contact and contact.model is not DefaultContact else ""
    if contact and contact.model is FrictionContact:
        given = {name: value for name, value in contact.values.items() if not math.isnan(value)}
        sliding, static = given.get("Mu", sliding), given.get("MuStatic", given.get("Mu", static))
        odd = "" if given.get("MuAcross", sliding) == sliding else odd
    return sliding, static if static > sliding else 0.0, odd


def broadest_top(body: Body) -> tuple[tuple[Array, Array, tuple[float, float]], Shape]:
    """Among the shapes that collide: the top's middle, axes and reach as a Plate has them, and its shape."""
    faces = [(_top_face(body, shape), shape) for shape in body.shapes if shape.collide]
    return max(faces, key=lambda entry: entry[0][2][0] * entry[0][2][1])


def _vibrates(body: Body, scene: Scene) -> bool:
    """A path must repeat, and have any parts over it, since it may as well move a gripper or a paddle."""
    if not isinstance(body.motion, Path):
        return body.motion is not None
    if not rates_of(body.motion):
        return False
    (middle, axes, reach), _ = broadest_top(body)
    places = (
        np.reshape([each.position for each in scene.bodies if each.free], (-1, 3)) - body.position - middle
    ) @ axes.T
    return not len(places) or bool(((abs(places[:, :2]) <= reach).all(axis=1) & (places[:, 2] >= 0)).any())


def _is_flat(body: Body, shape: Shape, up: Array) -> bool:
    if shape.mesh is None:
        return shape.kind in ("plane", "box", "cylinder")
    heights = rotate(body.quaternion, rotate(shape.quaternion, shape.mesh.vertices)) @ up
    return bool((heights > heights.max() - 1e-4 * np.ptp(shape.mesh.vertices)).sum() >= 3)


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
