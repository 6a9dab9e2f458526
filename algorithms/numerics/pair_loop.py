"""Many SMO steps in a row, for a caller who does not look at each.

These are the textbook's second-order pairs, to the last bit. The time goes on calls more than on
arithmetic, so whatever a step leaves nearly as it was is updated and not worked out again.
"""

from math import inf

import numpy as np
from numpy import divide, maximum, multiply, square, subtract

from algorithms.core.arrays import Floats
from algorithms.numerics.dual import Dual
from algorithms.numerics.pair_step import FLAT, SNAP, snapped
from algorithms.textbook import smo


def take_pairs(
    problem: Dual, a: Floats, errors: Floats, most: int, tolerance: float
) -> tuple[Floats, Floats, list[tuple[int, int]]]:
    """The multipliers, errors and pairs after `most` steps, or once KKT holds to the tolerance.

    It stops short of a pair that coincides. The problem must have one equality constraint.
    """
    multipliers, C = a.copy(), problem.bound
    row, curvatures = (
        problem.kernel_cache.row if problem.M == problem.N else problem.row,
        problem.curvatures,
    )
    rising, falling = smo.candidates(a, problem.signs, errors, C)
    work, zeros, number = np.empty(problem.M), np.zeros(problem.M), np.empty(())
    # A memory view is the quickest way to a single number.
    arrays = multipliers, problem.signs, problem.diagonal, rising, falling, work
    own, t, k, up, down, gains = (array.data.cast("B").cast("d") for array in arrays)
    pairs = []
    for _ in range(most):
        i = int(rising.argmin())
        number[()] = E_i = up[i]
        maximum(subtract(falling, number, work), zeros, out=work)
        j = int(divide(square(work, work), curvatures(i), work).argmax())
        k_i, slope, both = row(i), down[j] - E_i, k[i] + k[j]
        eta = both - 2 * k_i.item(j)
        if gains[j] < 1e-300 or eta <= FLAT * both:
            break
        if slope <= tolerance and falling.max() - E_i <= tolerance:
            break

        a_i, a_j, t_i, t_j = own[i], own[j], t[i], t[j]
        delta = min(slope / eta, C - a_i if t_i > 0 else a_i, a_j if t_j > 0 else C - a_j)
        number[()] = delta
        multiply(subtract(k_i, row(j), work), number, work)
        rising += work
        falling += work

        new_i, new_j = a_i + t_i * delta, a_j - t_j * delta
        near = SNAP * (a_i + a_j + delta)
        if near < new_i < C - near and near < new_j < C - near:  # both are free
            down[i], up[j] = up[i], down[j]
        else:
            new_i, new_j = snapped((a_i, a_j), (new_i, new_j), delta, C)
            for v, a_v, E_v in ((i, new_i, up[i]), (j, new_j, down[j])):
                can_rise, can_fall = (a_v < C, a_v > 0) if t[v] > 0 else (a_v > 0, a_v < C)
                up[v], down[v] = E_v if can_rise else inf, E_v if can_fall else -inf
        own[i], own[j] = new_i, new_j
        pairs.append((i, j))
    return multipliers, np.where(rising < inf, rising, falling), pairs
