"""How the classifier on screen does on its training points and, apart, on the held-out ones."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.metrics import VALIDATION
from algorithms.core.views import Matrices, Matrix
from algorithms.core.wording import count
from mlgui.engine.evaluation import Counts, Ranking
from mlgui.engine.threshold import DecisionRule


@dataclass(frozen=True, eq=False)
class JudgedPoints:
    name: str  # "training", "held out" or "validation"
    confusion: Ints
    counts: Counts
    ranking: Ranking


@dataclass(frozen=True, eq=False)
class Judgement:
    classes: tuple[str, ...]  # the model's, then any that only held-out points have
    known: int  # how many of them the model has
    rule: DecisionRule
    parts: tuple[JudgedPoints, ...]  # the training points first

    @property
    def positive(self) -> str:
        return self.classes[self.rule.positive]

    @property
    def negative(self) -> str:
        return self.classes[1 - self.rule.positive] if len(self.classes) == 2 else "the rest"

    @property
    def score_name(self) -> str:
        if self.rule.probabilistic:
            return "probability"
        return "score" if self.known > 2 else "y(x)" if self.rule.positive else "−y(x)"

    def matrices(self, every_class: bool = True) -> Matrices:
        """Or else only the positive class and the rest."""
        every_class = every_class or len(self.classes) == 2
        names = self.classes if every_class else (self.negative, self.positive)

        def matrix(part: JudgedPoints) -> Matrix:
            tp, fp, fn, tn = part.counts
            values = part.confusion if every_class else np.array([[tn, fp], [fn, tp]])
            return Matrix(values.astype(float), names, names, "true", "predicted")

        titles = [f"{part.name}, {count(part.confusion.sum(), 'point')}" for part in self.parts]
        return Matrices(
            dict(zip(titles, map(matrix, self.parts), strict=True)),
            caption="Each row counts the points of one true class by what the model calls them.",
        )


def readings(judgement: Judgement | None) -> dict[str, float | str | None]:
    """By the names that lessons use. All are there, with None for any that has no value."""
    names = "precision", "recall", "false_positives", "false_negatives", "area"
    parts, threshold = (judgement.parts, judgement.rule.threshold) if judgement else ((), None)
    found: dict[str, float | str | None] = {"threshold": "own" if threshold is None else threshold}
    for k, prefix in enumerate(("", VALIDATION)):
        found |= dict.fromkeys(prefix + name for name in names)
        for part in parts[k : k + 1]:
            own = part.counts
            values = own.precision.value, own.recall.value, own.fp, own.fn, part.ranking.area()
            found |= {prefix + name: value for name, value in zip(names, values, strict=True)}
    return found
