"""Backpropagation through one hidden layer of tanh units."""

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
from algorithms.textbook import backprop

TANH = backprop.ACTIVATIONS["tanh"]
WRONG_SLOPES: dict[str, Any] = {
    "no slope": np.ones_like,
    "tanh twice": lambda z: 1 - np.tanh(z) ** 2,
    "sigmoid's slope": backprop.ACTIVATIONS["sigmoid"].slope,
}


def _start(p: int, hidden: int) -> tuple[list[Floats], list[Floats]]:
    """As the starter file has it."""
    W1 = np.sin(np.arange(1, p * hidden + 1)).reshape(p, hidden)
    W2 = np.cos(np.arange(1, hidden + 1)).reshape(hidden, 1) / 2
    return [W1, W2], [np.linspace(-1, 1, hidden), np.zeros(1)]


def _steps(data: Data, slip: str, hidden: int, rate: float, epochs: int) -> Steps:
    weights, biases = _start(data.p, hidden)
    step = rate / data.N * {"sum": data.N, "twice": 2, "uphill": -1, "rate": 1 / rate}.get(slip, 1)
    h = TANH._replace(slope=WRONG_SLOPES.get(slip, TANH.slope))
    for _ in range(epochs):
        z = backprop.forward(data.X, weights, biases, h)
        delta = backprop.squared_delta(z[-1], data.t[:, None])
        through = [weights[0], weights[1] - step * z[1].T @ delta] if slip == "new" else weights
        for_weights, for_biases = backprop.gradients(z, backprop.backward(z, delta, through, h))
        weights = [W - step * g for W, g in zip(weights, for_weights, strict=True)]
        if slip != "bias":
            biases = [b - step * g for b, g in zip(biases, for_biases, strict=True)]
        yield {"weights": tuple(weights), "biases": tuple(biases)}


def _gradient(data: Data, hidden: int, **_: Any) -> Probe:
    def loss(*parts: Floats) -> float:
        y = backprop.forward(data.X, parts[:2], parts[2:], TANH)[-1]
        return float(backprop.squared_loss(y, data.t[:, None]).mean())

    weights, biases = _start(data.p, hidden)
    weights, biases = [W + 0.2 for W in weights], [b + 0.1 for b in biases]
    slopes = finite_differences(loss, *weights, *biases)
    expected = {"∂E/∂weights": tuple(slopes[:2]), "∂E/∂biases": tuple(slopes[2:])}
    return Probe("gradient", [data.X, data.t, weights, biases], expected)


BACKPROPAGATION = Exercise(
    task="regress",
    steps=_steps,
    probe=_gradient,
    cases=(
        Case(
            "a wave",
            [[-2, -0.9], [-1, -0.8], [0, 0.1], [1, 0.9], [2, 1], [3, 0.2]],
            {"hidden": 3, "rate": 0.2, "epochs": 10},
        ),
        Case(
            "XOR, with square matrices",
            [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]],
            {"hidden": 2, "rate": 0.5, "epochs": 10},
        ),
        Case(
            "one hidden unit", [[-1, 2], [0.5, 0], [2, -1]], {"hidden": 1, "rate": 0.1, "epochs": 5}
        ),
        Case("one point", [[1, 2, 1]], {"hidden": 4, "rate": 0.1, "epochs": 5}),
    ),
    slips={
        "no slope": "h′ is missing from the backward pass. Multiply each hidden δ by 1 − z².",
        "tanh twice": "tanh is applied twice in h′. z is already tanh(a), so h′ = 1 − z².",
        "sigmoid's slope": "z(1 − z) is the sigmoid's h′. For tanh it is 1 − z².",
        "new": "δ goes back through weights that have already moved. Find every gradient first.",
        "sum": SUM_FOR_MEAN,
        "twice": "The gradient is twice too large. The ½ in E cancels the 2.",
        "bias": BIAS_KEPT,
        "uphill": UPHILL,
        "rate": RATE_IGNORED,
    },
)
