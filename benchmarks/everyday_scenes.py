"""Runs seeded everyday scenes, and lists those that gain energy, overlap, pass through the floor or blow up.

uv run benchmarks/everyday_scenes.py [--first SEED] [--count N]
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.everyday import faults_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=6000)
    arguments = parser.parse_args()
    counts, causes, slowest = Counter[str](), Counter[str](), (0.0, 0)
    for seed in range(arguments.first, arguments.first + arguments.count):
        began = time.process_time()
        faults, sim = faults_of(seed)
        slowest, warned = max(slowest, (time.process_time() - began, seed)), bool(sim.run_warnings)
        counts.update({"with a fault": bool(faults), "of those silent": bool(faults) and not warned, "warned": warned})
        causes.update({warning.cause[:40] for warning in sim.run_warnings})
        if faults:
            print(seed, *faults.values(), *{f"[{each.cause[:24]}]" for each in sim.run_warnings}, sep="; ", flush=True)
    print(f"{arguments.count} scenes:", ", ".join(f"{count} {what}" for what, count in counts.items()))
    print(*(f"  {count} warned: {cause}…" for cause, count in causes.items()), sep="\n")
    print(f"The slowest, {slowest[1]}, took {slowest[0]:.1f} s")


if __name__ == "__main__":
    main()
