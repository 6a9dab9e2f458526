"""The first two principal components, for showing many columns on a flat canvas."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling
from mlgui.files.dataset import Dataset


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

    def of(self, dataset: Dataset) -> Dataset:
        names = tuple(f"PC{k} ({share:.0%} of variance)" for k, share in enumerate(self.shares, 1))
        columns = f"{len(dataset.columns)}{' standardised' * self.standardised} columns"
        X = self.scaling.apply(dataset.X) @ self.directions.T
        return replace(dataset, columns=names, X=X).noting(
            f"The features are the first two principal components of {columns}."
        )
