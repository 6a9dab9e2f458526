"""Judges the classifier of one step."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.core.model import Classifier
from algorithms.core.presenter import InsideViews
from algorithms.core.views import Column, Matrices
from mlgui.document.judging import Judging
from mlgui.engine.canvas_marks import Context, inputs, outputs
from mlgui.engine.evaluation import Counts, Ranking, confusion_matrix
from mlgui.engine.judgement import JudgedPoints, Judgement
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.threshold import DecisionRule


def judge(
    ctx: Context, prepared: PreparedRun, judging: Judging | None, held_out: str
) -> Judgement | None:
    """`held_out` is what those points may be called."""
    if (rule := DecisionRule.of(ctx, judging)) is None:
        return None
    X, y, N = inputs(ctx), outputs(ctx), ctx.data.N
    scores, called = rule.scores(X, y), rule.calls(X, y)
    assert prepared.setup.y is not None
    held = prepared.setup.y[prepared.setup.held].tolist()
    classes = {name: k for k, name in enumerate(dict.fromkeys([*ctx.data.classes, *held]))}
    true = np.r_[ctx.data.labels, np.array([classes[name] for name in held], np.intp)]

    def part(name: str, rows: slice) -> JudgedPoints:
        confusion = confusion_matrix(true[rows], called[rows], len(classes))
        ranking = Ranking.of(scores[rows], true[rows] == rule.positive)
        return JudgedPoints(name, confusion, Counts.of(confusion, rule.positive), ranking)

    parts = [part("training", slice(N))] + [part(held_out, slice(N, None)) for _ in held[:1]]
    return Judgement(tuple(map(str, classes)), len(ctx.data.classes), rule, tuple(parts))


def confusion_view(
    ctx: Context, prepared: PreparedRun, judging: Judging | None, held_out: str
) -> InsideViews:
    def matrices(judging: Judging) -> Matrices:
        judgement = judge(ctx, prepared, judging, held_out)
        assert judgement is not None
        return judgement.matrices()

    if not isinstance(ctx.model, Classifier):
        return {}
    return {"Confusion matrix": partial(matrices, judging or Judging())}


def threshold_columns(
    ctx: Context, prepared: PreparedRun, judging: Judging | None
) -> Iterator[Column]:
    """For the Points table, held-out rows too, so that the curves can be checked by hand."""
    if (rule := DecisionRule.of(ctx, judging)) is None:
        return
    ids = np.r_[ctx.data.ids, prepared.setup.points.ids[prepared.setup.held]]
    order, names = np.argsort(ids), tuple(map(str, ctx.data.classes))
    ids, X, y = ids[order], inputs(ctx)[order], outputs(ctx)[order]
    help = f"The score for {names[rule.positive]}, which is compared with the threshold"
    yield Column("score", help, ids, rule.scores(X, y))
    if rule.threshold is not None:
        help = "The class that the threshold gives"
        yield Column("at threshold", help, ids, rule.calls(X, y), names)
