"""Trained networks."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.model import (
    Classifier,
    Model,
    Regressor,
    classification_scores,
    regression_scores,
    root_mean_square,
)
from algorithms.learners.backprop.inputs import Extras, expanded
from algorithms.numerics.network import ACTIVATIONS, Network, blocks
from algorithms.numerics.network_grid import quick_grid
from algorithms.textbook import logistic


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkModel(Model):
    weights: tuple[Floats, ...]  # for each layer: units before × units after
    biases: tuple[Floats, ...]
    activation: str
    output_activation: str | None = None  # unless the output units are linear
    extra_inputs: Extras | None = None  # whose rows follow the columns' in the first weights

    @property
    def network(self) -> Network:
        return Network(self.weights, self.biases, ACTIVATIONS[self.activation])

    def layers(self, X: Floats) -> list[Floats]:
        """The values of every layer, from all the inputs to the output layer's sums."""
        return self.network.forward(expanded(X, self.extra_inputs or ()))

    def sums(self, X: Floats) -> Floats:
        return np.concatenate([self.layers(X[rows])[-1] for rows in blocks(len(X))])

    def output(self, X: Floats) -> Floats:
        return self.from_sums(self.sums(X))

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        bounded = self.activation in ("tanh", "sigmoid")
        if self.extra_inputs or not bounded or (a := quick_grid(self.network, xs, ys)) is None:
            return super().grid(xs, ys)
        return self.from_sums(a)

    def output_units(self, a: Floats) -> Floats:
        return ACTIVATIONS[self.output_activation or "linear"].h(a)

    def from_sums(self, a: Floats) -> Floats:
        """`output`, from the weighted sums of the output layer."""
        return self.output_units(a)[..., 0]

    @abstractmethod
    def scores_from(self, a: Floats, data: Data) -> dict[str, float]: ...

    def scores(self, data: Data) -> dict[str, float]:
        return self.scores_from(self.sums(data.X), data)


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkRegressor(NetworkModel, Regressor):
    """Of several targets, `output` gives only the first, which is the one that is drawn."""

    def decision(self, X: ArrayLike) -> Floats:
        if len(self.biases[-1]) == 1:
            return super().decision(X)
        y = self.output_units(self.sums(self.inputs(X)))
        means, deviations = self.scaling.of_targets() if self.scaling else (0, 1)
        return y * deviations + means

    def scores_from(self, a: Floats, data: Data) -> dict[str, float]:
        if data.targets is None:
            return regression_scores(self.from_sums(a), data)
        sizes = 1 if data.target_sizes is None else data.target_sizes
        return {"rmse": root_mean_square((self.output_units(a) - data.targets) * sizes)}


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkClassifier(NetworkModel, Classifier):
    def from_sums(self, a: Floats) -> Floats:
        if a.shape[-1] > 1:
            return self.output_units(a)
        return super().from_sums(a) - 0.5 * (self.output_activation == "sigmoid")

    def term_sizes(self, X: Floats) -> Floats:
        terms = np.abs(self.layers(X)[-2]) @ np.abs(self.weights[-1]) + np.abs(self.biases[-1])
        return np.asarray(terms.max(axis=1))

    def scores_from(self, a: Floats, data: Data) -> dict[str, float]:
        return classification_scores(self.with_ties(data.X, self.from_sums(a)), data)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbabilisticNetwork(NetworkClassifier):
    """Trained on cross-entropy, so that its outputs are log odds."""

    def probabilities(self, X: ArrayLike) -> Floats:
        return logistic.probabilities(self.decision(X))
