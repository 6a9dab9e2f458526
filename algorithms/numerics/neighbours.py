"""The neighbours of many places at once, by a k-d tree, with ties broken as the textbook does."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np

from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.textbook import dbscan
from algorithms.textbook.ties import CLOSE, rounded

BLOCK = 1_000_000  # neighbours held at a time
MANY = 20_000  # places, among which it pays to look for repeats
FEW_COLUMNS = 6  # with more, a k-d tree saves little, and nearly every pair is measured
MOST_WORK = 20_000_000_000  # N²p
SMALL = 400_000  # up to this N²p, measuring every pair is quicker than a tree


def check_size(data: Data, name: str) -> None:
    if data.p > FEW_COLUMNS and data.N**2 * data.p > MOST_WORK:
        raise InputError(
            f"With {data.p:,} columns {name} takes at most {isqrt(MOST_WORK // data.p):,} points, "
            f"and there are {data.N:,}. Use a sample of them, or fewer columns."
        )


@dataclass(frozen=True, eq=False)
class Search(Frozen):
    X: Floats
    distance: str = "euclidean"

    def __getstate__(self) -> dict[str, Any]:
        return {"X": self.X, "distance": self.distance}

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.X, leafsize=32, balanced_tree=False)

    def nearest(self, places: Floats, k: int) -> tuple[Ints, Floats]:
        """The rows of each place's k nearest points, and their distances: both n × k."""
        if len(places) < MANY:
            return self._nearest(places, k, k + 1)
        distinct, which = np.unique(places, axis=0, return_inverse=True)
        rows, d = self._nearest(distinct, k, k + 1)
        return rows[which], d[which]

    def _nearest(self, places: Floats, k: int, asked: int) -> tuple[Ints, Floats]:
        """Asks for more than k, and for more again wherever a tie runs on to the last of them."""
        asked = min(asked, len(self.X))
        rows, d = np.empty((len(places), k), np.intp), np.empty((len(places), k))
        tied, size = np.zeros(len(places), bool), 1 + BLOCK // asked
        for block in (slice(first, first + size) for first in range(0, len(places), size)):
            lengths, found = self._query(places[block], asked)
            levels = rounded(lengths)
            order = np.lexsort((found, levels))[:, :k]
            rows[block], d[block] = (np.take_along_axis(a, order, 1) for a in (found, lengths))
            tied[block] = levels[:, k - 1] == levels[:, -1]
        if asked < len(self.X) and tied.any():
            distinct, which = np.unique(places[tied], axis=0, return_inverse=True)
            rows[tied], d[tied] = (part[which] for part in self._nearest(distinct, k, 4 * asked))
        return rows, d

    def _query(self, places: Floats, k: int, within: float = np.inf) -> tuple[Floats, Ints]:
        p = 1 if self.distance == "manhattan" else 2
        lengths, rows = self._tree.query(places, k, p=p, distance_upper_bound=within)
        return lengths.reshape(-1, k), rows.reshape(-1, k)

    def gaps(self, places: Floats, most: float = np.inf) -> Floats:
        """The distance from each place to the nearest point, up to `most`, which saves time."""
        return np.minimum(self._query(places, 1, most)[0][:, 0], most)

    def counts(self, radius: float) -> Ints:
        """As the textbook's `neighbour_counts`."""
        if self.X.size * len(self.X) <= SMALL:
            return dbscan.neighbour_counts(self.X, radius)
        found = self._tree.query_ball_point(self.X, radius * (1 + CLOSE), return_length=True)
        return found.astype(np.intp)

    def around(self, place: Floats, radius: float) -> list[int]:
        """The rows within the radius of one place."""
        return self._tree.query_ball_point(place, radius * (1 + CLOSE))

    def reached(self, frontier: Ints, radius: float, wanted: Bools) -> Bools:
        """As the textbook's, though it need be right only for the `wanted` points."""
        if self.X.size * len(frontier) <= SMALL:
            return dbscan.reached(self.X, frontier, radius)
        near = np.zeros(len(self.X), bool)
        if len(frontier) < 100:
            for row in frontier:
                near[self.around(self.X[row], radius)] = True
        else:
            near[wanted] = Search(self.X[frontier]).gaps(self.X[wanted]) <= radius * (1 + CLOSE)
        return near


def search(data: Data, distance: str = "euclidean") -> Search:
    return data.cached(("search", distance), lambda: Search(data.X, distance))


def without_self(rows: Ints, d: Floats, own: Ints) -> tuple[Ints, Floats]:
    """Drops each point from its own neighbours; or the last of them, if twins crowded it out."""
    others = rows != own[:, None]
    others[others.all(axis=1), -1] = False
    return rows[others].reshape(len(rows), -1), d[others].reshape(len(rows), -1)
