"""The one quadratic programme behind all five machines.

There are M multipliers 0 ≤ a_v ≤ bound: one for each point, or two (a, then â) in regression.
Each has a sign s_v and a target, and c_v = s_v a_v is its weight in f(x) = Σ c_v k(x, x_v).

    maximise    D = Σ c_v target_v − ½ ΣΣ c_u c_v k_uv
    subject to  Σ c_v = total, within each of one or two groups

D's slope along c_v is −E_v, where E_v = f(x_v) − target_v is the error before any constant b. So
D can still grow while some c_i may rise, some c_j of its group may fall, and E_j > E_i.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import index

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.svm.gram import EPSILON, Gram


@dataclass(slots=True)
class Extremes:
    """The most violating pair of one group."""

    violation: float  # E_j − E_i; the KKT conditions hold when this is not positive
    i: int
    j: int
    rising: Floats  # M: E_v where c_v is in the group and may rise, otherwise +∞
    falling: Floats  # M: E_v where it may fall, otherwise −∞

    @property
    def middle(self) -> float:
        """Halfway between E_i and E_j, or the only one of them that exists."""
        low, high = self.rising.item(self.i), self.falling.item(self.j)
        return high if low == math.inf else low if high == -math.inf else (low + high) / 2


@dataclass(slots=True)
class Standing:
    """How each multiplier stands against the KKT conditions."""

    a: Floats
    bound: float
    levels: tuple[float, ...]  # for each group, the E that its free multipliers share: −b
    clearance: Floats  # M: how far the point is on the right side of its margin; t·y − 1 in svc

    @property
    def slack(self) -> Floats:
        return np.maximum(-self.clearance, 0.0)

    @property
    def breach(self) -> Floats:
        """M: by how much each KKT condition fails."""
        return np.maximum(self.clearance * (self.a > 0), -self.clearance * (self.a < self.bound))


class Problem:
    def __init__(
        self, gram: Gram, signs: Floats, targets: Floats, bound: float, totals: tuple[float, ...]
    ) -> None:
        """With two `totals`, the multipliers of sign +1 are one group and the rest the other."""
        self.gram, self.signs, self.targets, self.bound = gram, signs, targets, bound
        self.totals = totals
        self.N, self.M = len(gram.diagonal), len(signs)
        self.group = (signs < 0).astype(np.intp) * (len(totals) - 1)  # M: 0 or 1
        self.members = [self.group == g for g in range(len(totals))]
        self.diagonal = self.spread(gram.diagonal)
        self.positive: list[bool] = (signs > 0).tolist()
        # From one multiplier's point to every multiplier's: k, and the distance in feature space.
        self.row = _by_multiplier(gram.row, self.N, self.M)
        self.distances = _by_multiplier(gram.distances, self.N, self.M)
        self._ones = np.ones(self.N)  # a product with these is quicker than `sum`
        self._noise_of_each = gram.precision * np.sqrt(self.diagonal) * math.sqrt(gram.largest)
        self._noise_of_targets = 4 * EPSILON * float(np.abs(targets).max())
        # Memos of the latest step, which spare the next one most of its work.
        self._walls: list[tuple[Floats, Floats]] = []
        self._walled: Floats | None = None
        self._surveyed: Floats | None = None
        self._survey: list[Extremes] = []
        self._violation = 0.0
        self._standing: Standing | None = None

    def spread(self, values: Floats) -> Floats:
        """From a value for each point to a value for each multiplier."""
        return values if self.M == self.N else np.concatenate([values, values])

    def weights(self, a: Floats) -> Floats:
        """Each point's weight in f: a t, or a − â."""
        c = self.signs * a
        return c if self.M == self.N else c[: self.N] + c[self.N :]

    def errors(self, a: Floats) -> Floats:
        """E, worked out afresh."""
        return self.spread(self.gram.times(self.weights(a))) - self.targets

    def dual(self, a: Floats, errors: Floats) -> float:
        return float(self.weights(a * (self.targets - errors)).dot(self._ones)) / 2

    def gap(self, a: Floats, errors: Floats) -> float:
        """The same model's primal less the dual. The hard margin's slack is priced at max a."""
        clearance = self.standing(a, errors).clearance
        price = self.bound if math.isfinite(self.bound) else float(a.max())
        slack = float((abs(clearance) - clearance).dot(self.spread(self._ones))) / 2
        return max(float(a.dot(clearance)) + price * slack, 0.0)

    def noise(self, a: Floats) -> float:
        """How far rounding alone may have moved any E."""
        return float(a.dot(self._noise_of_each)) + self._noise_of_targets

    def free(self, a: Floats) -> Bools:
        return (a > 0.0) & (a < self.bound)

    def room(self, v: int, a_v: float, direction: float) -> float:
        """How far c_v may rise (direction +1) or fall (−1) before a_v meets the box."""
        return self.bound - a_v if self.signs.item(v) == direction else a_v

    def standing(self, a: Floats, errors: Floats) -> Standing:
        survey = self.survey(a, errors)
        if self._standing is None:
            free, levels = self.free(a), []
            for member, extremes in zip(self.members, survey, strict=True):
                shared = errors[free & member].tolist()
                levels.append(math.fsum(shared) / len(shared) if shared else extremes.middle)
            level = levels[0] if len(levels) == 1 else np.where(self.members[0], *levels)
            self._standing = Standing(a, self.bound, tuple(levels), self.signs * (errors - level))
        return self._standing

    def violation(self, a: Floats, errors: Floats) -> float:
        """The largest E_j − E_i of any pair that can move."""
        self.survey(a, errors)
        return self._violation

    def worst(self, a: Floats, errors: Floats) -> Extremes:
        return max(self.survey(a, errors), key=lambda extremes: extremes.violation)

    def survey(self, a: Floats, errors: Floats) -> list[Extremes]:
        """The most violating pair of each group."""
        if a is not self._walled:
            self._build_walls(a)
        if errors is not self._surveyed:
            self._surveyed, self._survey, self._violation, self._standing = errors, [], 0.0, None
            for up, down in self._walls:
                rising, falling = errors + up, errors - down
                i, j = index(rising.argmin()), index(falling.argmax())
                violation = falling.item(j) - rising.item(i)
                self._survey.append(Extremes(violation, i, j, rising, falling))
                if violation > self._violation:
                    self._violation = violation
        return self._survey

    def moved(self, old: Floats, new: Floats, at_walls: Iterable[int]) -> None:
        """Brings the memos from `old` to `new`. Only those `at_walls` have met or left one."""
        if old is self._walled:
            for v in at_walls:
                value = new.item(v)
                grows = 0.0 if value < self.bound else math.inf
                shrinks = 0.0 if value > 0 else math.inf
                up, down = self._walls[self.group.item(v)]
                up[v], down[v] = (grows, shrinks) if self.positive[v] else (shrinks, grows)
            self._walled, self._surveyed = new, None

    def _build_walls(self, a: Floats) -> None:
        """A wall is ∞ where a weight cannot move that way and 0 where it can."""
        grows, shrinks, positive = a < self.bound, a > 0, self.signs > 0
        rises, falls = np.where(positive, grows, shrinks), np.where(positive, shrinks, grows)
        self._walls = [
            (np.where(rises & member, 0.0, np.inf), np.where(falls & member, 0.0, np.inf))
            for member in self.members
        ]
        self._walled, self._surveyed = a, None


def _by_multiplier(by_point: Callable[[int], Floats], N: int, M: int) -> Callable[[int], Floats]:
    return by_point if M == N else lambda v: np.concatenate([by_point(v % N)] * 2)
