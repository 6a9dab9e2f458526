"""Which multipliers chunking, decomposition and an active-set step solve for together."""

import numpy as np

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.numerics.dual import Dual

LARGEST_CHUNK = 1000
LARGEST_ACTIVE_SET = 400
BOUND_MEMBERS = 40  # multipliers on a wall that an active-set step takes along


def decomposition(problem: Dual, a: Floats, errors: Floats, size: int) -> Ints:
    """A set of fixed size: the worst violators, from both ends."""
    return np.sort(_worst_first(problem, a, errors)[0][:size])


def chunk(problem: Dual, a: Floats, errors: Floats, extra: int) -> Ints:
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


def active_set(problem: Dual, a: Floats, errors: Floats) -> Ints:
    """The free multipliers, among which small steps zigzag, and those likeliest to join them."""
    kkt_status, members = problem.kkt_status(a, errors), problem.free(a)
    if np.count_nonzero(members) > (room := LARGEST_ACTIVE_SET - BOUND_MEMBERS - 2):
        members = _highest(np.where(members, kkt_status.violations, -np.inf), room)
    pull = np.where(a > 0, kkt_status.clearance, -kkt_status.clearance)  # positive for a violator
    members |= _highest(np.where(problem.free(a), -np.inf, pull), BOUND_MEMBERS)
    worst = problem.worst(a, errors)
    members[[worst.i, worst.j]] = True
    return np.flatnonzero(members)


def _highest(scores: Floats, count: int) -> Bools:
    chosen = np.zeros(len(scores), dtype=bool)
    chosen[np.argpartition(-scores, min(count, len(scores) - 1))[:count]] = True
    return chosen


def _worst_first(problem: Dual, a: Floats, errors: Floats) -> tuple[Ints, Bools]:
    """All the multipliers, in pairs from the most violating on, and which of them violate."""
    ups, downs, slopes = [], [], []
    violates = np.zeros(problem.M, dtype=bool)
    for pair in problem.violating_pairs(a, errors):
        rising, falling = pair.rising, pair.falling
        ups.append(np.argsort(rising, kind="stable"))
        downs.append(np.argsort(-falling, kind="stable"))
        slopes.append(falling[downs[-1]] - rising[ups[-1]])
        violates |= (rising < falling[pair.j]) | (falling > rising[pair.i])
    steepest = np.argsort(-np.concatenate(slopes), kind="stable")
    queue = np.column_stack([np.concatenate(ups), np.concatenate(downs)])[steepest].ravel()
    order = queue[np.sort(np.unique(queue, return_index=True)[1])]
    return order, violates[order]
