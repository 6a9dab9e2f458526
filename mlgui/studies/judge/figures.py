"""A judgement's figures as rows of a table, each with the counts that it came from."""

import math
from collections.abc import Callable

from algorithms.core.wording import show
from mlgui.document.judging import CALIBRATION, PRECISION_RECALL
from mlgui.engine.evaluation import Counts, Ratio, accuracy, balanced_accuracy
from mlgui.engine.judgement import JudgedPoints, Judgement
from mlgui.studies.judge.table import Row

Table = tuple[list[str], list[Row]]


def share(value: float) -> str:
    """0 and 1 mean none and all, so nothing else is rounded to them."""
    if math.isnan(value) or value in (0, 1):
        return show(value)
    return f"{value:.3f}" if 0.001 <= value <= 0.999 else f"{value:.5f}"


def worked(ratio: Ratio) -> str:
    return f"{ratio.part}/{ratio.whole} = {share(ratio.value)}" if ratio.whole else "0/0, undefined"


def for_one_class(judged: Judgement, view: str) -> Table:
    def row(name: str, help: str, figure: Callable[[JudgedPoints], str]) -> Row:
        return Row([name, *map(figure, judged.parts)], help)

    name = judged.positive
    rows = [
        row(
            "precision",
            f"Of the points called {name}, the share that are: TP / (TP + FP).",
            lambda part: worked(part.counts.precision),
        ),
        row(
            "recall",
            f"Of the points that are {name}, the share found: TP / (TP + FN). It is also called "
            "the true positive rate, or sensitivity.",
            lambda part: worked(part.counts.recall),
        ),
        row(
            "false positive rate",
            f"Of the other points, the share called {name}: FP / (FP + TN), or 1 − specificity.",
            lambda part: worked(part.counts.false_positive_rate),
        ),
        row(
            "F₁",
            "The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN).",
            lambda part: worked(part.counts.f1),
        ),
        row(
            "accuracy",
            "The share of all points that are given their own class.",
            lambda part: worked(accuracy(part.confusion)),
        ),
    ]
    if view == PRECISION_RECALL:
        help = "The area under the precision–recall steps. No threshold changes it."
        rows.append(row("average precision", help, lambda p: share(p.ranking.average_precision())))
    elif view == CALIBRATION and judged.rule.probabilistic:
        help = f"The mean of (p − t)², with t = 1 for {name} and 0 otherwise. Lower is better."
        rows.append(row("Brier score", help, lambda part: show(part.ranking.brier_score())))
    else:
        help = f"The chance that a random {name} outscores a random other. No threshold changes it."
        rows.append(row("area under ROC", help, lambda part: share(part.ranking.area())))
    return ["", *(part.name for part in judged.parts)], rows


def for_each_class(judged: Judgement) -> Table:
    rows = []
    for part in judged.parts:
        rows.append(Row([part.name, "", "", "", f"{part.confusion.sum():,}"], bold=True))
        for k, name in enumerate(judged.classes):
            counts = Counts.of(part.confusion, k)
            ratios = counts.precision, counts.recall, counts.f1
            help = "{}: precision {}; recall {}; F₁ {}.".format(name, *map(worked, ratios))
            figures = [share(ratio.value) for ratio in ratios]
            rows.append(Row([name, *figures, f"{counts.recall.whole:,}"], help))
        mean = share(balanced_accuracy(part.confusion))
        help = "The mean of the recalls, in which a rare class counts as much as a common one."
        rows.append(Row(["balanced accuracy", "", mean, "", ""], help))
    return ["", "precision", "recall", "F₁", "points"], rows
