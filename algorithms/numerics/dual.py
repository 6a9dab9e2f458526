"""The one quadratic programme behind all five machines.

There are M multipliers 0 ≤ a_v ≤ bound: one for each point, or two (a, then â) in regression.
Each has a sign s_v and a target, and c_v = s_v a_v is its weight in f(x) = Σ c_v k(x, x_v).

    maximise    D = Σ c_v target_v − ½ ΣΣ c_u c_v k_uv
    subject to  Σ c_v = total, within each of one or two groups

D's slope along c_v is −E_v, where E_v = f(x_v) − target_v is the error before any constant b. So
D can still grow while some c_i may rise, some c_j of its group may fall, and E_j > E_i.
"""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.numerics.kernel_cache import EPSILON, KernelCache
from algorithms.textbook import smo

KEPT_NUMBERS = 2**21  # in any store of rows besides the kernel's
TWO = np.array(2.0)


@dataclass(frozen=True)
class ViolatingPair:
    """The most violating pair of one group."""

    violation: float  # E_j − E_i; the KKT conditions hold when this is not positive
    i: int
    j: int
    rising: Floats  # M: E_v where c_v is in the group and may rise, otherwise +∞
    falling: Floats  # M: E_v where it may fall, otherwise −∞

    @classmethod
    def among(cls, rising: Floats, falling: Floats) -> "ViolatingPair":
        i, j = smo.most_violating_pair(rising, falling)
        return cls(falling.item(j) - rising.item(i), i, j, rising, falling)

    @property
    def middle(self) -> float:
        """Halfway between E_i and E_j, or the only one of them that exists."""
        low, high = self.rising.item(self.i), self.falling.item(self.j)
        return high if low == math.inf else low if high == -math.inf else (low + high) / 2


@dataclass(frozen=True)
class KKTStatus:
    """How each multiplier stands against the KKT conditions."""

    a: Floats
    bound: float
    levels: tuple[float, ...]  # for each group, the E that its free multipliers share: −b
    clearance: Floats  # M: how far the point is on the right side of its margin; t·y − 1 in svc

    @property
    def violations(self) -> Floats:
        """M: by how much each KKT condition fails."""
        return np.maximum(self.clearance * (self.a > 0), -self.clearance * (self.a < self.bound))


