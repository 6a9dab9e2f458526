"""What a trained relevance vector machine is: y(x) = Σ w k(x, x_n) + b, with error bars."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.model import INTERNAL, Classifier, Regressor
from algorithms.learners.smo.models import KernelModel
from algorithms.textbook.logistic import sigmoid


@dataclass(frozen=True, eq=False, kw_only=True)
class RelevanceVectors(KernelModel):
    w: Floats  # S: the posterior mean of each relevance vector's weight
    alpha: Floats  # S: their prior precisions
    alpha_b: float | None  # the precision of b, unless b has been dropped too


@dataclass(frozen=True, eq=False, kw_only=True)
class RelevanceClassifier(RelevanceVectors, Classifier):
    def probabilities(self, X: ArrayLike) -> Floats:
        y = self.decision(X)
        return sigmoid(np.column_stack([-y, y]))


@dataclass(frozen=True, eq=False, kw_only=True)
class RelevanceRegressor(RelevanceVectors, Regressor):
    beta: float  # the precision of the noise
    root: Floats = field(repr=False, metadata=INTERNAL)  # Σ = root · rootᵀ

    def deviation(self, X: ArrayLike) -> Floats:
        """The predictive standard deviation, √(1/β + φᵀΣφ)."""
        points = self.inputs(X)
        phi = self.expansion.kernel.matrix(points, self.expansion.vectors)
        if self.alpha_b is not None:
            phi = np.column_stack([phi, np.ones(len(points))])
        own = np.hypot.reduce(phi @ self.root, axis=1, initial=self.beta**-0.5)
        return np.asarray(own * ((self.scaling and self.scaling.target_deviation) or 1.0))
