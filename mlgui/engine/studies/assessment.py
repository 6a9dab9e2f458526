"""An algorithm's training and cross-validated scores, and which of several is the best."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.marks import Mark
from algorithms.core.metrics import Score
from mlgui.engine.evaluation import balanced_accuracy, confusion_matrix
from mlgui.engine.studies.fitting import AnyAlgorithm, Fit, Sample, Tick, fit, reason_for
from mlgui.engine.studies.validation import fit_folds, measure_each, score_of

K = TypeVar("K", int, str)


@dataclass(frozen=True, eq=False)
class Result:
    """Either both scores, or the reason why there are none."""

    score: Score | None = None
    train: float | None = None
    validation: float | None = None
    error: str = ""
    note: str = ""
    reason: str = ""  # why it was standardised unasked
    marks: tuple[Mark, ...] = ()
    by_fold: tuple[float, ...] = ()  # the validation score of each fold alone
    balanced: float | None = None  # a classifier's cross-validated balanced accuracy


def assess(
    algorithm: AnyAlgorithm,
    sample: Sample,
    fold: Ints,
    whole: Callable[[], Fit] | None = None,
    tick: Tick | None = None,
    balanced: bool = False,
) -> Result:
    """`whole` makes the fit to all the points, if the caller has its own way to."""
    try:
        with np.errstate(all="ignore"):
            fitted = whole() if whole else fit(algorithm, sample, tick)
            score = score_of(fitted, sample)
            parts = fit_folds(algorithm, sample, fold, tick)
            recall = _balanced(parts) if balanced and sample.task == "classify" else None
        train, _ = measure_each(score, [(fitted, sample)])
        validation, by_fold = measure_each(score, parts)
    except Exception as error:  # whatever is wrong with one, the others go on
        return Result(error=reason_for(error))
    note = limit_note([fitted, *(each for each, _ in parts)])
    return Result(
        score, train, validation, note=note, reason=fitted.reason, by_fold=by_fold, balanced=recall
    )


def limit_note(fits: list[Fit]) -> str:
    cut = [each.unfinished for each in fits if each.unfinished]
    return f"{len(cut)} of the {len(fits)} fits reached a limit. {cut[0]}" if cut else ""


def _balanced(parts: list[tuple[Fit, Sample]]) -> float:
    true = [label for _, part in parts for label in part.y.tolist()]
    called = [label for each, part in parts for label in each.model.predict(part.X).tolist()]
    number = {label: k for k, label in enumerate(dict.fromkeys(true + called))}
    rows, columns = (np.array([number[label] for label in labels]) for labels in (true, called))
    return balanced_accuracy(confusion_matrix(rows, columns, len(number)))


def score_in(results: Iterable[Result]) -> Score | None:
    """The one that they were all judged by, if there is one."""
    scores = {result.score.name: result.score for result in results if result.score}
    return next(iter(scores.values())) if len(scores) == 1 else None


def leaders(results: Mapping[K, Result]) -> list[K]:
    """Those that share the best cross-validated score, in order."""
    merits = _merits(results)
    top = max(merits.values(), default=0)
    return sorted(k for k, merit in merits.items() if merit >= top - 1e-12 * abs(top))


def standings(results: Mapping[K, Result]) -> dict[K, float]:
    """Each cross-validated score on a scale from 0 for the worst to 1 for the best.

    One that is far worse than the rest, as an overfitted RMSE can be, does not stretch the scale.
    """
    merits = _merits(results)
    if not merits:
        return {}
    behind, best = max(merits.values()) - np.array(list(merits.values())), leaders(results)
    gaps = behind[[k not in best for k in merits]]
    span = min(gaps.max(), 3 * float(np.quantile(gaps, 0.5, method="lower"))) if len(gaps) else 1
    return dict(zip(merits, (1 - behind / span).clip(0).tolist(), strict=True))


def verdict(key: K, best: list[K]) -> str:
    return "" if key not in best else "best" if len(best) == 1 else "tied best"


def _merits(results: Mapping[K, Result]) -> dict[K, float]:
    """Higher is better. Scores of different kinds cannot be ranked."""
    if (score := score_in(results.values())) is None:
        return {}
    sign = 1 if score.better == "higher" else -1
    return {k: sign * r.validation for k, r in results.items() if r.validation is not None}
