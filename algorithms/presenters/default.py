"""Shows any learner that has no presenter of its own, from its model and its metrics alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.explanation import Explanation, work
from algorithms.core.marks import Mark, Tint
from algorithms.core.metrics import meaning
from algorithms.core.model import winners
from algorithms.core.presenter import Presenter, StepContext
from algorithms.core.views import Curve
from algorithms.core.wording import show

Context = StepContext[Any, Any, Any]
MOST_SHOWN = 4  # numbers in a field that is written out, and fields written out


class DefaultPresenter(Presenter[Any, Any, Any]):
    any_columns = True

    def pseudocode(self, algorithm: Any) -> tuple[str, ...]:
        return "start", "take a step", "stop"

    def curves(self, algorithm: Any) -> tuple[Curve, ...]:
        return ()

    def explain(self, ctx: Context) -> Explanation:
        changes = [
            f"{meaning(name).label} {show(ctx.previous.metrics[name])} → {show(value)}"
            if ctx.before is not None and name in ctx.previous.metrics
            else f"{meaning(name).label} {show(value)}"
            for name, value in _own_metrics(ctx).items()
        ]
        text = (
            f"On the training points: {', '.join(changes)}." if changes else ctx.algorithm.summary
        )
        lines = [
            work(r"\text{" + name.replace("_", " ") + "}", "", None, value)
            for name, value in ctx.model.fields().items()
            if name != "classes" and _fits_a_line(value)
        ]
        line = 0 if ctx.before is None else 1 if ctx.after.status == "running" else 2
        return Explanation(ctx.after.phase.capitalize(), text, line, tuple(lines[:MOST_SHOWN]))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.data.task == "regress":
            yield from drawing.regression(ctx)
        else:
            y, at_points = ctx.view.grid(ctx.model), ctx.outputs
            K = 2 if y.ndim == 2 else y.shape[2]
            if K > 1:
                lead = at_points if y.ndim == 2 else drawing.leads(at_points).max(axis=1)
                yield from drawing.regions(ctx.view, y, float(np.median(np.abs(lead))) or 1.0)
            if ctx.data.task == "cluster":
                shares = np.eye(K)[winners(at_points)]
                yield Tint(ctx.data.ids, shares, tuple(range(K)), key="clusters")
        if ctx.after.touched:
            yield drawing.chosen_points(ctx)


def _own_metrics(ctx: Context) -> dict[str, float]:
    return {name: value for name, value in ctx.metrics.items() if meaning(name).name == name}


def _fits_a_line(value: object) -> bool:
    if not isinstance(value, int | float | np.number | np.ndarray):
        return False
    array = np.asarray(value)
    return array.dtype.kind in "fiu" and array.ndim <= 2 and 0 < array.size <= MOST_SHOWN
