"""The gain of every threshold at once, from running totals along sorted columns.

The nodes of one depth are scanned together, so the cost of a call to numpy is shared among them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.data import Data
from algorithms.textbook.ties import CLOSE

BLOCK = 30_000  # values scanned at a time, few enough to stay in the processor's cache
NONE = -1.0  # the gain where there is no split


class SortedColumns:
    """Each array is p × N."""

    def __init__(self, X: Floats) -> None:
        self.order = np.argsort(X.T, axis=1)
        self.values = np.take_along_axis(X.T, self.order, axis=1).copy(order="C")
        self.ranks = np.empty(self.order.shape, np.int32)
        np.put_along_axis(self.ranks, self.order, np.arange(len(X), dtype=np.int32)[None], axis=1)


def sorted_columns(data: Data) -> SortedColumns:
    return data.cached("sorted columns", lambda: SortedColumns(data.X))


def midpoints(low: Floats, high: Floats) -> Floats:
    """Halfway, to 15 figures, so that a query on a threshold falls as it does on paper."""
    size = np.maximum(np.abs(low), np.abs(high)).clip(1e-8, 1e14)
    scale = 10.0 ** (14 - np.floor(np.log10(size)))
    middle = (low + high) / 2
    tidy = np.round(middle * scale) / scale
    middle = np.where(np.abs(tidy - middle) <= 1e-6 * (high - low), tidy, middle)
    return np.where(middle < high, middle, low) + 0.0


def category_columns(X: Floats) -> dict[int, int]:
    """Runs of three or more yes-or-no columns with exactly one yes in each row: first → width."""
    yes = X > 0
    usable = np.where(yes, X.max(axis=0) == X, X.min(axis=0) == X).all(axis=0)
    found, first = {}, 0
    while first < X.shape[1]:
        covered, stop = np.zeros(len(X), bool), first
        while stop < X.shape[1] and usable[stop] and not (covered & yes[:, stop]).any():
            covered, stop = covered | yes[:, stop], stop + 1
            if covered.all() or not covered.any():
                break
        if covered.all() and stop - first > 2:
            found[first], first = stop - first, stop
        else:
            first += 1
    return found


def _n_log_n(n: Any) -> Floats:
    return n * np.log2(np.maximum(n, 1))


@dataclass(frozen=True, eq=False)
class Nodes:
    """Some nodes of a tree, with their points."""

    data: Data
    criterion: str  # "entropy", "gini" or "squared"
    rows: Ints  # in any order; a bootstrap sample repeats some
    node: Ints  # which node each is in, from 0
    count: int

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.node, minlength=self.count)

    @cached_property
    def counts(self) -> Ints:
        """Of each class: count × K."""
        K = len(self.data.classes)
        cells = self.node * K + self.data.labels[self.rows]
        return np.bincount(cells, minlength=self.count * K).reshape(self.count, K)

    @cached_property
    def values(self) -> Floats:
        """The classes' shares, count × K; or the mean target, count × 1."""
        sizes = np.maximum(self.sizes, 1)
        if self.criterion != "squared":
            return self.counts / sizes[:, None]
        # Measured from a member, equal targets have exactly their own value as their mean.
        t, member = self.data.t[self.rows], np.zeros(self.count)
        member[self.node] = t
        return (member + self._summed(t - member[self.node]) / sizes)[:, None]

    @cached_property
    def impurities(self) -> Floats:
        if self.criterion == "squared":
            return self._summed(self._residuals**2) / np.maximum(self.sizes, 1)
        if self.criterion == "gini":
            return np.sum(self.values * (1 - self.values), axis=1)
        return 0.0 - np.sum(self.values * np.log2(self.values + (self.values == 0)), axis=1)

    def only(self, kept: Bools) -> "Nodes":
        inside = kept[self.node]
        node = (np.cumsum(kept) - 1)[self.node[inside]]
        return Nodes(self.data, self.criterion, self.rows[inside], node, int(kept.sum()))

    def scan(self, columns: Ints, min_leaf: int) -> tuple[Floats, Floats]:
        """The values in order within each node, and the gain of a split after each: m × rows.

        `columns` is m × count, or m × 1 if every node tries the same. A gain is given as a share
        of its node's impurity, which must not be 0.
        """
        table, N, each = sorted_columns(self.data), self.data.N, self._each
        shared, bits = columns.shape[1] == 1, N.bit_length()
        ranks = table.ranks.take(self.rows + N * (columns if shared else columns[:, self.node]))
        # Sorting by node and then by rank is one sort of whole numbers.
        small = self.count.bit_length() + bits < 32
        keys = ranks + (self.node << bits).astype(np.int32 if small else np.int64)
        keys.sort(axis=1)
        places = (keys & ((1 << bits) - 1)) + N * (columns if shared else columns[:, each])
        x = table.values.take(places)
        low = np.arange(1, len(each) + 1) - self.starts[each]
        high = self.sizes[each] - low
        gains = self._gains(table.order.take(places), low, np.maximum(high, 1))
        blocked = np.ones(x.shape, bool)
        np.equal(x[:, :-1], x[:, 1:], out=blocked[:, :-1])
        np.putmask(gains, blocked | (np.minimum(low, high) < min_leaf), NONE)
        return x, gains

    def best(self, columns: Ints, min_leaf: int) -> tuple[Floats, Ints, Floats]:
        """Each node's greatest gain among the `columns`, with its column and threshold."""
        most, column = np.full(self.count, NONE), np.zeros(self.count, np.intp)
        sides = np.zeros((2, self.count))
        nodes, places = np.arange(self.count), np.arange(len(self.rows))
        size = 1 + BLOCK // len(self.rows)
        for block in (columns[first : first + size] for first in range(0, len(columns), size)):
            x, gains = self.scan(block, min_leaf)
            peaks = np.maximum.reduceat(gains, self.starts, axis=1)
            slot = np.argmax(peaks >= peaks.max(axis=0) - CLOSE, axis=0)
            peak = peaks[slot, nodes]
            hits = np.flatnonzero(gains[slot[self._each], places] >= peak[self._each] - CLOSE)
            better = np.flatnonzero(peak > most + CLOSE)
            at, slot = hits[np.searchsorted(hits, self.starts[better])], slot[better]
            most[better], sides[:, better] = peak[better], (x[slot, at], x[slot, at + 1])
            column[better] = block[slot, better % block.shape[1]]
        return most, column, midpoints(*sides)

    def category_gains(self, first: int, width: int, min_leaf: int) -> Floats:
        """Of a branch for each value of a category, as a share of each node's impurity."""
        value = self.data.X[self.rows, first : first + width].argmax(axis=1)
        parts = Nodes(
            self.data, self.criterion, self.rows, self.node * width + value, self.count * width
        )
        sizes = parts.sizes.reshape(-1, width)
        left = (sizes * parts.impurities.reshape(-1, width)).sum(axis=1) / self.sizes
        usable = ((sizes > 0).sum(axis=1) > 1) & ((sizes == 0) | (sizes >= min_leaf)).all(axis=1)
        return np.where(usable, 1 - left / self.impurities, NONE)

    @cached_property
    def starts(self) -> Ints:
        """Where each node begins, once the rows are in order."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _each(self) -> Ints:
        return np.repeat(np.arange(self.count), self.sizes)

    @cached_property
    def _residuals(self) -> Floats:
        return self.data.t[self.rows] - self.values[self.node, 0]

    def _summed(self, values: Floats) -> NDArray[Any]:
        return np.bincount(self.node, values, self.count)

    def _gains(self, rows: Ints, low: Ints, high: Ints) -> Floats:
        each, size = self._each, self.sizes[self._each]
        if self.criterion == "squared":
            # In units of each node's own deviation, so that no node's rounding swamps the next.
            deviations = np.sqrt(self.impurities)
            totals = self._summed(self._residuals) / deviations
            z = (self.data.t.take(rows) - self.values[each, 0]) / deviations[each]
            sums = np.cumsum(z, axis=1)
            sums -= (np.cumsum(totals) - totals)[each] + totals[each] * low / size
            return sums**2 / (low * high)
        labels, earlier = self.data.labels.take(rows), np.cumsum(self.counts, axis=0) - self.counts
        table = self.data.cached("n log n", lambda: _n_log_n(np.arange(self.data.N + 1)))
        purity, rest, K = np.zeros(rows.shape), low, self.counts.shape[1]
        for k in range(K):
            below = rest if k == K - 1 else np.cumsum(labels == k, axis=1) - earlier[each, k]
            above = self.counts[each, k] - below
            rest = rest - below if k < K - 1 else rest
            if self.criterion == "gini":
                purity += below**2 / low + above**2 / high
            else:
                purity += table.take(below) + table.take(above)
        whole = size if self.criterion == "gini" else table[low] + table[high]
        return 1 - (whole - purity) / (size * self.impurities[each])


def stump_errors(data: Data, w: Floats, criterion: str) -> tuple[Floats, Floats]:
    """For AdaBoost, at a split after each sorted value: how bad it is, and Σ w t below it."""
    table = sorted_columns(data)
    below = np.cumsum((w * data.t).take(table.order), axis=1)[:, :-1]
    above = w @ data.t - below
    if criterion == "gini":
        weights = w.take(table.order)
        low, high = np.cumsum(weights, axis=1), np.cumsum(weights[:, ::-1], axis=1)[:, ::-1]
        # Where a side's weight is lost in rounding, so is the sum that is divided by it.
        low, high = np.maximum(low[:, :-1], 1e-15), np.maximum(high[:, 1:], 1e-15)
        badness = (1 - below**2 / low - above**2 / high) / 2
    else:
        badness = (1 - np.abs(above - below)) / 2
    return np.where(table.values[:, :-1] < table.values[:, 1:], badness, np.inf), below
