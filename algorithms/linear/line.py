"""The two-class model y(x) = wᵀx + b."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.dust import dusted
from algorithms.core.model import Classifier


def outputs(X: Floats, w: Floats, b: float) -> Floats:
    """A point that is on the line on paper gets exactly 0, whichever way the rounding fell."""
    return dusted(X @ w + b, abs(X) @ abs(w) + abs(b))


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearClassifier(Classifier):
    w: Floats  # p
    b: float

    def output(self, X: Floats) -> Floats:
        return outputs(X, self.w, self.b)
