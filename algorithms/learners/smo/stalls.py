"""When small steps have stalled, so that only an active-set step can finish the run."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.learners.smo import pairs
from algorithms.learners.smo.state import DualState
from algorithms.learners.smo.working_sets import LARGEST_ACTIVE_SET
from algorithms.numerics.dual import Dual
from algorithms.numerics.pair_step import plan_step
from algorithms.numerics.shrinking import LARGE

PATIENCE = 5000  # the least effort between two reviews of progress
# The violation and the best pair's gain jump about from step to step. With looser limits than
# these, a run that is about to finish is often taken for a zigzag.
UNMOVED = 0.002  # the share by which the violation has fallen
ENDLESS = 1_000_000  # pairs


def routine(problem: Dual, state: DualState) -> int:
    """Pairs between two checks of every multiplier, which cost more than a pair."""
    return longest_routine(problem) if state.shrunk else min(max(problem.M // 2, 32), 256)


def longest_routine(problem: Dual) -> int:
    """A multiple of every other, so that progress can be reviewed at the end of it."""
    return 1024 if problem.M >= LARGE else max(problem.M // 2, 32)


def reviewed(problem: Dual, state: DualState, effort: int) -> DualState:
    """Now and then, judges whether the run has stalled. `effort` has been spent since last time.

    A run that is merely long is left to its pairs. One has stalled if its violation has not moved,
    or has not halved while its best pair is far too small to close the duality gap.
    """
    if state.effort % max(PATIENCE, 3 * problem.M) >= effort:
        return state
    a, errors, earlier = state.a, state.errors, state.earlier_violation
    violation = problem.violation(a, errors)
    best = plan_step(problem, a, errors, *pairs.second_order(problem, state))
    crawling = violation > earlier / 2 and problem.gap(a, errors) > ENDLESS * best.gain
    stalled = crawling or 0 <= earlier - violation < UNMOVED * earlier
    return state.replace(stalled=bool(stalled), earlier_violation=violation)


def fits_an_active_set(problem: Dual, a: Floats) -> bool:
    """With more free multipliers than it can hold, small steps are the quicker way."""
    return bool(np.count_nonzero(problem.free(a)) < 0.8 * LARGEST_ACTIVE_SET)
