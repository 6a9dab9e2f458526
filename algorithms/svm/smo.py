"""Sequential minimal optimisation: choose two multipliers, and move them in closed form."""

import math
from dataclasses import dataclass
from itertools import permutations
from operator import index

import numpy as np

from algorithms.core.algorithm import Rows
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.svm.problem import Problem
from algorithms.svm.state import DualState

FLAT = 1e-12  # a curvature this small beside k_ii + k_jj is mostly rounding
SNAP = 1e-13  # a multiplier this close to a wall, relatively, has only missed it by rounding


@dataclass(slots=True)
class Move:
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


def plan(problem: Problem, a: Floats, errors: Floats, i: int, j: int) -> Move:
    slope = errors.item(j) - errors.item(i)
    own = problem.diagonal.item(i) + problem.diagonal.item(j)
    curvature = own - 2 * problem.row(i).item(j)
    rise = problem.bound - a.item(i) if problem.positive[i] else a.item(i)
    fall = a.item(j) if problem.positive[j] else problem.bound - a.item(j)
    room = rise if rise < fall else fall
    if curvature > FLAT * own:
        best = slope / curvature
    else:  # the points coincide, as far as the kernel can tell
        safe = slope / (FLAT * own) if own else math.inf  # cannot pass the top, wherever that is
        curvature, best = 0.0, math.inf if room <= safe else safe
    return Move(i, j, slope, curvature, best, best if best < room else room)


def take(problem: Problem, a: Floats, errors: Floats, move: Move) -> tuple[Floats, Floats]:
    """The multipliers and the errors after a move."""
    i, j, delta, C = move.i, move.j, move.delta, problem.bound
    a_i, a_j, new = a.item(i), a.item(j), a.copy()
    new[i] = new_i = a_i + delta if problem.positive[i] else a_i - delta
    new[j] = new_j = a_j - delta if problem.positive[j] else a_j + delta

    near = SNAP * (a_i + a_j + delta)
    if 0 < a_i < C and 0 < a_j < C and near < new_i < C - near and near < new_j < C - near:
        problem.moved(a, new, ())
    else:
        near = min(near, delta / 1000)
        new[i], new[j] = _snapped(a_i, new_i, near, C), _snapped(a_j, new_j, near, C)
        problem.moved(a, new, (i, j))

    updated = problem.row(i) - problem.row(j)
    updated *= delta
    updated += errors
    return new, updated


def _snapped(old: float, new: float, near: float, bound: float) -> float:
    """`new`, or the wall that it was heading for if it has come `near` it."""
    if new < old:
        return new if new > near else 0.0
    return new if new < bound - near else bound


def most_violating(problem: Problem, state: DualState) -> tuple[int, int]:
    worst = problem.worst(state.a, state.errors)
    return worst.i, worst.j


def second_order(problem: Problem, state: DualState) -> tuple[int, int]:
    """The most violating i, and the j whose unclipped step gains most: slope² / curvature.

    The curvature is the pair's squared distance in feature space, so slope / distance will do.
    """
    pair, most = None, 0.0
    for extremes in problem.survey(state.a, state.errors):
        if extremes.violation > 0:
            i = extremes.i
            merits = extremes.falling - state.errors[i, ...]  # a 0-d array is quickest here
            merits /= problem.distances(i)
            j = merits.argmax()
            if (merit := merits.item(j)) > most:
                pair, most = (i, index(j)), merit
    return pair or most_violating(problem, state)


def at_random(
    problem: Problem, state: DualState, tolerance: float, chance: np.random.Generator
) -> tuple[int, int]:
    """Any multiplier that breaks its KKT condition, and any partner with which it can gain."""
    violators = _violators(problem, state, tolerance)
    first = int(violators[chance.integers(len(violators))])
    partners = np.flatnonzero(_slopes(problem, state, first) > tolerance / 2)
    if len(partners) == 0:
        return most_violating(problem, state)
    return _ordered(state, first, int(partners[chance.integers(len(partners))]))


def platt(
    problem: Problem, state: DualState, tolerance: float, chance: np.random.Generator
) -> tuple[tuple[int, int], DualState]:
    """Platt's heuristics, and the state with its sweep moved on.

    The first of the pair is the next violator in a sweep. After one sweep of all the points come
    sweeps of the free ones until those are settled. The second is the free multiplier whose error
    differs most or, failing that, any that can gain.
    """
    violators, free = _violators(problem, state, tolerance), problem.free(state.a)
    unsettled = violators[free[violators]]
    sweep_all = state.sweep_all
    ahead = violators if sweep_all else unsettled
    ahead = ahead[ahead >= state.cursor]
    if len(ahead) == 0:
        sweep_all = len(unsettled) == 0
        ahead = violators if sweep_all else unsettled
    first = int(ahead[0])
    state = state.but(cursor=first + 1, sweep_all=sweep_all)

    slopes = _slopes(problem, state, first)
    partners = np.flatnonzero(slopes > tolerance / 2)
    if len(partners) == 0:
        return most_violating(problem, state), state
    if len(preferred := partners[free[partners]]):
        return _ordered(state, first, int(preferred[slopes[preferred].argmax()])), state
    return _ordered(state, first, int(partners[chance.integers(len(partners))])), state


def chosen(problem: Problem, data: Data, state: DualState, rows: Rows) -> tuple[int, int]:
    """The best pair of multipliers that two points offer. Says why, if they cannot move."""
    pairs = [
        (i, j)
        for up, down in permutations(rows)
        for i in range(up, problem.M, problem.N)
        for j in range(down, problem.M, problem.N)
        if problem.group[i] == problem.group[j]
    ]
    names = f"Points {data.numbers[rows[0]]} and {data.numbers[rows[1]]}"
    if not pairs:
        raise InputError(
            f"{names} are in different classes, and ν fixes the sum of each class's multipliers. "
            "Choose two points of the same class."
        )
    noise = problem.noise(state.a)
    moves = [plan(problem, state.a, state.errors, i, j) for i, j in pairs]
    uphill = [move for move in moves if move.slope > noise]
    if not uphill:
        raise InputError(
            f"{names} have equal errors E, so their multipliers are already at their best for "
            "each other. Choose two points whose errors differ."
        )
    best = max(uphill, key=lambda move: (move.gain, -move.slope))
    if best.delta == 0:
        stuck = best.i if problem.room(best.i, state.a[best.i], +1) == 0 else best.j
        wall = "fall below 0" if state.a[stuck] == 0 else "rise above its upper bound"
        raise InputError(
            f"{names} cannot move: to gain, the multiplier of point "
            f"{data.numbers[stuck % problem.N]} would have to {wall}. Choose another pair."
        )
    return best.i, best.j


def _violators(problem: Problem, state: DualState, tolerance: float) -> Ints:
    breach = problem.standing(state.a, state.errors).breach
    return np.flatnonzero(breach >= min(tolerance / 2, breach.max()))


def _slopes(problem: Problem, state: DualState, v: int) -> Floats:
    """How steeply the dual grows when each multiplier is paired with v; −∞ where it cannot be."""
    extremes = problem.survey(state.a, state.errors)[problem.group[v]]
    return np.asarray(
        np.maximum(extremes.falling - extremes.rising[v], extremes.falling[v] - extremes.rising)
    )


def _ordered(state: DualState, u: int, v: int) -> tuple[int, int]:
    return (u, v) if state.errors[u] < state.errors[v] else (v, u)
