"""Which multipliers chunking and decomposition solve for together."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.svm.problem import Problem

LARGEST_CHUNK = 1000
LARGEST_LEAP = 400
LEAP_VIOLATORS = 40


def decomposition(problem: Problem, a: Floats, errors: Floats, size: int) -> Ints:
    """A set of fixed size: the worst violators, from both ends."""
    return np.sort(_worst_first(problem, a, errors)[0][:size])


def chunk(problem: Problem, a: Floats, errors: Floats, extra: int) -> Ints:
    """Every multiplier above zero, and the worst violators among the rest.

    If that would be too many, those at their upper bound stay out unless they are violators.
    """
    kept = a > 0
    if np.count_nonzero(kept) + extra > LARGEST_CHUNK:
        kept = problem.free(a)
    order, violates = _worst_first(problem, a, errors)
    return _joined(order, order[violates & ~kept[order]][:extra], kept[order], LARGEST_CHUNK)


def leap(problem: Problem, a: Floats, errors: Floats) -> Ints:
    """The free multipliers, among which small steps zigzag, and the worst violators."""
    free = problem.free(a)
    order, violates = _worst_first(problem, a, errors)
    added = order[violates & ~free[order]][:LEAP_VIOLATORS]
    return _joined(order, added, free[order], LARGEST_LEAP)


def _joined(order: Ints, added: Ints, kept: np.ndarray, most: int) -> Ints:
    """`added` and as many of the kept as fit, always with the most violating pair."""
    return np.union1d(np.r_[order[:2], added], order[kept][: most - len(added) - 2])


def _worst_first(problem: Problem, a: Floats, errors: Floats) -> tuple[Ints, np.ndarray]:
    """All the multipliers, in pairs from the most violating on, and which of them violate."""
    ups, downs, slopes = [], [], []
    violates = np.zeros(problem.M, dtype=bool)
    for _, i, j, rising, falling in problem.survey(a, errors):
        ups.append(np.argsort(rising, kind="stable"))
        downs.append(np.argsort(-falling, kind="stable"))
        slopes.append(falling[downs[-1]] - rising[ups[-1]])
        violates |= (rising < falling[j]) | (falling > rising[i])
    steepest = np.argsort(-np.concatenate(slopes), kind="stable")
    queue = np.column_stack([np.concatenate(ups), np.concatenate(downs)])[steepest].ravel()
    order = queue[np.sort(np.unique(queue, return_index=True)[1])]
    return order, violates[order]
