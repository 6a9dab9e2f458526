"""Least squares, for y = wᵀφ(x) + b.

    minimise  E = ½ Σ (y_n − t_n)² + (λ/2) ‖w‖²

Setting its gradient to zero gives  (S + λI) w = s  and  b = mean(t) − wᵀ mean(φ).

Phi is N × M, with φ(x_n) in row n, and t holds the N targets.
"""

import numpy as np
from numpy import ndarray


def losses(y: ndarray, t: ndarray) -> ndarray:
    """Each point's part of E."""
    return (y - t) ** 2 / 2


def slopes(y: ndarray, t: ndarray) -> ndarray:
    """∂E/∂y_n, which gradient descent follows."""
    return y - t


def mean(values: ndarray) -> ndarray:
    """Of the targets, or of each column of Phi. The best fit passes through the means."""
    return values.sum(axis=0) / len(values)


def sums_of_products(A: ndarray, B: ndarray) -> ndarray:
    """Σ (a_n − mean a)(b_n − mean b)ᵀ. Phi with t gives the vector s, and with itself S."""
    return (A - mean(A)).T @ (B - mean(B))


def solve(S: ndarray, s: ndarray, penalty: ndarray) -> ndarray:
    """w, from the normal equations. `penalty` is the M × M matrix λI."""
    return np.linalg.solve(S + penalty, s)
