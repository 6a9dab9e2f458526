"""The relevance vector machine: y = Σ w_i φ_i(x), with a prior w_i ~ N(0, 1/α_i) on each weight.

Given the precisions α, the posterior over the weights is N(m, Σ). The evidence is then raised by

    γ_i = 1 − α_i Σ_ii        α_i ← γ_i / m_i²        1/β ← ‖t − Φm‖² / (N − Σ γ_i)

Most α grow without bound, which removes their weights. The points left are the relevance vectors.

Phi is N × M, and α, γ and m hold M numbers. Σ is held as a triangular R, with Σ = R Rᵀ. In
regression Σ = (A + βΦᵀΦ)⁻¹; in classification Σ = (A + ΦᵀBΦ)⁻¹. A = diag(α).
"""

from numpy import ndarray

from algorithms.textbook.logistic import sigmoid


def posterior_mean(R: ndarray, Phi: ndarray, t: ndarray, beta: float) -> ndarray:
    """Regression, with noise of precision β: m = βΣΦᵀt."""
    return R @ (R.T @ (beta * (t @ Phi)))


def posterior_gradient(w: ndarray, Phi: ndarray, t: ndarray, alpha: ndarray) -> ndarray:
    """Classification, with t = ±1: the gradient of ln p(w | t). Newton's method climbs it to m."""
    return (t * sigmoid(-t * (Phi @ w))) @ Phi - alpha * w


def point_curvatures(y: ndarray) -> ndarray:
    """Classification: the diagonal of B, which is σ(y)(1 − σ(y))."""
    return sigmoid(y) * sigmoid(-y)


def well_determined(alpha: ndarray, variances: ndarray) -> ndarray:
    """γ_i = 1 − α_i Σ_ii: near 1 where the data fix a weight, and near 0 where the prior does."""
    return 1 - alpha * variances


def next_alpha(gamma: ndarray, m: ndarray) -> ndarray:
    """α_i ← γ_i / m_i²."""
    return gamma / m**2


def next_noise(misfit: float, N: int, used: float) -> float:
    """1/β ← ‖t − Φm‖² / (N − Σγ). The weights have `used` Σγ of the N degrees of freedom."""
    return misfit / (N - used)
