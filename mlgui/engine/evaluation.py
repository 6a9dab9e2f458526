"""The mathematics of judging a classifier: counts, ROC, precision and recall, calibration."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from algorithms.core.arrays import Bools, Floats, Ints


def confusion_matrix(true: Ints, called: Ints, K: int) -> Ints:
    """A row for each true class, and a column for each predicted one."""
    return np.bincount(true * K + called, minlength=K * K).reshape(K, K)


class Ratio(NamedTuple):
    """Kept as its two counts, so that it can be checked by hand."""

    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / self.whole if self.whole else math.nan


class Counts(NamedTuple):
    """One class against all the others."""

    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, confusion: Ints, positive: int) -> Self:
        tp = int(confusion[positive, positive])
        fp, fn = int(confusion[:, positive].sum()) - tp, int(confusion[positive].sum()) - tp
        return cls(tp, fp, fn, int(confusion.sum()) - tp - fp - fn)

    @property
    def precision(self) -> Ratio:
        return Ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Ratio:
        return Ratio(self.tp, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> Ratio:
        return Ratio(self.fp, self.fp + self.tn)

    @property
    def f1(self) -> Ratio:
        """The harmonic mean of precision and recall."""
        return Ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def accuracy(confusion: Ints) -> Ratio:
    return Ratio(int(confusion.trace()), int(confusion.sum()))


def balanced_accuracy(confusion: Ints) -> float:
    """The mean recall of the classes that have any points."""
    sizes = confusion.sum(axis=1)
    return float(np.mean(confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Points in order of falling score. Those that tie cross any threshold together."""

    scores: Floats  # n, all different
    positives: Ints  # n: how many positive points have each score
    negatives: Ints  # n

    @classmethod
    def of(cls, scores: Floats, is_positive: Bools) -> Self:
        distinct, place = np.unique(-scores, return_inverse=True)
        positives = np.bincount(place[is_positive], minlength=len(distinct))
        return cls(0.0 - distinct, positives, np.bincount(place) - positives)

    @property
    def has_both(self) -> bool:
        return bool(self.positives.any() and self.negatives.any())

    @property
    def prevalence(self) -> float:
        return float(self.positives.sum() / (self.positives + self.negatives).sum())

    def roc(self) -> Floats:
        """(false positive rate, recall) with the top 0, 1, …, n scores called positive."""
        fp, tp = np.r_[0, self.negatives.cumsum()], np.r_[0, self.positives.cumsum()]
        return np.column_stack([fp / fp[-1], tp / tp[-1]])

    def area(self) -> float:
        """The chance that a positive outscores a negative, with a tie counting half."""
        if not self.has_both:
            return math.nan
        x, y = self.roc().T
        return float(np.diff(x) @ (y[1:] + y[:-1]) / 2)

    def precision_recall(self) -> Floats:
        """(recall, precision) with the top 1, …, n scores called positive."""
        fp, tp = self.negatives.cumsum(), self.positives.cumsum()
        return np.column_stack([tp / tp[-1], tp / (tp + fp)])

    def average_precision(self) -> float:
        """The mean, over the positives, of the precision at which each is found."""
        if not self.positives.any():
            return math.nan
        return float(np.average(self.precision_recall()[:, 1], weights=self.positives))

    def calibration(self, bins: int) -> tuple[Floats, Floats]:
        """For each bin in use: (mean probability, share positive), and how many points it has."""
        which = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], self.scores)
        points = self.positives + self.negatives
        sizes, claimed, found = (
            np.bincount(which, weights)
            for weights in (points, points * self.scores, self.positives)
        )
        used = sizes > 0
        return np.column_stack([claimed, found])[used] / sizes[used, None], sizes[used].astype(
            float
        )

    def brier_score(self) -> float:
        """The mean squared difference between the probability and the outcome, 0 or 1."""
        total = self.positives @ (1 - self.scores) ** 2 + self.negatives @ self.scores**2
        return float(total / (self.positives + self.negatives).sum())

    def reaching(self, threshold: float) -> int:
        """How many of the scores are at least this."""
        return int(np.count_nonzero(self.scores >= threshold))

    def threshold_for(self, top: int) -> float:
        """A short decimal that just the `top` scores reach."""
        step = float(np.ptp(self.scores) or np.abs(self.scores).max() or 1.0) / 10
        high, low = np.r_[self.scores[0] + step, self.scores, self.scores[-1] - step][top : top + 2]
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next((value for value in rounded if low < value < high), float(high))
