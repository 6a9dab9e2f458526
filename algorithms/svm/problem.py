"""The one quadratic programme behind all five machines.

There are M multipliers 0 ≤ a_v ≤ bound: one for each point, or two (a, then â) in regression.
Each has a sign s_v and a target, and c_v = s_v a_v is its weight in f(x) = Σ c_v k(x, x_v).

    maximise    D = Σ c_v target_v − ½ ΣΣ c_u c_v k_uv
    subject to  Σ c_v = total, within each of one or two groups

D's slope along c_v is −E_v, where E_v = f(x_v) − target_v is the error before any constant b. So
D can still grow while some c_i may rise, some c_j of its group may fall, and E_j > E_i.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.svm.gram import EPSILON, Gram


class Extremes(NamedTuple):
    """The most violating pair of one group."""

    violation: float  # E_j − E_i; the KKT conditions hold when this is not positive
    i: int
    j: int
    rising: Floats  # M: E_v where c_v is in the group and may rise, otherwise +∞
    falling: Floats  # M: E_v where it may fall, otherwise −∞

    @property
    def middle(self) -> float:
        """Halfway between E_i and E_j, or the only one of them that exists."""
        ends = [float(e) for e in (self.rising[self.i], self.falling[self.j]) if math.isfinite(e)]
        return sum(ends) / len(ends)


@dataclass(frozen=True, eq=False)
class Standing:
    """How each multiplier stands against the KKT conditions."""

    levels: tuple[float, ...]  # for each group, the E that its free multipliers share: −b
    clearance: Floats  # M: how far the point is on the right side of its margin; t·y − 1 in svc
    breach: Floats  # M: by how much its KKT condition fails

    @property
    def slack(self) -> Floats:
        return np.maximum(-self.clearance, 0)


class Problem:
    def __init__(
        self, gram: Gram, signs: Floats, targets: Floats, bound: float, totals: tuple[float, ...]
    ) -> None:
        """With two `totals`, the multipliers of sign +1 are one group and the rest the other."""
        self.gram, self.signs, self.targets, self.bound = gram, signs, targets, bound
        self.totals = totals
        self.N, self.M = len(gram.diagonal), len(signs)
        self.group = (signs < 0).astype(np.intp) * (len(totals) - 1)  # M: 0 or 1
        self.diagonal = self.spread(gram.diagonal)
        self._noise_of_each = gram.precision * np.sqrt(self.diagonal) * math.sqrt(gram.largest)
        self._noise_of_targets = 4 * EPSILON * float(np.abs(targets).max())
        # Memos of the latest step, which spare the next one most of its work.
        self._walls: list[tuple[Floats, Floats]] = []
        self._walled: Floats | None = None
        self._surveyed: Floats | None = None
        self._survey: list[Extremes] = []

    def spread(self, values: Floats) -> Floats:
        """From a value for each point to a value for each multiplier."""
        return values if self.M == self.N else np.concatenate([values, values])

    def weights(self, a: Floats) -> Floats:
        """Each point's weight in f: a t, or a − â."""
        c = self.signs * a
        return c if self.M == self.N else c[: self.N] + c[self.N :]

    def row(self, v: int) -> Floats:
        return self.gram.row(v) if self.M == self.N else self.spread(self.gram.row(v % self.N))

    def errors(self, a: Floats) -> Floats:
        """E, worked out afresh."""
        return self.spread(self.gram.times(self.weights(a))) - self.targets

    def dual(self, a: Floats, errors: Floats) -> float:
        return float(self.weights(a * (self.targets - errors)).sum()) / 2

    def primal(self, a: Floats, errors: Floats, standing: Standing) -> float:
        """The primal objective of the same model. The hard margin's slack is priced at max a."""
        price = self.bound if math.isfinite(self.bound) else float(a.max())
        gap = float(a @ standing.clearance + price * standing.slack.sum())
        return self.dual(a, errors) + max(gap, 0.0)

    def noise(self, a: Floats) -> float:
        """How far rounding alone may have moved any E."""
        return float(a @ self._noise_of_each) + self._noise_of_targets

    def free(self, a: Floats) -> Bools:
        return (a > 0) & (a < self.bound)

    def room(self, v: int, a_v: float, direction: float) -> float:
        """How far c_v may rise (direction +1) or fall (−1) before a_v meets the box."""
        return self.bound - a_v if self.signs.item(v) == direction else a_v

    def standing(self, a: Floats, errors: Floats) -> Standing:
        free, levels = self.free(a), []
        for g, extremes in enumerate(self.survey(a, errors)):
            shared = errors[free & (self.group == g)]
            levels.append(float(shared.mean()) if len(shared) else extremes.middle)
        clearance = self.signs * (errors - np.take(levels, self.group))
        breach = np.maximum(clearance * (a > 0), -clearance * (a < self.bound))
        return Standing(tuple(levels), clearance, breach)

    def violation(self, a: Floats, errors: Floats) -> float:
        survey = self.survey(a, errors)
        return max(survey[0].violation, survey[-1].violation, 0.0)

    def survey(self, a: Floats, errors: Floats) -> list[Extremes]:
        """The most violating pair of each group."""
        if a is not self._walled:
            self._build_walls(a)
        if errors is not self._surveyed:
            self._survey = []
            for up, down in self._walls:
                rising, falling = errors + up, errors - down
                i, j = int(rising.argmin()), int(falling.argmax())
                violation = falling.item(j) - rising.item(i)
                self._survey.append(Extremes(violation, i, j, rising, falling))
            self._surveyed = errors
        return self._survey

    def moved(self, old: Floats, new: Floats, changed: Sequence[int]) -> None:
        """Brings the memos from `old` to `new`, which differs from it only at `changed`."""
        if old is self._walled:
            for v in changed:
                value = new.item(v)
                grows = 0.0 if value < self.bound else math.inf
                shrinks = 0.0 if value > 0 else math.inf
                up, down = self._walls[self.group.item(v)]
                up[v], down[v] = (grows, shrinks) if self.signs.item(v) > 0 else (shrinks, grows)
            self._walled, self._surveyed = new, None

    def _build_walls(self, a: Floats) -> None:
        """A wall is ∞ where a weight cannot move that way and 0 where it can."""
        grows, shrinks, positive = a < self.bound, a > 0, self.signs > 0
        rises, falls = np.where(positive, grows, shrinks), np.where(positive, shrinks, grows)
        self._walls = [
            (np.where(rises & member, 0.0, np.inf), np.where(falls & member, 0.0, np.inf))
            for member in (self.group == g for g in range(len(self.totals)))
        ]
        self._walled, self._surveyed = a, None
