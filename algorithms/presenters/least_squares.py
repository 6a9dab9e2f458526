"""Linear regression in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Working, rule
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.rounding import snap_to_zero
from algorithms.core.step import Step
from algorithms.core.value_tables import term_names
from algorithms.core.views import Curve, Pictures
from algorithms.core.wording import count, show, show_point
from algorithms.learners.descent import DescentState
from algorithms.learners.least_squares import LinearRegression, RegressionModel
from algorithms.presenters import least_squares_views, least_squares_working, weight_space, working
from algorithms.presenters.least_squares_views import Context
from algorithms.presenters.least_squares_working import loss_line
from algorithms.presenters.solutions.regression import LeastSquaresSolution
from algorithms.presenters.working import SHORT
from algorithms.textbook import descent, least_squares


class RegressionPresenter(Presenter[LinearRegression, DescentState, RegressionModel]):
    any_columns = True
    solution = LeastSquaresSolution()
    step_legends = ("before this step",)

    def pseudocode(self, algorithm: LinearRegression) -> tuple[str, ...]:
        if algorithm.solver == "exact":
            return (
                "start with any weights",
                "find the means of inputs and targets",
                "sum the products of their deviations",
                "solve for w, then find b",
            )
        gradient = {"gd": "mean gradient of all points", "sgd": "gradient at one point"}
        return (
            "start with weights w̃ = (w, b)",
            f"w̃ ← w̃ − η × {gradient[algorithm.solver]}",
            "stop when the fit has settled",
        )

    def curves(self, algorithm: LinearRegression) -> tuple[Curve, ...]:
        return Curve("loss", "mean loss E/N"), Curve("rmse", "RMSE")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.phase == "overflow":
            return working.overflow(loss_line(ctx))
        phases = {
            "means": least_squares_working.means,
            "sums": least_squares_working.sums,
            "solve": least_squares_working.solve,
            "update": _update,
        }
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "means": (least_squares.mean,),
            "sums": (least_squares.sums_of_products,),
            "solve": (least_squares.solve,),
            "update": (descent.gradient_descent, descent.mean_gradient, least_squares.slopes),
            "overflow": (descent.gradient_descent,),
        }
        return phases.get(ctx.after.phase, (least_squares,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.view.plane is not None:
            yield from drawing.regression(ctx)
            yield from [drawing.chosen_points(ctx, "n")] if ctx.after.touched else []
            return
        if ctx.after.phase == "sums" and ctx.algorithm.degree == 1:
            yield from least_squares_views.products(ctx)
        elif ctx.data.N <= drawing.MOST_STICKS:
            yield drawing.residuals(ctx, ctx.model.output(ctx.data.X))
        if ctx.after.phase == "update":
            yield drawing.earlier_curve(ctx)
        yield drawing.fitted_curve(ctx.view, ctx.model)
        if ctx.after.phase in ("means", "sums", "solve") and ctx.algorithm.degree <= 1:
            centre = drawing.places(ctx).mean(axis=0, keepdims=True)
            yield Dots(centre, "plus", 18, role=Role.ACTIVE, width=2, legend="the means")
        if ctx.after.touched:
            yield drawing.chosen_points(ctx, "n")
        yield from least_squares_views.handles(ctx)

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {
            "Residuals": lambda: least_squares_views.residual_plot(ctx),
            "Design matrix": lambda: least_squares_views.design(ctx),
        }
        if ctx.algorithm.degree == 0:
            return views
        landscape: InsideViews = {weight_space.TITLE: lambda: least_squares_views.landscape(ctx)}
        return landscape | views if ctx.algorithm.degree == 1 else views | landscape

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        if ctx.algorithm.degree:
            yield Pictures("Weights", ctx.model.coefficients[None, 1 : ctx.data.p + 1], signed=True)

    def summary(self, ctx: Context) -> str:
        b, *w = working.coefficients(ctx)
        if len(w) > SHORT:
            return f"{len(w) + 1} coefficients, the largest {show(np.abs([b, *w]).max())} in size"
        powers = term_names(ctx.data.p, ctx.algorithm.degree)[1:]
        parts = zip(w, powers, strict=True)
        return f"y = {show(b)}" + "".join(
            f" {'−' if value < 0 else '+'} {show(abs(value))} {power}" for value, power in parts
        )

    def describe(self, ctx: Context, row: int) -> str:
        return describe_residual(ctx, row)

    def track(self, step: Step[DescentState, RegressionModel]) -> Floats:
        """w₁ and b."""
        return step.state.weights.coefficients[1::-1]

    def drag(self, drag: Drag[LinearRegression, RegressionModel]) -> dict[str, Any]:
        return least_squares_views.through_handles(drag)


def describe_residual(ctx: StepContext[Any, Any, Any], row: int) -> str:
    t, y = ctx.data.t[row], ctx.model.output(ctx.data.X[[row]])[0]
    y, residual = snap_to_zero([y, t - y], ctx.target_size)
    return (
        f"Point {ctx.name(row)} has t = {show(t)} and y = {show(y)}, so its residual t − y is "
        f"{show(residual)}."
    )


def _start(ctx: Context) -> Explanation:
    coefficients, degree = ctx.model.coefficients, ctx.algorithm.degree
    text = "The weights start at zero, so y = 0 everywhere."
    if coefficients.any():
        text = "The run starts from the curve shown."
        if degree == 1:
            w, b = show_point(coefficients[1:]), show(coefficients[0])
            text = f"The run starts from w = {w}, b = {b}."
    text += (
        f" The loss E is a sum over the {count(ctx.data.N, 'point')}; its mean E/N is "
        f"{show(ctx.metrics['loss'])}."
    )
    model = ("b", "w x + b", r"w_1 x + w_2 x^2 + b")[min(degree, 2)]
    if degree > 2:
        model = rf"w_1 x + \cdots + w_{{{degree}}} x^{{{degree}}} + b"
    if degree and ctx.data.p > 1:
        model = r"w^\top x + b" if degree == 1 else r"w^\top \varphi(x) + b"
    return Explanation("Start", text, 0, (rule("y(x)", model), loss_line(ctx)))


def _update(ctx: Context) -> Explanation:
    lines: tuple[Working, ...] = working.gradient_step(ctx, "(y_n - t_n)", r"\lambda")
    title = "Step downhill"
    text = f"The weights move against the mean gradient of the {count(ctx.data.N, 'point')}."
    if ctx.after.touched:
        n = ctx.after.touched[0]
        lines = (working.output_at(ctx, n), *lines)
        y, t = ctx.previous.model.output(ctx.data.X[[n]])[0], ctx.data.t[n]
        title = f"Learn from point {ctx.name(n)}"
        text = f"It has t = {show(t)} and y = {show(y)}; the step follows its gradient alone."
    text += f" The mean loss {working.loss_change(ctx)}.{working.which_weight(ctx)}"
    return Explanation(title, text, 2 if ctx.after.status == "converged" else 1, lines)
