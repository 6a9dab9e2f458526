"""The perceptron in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import dot, named
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Given, rule, work
from algorithms.core.marks import Dots, Field, Hatch, Mark, Role, Segments
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter, Quiz
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, show, show_point, signed
from algorithms.learners.perceptron import (
    LinearClassifier,
    Perceptron,
    PerceptronState,
    margins,
    outputs,
)
from algorithms.presenters import weight_space
from algorithms.presenters.solutions.perceptron import PerceptronSolution, batch_working
from algorithms.textbook import perceptron

MOST_LINES = 12  # in weight space, for the mistakes of a batch
Context = StepContext[Perceptron, PerceptronState, LinearClassifier]


class PerceptronPresenter(Presenter[Perceptron, PerceptronState, LinearClassifier]):
    any_columns = True
    solution = PerceptronSolution()
    step_legends = "earlier boundary", "w before"

    def pseudocode(self, algorithm: Perceptron) -> tuple[str, ...]:
        return (
            "start with weights w and bias b",
            "add η t x̃ for every mistake"
            if algorithm.order == "batch"
            else f"pick a mistake{' (t·y ≤ 0)' * (algorithm.tie == 'mistake')}, add η t x̃",
            "stop when no mistake is left",
        )

    def curves(self, algorithm: Perceptron) -> tuple[Curve, ...]:
        return (
            Curve("mistakes", "mistakes"),
            Curve("criterion", "criterion E (a sum)"),
            Curve("errors", "errors"),
        )

    def explain(self, ctx: Context) -> Explanation:
        weights = ctx.after.weights
        left = count(ctx.metrics["mistakes"], "mistake")
        if ctx.before is None:
            text = (
                f"The run starts from w = {show_point(weights[:-1])} and b = {show(weights[-1])}, "
                f"which make {left}."
                if weights.any()
                else f"The weights start at zero, so all the points have y = 0{_at_zero(ctx)}."
            )
            symbols = (
                rule("y(x)", r"w^\top x + b = \tilde{w}^\top \tilde{x}"),
                rule(r"\tilde{x}", f"(x, {ctx.algorithm.bias:d})"),
                work(r"\tilde{w}", "(w, b)", None, weights),
            )
            return Explanation("Start", text, 0, symbols)

        line = 2 if ctx.after.status == "converged" else 1
        if ctx.algorithm.order == "batch":
            wrong = count(len(ctx.after.touched), "mistake")
            text = f"Adding η t x̃ for the {wrong} at once leaves {left}."
            return Explanation("Learn from every mistake", text, line, batch_working(ctx))

        n, old = ctx.after.touched[0], ctx.before.weights
        number, t, x = ctx.number(n), ctx.data.t[n], np.append(ctx.data.X[n], ctx.algorithm.bias)
        y, y_after = (float(outputs(ctx.data.X[n], w[:-1], w[-1])) for w in (old, weights))
        text = (
            f"Point {ctx.name(n)} is labelled {ctx.data.classes[ctx.data.labels[n]]} (t = "
            f"{signed(t)}) but "
            f"y = {show(y)}, so it is a mistake. {'Adding' if t > 0 else 'Subtracting'} η x̃ moves "
            f"its output to {show(y_after)} and leaves {left}."
        )
        output = dot(old[:-1], x[:-1]) + old[-1]
        given: Given = {"w": old[:-1], "b": old[-1], "x_n": x[:-1]}
        change = named(r"\eta", ctx.algorithm.rate) * named("t_n", t) * named(r"\tilde{x}_n", x)
        formula, moved = r"\tilde{w} + \eta\, t_n \tilde{x}_n", named(r"\tilde{w}", old) + change
        working = (
            work(f"y_{{{number}}}", r"w^\top x_n + b", output, y, given=given),
            work(r"\tilde{w}", formula, moved, weights, update=True),
        )
        return Explanation(f"Learn from point {ctx.name(n)}", text, line, working)

    def code(self, ctx: Context) -> Code:
        if ctx.before is None:
            return (perceptron,)
        update = perceptron.batch_update if ctx.algorithm.order == "batch" else perceptron.update
        plain = ctx.algorithm.tie == "mistake"
        wrong = perceptron.mistakes if plain else perceptron.mistakes_with_ties
        return update, wrong, perceptron.outputs

    def marks(self, ctx: Context) -> Iterator[Mark]:
        w, b = ctx.after.weights[:-1], float(ctx.after.weights[-1])
        # Shade by distance from the line, since the size of w means nothing to a perceptron.
        reach = np.linalg.norm(ctx.model.w) * ctx.view.size / 5
        yield next(drawing.regions(ctx.view, ctx.view.grid(ctx.model), float(reach) or 1.0))
        for age, earlier in enumerate(filter(np.any, ctx.trail[-2:-5:-1])):
            yield drawing.line(
                ctx.view,
                earlier[:-1],
                earlier[-1],
                role=Role.GUIDE,
                dash="dashed",
                opacity=0.8 / 2.2**age,
                legend="earlier boundary",
            )
        if ctx.algorithm.pocket:
            style: dict[str, Any] = {"role": Role.ACCENT, "width": 3, "dash": "dotted"}
            yield drawing.line(ctx.view, ctx.model.w, ctx.model.b, legend="pocket", **style)
        if ctx.after.weights.any():
            yield drawing.line(ctx.view, w, b, width=2, legend="boundary", key="boundary")
            wrong = drawing.places(ctx)[ctx.algorithm.mistakes(ctx.data, ctx.after.weights)]
            yield Dots(wrong, "ring", 17, role=Role.GUIDE, width=1, legend="mistake")
        yield from () if ctx.view.is_line else _arrows(ctx)
        if ctx.after.touched:
            yield drawing.chosen_points(ctx, *["n"] * (ctx.algorithm.order != "batch"))
        if ctx.algorithm.bias:
            yield from drawing.line_handles(ctx.view, w, b)

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {
            weight_space.TITLE: lambda: _landscape(ctx, staircase=False),
            "Mistakes in weight space": lambda: _landscape(ctx, staircase=True),
        }
        return views | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Weights", ctx.after.weights[None, :-1], signed=True)

    def columns(self, ctx: Context) -> Iterator[Column]:
        ty, ids = margins(ctx.data, ctx.after.weights), ctx.data.ids
        yield Column("t", "The label as a number", ids, ctx.data.labels, ("−1", "+1"))
        yield Column("y(x)", "The output wᵀx + b after this step", ids, ty * ctx.data.t)
        wrong = np.zeros(ctx.data.N, np.intp)
        wrong[ctx.algorithm.mistakes(ctx.data, ctx.after.weights)] = 1
        yield Column("mistake", "Whether it would cause an update", ids, wrong, ("no", "yes"))

    def score(self, ctx: Context) -> str:
        """The curve counts mistakes, which are not always the model's errors."""
        errors, mistakes, N = int(ctx.metrics["errors"]), ctx.metrics["mistakes"], ctx.data.N
        if errors == mistakes:
            return ""
        if ctx.algorithm.pocket and mistakes > ctx.after.fewest:
            return f"{errors:,} of {N:,} wrong in the pocket, {count(mistakes, 'mistake')} now"
        return f"{int(mistakes):,} of {N:,} wrong or on the line"

    def summary(self, ctx: Context) -> str:
        return f"w = {show_point(ctx.model.w)}, b = {show(ctx.model.b)}"

    def describe(self, ctx: Context, row: int) -> str:
        ty = margins(ctx.data, ctx.after.weights)[row]
        wrong = row in ctx.algorithm.mistakes(ctx.data, ctx.after.weights)
        verdict = "a mistake, and may be picked next" if wrong else "on its own side"
        return f"Point {ctx.name(row)} has t·y = {show(ty)}, so it is {verdict}."

    def track(self, step: Step[PerceptronState, LinearClassifier]) -> Floats:
        return step.state.weights

    def drag(self, drag: Drag[Perceptron, LinearClassifier]) -> dict[str, Any]:
        w, b = drawing.dragged_line(drag.view, drag.model.w, drag.handles)
        return {"w": w, "b": b}

    def quiz(self, ctx: Context) -> Quiz:
        pick = (
            "Click the point it learns from next. It goes through the points in order, "
            "carrying on from the last one it used."
            if ctx.algorithm.order == "cyclic"
            else "Click any point that it could learn from next."
        )
        return Quiz(pick, columns=("t",), spoilers=("mistake",))

    def objection(self, chosen: Context, own: Context) -> str:
        (yours,), (its,) = chosen.after.touched, own.after.touched
        if own.algorithm.order != "cyclic" or yours == its:
            return ""
        return f"Point {own.name(yours)} is a mistake, but point {own.name(its)} comes first."


