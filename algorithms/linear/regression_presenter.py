"""Linear regression in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arrays import Floats
from algorithms.core.dust import dusted
from algorithms.core.explanation import Explanation, Working, rule
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Curve
from algorithms.core.wording import count, show
from algorithms.linear import least_squares_working as least_squares
from algorithms.linear import regression_views as pictures
from algorithms.linear import weight_space, working
from algorithms.linear.descent import DescentState
from algorithms.linear.least_squares_working import loss_line
from algorithms.linear.polynomial import monomials, substitution
from algorithms.linear.regression import LinearRegression, RegressionModel
from algorithms.linear.regression_views import Now
from algorithms.linear.working import SHORT

MOST_STICKS = 400  # more residuals than this would hide the points


class RegressionPresenter(Presenter[LinearRegression, DescentState, RegressionModel]):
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

    def explain(self, m: Now) -> Explanation:
        if m.after.phase == "overflow":
            return working.overflow(loss_line(m))
        phases = {
            "means": least_squares.means,
            "sums": least_squares.sums,
            "solve": least_squares.solve,
            "update": _update,
        }
        return phases.get(m.after.phase, _start)(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        if m.after.phase == "sums" and m.algorithm.degree == 1:
            yield from pictures.products(m)
        elif m.data.N <= MOST_STICKS:
            yield drawing.residuals(m, m.model.output(m.data.X))
        if m.after.phase == "update":
            style = {"ink": Role.GUIDE, "dash": "dashed", "width": 1, "key": "before"}
            yield drawing.fitted_curve(m.view, m.previous.model, legend="before this step", **style)
        yield drawing.fitted_curve(m.view, m.model)
        if m.after.phase in ("means", "sums", "solve") and m.algorithm.degree <= 1:
            centre = drawing.places(m).mean(axis=0, keepdims=True)
            yield Dots(centre, "plus", 18, ink=Role.ACTIVE, width=2, legend="the means")
        if m.after.touched:
            yield drawing.chosen_points(m, "n")
        yield from pictures.handles(m)

    def insides(self, m: Now) -> Insides:
        views: Insides = {
            "Residuals": lambda: pictures.residual_plot(m),
            "Design matrix": lambda: pictures.design(m),
        }
        if m.algorithm.degree == 0:
            return views
        landscape: Insides = {weight_space.TITLE: lambda: pictures.landscape(m)}
        return landscape | views if m.algorithm.degree == 1 else views | landscape

    def summary(self, m: Now) -> str:
        b, *w = working.coefficients(m)
        if len(w) > SHORT:
            return f"{len(w) + 1} coefficients, the largest {show(np.abs([b, *w]).max())} in size"
        powers = working.term_names(m.data.p, m.algorithm.degree)[1:]
        parts = zip(w, powers, strict=True)
        return f"y = {show(b)}" + "".join(
            f" {'−' if value < 0 else '+'} {show(abs(value))} {power}" for value, power in parts
        )

    def describe(self, m: Now, row: int) -> str:
        return describe_residual(m, row)

    def track(self, step: Step[DescentState, RegressionModel]) -> Floats:
        """w₁ and b."""
        return step.state.weights.coefficients[1::-1]

    def drag(
        self,
        algorithm: LinearRegression,
        model: RegressionModel,
        handles: Mapping[str, Floats],
        key: str,
    ) -> dict[str, Any]:
        """The polynomial through all the handles."""
        xy = np.array(list(handles.values()))
        x, degree = xy[:, :1], algorithm.degree
        origin, scale = x.mean(axis=0), np.array([np.ptp(x) or 1.0])
        centred = np.linalg.lstsq(monomials((x - origin) / scale, degree), xy[:, 1], rcond=None)[0]
        return {"coefficients": substitution(-origin / scale, 1 / scale, degree) @ centred}


def describe_residual(m: Moment[Any, Any, Any], row: int) -> str:
    t, y = m.data.t[row], m.model.output(m.data.X[[row]])[0]
    y, residual = dusted([y, t - y], m.target_size)
    return (
        f"Point {m.number(row)} has t = {show(t)} and y = {show(y)}, so its residual t − y is "
        f"{show(residual)}."
    )


def _start(m: Now) -> Explanation:
    coefficients, degree = m.model.coefficients, m.algorithm.degree
    text = "The weights start at zero, so y = 0 everywhere."
    if coefficients.any():
        text = "The run starts from the curve shown."
        if degree == 1:
            text = f"The run starts from w = {show(coefficients[1])}, b = {show(coefficients[0])}."
    text += (
        f" The loss E is a sum over the {count(m.data.N, 'point')}; its mean E/N is "
        f"{show(m.metrics['loss'])}."
    )
    model = ("b", "w x + b", r"w_1 x + w_2 x^2 + b")[min(degree, 2)]
    if degree > 2:
        model = rf"w_1 x + \cdots + w_{{{degree}}} x^{{{degree}}} + b"
    return Explanation("Start", text, 0, (rule("y(x)", model), loss_line(m)))


def _update(m: Now) -> Explanation:
    lines: tuple[Working, ...] = working.gradient_step(m, "(y_n - t_n)", r"\lambda")
    title = "Step downhill"
    text = f"The weights move against the mean gradient of the {count(m.data.N, 'point')}."
    if m.after.touched:
        n = m.after.touched[0]
        lines = (working.output_at(m, n), *lines)
        y, t = m.previous.model.output(m.data.X[[n]])[0], m.data.t[n]
        title = f"Learn from point {m.number(n)}"
        text = f"It has t = {show(t)} and y = {show(y)}; the step follows its gradient alone."
    text += f" The mean loss {working.loss_change(m)}.{working.which_weight(m)}"
    return Explanation(title, text, 2 if m.after.status == "converged" else 1, lines)
