"""What an edit and a reset cost on `walker`, in its own steps, and how a chain's step grows with its links.

uv run benchmarks/edits.py
"""

import itertools
import time
from collections.abc import Callable

from peers.problems import PROBLEMS, box, project

from pcmlab.sim import Simulation


def seconds(action: Callable[[], object], count: int = 200) -> float:
    """The best of several batches."""
    times = []
    for _ in range(7):
        began = time.process_time()
        for _ in range(count):
            action()
        times.append(time.process_time() - began)
    return min(times) / count


def edits() -> None:
    sim = Simulation(PROBLEMS["walker"]().project)
    sim.run(2)
    step, shares = seconds(lambda: sim.step(100), 10) / 100, (1 + 1e-6 * k for k in itertools.count())
    actions = {
        "an edit of a friction": lambda: sim.set("surfaces.Default.friction", 0.8 * next(shares)),
        "a reset": sim.reset,
        "a new mass, and a reset": lambda: (sim.set("bodies.Trunk.mass", 6 * next(shares)), sim.reset()),
        "a new start, and a reset": lambda: (
            sim.set("bodies.Trunk.position", [0, 0, 0.32 * next(shares)]),
            sim.reset(),
        ),
    }
    print(f"A step of walker takes {1e6 * step:.1f} µs")
    for name, action in actions.items():
        taken = seconds(action)
        print(f"  {name:<26}{1e6 * taken:7.0f} µs{taken / step:7.1f} steps")


def chain_step(count: int) -> float:
    """It hangs, and sways a little."""
    bodies = {f"Link{k}": box([0.01, 0.01, 0.04], [0, 0, -0.05 * k - 0.025]) for k in range(count)}
    bodies["Link0"]["angular_velocity"] = [0.1, 0, 0]
    joints = {
        f"Joint{k}": {"type": "hinge", "child": f"Link{k}", "anchor": [0, 0, -0.05 * k], "axis": [1, 0, 0]}
        | ({"parent": f"Link{k - 1}"} if k else {})
        for k in range(count)
    }
    sim = Simulation(project(bodies, joints=joints))
    sim.step(10)
    return seconds(lambda: sim.step(100), 1) / 100


if __name__ == "__main__":
    edits()
    short, long = chain_step(30), chain_step(300)
    print(f"A hanging chain: {1e6 * short:.0f} µs a step with 30 hinged links, and {long / short:.1f}× that with 300")
