"""Sums that cancel on paper, and should come to 0 here too."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats

NEAR_ZERO = 1e-9  # where the size of its terms is costly to find, only a smaller sum is looked at


def snap_to_zero(values: ArrayLike, size: ArrayLike) -> Floats:
    """0 for what is only the rounding error of terms as large as `size`, as it is on paper."""
    return np.where(np.abs(values) <= 1e-14 * np.asarray(size), 0.0, values)


def snapped_products(a: Floats, b: Floats) -> Floats:
    """aᵀb, which sums over the points."""
    return snap_to_zero(a.T @ b, np.abs(a.T) @ np.abs(b))


def snapped_squares(S: Floats) -> Floats:
    """Sums of squares and products, such as a covariance or a Hessian; or a stack of them."""
    sizes = np.sqrt(S.diagonal(axis1=-2, axis2=-1))
    return snap_to_zero(S, sizes[..., :, None] * sizes[..., None, :])


def snapped_weights(weights: Floats, reach: Floats, size: float) -> Floats:
    """0 for each weight whose effect is lost beside `size`. `reach` is each one's largest input."""
    effects = (weights.T * reach).T
    return np.where(snap_to_zero(effects, size) != effects, 0.0, weights)
