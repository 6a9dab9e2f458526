"""Backpropagation: values go forward through the layers, and errors come back.

    forward    s_j = Σ_i w_ij z_i + b_j        z_j = h(s_j), but y = s in the output layer
    output     δ = ∂J/∂y
    backward   δ_i = h′(s_i) Σ_j w_ij δ_j
    gradient   ∂J/∂w_ij = z_i δ_j              ∂J/∂b_j = δ_j

Every array of values or errors has a row for each point and a column for each unit, and so do
the targets t. A layer's weights are (units before) × (units after).
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from algorithms.textbook.logistic import sigmoid, softmax

Layers = Sequence[ndarray]


class Activation(NamedTuple):
    h: Callable[[ndarray], ndarray]
    slope: Callable[[ndarray], ndarray]  # h′(s), written in terms of z = h(s)


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda z: 1 - z**2),
    "sigmoid": Activation(sigmoid, lambda z: z * (1 - z)),
    "relu": Activation(lambda s: np.maximum(s, 0), np.sign),  # z is 0 or positive: slope 0 or 1
    "linear": Activation(lambda s: s, np.ones_like),
}


def products(X: ndarray) -> ndarray:
    """x_i x_j for every pair of columns, i < j."""
    i, j = np.triu_indices(X.shape[1], 1)
    return X[:, i] * X[:, j]


# Inputs made by hand, which save the hidden layers from having to learn them.
EXTRA_INPUTS: dict[str, Callable[[ndarray], ndarray]] = {
    "squares": np.square,
    "products": products,
    "sines": np.sin,
}


def forward(X: ndarray, weights: Layers, biases: Layers, activation: Activation) -> list[ndarray]:
    """The values of every layer: x, then each hidden layer's z, then y."""
    z = [X]
    for W, b in zip(weights[:-1], biases[:-1], strict=True):
        z.append(activation.h(z[-1] @ W + b))
    y = z[-1] @ weights[-1] + biases[-1]
    return [*z, y]


def backward(z: Layers, delta: ndarray, weights: Layers, activation: Activation) -> list[ndarray]:
    """δ = ∂J/∂s for every layer after the inputs, starting from the output's."""
    deltas = [delta]
    for layer in reversed(range(1, len(weights))):
        delta = activation.slope(z[layer]) * (delta @ weights[layer].T)
        deltas.insert(0, delta)
    return deltas


def gradients(z: Layers, deltas: Layers) -> tuple[list[ndarray], list[ndarray]]:
    """∂J/∂w and ∂J/∂b for every layer, summed over the points."""
    for_weights = [values.T @ delta for values, delta in zip(z[:-1], deltas, strict=True)]
    for_biases = [delta.sum(axis=0) for delta in deltas]
    return for_weights, for_biases


# Each loss J_n, and beside it the error δ = ∂J_n/∂y that it sends back.


def squared_loss(y: ndarray, t: ndarray) -> ndarray:
    """½‖t − y‖²."""
    return np.sum((t - y) ** 2, axis=1) / 2


def squared_delta(y: ndarray, t: ndarray) -> ndarray:
    """δ for the squared error."""
    return y - t


def squashed_delta(y: ndarray, t: ndarray, activation: Activation) -> ndarray:
    """δ for the squared error, where the output units apply h too: y = h(s)."""
    return activation.slope(y) * (y - t)


def logistic_loss(y: ndarray, t: ndarray) -> ndarray:
    """Cross-entropy for two classes, with one output and t = ±1: ln(1 + exp(−t y))."""
    return np.logaddexp(0, -t * y)[:, 0]


def logistic_delta(y: ndarray, t: ndarray) -> ndarray:
    """δ for the cross-entropy of two classes: −t / (1 + exp(t y))."""
    return -t * sigmoid(-t * y)


def softmax_loss(y: ndarray, t: ndarray) -> ndarray:
    """Cross-entropy for more, with t = 1 for the true class and 0 for the rest."""
    y_true = np.sum(t * y, axis=1, keepdims=True)
    return np.logaddexp.reduce(y - y_true, axis=1)  # ln Σ exp(y_k) − y_true


def softmax_delta(y: ndarray, t: ndarray) -> ndarray:
    """δ for the cross-entropy of more classes: each probability, less its target."""
    return softmax(y) - t


def train(
    X: ndarray, t: ndarray, weights: Layers, biases: Layers, rate: float, epochs: int
) -> Iterator[tuple[Layers, Layers]]:
    """The whole algorithm, for tanh and the squared error: the network after each epoch."""
    activation, N = ACTIVATIONS["tanh"], len(X)
    for _ in range(epochs):
        z = forward(X, weights, biases, activation)
        deltas = backward(z, squared_delta(z[-1], t), weights, activation)
        for_weights, for_biases = gradients(z, deltas)
        weights = [W - rate * g / N for W, g in zip(weights, for_weights, strict=True)]
        biases = [b - rate * g / N for b, g in zip(biases, for_biases, strict=True)]
        yield weights, biases