class Dual:
    """One machine's problem. It holds nothing of a run, so every answer follows from a and E."""

    def __init__(
        self,
        kernel_cache: KernelCache,
        signs: Floats,
        targets: Floats,
        bound: float,
        totals: tuple[float, ...],
    ) -> None:
        """With two `totals`, the multipliers of sign +1 are one group and the rest the other."""
        self.kernel_cache, self.signs, self.targets = kernel_cache, signs, targets
        self.bound, self.totals = bound, totals
        self.N, self.M = len(kernel_cache.diagonal), len(signs)
        self.group = (signs < 0).astype(np.intp) * (len(totals) - 1)  # M: 0 or 1
        self.members = [self.group == g for g in range(len(totals))]
        self.diagonal = self.spread(kernel_cache.diagonal)
        self._distances: dict[int, Floats] = {}
        self._room_for_distances = min(kernel_cache.room // 4, KEPT_NUMBERS // self.M)
        self._least_curvature = np.array(8 * kernel_cache.precision * kernel_cache.largest or 1.0)
        self._noise_of_each = (
            kernel_cache.precision * np.sqrt(self.diagonal) * math.sqrt(kernel_cache.largest)
        )
        self._latest: tuple[Floats, Floats, list[ViolatingPair]] | None = None
        self._noise_of_targets = 4 * EPSILON * float(np.abs(targets).max())

    def row(self, v: int) -> Floats:
        """k between multiplier v's point and every multiplier's."""
        row = self.kernel_cache.row(v % self.N)
        return row if self.M == self.N else self.spread(row)

    def curvatures(self, diagonal: Floats, i: int, k_i: Floats) -> Floats:
        """η, but never quite 0, given some multipliers' part of K's diagonal and of row i."""
        if self.kernel_cache.kernel.name == "rbf":  # k_ii + k_jj is 2, and this is far quicker
            eta: Floats = k_i + k_i
            np.subtract(TWO, eta, eta)
        else:
            eta = smo.curvature(diagonal.item(i), diagonal, k_i)
        return np.maximum(eta, self._least_curvature, out=eta)

    def distances(self, i: int) -> Floats:
        """√η between i and every multiplier. A long run keeps to a few i."""
        roots = self._distances.get(i)
        if roots is None:
            if len(self._distances) > self._room_for_distances:
                self._distances.clear()
            eta = self.curvatures(self.diagonal, i, self.row(i))
            roots = self._distances[i] = np.sqrt(eta, eta)
        return roots

    def forget(self) -> None:
        self.kernel_cache.forget()
        self._distances.clear()

    def spread(self, values: Floats) -> Floats:
        """From a value for each point to a value for each multiplier."""
        return values if self.M == self.N else np.concatenate([values, values])

    def weights(self, a: Floats) -> Floats:
        """Each point's weight in f: a t, or a − â."""
        c = self.signs * a
        return c if self.M == self.N else c[: self.N] + c[self.N :]

    def errors(self, a: Floats) -> Floats:
        """E, worked out afresh."""
        return self.spread(self.kernel_cache.times(self.weights(a))) - self.targets

    def errors_after(self, errors: Floats, change: Floats) -> Floats:
        """E, once a few of the multipliers have changed by this much."""
        return errors + self.spread(self.kernel_cache.times(self.weights(change), keep=True))

    def objective(self, a: Floats, errors: Floats) -> float:
        """D."""
        return float((self.signs * a) @ (self.targets - errors)) / 2

    def gap(self, a: Floats, errors: Floats) -> float:
        """The same model's primal less the dual. The hard margin's slack is priced at max a.

        At a = 0 that would make it free, and close the gap while KKT is broken.
        """
        clearance = self.kkt_status(a, errors).clearance
        price = self.bound if math.isfinite(self.bound) else float(a.max()) or 1.0
        slack = float(np.maximum(-clearance, 0).sum())
        return max(float(a.dot(clearance)) + price * slack, 0.0)

    def noise(self, a: Floats) -> float:
        """How far rounding alone may have moved any E."""
        return float(a.dot(self._noise_of_each)) + self._noise_of_targets

    def snapped(self, value: float, a: Floats, scale: float = 1.0) -> float:
        """0 for a value, in the units of E times `scale`, that is tiny and only rounding."""
        return 0.0 if abs(value) < 1e-12 and abs(value) <= 4 * scale * self.noise(a) else value

    def free(self, a: Floats) -> Bools:
        return (a > 0.0) & (a < self.bound)

    def room(self, v: int, a_v: float, direction: float) -> float:
        """How far c_v may rise (direction +1) or fall (−1) before a_v meets the box."""
        return self.bound - a_v if self.signs.item(v) == direction else a_v

    def kkt_status(self, a: Floats, errors: Floats) -> KKTStatus:
        levels = tuple(
            -smo.bias(errors, self.free(a) & member, pair.rising, pair.falling)
            for member, pair in zip(self.members, self.violating_pairs(a, errors), strict=True)
        )
        level = levels[0] if len(levels) == 1 else np.where(self.members[0], *levels)
        return KKTStatus(a, self.bound, levels, self.signs * (errors - level))

    def violation(self, a: Floats, errors: Floats) -> float:
        """The largest E_j − E_i of any pair that can move."""
        return max(self.worst(a, errors).violation, 0.0)

    def worst(self, a: Floats, errors: Floats) -> ViolatingPair:
        return max(self.violating_pairs(a, errors), key=lambda pair: pair.violation)

    def violating_pairs(self, a: Floats, errors: Floats) -> list[ViolatingPair]:
        """The most violating pair of each group. One step's check serves the next one's choice."""
        if self._latest is not None and self._latest[0] is a and self._latest[1] is errors:
            return self._latest[2]
        pairs = self._violating_pairs(a, errors)
        if not (a.flags.writeable or errors.flags.writeable):
            self._latest = a, errors, pairs
        return pairs

    def _violating_pairs(self, a: Floats, errors: Floats) -> list[ViolatingPair]:
        rising, falling = smo.candidates(a, self.signs, errors, self.bound)
        if len(self.members) == 1:
            return [ViolatingPair.among(rising, falling)]
        return [
            ViolatingPair.among(
                np.where(member, rising, np.inf), np.where(member, falling, -np.inf)
            )
            for member in self.members
        ]
