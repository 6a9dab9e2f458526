"""The radial basis function network.

    g(x) = Σ_j w_j φ(α_j) + b        α_j = ‖x − m_j‖ / σ

k-means places the M centres m. The weights are then linear, so least squares finds them.

X is N × p, the centres are M × p, and the design matrix Phi is N × M.
"""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from algorithms.textbook.kmeans import squared_distances

# Each φ takes α², since that is what a squared distance gives.
BASES: dict[str, Callable[[ndarray], ndarray]] = {
    "gaussian": lambda a2: np.exp(-a2),
    "inverse-multiquadric": lambda a2: 1 / np.sqrt(1 + a2),
    "multiquadric": lambda a2: np.sqrt(1 + a2),
    "thin-plate": lambda a2: a2 * np.log(np.where(a2 > 0, a2, 1)) / 2,
}


def design(
    X: ndarray, centres: ndarray, sigma: float, phi: Callable[[ndarray], ndarray]
) -> ndarray:
    """Phi: every basis function at every point."""
    return phi(squared_distances(X, centres) / sigma**2)


def ridge(Phi: ndarray, t: ndarray, penalty: float, least: float) -> tuple[ndarray, float, int]:
    """The w and b that minimise ½‖Phi w + b − t‖² + (λ/2)‖w‖², and the rank of the centred Phi.

    With Phi − its mean = U diag(s) Vᵀ, w = V diag(s / (s² + λ)) Uᵀt. A direction whose s is below
    `least` is not decided by the points, and gets no weight.
    """
    U, s, Vt = np.linalg.svd(Phi - Phi.mean(axis=0), full_matrices=False)
    U, s, Vt = U[:, s > least], s[s > least], Vt[s > least]
    w = Vt.T @ (s / (s**2 + penalty) * ((t - t.mean()) @ U))
    b = t.mean() - Phi.mean(axis=0) @ w
    return w, float(b), len(s)
