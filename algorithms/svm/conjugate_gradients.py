"""Solves the dual for a working set, with every other multiplier held still.

The set's most violating pair is moved first, which frees it from the walls of the box. Conjugate
gradients, projected onto the equality constraints, then climb among the free multipliers; one
that meets a wall stays there. This repeats until the KKT conditions hold within the set.

The textbook keeps only the last direction, and starts again at each wall. Kernel matrices are too
badly conditioned for that, so every direction is kept here, and turned to run along each new wall.
"""

import math

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.svm.problem import Problem
from algorithms.svm.smo import SNAP

ITERATIONS_EACH = 30  # for each multiplier, so that hopeless conditioning cannot hang a step


class Subproblem:
    """The dual in the q weights c = s a of the working set alone."""

    def __init__(self, problem: Problem, a: Floats, errors: Floats, working: Ints) -> None:
        signs, q = problem.signs[working], len(working)
        self.K = problem.gram.block(working % problem.N)
        self.c, self.errors = signs * a[working], errors[working]
        self.low = np.where(signs > 0, 0.0, -problem.bound)
        self.high = np.where(signs > 0, problem.bound, 0.0)
        self.members = problem.group[working] == np.arange(len(problem.totals))[:, None]  # G × q
        self.lengths = np.sqrt(self.K.diagonal())
        self.precision = problem.gram.precision
        self.iterations_left = 500 + ITERATIONS_EACH * q
        # The first `known` rows are directions d with dᵀKd = 1 and dᵀKd′ = 0, and their Kd.
        self.directions, self.images = np.empty((2, q, q))
        self.known = 0

    def worst_pair(self) -> tuple[float, int, int]:
        rising = np.where(self.members & (self.c < self.high), self.errors, np.inf)
        falling = np.where(self.members & (self.c > self.low), self.errors, -np.inf)
        violations = falling.max(axis=1) - rising.min(axis=1)
        g = violations.argmax()
        return max(float(violations[g]), 0.0), int(rising[g].argmin()), int(falling[g].argmax())

    def solve(self, tolerance: float) -> Floats:
        """The set's multipliers at its optimum."""
        while self.iterations_left > 0:
            violation, i, j = self.worst_pair()
            noise = self.precision * float(np.abs(self.c) @ self.lengths * self.lengths.max())
            if violation <= max(tolerance, noise / 2):
                break
            pair = np.zeros(len(self.c))
            pair[i], pair[j] = 1, -1
            self._search(pair, self.K[i] - self.K[j])
            # While the walls in use are still changing, the top need not be found exactly.
            self._climb(max(tolerance, noise / 2, violation / 100) / 2)
        return np.abs(self.c)

    def _climb(self, enough: float) -> None:
        """Conjugate gradients among the free weights, until no slope is above `enough`."""
        while self.iterations_left > 0:
            free = self.members & (self.low < self.c) & (self.c < self.high)
            gradient = _projected(-self.errors, free)
            if np.abs(gradient).max() <= enough:
                return
            k, dimensions = self.known, np.maximum(free.sum(axis=1) - 1, 0).sum()
            if k < dimensions:
                d = _projected(gradient - (self.images[:k] @ gradient) @ self.directions[:k], free)
                d /= np.abs(d).max() or 1.0
                Kd = self._times(d)
                if (curvature := float(d @ Kd)) > 100 * self._flat(d):
                    self.directions[k], self.images[k] = np.array([d, Kd]) / math.sqrt(curvature)
                    self.known += 1
                elif abs(slope := float(gradient @ d)) > enough:  # a straight ramp, up to a wall
                    self._search(np.sign(slope) * d, np.sign(slope) * Kd)
                    continue
            # To the top of all the known directions. Unless a wall has just been met, only the
            # newest has any slope left.
            known = self.directions[: self.known]
            d = _projected((known @ gradient) @ known, free)
            d /= np.abs(d).max() or 1.0
            if not self._search(d, self._times(d)) and self.known == k:
                left = np.abs(_projected(self.errors, free)).max()
                if left > max(enough, np.abs(gradient).max() / 2):  # rounding has spoilt them
                    self.known = 0
                    return

    def _search(self, d: Floats, Kd: Floats) -> bool:
        """Goes to the best point of the box along d. Returns whether a wall stopped it."""
        self.iterations_left -= 1
        slope, curvature = -float(self.errors @ d), max(float(d @ Kd), self._flat(d))
        if slope <= 0:
            return False
        walls, rooms = np.where(d > 0, self.high, self.low), np.full(len(d), np.inf)
        with np.errstate(over="ignore"):
            np.divide(walls - self.c, d, out=rooms, where=d != 0)
        step = min(slope / curvature if curvature else math.inf, float(rooms.min()))
        stopped = np.flatnonzero(rooms <= step * (1 + SNAP))
        self.c = np.minimum(np.maximum(self.c + step * d, self.low), self.high)
        self.c[stopped] = walls[stopped]
        self.errors += step * Kd
        for v in stopped.tolist():
            self._hold(v)
        return len(stopped) > 0

    def _hold(self, v: int) -> None:
        """Reflects the directions so that only the last one moves weight v, and drops that one."""
        mirror = self.directions[: self.known, v].copy()
        if not mirror.any():
            return
        mirror /= np.abs(mirror).max()
        mirror[-1] += math.copysign(math.sqrt(mirror @ mirror), mirror[-1])
        for rows in (self.directions[: self.known], self.images[: self.known]):
            rows -= np.outer(mirror * (2 / (mirror @ mirror)), mirror @ rows)
        self.known -= 1
        self.directions[: self.known, v] = 0

    def _times(self, d: Floats) -> Floats:
        moving = d.nonzero()[0]
        return np.asarray(self.K @ d if 4 * len(moving) > len(d) else d[moving] @ self.K[moving])

    def _flat(self, d: Floats) -> float:
        """The curvature along d that rounding alone could give."""
        return self.precision * float(np.abs(d) @ self.lengths) ** 2


def _projected(d: Floats, free: np.ndarray) -> Floats:
    """The nearest direction that moves only free weights and keeps each group's sum."""
    projected = np.zeros(len(d))
    for members in free:
        if len(own := d[members]) > 1:
            own -= own[0]  # first, so that a large common part costs the sum no accuracy
            projected[members] = own - own.sum() / len(own)
    return projected
