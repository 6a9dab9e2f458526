"""AdaBoost.

Each round finds the stump h with the least weighted error ε, gives it the say

    α = ½ ln((1 − ε) / ε)

and multiplies each point's weight by exp(−α t h(x)), so that the next stump must attend to this
one's mistakes. The model is y(x) = Σ α h(x).

X is N × p, t is ±1, and the N weights w sum to 1. A stump is a column, a threshold, and two
signs: its answers at or below the threshold, and above it.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from algorithms.textbook.ties import first_smallest
from algorithms.textbook.tree import thresholds

Stump = tuple[int, float, tuple[float, float]]


def answers(X: ndarray, stump: Stump) -> ndarray:
    """h(x) at every point."""
    column, threshold, (below, above) = stump
    return np.where(X[:, column] <= threshold, below, above)


def weighted_error(w: ndarray, t: ndarray, h: ndarray) -> float:
    """ε: the weight of the points that the stump gets wrong."""
    return float(w[h != t].sum())


def best_stump(X: ndarray, t: ndarray, w: ndarray) -> Stump:
    """The first with the least ε. The last two give the same answer everywhere."""
    cuts = [(j, cut) for j, x in enumerate(X.T) for cut in thresholds(x)]
    stumps = [(*cut, signs) for cut in cuts for signs in ((-1.0, 1.0), (1.0, -1.0))]
    stumps += [(*cuts[0], (sign, sign)) for sign in (-1.0, 1.0)]
    return stumps[first_smallest(np.array([weighted_error(w, t, answers(X, s)) for s in stumps]))]


def alpha(error: float) -> float:
    """½ ln((1 − ε)/ε): 0 for a coin's toss, and without bound as ε falls to 0."""
    return float(np.log1p(-error) - np.log(error)) / 2


def reweighted(w: ndarray, alpha: float, t: ndarray, h: ndarray) -> ndarray:
    """w exp(−α t h) / Z. The stump's mistakes then hold exactly half of the weight."""
    w = w * np.exp(-alpha * t * h)
    return w / w.sum()


def vote(X: ndarray, stumps: list[Stump], alphas: ndarray) -> ndarray:
    """y(x) = Σ α h(x). Its sign is the class."""
    return sum((a * answers(X, s) for a, s in zip(alphas, stumps, strict=True)), np.zeros(len(X)))


def train(X: ndarray, t: ndarray, rounds: int) -> Iterator[tuple[Stump, float]]:
    """The whole algorithm, while 0 < ε < ½: each round's stump and α."""
    w = np.full(len(X), 1 / len(X))
    for _ in range(rounds):
        stump = best_stump(X, t, w)
        h = answers(X, stump)
        a = alpha(weighted_error(w, t, h))
        yield stump, a
        w = reweighted(w, a, t, h)
