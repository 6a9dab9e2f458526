"""The perceptron, and least squares and logistic regression by gradient descent.

The perceptron's numbers are exact in binary, so t·y = 0 is a tie in any order of working.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.exercises.exercise import (
    BIAS_KEPT,
    RATE_IGNORED,
    SUM_FOR_MEAN,
    UPHILL,
    Case,
    Exercise,
    Probe,
    Steps,
    finite_differences,
)
from algorithms.textbook import descent, least_squares, logistic, perceptron


def _perceptron(data: Data, slip: str, rate: float) -> Steps:
    X, t, w, b, n = data.X, data.t, np.zeros(data.p), 0.0, -1
    rate = {"rate": 1.0, "sign": -rate}.get(slip, rate)
    while True:
        y = perceptron.outputs(X, w, 0 if slip == "y without b" else b)
        wrong = {
            "strict": np.flatnonzero(t * y < 0),
            "zero is positive": np.flatnonzero((y >= 0) != (t > 0)),
            "zero is negative": np.flatnonzero((y > 0) != (t > 0)),
        }.get(slip, perceptron.mistakes(y, t))
        if not len(wrong) or (slip == "one pass" and wrong[-1] <= n):
            return
        n = perceptron.next_in_order(wrong, {"restart": 0, "repeat": n}.get(slip, n + 1))
        new_w, new_b = perceptron.update(w, b, X[n], t[n], rate)
        w = w + rate * X[n] if slip in ("no t", "no t in w") else new_w
        b = {"bias": b, "no t": b + rate, "no t in b": b + rate, "no rate in b": b + t[n]}.get(
            slip, new_b
        )
        yield {"w": w, "b": b}


_TIE = "A point with y = 0 counts as right for one class here. It is a mistake for both: t·y ≤ 0."
PERCEPTRON = Exercise(
    task="classify",
    steps=_perceptron,
    cases=(
        Case(
            "six points",
            [[2, 1, 1], [-1, 1, 0], [1, 3, 1], [1, -1, 0], [0.5, 0.5, 0], [3, 0, 1]],
            {"rate": 1.0},
        ),
        Case(
            "a rate of 0.5",
            [[1, 2, 0], [3, 1, 1], [2, 3, 0], [4, 2.5, 1], [0.5, 0.5, 0]],
            {"rate": 0.5},
        ),
        Case(
            "points on the boundary", [[1, 0, 1], [0, 1, 1], [-1, 0, 0], [-1, -1, 0]], {"rate": 1.0}
        ),
        Case("a point at the origin", [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]], {"rate": 1.0}),
        Case("one column", [[1, 1], [3, 0], [1.5, 1], [4, 0]], {"rate": 0.25}),
        Case(
            "as many columns as points", [[1, 1, -1, 0], [1, 2, 1, 1], [2, 2, -2, 0]], {"rate": 2.0}
        ),
    ),
    slips={
        "no t": "t is left out of the update. It is w + rate·t·x, and b + rate·t.",
        "no t in w": "t is left out of the update of w. It is w + rate·t·x.",
        "no t in b": "t is left out of the update of the bias. It is b + rate·t.",
        "bias": BIAS_KEPT,
        "no rate in b": "The rate is left out of the update of the bias. It is b + rate·t.",
        "rate": RATE_IGNORED,
        "sign": "The update has the wrong sign. Add rate·t·x, to move towards the point's side.",
        "strict": "From zero every t·y is exactly 0, and that is a mistake too. Test ≤ 0, not < 0.",
        "zero is positive": _TIE,
        "zero is negative": _TIE,
        "y without b": "The bias is left out of y. It is y = w·x + b.",
        "one pass": "Training stops after one pass. Go round until a whole pass has no mistake.",
        "restart": "After an update the search starts again from the first point. Keep the order: "
        "go on to the next point.",
        "repeat": "The same point is used again at once. Keep the order: go on to the next point.",
    },
)


def _descend(
    slopes: Callable[[Data, Floats, str], Floats], data: Data, slip: str, rate: float, epochs: int
) -> Steps:
    weights = np.zeros(data.p + 1)  # w, then b
    rate *= {"sum": data.N, "twice": 2, "uphill": -1, "rate": 1 / rate}.get(slip, 1)

    def change() -> Floats:
        g = descent.mean_gradient(data.augmented, slopes(data, data.augmented @ weights, slip))
        return descent.gradient_descent(g, rate)

    for _ in range(epochs):
        dw, db = np.split(change(), [-1])
        weights = weights + np.append(dw * (data.N if slip == "sum in w" else 1), 0)
        db = change()[-1:] if slip == "new w" else db
        weights[-1] += db[0] * {"bias": 0, "sum in b": data.N}.get(slip, 1)
        yield {"w": weights[:-1], "b": weights[-1]}


def _gradient(losses: Callable[[Data, Floats], Floats], data: Data, **_: Any) -> Probe:
    w, b = np.cos(np.arange(1, data.p + 1)), 0.3
    dw, db = finite_differences(lambda w, b: float(losses(data, data.X @ w + b).mean()), w, b)
    return Probe("gradient", [data.X, data.t, w, b], {"∂E/∂w": dw, "∂E/∂b": db})


def _logistic_slopes(data: Data, y: Floats, slip: str) -> Floats:
    t, sigmoid = data.t, logistic.sigmoid
    return {
        "zero and one": sigmoid(y) - t,
        "no t": -t * sigmoid(-y),
        "no t outside": -sigmoid(-t * y),
        "inner sign": -t * sigmoid(t * y),
        "no sigmoid": y - (t + 1) / 2,
    }.get(slip, logistic.slopes(y, data.labels))


_DESCENT_SLIPS = {
    "sum": SUM_FOR_MEAN,
    "sum in w": SUM_FOR_MEAN,
    "sum in b": SUM_FOR_MEAN,
    "bias": BIAS_KEPT,
    "uphill": UPHILL,
    "rate": RATE_IGNORED,
    "new w": "b's gradient is worked out after w has moved. Find both, and then move both.",
}

LEAST_SQUARES = Exercise(
    task="regress",
    steps=partial(_descend, lambda data, y, slip: least_squares.slopes(y, data.t)),
    probe=partial(_gradient, lambda data, y: least_squares.losses(y, data.t)),
    cases=(
        Case(
            "five points",
            [[-1, 0.2], [0, 1.1], [1, 1.7], [2, 3.4], [3, 3.9]],
            {"rate": 0.1, "epochs": 20},
        ),
        Case(
            "two columns",
            [[1, 2, 3], [2, 1, 6], [3, 3, 6], [4, 2, 9], [5, 1, 13]],
            {"rate": 0.03, "epochs": 10},
        ),
        Case(
            "as many columns as points", [[1, -2, 0.5], [0.5, 3, -1]], {"rate": 0.05, "epochs": 10}
        ),
        Case("one point", [[2, -3]], {"rate": 0.05, "epochs": 5}),
    ),
    slips=_DESCENT_SLIPS | {"twice": "The gradient is twice too large. The ½ in E cancels the 2."},
)

LOGISTIC = Exercise(
    task="classify",
    steps=partial(_descend, _logistic_slopes),
    probe=partial(_gradient, lambda data, y: logistic.losses(y, data.labels)),
    cases=(
        Case(
            "overlapping classes",
            [[2, 1, 1], [-1, 1, 0], [1, 3, 1], [1, -1, 0], [2, 2, 0], [3, 0, 1], [0, 1, 1]],
            {"rate": 0.5, "epochs": 20},
        ),
        Case(
            "one column", [[-2, 0], [-1, 0], [0.5, 1], [1, 0], [2, 1]], {"rate": 0.8, "epochs": 10}
        ),
        Case("as many columns as points", [[1, -2, 0], [0.5, 3, 1]], {"rate": 0.3, "epochs": 10}),
        Case(
            "a distant point",
            [[1, 1, 1], [-1, 0, 0], [12, 9, 1], [0, -1, 0], [1, 0, 1]],
            {"rate": 0.5, "epochs": 10},
        ),
    ),
    slips=_DESCENT_SLIPS
    | {
        "zero and one": "σ(y) − t is the slope for targets 0 and 1, but here t is ±1.",
        "no t": "t is left out of the sigmoid. The slope is −t·σ(−t·y).",
        "no t outside": "t is left out in front of the sigmoid. The slope is −t·σ(−t·y).",
        "inner sign": "The sign inside the sigmoid is wrong. The slope is −t·σ(−t·y).",
        "no sigmoid": "The sigmoid is left out, which makes this least squares.",
    },
)
