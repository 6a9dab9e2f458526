"""The textbook's Gaussians, finite for distant points, exact far from zero, and never flat."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.core.data import Data
from algorithms.core.rounding import snap_to_zero, snapped_squares
from algorithms.textbook import em, gaussian

FAR = 1e290  # squared distances stop here, so that their sums and differences stay finite
LEAST_SHARE = 1e-300  # stands in for a share of zero, which has no logarithm


def mahalanobis(X: Floats, means: Floats, covariances: Floats) -> Floats:
    """d² from each point to each Gaussian: N × K."""
    with np.errstate(over="ignore"):
        squares = [gaussian.mahalanobis(X, m, C) for m, C in zip(means, covariances, strict=True)]
    return np.minimum(np.array(squares).T, FAR)


def log_joint(
    X: Floats,
    shares: Floats,
    means: Floats,
    covariances: Floats,
    formula: Callable[[Floats, Floats, Floats, Floats], Floats] = em.log_joint,
) -> Floats:
    """ln [P_k N(x_n | m_k, C_k)]: N × K."""
    with np.errstate(over="ignore"):
        logs = formula(X, np.maximum(shares, LEAST_SHARE), means, covariances)
    return np.maximum(logs, -FAR / 2)


def estimate(X: Floats) -> tuple[Floats, Floats]:
    """The mean and covariance, measured from one of the points."""
    shift, covariance = gaussian.estimate(X - X[0])
    return _snapped(X[0] + shift, covariance)


def m_step(X: Floats, q: Floats) -> tuple[Floats, Floats, Floats]:
    """The textbook's, but a component that is narrow beside its distance from zero loses digits.

    That one is measured again, from the point of which it has the largest share.
    """
    with np.errstate(invalid="ignore"):  # an empty component has no mean
        weights, means, covariances = em.m_step(X, q)
    empty = weights == 0
    means[empty] = covariances[empty] = 0
    narrow = (covariances.diagonal(axis1=1, axis2=2) < (means / 100) ** 2).any(axis=1)
    for k in np.flatnonzero(narrow):
        origin = X[q[:, k].argmax()]
        _, (shift,), (covariances[k],) = em.m_step(X - origin, q[:, [k]])
        means[k] = origin + shift
    return weights, *_snapped(means, (covariances + covariances.mT) / 2)


def _snapped(means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """What cancels on symmetric points is 0, or EM would grow the rounding into a tilt."""
    spreads = np.sqrt(covariances.diagonal(axis1=-2, axis2=-1))
    return snap_to_zero(means, spreads), snapped_squares(covariances)


def constrain(covariances: Floats, sizes: Floats, kind: str) -> Floats:
    """Covariances that are already shared stay as they are, to the last digit."""
    if kind == "shared" and (covariances == covariances[0]).all():
        return covariances
    return gaussian.constrain(covariances, sizes, kind)


def floors(data: Data, floor: float) -> Floats:
    """The least variance along each column: p numbers, all equal in all but extreme units."""

    def make() -> Floats:
        least = floor or 1e-6 * min(filter(None, map(_local_variance, data.X.T)), default=1.0)
        # Any lower, and the floor would be lost in the rounding of that column's own variance.
        ranges: Floats = np.ptp(data.X, axis=0)
        return np.maximum(max(float(least), 1e-280), 1e-13 * ranges**2)

    return data.cached(("floors", floor), make)


def _local_variance(column: Floats) -> float:
    """The variance, unless it is mostly due to empty gaps between tight groups or outliers."""
    gaps = np.diff(np.unique(column))
    if len(gaps) == 0:
        return 0.0
    return float(min(np.var(column - column[0]), (len(gaps) * np.median(gaps)) ** 2))


def floored(covariances: Floats, least: Floats, kind: str = "full") -> tuple[Floats, Bools]:
    """Raises every eigenvalue below the floor to it, and says which covariances had one.

    This is the likeliest covariance that the floor allows, so EM's likelihood still never falls.
    """
    root = np.sqrt(np.full_like(least, least.max()) if kind == "isotropic" else least)
    unit = np.outer(root, root)
    values, vectors = np.linalg.eigh(np.minimum(covariances, 1e300 * np.minimum(unit, 1)) / unit)
    flat = values[:, 0] < 1
    if not flat.any():
        return covariances, flat
    lift = (vectors * np.maximum(1 - values, 0)[:, None, :]) @ vectors.mT
    return covariances + unit * (lift + lift.mT) / 2, flat
