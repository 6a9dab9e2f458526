"""Several algorithms on the same folds: the table that the command and the window share."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.wording import count, show
from mlgui.document.experiment import Setup
from mlgui.engine.studies.assessment import Result, assess, leaders, score_in
from mlgui.engine.studies.fitting import Sample, Tick
from mlgui.engine.studies.validation import fold_notes, percent

K = TypeVar("K", int, str)


def assess_setup(setup: Setup, sample: Sample, fold: Ints, tick: Tick | None = None) -> Result:
    return assess(setup.learner(), sample, fold, tick=tick, balanced=True)


def baseline(sample: Sample, fold: Ints) -> str:
    """What is scored, on the same folds, by a model that ignores the inputs."""
    if sample.task == "cluster":
        return ""
    if sample.task == "regress":
        t, sizes = sample.y - sample.y[0], np.bincount(fold)
        means = (t.sum() - np.bincount(fold, t)) / (len(t) - sizes)
        rmse = float(np.hypot.reduce(t - means[fold]) / np.sqrt(len(t)))
        return f"Always predicting the mean has RMSE {show(rmse)}."
    strata = sample.strata()
    inside = np.array([np.bincount(fold[rows], minlength=fold.max() + 1) for rows in strata])
    commonest = (inside.sum(axis=1, keepdims=True) - inside).argmax(axis=0)  # outside each fold
    right = inside[commonest, np.arange(inside.shape[1])].sum() / len(sample)
    return f"Always predicting the commonest class has accuracy {percent(right)}."


def comparison_notes(
    sample: Sample, fold: Ints, results: Mapping[K, Result], names: Mapping[K, str]
) -> list[str]:
    score, scored = score_in(results.values()), [r for r in results.values() if r.score]
    notes = [_closeness(results, names), baseline(sample, fold)]
    if score is None and scored:
        notes.append("These are scored in different ways, so none can be called the best.")
    notes += [*fold_notes(sample, int(fold.max()) + 1), score.caution if score else ""]
    return list(filter(None, notes))


def _closeness(results: Mapping[K, Result], names: Mapping[K, str]) -> str:
    """Whether the folds agree on the winner, which says more than the size of its lead."""
    best = leaders(results)
    if len(best) > 1:
        return f"{count(len(best), 'algorithm')} share the best score."
    second = leaders({k: result for k, result in results.items() if k not in best})
    if not best or not second:
        return ""
    first, other = results[best[0]], results[second[0]]
    sign = 1 if first.score and first.score.better == "higher" else -1
    leads = sign * np.subtract(first.by_fold, other.by_fold)
    level = np.abs(leads) <= 1e-12 * np.abs(first.by_fold)
    ahead, behind = np.sum((leads > 0) & ~level), np.sum((leads < 0) & ~level)
    return (
        f"{names[best[0]]} beats {names[second[0]]} in {ahead} of {len(leads)} folds, and loses "
        f"in {behind or 'none'}."
    )
