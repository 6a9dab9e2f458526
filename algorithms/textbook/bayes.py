"""The Gaussian Bayes classifier: fit a Gaussian to each class, and choose the likeliest class.

    P[ω_j | x] ∝ P_j N(x | m_j, C_j)

X is N × p. With K classes the priors P hold K numbers, the means are K × p, and
the covariances K × p × p.
"""

import numpy as np
from numpy import ndarray

from algorithms.textbook.gaussian import log_determinant, mahalanobis


def priors_from_counts(sizes: ndarray) -> ndarray:
    """P_j = N_j / N, where class j has N_j of the points."""
    return sizes / sizes.sum()


def log_peaks(priors: ndarray, covariances: ndarray) -> ndarray:
    """ln P_j − ½ ln det C_j: the part of each class's score that does not depend on x."""
    return np.log(priors) - np.array([log_determinant(C) for C in covariances]) / 2


def discriminants(X: ndarray, priors: ndarray, means: ndarray, covariances: ndarray) -> ndarray:
    """g_j(x) = ln [P_j N(x | m_j, C_j)]: N × K. The largest wins, and softmax gives posteriors.

    Where the classes share one C, the squares of x cancel in g_i − g_j: the boundary is straight.
    """
    d2 = np.array([mahalanobis(X, m, C) for m, C in zip(means, covariances, strict=True)]).T
    return log_peaks(priors, covariances) - d2 / 2 - X.shape[1] * np.log(2 * np.pi) / 2
