"""Trained networks."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.model import Classifier, Model, Regressor
from algorithms.numerics.network import Network
from algorithms.numerics.network_grid import quick_grid
from algorithms.textbook import logistic
from algorithms.textbook.backprop import ACTIVATIONS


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
        if self.activation == "relu" or (y := quick_grid(self.network, xs, ys)) is None:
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
        return logistic.probabilities(self.decision(X))
