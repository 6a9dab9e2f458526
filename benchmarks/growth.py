"""Every learner at ten times the rows, and ten times the columns, against what its method needs."""

import tracemalloc
import warnings
from collections.abc import Iterator
from time import process_time
from typing import Any

import numpy as np

from algorithms.registry import ALGORITHMS
from benchmarks.report import Row

ROWS, COLUMNS, STEPS = 2000, 10, 20
FEWER_ROWS = {
    "rvm": 200,
    "rvm-regression": 200,
    "gp-regression": 400,
    "hierarchical": 500,
}  # limits
# The powers of N and of p in the cost of a step, where they are not 1 and 1.
POWERS = {
    "rvm rvm-regression gp-regression": (3, 1),
    "svc nu-svc svr nu-svr one-class knn knn-regression dbscan hierarchical": (2, 1),
    "gaussian-bayes fisher gmm gaussian-ml pca logistic linear-regression lasso": (1, 3),
}
SLACK = 1.5  # for sorting's logarithm, and for caches that no longer hold the table


def table(task: str, N: int, p: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    labels = np.arange(N) % 2
    X = rng.normal(size=(N, p)) + 2 * labels[:, None] / np.sqrt(p)
    targets = np.sin(X[:, 0]) + X[:, 1] + 0.2 * rng.normal(size=N)
    return X, {"classify": labels, "regress": targets, "cluster": None}[task]


def cost(id: str, N: int, p: int) -> tuple[float, float]:
    """The time for each step in ms, and the most memory held in MB."""
    learner = ALGORITHMS[id](max_steps=STEPS)
    X, y = table(learner.task, N, p)

    def run() -> float:
        began = process_time()
        for step in learner.steps(X, y):  # noqa: B007
            pass
        step.model.predict(X)
        return 1000 * (process_time() - began) / (step.index + 1)

    with warnings.catch_warnings(action="ignore"):
        tracemalloc.start()
        run()
        most = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        return run(), most


def at_ten_times() -> Iterator[Row]:
    for id in ALGORITHMS:
        powers = next((own for ids, own in POWERS.items() if id in ids.split()), (1, 1))
        N = FEWER_ROWS.get(id, ROWS)
        cost(id, 50, COLUMNS)  # or loading modules would count as memory held
        time, memory = cost(id, N, COLUMNS)
        sizes = {"rows": (10 * N, COLUMNS), "columns": (N, 10 * COLUMNS)}
        for (name, size), power in zip(sizes.items(), powers, strict=True):
            own, held = cost(id, *size)
            yield Row(f"{id}, ten times the {name}: a step", own, time, SLACK * 10**power)
            most = SLACK * 10 ** min(power, 2)
            yield Row(f"{id}, ten times the {name}: memory", held, memory, most, "MB")
