"""Which loss a network uses, and the targets that it needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.numerics import hessian
from algorithms.textbook import backprop


class Loss(NamedTuple):
    """One point's loss J_n, as a function of its outputs y and targets t (both N × outputs)."""

    each: Callable[[Floats, Floats], Floats]  # J_n: N
    errors: Callable[[Floats, Floats], Floats]  # δ = ∂J_n/∂y: N × outputs
    curvature: Callable[[Floats], Floats]  # ∂²J_n/∂y²: N × outputs × outputs


SQUARED = Loss(backprop.squared_loss, backprop.squared_delta, hessian.squared_curvature)
LOGISTIC = Loss(backprop.logistic_loss, backprop.logistic_delta, hessian.logistic_curvature)
SOFTMAX = Loss(backprop.softmax_loss, backprop.softmax_delta, hessian.softmax_curvature)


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
