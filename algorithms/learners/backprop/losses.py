"""Which loss a network uses, and the targets that it needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.numerics import hessian
from algorithms.textbook import backprop


class Loss(NamedTuple):
    """One point's loss J_n, as a function of the output layer's sums and the targets t."""

    each: Callable[[Floats, Floats], Floats]  # J_n: N
    errors: Callable[[Floats, Floats], Floats]  # δ = ∂J_n/∂y: N × outputs
    curvature: Callable[[Floats, Floats], Floats]  # ∂²J_n/∂y²: N × outputs × outputs
    output: str = "linear"  # the activation between those sums and the loss


SQUARED = Loss(backprop.squared_loss, backprop.squared_delta, hessian.squared_curvature)
LOGISTIC = Loss(backprop.logistic_loss, backprop.logistic_delta, hessian.logistic_curvature)
SOFTMAX = Loss(backprop.softmax_loss, backprop.softmax_delta, hessian.softmax_curvature)


def _squashed(output: str) -> Loss:
    own = backprop.ACTIVATIONS[output]
    return Loss(
        lambda a, t: backprop.squared_loss(own.h(a), t),
        lambda a, t: backprop.squashed_delta(own.h(a), t, own),
        lambda a, t: hessian.squashed_curvature(own.h(a), t, own),
        output,
    )


SQUARED_ERRORS = {"linear": SQUARED, "sigmoid": _squashed("sigmoid"), "tanh": _squashed("tanh")}


def output_count(data: Data) -> int:
    return len(data.classes) if len(data.classes) > 2 else data.target_count


def loss_for(name: str, output: str, data: Data) -> Loss:
    if name == "squared":
        return SQUARED_ERRORS[output]
    return LOGISTIC if output_count(data) == 1 else SOFTMAX


def examples(data: Data, X: Floats, output: str = "linear") -> tuple[Floats, Floats]:
    """Inputs and targets. A held-out point of a class that training never saw has no target."""
    if data.task == "regress":
        return X, data.t[:, None] if data.targets is None else data.targets
    K, known = output_count(data), data.labels >= 0
    is_own = data.labels[:, None] == (1 if K == 1 else np.arange(K))
    other = -1.0 if output == "tanh" or (K == 1 and output == "linear") else 0.0
    return X[known], np.where(is_own, 1.0, other)[known]
