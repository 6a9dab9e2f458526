"""Which multipliers chunking and decomposition solve for together."""

import numpy as np

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.svm.problem import Problem

LARGEST_CHUNK = 1000
LARGEST_LEAP = 400
LEAP_GUESTS = 40  # multipliers on a wall that a leap takes along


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
    added = order[violates & ~kept[order]][:extra]
    staying = order[kept[order]][: LARGEST_CHUNK - len(added) - 2]
    return np.union1d(np.r_[order[:2], added], staying)  # always with the most violating pair


def leap(problem: Problem, a: Floats, errors: Floats) -> Ints:
    """The free multipliers, among which small steps zigzag, and those likeliest to join them."""
    standing, members = problem.standing(a, errors), problem.free(a)
    if np.count_nonzero(members) > (room := LARGEST_LEAP - LEAP_GUESTS - 2):
        members = _highest(np.where(members, standing.breach, -np.inf), room)
    pull = np.where(a > 0, standing.clearance, -standing.clearance)  # positive for a violator
    members |= _highest(np.where(problem.free(a), -np.inf, pull), LEAP_GUESTS)
    worst = problem.worst(a, errors)
    members[[worst.i, worst.j]] = True
    return np.flatnonzero(members)


def _highest(scores: Floats, count: int) -> Bools:
    chosen = np.zeros(len(scores), dtype=bool)
    chosen[np.argpartition(-scores, min(count, len(scores) - 1))[:count]] = True
    return chosen


def _worst_first(problem: Problem, a: Floats, errors: Floats) -> tuple[Ints, Bools]:
    """All the multipliers, in pairs from the most violating on, and which of them violate."""
    ups, downs, slopes = [], [], []
    violates = np.zeros(problem.M, dtype=bool)
    for extremes in problem.survey(a, errors):
        rising, falling = extremes.rising, extremes.falling
        ups.append(np.argsort(rising, kind="stable"))
        downs.append(np.argsort(-falling, kind="stable"))
        slopes.append(falling[downs[-1]] - rising[ups[-1]])
        violates |= (rising < falling[extremes.j]) | (falling > rising[extremes.i])
    steepest = np.argsort(-np.concatenate(slopes), kind="stable")
    queue = np.column_stack([np.concatenate(ups), np.concatenate(downs)])[steepest].ravel()
    order = queue[np.sort(np.unique(queue, return_index=True)[1])]
    return order, violates[order]
