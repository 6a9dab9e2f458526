"""python dev.py bench [GROUP...]"""

import os
import platform
import subprocess
import sys
from importlib import import_module

GROUPS = {
    "frames": "playing",
    "learners": "one_by_one",
    "latency": "reactions",
    "solvers": "against_scikit_learn",
    "launch": "to_a_usable_window",
    "memory": "over_time",
    "large": "ten_times",
    "growth": "at_ten_times",
}


def measure(group: str) -> None:
    for row in getattr(import_module(f"benchmarks.{group}"), GROUPS[group])():
        print(row, flush=True)


if __name__ == "__main__":
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # as in the app, and for the baselines too
    wanted = sys.argv[1:] or list(GROUPS)
    if set(wanted) - set(GROUPS):
        sys.exit(f"Choose from: {', '.join(GROUPS)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Ours | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|", flush=True)
    for group in wanted:  # each in a new process, which the others have not filled with objects
        code = f"from benchmarks.__main__ import measure; measure({group!r})"
        if failure := subprocess.call([sys.executable, "-c", code]):
            sys.exit(failure)
