"""The Gaussian, and its maximum-likelihood estimate.

    N(x | m, C) = exp(−d²/2) / √det(2πC)        d² = (x − m)ᵀC⁻¹(x − m)

X is N × p, the mean m holds p numbers, and the covariance C is p × p.
"""

import numpy as np
from numpy import ndarray


def mahalanobis(X: ndarray, m: ndarray, C: ndarray) -> ndarray:
    """d² for every point. With C = LLᵀ, it is the squared length of L⁻¹(x − m)."""
    L = np.linalg.cholesky(C)
    return np.sum((np.linalg.inv(L) @ (X - m).T) ** 2, axis=0)


def log_determinant(C: ndarray) -> float:
    """ln det C, from the diagonal of the triangular L."""
    return 2 * float(np.sum(np.log(np.diag(np.linalg.cholesky(C)))))


def log_density(X: ndarray, m: ndarray, C: ndarray) -> ndarray:
    """ln N(x | m, C) for every point."""
    log_peak = -(log_determinant(C) + len(m) * np.log(2 * np.pi)) / 2
    return log_peak - 0.5 * mahalanobis(X, m, C)


def estimate(X: ndarray) -> tuple[ndarray, ndarray]:
    """The likeliest m and C. The divisor is N; N − 1 would make C unbiased."""
    m = X.mean(axis=0)
    C = (X - m).T @ (X - m) / len(X)
    return m, C


def add_point(m: ndarray, S: ndarray, x: ndarray, n: int) -> tuple[ndarray, ndarray]:
    """The mean and the scatter S = Σ (x − m)(x − m)ᵀ once x has arrived as the nth point."""
    delta = x - m
    m = m + delta / n
    S = S + (n - 1) / n * np.outer(delta, delta)
    return m, S


def constrain(covariances: ndarray, sizes: ndarray, kind: str) -> ndarray:
    """The likeliest covariances of one kind, from K groups' own (K × p × p) and their sizes."""
    K, p, _ = covariances.shape
    if kind == "full":
        return covariances
    if kind == "diagonal":
        return covariances * np.eye(p)
    pooled = np.average(covariances, axis=0, weights=sizes)
    if kind == "isotropic":
        pooled = np.trace(pooled) / p * np.eye(p)
    return np.array([pooled] * K)
