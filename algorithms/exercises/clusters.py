"""k-means and EM. Both start from the first k points, so right answers take the same steps."""

import numpy as np

from algorithms.core.data import Data
from algorithms.exercises.exercise import Case, Exercise, Steps
from algorithms.textbook import em, gaussian, kmeans

CLOUDS = [
    [0, 0.3],
    [2.6, 2],
    [1.1, 0.2],
    [-0.7, 1],
    [0.4, -1],
    [4, 3.1],
    [3.3, 1.2],
    [4.6, 1.9],
    [2.9, 3.6],
    [-1, -0.4],
    [1.6, 1.5],
]


def _kmeans(data: Data, slip: str, k: int) -> Steps:
    X, centres = data.X, data.X[:k]
    while True:
        distances = kmeans.squared_distances(X, centres)
        clusters = {
            "farthest": distances.argmax(axis=1),
            "manhattan": np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1),
            "last on ties": k - 1 - distances[:, ::-1].argmin(axis=1),
        }.get(slip, kmeans.assign(X, centres))
        used, members, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
        means = kmeans.cluster_means(X, members, len(used))
        moved = centres * {"empty is NaN": np.nan, "empty is 0": 0}.get(slip, 1)
        moved[used] = {
            "sum": means * sizes[:, None],
            "all points": means * sizes[:, None] / data.N,
            "no axis": means.mean(axis=1, keepdims=True) + 0 * means,
        }.get(slip, means)
        if np.array_equal(moved, centres):
            return
        yield {"centres": (centres := moved)}
        if slip == "one round":
            return


KMEANS = Exercise(
    task="cluster",
    steps=_kmeans,
    may_repeat_last=True,
    cases=(
        Case(
            "a poor start",
            [[1, 1], [2, 1.3], [4, 3], [5, 4], [1.2, 4], [6, 1], [3.1, 0.2], [0, 2.1]],
            {"k": 2},
        ),
        Case("three clusters", CLOUDS, {"k": 3}),
        Case("a tie", [[0, 0], [4, 0], [2, 1], [-1, 1], [7, 1]], {"k": 2}),
        Case("an empty cluster", [[1, 1], [1, 1], [6, 5], [2, 3], [7, 4], [0, 2.5]], {"k": 3}),
        Case("one column", [[0], [1], [2.2], [6], [7], [9]], {"k": 2}),
    ),
    slips={
        "sum": "Each centre is the sum of its points, where their mean is wanted.",
        "all points": "Each sum is divided by N. Divide by the number of points in that cluster.",
        "no axis": "The mean is taken over the columns too. Use mean(axis=0).",
        "farthest": "Each point goes to its farthest centre. Use argmin, not argmax.",
        "manhattan": "The differences are added without being squared. Use Euclidean distance.",
        "last on ties": "A tie goes to the later centre here. It should go to the earlier one.",
        "empty is NaN": "An empty cluster has no mean. Leave its centre where it is.",
        "empty is 0": "An empty cluster's centre jumps to the origin. Leave it where it is.",
        "one round": "It stops after one round. Go on until no centre moves, and keep a copy of "
        "the old centres to compare with.",
    },
)


def _em(data: Data, slip: str, k: int, rounds: int) -> Steps:
    X, weights, means = data.X, np.full(k, 1 / k), data.X[:k]
    covariances = np.array([np.eye(data.p)] * k)
    for _ in range(rounds):
        log_u = em.log_joint(X, weights, means, covariances)
        log_u += {
            "no weights": -np.log(weights),
            "no determinant": np.array([gaussian.log_determinant(C) / 2 for C in covariances]),
        }.get(slip, 0)
        q = {
            "hard": em.hard_responsibilities(log_u),
            "not normalised": np.exp(log_u),
            "wrong axis": em.responsibilities(log_u.T).T,
        }.get(slip, em.responsibilities(log_u))
        old_means, sizes = means, q.sum(axis=0)
        weights, means, C = em.m_step(X, q)
        N_k, shift = sizes[:, None, None], means - old_means
        weights = sizes if slip == "counts" else weights
        covariances = {
            "old means": C + shift[:, :, None] * shift[:, None, :],
            "unbiased": C * N_k / (N_k - 1),
            "all points": C * N_k / data.N,
            "scatter": C * N_k,
        }.get(slip, C)
        yield {"weights": weights, "means": means, "covariances": covariances}


EM = Exercise(
    task="cluster",
    steps=_em,
    cases=(
        Case("two clouds", CLOUDS, {"k": 2, "rounds": 5}),
        Case("one column", [[1], [5], [0], [2], [6], [7], [9]], {"k": 2, "rounds": 4}),
        Case(
            "three components",
            [[0, 4], *CLOUDS, [-1, 5], [1, 4.4], [0.2, 5.5]],
            {"k": 3, "rounds": 3},
        ),
        Case(
            "three columns",
            [[x, y, (3 * n) % 5 / 2] for n, (x, y) in enumerate(CLOUDS)],
            {"k": 2, "rounds": 2},
        ),
    ),
    slips={
        "no weights": "The weights π are left out of the E step. q ∝ π·N(x | m, C).",
        "no determinant": "The density lacks its factor 1/√det C, so wide Gaussians take too much.",
        "hard": "Each point goes wholly to one component. EM shares it out.",
        "not normalised": "The responsibilities are not normalised. Each point's must add up to 1.",
        "wrong axis": "The responsibilities are normalised over the points. Divide along axis 1.",
        "counts": "The weights are the sums N_k. Divide by N, so that they add up to 1.",
        "old means": "The covariances are taken about the old means. Use the new ones.",
        "unbiased": "The covariances divide by N_k − 1. The divisor is N_k.",
        "all points": "The covariances divide by N. The divisor is N_k, the sum of q over the "
        "points.",
        "scatter": "The covariances are sums where means are wanted. Divide by N_k.",
    },
)
