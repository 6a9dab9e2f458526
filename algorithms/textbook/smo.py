"""Sequential minimal optimisation (SMO), for the dual of a support vector machine.

    y(x) = Σ a_n t_n k(x, x_n) + b
    maximise  D = Σ a_n − ½ ΣΣ a_n a_m t_n t_m k_nm    with  0 ≤ a_n ≤ C  and  Σ a_n t_n = 0

Two multipliers move at a time: a_i t_i rises by δ and a_j t_j falls by δ, which keeps the sum.
Along that line D is a parabola with its top at

    δ = (E_j − E_i) / η        η = k_ii + k_jj − 2 k_ij

E_n = Σ_m a_m t_m k_nm − t_n is the error at point n, leaving out b, which cancels in E_j − E_i.

D is at its top when no pair can move and gain. That is what the Karush–Kuhn–Tucker (KKT)
conditions say: t·y ≥ 1 where a = 0, t·y = 1 where 0 < a < C, and t·y ≤ 1 where a = C.

The multipliers a, the labels t = ±1 and the errors E each hold N numbers, and the kernel matrix K
is N × N. Regression and the ν machines take the same steps, from other starting errors.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray


def candidates(a: ndarray, t: ndarray, E: ndarray, C: float) -> tuple[ndarray, ndarray]:
    """E at the points whose a t can rise, and at those whose a t can fall; ±∞ at the rest."""
    positive, can_grow, can_shrink = t > 0, a < C, a > 0
    can_rise = positive & can_grow | ~positive & can_shrink
    can_fall = positive & can_shrink | ~positive & can_grow
    return np.where(can_rise, E, np.inf), np.where(can_fall, E, -np.inf)


def most_violating_pair(rising: ndarray, falling: ndarray) -> tuple[int, int]:
    """The i and j with the steepest slope E_j − E_i. The KKT conditions hold when it is ≤ 0."""
    return int(rising.argmin()), int(falling.argmax())


def curvature(k_ii: float, k_jj: Any, k_ij: Any) -> Any:
    """η, the squared distance between the pair in feature space. j may be every point at once."""
    return k_ii + k_jj - 2 * k_ij


def gains(E_i: float, falling: ndarray, eta: ndarray) -> ndarray:
    """What D would gain, box aside, with each point as j. The second-order rule takes the best."""
    return np.maximum(falling - E_i, 0) ** 2 / (2 * eta)


def best_step(E_i: float, E_j: float, eta: float) -> float:
    """δ at the top of the parabola."""
    return (E_j - E_i) / eta


def limits(a_i: float, a_j: float, t_i: float, t_j: float, C: float) -> tuple[float, float]:
    """Platt's L and H, less a_j: how far a_j can move with both multipliers still in the box."""
    if t_i == t_j:  # a_i moves the other way
        return max(-a_j, a_i - C), min(C - a_j, a_i)
    return max(-a_j, -a_i), min(C - a_j, C - a_i)


def clip_step(delta: float, t_j: float, L: float, H: float) -> float:
    """δ, cut short so that a_j, which changes by −t_j δ, moves no further than L or H."""
    room = -L if t_j > 0 else H
    return min(delta, room)


def move_pair(a: ndarray, t: ndarray, i: int, j: int, delta: float) -> ndarray:
    """The multipliers after the step."""
    a = a.copy()
    a[i] += t[i] * delta
    a[j] -= t[j] * delta
    return a


def update_errors(E: ndarray, k_i: ndarray, k_j: ndarray, delta: float) -> ndarray:
    """The errors after the step, which needs only rows i and j of K."""
    return E + delta * (k_i - k_j)


def bias(E: ndarray, free: ndarray, rising: ndarray, falling: ndarray) -> float:
    """b. The `free` points, with 0 < a < C, lie on the margin, where E + b = 0.

    If there are none, KKT only puts −b between two errors, and the middle is taken.
    """
    if free.any():
        return -float(E[free].mean())
    ends = np.array([rising.min(), falling.max()])
    return -float(ends[np.isfinite(ends)].mean())


def train(K: ndarray, t: ndarray, C: float, tol: float = 1e-3) -> Iterator[tuple[ndarray, float]]:
    """The whole algorithm, for distinct points: the multipliers and b after each step."""
    a, E = np.zeros(len(t)), -1.0 * t
    rising, falling = candidates(a, t, E, C)
    while falling.max() - rising.min() > tol:
        i, j = most_violating_pair(rising, falling)
        eta = curvature(K[i, i], K[j, j], K[i, j])
        L, H = limits(a[i], a[j], t[i], t[j], C)
        delta = clip_step(best_step(E[i], E[j], eta), t[j], L, H)
        a, E = move_pair(a, t, i, j, delta), update_errors(E, K[i], K[j], delta)
        rising, falling = candidates(a, t, E, C)
        yield a, bias(E, (a > 0) & (a < C), rising, falling)
