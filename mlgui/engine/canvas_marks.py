"""A step's marks as the canvas draws them, whatever its axes are."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.explanation import Part
from algorithms.core.marks import Dots, Field, Mark, Path, Role, Segments, Tint
from algorithms.core.model import Classifier
from algorithms.core.presenter import StepContext
from algorithms.core.views import remap_classes
from algorithms.registry import marks_for, presenter_for
from mlgui.document.judging import Judging
from mlgui.engine.messages import AboveLine
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.threshold import DecisionRule
from mlgui.engine.units import in_user_units

Context = StepContext[Any, Any, Any]


def canvas_marks(
    ctx: Context,
    prepared: PreparedRun,
    slice_name: str = "",
    above: str = "",
    judging: Judging | None = None,
) -> tuple[tuple[Mark, ...], AboveLine | None]:
    marks, line = list(marks_for(ctx)), None
    if rule := DecisionRule.of(ctx, judging):
        marks = list(rule.redrawn(marks, ctx))
    if ctx.view.is_line:
        curves, line = _above_line(ctx, above)
        marks = [_number_line(ctx), *marks, *curves]
    if slice_name:
        marks = _named_slice(marks, slice_name)
    if ctx.data.p > 2 and isinstance(ctx.model, Classifier):
        xy = ctx.view.project(inputs(ctx)[mistakes(ctx, rule)[0]])
        legend = f"wrong, going by all {ctx.data.p:,} inputs"
        # A crowd of full-sized crosses would blot out the classes beneath.
        size, width = (4, 0.6) if len(xy) > 400 else (9 if len(xy) > 100 else 13, 1.2)
        marks.append(Dots(xy, "cross", size, width=width, legend=legend))
    return tuple(for_canvas(mark, prepared) for mark in marks), line


def place_marks(ctx: Context, prepared: PreparedRun, part: Part | None) -> tuple[Mark, ...]:
    """Where the prediction is being worked out."""
    if part is None or part.kind != "place" or len(part.where) != ctx.data.p:
        return ()
    x = np.array([part.where]) if ctx.scaling is None else ctx.scaling.apply(np.array([part.where]))
    xy = ctx.view.project(x, ctx.model.output(x) if ctx.data.task == "regress" else None)
    mark = Dots(xy, "plus", 20, role=Role.ACCENT, width=2.5, legend="predicted here")
    return (for_canvas(mark, prepared),)


def for_canvas(mark: Mark, prepared: PreparedRun) -> Mark:
    if isinstance(mark, Field):
        mark = replace(mark, strengths=mark.strengths.astype(np.float32))  # half as much to send
    if isinstance(mark, Tint):
        mark = replace(mark, shares=mark.shares.astype(np.float32))
    if prepared.setup.standardise and len(prepared.setup.columns) == 2:
        mark = in_user_units(mark, prepared.scaling)
    return remap_classes(mark, prepared.roles)


def inputs(ctx: Context) -> Floats:
    """Of the training points, then of the held-out ones."""
    data, held = ctx.data, ctx.data.validation
    return data.X if held is None else data.cached("inputs", lambda: np.vstack([data.X, held.X]))


def outputs(ctx: Context) -> Floats:
    """At `inputs`."""
    held = ctx.data.validation
    if held is None:
        return ctx.outputs
    y = held.latest("outputs", (ctx.after,), lambda: ctx.model.output_on(held))
    return np.concatenate([ctx.outputs, y])


def mistakes(ctx: Context, rule: DecisionRule | None = None) -> tuple[Ints, Ints]:
    """The rows of `inputs` that the model gets wrong, and what it calls every row."""
    held, y = ctx.data.validation, outputs(ctx)
    called = ctx.model.winners(y) if rule is None else rule.calls(inputs(ctx), y)
    labels = ctx.data.labels if held is None else np.r_[ctx.data.labels, held.labels]
    return np.flatnonzero(called != labels), called


def _named_slice(marks: list[Mark], name: str) -> list[Mark]:
    """The legend says what the shading, or else the curve, is a slice through."""
    for k, mark in enumerate(marks):
        if isinstance(mark, Field) or mark.key == "curve":
            legend = f"{mark.legend or 'shading'}: {name}"
            return [*marks[:k], replace(mark, legend=legend), *marks[k + 1 :]]
    return marks


def _number_line(ctx: Context) -> Mark:
    left, right = ctx.view.box[:2]
    return Segments(np.array([[left, 0.0]]), np.array([[right, 0.0]]), role=Role.GUIDE, width=1)


def _above_line(ctx: Context, wanted: str) -> tuple[list[Mark], AboveLine]:
    """The curves are shrunk to about the height of the view, by a round factor."""
    offered = presenter_for(ctx.algorithm).above_line(ctx)
    title = wanted if wanted in offered else next(iter(offered), "")
    paths = [mark for mark in offered[title]() if isinstance(mark, Path)] if title else []
    y = np.concatenate([np.zeros(1), *(path.xy[:, 1] for path in paths)])
    y = y[np.isfinite(y)]
    unit = _round_up(max(y.max(), -2 * y.min()))
    shrunk: list[Mark] = [replace(path, xy=path.xy / [1, unit]) for path in paths]
    return shrunk, AboveLine(tuple(offered), title, unit, bool(y.min() < 0))


def _round_up(size: float) -> float:
    """To 1, 2 or 4 times a power of ten, whose fifths and halves need only one figure."""
    if not 1e-300 < size < 1e300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(power * k for k in (1, 2, 4, 10) if power * k >= size * (1 - 1e-9))
