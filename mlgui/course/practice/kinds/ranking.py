"""Precision, recall and the area under the ROC curve, from a few outputs."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import num
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Kind, Part, Question


def scores(chance: Random) -> Question | None:
    t = parts.both_labels(chance, 7)
    y = np.array(sorted(chance.sample((-4.0, -3, -2, -1, 1, 2, 3, 4, 5), 7)))
    TP, FP, FN = (float(np.sum(count)) for count in (t[y > 0] > 0, t[y > 0] < 0, t[y < 0] > 0))
    ordered, pairs = float(np.sum(y[t > 0, None] > y[t < 0])), float(np.sum(t > 0) * np.sum(t < 0))
    if not (TP and FP + FN) or FP == FN or ordered <= pairs / 2:
        return None
    precision, recall = TP / (TP + FP), TP / (TP + FN)
    return Question(
        "A classifier calls a point positive when y > 0. Count its true positives, false positives "
        "and false negatives. Find its precision and recall, and the area under its ROC curve.",
        table={"y": y, "t": t},
        parts=(
            Part("TP, FP, FN", (TP, FP, FN)),
            Part(
                "precision",
                precision,
                slips={"That is the recall.": recall},
                follows=lambda own: own[0] / (own[0] + own[1]),
            ),
            Part(
                "recall",
                recall,
                slips={"That is the precision.": precision},
                follows=lambda own, _: own[0] / (own[0] + own[2]),
            ),
            Part("area", ordered / pairs),
        ),
        solution=(
            worked(r"\text{precision}", r"\frac{TP}{TP + FP}", TP / (num(TP) + FP), precision),
            worked(r"\text{recall}", r"\frac{TP}{TP + FN}", TP / (num(TP) + FN), recall),
            "The area is the share of pairs, of a positive and a negative point, in which the "
            "positive one has the larger y.",
            worked(r"\text{area}", "", num(ordered) / pairs, ordered / pairs),
        ),
    )


KINDS = (Kind("precision-recall", "Precision, recall and ROC", "evaluation", scores),)
