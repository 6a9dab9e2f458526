"""The Gaussian kernel, in a kernel perceptron, and one step of SMO.

SMO takes every pair in turn. Choosing the best pair would let rounding break ties, so that two
right answers could take different steps.
"""

from itertools import combinations

import numpy as np

from algorithms.core.data import Data
from algorithms.exercises.exercise import Case, Exercise, Probe, Steps
from algorithms.textbook import kernels, perceptron, smo


def _kernel_perceptron(data: Data, slip: str, gamma: float) -> Steps:
    X, t = data.X, data.t
    differences = X[:, None] - X
    squares = np.sum(differences**2, axis=2)
    K = {
        "no square": np.exp(-gamma * np.sqrt(squares)),
        "no minus": np.exp(gamma * squares),
        "no gamma": np.exp(-squares),
        "width": np.exp(-squares / (2 * gamma**2)),
        "half": np.exp(-gamma * squares / 2),
        "sum first": np.exp(-gamma * differences.sum(axis=2) ** 2),
        "mean": np.exp(-gamma * squares / data.p),
        "no exp": -gamma * squares,
    }.get(slip, kernels.gaussian(X, X, gamma))
    a, y = np.zeros(data.N), np.zeros(data.N)
    while len(wrong := perceptron.mistakes(y, t)):
        a = a + (np.arange(data.N) == wrong[0])
        y = K @ (a * t)
        yield {"y": y, "a": a}


def _rectangle(data: Data, gamma: float) -> Probe:
    Z = data.X[:2] + 0.5
    expected = {"kernel(X, Z)": kernels.gaussian(data.X, Z, gamma)}
    return Probe("kernel", [data.X, Z, gamma], expected, "the textbook's formula")


KERNEL = Exercise(
    task="classify",
    steps=_kernel_perceptron,
    probe=_rectangle,
    cases=(
        Case(
            "XOR",
            [[1, 1.2, 0], [-0.9, 1, 1], [-1.1, -0.7, 0], [1.3, -1, 1], [0.2, 0.5, 0]],
            {"gamma": 0.3},
        ),
        Case("one column", [[-2, 1], [0.1, 0], [1, 0], [2.6, 1]], {"gamma": 0.7}),
        Case(
            "as many columns as points",
            [[1, 0, 2, 0], [0.3, 1, 1, 1], [2, 2, 0.5, 0]],
            {"gamma": 0.2},
        ),
        Case("a repeated point", [[0, 1, 0], [0, 1, 0], [1.2, 0.4, 1], [2, 2, 0]], {"gamma": 1.5}),
    ),
    slips={
        "no square": "The distance is not squared. k = exp(−γ‖x − z‖²).",
        "no minus": "The minus sign is missing, so distant points count most.",
        "no gamma": "γ is left out: the kernel is as if it were 1.",
        "width": "γ is used as a width σ. It multiplies the squared distance: γ = 1/(2σ²).",
        "half": "The exponent is halved. With γ there is no ½.",
        "sum first": "The differences are added and then squared. Square them first.",
        "mean": "The squares are averaged over the columns, where their sum is wanted.",
        "no exp": "The exponential is missing.",
    },
)


def _smo(data: Data, slip: str, C: float, passes: int) -> Steps:
    t, a, K = data.t, np.zeros(data.N), kernels.linear(data.X, data.X)
    for i, j in [*combinations(range(data.N), 2)] * passes:
        E = K @ (a if slip == "no t in E" else a * t) - t
        eta = smo.curvature(K[i, i], K[j, j], K[i, j] / (2 if slip == "no two" else 1))
        if eta > 0 or slip == "flat":
            delta = smo.best_step(E[i], E[j], eta) * (-1 if slip == "sign" else 1)
            L, H = smo.limits(a[i], a[j], t[i], t[j] * (-1 if slip == "swapped" else 1), C)
            L, H = {"no clip": (-np.inf, np.inf), "box only": (-a[j], C - a[j])}.get(slip, (L, H))
            change = np.clip(-delta * (1 if slip == "no t" else t[j]), L, H)
            moved = smo.move_pair(a, t, i, j, -t[j] * change)
            moved[i] = {"only j": a[i], "no sign for i": a[i] - change}.get(slip, moved[i])
            a = moved
        yield {"a": a}


FIVE: list[list[float]] = [[3, 1, 1], [0, 2, 0], [2, 3, 1], [1, -1, 0], [1.5, 1, 0]]
SMO = Exercise(
    task="classify",
    steps=_smo,
    cases=(
        Case("five points", FIVE, {"C": 10.0, "passes": 2}),
        Case("a small C", FIVE, {"C": 0.25, "passes": 2}),
        Case(
            "one column, overlapping", [[-1, 0], [0.5, 1], [1, 0], [2, 1]], {"C": 1.0, "passes": 3}
        ),
        Case(
            "a repeated point",
            [[1, 1, 0], [1, 1, 0], [2, 3, 1], [3, 1, 1]],
            {"C": 1.0, "passes": 2},
        ),
    ),
    slips={
        "no clip": "a[j] is not clipped. Keep it between L and H.",
        "box only": "a[j] is clipped to 0 and C, which lets a[i] leave the box. Use L and H.",
        "swapped": "The two cases for L and H are swapped.",
        "only j": "a[i] does not move. It must make up for a[j], so that Σ a·t stays 0.",
        "no sign for i": "t[i]·t[j] is left out of the move of a[i].",
        "no t": "t[j] is left out of the move of a[j].",
        "no t in E": "t is left out of the outputs. E = K @ (a·t) − t.",
        "no two": "η lacks its 2. It is K[i, i] + K[j, j] − 2·K[i, j].",
        "sign": "The step has the wrong sign. Check the order of E[i] − E[j], and the sign of η.",
        "flat": "Two points in one place have η = 0. Leave a as it is, rather than divide by it.",
    },
)
