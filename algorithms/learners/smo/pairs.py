"""The rules by which SMO chooses its pair of multipliers."""

from itertools import permutations

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.exact import MOST_POINTS
from algorithms.core.learner import Rows
from algorithms.learners.smo.state import DualState
from algorithms.numerics.dual import Dual
from algorithms.numerics.pair_step import plan_step
from algorithms.textbook import smo


def most_violating(problem: Dual, state: DualState) -> tuple[int, int]:
    worst = problem.worst(state.a, state.errors)
    return worst.i, worst.j


def second_order(problem: Dual, state: DualState) -> tuple[int, int]:
    """The most violating i, and the j whose unclipped step gains most."""
    if state.shrunk is not None:
        return state.shrunk.second_order(problem, state.a, state.errors)
    best, most = None, 0.0
    for pair in problem.violating_pairs(state.a, state.errors):
        if pair.violation > 0:
            i = pair.i
            if problem.N <= MOST_POINTS:  # where gains may tie exactly, as they do on paper
                eta = problem.curvatures(problem.diagonal, i, problem.row(i))
                gains = smo.gains(state.errors[i], pair.falling, eta)
            else:  # their square roots rank alike, and are quicker
                gains = (pair.falling - state.errors[i]) / problem.distances(i)
            j = int(gains.argmax())
            if gains[j] > most:
                best, most = (i, j), gains[j]
    return best or most_violating(problem, state)


def at_random(
    problem: Dual, state: DualState, tolerance: float, chance: np.random.Generator
) -> tuple[int, int]:
    """Any multiplier that breaks its KKT condition, and any partner with which it can gain."""
    violators = _violators(problem, state, tolerance)
    first = int(violators[chance.integers(len(violators))])
    partners = np.flatnonzero(_slopes(problem, state, first) > tolerance / 2)
    if len(partners) == 0:
        return most_violating(problem, state)
    return _ordered(state, first, int(partners[chance.integers(len(partners))]))


def platt(
    problem: Dual, state: DualState, tolerance: float, chance: np.random.Generator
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
    state = state.replace(cursor=first + 1, sweep_all=sweep_all)

    slopes = _slopes(problem, state, first)
    partners = np.flatnonzero(slopes > tolerance / 2)
    if len(partners) == 0:
        return most_violating(problem, state), state
    if len(preferred := partners[free[partners]]):
        return _ordered(state, first, int(preferred[slopes[preferred].argmax()])), state
    return _ordered(state, first, int(partners[chance.integers(len(partners))])), state


def chosen(problem: Dual, data: Data, state: DualState, rows: Rows) -> tuple[int, int]:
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
    moves = [plan_step(problem, state.a, state.errors, i, j) for i, j in pairs]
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


def _violators(problem: Dual, state: DualState, tolerance: float) -> Ints:
    violations = problem.kkt_status(state.a, state.errors).violations
    return np.flatnonzero(violations >= min(tolerance / 2, violations.max()))


def _slopes(problem: Dual, state: DualState, v: int) -> Floats:
    """How steeply the dual grows when each multiplier is paired with v; −∞ where it cannot be."""
    pair = problem.violating_pairs(state.a, state.errors)[problem.group[v]]
    return np.asarray(np.maximum(pair.falling - pair.rising[v], pair.falling[v] - pair.rising))


def _ordered(state: DualState, u: int, v: int) -> tuple[int, int]:
    return (u, v) if state.errors[u] < state.errors[v] else (v, u)
