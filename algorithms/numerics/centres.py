"""k-means on wide tables by matrix products. It gives the textbook's answers, ties and all."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.textbook import kmeans

EPSILON = float(np.finfo(float).eps)
MANY_CELLS = 10_000


class WidePoints:
    """The points, with what every round needs of them."""

    def __init__(self, X: Floats) -> None:
        self.X, self.origin = X, X.mean(axis=0)
        self.centred = np.ascontiguousarray((X - self.origin).T)  # p × N
        self.squares = np.einsum("pn,pn->n", self.centred, self.centred)

    @staticmethod
    def suits(X: Floats) -> bool:
        return X.shape[1] > 4 and X.size >= MANY_CELLS

    def assign(self, centres: Floats) -> Ints:
        """‖x − m‖² = ‖x‖² − 2 xᵀm + ‖m‖². Where rounding could decide, the textbook does."""
        M = centres - self.origin
        sizes = np.einsum("kp,kp->k", M, M)
        distances = (-2 * M) @ self.centred  # K × N, less each point's own ‖x‖²
        distances += sizes[:, None]
        doubt = 16 * (M.shape[1] + 4) * EPSILON * (self.squares + sizes.max()) + 1e-290
        near = distances <= distances.min(axis=0) + doubt
        clusters: Ints = near.argmax(axis=0)
        if len(close := np.flatnonzero(near.sum(axis=0) != 1)):
            clusters[close] = kmeans.assign(self.X[close], centres)
        return clusters

    def means(self, clusters: Ints, origins: Floats) -> Floats:
        """Each cluster's mean, measured from its own origin."""
        offsets = origins.take(clusters, axis=0)
        np.subtract(self.X, offsets, out=offsets)
        members = (clusters == np.arange(len(origins))[:, None]).astype(float)  # K × N
        return np.asarray(members @ offsets / members.sum(axis=1, keepdims=True))
