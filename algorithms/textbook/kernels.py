"""Kernels: k(x, z) = φ(x)ᵀφ(z), for features φ that need never be written down.

X is N × p and Z is M × p. Each function gives the N × M matrix of k(x_n, z_m).
"""

from functools import reduce

import numpy as np
from numpy import ndarray


def linear(X: ndarray, Z: ndarray) -> ndarray:
    """xᵀz."""
    return X @ Z.T


def polynomial(X: ndarray, Z: ndarray, gamma: float, c: float, degree: int) -> ndarray:
    """(γ xᵀz + c)^d, as a product of d factors, which is many times quicker than a power."""
    return reduce(np.multiply, [gamma * linear(X, Z) + c] * degree)


def gaussian(X: ndarray, Z: ndarray, gamma: float) -> ndarray:
    """exp(−γ ‖x − z‖²), with the squares summed one column at a time."""
    squares = sum((x[:, None] - z) ** 2 for x, z in zip(X.T, Z.T, strict=True))
    return np.exp(-gamma * squares)
