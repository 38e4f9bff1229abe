"""pcmlab against MuJoCo, PyBullet and Rapier: processor time for a step, with each result's error beside it.

uv run --group peers benchmarks/engines.py [PROBLEM ...] [--engines NAME,NAME]
"""

import argparse
import math
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from peers.problems import PROBLEMS, Problem, pile, shaker
from peers.runners import RUNNERS, Bullet, Pcmlab

LEAST_ROUNDS, MOST_ROUNDS, ENOUGH_SECONDS = 3, 20, 3.0  # an engine's runs of a problem, of which the best counts


def run_once(runner: Any, problem: Problem) -> tuple[float, str]:
    """Seconds, and the error."""
    engine = runner(problem.project)
    poses, taken = [engine.poses()], 0.0
    for _ in range(problem.samples):
        began = time.process_time()
        engine.step(problem.steps // problem.samples)
        taken += time.process_time() - began
        poses.append(engine.poses())
    missed = f"; {engine.sim.missed_steps} steps missed" if runner is Pcmlab and engine.sim.missed_steps else ""
    return taken, problem.error(np.array(poses)) + missed


def measure(entries: list[tuple[Any, Problem]]) -> list[tuple[float, str]]:
    """µs a step and the error, for each runner on its problem. They take turns, and so meet the same load."""
    runs: list[list[tuple[float, str]]] = [[] for _ in entries]
    for _ in range(MOST_ROUNDS):
        for entry, own in zip(entries, runs, strict=True):
            if len(own) < LEAST_ROUNDS or sum(taken for taken, _ in own) < ENOUGH_SECONDS:
                own.append(run_once(*entry))
    return [(1e6 * min(own)[0] / problem.steps, own[0][1]) for (_, problem), own in zip(entries, runs, strict=True)]


def scaling() -> None:
    hundred, thousand = (taken for taken, _ in measure([(Pcmlab, shaker(100)), (Pcmlab, shaker(1000))]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"1,000 parts take {thousand / hundred:.1f}× the time of 100; the process has peaked at {peak:.0f} MB")
    sim = Pcmlab(PROBLEMS["slope"]().project).sim
    began = time.process_time()
    sim.step(100_000)
    between = time.process_time()
    for _ in range(100_000):
        sim.step(1)
    print(f"sim.step(1) from Python adds {10 * (time.process_time() - 2 * between + began):.1f} µs")


def threads() -> None:
    """By the clock. Two separate simulations at once show the most that the machine's cores can give."""
    for name in ("shaker-100", "pile"):
        problem, best = PROBLEMS[name](), dict.fromkeys([(1,), (2,), (1, 1)], math.inf)
        for counts in [*best] * 5:
            engines = [Pcmlab(problem.project, count) for count in counts]
            with ThreadPoolExecutor() as pool:
                began = time.perf_counter()
                for run in [pool.submit(engine.step, problem.steps) for engine in engines]:
                    run.result()
                best[counts] = min(best[counts], (time.perf_counter() - began) / len(engines))
        one, two, apart = best.values()
        print(f"{name} on two threads is {one / two:.2f}× as quick as on one; separate runs gain {one / apart:.2f}×")


def drops() -> None:
    """A pile is chaotic, and so is its cost."""
    ratios = []
    for seed in range(2, 8):
        (ours, error), (theirs, _) = measure([(runner, pile(False, seed)) for runner in (Pcmlab, Bullet)])
        ratios.append(theirs / ours)
        print(f"pile {seed}: {ours:.0f} µs a step, PyBullet {ratios[-1]:.2f}× ours; {error}", flush=True)
    print(f"PyBullet takes {np.mean(ratios):.2f}× our time, from {min(ratios):.2f} to {max(ratios):.2f}")


STUDIES = {"scaling": scaling, "threads": threads, "drops": drops}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", help=f"from: {' '.join([*STUDIES, *PROBLEMS])}")
    parser.add_argument("--engines", default=",".join(list(RUNNERS)[1:]), help="the peers to run")
    arguments = parser.parse_args()
    for name in arguments.problems or [*STUDIES, *PROBLEMS]:
        if name in STUDIES:
            STUDIES[name]()
            continue
        problem, engines = PROBLEMS[name](), ["pcmlab", *filter(None, arguments.engines.split(","))]
        results = measure([(RUNNERS[engine], problem) for engine in engines])
        print(f"\n{name:<14}{'µs a step':>10}{'× ours':>8}")
        for engine, (taken, error) in zip(engines, results, strict=True):
            print(f"  {engine:<12}{taken:10.1f}{taken / results[0][0]:8.2f}  {error}", flush=True)


if __name__ == "__main__":
    main()
