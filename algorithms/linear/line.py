"""The two-class model y(x) = wᵀx + b."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.model import Classifier


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearClassifier(Classifier):
    w: Floats  # p
    b: float

    def output(self, X: Floats) -> Floats:
        return X @ self.w + self.b
