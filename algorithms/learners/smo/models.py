"""What a trained support vector machine is."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.model import INTERNAL, Classifier, Model, Regressor
from algorithms.core.plane import Plane
from algorithms.numerics.kernels import Expansion


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelModel(Model):
    support: Ints  # S rows of the training points
    b: float
    expansion: Expansion = field(repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return self.expansion(X)

    def term_sizes(self, X: Floats) -> Floats:
        own = self.expansion
        terms: Floats = np.abs(own.kernel.matrix(X - own.origin, own.vectors)) @ np.abs(own.weights)
        return terms + abs(own.constant)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.expansion.grid(xs, ys)

    def slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats:
        return self.expansion.slice(plane, xs, ys)


@dataclass(frozen=True, eq=False, kw_only=True)
class SupportVectors(KernelModel):
    a: Floats  # S multipliers; a − â in regression
    w: Floats | None  # p, for the linear kernel


@dataclass(frozen=True, eq=False, kw_only=True)
class MarginClassifier(SupportVectors, Classifier):
    """y(x) = Σ a t k + b; for the ν-SVM, Σ a t k / ρ + b."""

    rho: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class TubeRegressor(SupportVectors, Regressor):
    """y(x) = Σ (a − â) k + b."""

    epsilon: float


@dataclass(frozen=True, eq=False, kw_only=True)
class OneClassModel(SupportVectors):
    """y(x) = Σ a k + b, positive where the points are dense."""

    edge: float = field(repr=False, metadata=INTERNAL)  # |y| below this is on the outline

    def predict(self, X: ArrayLike) -> Ints:
        """+1 inside or on the outline, −1 outside."""
        return np.where(self.decision(X) >= -self.edge, 1, -1)

    def scores(self, data: Data) -> dict[str, float]:
        return {"slack_fraction": float(np.mean(self.output(data.X) < -self.edge))}
