"""Trained networks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.model import Classifier, Model, Regressor
from algorithms.core.sigmoid import sigmoid
from algorithms.neural.losses import softmax
from algorithms.neural.network import ACTIVATIONS, Network
from algorithms.neural.sketch import sketch


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkModel(Model):
    weights: tuple[Floats, ...]  # for each layer: units before × units after
    biases: tuple[Floats, ...]
    activation: str

    @property
    def network(self) -> Network:
        return Network(self.weights, self.biases, ACTIVATIONS[self.activation])

    def output(self, X: Floats) -> Floats:
        y = self.network.output(X)
        return y[:, 0] if y.shape[1] == 1 else y

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        if self.activation == "relu" or (y := sketch(self.network, xs, ys)) is None:
            return super().grid(xs, ys)
        return y[..., 0] if y.shape[2] == 1 else y


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkRegressor(NetworkModel, Regressor):
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkClassifier(NetworkModel, Classifier):
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbabilisticNetwork(NetworkClassifier):
    """Trained on cross-entropy, so that its outputs are log odds."""

    def probabilities(self, X: ArrayLike) -> Floats:
        y = self.decision(X)
        return np.column_stack([sigmoid(-y), sigmoid(y)]) if y.ndim == 1 else softmax(y)
