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
from algorithms.numerics.dual import Dual
from algorithms.numerics.pair_step import SNAP

ITERATIONS_EACH = 30  # for each multiplier, so that hopeless conditioning cannot hang a step
SMALL_SET = 150  # below this, picking out the rows of K that matter costs more than it saves
TINY = 1e-100  # a weight that moves less than this, beside the others, never reaches a wall


class Subproblem:
    """The dual in the q weights c = s a of the working set alone."""

    def __init__(self, problem: Dual, a: Floats, errors: Floats, working: Ints) -> None:
        signs, q = problem.signs[working], len(working)
        self.K = problem.kernel_cache.block(working % problem.N)
        self.c, self.errors = signs * a[working], errors[working]
        self.low = np.where(signs > 0, 0.0, -problem.bound)
        self.high = np.where(signs > 0, problem.bound, 0.0)
        self.groups = [member[working] for member in problem.members]
        self.lengths = np.sqrt(self.K.diagonal())
        self.precision = problem.kernel_cache.precision
        self.iterations_left = 500 + ITERATIONS_EACH * q
        # The first `known` rows are directions d with dᵀKd = 1 and dᵀKd′ = 0, and their Kd.
        self.directions, self.images = np.empty((2, q, q))
        self.known = 0

    def worst_pair(self) -> tuple[float, int, int]:
        rises, falls = self.c < self.high, self.c > self.low
        pairs = []
        for members in self.groups:
            rising = np.where(members & rises, self.errors, np.inf)
            falling = np.where(members & falls, self.errors, -np.inf)
            i, j = int(rising.argmin()), int(falling.argmax())
            pairs.append((max(falling.item(j) - rising.item(i), 0.0), i, j))
        return max(pairs)

    def solve(self, tolerance: float) -> Floats:
        """The set's multipliers at its optimum."""
        longest = _largest(self.lengths)
        while self.iterations_left > 0:
            violation, i, j = self.worst_pair()
            noise = self.precision * float(abs(self.c).dot(self.lengths)) * longest
            if violation <= max(tolerance, noise / 2):
                break
            pair = np.zeros(len(self.c))
            pair[i], pair[j] = 1, -1
            self._search(pair, self.K[i] - self.K[j])
            # While the walls in use are still changing, the top need not be found exactly.
            self._climb(max(tolerance, noise / 2, violation / 100) / 2)
        return np.abs(self.c)

    def _free(self) -> list[Ints]:
        """Each group's weights that are off the walls, if there are two or more to trade."""
        inside = (self.low < self.c) & (self.c < self.high)
        found = [(members & inside).nonzero()[0] for members in self.groups]
        return [own for own in found if len(own) > 1]

    def _climb(self, enough: float) -> None:
        """Conjugate gradients among the free weights, until no slope is above `enough`."""
        free = self._free()
        while self.iterations_left > 0:
            gradient = _projected(-self.errors, free)
            if (steepest := _largest(gradient)) <= enough:
                return
            k = self.known
            if k < sum(map(len, free)) - len(free):
                conjugate = gradient - self.images[:k].dot(gradient).dot(self.directions[:k])
                d, Kd = self._direction(conjugate, free)
                if (curvature := float(d.dot(Kd))) > 100 * self._flat(d):
                    length = math.sqrt(curvature)
                    self.directions[k], self.images[k] = d / length, Kd / length
                    self.known += 1
                elif abs(slope := float(gradient.dot(d))) > enough:  # a straight ramp, up to a wall
                    self._search(np.sign(slope) * d, np.sign(slope) * Kd)
                    free = self._free()
                    continue
            # To the top of all the known directions. Unless a wall has just been met, only the
            # newest has any slope left.
            known = self.directions[: self.known]
            if self._search(*self._direction(known.dot(gradient).dot(known), free)):
                free = self._free()
            elif self.known == k:
                left = _largest(_projected(self.errors, free))
                if left > max(enough, steepest / 2):  # rounding has spoilt them
                    self.known = 0
                    return

    def _direction(self, d: Floats, free: list[Ints]) -> tuple[Floats, Floats]:
        """d, projected and scaled to a largest entry of 1, and Kd."""
        d = _projected(d, free)
        d /= _largest(d) or 1.0
        if len(d) < SMALL_SET or 4 * sum(map(len, free)) > len(d):
            return d, self.K.dot(d)
        moving = d.nonzero()[0]
        return d, d[moving].dot(self.K[moving])

    def _search(self, d: Floats, Kd: Floats) -> bool:
        """Goes to the best point of the box along d. Returns whether a wall stopped it."""
        self.iterations_left -= 1
        slope, curvature = -float(self.errors.dot(d)), max(float(d.dot(Kd)), self._flat(d))
        if slope <= 0:
            return False
        step, stopped = slope / curvature if curvature else math.inf, []
        moving = (abs(d) > TINY).nonzero()[0]
        along = d[moving]
        walls = np.where(along > 0.0, self.high[moving], self.low[moving])
        rooms = (walls - self.c[moving]) / along
        if (room := rooms.item(rooms.argmin())) <= step * (1 + SNAP):
            step = min(step, room)
            stopped = (rooms <= step * (1 + SNAP)).nonzero()[0].tolist()
        self.c = np.minimum(np.maximum(self.c + step * d, self.low), self.high)
        self.errors += step * Kd
        for place in stopped:
            self.c[moving[place]] = walls[place]
            self._hold(moving.item(place))
        return bool(stopped)

    def _hold(self, v: int) -> None:
        """Reflects the directions so that only the last one moves weight v, and drops that one."""
        moves = self.directions[: self.known, v]
        if not np.count_nonzero(moves):
            return
        mirror = moves / _largest(moves)
        mirror[-1] += math.copysign(math.sqrt(mirror.dot(mirror)), mirror[-1])
        scaled = mirror[:, None] * (2 / mirror.dot(mirror))
        for rows in (self.directions[: self.known], self.images[: self.known]):
            rows -= scaled.dot(mirror.dot(rows)[None])
        self.known -= 1
        self.directions[: self.known, v] = 0

    def _flat(self, d: Floats) -> float:
        """The curvature along d that rounding alone could give."""
        return self.precision * float(abs(d).dot(self.lengths)) ** 2


def _largest(values: Floats) -> float:
    """The largest size. On short arrays `argmax` is several times quicker than `max`."""
    sizes = abs(values)
    return sizes.item(sizes.argmax())


def _projected(d: Floats, free: list[Ints]) -> Floats:
    """The nearest direction that moves only free weights and keeps each group's sum."""
    projected = np.zeros(len(d))
    for members in free:
        own = d[members]
        own -= own[0]  # first, so that a large common part costs the sum no accuracy
        own -= np.add.reduce(own) / len(own)
        projected[members] = own
    return projected