def _at_zero(ctx: Context) -> str:
    called = ctx.data.classes[ctx.algorithm.tie == "positive"]
    wrong = f"are all called {called}, which is wrong for {int(ctx.metrics['errors']):,}"
    if ctx.algorithm.tie == "mistake":
        return f" and count as mistakes. Until there is a boundary they {wrong}"
    return f" and {wrong}"


def _landscape(ctx: Context, staircase: bool) -> Plot:
    """The criterion, or the count of mistakes, over the first two weights, holding the rest."""
    weights, rows = ctx.after.weights, weight_space.sample(ctx.data.N)
    path = weight_space.path_taken(ctx.trail, ctx.previous.state.weights, weights)[:, :2]
    square = weight_space.frame(np.vstack([path, np.zeros(2)]))
    box = ctx.view.filling(square)
    tx = ctx.data.t[rows, None] * ctx.data.augmented[rows]
    w1, w2 = weight_space.grid(box, weight_space.samples(ctx.view, len(rows)))
    ty = w1[..., None] * tx[:, 0] + (w2[..., None] * tx[:, 1] + tx[:, 2:] @ weights[2:])
    ground: list[Mark] = []
    if staircase:
        counts = (ty <= 0).sum(axis=-1, keepdims=True)
        shade = (counts - counts.min()) / (np.ptp(counts) or 1)
        ground.append(Field(box, shade, (Role.MODEL,), opacity=1.6, legend="more mistakes"))
        caption = "The count of mistakes is a staircase, with no slope to follow."
    else:
        criterion = -np.minimum(ty, 0).sum(axis=-1)
        ground.append(weight_space.contours(box, criterion))
        caption = "Contours of the criterion E (a sum)."
    if len(rows) == ctx.data.N and (least := ty.min(axis=-1)).max() > 0:
        ground.append(Hatch(box, least, role=Role.ACCENT, opacity=0.5, legend="no mistakes"))
    for n in ctx.after.touched[:MOST_LINES]:
        style: dict[str, Any] = {"role": Role.ACTIVE, "dash": "dashed", "width": 1}
        which = f"point {ctx.name(n)}" if len(ctx.after.touched) == 1 else "a mistake"
        legend = f"y = 0 at {which}"
        x = ctx.data.augmented[n]
        rest = float(x[2:] @ weights[2:])
        ground.append(drawing.line(Viewport(box), x[:2], rest, legend=legend, **style))
    if ctx.data.p == 2:
        caption += f" The bias is held at b = {show(weights[2])}."
    caption += " The other weights are held as they are." * (ctx.data.p > 2)
    names = ("w", "b") if ctx.data.p == 1 else ("w₁", "w₂")
    caption += weight_space.sample_note(ctx.data.N)
    return weight_space.plot(square, ground, path, names, caption)


