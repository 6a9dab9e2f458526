"""One point's loss J_n, as a function of its outputs y and targets t (both N × outputs)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.sigmoid import sigmoid


class Loss(NamedTuple):
    each: Callable[[Floats, Floats], Floats]  # J_n: N
    errors: Callable[[Floats, Floats], Floats]  # δ = ∂J_n/∂y: N × outputs
    curvature: Callable[[Floats], Floats]  # ∂²J_n/∂y²: N × outputs × outputs


def log_softmax(y: Floats) -> Floats:
    shifted = y - y.max(axis=1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def softmax(y: Floats) -> Floats:
    return np.exp(log_softmax(y))


def _logistic_errors(y: Floats, t: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return t / (-1.0 - np.exp(t * y))


def _softmax_curvature(y: Floats) -> Floats:
    p = softmax(y)
    return p[:, :, None] * (np.eye(y.shape[1]) - p[:, None, :])


SQUARED = Loss(
    each=lambda y, t: 0.5 * ((t - y) ** 2).sum(axis=1),
    errors=np.subtract,
    curvature=lambda y: np.tile(np.eye(y.shape[1]), (len(y), 1, 1)),
)
# Cross-entropy for two classes: one output, and t = ±1.
LOGISTIC = Loss(
    each=lambda y, t: np.logaddexp(0, -t * y)[:, 0],
    errors=_logistic_errors,
    curvature=lambda y: (sigmoid(y) * sigmoid(-y))[:, :, None],
)
# Cross-entropy for more: an output for each class, and t = 1 for the true one, 0 for the rest.
SOFTMAX = Loss(
    each=lambda y, t: 0.0 - (t * log_softmax(y)).sum(axis=1),
    errors=lambda y, t: softmax(y) - t,
    curvature=_softmax_curvature,
)


def output_count(data: Data) -> int:
    return len(data.classes) if len(data.classes) > 2 else 1


def loss_for(name: str, data: Data) -> Loss:
    if name == "squared":
        return SQUARED
    return LOGISTIC if output_count(data) == 1 else SOFTMAX


def examples(data: Data) -> tuple[Floats, Floats]:
    """Inputs and targets. A held-out point of a class that training never saw has no target."""
    K, known = output_count(data), data.labels >= 0
    T = data.t[:, None] if K == 1 else (data.labels[:, None] == np.arange(K)).astype(float)
    return data.X[known], T[known]
