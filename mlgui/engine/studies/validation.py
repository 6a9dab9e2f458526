"""Cross-validation: every point is scored once, by the model that was fitted without its fold."""

import math

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.data import prepare
from algorithms.core.errors import InputError
from algorithms.core.metrics import SCORES, Score
from algorithms.core.parameters import Whole
from algorithms.core.wording import count, show
from mlgui.engine.studies.fitting import AnyAlgorithm, Fit, Sample, Tick, fit

FOLDS = Whole(
    "Folds",
    least=2,
    most=100_000,
    help="The points are split into this many parts. Each is scored by a fit to all the others.",
)
USUAL_FOLDS = 5


def percent(share: float) -> str:
    """Rounded as on paper, except that 0% and 100% mean none and all."""
    if share in (0, 1):
        return f"{share:.0%}"
    share += 1e-12  # so that a half goes up
    return f"{share:.1%}" if 0.001 <= share <= 0.999 else f"{share:.3%}"


def score_text(score: Score, value: float) -> str:
    if score.units == "share":
        return percent(value)
    return show(value, 3 if score.units == "target" else 4)


def folds_of(sample: Sample, folds: int) -> Ints:
    """Each point's fold, from 0. Classes are shared out evenly, and the same way every time."""
    if len(sample) < folds:
        remedy = f"Use at most {len(sample)} folds, or add" if len(sample) > 1 else "Add"
        raise InputError(
            f"{folds:,} folds need at least {folds:,} points to train on, not "
            f"{len(sample):,}. {remedy} more points."
        )
    fold = sample.deal(folds)
    if sample.task == "classify":
        strata = sample.strata()
        lonely = [rows[0] for rows in strata if len(rows) == 1]
        for row in lonely:
            if len(strata) - np.count_nonzero(fold[lonely] == fold[row]) < 2:
                raise InputError(
                    f"Class {sample.y[row]} has only one point, so the fit that leaves it out "
                    "would have one class. Add another point to that class."
                )
    return fold


def fold_notes(sample: Sample, folds: int) -> list[str]:
    if sample.task != "classify":
        return []
    rarest = min(sample.strata(), key=len)
    name = sample.y[rarest[0]]
    if len(rarest) == 1:
        return [f"Class {name} has one point, which the fit that leaves it out cannot get right."]
    if len(rarest) < folds < len(sample):
        return [f"Class {name} has only {count(len(rarest), 'point')}, so some folds have none."]
    return []


def score_of(fitted: Fit, sample: Sample) -> Score:
    if sample.task != "cluster":
        return SCORES[sample.task == "regress"]
    offered = fitted.model.scores(prepare("cluster", fitted.model.inputs(sample.X[:1])))
    for score in SCORES:
        if score.name in offered:
            return score
    raise InputError(
        "This algorithm has no score for points that it has not seen, so it cannot be "
        "cross-validated. Judge it by its picture, or choose another."
    )


def measure_each(score: Score, parts: list[tuple[Fit, Sample]]) -> tuple[float, tuple[float, ...]]:
    """The score of all the parts' points together, and of each part. Each has its own fit."""
    with np.errstate(all="ignore"):
        totals = [score.total(fitted.model, part.X, part.y) for fitted, part in parts]
    if not math.isfinite(sum(totals)):
        raise InputError(f"The {score.label} is too large to work out. Try a simpler model.")
    sizes = [len(part) for _, part in parts]
    return score.pooled(sum(totals), sum(sizes)), tuple(map(score.pooled, totals, sizes))


def fit_folds(
    algorithm: AnyAlgorithm, sample: Sample, fold: Ints, tick: Tick | None = None
) -> list[tuple[Fit, Sample]]:
    """For each fold, the fit to the other points, and the fold's own."""
    parts = []
    for k in range(fold.max() + 1):
        try:
            train, test = sample.split(fold == k)
            parts.append((fit(algorithm, train, tick), test))
        except InputError as error:
            raise InputError(f"With fold {k + 1} left out: {error}") from None
    return parts
