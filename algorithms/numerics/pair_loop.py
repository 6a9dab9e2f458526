"""Many SMO steps in a row, for a caller who does not look at each.

These are the second-order pairs that single steps take, to the last bit. The time goes on calls
more than on arithmetic, so whatever a step leaves nearly as it was is updated, not worked out anew.
"""

from collections.abc import Callable, MutableSequence
from functools import lru_cache
from math import inf
from typing import cast

import numpy as np
from numpy import add, divide, multiply, subtract

from algorithms.core.arrays import Floats, Ints
from algorithms.numerics.dual import KEPT_NUMBERS, Dual
from algorithms.numerics.pair_step import FLAT, SNAP, snapped
from algorithms.textbook import smo

FAINT = 1e-200  # a gentler slope may underflow
Row = Callable[[int], Floats]


def take_pairs(
    problem: Dual, a: Floats, errors: Floats, most: int, tolerance: float, kept: Ints | None
) -> tuple[Floats, Floats, int, tuple[int, int]]:
    """The multipliers, the errors, the count of steps and the last pair.

    It ends after `most` steps, once KKT holds to the tolerance, or short of a pair that coincides.
    Given `kept`, only those multipliers are looked at, and the other errors are left as they were.
    The problem must have one equality constraint.
    """
    among = slice(None) if kept is None else kept
    a, errors, C, gentle = a.copy(), errors.copy(), problem.bound, max(tolerance, FAINT)
    multipliers, signs, diagonal = a[among], problem.signs[among], problem.diagonal[among]
    row, distances = _rows(problem, kept)
    rising, falling = smo.candidates(multipliers, signs, errors[among], C)
    work, number = np.empty(len(signs)), np.empty(())
    # A memory view is the quickest way to a single number, and numpy is slow to take a float.
    arrays = multipliers, signs, diagonal, rising, falling, number.reshape(1)
    own, t, k, up, down, held = (cast("MutableSequence[float]", x.data) for x in arrays)
    taken, last = 0, (0, 0)
    while taken < most:
        i = int(rising.argmin())
        held[0] = E_i = up[i]
        j = int(divide(subtract(falling, number, work), distances(i), work).argmax())
        k_i, E_j, both = row(i), down[j], k[i] + k[j]
        slope, eta = E_j - E_i, both - 2.0 * k_i.item(j)
        if eta <= FLAT * both:
            break
        if slope <= gentle and (slope < FAINT or down[int(falling.argmax())] - E_i <= tolerance):
            break

        a_i, a_j, t_i, t_j = own[i], own[j], t[i], t[j]
        delta = slope / eta
        new_i, new_j = a_i + t_i * delta, a_j - t_j * delta
        near = SNAP * (a_i + a_j + delta)
        if near < new_i < C - near and near < new_j < C - near:  # both end up free
            down[i], up[j] = E_i, E_j
        else:
            delta = min(delta, C - a_i if t_i > 0 else a_i, a_j if t_j > 0 else C - a_j)
            new_i, new_j = snapped((a_i, a_j), (a_i + t_i * delta, a_j - t_j * delta), delta, C)
            top_i, foot_i = (C, 0.0) if t_i > 0 else (0.0, C)  # where a t is highest and lowest
            top_j, foot_j = (C, 0.0) if t_j > 0 else (0.0, C)
            up[i], down[i] = inf if new_i == top_i else E_i, -inf if new_i == foot_i else E_i
            up[j], down[j] = inf if new_j == top_j else E_j, -inf if new_j == foot_j else E_j
        own[i], own[j], held[0] = new_i, new_j, delta
        multiply(subtract(k_i, row(j), work), number, work)
        add(rising, work, rising)
        add(falling, work, falling)
        taken, last = taken + 1, (i, j)

    a[among], errors[among] = multipliers, np.where(rising < inf, rising, falling)
    return a, errors, taken, last if kept is None else (kept.item(last[0]), kept.item(last[1]))


def _rows(problem: Dual, kept: Ints | None) -> tuple[Row, Row]:
    """k and √η between one multiplier and each of the others, by their places in `kept`."""
    whole = problem.kernel_cache.row if problem.M == problem.N else problem.row
    if kept is None:
        return whole, problem.distances
    diagonal, remembered = problem.diagonal[kept], lru_cache(KEPT_NUMBERS // len(kept))
    row = remembered(lambda v: whole(kept.item(v))[kept])
    return row, remembered(lambda v: np.sqrt(problem.curvatures(diagonal, v, row(v))))
