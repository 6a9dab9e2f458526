"""Shows a user's own steps: the line that yielded, its numbers, and the model that they name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, work
from algorithms.core.marks import Contour, Dots, Field, Mark, Tint
from algorithms.core.metrics import meaning
from algorithms.core.presenter import Code, LineViews, StepContext
from algorithms.core.views import Column, Curve
from algorithms.presenters import cluster_marks
from algorithms.presenters.default import DefaultPresenter
from algorithms.presenters.gaussian_marks import ellipse, mean_marks
from algorithms.programs.model import ProgramModel
from algorithms.programs.solution import ProgramSolution
from algorithms.textbook import em

Context = StepContext[Any, Any, Any]
MOST_LINES = 6  # of working
MOST_NUMBERS = 12  # in one of them


class ProgramPresenter(DefaultPresenter):
    solution = ProgramSolution()

    def pseudocode(self, algorithm: Any) -> tuple[str, ...]:
        return tuple(algorithm.id.source.text.expandtabs(4).rstrip().split("\n"))

    def plotted(self, ctx: Context) -> tuple[Curve, ...]:
        """The user's own numbers first."""
        own = [name for name in ctx.metrics if meaning(name).name == name]
        own.sort(key=lambda name: name in ctx.model.reading.fields, reverse=True)
        return tuple(Curve(name, meaning(name).label) for name in own)

    def explain(self, ctx: Context) -> Explanation:
        model: ProgramModel = ctx.model
        line = min(max(model.line - 1, 0), len(self.pseudocode(ctx.algorithm)) - 1)
        if model.record is None:
            return Explanation("Before the first yield", "There is no model yet.", line, ())
        fields, at = model.reading.fields, model.record.line
        text = f"{f'Line {at} yielded' if at else 'train gave'} {', '.join(model.record.fields)}."
        if ctx.after.touched:
            text += f" It touched X[{', '.join(map(str, ctx.after.touched[:8]))}]."
        working = [
            work(r"\text{" + re.sub(r"[^A-Za-z0-9]", " ", name) + "}", "", None, value)
            for name, value in fields.items()
            if name.isascii() and name.strip("_") and _fits_a_line(value)
        ]
        return Explanation(f"Step {ctx.after.index:,}", text, line, tuple(working[:MOST_LINES]))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        kind, fields, _ = ctx.model.reading
        if not kind:
            return
        for mark in super().marks(ctx):
            if kind == "mixture" and isinstance(mark, Field | Contour):
                continue  # as for the built-in mixture, whose ellipses they would bury
            if isinstance(mark, Tint) and kind == "mixture":
                mark = replace(mark, shares=em.responsibilities(ctx.outputs))
            yield mark
        if kind in ("bayes", "mixture"):
            for k, pair in enumerate(zip(fields["means"], fields["covariances"], strict=True)):
                yield ellipse(ctx.view, *pair, k, f"ellipse {k}")
        if (centres := self.track(ctx.step)) is not None:
            yield from cluster_marks.trails(ctx, ctx.trail) if len(ctx.trail) else ()
            places = ctx.view.project(centres.reshape(-1, ctx.data.p))
            yield from mean_marks(places, "centre" if "centres" in fields else "mean")
        a = fields.get("a")
        if isinstance(a, np.ndarray) and a.shape == (ctx.data.N,) and a.any():
            yield Dots(drawing.places(ctx)[a != 0], "ring", 20, width=1.2, legend="a ≠ 0")

    def track(self, step: Any) -> Floats | None:
        fields = step.model.reading.fields
        centres = fields.get("centres", fields.get("means"))
        usable = isinstance(centres, np.ndarray) and centres.shape[1:] == (step.data.p,)
        return (
            centres.ravel().real.astype(float) if usable and step.data.task != "regress" else None
        )

    def code(self, ctx: Context) -> Code:
        return ()

    def above_line(self, ctx: Context) -> LineViews:
        return super().above_line(ctx) if ctx.model.record else {}

    def columns(self, ctx: Context) -> Iterator[Column]:
        """Also whatever was yielded with a number for each point."""
        if ctx.model.record:
            yield from super().columns(ctx)
        for name, value in ctx.model.reading.fields.items():
            if isinstance(value, np.ndarray) and value.shape == (ctx.data.N,) != (ctx.data.p,):
                yield Column(name, "As train yielded it", ctx.data.ids, value.real.astype(float))


def _fits_a_line(value: object) -> bool:
    if type(value) in (int, float):
        return bool(abs(value) < 1e300)  # type: ignore[arg-type]
    numbers = isinstance(value, np.ndarray) and value.dtype.kind in "fiu"
    return numbers and np.ndim(value) <= 2 and 0 < np.size(value) <= MOST_NUMBERS  # type: ignore[arg-type]
