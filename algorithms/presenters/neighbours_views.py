"""The Inside views of nearest neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.marks import Bars, Mark, Path, Role
from algorithms.core.presenter import StepContext
from algorithms.core.views import Plot, Slider
from algorithms.core.wording import show
from algorithms.learners.neighbours import Neighbours, NeighbourState
from algorithms.numerics.neighbours import without_self
from algorithms.presenters.plots import bar_box, box_from_zero, rule_across
from algorithms.textbook import neighbours

Context = StepContext[Neighbours[Any], NeighbourState, Any]
MOST_TESTED, MOST_K = 1000, 30


def against_k(ctx: Context) -> Plot:
    learner, N = ctx.algorithm, ctx.data.N
    most = min(max(MOST_K, 2 * learner.k), N - 1)
    ks = np.unique(np.linspace(1, most, min(most, 2 * MOST_K)).round()).astype(np.intp)
    errors = ctx.data.cached(("against k", replace(learner, k=most)), lambda: _errors(ctx, ks))
    styles: list[dict[str, Any]] = [
        {"legend": "leave-one-out", "width": 2.5},
        {"legend": "training", "role": Role.GUIDE, "dash": "dotted"},
        {"legend": "held out", "role": Role.ACCENT, "dash": "dashed"},
    ]
    box = box_from_zero(np.append(ks, learner.k), errors)
    curves = (Path(np.column_stack([ks, e]), **s) for e, s in zip(errors, styles, strict=False))
    some = f" Measured on about {MOST_TESTED:,} of the points." * (N > MOST_TESTED)
    return Plot(
        (*curves, rule_across(box, learner.k, "k now")),
        box,
        "k",
        "share wrong" if ctx.data.task == "classify" else "RMSE",
        whole_x=True,
        slider=Slider("k", ks.astype(float), tuple(ks.tolist())),
        caption=f"Leave-one-out is lowest at k = {ks[errors[0].argmin()]}. Drag to set k.{some}",
    )


def _errors(ctx: Context, ks: Ints) -> Floats:
    """Left out, on the training points, and on any held-out ones: a row for each."""

    def some(data: Data) -> Ints:
        return np.linspace(0, data.N - 1, min(data.N, MOST_TESTED)).round().astype(np.intp)

    data, held, points = ctx.data, ctx.data.validation, ctx.model.points
    own: tuple[Ints, Floats] = points.nearest(data.X[some(data)], ks[-1] + 1)
    cases = [(data, without_self(*own, some(data))), (data, own)]
    cases += [(held, points.nearest(held.X[some(held)], ks[-1]))] if held else []
    errors = np.empty((len(cases), len(ks)))
    for i, j in np.ndindex(errors.shape):
        part, (rows, d) = cases[i]
        y = ctx.model.combined(rows[:, : ks[j]], d[:, : ks[j]])
        misses = ctx.algorithm.misses(part, some(part), y)
        errors[i, j] = (
            neighbours.root_mean_square(misses) if data.task == "regress" else misses.mean()
        )
    return errors


def ballot(ctx: Context) -> Plot:
    state, k = ctx.after, ctx.algorithm.k
    roles = ctx.data.labels[state.rows]
    marks: list[Mark] = []
    for c in np.unique(roles).tolist():
        at = np.flatnonzero(roles == c)
        labels = tuple(map(show, state.distances[at])) * (k <= 6)
        marks.append(Bars(at.astype(float) + 1, state.distances[at], 0.7, labels, role=c))

    return Plot(
        tuple(marks),
        bar_box(k, state.distances, 1.18),
        "point" if k <= 15 else "nearest first",
        "distance",
        x_names=tuple(ctx.name(n) for n in state.rows) if k <= 15 else None,
        caption="The neighbours found so far, the nearest first.",
    )
