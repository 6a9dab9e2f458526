"""A network's weights as one vector for the optimisers, and its passes in blocks of points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.introspect import opt_func_info

from algorithms.core.arrays import Floats
from algorithms.textbook import backprop
from algorithms.textbook.backprop import Activation

BLOCK = 2048  # points passed through at once, which bounds the memory that a wide network takes
MANY = 512  # sums, from which several quick passes over them beat one slow one
ONE, FLAT = np.array(1.0), np.array(40.0)  # as arrays, which numpy takes sooner than floats


def tanh(s: Floats) -> Floats:
    """(exp 2s − 1) / (exp 2s + 1), which can take a third of the time of numpy's tanh for AVX2.

    It is off by about 10⁻¹⁶, as the sums themselves are unless they are small.
    """
    if s.size < MANY or s.itemsize < 8 or abs(s.item(0)) + abs(s.item(-1)) < 0.05:
        return np.tanh(s)
    grown = s + s
    np.exp(np.minimum(grown, FLAT, out=grown), grown)
    return np.divide(grown - ONE, np.add(grown, ONE, grown), grown)


def _numpy_tanh_is_slow() -> bool:
    """With AVX-512 it is several times quicker than ours."""
    builds = opt_func_info("^tanh$", "float64").get("tanh", {}).values()
    return any(build["current"].endswith(("AVX2", "X86_V3")) for build in builds)


ACTIVATIONS = dict(backprop.ACTIVATIONS)
if _numpy_tanh_is_slow():
    ACTIVATIONS["tanh"] = ACTIVATIONS["tanh"]._replace(h=tanh)


class Network(NamedTuple):
    weights: Sequence[Floats]  # for each layer: units before × units after
    biases: Sequence[Floats]  # for each layer: units after
    activation: Activation

    def forward(self, X: Floats) -> list[Floats]:
        return backprop.forward(X, *self)

    def output(self, X: Floats) -> Floats:
        """y: N × outputs."""
        return np.concatenate([self.forward(X[rows])[-1] for rows in blocks(len(X))])


def blocks(N: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, max(N, 1), size))


class WeightIndex(NamedTuple):
    """Which weight an entry of the vector is. Everything counts from 0."""

    layer: int
    source: int | None  # None for a bias
    unit: int


@dataclass(frozen=True)
class WeightLayout:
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
        weights, biases = [], []
        for own_weights, shape, own_biases in self.spans:
            weights.append(w[own_weights].reshape(shape))
            biases.append(w[own_biases])
        return Network(weights, biases, activation)

    def place(self, k: int) -> WeightIndex:
        layer = next(n for n, (_, _, biases) in enumerate(self.spans) if k < biases.stop)
        weights, (before, after), _ = self.spans[layer]
        source, unit = divmod(k - weights.start, after)
        return WeightIndex(layer, source if source < before else None, unit)


def as_vector(weights: Sequence[Floats], biases: Sequence[Floats]) -> Floats:
    parts = [*weights, *biases]
    parts[::2], parts[1::2] = weights, biases
    return np.concatenate(parts, axis=None)
