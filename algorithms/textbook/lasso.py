"""The lasso, for y = wᵀφ(x) + b.

    minimise  E = ½ Σ (y_n − t_n)² + λ Σ |w_j|

Coordinate descent moves one weight at a time to the best value it can have while the others
stand still. The corner of |w_j| makes that value exactly 0 over a whole range.

S (M × M) and s (M) are the sums of products of least squares, and b = mean(t) − wᵀ mean(φ).
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray


def objective(y: ndarray, t: ndarray, w: ndarray, penalty: float) -> float:
    """E."""
    return float(np.sum((y - t) ** 2) / 2 + penalty * np.abs(w).sum())


def pull(S: ndarray, s: ndarray, w: ndarray, j: int) -> float:
    """ρ_j = s_j − Σ_{k≠j} S_jk w_k: how well term j matches what the others leave unexplained."""
    others = np.arange(len(w)) != j
    return float(s[j] - S[j, others] @ w[others])


def soft_threshold(rho: Any, penalty: float) -> Any:
    """ρ, moved towards 0 by λ, but not past it."""
    return np.maximum(rho - penalty, 0) + np.minimum(rho + penalty, 0)


def best_weight(S: ndarray, s: ndarray, w: ndarray, j: int, penalty: float) -> float:
    """w_j = soft(ρ_j, λ) / S_jj. A term that never varies gets no weight."""
    return float(soft_threshold(pull(S, s, w, j), penalty) / S[j, j]) if S[j, j] else 0.0


def move_with_signs(S: ndarray, slope: ndarray, signs: ndarray, penalty: float) -> ndarray:
    """While no weight changes sign E is a quadratic, and this move goes to its minimum.

    It is for the weights that are not 0, and `slope` is s − Sw. Afterwards Sw = s − λ sign(w).
    """
    return np.linalg.solve(S, slope - penalty * signs)


def train(S: ndarray, s: ndarray, penalty: float, passes: int) -> Iterator[ndarray]:
    """Coordinate descent from zero: the weights after each move."""
    w = np.zeros(len(s))
    for j in [*range(len(s))] * passes:
        w[j] = best_weight(S, s, w, j, penalty)
        yield w.copy()
