"""The mathematics of K Gaussians, shared by the Bayes classifier and EM.

Tables over the points are K × N, so that each Gaussian's row is contiguous and quick to work on.
"""

import numpy as np

from algorithms.core.arrays import Floats

LN_2PI = float(np.log(2 * np.pi))
FAR = 1e290  # squared distances stop here, so that their sums and differences stay finite
LEAST_SHARE = 1e-300  # stands in for a share of zero, which has no logarithm


def mahalanobis(X: Floats, means: Floats, covariances: Floats) -> Floats:
    """d² = (x − m)ᵀC⁻¹(x − m): K × N. With C = LLᵀ, it is the squared length of L⁻¹(x − m)."""
    columns = np.ascontiguousarray(X.T)
    whiteners = np.linalg.inv(np.linalg.cholesky(covariances))
    squares = np.empty((len(means), len(X)))
    offsets, z = np.empty_like(columns), np.empty_like(columns)  # reused: fresh memory is slow
    with np.errstate(over="ignore"):
        for mean, whitener, row in zip(means, whiteners, squares, strict=True):
            np.subtract(columns, mean[:, None], out=offsets)
            np.matmul(whitener, offsets, out=z)
            np.einsum("pn,pn->n", z, z, out=row)
    return np.minimum(squares, FAR, out=squares)


def log_determinants(covariances: Floats) -> Floats:
    diagonals = np.diagonal(np.linalg.cholesky(covariances), axis1=-2, axis2=-1)
    logs: Floats = 2 * np.log(diagonals).sum(axis=-1)
    return logs


def log_constants(shares: Floats, covariances: Floats) -> Floats:
    """ln P − ½ ln det C: the part of each Gaussian's score that does not depend on x."""
    return np.log(np.maximum(shares, LEAST_SHARE)) - log_determinants(covariances) / 2


def log_joint(X: Floats, shares: Floats, means: Floats, covariances: Floats) -> Floats:
    """ln [P_k N(x_n | m_k, C_k)]: K × N."""
    joint = mahalanobis(X, means, covariances)
    joint *= -0.5
    joint += (log_constants(shares, covariances) - X.shape[1] * LN_2PI / 2)[:, None]
    return joint


def posteriors(joint: Floats) -> tuple[Floats, Floats]:
    """Bayes' theorem on a `log_joint`: P[k | x_n] (K × N), and ln p(x_n) (N)."""
    q, scale, evidence = _normalised(joint.copy())
    return q, scale + np.log(evidence)


def shared_out(joint: Floats) -> tuple[Floats, float]:
    """The same with only Σ ln p(x_n), which is quicker. The posteriors are written over `joint`."""
    q, scale, evidence = _normalised(joint)
    # Logarithms are slow, so one is taken for each product of 32 terms between e and K·e.
    products = np.multiply.reduceat(evidence, np.arange(0, len(evidence), 32))
    return q, float(scale.sum() + np.log(products).sum())


def _normalised(joint: Floats) -> tuple[Floats, Floats, Floats]:
    """Turns `joint` into the posteriors. p(x_n) is exp(scale) · evidence."""
    # Scaled so that the likeliest becomes e and the sum cannot underflow. Not 1, as is usual,
    # because exp is a third slower on an array with exact zeros scattered through it.
    scale = joint.max(axis=0) - 1
    joint -= scale
    q = np.exp(joint, out=joint)
    evidence = q.sum(axis=0)
    q /= evidence
    return q, scale, evidence


def moments(X: Floats, q: Floats) -> tuple[Floats, Floats]:
    """The means (K × p) and covariances (K × p × p) of the points, weighted by each row of q."""
    columns = np.ascontiguousarray(X.T)
    offsets, weighted = np.empty_like(columns), np.empty_like(columns)
    means, covariances = [], []
    for weights, size in zip(q, np.maximum(q.sum(axis=1), LEAST_SHARE), strict=True):
        # Measuring from one of its own points loses no digits far from the origin.
        origin = X[np.argmax(weights)]
        np.subtract(columns, origin[:, None], out=offsets)
        shift = offsets @ weights / size
        offsets -= shift[:, None]
        np.multiply(offsets, weights, out=weighted)
        scatter = np.vecdot(weighted[:, None], offsets)
        means.append(origin + shift)
        covariances.append((scatter + scatter.T) / (2 * size))
    return np.array(means), np.array(covariances)
