"""A 50 Hz linear feeder: what it costs to get the conveying speed within 1%, with refinement, without, and in MuJoCo.

Each row gives the longest step from which on all are within 1%, or else the most exact one.

uv run --group peers benchmarks/feeder.py
"""

import math
import time
from collections.abc import Callable

import mujoco
from peers.problems import box, project
from peers.runners import BestMujoco, Mujoco, TunedMujoco

from pcmlab.sim import Simulation

OMEGA, LINE, MU = 2 * math.pi * 50, math.radians(20), 0.4
SPEEDS = {0.8: 21.112e-3, 1.5: 46.199e-3}  # m/s of a point mass, by the plate's peak lift in g
STEPS = (1e-3, 5e-4, 2.5e-4, 2e-4, 1e-4, 5e-5, 2.5e-5, 2e-5, 1e-5)
Second = Callable[[], float]  # runs for a second, and returns the part's x


def ours(stroke: float, step: float, refine: bool) -> Second:
    waves = {"x": {"amplitude": stroke * math.cos(LINE)}, "z": {"amplitude": stroke * math.sin(LINE)}}
    plate = box([1, 1, 0.01], [0, 0, -0.005], motion={"type": "vibration", "frequency": 50, **waves})
    bodies = {"Plate": plate, "Part": box([0.01, 0.01, 0.003], [0, 0, 0.0015])}
    sim = Simulation(project(bodies, MU, world={"step": step, "refine": refine}))
    sim.prepare()
    return lambda: (sim.run(1), sim.body("Part").position[0])[1]


def theirs(stroke: float, step: float, settings: type[Mujoco]) -> Second:
    """The plate is a heavy body on a spring whose steps fall exactly on the sine."""
    stiffness = 1e4 * (2 * math.sin(OMEGA * step / 2) / step) ** 2
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{step}" {settings.option}><flag {settings.flags}/></option>'
        f'<default><geom friction="{MU} 0 0" {settings.contact}/></default><worldbody>'
        f'<body pos="0 0 -0.005" gravcomp="1"><geom type="box" size=".5 .5 .005"/>'
        f'<joint type="slide" axis="{math.cos(LINE)} 0 {math.sin(LINE)}" armature="9990" stiffness="{stiffness}"/>'
        '</body><body pos="0 0 0.0015"><freejoint/><geom type="box" size=".005 .005 .0015"/></body>'
        "</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    data.qvel[0] = stroke * math.sin(OMEGA * step) / step
    return lambda: (mujoco.mj_step(model, data, round(1 / step)), data.qpos[1])[1]


def measure(second: Second, speed: float) -> tuple[float, float]:
    """The error of the mean speed from 1 to 2 s, and the processor time of that second."""
    start, began = second(), time.process_time()
    return (second() - start) / speed - 1, time.process_time() - began


def main() -> None:
    engines: dict[str, Callable[[float, float], Second]] = {
        "pcmlab": lambda stroke, step: ours(stroke, step, True),
        "plain steps": lambda stroke, step: ours(stroke, step, False),
        "mujoco-tuned": lambda stroke, step: theirs(stroke, step, TunedMujoco),
        "mujoco-best": lambda stroke, step: theirs(stroke, step, BestMujoco),
    }
    for lift, speed in SPEEDS.items():
        stroke, times = lift * 9.81 / OMEGA**2 / math.sin(LINE), []
        print(f"\n{lift} g of lift{'at 1 ms':>13}{'step (ms)':>11}{'error':>9}{'ms a second':>13}{'× ours':>8}")
        for name, engine in engines.items():
            runs = [(step, *measure(engine(stroke, step), speed)) for step in STEPS]
            settled = [run for k, run in enumerate(runs) if all(abs(error) < 0.01 for _, error, _ in runs[k:])]
            step, error, taken = settled[0] if settled else min(runs, key=lambda run: abs(run[1]))
            times.append(taken)
            print(f"  {name:<14}{runs[0][1]:+10.2%}{1e3 * step:11g}{error:+9.2%}", end="")
            print(f"{1e3 * taken:13.1f}{taken / times[0]:8.1f}")


if __name__ == "__main__":
    main()
