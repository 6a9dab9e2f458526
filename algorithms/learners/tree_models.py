"""What a grown tree is, and the parameters that a tree shares with a forest."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Ints
from algorithms.core.model import INTERNAL, Classifier, Model, Regressor
from algorithms.core.parameters import Choice, Whole
from algorithms.learners.neighbours import as_output
from algorithms.numerics.tree import Tree
from algorithms.textbook import tree

IMPURITIES: dict[str, tree.Impurity] = {
    "entropy": tree.entropy,
    "gini": tree.gini,
    "squared": tree.squared_error,
}
CRITERION = Choice(
    "Impurity",
    options={"entropy": "Entropy (information gain)", "gini": "Gini index"},
    help="How mixed a node's classes are: −Σ p log₂ p, in bits, or 1 − Σ p². The split that "
    "lowers it most is taken.",
)
MAX_DEPTH = Whole(
    "Greatest depth",
    least=1,
    most=1000,
    slider=(1, 12),
    help="No point is asked more questions than this. A deep tree can fit every point, noise and "
    "all.",
)
MIN_LEAF = Whole(
    "Smallest leaf",
    least=1,
    most=100_000,
    slider=(1, 30),
    help="No split may leave a branch with fewer points than this.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeModel(Model):
    tree: Tree = field(repr=False, metadata=INTERNAL)
    splits: Floats | None = None  # those set by hand, a row each: node, column, threshold

    # The tree's own arrays, with a row for each node.
    features: Ints
    thresholds: Floats
    branches: Ints
    sizes: Ints
    values: Floats
    impurities: Floats

    def leaf_values(self, X: Floats) -> Floats:
        return self.tree.values[self.tree.leaves_of(X)]


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeClassifier(TreeModel, Classifier):
    def output(self, X: Floats) -> Floats:
        return as_output(self.leaf_values(X))

    def probabilities(self, X: ArrayLike) -> Floats:
        return self.leaf_values(self.inputs(X))


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeRegressor(TreeModel, Regressor):
    def output(self, X: Floats) -> Floats:
        return self.leaf_values(X)[:, 0]
