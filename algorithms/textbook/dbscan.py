"""DBSCAN.

A core point has at least `min_points` points within the radius ε, counting itself. A cluster
starts at a core point and takes in every point within ε of one of its core points. Those that are
not core points themselves are its border. What no cluster reaches is noise.

X is N × p. `clusters` holds each point's cluster, counting from 0, or NOISE.
"""

import numpy as np
from numpy import ndarray

from algorithms.textbook.ties import CLOSE

NOISE = -1


def within(A: ndarray, B: ndarray, radius: float) -> ndarray:
    """Whether ‖a − b‖ ≤ ε, for every pair: len(A) × len(B)."""
    squares = sum((a[:, None] - b) ** 2 for a, b in zip(A.T, B.T, strict=True))
    return np.sqrt(squares) <= radius * (1 + CLOSE)


def neighbour_counts(X: ndarray, radius: float) -> ndarray:
    """How many points are within ε of each, counting itself."""
    return within(X, X, radius).sum(axis=1)


def is_core(counts: ndarray, min_points: int) -> ndarray:
    """Which points lie where the data are dense."""
    return counts >= min_points


def seeds(core: ndarray, clusters: ndarray) -> ndarray:
    """The rows from which a new cluster could start."""
    return np.flatnonzero(core & (clusters == NOISE))


def reached(X: ndarray, frontier: ndarray, radius: float) -> ndarray:
    """Which points are within ε of any of the rows in `frontier`."""
    return within(X, X[frontier], radius).sum(axis=1) > 0


def newcomers(near: ndarray, clusters: ndarray) -> ndarray:
    """The rows that join. A border point stays with the first cluster to reach it."""
    return np.flatnonzero(near & (clusters == NOISE))


def train(X: ndarray, radius: float, min_points: int) -> ndarray:
    """The whole algorithm."""
    core, clusters = is_core(neighbour_counts(X, radius), min_points), np.full(len(X), NOISE)
    while len(frontier := seeds(core, clusters)[:1]):
        k = clusters.max() + 1
        while len(frontier):
            new = newcomers(reached(X, frontier, radius), clusters)
            clusters[new], frontier = k, new[core[new]]
    return clusters
