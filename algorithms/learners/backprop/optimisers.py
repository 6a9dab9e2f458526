"""What each optimiser remembers between updates, and how it makes sure that the loss falls."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.learners.backprop.objective import Objective
from algorithms.textbook import descent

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
    proposed: Floats | None = None  # with an L1 penalty: the optimiser's Δw, before shrinking


def at_rest(W: int) -> Update:
    zeros = np.zeros(W)
    return Update(zeros, zeros, (zeros, zeros))


def gradient_descent(g: Floats, rate: float) -> Update:
    return Update(g, descent.gradient_descent(g, rate))


def momentum(g: Floats, last: Update, rate: float, alpha: float) -> Update:
    return Update(g, descent.momentum(g, last.change, rate, alpha))


def adam(g: Floats, last: Update, rate: float) -> Update:
    change, m, v = descent.adam(g, last.memory[0], last.memory[1], last.count + 1, rate)
    return Update(g, change, (m, v), last.count + 1)


def l1_reach(update: Update, rate: float, L: Objective) -> Floats:
    """τ: the L1 term's slope λ₁/N, times the rate at which each weight has just been moved.

    Adam divides each weight's rate by √v̂ + ε. With any other τ it would settle somewhere else
    than at a minimum of L.
    """
    tau = rate * L.l1 / L.N * L.layout.penalised
    if not update.count:
        return tau
    v_hat = update.memory[1] / (1 - descent.BETA_2**update.count)
    return np.asarray(tau / (np.sqrt(v_hat) + descent.EPSILON))


def with_l1(update: Update, rate: float, L: Objective, w: Floats) -> Update:
    change = descent.shrunk(w, update.change, l1_reach(update, rate, L))
    return replace(update, change=change, proposed=update.change)


def quickprop_cases(g: Floats, last: Update) -> Floats:
    """For each weight: 0 with no last step, 1 if its parabola's bottom is within reach, else 2."""
    within_reach = descent.has_near_minimum(g, last.gradient, last.change)
    return np.where(last.change == 0, 0.0, np.where(within_reach, 1.0, 2.0))


def quickprop(g: Floats, last: Update, rate: float, L: Objective, w: Floats) -> Update:
    change = descent.quickprop(g, last.gradient, last.change, rate)
    # Every weight jumps as if the others stood still, so together they can overshoot.
    before = L.value(w)
    for halvings in range(60):
        if L.value(w + change) <= before:
            return Update(g, change, halvings=halvings)
        change = change / 2
    return Update(g, np.zeros_like(g))


def newton(g: Floats, last: Update, first_damping: float, L: Objective, w: Floats) -> Update:
    """Δw = −(H + μI)⁻¹g, with μ raised until the matrix is positive definite and the loss falls."""
    H, before = L.hessian(w), L.value(w)
    mu = max(last.damping / DAMPING_FACTOR, LEAST_DAMPING) if last.damping else first_damping
    while np.isfinite(H).all() and np.isfinite(g).all() and mu < 1e300:
        try:
            np.linalg.cholesky(H + mu * np.eye(len(w)))
            change = descent.newton(g, H, mu)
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
