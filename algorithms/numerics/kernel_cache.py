"""The kernel matrix of the training points, a row at a time. The whole is never held."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.numerics.kernels import NEAR, Kernel

CACHE_BYTES = 128 * 2**20
PIECE_BYTES = 32 * 2**20
SUMMED_BYTES = 2**18  # of rows added up at once: few enough to stay in the processor's cache
EPSILON = float(np.finfo(float).eps)


class KernelCache:
    """Rows of K, worked out when asked for and kept while there is room."""

    def __init__(self, kernel: Kernel, X: Floats, *, movable: bool) -> None:
        """`movable` says that the machine's answer does not depend on where the origin is."""
        self.kernel = kernel
        self.origin = np.zeros(X.shape[1])
        X = np.asfortranarray(X)  # each column in one piece, as everything below reads them
        low, high = X.min(axis=0), X.max(axis=0)
        middle = (low + high) / 2
        if movable and kernel.name == "linear":
            # Nearby points keep the user's origin, so that k can be checked on paper.
            self.origin = np.where(np.abs(middle) > 30 * (high - low), middle, 0.0)
        self.X = X - self.origin if self.origin.any() else X
        self.diagonal = kernel.diagonal(self.X)
        self.largest = float(self.diagonal.max())
        self.precision = 2 * EPSILON * kernel.degree  # of a value, beside √(k_nn k_mm)
        self._rows: dict[int, Floats] = {}  # the least recently used first
        self.room = max(2, min(len(X), CACHE_BYTES // (8 * len(X))))
        self._holds_all = self.room == len(X)
        self._unused: Iterator[Floats] = iter(())

        # −γ‖x − z‖² = 2γ xᵀz − γ‖x‖² − γ‖z‖² is a single product, but it cancels badly for
        # points that are many kernel widths apart, so those take the slower way.
        self._factors: tuple[Floats, Floats] | None = None
        if kernel.name == "rbf":
            varying = low < high  # the other columns add nothing to a distance
            left, right = np.empty((2, np.count_nonzero(varying) + 2, len(X)))
            Z = np.subtract(X.T[varying], middle[varying, None], right[:-2])
            Z *= np.sqrt(kernel.gamma)
            squares = np.einsum("pn,pn->n", Z, Z)
            if squares.max() < NEAR:
                np.multiply(Z, 2, left[:-2])
                left[-2] = right[-1] = -squares
                left[-1] = right[-2] = 1
                self._factors = left.T, right
                self.precision += EPSILON * float(squares.max())

    def row(self, n: int) -> Floats:
        """k(x_n, x_m) for every m. Use it at once: when it leaves the cache it is written over."""
        rows = self._rows
        row = rows.get(n)
        if row is None:
            row = rows[n] = self._fill(self._vacancy(), n)
        elif not self._holds_all:
            rows[n] = rows.pop(n)
        return row

    def block(self, rows: Ints) -> Floats:
        """The kernel matrix of a few points."""
        return self.kernel.matrix(self.X[rows], self.X[rows])

    def times(self, weights: Floats, *, keep: bool = False) -> Floats:
        """K · weights. A sweep of every support vector would flush the cache, hence `keep`."""
        if self.kernel.name == "linear":
            return np.asarray(self.X @ (weights @ self.X))
        total, used = np.zeros(len(weights)), np.flatnonzero(weights)
        rows = np.empty((max(1, SUMMED_BYTES // total.nbytes), len(total)))
        for first in range(0, len(used), len(rows)):
            some = used[first : first + len(rows)]
            for k, n in enumerate(some.tolist()):
                if keep or n in self._rows:
                    rows[k] = self.row(n)
                else:
                    self._fill(rows[k], n)
            total += weights[some].dot(rows[: len(some)])
        return total

    def forget(self) -> None:
        self._rows.clear()
        self._unused = iter(())

    def _vacancy(self) -> Floats:
        """Room for one more row. Memory is taken in large pieces, which is far quicker."""
        if len(self._rows) == self.room:
            return self._rows.pop(next(iter(self._rows)))
        if (row := next(self._unused, None)) is None:
            N = len(self.X)
            count = min(self.room - len(self._rows), PIECE_BYTES // (8 * N) + 1)
            self._unused = iter(np.empty((count, N)))
            row = next(self._unused)
        return row

    def _fill(self, row: Floats, n: int) -> Floats:
        if self._factors is None:
            row[:] = self.kernel.matrix(self.X[n : n + 1], self.X)[0]
        else:
            self._factors[0][n].dot(self._factors[1], row)
            np.exp(row, row)
        row[n] = self.diagonal.item(n)
        return row
