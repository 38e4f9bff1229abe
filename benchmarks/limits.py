"""What large input costs: `python benchmarks/limits.py [WORD]` runs the cases that have WORD in their name.

Each file is opened by a new process, whose processor time and peak memory are shown with start-up included. Input past
a limit should be refused within 2 s and 1 GB. Below them, ten times the input should cost at most about ten times more.
It needs Linux.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pcmlab.sim.base import limits

Files = dict[str, str | bytes]  # by name; the first is opened

OPEN = """
import json, sys, time
from pcmlab.sim import InputError, load
def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000
start, low, answer = time.process_time(), peak(), "opens"
try:
    load(sys.argv[1])
except InputError as error:
    answer = error.cause
print(json.dumps([time.process_time(), peak(), time.process_time() - start, peak() - low, answer]))
"""
BALL = 'shapes = [{ type = "sphere", radius = 0.01 }]'


def bodies(count: int) -> Files:
    return {"s.toml": "".join(f"[bodies.B{i}]\nposition = [{i}, 0, 0]\n{BALL}\n" for i in range(count))}


def inline_bodies(count: int) -> Files:
    return {"s.toml": "[bodies]\n" + "".join(f"B{i} = {{ position = [{i}, 0, 0], {BALL} }}\n" for i in range(count))}


def grid(count: int) -> Files:
    return {"s.toml": f"[bodies.B]\n{BALL}\ncopies = {{ grid = [{count}, 1], spacing = [1, 1] }}"}


def scatter(count: int, spacing: float = 0.06) -> Files:
    side = spacing * count**0.5
    return {"s.toml": f"[bodies.B]\n{BALL}\ncopies = {{ scatter = {count}, region = [{side}, {side}] }}"}


def chain(count: int) -> Files:
    joints = (
        f'[joints.J{i}]\ntype = "hinge"\nparent = "B.{i}"\nchild = "B.{i + 1}"\naxis = [0, 1, 0]\n'
        for i in range(count)
    )
    return {"s.toml": f"{grid(count + 1)['s.toml']}\n{''.join(joints)}"}


def object_pairs(count: int) -> Files:
    rules = "".join(f'ObjectPair "B.{i}" * "B.{i + 1}" -> Pin;\n' for i in range(count))
    return {
        "s.toml": f'pcm = "s.pcm"\n{grid(count + 1)["s.toml"]}',
        "s.pcm": f"ContactType Pin = GenericAContact;\n{rules}",
    }


def statements(count: int) -> Files:
    return {"s.toml": 'pcm = "s.pcm"', "s.pcm": "".join(f"ContactType T{i} = NoContact;\n" for i in range(count))}


def surfaces(count: int) -> Files:
    shape = '{{ type = "sphere", radius = 0.01, surface = "S{}" }}'
    scene = "".join(f"[surfaces.S{i}]\n[bodies.B{i}]\nshapes = [{shape.format(i)}]\n" for i in range(count))
    rules = "".join(f"SurfacePair S{i} * S0 -> NoContact;\n" for i in range(count))
    return {"s.toml": f'pcm = "s.pcm"\n{scene}', "s.pcm": rules}


def hull(count: int) -> Files:
    points = np.random.default_rng(0).normal(size=(count, 3)).round(3).tolist()
    return {"s.toml": f'[bodies.B]\nshapes = [{{ type = "hull", points = {points} }}]'}


def numbers(count: int) -> Files:
    return {"s.toml": f"[bodies.B]\nposition = [{'1,' * count}]"}


def mesh(kind: str) -> Callable[[int], Files]:
    def make(count: int) -> Files:
        import trimesh

        side = int((count / 2) ** 0.5) + 2
        x, y = np.mgrid[:side, :side].reshape(2, -1)
        corner = (x * side + y)[(x < side - 1) & (y < side - 1)][:, None]
        faces = np.concatenate([corner + (0, side, 1), corner + (1, side, side + 1)])[:count]
        terrain = trimesh.Trimesh(np.column_stack([x, y, np.sin(x + y)]), faces, process=False)
        scene = f'[bodies.B]\nfixed = true\nshapes = [{{ type = "mesh", file = "m.{kind}" }}]'
        return {"s.toml": scene, f"m.{kind}": terrain.export(file_type=kind)}  # type: ignore

    return make


def robot(count: int) -> Files:
    link = '<link name="L{}"><collision><geometry><sphere radius="0.01"/></geometry></collision></link>'
    joint = (
        '<joint name="J{0}" type="continuous"><parent link="L{0}"/><child link="L{1}"/><origin xyz="0 0 1"/></joint>'
    )
    parts = [link.format(i) for i in range(count + 1)] + [joint.format(i, i + 1) for i in range(count)]
    return {"r.urdf": f'<robot name="r">{"".join(parts)}</robot>'}


def robot_links(count: int) -> Files:
    return {"r.urdf": '<robot name="r">' + "".join(f'<link name="L{i}"/>' for i in range(count)) + "</robot>"}


def power(count: int) -> Files:
    return {"s.toml": f'[world]\nstep = "{"^".join("9" * count)}"'}


PAST: dict[str, tuple[Callable[[int], Files], int]] = {
    "bodies": (bodies, limits.BODIES + 1),
    "inline bodies": (inline_bodies, limits.BODIES + 1),
    "copies": (grid, 10**9),
    "scatter that is too full": (lambda count: scatter(count, 0.027), limits.BODIES),
    "joints": (chain, limits.BODIES - 1),
    "chain of joints": (chain, limits.JOINTS),
    "object pairs": (object_pairs, limits.FAMILIES),
    "surfaces with rules": (surfaces, limits.FAMILIES + 1),
    "statements": (statements, limits.STATEMENTS + 1),
    "hull points": (hull, 2 * limits.LIST_LENGTH),
    "list of numbers": (numbers, limits.TOML_MARKS - 10),
    "robot joints": (robot, limits.BODIES - 1),
    "robot links": (robot_links, limits.XML_ELEMENTS + 1),
    "9^9^9^9": (power, 4),
    **{f"{kind} triangles": (mesh(kind), limits.TRIANGLES + 1) for kind in ("stl", "obj", "ply", "glb", "dae")},
}
USUAL: dict[str, tuple[Callable[[int], Files], int]] = {
    "bodies": (bodies, 500),
    "copies": (grid, 1000),
    "scatter": (scatter, 1000),
    "chain of joints": (chain, 100),
    "object pairs": (object_pairs, 100),
    "surfaces with rules": (surfaces, 100),
    "robot joints": (robot, 100),
    "stl triangles": (mesh("stl"), 50_000),
}


def cost(files: Files) -> tuple[float, float, float, float, str]:
    """Seconds and megabytes for the whole process, the same for the load alone, and how it ended."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
        command = [sys.executable, "-c", OPEN, next(iter(files))]
        return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


def main(word: str = "") -> None:
    print("Past a limit")
    for name, (make, count) in PAST.items():
        if word in name:
            seconds, megabytes, _, _, answer = cost(make(count))
            print(f"  {name:25}{count:>14,}{seconds:6.2f} s{megabytes:6.0f} MB  {answer[-70:]}", flush=True)
    print("From the usual size to ten times that, without start-up")
    for name, (make, count) in USUAL.items():
        if word in name:
            (_, _, time, memory, _), (_, _, more_time, more_memory, answer) = cost(make(count)), cost(make(10 * count))
            growth = (
                f"{time:5.2f} to {more_time:5.2f} s ({more_time / time:4.1f}×) {memory:4.0f} to {more_memory:4.0f} MB"
            )
            print(f"  {name:25}{count:>8,}  {growth}  {answer[-70:]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
