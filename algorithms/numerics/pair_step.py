"""SMO's step, made safe where two points coincide or a multiplier just misses a wall."""

import math
from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.numerics.dual import Dual
from algorithms.textbook import smo

FLAT = 1e-12  # a curvature this small beside k_ii + k_jj is mostly rounding
SNAP = 1e-13  # a multiplier this close to a wall, relatively, has only missed it by rounding

Two = tuple[float, float]  # for i and for j


@dataclass(frozen=True)
class PairStep:
    """c_i rises by δ and c_j falls by δ, which keeps their sum."""

    i: int
    j: int
    slope: float  # E_j − E_i
    curvature: float  # k_ii + k_jj − 2 k_ij
    best: float  # the δ at the top of the parabola; ∞ if there is no curvature
    delta: float  # the same, clipped to the box

    @property
    def gain(self) -> float:
        return self.delta * (self.slope - self.delta * self.curvature / 2)


def plan_step(problem: Dual, a: Floats, errors: Floats, i: int, j: int) -> PairStep:
    E_i, E_j, t_i, t_j = errors.item(i), errors.item(j), problem.signs[i], problem.signs[j]
    k_ii, k_jj = problem.diagonal.item(i), problem.diagonal.item(j)
    eta, least = smo.curvature(k_ii, k_jj, problem.row(i).item(j)), FLAT * (k_ii + k_jj)
    L, H = smo.limits(a.item(i), a.item(j), t_i, t_j, problem.bound)
    if eta > least:
        best = smo.best_step(E_i, E_j, eta)
    else:  # the points coincide, as far as the kernel can tell
        safe = (E_j - E_i) / least if least else math.inf  # cannot pass the top, wherever that is
        eta, best = 0.0, math.inf if smo.clip_step(math.inf, t_j, L, H) <= safe else safe
    return PairStep(i, j, E_j - E_i, eta, best, smo.clip_step(best, t_j, L, H))


def take_step(problem: Dual, a: Floats, errors: Floats, step: PairStep) -> tuple[Floats, Floats]:
    """The multipliers and the errors after it."""
    i, j, delta = step.i, step.j, step.delta
    new = smo.move_pair(a, problem.signs, i, j, delta)
    new[i], new[j] = snapped((a[i], a[j]), (new[i], new[j]), delta, problem.bound)
    return new, smo.update_errors(errors, problem.row(i), problem.row(j), delta)


def snapped(old: Two, new: Two, delta: float, bound: float) -> Two:
    near = min(SNAP * (old[0] + old[1] + delta), delta / 1000)
    return _snapped(old[0], new[0], near, bound), _snapped(old[1], new[1], near, bound)


def _snapped(old: float, new: float, near: float, bound: float) -> float:
    """`new`, or the wall that it was heading for if it has come `near` it."""
    if new < old:
        return new if new > near else 0.0
    return new if new < bound - near else bound
