"""The four kinds of covariance, and the floor that keeps a flat one invertible."""

import math

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.parameters import Real

KINDS = {
    "isotropic": "Round, one size for all",
    "shared": "One shape for all",
    "diagonal": "Each along the axes",
    "full": "Each its own shape",
}
TIED = ("isotropic", "shared")  # the kinds in which every Gaussian has the same covariance
MOST_NUMBERS = 10_000_000  # in all of a model's covariance matrices together

FLOOR = Real(
    "Covariance floor",
    least=0,
    most=1e100,
    rare=True,
    help="The least variance allowed in any direction, which keeps a flat Gaussian invertible. "
    "At 0 it is chosen for you: about a millionth of the variance of the narrowest column.",
)


def check_size(data: Data, matrices: int) -> None:
    """Every kind of covariance is held, and reported, as a whole p × p matrix."""
    if matrices * data.p**2 > MOST_NUMBERS:
        most = math.isqrt(MOST_NUMBERS // matrices)
        raise InputError(
            f"With {data.p:,} columns the covariances would hold {matrices * data.p**2:,} "
            f"numbers, and the limit is {MOST_NUMBERS:,}. Use at most {most:,} columns, or their "
            "principal components."
        )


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


def of_kind(covariances: Floats, sizes: Floats, kind: str) -> Floats:
    """The likeliest covariances of this kind, from each group's own (K × p × p) and its size."""
    K, p, _ = covariances.shape
    if kind == "diagonal":
        return covariances * np.eye(p)
    if kind == "full" or (kind == "shared" and (covariances == covariances[0]).all()):
        return covariances
    pooled = np.tensordot(sizes / sizes.sum(), covariances, axes=1)
    if kind == "isotropic":
        pooled = np.trace(pooled) / p * np.eye(p)
    return np.repeat(pooled[None], K, axis=0)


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


def given_covariances(init: Init, name: str, shape: tuple[int, ...]) -> Floats:
    """Typed covariances, which must be symmetric and positive definite."""
    covariances = init.array(name, shape)
    try:
        np.linalg.cholesky(covariances)
        root = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))
        if (
            np.abs(covariances - covariances.mT) <= 1e-9 * root[..., None] * root[..., None, :]
        ).all():
            return (covariances + covariances.mT) / 2
    except np.linalg.LinAlgError:
        pass
    raise InputError(
        f"The starting {name} must be symmetric, with a positive variance in every direction. "
        "Give positive numbers on the diagonal, and equal, smaller ones on each side of it."
    )


def given_shares(init: Init, name: str, K: int) -> Floats:
    """Typed priors or mixing weights, scaled to add up to 1."""
    shares = init.array(name, (K,))
    if shares.min() < 0 or shares.max() == 0:
        raise InputError(
            f"The starting {name} are shares of the points, so none can be negative, nor all "
            f"zero. Give {K} positive numbers."
        )
    return shares / float(shares.sum())


def check_names(init: Init, wanted: tuple[str, ...], also: tuple[str, ...] = ()) -> None:
    """Any of `wanted` may be left out, so a misspelt one would otherwise go unnoticed."""
    strangers = [str(name) for name in init.fields if name not in wanted + also]
    if strangers or not init.fields:
        raise InputError(
            f"The starting values hold {', '.join(strangers) or 'nothing'}, which cannot be used "
            f"here. Give any of {', '.join(wanted)}."
        )


def conformed(
    covariances: Floats, shares: Floats, kind: str, least: Floats
) -> tuple[Floats, tuple[str, ...]]:
    """Starting covariances that obey the kind and the floor, with a note if they had to change."""
    fitted = floored(of_kind(covariances, shares, kind), least, kind)[0]
    variances = np.diagonal(fitted, axis1=1, axis2=2)
    slack = 1e-9 * np.sqrt(variances[:, :, None]) * np.sqrt(variances[:, None, :])
    if (np.abs(fitted - covariances) <= slack).all():
        return covariances, ()
    return fitted, (
        f"The starting covariances were changed to suit the {kind} kind and the floor.",
    )