def _arrows(ctx: Context) -> Iterator[Mark]:
    """w, and its update tip to tail: from the origin if that is in view, shrunk to fit."""
    box = ctx.view.box
    low, high = np.array([box.left, box.bottom]), np.array([box.right, box.top])
    new, old = (ctx.view.matrix @ s.weights[:-1] for s in (ctx.after, ctx.previous.state))
    longest = max(np.hypot(*new), np.hypot(*old))
    if longest == 0:
        return
    at_origin = (np.minimum(-low, high) > 0.15 * (high - low)).all()
    tail = np.zeros(2) if at_origin else (low + high) / 2
    room = 0.95 * np.minimum(tail - low, high - tail).min()
    fit = room / longest
    scale = 1.0 if 1 <= fit < 12 else 2.0 ** np.floor(np.log2(fit))
    note = "" if scale == 1 else f" (arrows × {show(scale)})"

    def arrow(start: Floats, end: Floats, label: str, **style: Any) -> Segments:
        ends = tail + scale * start[None], tail + scale * end[None]
        return Segments(*ends, arrows=True, labels=(label,), **style)

    zero = np.zeros(2)
    if ctx.before is not None:
        legend = "w before" if old.any() else ""
        yield arrow(zero, old, "", role=Role.GUIDE, dash="dotted", legend=legend)
        yield arrow(old, new, "", role=Role.ACTIVE, width=2, dash="dashed", legend="η t x")
    yield arrow(zero, new, "w", role=Role.ACCENT, width=2.5, legend=f"w{note}", key="w")
