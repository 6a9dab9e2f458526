"""A learning curve: cross-validation with each fit given only some of its training points."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Ints
from mlgui.document.experiment import Setup
from mlgui.engine.studies.assessment import Result, limit_note
from mlgui.engine.studies.fitting import Sample, fit, reason_for
from mlgui.engine.studies.validation import measure_each, score_of

SIZES = 8


def training_sizes(sample: Sample, fold: Ints) -> list[int]:
    """Up to all that a fit can have. They are closer at first, where the curve bends most."""
    most = len(sample) - int(np.bincount(fold).min())
    least = min(max(2 * len(sample.strata()), 3, most // 25), most)
    return sorted(set(np.rint(np.linspace(least**0.5, most**0.5, SIZES) ** 2).astype(int).tolist()))


def first_rows(sample: Sample, rows: Ints, size: int, seed: int) -> Ints:
    """`size` of these rows: one of each class, then the classes in proportion.

    With the same seed, a larger size keeps the rows of a smaller one.
    """
    random, turn = np.random.default_rng(seed), np.empty(len(rows))
    for members in sample.rows(rows).strata():
        turn[random.permutation(members)] = np.arange(len(members)) / len(members)
    return np.sort(rows[np.argsort(turn, kind="stable")[:size]])


def assess_size(setup: Setup, sample: Sample, fold: Ints, size: int) -> Result:
    """A score that is a sum is given for each point, so that the two curves can be compared."""
    algorithm, trained, scored = setup.learner(), [], []
    try:
        for k in range(fold.max() + 1):
            rows = first_rows(sample, np.flatnonzero(fold != k), size, seed=k)
            rows = np.r_[rows, np.flatnonzero(fold == k)]
            train, test = sample.rows(rows).split(fold[rows] == k)
            with np.errstate(all="ignore"):
                fitted = fit(algorithm, train)
            trained.append((fitted, train))
            scored.append((fitted, test))
        score = score_of(fitted, train)
        if not score.per_point:
            score = replace(score, per_point=True, label=f"{score.label} per point")
        training, (validation, by_fold) = (
            measure_each(score, trained)[0],
            measure_each(score, scored),
        )
    except Exception as error:  # a few points may be too few, and more be enough
        return Result(error=reason_for(error))
    note = limit_note([fitted for fitted, _ in trained])
    return Result(score, training, validation, note=note, by_fold=by_fold)
