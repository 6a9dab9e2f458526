"""A small dual's optimum to the last digit, from the KKT equations of its support vectors.

Each free multiplier's point lies on the margin, and each group's weights have their total. Those
equations are linear in the free weights c and in each group's level, which is −b.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.numerics.conjugate_gradients import Subproblem
from algorithms.numerics.dual import Dual

Numbers = NDArray[Any]  # floats or fractions
NEGLIGIBLE = 1e-9  # beside the largest of its kind


def equations(
    K: Numbers, targets: Numbers, totals: Any, group: Ints, c: Numbers, free: Bools
) -> tuple[Numbers, Numbers]:
    """The matrix and the right side. The unknowns are the free c, then their groups' levels."""
    groups = np.unique(group[free])
    G, fixed = (groups[:, None] == group).astype(int), np.where(free, 0, c)
    corner = np.zeros((len(groups), len(groups)), dtype=int)
    matrix = np.block([[K[free][:, free], -G[:, free].T], [G[:, free], corner]])
    return matrix, np.concatenate(
        [(targets - K @ fixed)[free], np.array(totals)[groups] - G @ fixed]
    )


def optimum(problem: Dual, a: Floats, errors: Floats) -> Floats | None:
    """From multipliers that are nearly there. Nothing, if rounding leaves it in doubt."""
    whole = Subproblem(problem, a, errors, np.arange(problem.M))
    a = _at_walls(problem, whole.solve(0.0))
    # Where many answers are as good, the one with the fewest support vectors is taken.
    while len(ways := _idle_directions(problem, whole.K, problem.free(a))):
        change = problem.signs * ways[0]
        change = change if change.min() < 0 else -change
        moving = np.abs(change) > NEGLIGIBLE
        room = np.where(change > 0, problem.bound - a, a)[moving] / np.abs(change[moving])
        a = _at_walls(problem, a + room.min() * change)
    free, c = problem.free(a), problem.signs * a
    if free.any():
        system = equations(whole.K, problem.targets, problem.totals, problem.group, c, free)
        a[free] = problem.signs[free] * np.linalg.lstsq(*system, rcond=0)[0][: free.sum()]
    sums = np.array([problem.signs[member] @ a[member] for member in problem.members])
    feasible = (
        problem.free(a)[free].all() and np.abs(sums - problem.totals).max() <= 1e-12 * a.sum()
    )
    return a if feasible and holds(problem, a, problem.errors(a)) else None


def holds(problem: Dual, a: Floats, errors: Floats) -> bool:
    """Whether the KKT conditions hold as well as rounding lets them."""
    return problem.violation(a, errors) <= 16 * problem.noise(a)


def is_unique(problem: Dual, a: Floats, errors: Floats) -> bool:
    """Whether no other multipliers give the same machine. `a` is an optimum."""
    from_margin = np.abs(problem.kkt_status(a, errors).clearance)
    K = problem.kernel_cache.block(np.arange(problem.M) % problem.N)
    ways = _idle_directions(problem, K, from_margin <= 1000 * problem.noise(a))
    if not len(ways):
        return True
    from scipy.optimize import linprog

    # The box must leave room in some such direction: away from the wall, for any that is at one.
    walls = np.where(a == 0, 1.0, np.where(a == problem.bound, -1.0, 0.0))
    away = (ways * problem.signs * walls).T
    probe = np.array([problem.weights(problem.signs * way) for way in ways]) @ np.sqrt(
        np.arange(2, problem.N + 2)
    )
    gains = (linprog(s * probe, -away, np.zeros(problem.M), bounds=(-1, 1)).fun for s in (1, -1))
    return all((gain or 0) > -1e-6 for gain in gains)


def _idle_directions(problem: Dual, K: Floats, among: Bools) -> Floats:
    """Rows of changes in these weights that alter neither the machine nor any group's total."""
    if not among.any():
        return np.empty((0, problem.M))
    rows = np.vstack([K[among] / (np.abs(K[among]).max() or 1), *problem.members])[:, among]
    _, sizes, vectors = np.linalg.svd(rows)
    ways = np.zeros((np.count_nonzero(sizes < 1e-13 * sizes[0]), problem.M))
    ways[:, among] = vectors[len(vectors) - len(ways) :]
    return ways


def _at_walls(problem: Dual, a: Floats) -> Floats:
    near = NEGLIGIBLE * a.max()
    return np.where(a <= near, 0.0, np.where(a >= problem.bound - near, problem.bound, a))
