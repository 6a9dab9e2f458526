"""python dev.py bench [GROUP...]"""

import os
import platform
import sys
from importlib import import_module

GROUPS = {
    "frames": ("frames", "playing"),
    "latency": ("latency", "reactions"),
    "solvers": ("solvers", "against_scikit_learn"),
    "launch": ("launch", "to_a_usable_window"),
    "memory": ("memory", "over_time"),
    "large": ("large", "ten_times"),
}

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the app, and for the baselines too
    wanted = sys.argv[1:] or list(GROUPS)
    if set(wanted) - set(GROUPS):
        sys.exit(f"Choose from: {', '.join(GROUPS)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Ours | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
    for module, function in map(GROUPS.__getitem__, wanted):
        for row in getattr(import_module(f"benchmarks.{module}"), function)():
            print(row, flush=True)
