"""Whether any line or plane separates two classes. A step limit is no proof; this is."""

import numpy as np

from algorithms.core.arrays import Floats


def separable(features: Floats, t: Floats) -> bool:
    """Whether some w and b give t (wᵀx + b) ≥ 1 for every row, by linear programming."""
    from scipy.optimize import linprog

    centred = features - features.mean(axis=0)
    spread = np.abs(centred).max(axis=0)
    scaled = centred / np.where(spread > 0, spread, 1)
    rows = t[:, None] * np.column_stack([scaled, np.ones(len(t))])
    unknowns = rows.shape[1]

    # Few points decide the matter, so solve for a sample and add those that its answer gets wrong.
    held = np.arange(0, len(t), max(1, len(t) // 200))
    while True:
        answer = linprog(
            np.zeros(unknowns), A_ub=-rows[held], b_ub=-np.ones(len(held)), bounds=(None, None)
        )
        if answer.x is None:
            return False
        margins = rows @ answer.x
        wrong = np.setdiff1d(np.flatnonzero(margins <= 0), held)
        if len(wrong) == 0:
            return bool(margins.min() > 0)
        held = np.r_[held, wrong[np.argsort(margins[wrong])[:200]]]
