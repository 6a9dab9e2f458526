"""The parameters, limits and starting values that the Gaussian learners share."""

import math

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.parameters import Flag, Real
from algorithms.numerics.gaussian import constrain, floored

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
UNBIASED = Flag(
    "Unbiased (divide by N − 1)",
    rare=True,
    help="Divides each class's scatter by one less than its size, as many books do. A pooled "
    "covariance is then divided by N − K.",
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
    fitted = floored(constrain(covariances, shares, kind), least, kind)[0]
    variances = np.diagonal(fitted, axis1=1, axis2=2)
    slack = 1e-9 * np.sqrt(variances[:, :, None]) * np.sqrt(variances[:, None, :])
    if (np.abs(fitted - covariances) <= slack).all():
        return covariances, ()
    return fitted, (
        f"The starting covariances were changed to suit the {kind} kind and the floor.",
    )
