"""Standardising, and telling when data are too far from unit size for the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen, Ints, as_numbers
from algorithms.core.errors import InputError

TINY = 0.05  # a deviation so small that the usual penalty outweighs the column


@dataclass(frozen=True, eq=False)
class Scaling(Frozen):
    """z = (x − mean) / deviation, column by column, and likewise for a regression's target."""

    means: Floats
    deviations: Floats
    target_mean: float | None = None
    target_deviation: float | None = None
    more_targets: "Scaling | None" = None  # of those after the first

    @classmethod
    def of(cls, columns: Floats, target: Floats | None = None) -> Self:
        """The deviations have divisor N. A constant column is only centred."""
        if target is not None and target.ndim == 2:
            return replace(cls.of(columns, target[:, 0]), more_targets=cls.of(target[:, 1:]))
        if target is not None:
            return cls.of(np.column_stack([columns, target])).last_as_target()
        means, deviations = _moments(columns)
        return cls(means, np.where(deviations > 0, deviations, 1.0))

    @classmethod
    def identity(cls, columns: int) -> Self:
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def from_fields(cls, fields: Any) -> Self:
        """Undoes `fields`."""
        if isinstance(fields, cls):
            return fields
        names = ["means", "deviations", "target_mean", "target_deviation"]
        if isinstance(fields, Mapping) and set(fields) in (set(names[:2]), set(names)):
            parts = [as_numbers(fields[name], name) for name in names[: len(fields)]]
            targets = (parts[-1].size,) if parts[-1].size > 1 else ()
            shapes = [(parts[0].size,)] * 2 + [targets] * (len(parts) - 2)
            if [part.shape for part in parts] == shapes and all((d > 0).all() for d in parts[1::2]):
                return cls(parts[0], parts[1]).with_targets(*parts[2:])
        raise InputError(
            "The starting scaling must hold means and positive deviations, one for each column. "
            "Give it as the model reported it, or leave it out."
        )

    def fields(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if value is not None}
        if own.pop("more_targets", None):
            own["target_mean"], own["target_deviation"] = self.of_targets()
        return own

    def with_targets(self, means: Floats | None = None, deviations: Floats | None = None) -> Self:
        if means is None or deviations is None:
            return self
        more = Scaling(means[1:], deviations[1:]) if means.size > 1 else None
        return type(self)(self.means, self.deviations, means.item(0), deviations.item(0), more)

    def of_targets(self) -> tuple[Floats, Floats]:
        """The mean and the deviation of each target."""
        whole, more = self.target_as_last(), self.more_targets or Scaling.identity(0)
        p = len(self.means)
        return np.r_[whole.means[p:], more.means], np.r_[whole.deviations[p:], more.deviations]

    def apply(self, x: Floats) -> Floats:
        return (x - self.means) / self.deviations

    def undo(self, z: Floats) -> Floats:
        return z * self.deviations + self.means

    def apply_to_target(self, t: Floats) -> Floats:
        if self.target_mean is None or self.target_deviation is None:
            return t
        return (t - self.target_mean) / self.target_deviation

    def undo_target(self, y: Floats) -> Floats:
        if self.target_mean is None or self.target_deviation is None:
            return y
        return y * self.target_deviation + self.target_mean

    def last_as_target(self) -> Self:
        means, deviations = self.means, self.deviations
        return type(self)(means[:-1], deviations[:-1], float(means[-1]), float(deviations[-1]))

    def target_as_last(self) -> Self:
        """With the target as one more column, which is how a plot has it."""
        if self.target_mean is None or self.target_deviation is None:
            return self
        return type(self)(
            np.append(self.means, self.target_mean),
            np.append(self.deviations, self.target_deviation),
        )


def _moments(columns: Floats) -> tuple[Floats, Floats]:
    """Means and deviations, with no digits lost far from zero and no square overflowing."""
    means = columns[0] + (columns - columns[0]).mean(axis=0)
    spread = np.abs(columns - means).max(axis=0)
    spread = np.where(spread > 0, spread, 1.0)
    return np.asarray(means), spread * np.sqrt((((columns - means) / spread) ** 2).mean(axis=0))


def badly_scaled(X: Floats, origin_matters: bool = True) -> bool:
    """Whether the columns are too far from unit size for defaults that were chosen for it."""
    means, deviations = _moments(X)
    if not origin_matters and deviations.max() < 3:
        means = np.zeros_like(means)
    if np.hypot(means, deviations).max() > 8:
        return True
    if X.shape[1] > 2 and np.mean(deviations**2) > 4:  # in many dimensions, no point has neighbours
        return True
    means, deviations = means[deviations > 0], deviations[deviations > 0]
    if not len(deviations):
        return False
    leeway = _leeway(X)
    uneven = deviations.max() > 20 * leeway * deviations.min()
    off_centre = (np.abs(means) > 30 * leeway * deviations).any()
    return bool(too_small(X) or uneven or off_centre)


def too_small(X: Floats) -> bool:
    """Whether every column varies too little. Values that are all small did not bunch by chance."""
    leeway = 1.0 if np.abs(X).max() < 0.5 else _leeway(X)
    return bool(0 < _moments(X)[1].max() < 0.2 / leeway)


def _leeway(X: Floats) -> float:
    """A few points may bunch or line up by chance."""
    return max(1.0, 20 / len(X))


def mostly_tiny(X: Floats) -> bool:
    """Whether at least half of the columns that vary hardly do."""
    deviations = _moments(X)[1]
    varying = deviations[deviations > 0]
    return bool(len(varying) and np.mean(varying < TINY) >= 0.5)


def telling_but_tiny(X: Floats, labels: Ints) -> bool:
    """Whether a column that hardly varies owes a good part of that to the classes."""
    means, deviations = _moments(X)
    tiny = (deviations > 0) & (deviations < TINY)
    Z = (X[:, tiny] - means[tiny]) / deviations[tiny]
    between = sum(
        np.mean(labels == k) * Z[labels == k].mean(axis=0) ** 2 for k in np.unique(labels)
    )
    return bool(np.any(between > 0.2))


def scaling_advice(X: Floats) -> str:
    """A sentence to add to a message about a run that went badly, or nothing."""
    advice = " The inputs are far from unit size, so standardising them should help."
    return advice if badly_scaled(X) else ""
