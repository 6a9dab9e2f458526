"""What the points of each class come to: their number, mean and covariance."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.data import Data
from algorithms.numerics.gaussian import estimate

DEPENDENT_COLUMNS = (
    "Some columns are constant, or follow from the others, so the covariance floor stands in for "
    "the missing variance. Leave them out, or change the floor."
)


@dataclass(frozen=True, eq=False)
class ClassMoments(Frozen):
    sizes: Floats  # K
    means: Floats  # K × p
    covariances: Floats  # K × p × p
    divisors: Floats  # K: of those, N_j or N_j − 1


def class_moments(data: Data, unbiased: bool = False) -> ClassMoments:
    def make() -> ClassMoments:
        groups = [data.X[data.labels == j] for j in range(len(data.classes))]
        means, covariances = zip(*map(estimate, groups), strict=True)
        sizes = np.array([len(X) for X in groups], dtype=float)
        # Points that are alone in every class leave nothing to divide by, and no scatter either.
        divisors = sizes - (unbiased and sizes.max() > 1)
        factors = (sizes / np.maximum(divisors, 1))[:, None, None]
        return ClassMoments(sizes, np.array(means), factors * np.array(covariances), divisors)

    return data.cached(("class moments", unbiased), make)


def memberships(data: Data) -> Floats:
    """N × K: 1 where the point is in the class, and otherwise 0."""
    members: Floats = np.eye(len(data.classes))[data.labels]
    return members


def has_dependent_columns(data: Data) -> bool:
    """Whether all the points are flat together, though there are plenty of them."""
    if 5 * (data.p + 1) > data.N:
        return False
    centred = data.X - data.X.mean(axis=0)
    sizes = np.abs(centred).max(axis=0)
    spreads = np.linalg.svdvals(centred / np.where(sizes > 0, sizes, 1))
    return bool(spreads[-1] <= 1e-4 * spreads[0])


def why_flat(data: Data, j: int) -> str:
    """Why class j has no spread in some direction, as the start of a sentence."""
    own, name = class_moments(data), data.classes[j]
    if own.sizes[j] == 1:
        return f"Class {name} has only one point"
    if not own.covariances[j].any():
        return f"The points of class {name} are all in one place"
    return f"Class {name} is flat, with less spread than the floor in some direction"
