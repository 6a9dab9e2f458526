"""Agglomerative clustering.

Start with each point in a cluster of its own, and merge the two closest until one is left. The
linkage says how far apart two clusters A and B are:

    single     the least distance between a point of A and a point of B
    complete   the greatest
    average    the mean over all such pairs
    ward       √(2 N_A N_B / (N_A + N_B)) ‖m_A − m_B‖, the root of twice the rise in the SSE

A cluster goes by the row of its first point. D is N × N, with ∞ on its diagonal and for the
clusters that have been merged into others.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from algorithms.textbook.ties import first_smallest


def closest_pair(D: ndarray) -> tuple[int, int]:
    """A tie goes to the pair with the lowest-numbered points."""
    return divmod(first_smallest(D.ravel()), len(D))


def merged_distances(D: ndarray, sizes: ndarray, a: int, b: int, linkage: str) -> ndarray:
    """From A and B together to every cluster, by Lance and Williams's rule. No point is needed."""
    A, B = sizes[a], sizes[b]
    if linkage == "single":
        return np.minimum(D[a], D[b])
    if linkage == "complete":
        return np.maximum(D[a], D[b])
    if linkage == "average":
        return (A * D[a] + B * D[b]) / (A + B)
    squares = (A + sizes) * D[a] ** 2 + (B + sizes) * D[b] ** 2 - sizes * D[a, b] ** 2
    return np.sqrt(squares / (A + B + sizes))


def merge(D: ndarray, sizes: ndarray, a: int, b: int, linkage: str) -> None:
    """B joins A. D and the clusters' sizes are changed in place."""
    D[a] = D[:, a] = merged_distances(D, sizes, a, b, linkage)
    D[b] = D[:, b] = D[a, a] = np.inf
    sizes[a] += sizes[b]


def cut(merges: ndarray, N: int) -> ndarray:
    """Each point's cluster, from 0, after these merges (a, b). The first N − k leave k."""
    joined = np.arange(N)
    joined[merges[:, 1]] = merges[:, 0]
    while (joined != joined[joined]).any():
        joined = joined[joined]
    return np.unique(joined, return_inverse=True)[1]


def train(distances: ndarray, linkage: str) -> Iterator[tuple[int, int, float]]:
    """The whole algorithm, from the N × N distances: each merge, and its height."""
    D, sizes = distances + np.diag(np.full(len(distances), np.inf)), np.ones(len(distances))
    for _ in range(len(D) - 1):
        a, b = closest_pair(D)
        yield a, b, D[a, b]
        merge(D, sizes, a, b, linkage)
