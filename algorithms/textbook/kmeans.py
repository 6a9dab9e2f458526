"""k-means.

Give each point to its nearest centre, move each centre to the mean of its points, and repeat.
Neither move can raise the sum of squared errors

    SSE = Σ_n ‖x_n − m_k(n)‖²

X is N × p, the centres m are K × p, and `clusters` holds k(n) for the N points, counting from 0.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray


def squared_distances(X: ndarray, centres: ndarray) -> ndarray:
    """‖x_n − m_k‖²: N × K."""
    return np.array([np.sum((X - m) ** 2, axis=1) for m in centres]).T


def assign(X: ndarray, centres: ndarray) -> ndarray:
    """Each point's nearest centre. A tie goes to the lower-numbered one."""
    return np.argmin(squared_distances(X, centres), axis=1)


def cluster_means(X: ndarray, clusters: ndarray, K: int) -> ndarray:
    """m_k = Σ x_n / N_k, over the N_k points of cluster k: K × p."""
    return np.array([X[clusters == k].mean(axis=0) for k in range(K)])


def squared_errors(X: ndarray, centres: ndarray, clusters: ndarray) -> ndarray:
    """Each point's squared distance from its own centre. Their sum is the SSE."""
    return np.sum((X - centres[clusters]) ** 2, axis=1)


def farthest_point(X: ndarray, centres: ndarray, clusters: ndarray) -> int:
    """The point that is served worst. A centre with no points has no mean, so it goes there."""
    return int(np.argmax(squared_errors(X, centres, clusters)))


def seeding_chances(X: ndarray, centres: ndarray) -> ndarray:
    """k-means++: the next centre goes on a point with a chance proportional to its D².

    D is the distance to the nearest of the centres placed so far.
    """
    D2 = squared_distances(X, centres).min(axis=1)
    return D2 / D2.sum()


def train(X: ndarray, centres: ndarray) -> Iterator[ndarray]:
    """The whole algorithm, while no cluster is empty: the centres after each move."""
    while True:
        clusters = assign(X, centres)
        means = cluster_means(X, clusters, len(centres))
        if np.array_equal(means, centres):
            return
        centres = means
        yield centres
