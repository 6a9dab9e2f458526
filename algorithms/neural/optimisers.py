"""Five ways to turn a gradient g into a change of the weights Δw."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.neural.objective import Objective

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants
GROWTH = 1.75  # quickprop: how many times longer than the last a step may be
DAMPING_FACTOR = 4
LEAST_DAMPING = 1e-12
MOST_NEWTON_WEIGHTS = 500


@dataclass(frozen=True, eq=False)
class Update(Frozen):
    """One change of the weights, with what the next one needs to know about it."""

    gradient: Floats
    change: Floats
    # Adam: the running means of g and g². Newton: H_kk and Σ_{j≠k} H_kj Δw_j for each weight k.
    memory: tuple[Floats, ...] = ()
    count: int = 0  # Adam: the updates so far
    damping: float = 0.0  # Newton: the μ that was used
    halvings: int = 0  # quickprop: how often the step was halved before the loss fell


def at_rest(W: int) -> Update:
    zeros = np.zeros(W)
    return Update(zeros, zeros, (zeros, zeros))


def descent(g: Floats, rate: float) -> Update:
    return Update(g, -rate * g)


def momentum(g: Floats, last: Update, rate: float, alpha: float) -> Update:
    return Update(g, alpha * last.change - rate * g)


def adam(g: Floats, last: Update, rate: float) -> Update:
    m = BETA_1 * last.memory[0] + (1 - BETA_1) * g
    v = BETA_2 * last.memory[1] + (1 - BETA_2) * g * g
    k = last.count + 1
    # Both means start at zero, and the divisors make up for that.
    change = -rate / (1 - BETA_1**k) * m / (np.sqrt(v / (1 - BETA_2**k)) + EPSILON)
    return Update(g, change, (m, v), k)


def quickprop_cases(g: Floats, last: Update) -> Floats:
    """For each weight: 0 with no last step, 1 if its parabola's bottom is within reach, else 2."""
    fall = last.gradient - g
    opens_upwards = np.sign(fall) * np.sign(last.change) < 0
    within_reach = opens_upwards & (np.abs(g) <= GROWTH * np.abs(fall))
    return np.where(last.change == 0, 0.0, np.where(within_reach, 1.0, 2.0))


def quickprop(g: Floats, last: Update, rate: float, L: Objective, w: Floats) -> Update:
    """Each weight jumps to the bottom of the parabola through its last two slopes."""
    case = quickprop_cases(g, last)
    jump = last.change * g / np.where(case == 1, last.gradient - g, 1.0)
    longest = -GROWTH * np.abs(last.change) * np.sign(g)
    change = np.select([case == 0, case == 1], [-rate * g, jump], longest)
    # Every weight jumps as if the others stood still, so together they can overshoot.
    before = L.value(w)
    for halvings in range(60):
        if L.value(w + change) <= before:
            return Update(g, change, halvings=halvings)
        change = change / 2
    return Update(g, np.zeros_like(g))


def newton(g: Floats, last: Update, first_damping: float, L: Objective, w: Floats) -> Update:
    """Δw = −(H + μI)⁻¹g, with μ raised until the matrix is positive definite and the loss falls."""
    from scipy.linalg import cho_factor, cho_solve

    H, before = L.hessian(w), L.value(w)
    mu = max(last.damping / DAMPING_FACTOR, LEAST_DAMPING) if last.damping else first_damping
    while np.isfinite(H).all() and np.isfinite(g).all() and mu < 1e300:
        try:
            change = -cho_solve(cho_factor(H + mu * np.eye(len(w))), g)
        except np.linalg.LinAlgError:
            pass
        else:
            if L.value(w + change) < before:
                own = H.diagonal().copy()
                return Update(g, change, (own, (H - np.diag(own)) @ change), damping=mu)
            if -g @ change <= 1e-16 * before:  # any gain would be lost in rounding
                break
        mu *= DAMPING_FACTOR
    return Update(g, np.zeros_like(g))
