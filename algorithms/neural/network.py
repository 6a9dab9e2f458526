"""A layered network: values go forward, errors come back.

A unit sums its inputs, a = Σ w z + b, and passes on z = h(a). The output layer is linear, y = a.
Every array of values has one row for each point.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.sigmoid import sigmoid

BLOCK = 2048  # points passed through at once, which bounds the memory that a wide network takes


class Activation(NamedTuple):
    """h(a), with its derivatives written in terms of z = h(a)."""

    h: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # h′
    bend: Callable[[Floats], Floats]  # h″


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda z: 1.0 - z * z, lambda z: -2 * z * (1 - z * z)),
    "sigmoid": Activation(sigmoid, lambda z: z * (1.0 - z), lambda z: z * (1 - z) * (1 - 2 * z)),
    "relu": Activation(lambda a: np.maximum(a, 0.0), np.sign, np.zeros_like),
}


class Network(NamedTuple):
    weights: Sequence[Floats]  # for each layer: units before × units after
    biases: Sequence[Floats]  # for each layer: units after
    activation: Activation

    def forward(self, X: Floats) -> list[Floats]:
        """The values of every layer: x, then each hidden layer's z, then y."""
        z = [X]
        for W, b in zip(self.weights[:-1], self.biases, strict=False):
            a = z[-1].dot(W)
            a += b
            z.append(self.activation.h(a))
        z.append(z[-1].dot(self.weights[-1]) + self.biases[-1])
        return z

    def backward(self, z: list[Floats], output_errors: Floats) -> list[Floats]:
        """δ = ∂J/∂a for every layer after the inputs: δ_i = h′(a_i) Σ_j w_ij δ_j."""
        deltas = [output_errors]
        for layer in range(len(self.weights) - 1, 0, -1):
            deltas.append(self.activation.slope(z[layer]) * deltas[-1].dot(self.weights[layer].T))
        return deltas[::-1]

    def output(self, X: Floats) -> Floats:
        """y: N × outputs."""
        return np.concatenate([self.forward(X[rows])[-1] for rows in blocks(len(X))])


def blocks(N: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, max(N, 1), size))


class Place(NamedTuple):
    """Which weight an entry of the vector is. Everything counts from 0."""

    layer: int
    source: int | None  # None for a bias
    unit: int


@dataclass(frozen=True)
class Layout:
    """The optimisers see one vector w: each layer's weights row by row, and then its biases."""

    sizes: tuple[int, ...]  # inputs, hidden layers, outputs

    @cached_property
    def spans(self) -> list[tuple[slice, tuple[int, int], slice]]:
        """For each layer: where its weights are, their shape, and where its biases are."""
        spans, end = [], 0
        for before, after in pairwise(self.sizes):
            middle = end + before * after
            spans.append((slice(end, middle), (before, after), slice(middle, middle + after)))
            end = middle + after
        return spans

    @property
    def W(self) -> int:
        """The number of weights, biases included."""
        return int(self.spans[-1][2].stop)

    @cached_property
    def penalised(self) -> Floats:
        """1 for a weight and 0 for a bias."""
        mask = np.zeros(self.W)
        for weights, _, _ in self.spans:
            mask[weights] = 1
        return mask

    def network(self, w: Floats, activation: Activation) -> Network:
        weights = [w[span].reshape(shape) for span, shape, _ in self.spans]
        return Network(weights, [w[span] for _, _, span in self.spans], activation)

    def place(self, k: int) -> Place:
        layer = next(n for n, (_, _, biases) in enumerate(self.spans) if k < biases.stop)
        weights, (before, after), _ = self.spans[layer]
        source, unit = divmod(k - weights.start, after)
        return Place(layer, source if source < before else None, unit)


def as_vector(weights: Sequence[Floats], biases: Sequence[Floats]) -> Floats:
    return np.concatenate([part.ravel() for W in zip(weights, biases, strict=True) for part in W])


def random_weights(layout: Layout, activation: str, rng: np.random.Generator) -> Floats:
    """Sized so that values neither die out nor swell from layer to layer (Glorot's rule)."""
    gain = {"tanh": 1.0, "sigmoid": 4.0, "relu": np.sqrt(2)}[activation]
    weights, biases = [], []
    for layer, (before, after) in enumerate(pairwise(layout.sizes), start=2):
        hidden = layer < len(layout.sizes)
        reach = np.sqrt(6 / (before + after)) * (gain if hidden else 1)
        weights.append(rng.uniform(-reach, reach, (before, after)))
        # With no bias, every unit's line would start through the origin.
        biases.append(rng.uniform(-0.5, 0.5, after) if hidden else np.zeros(after))
    return as_vector(weights, biases)
