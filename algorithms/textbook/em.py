"""EM for a mixture of Gaussians, p(x) = Σ_k π_k N(x | m_k, C_k).

    E:  q_nk = π_k N(x_n | m_k, C_k) / p(x_n)
    M:  N_k = Σ_n q_nk                 π_k = N_k / N
        m_k = Σ_n q_nk x_n / N_k       C_k = Σ_n q_nk (x_n − m_k)(x_n − m_k)ᵀ / N_k

A round of both never lowers the log-likelihood ℓ = Σ_n ln p(x_n).

X is N × p and the responsibilities q are N × K. The weights π hold K numbers, the means are
K × p, and the covariances K × p × p.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from algorithms.textbook.gaussian import log_density


def log_joint(X: ndarray, weights: ndarray, means: ndarray, covariances: ndarray) -> ndarray:
    """ln u_nk, where u_nk = π_k N(x_n | m_k, C_k): N × K."""
    densities = [log_density(X, m, C) for m, C in zip(means, covariances, strict=True)]
    return np.log(weights) + np.array(densities).T


def responsibilities(log_u: ndarray) -> ndarray:
    """The E step, which is Bayes' theorem: q_nk = u_nk / Σ_j u_nj.

    Each row is first divided by its largest u, or a distant point's would all round to zero.
    """
    u = np.exp(log_u - log_u.max(axis=1, keepdims=True))
    return u / u.sum(axis=1, keepdims=True)


def hard_responsibilities(log_u: ndarray) -> ndarray:
    """The E step as k-means takes it: each point goes wholly to its likeliest component."""
    K = log_u.shape[1]
    return np.eye(K)[log_u.argmax(axis=1)]


def log_mixture(log_u: ndarray) -> ndarray:
    """ln p(x_n) = ln Σ_k u_nk for every point. Their sum is ℓ."""
    largest = log_u.max(axis=1)
    return largest + np.log(np.exp(log_u - largest[:, None]).sum(axis=1))


def m_step(X: ndarray, q: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Refits each Gaussian to its share of the points: the weights, means and covariances."""
    sizes = q.sum(axis=0)
    weights = sizes / len(X)
    means = q.T @ X / sizes[:, None]
    covariances = []
    for k, m in enumerate(means):
        offsets = X - m
        covariances.append((q[:, k] * offsets.T) @ offsets / sizes[k])
    return weights, means, np.array(covariances)


def train(
    X: ndarray, weights: ndarray, means: ndarray, covariances: ndarray
) -> Iterator[tuple[ndarray, ndarray, ndarray]]:
    """The whole algorithm: the mixture after each round, until ℓ has settled."""
    earlier = -np.inf
    while True:
        log_u = log_joint(X, weights, means, covariances)
        likelihood = log_mixture(log_u).sum()
        if likelihood - earlier <= 1e-9 * len(X):
            return
        weights, means, covariances = m_step(X, responsibilities(log_u))
        earlier = likelihood
        yield weights, means, covariances
