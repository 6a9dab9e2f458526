"""Directions through many columns that are worth looking along. The points are centred."""

import math

import numpy as np

from algorithms.core.arrays import Floats, Ints

RIDGE = 1e-6  # of each column's variance, which keeps the spread within the classes invertible


def principal_directions(Z: Floats) -> tuple[Floats, Floats]:
    """The two of most variance, as rows, and their shares of it."""
    Z = Z / (np.abs(Z).max() or 1.0)
    if len(Z) < Z.shape[1]:
        _, lengths, rows = np.linalg.svd(Z, full_matrices=False)
        variances = lengths**2
    else:
        variances, columns = np.linalg.eigh(Z.T @ Z)
        variances, rows = variances[::-1].clip(0), columns.T[::-1]
    return _upright(rows[:2]), variances[:2] / (variances.sum() or 1.0)


def component_name(number: int, share: float) -> str:
    """A share is never rounded to none or all of the variance unless it is that."""
    nearest_end = min(share, 1 - share)
    places = 0 if not 1e-9 < nearest_end < 0.01 else -math.floor(math.log10(100 * nearest_end))
    return f"PC{number} ({share:.{places}%} of variance)"


def fisher_directions(Z: Floats, labels: Ints) -> Floats:
    """The two that best part the class means, scaled so that a class has a deviation of 1."""
    size = np.where(Z.any(axis=0), Z.std(axis=0), 1.0)
    Z = Z / size
    _, classes = np.unique(labels, return_inverse=True)
    means = np.array([Z[classes == k].mean(axis=0) for k in range(classes.max() + 1)])
    within = Z - means[classes]
    root = np.linalg.cholesky(within.T @ within / len(Z) + RIDGE * np.eye(Z.shape[1]))
    between = np.linalg.solve(root, (means * np.sqrt(np.bincount(classes))[:, None]).T)
    whitened = np.linalg.svd(between, full_matrices=False)[0][:, :2]
    return _upright(np.linalg.solve(root.T, whitened).T / size)


def _upright(rows: Floats) -> Floats:
    """A direction's sign is arbitrary, so fix it: its largest entry is positive."""
    largest = np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1)
    return np.where(largest < 0, -rows, rows)
