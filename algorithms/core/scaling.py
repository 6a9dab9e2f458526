"""Standardising, which is always the user's choice: no algorithm rescales by itself."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen


@dataclass(frozen=True, eq=False)
class Scaling(Frozen):
    """z = (x − mean) / deviation, column by column."""

    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        """The deviations have divisor N. A constant column is only centred."""
        means = columns[0] + (columns - columns[0]).mean(axis=0)
        spread = np.abs(columns - means).max(axis=0)
        spread = np.where(spread > 0, spread, 1.0)
        deviations = spread * np.sqrt((((columns - means) / spread) ** 2).mean(axis=0))
        return cls(np.asarray(means), np.where(deviations > 0, deviations, 1.0))

    @classmethod
    def identity(cls, columns: int) -> Self:
        return cls(np.zeros(columns), np.ones(columns))

    def apply(self, x: Floats) -> Floats:
        return (x - self.means) / self.deviations

    def undo(self, z: Floats) -> Floats:
        return z * self.deviations + self.means


def badly_scaled(X: Floats) -> bool:
    """Whether the columns are so far from unit size that standardising is worth suggesting."""
    scaling = Scaling.of(X)
    sizes = scaling.deviations
    offset = np.abs(scaling.means) > 10 * sizes
    return bool(sizes.max() > 20 * min(sizes.min(), 1) or sizes.max() < 0.05 or offset.any())


def scaling_advice(X: Floats) -> str:
    """A sentence to add to a message about a run that went badly, or nothing."""
    advice = " The inputs are far from unit size, so standardising them should help."
    return advice if badly_scaled(X) else ""
