"""Solves the dual for a working set, with every other multiplier held still.

The set's most violating pair is moved first, which frees it from the walls of the box. Conjugate
gradients, projected onto the equality constraints, then climb among the free multipliers; one
that meets a wall stays there and the climb starts again. This repeats until KKT holds in the set.
"""

import math

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.svm.problem import Problem
from algorithms.svm.smo import SNAP

# Hopeless conditioning must not make one step endless. In multiplications; a second or two.
BUDGET = 1.5e9
OVERHEAD = 30_000  # what one iteration costs beside its product with K


class Subproblem:
    """The dual in the weights c = s a of the working set alone."""

    def __init__(self, problem: Problem, a: Floats, errors: Floats, working: Ints) -> None:
        signs = problem.signs[working]
        self.K = problem.gram.block(working % problem.N)
        self.c, self.errors = signs * a[working], errors[working]
        self.low = np.where(signs > 0, 0.0, -problem.bound)
        self.high = np.where(signs > 0, problem.bound, 0.0)
        self.members = problem.group[working] == np.arange(len(problem.totals))[:, None]  # G × q
        self.lengths = np.sqrt(self.K.diagonal())
        self.precision = problem.gram.precision
        self.budget = min(BUDGET, OVERHEAD * (1000 + 300 * len(working)))

    def worst_pair(self) -> tuple[float, int, int]:
        rising = np.where(self.members & (self.c < self.high), self.errors, np.inf)
        falling = np.where(self.members & (self.c > self.low), self.errors, -np.inf)
        violations = falling.max(axis=1) - rising.min(axis=1)
        g = violations.argmax()
        return max(float(violations[g]), 0.0), int(rising[g].argmin()), int(falling[g].argmax())

    def solve(self, tolerance: float) -> Floats:
        """The set's multipliers at its optimum."""
        while self.budget > 0:
            violation, i, j = self.worst_pair()
            noise = self.precision * float(np.abs(self.c) @ self.lengths * self.lengths.max())
            if violation <= max(tolerance, noise / 2):
                break
            self._climb(np.array([i, j]), 0.0)
            # While walls are still changing, the top of this face need not be found exactly.
            enough = max(tolerance, noise / 2, violation / 100) / 2
            while self.budget > 0 and self._climb(self._free(), enough):
                pass
        return np.abs(self.c)

    def _free(self) -> Ints:
        free = (self.low < self.c) & (self.c < self.high)
        together = self.members & free
        return np.flatnonzero(together[together.sum(axis=1) > 1].any(axis=0))

    def _climb(self, face: Ints, enough: float) -> bool:
        """Conjugate gradients in the weights `face`. Returns whether a wall stopped them."""
        if len(face) == 0:
            return False
        rows = self.K[face]
        K, c, errors = rows[:, face], self.c[face], self.errors[face]
        low, high, lengths = self.low[face], self.high[face], self.lengths[face]
        members = self.members[:, face].astype(float)
        averaging = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
        directions, images = np.empty((2, len(face), len(face)))
        self.budget -= OVERHEAD + rows.size

        blocked = False
        for k in range(len(face) - 1):
            self.budget -= OVERHEAD + K.size
            gradient = (averaging @ errors) @ members - errors  # projected: each group sums to 0
            if np.abs(gradient).max() <= enough:
                break
            # In exact arithmetic only the last direction would need removing; with rounding, all.
            d = gradient - (images[:k] @ gradient) @ directions[:k]
            d -= (averaging @ d) @ members
            if not d.any():
                break
            d /= np.abs(d).max()
            Kd = K @ d
            slope, curvature = float(gradient @ d), float(d @ Kd)
            if slope <= 0:
                break
            with np.errstate(over="ignore"):
                rooms = np.full(len(d), np.inf)
                np.divide(np.where(d > 0, high, low) - c, d, out=rooms, where=d != 0)
            room = float(rooms.min())
            flat = self.precision * float(np.abs(d) @ lengths) ** 2
            curved = curvature > flat
            best = slope / max(curvature, flat) if flat else math.inf
            step = min(best, room)
            blocked = room <= best * (1 + SNAP)
            c = np.clip(c + step * d, low, high)
            if blocked:
                c = np.where(rooms <= room * (1 + SNAP), np.where(d > 0, high, low), c)
            if blocked or not curved:
                break
            errors = errors + step * Kd
            directions[k], images[k] = d, Kd / curvature

        self.errors += (c - self.c[face]) @ rows
        self.c[face] = c
        return blocked
