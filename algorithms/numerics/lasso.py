"""Finishing a lasso exactly. Among correlated terms, coordinate descent alone would only creep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.textbook import lasso


@dataclass(frozen=True, eq=False)
class Sums:
    """All that the lasso needs to know of the points."""

    S: Floats  # M × M
    s: Floats  # M
    means: Floats  # M: of the terms
    mean: float  # of the targets
    spread: float  # √Σ (t − mean)²

    @cached_property
    def lengths(self) -> Floats:
        """√S_jj; or 1 for a term that never varies."""
        return np.sqrt(np.where(np.diag(self.S) > 0, np.diag(self.S), 1.0))

    def movers(self, w: Floats, penalty: float, tol: float) -> Bools:
        """The weights whose next move would change the fit by more than `tol` of its spread."""
        used = np.flatnonzero(w)
        rho = self.s - w[used] @ self.S[used] + np.diag(self.S) * w
        moves = lasso.soft_threshold(rho, penalty) / self.lengths - w * self.lengths
        rounding = 1e-14 * (self.spread + np.abs(w) @ self.lengths)
        return np.abs(moves) > tol * self.spread + rounding

    def with_signs(self, w: Floats, penalty: float) -> Floats:
        """The best weights with these signs. One that would cross 0 stays there instead."""
        w = w.copy()
        while len(used := np.flatnonzero(w)):
            S, size = self.S[np.ix_(used, used)], self.lengths[used]
            # Where terms repeat one another, the small ridge sends the move along the flat
            # direction until a weight reaches 0.
            scaled = S / np.outer(size, size) + 1e-14 * len(used) * np.eye(len(used))
            move, signs = np.zeros(len(used)), np.sign(w[used]) / size
            for _ in range(2):  # the second takes the ridge's effect out again
                slope = (self.s[used] - S @ (w[used] + move)) / size
                move += lasso.move_with_signs(scaled, slope, signs, penalty) / size
            crossing = np.flatnonzero(np.sign(w[used] + move) != np.sign(w[used]))
            if not len(crossing) or not penalty:
                w[used] += move
                break
            shares = -w[used[crossing]] / move[crossing]
            w[used] += shares.min() * move
            w[used[crossing[shares.argmin()]]] = 0
        return w

    def minimum(self, w: Floats, penalty: float, tol: float, passes: int = 200) -> Floats:
        """From w, without the steps on the way."""
        w = w.copy()
        for _ in range(passes):
            if not (moving := self.movers(w, penalty, tol)).any():
                break
            for j in np.flatnonzero(moving).tolist():
                w[j] = lasso.best_weight(self.S, self.s, w, j, penalty)
            w = self.with_signs(w, penalty)
        return w
