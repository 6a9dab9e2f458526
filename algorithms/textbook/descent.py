"""Ways to turn a gradient g into a change of the weights, w ← w + Δw.

g and Δw have the shape of w. η is the learning rate.
"""

import numpy as np
from numpy import ndarray

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants
GROWTH = 1.75  # quickprop: how many times longer than the last a step may be


def mean_gradient(Phi: ndarray, slopes: ndarray) -> ndarray:
    """g for a linear model y = Phi w: the mean over the rows of φ(x_n) ∂E/∂y_n."""
    return Phi.T @ slopes / len(Phi)


def gradient_descent(g: ndarray, rate: float) -> ndarray:
    """Δw = −η g."""
    return -rate * g


def momentum(g: ndarray, last_change: ndarray, rate: float, alpha: float) -> ndarray:
    """Δw ← α Δw − η g."""
    return alpha * last_change - rate * g


def adam(g: ndarray, m: ndarray, v: ndarray, k: int, rate: float) -> tuple[ndarray, ...]:
    """The kth Δw, and the new running means m of g and v of g²."""
    m = BETA_1 * m + (1 - BETA_1) * g
    v = BETA_2 * v + (1 - BETA_2) * g * g
    # Both means start at zero, and these divisors make up for that.
    m_hat, v_hat = m / (1 - BETA_1**k), v / (1 - BETA_2**k)
    return -rate * m_hat / (np.sqrt(v_hat) + EPSILON), m, v


def shrunk(w: ndarray, change: ndarray, tau: ndarray) -> ndarray:
    """Δw under an L1 penalty: each weight then moves τ towards zero, but never past it."""
    moved = w + change
    return np.where(np.abs(moved) <= tau, -w, change - tau * np.sign(moved))


def newton(g: ndarray, H: ndarray, damping: float) -> ndarray:
    """Δw = −(H + μI)⁻¹g. With no damping μ, it goes to the bottom of the bowl that H describes."""
    return -np.linalg.solve(H + damping * np.eye(len(g)), g)


def has_near_minimum(g: ndarray, last_g: ndarray, last_change: ndarray) -> ndarray:
    """Whether the parabola through a weight's last two slopes has a bottom within reach."""
    opens_upwards = np.sign(g - last_g) * np.sign(last_change) > 0
    return opens_upwards & (np.abs(g) <= GROWTH * np.abs(g - last_g))


def quickprop(g: ndarray, last_g: ndarray, last_change: ndarray, rate: float) -> ndarray:
    """Each weight jumps to the bottom of its own parabola, or as far downhill as it may."""
    near = has_near_minimum(g, last_g, last_change)
    change = -GROWTH * np.abs(last_change) * np.sign(g)
    change[near] = last_change[near] * g[near] / (last_g - g)[near]
    return np.where(last_change == 0, -rate * g, change)  # a weight at rest has no parabola
