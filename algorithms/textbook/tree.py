"""Decision trees.

Split the points on the column, and at the threshold, with the greatest gain

    gain = I(S) − Σ_v (N_v / N) I(S_v)

and do the same in each branch S_v. The impurity I is the entropy, the Gini index or the mean
squared error. A column of categories has a branch for each of its values, as in ID3.

X is N × p. t holds the N classes, counting from 0, or the N targets.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from algorithms.textbook.ties import CLOSE

Impurity = Callable[[ndarray], float]


def entropy(t: ndarray) -> float:
    """H = −Σ p_k log₂ p_k, in bits."""
    p = np.bincount(t) / len(t)
    return float(np.sum(p[p > 0] * np.log2(1 / p[p > 0])))


def gini(t: ndarray) -> float:
    """G = 1 − Σ p_k²: how often two points drawn at random differ in class."""
    p = np.bincount(t) / len(t)
    return float(1 - np.sum(p**2))


def squared_error(t: ndarray) -> float:
    """The mean of (t − mean t)². Measuring from one of the targets first loses no digits."""
    return float(np.var(t - t[0]))


def gain(t: ndarray, branch: ndarray, impurity: Impurity) -> float:
    """How far the impurity falls when each point goes down its `branch`."""
    parts = [t[branch == v] for v in np.unique(branch)]
    return impurity(t) - sum(len(part) / len(t) * impurity(part) for part in parts)


def thresholds(x: ndarray) -> ndarray:
    """Those worth trying in one column: halfway between each value and the next."""
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def best_split(X: ndarray, t: ndarray, impurity: Impurity) -> tuple[int, float] | None:
    """The column and threshold. A tie goes to the first column, and then the lower threshold."""
    best, most = None, -np.inf
    for j, x in enumerate(X.T):
        for threshold in thresholds(x):
            g = gain(t, x > threshold, impurity)
            if g > most + CLOSE * impurity(t):
                best, most = (j, threshold), g
    return best


def train(X: ndarray, t: ndarray, impurity: Impurity) -> Any:
    """The whole algorithm: (column, threshold, low branch, high branch), or a leaf's own t."""
    split = best_split(X, t, impurity) if impurity(t) > 0 else None
    if split is None:
        return t
    low = X[:, split[0]] <= split[1]
    return *split, train(X[low], t[low], impurity), train(X[~low], t[~low], impurity)


def price_per_leaf(as_leaf: Any, as_subtree: Any, leaves: Any) -> Any:
    """Pruning minimises R + α · leaves, with R = Σ (N_leaf / N) I(leaf).

    This is the α at which a node does as well as a leaf as with its subtree. The node with the
    lowest is the weakest link, and goes first.
    """
    return (as_leaf - as_subtree) / (leaves - 1)
