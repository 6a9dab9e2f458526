"""When small steps have stopped paying, so that the solver should leap instead."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.svm.problem import Problem
from algorithms.svm.state import DualState
from algorithms.svm.working_sets import LARGEST_LEAP

PATIENCE = 5000  # the least effort between two reviews of progress
MANY_POINTS = 1000  # on fewer, every pair is kept for the watching
LEAST_PAIRS = 500
PAIRS_EACH = 3  # for each support vector; by then, which points they are is nearly settled


def reviewed(problem: Problem, state: DualState, effort: int) -> DualState:
    """Now and then, calls for a leap if the violation has not halved since the last time.

    `effort` is what has been spent since the last call.
    """
    if state.effort % max(PATIENCE, 3 * problem.M) >= effort:
        return state
    violation = problem.violation(state.a, state.errors)
    return state.but(stalled=violation > state.earlier_violation / 2, earlier_violation=violation)


def only_polishing(problem: Problem, state: DualState) -> bool:
    """Whether a long run of pairs on many points keeps going back to the same multipliers."""
    return (
        problem.N >= MANY_POINTS
        and state.effort >= LEAST_PAIRS
        and state.effort >= PAIRS_EACH * int(np.count_nonzero(state.a > 0))
        and within_a_leap(problem, state.a)
    )


def within_a_leap(problem: Problem, a: Floats) -> bool:
    """With more free multipliers than a leap can hold, small steps are the quicker way."""
    return bool(np.count_nonzero(problem.free(a)) < 0.8 * LARGEST_LEAP)
