"""Cross-validation: every point is scored once, by the model that was fitted without its fold."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.data import prepare
from algorithms.core.errors import InputError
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
    """0% and 100% mean none and all, so nothing else is rounded to them."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{share:.1%}" if 0.001 <= share <= 0.999 else f"{share:.3%}"


@dataclass(frozen=True)
class Score:
    metric: str
    label: str
    better: Literal["higher", "lower"]
    caution: str = ""

    def text(self, value: float) -> str:
        if self.metric in ("accuracy", "slack_fraction"):
            return percent(value)
        return show(value, 3 if self.metric == "rmse" else 4)


SCORES = (
    Score("accuracy", "accuracy", "higher"),
    Score("rmse", "RMSE", "lower"),
    Score("log_likelihood", "log-likelihood", "higher"),
    Score(
        "sse",
        "SSE",
        "lower",
        "More centres lower the SSE even on unseen points, so look for where its fall slows.",
    ),
    Score(
        "slack_fraction",
        "share outside",
        "lower",
        "A wider outline leaves fewer points outside, so look for two scores that agree.",
    ),
)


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
    return next(score for score in SCORES if score.metric in offered)


def measure(score: Score, parts: list[tuple[Fit, Sample]]) -> float:
    """The score over all the parts' points together, each judged by its own part's fit."""
    with np.errstate(all="ignore"):
        total = sum(_total(score, fitted, part) for fitted, part in parts)
    if not math.isfinite(total):
        raise InputError(f"The {score.label} is too large to work out. Try a simpler model.")
    if score.metric in ("sse", "log_likelihood"):
        return total
    mean = total / sum(len(part) for _, part in parts)
    return math.sqrt(mean) if score.metric == "rmse" else mean


def _total(score: Score, fitted: Fit, part: Sample) -> float:
    if score.metric == "log_likelihood":
        own = fitted.model.scores(prepare("cluster", fitted.model.inputs(part.X)))[score.metric]
        # Stretching an axis back to the user's units thins the density by the same factor.
        return own - len(part) * float(np.log(fitted.scaling.deviations).sum())
    predicted = fitted.model.predict(part.X)
    if score.metric == "accuracy":
        return float(np.count_nonzero(predicted == part.y))
    if score.metric == "slack_fraction":
        return float(np.count_nonzero(predicted < 0))
    if score.metric == "rmse":
        return float(np.sum((predicted - part.y) ** 2))
    centres = fitted.scaling.undo(fitted.model.fields()["centres"])
    return float(np.sum((part.X - centres[predicted]) ** 2))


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
