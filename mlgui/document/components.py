"""The first two principal components, for showing many columns on a flat canvas."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Components(Frozen):
    scaling: Scaling
    directions: Floats  # 2 × p, each of length 1
    shares: Floats  # of the total variance
    standardised: bool

    @classmethod
    def fit(cls, X: Floats, standardise: bool) -> Self:
        if min(X.shape) < 2 or (X[0] == X).all():
            raise InputError(
                "Principal components need two or more columns and points that differ. "
                "Choose more columns, or use them as they are."
            )
        scaling = Scaling.of(X)
        if not standardise:
            scaling = Scaling(scaling.means, np.ones(X.shape[1]))
        _, lengths, directions = np.linalg.svd(scaling.apply(X), full_matrices=False)
        directions = directions[:2]
        # A direction's sign is arbitrary, so fix it: its largest entry is positive.
        signs = np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])
        variances = (lengths / lengths[0]) ** 2
        return cls(
            scaling, directions * signs[:, None], variances[:2] / variances.sum(), standardise
        )

    @property
    def names(self) -> tuple[str, str]:
        first, second = self.shares
        return f"PC1 ({first:.0%} of variance)", f"PC2 ({second:.0%} of variance)"

    def apply(self, X: Floats) -> Floats:
        return self.scaling.apply(X) @ self.directions.T


@dataclass(frozen=True, eq=False)
class Projection(Frozen):
    """The table behind points that are principal components, so that those can be fitted again."""

    ids: Ints  # N, rising
    X: Floats  # N × p
    training: Bools  # N: the rows that the components are fitted to
    standardised: bool

    @cached_property
    def components(self) -> Components:
        return Components.fit(self.X[self.training], self.standardised)

    def rows_behind(self, ids: Ints, xy: Floats) -> Floats:
        """The rows of the points now at `xy`. Moving or adding one happens within the plane."""
        components, known = self.components, np.isin(ids, self.ids)
        X = np.tile(components.scaling.means, (len(ids), 1))
        X[known] = self.X[np.searchsorted(self.ids, ids[known])]
        moved = xy - components.apply(X)
        moved[np.abs(moved) <= 1e-12 * np.abs(xy).max(initial=0)] = 0
        return X + moved @ components.directions * components.scaling.deviations
