"""Gaussian process regression.

Before any point is seen, the function's values at any places are jointly Gaussian, with mean 0
and covariance k(x, x′). A target adds noise of variance σ². With C = K + σ²I, a new target has

    mean  kᵀC⁻¹t        variance  k(x, x) + σ² − kᵀC⁻¹k

K is N × N over the points seen. k is N × M, between them and M new places. C⁻¹ is never formed:
its Cholesky factor L, with C = LLᵀ, does the work.
"""

import numpy as np
from numpy import ndarray


def factor(K: ndarray, noise: float) -> ndarray:
    """L, which is lower triangular."""
    return np.linalg.cholesky(K + noise * np.eye(len(K)))


def whitened(L: ndarray, v: ndarray) -> ndarray:
    """L⁻¹v, whose squared length is vᵀC⁻¹v."""
    from scipy.linalg import solve_triangular

    return solve_triangular(L, v, lower=True, check_finite=False)


def weights(L: ndarray, t: ndarray) -> ndarray:
    """c = C⁻¹t, so that the mean is y(x) = Σ c_n k(x, x_n)."""
    from scipy.linalg import cho_solve

    return cho_solve((L, True), t, check_finite=False)


def variance(prior: ndarray, k: ndarray, L: ndarray, noise: float) -> ndarray:
    """Of a new target, where `prior` is k(x, x). It does not depend on the targets seen."""
    return np.maximum(prior - np.sum(whitened(L, k) ** 2, axis=0), 0) + noise


def log_density(t: float, mean: float, variance: float) -> float:
    """ln N(t | mean, variance). Added up as the points arrive, it gives the log evidence."""
    return float(-np.log(2 * np.pi * variance) / 2 - (t - mean) ** 2 / (2 * variance))


def log_evidence(L: ndarray, t: ndarray) -> float:
    """ln p(t) = −½ tᵀC⁻¹t − ½ ln det C − (N/2) ln 2π."""
    fit, complexity = np.sum(whitened(L, t) ** 2), 2 * np.log(np.diag(L)).sum()
    return float(-(fit + complexity + len(t) * np.log(2 * np.pi)) / 2)


def samples(mean: ndarray, covariance: ndarray, z: ndarray) -> ndarray:
    """Functions drawn from the process, a row for each row of standard normal numbers z."""
    variances, U = np.linalg.eigh(covariance)
    return mean + z @ (U * np.sqrt(np.maximum(variances, 0))) @ U.T
