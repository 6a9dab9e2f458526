"""Principal component analysis.

Along a unit vector u the points have the variance uᵀCu, where C is their covariance. It is
greatest along C's first eigenvector, which power iteration finds:

    u ← Cu / ‖Cu‖

Deflation then takes that direction out of C, and the same search finds the next.

X is N × p, C is p × p, and U is k × p, with a direction in each row.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray


def covariance(X: ndarray) -> ndarray:
    """C = Σ (x_n − m)(x_n − m)ᵀ / N."""
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


def power_step(C: ndarray, u: ndarray) -> ndarray:
    """Each eigenvector's part of u is multiplied by its eigenvalue, so the largest gains."""
    v = C @ u
    return v / np.linalg.norm(v)


def squared(C: ndarray) -> ndarray:
    """C², rescaled. It has the same eigenvectors, and one step with it is worth two."""
    return C @ C / np.sum(C**2)


def variance_along(C: ndarray, u: ndarray) -> float:
    """uᵀCu, which is the eigenvalue λ once u is an eigenvector."""
    return float(u @ C @ u)


def deflated(C: ndarray, u: ndarray) -> ndarray:
    """C − λuuᵀ: the same eigenvectors, but no variance along u."""
    return C - variance_along(C, u) * np.outer(u, u)


def coordinates(X: ndarray, mean: ndarray, U: ndarray) -> ndarray:
    """z = U(x − m): N × k."""
    return (X - mean) @ U.T


def rebuilt(Z: ndarray, mean: ndarray, U: ndarray) -> ndarray:
    """m + Uᵀz. Its mean squared error is the sum of the eigenvalues that were left out."""
    return mean + Z @ U


def train(X: ndarray, starts: ndarray, steps: int) -> Iterator[tuple[ndarray, float]]:
    """The whole algorithm: a direction and its variance for each row of `starts`."""
    C = covariance(X)
    for u in starts:
        for _ in range(steps):
            u = power_step(C, u)
        yield u, variance_along(C, u)
        C = deflated(C, u)
