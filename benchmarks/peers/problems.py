"""The problems that the engines are compared on. All use one friction value, bodies of one shape, and 1 ms."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomlkit
from numpy.typing import NDArray

from pcmlab.sim.project.project import Project, open_project
from pcmlab.sim.spatial.rotations import matrices

Poses = NDArray[np.float64]  # (samples, bodies, 7): position, then quaternion w x y z
FLOOR = {"fixed": True, "shapes": [{"type": "plane"}]}
SHAKER_END = 0.050342  # where the part's own equation puts it after 2 s; see docs/shaker.md


class Problem(NamedTuple):
    project: Project
    steps: int
    samples: int
    error: Callable[[Poses], str]


def project(bodies: dict[str, Any], friction: float = 0.5, **tables: Any) -> Project:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "scene.toml"
        file.write_text(tomlkit.dumps({"surfaces": {"Default": {"friction": friction}}, "bodies": bodies, **tables}))
        return open_project(file)


def box(size: list[float], position: list[float], **keys: Any) -> dict[str, Any]:
    return {"position": position, "shapes": [{"type": "box", "size": size}], **keys}


def moved(what: str, bodies: int | slice) -> Callable[[Poses], str]:
    return lambda poses: (
        f"{what} {1e6 * np.linalg.norm(poses[-1, bodies, :3] - poses[0, bodies, :3], axis=-1).max():.3g} µm"
    )


def shaker(count: int) -> Problem:
    """Parts that gather on a rocking plate, in two rows along the rocking axis. The parts are not locked to a plane."""
    motion = {"type": "shaker", "alpha": 0.004, "omega": "2*pi*20", "yOffset": 0.1}
    bodies = {"Plate": box([0.3 + 0.015 * count, 0.3, 0.01], [0, 0, 0], motion=motion)}
    for k in range(count):
        bodies[f"Part{k}"] = box([0.02, 0.02, 0.005], [0.03 * (k // 2 - count // 4), 0.08 * (-1) ** k, 0.0075])

    def error(poses: Poses) -> str:
        return f"drift off by {np.abs(poses[-1, 1::2, 1] - SHAKER_END).max() / (0.08 - SHAKER_END):.2%}"

    return Problem(project(bodies, 0.3), 2000, 1, error)


def stack(masses: list[float]) -> Problem:
    cubes = {f"Cube{k}": box([0.1] * 3, [0, 0, 0.05 + 0.1 * k], mass=mass) for k, mass in enumerate(masses)}
    return Problem(project({"Floor": FLOOR, **cubes}), 5000, 1, moved("top moves", -1))


def slope() -> Problem:
    gravity = [0, "-9.81*sin(20 deg)", "-9.81*cos(20 deg)"]
    bodies = {"Floor": FLOOR, "Block": box([0.1, 0.1, 0.02], [0, 0, 0.01])}
    return Problem(project(bodies, world={"gravity": gravity}), 10_000, 1, moved("creeps", -1))


def launch() -> Problem:
    block = box([0.1, 0.1, 0.02], [0, 0, 0.01], velocity=["2*cos(30 deg)", "2*sin(30 deg)", 0])

    def error(poses: Poses) -> str:
        x, y = poses[-1, 1, :2]
        return f"off by {abs(np.hypot(x, y) * 9.81 / 4 - 1):.2%} and {abs(np.degrees(np.arctan2(y, x)) - 30):.2f}°"

    return Problem(project({"Floor": FLOOR, "Block": block}), 1000, 1, error)


def walker() -> Problem:
    """A trunk on four bent legs of three servo joints each. The last link of each is a ball, the foot."""
    bodies, joints = {"Floor": FLOOR, "Trunk": box([0.3, 0.14, 0.08], [0, 0, 0.32], mass=6.0)}, {}
    for leg, (x, y) in enumerate([(0.2, 0.12), (0.2, -0.12), (-0.2, 0.12), (-0.2, -0.12)]):
        hip, knee, foot = [x, y, 0.32], [x - 0.14, y, 0.17], [x, y, 0.02]
        links = [
            ("Hip", hip, [1, 0, 0], hip, 0.6, 8e-4),
            ("Thigh", hip, [0, 1, 0], [x - 0.07, y, 0.245], 0.9, 4e-3),
            ("Foot", knee, [0, 1, 0], foot, 0.2, 1e-3),
        ]
        parent = "Trunk"
        for kind, anchor, axis, position, mass, inertia in links:
            name, shapes = f"{kind}{leg}", [{"type": "sphere", "radius": 0.02}]
            bodies[name] = {"position": position, "mass": mass, "inertia": [inertia] * 3, "shapes": shapes}
            servo = {"target": 0, "kp": 100, "kd": 2, "max_force": 30}
            joints[name] = {
                "type": "hinge",
                "parent": parent,
                "child": name,
                "anchor": anchor,
                "axis": axis,
                "servo": servo,
            }
            parent = name

    def error(poses: Poses) -> str:
        return moved(f"trunk at {poses[-1, 1, 2]:.4f} m; feet move", slice(4, None, 3))(poses[-2:]) + " in the last 2 s"

    return Problem(project(bodies, 0.8, joints=joints), 6000, 3, error)


def deepest_overlap(cubes: NDArray[np.float64], half: float) -> float:
    """Among equal cubes and the floor, by separating axes."""
    centres, axes = cubes[:, :3], matrices(cubes[:, 3:]).transpose(0, 2, 1)
    a, b = np.nonzero(np.triu(np.linalg.norm(centres[:, None] - centres, axis=2) < 2 * half * 3**0.5, 1))
    edges = np.cross(axes[a][:, :, None], axes[b][:, None]).reshape(-1, 9, 3)
    lengths = np.linalg.norm(edges, axis=2, keepdims=True)
    tried = np.concatenate([axes[a], axes[b], np.where(lengths > 1e-3, edges / (lengths + 1e-30), axes[a][:, :1])], 1)
    widths = sum(np.abs(tried @ axes[k].transpose(0, 2, 1)).sum(axis=2) for k in (a, b)) * half
    between = (widths - np.abs(np.einsum("pij,pj->pi", tried, centres[a] - centres[b]))).min(axis=1).max(initial=0)
    return max(between, (half * np.abs(axes[:, :, 2]).sum(axis=1) - centres[:, 2]).max())


def pile(walls: bool, seed: int = 1) -> Problem:
    """200 cubes in 13 loose layers, turned at random, that fall from up to 2.3 m."""
    random, bodies = np.random.default_rng(seed), {"Floor": FLOOR}
    for k, (x, y) in enumerate([(1, 0), (-1, 0), (0, 1), (0, -1)] if walls else []):
        bodies[f"Wall{k}"] = box([0.1 if x else 0.76, 0.1 if y else 0.76, 2.6], [0.43 * x, 0.43 * y, 1.3], fixed=True)
    for k in range(200):
        place = np.array([k % 4 - 1.5, k // 4 % 4 - 1.5, k // 16 + 0.7]) * 0.18 + random.uniform(-0.003, 0.003, 3)
        bodies[f"Cube{k}"] = box(
            [0.1] * 3, place.tolist(), mass=1.0, rotation={"quaternion": random.normal(size=4).tolist()}
        )

    def error(poses: Poses) -> str:
        return f"overlap {1e3 * max(deepest_overlap(sample[-200:], 0.05) for sample in poses):.3f} mm"

    return Problem(project(bodies), 2000, 200, error)


PROBLEMS: dict[str, Callable[[], Problem]] = {
    "shaker-1": lambda: shaker(1),
    "shaker-100": lambda: shaker(100),
    "stack": lambda: stack([1.0] * 10),
    "walker": walker,
    "pile": lambda: pile(False),
    "bin": lambda: pile(True),
    "slope": slope,
    "launch": launch,
    "heavy": lambda: stack([1.0, 1000.0]),
}
