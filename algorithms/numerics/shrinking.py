"""Shrinking: on a large problem, pairs are chosen among the multipliers that can still matter.

One that is on a wall and violates KKT with no other is set aside for a while, as in LIBSVM. Nothing
needs its error until all are looked at again, and one product then brings that up to date.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Frozen, Ints
from algorithms.numerics.dual import Dual, ViolatingPair
from algorithms.textbook import smo

LARGE = 512  # multipliers, from which setting some aside saves time


@dataclass(frozen=True, eq=False)
class Shrunk(Frozen):
    kept: Ints  # the multipliers from which pairs are chosen
    a: Floats  # M, when the rest were set aside
    errors: Floats  # M, likewise

    def worst(self, problem: Dual, a: Floats, errors: Floats) -> ViolatingPair:
        """The most violating pair of those kept, by their places in `kept`."""
        kept = self.kept
        return ViolatingPair.among(
            *smo.candidates(a[kept], problem.signs[kept], errors[kept], problem.bound)
        )

    def second_order(self, problem: Dual, a: Floats, errors: Floats) -> tuple[int, int]:
        """The rule's pair among those kept."""
        kept, worst = self.kept, self.worst(problem, a, errors)
        i = kept.item(worst.i)
        eta = problem.curvatures(problem.diagonal[kept], worst.i, problem.row(i)[kept])
        return i, kept.item(((worst.falling - errors[i]) / np.sqrt(eta)).argmax())

    def errors_at(self, problem: Dual, a: Floats) -> Floats:
        """Every error, once the multipliers have moved on to `a`."""
        return problem.errors_after(self.errors, a - self.a)


def shrink(problem: Dual, a: Floats, errors: Floats) -> Shrunk | None:
    """Nothing, unless at least half can be set aside. There must be one equality constraint."""
    if problem.M < LARGE:
        return None
    (worst,) = problem.violating_pairs(a, errors)
    rising, falling = worst.rising, worst.falling
    kept = np.flatnonzero((rising <= falling[worst.j]) | (falling >= rising[worst.i]))
    return Shrunk(kept, a, errors) if len(kept) <= problem.M / 2 else None
