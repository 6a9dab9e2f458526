"""Nearest neighbours.

There is nothing to train. To predict at a query x, find the k points nearest to it, and take
their vote, or the mean of their targets.

X is N × p. In `weights`, `vote` and `mean` the last axis runs over the k neighbours.
"""

import numpy as np
from numpy import ndarray

from algorithms.textbook.ties import rounded


def distances(X: ndarray, x: ndarray, kind: str) -> ndarray:
    """From x to every point: Σ |x_j − x_nj| for "manhattan", and otherwise ‖x − x_n‖."""
    if kind == "manhattan":
        return np.abs(X - x).sum(axis=1)
    return np.sqrt(((X - x) ** 2).sum(axis=1))


def nearest(d: ndarray, k: int) -> ndarray:
    """The rows of the k smallest distances. A tie goes to the lower-numbered point."""
    return np.argsort(rounded(d), kind="stable")[:k]


def nearest_others(d: ndarray, k: int, n: int) -> ndarray:
    """Leave-one-out: the neighbours of point n, which may not be its own."""
    rows = nearest(d, k + 1)
    return rows[rows != n][:k]


def weights(d: ndarray, weighting: str) -> ndarray:
    """1 each, or 1/d by "distance". Then any neighbours at distance 0 take all the weight."""
    if weighting == "uniform":
        return np.ones(d.shape)
    on_the_spot = d == 0
    return np.where(on_the_spot.any(axis=-1, keepdims=True), on_the_spot, 1 / (d + on_the_spot))


def vote(labels: ndarray, w: ndarray, K: int) -> ndarray:
    """Each class's share of the weight. The largest wins, and a tie goes to the first class."""
    votes = np.stack([np.sum(w * (labels == c), axis=-1) for c in range(K)], axis=-1)
    shares = votes / w.sum(axis=-1, keepdims=True)
    best = shares.max(axis=-1, keepdims=True)
    return np.where(rounded(shares) == rounded(best), best, shares)


def mean(t: ndarray, w: ndarray) -> ndarray:
    """y = Σ w_i t_i / Σ w_i."""
    return np.sum(w * t, axis=-1) / w.sum(axis=-1)


def root_mean_square(misses: ndarray) -> float:
    """The RMSE, from each point's t − y."""
    return float(np.sqrt(np.mean(misses**2)))
