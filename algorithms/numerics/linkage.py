"""The table of distances between clusters, kept from one merge to the next."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.textbook import hierarchical
from algorithms.textbook.ties import CLOSE, first_smallest


def pair_distances(A: Floats, B: Floats, distance: str) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(A, B, "cityblock" if distance == "manhattan" else "euclidean")


class DistanceTable:
    """It remembers each row's least distance, so that a merge need not search the whole table."""

    def __init__(self, X: Floats, distance: str, linkage: str) -> None:
        self.D, self.sizes, self._linkage = pair_distances(X, X, distance), np.ones(len(X)), linkage
        np.fill_diagonal(self.D, np.inf)
        self._least = self.D.min(axis=1)
        self._merges, self._heights = np.empty((len(X) - 1, 2), np.intp), np.empty(len(X) - 1)
        self.done = 0

    @property
    def merges(self) -> Ints:
        return self._merges[: self.done]

    @property
    def heights(self) -> Floats:
        return self._heights[: self.done]

    def closest_pair(self) -> tuple[int, int]:
        """As the textbook's."""
        a = first_smallest(self._least)
        b = first_smallest(self.D[a])
        return min(a, b), max(a, b)

    def is_closest(self, a: int, b: int) -> bool:
        return bool(self.D[a, b] <= self._least.min() * (1 + CLOSE))

    def merge(self, a: int, b: int) -> None:
        self._merges[self.done], self._heights[self.done] = (a, b), self.D[a, b]
        self.done += 1
        # Under these linkages no cluster is nearer to the union than to the nearer of its parts.
        concerned = np.minimum(self.D[a], self.D[b]) <= self._least
        hierarchical.merge(self.D, self.sizes, a, b, self._linkage)
        stale = np.append(np.flatnonzero(concerned & (self.D[a] > self._least)), [a, b])
        np.minimum(self._least, self.D[a], out=self._least)
        self._least[stale] = self.D[stale].min(axis=1)
