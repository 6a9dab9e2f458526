"""The first two principal components, for training on in place of many columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling
from mlgui.document.directions import component_name, principal_directions
from mlgui.document.gaps import filled, usual_values


@dataclass(frozen=True, eq=False)
class Components(Frozen):
    """The first two principal directions of a table."""

    scaling: Scaling
    directions: Floats  # 2 × p, each of length 1
    shares: Floats  # of the total variance
    standardised: bool
    usual: Floats  # p: what stands in for a gap

    @classmethod
    def fit(cls, X: Floats, standardise: bool, categories: Sequence[str] = ()) -> Self:
        usual = usual_values(X, categories)
        X = filled(X, usual)
        if min(X.shape) < 2 or (X[0] == X).all():
            raise InputError(
                "Principal components need two or more columns and points that differ. "
                "Choose more columns, or use them as they are."
            )
        scaling = Scaling.of(X)
        if not standardise:
            scaling = Scaling(scaling.means, np.ones(X.shape[1]))
        directions, shares = principal_directions(scaling.apply(X))
        return cls(scaling, directions, shares, standardise, usual)

    @property
    def names(self) -> tuple[str, str]:
        first, second = self.shares
        return component_name(1, first), component_name(2, second)

    def apply(self, X: Floats) -> Floats:
        return self.scaling.apply(filled(X, self.usual)) @ self.directions.T


@dataclass(frozen=True, eq=False)
class Projection(Frozen):
    """The table behind the points' first two columns, if those are principal components."""

    ids: Ints  # N, rising
    X: Floats  # N × p
    training: Bools  # N: the rows that the components are fitted to
    standardised: bool
    categories: tuple[str, ...] = ()

    @cached_property
    def components(self) -> Components:
        return Components.fit(self.X[self.training], self.standardised, self.categories)

    def rows_behind(self, ids: Ints, xy: Floats) -> Floats:
        """The rows of the points now at `xy`. Moving or adding one happens within the plane."""
        components, known = self.components, np.isin(ids, self.ids)
        X = np.tile(components.scaling.means, (len(ids), 1))
        X[known] = self.X[np.searchsorted(self.ids, ids[known])]
        moved = xy - components.apply(X)
        moved[np.abs(moved) <= 1e-12 * np.abs(xy).max(initial=0)] = 0
        return X + moved @ components.directions * components.scaling.deviations
