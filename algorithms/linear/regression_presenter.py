"""Linear regression in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import inverse, num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Curve
from algorithms.core.wording import count, show, show_point
from algorithms.linear import regression_views as pictures
from algorithms.linear import weight_space, working
from algorithms.linear.descent import DescentState
from algorithms.linear.polynomial import features, monomials, substitution
from algorithms.linear.regression import LinearRegression, RegressionModel, deviations
from algorithms.linear.regression_views import Now
from algorithms.linear.working import FEW, SHORT, written_out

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
            return working.overflow(_loss(m))
        phases = {"means": _means, "sums": _sums, "solve": _solve, "update": _update}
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
        b, *w = m.model.coefficients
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
    return (
        f"Point {m.number(row)} has t = {show(t)} and y = {show(y)}, so its residual t − y is "
        f"{show(t - y)}."
    )


def _loss(m: Now) -> Working:
    return working.mean_loss(m, r"\sum \frac{1}{2}(y_n - t_n)^2", r"\frac{\lambda}{2}\|w\|^2")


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
    return Explanation("Start", text, 0, (rule("y(x)", model), _loss(m)))


def _mean(values: Floats) -> float:
    """The mean, or 0 if it is only what rounding left, as it is for standardised points."""
    mean = float(values.mean())
    return mean if abs(mean) > 1e-14 * np.abs(values).max() else 0.0


def _averaged(letter: str, values: Floats, mean: float) -> Working:
    summed = written_out(values) if mean or len(values) <= FEW else num(0)
    return work(
        rf"\bar{{{letter}}}",
        rf"\frac{{1}}{{N}} \sum {letter}_n",
        summed / len(values),
        mean,
        given={rf"\sum {letter}_n": summed.value(), "N": len(values)},
    )


def _means(m: Now) -> Explanation:
    x, t, N = features(m.data, m.algorithm.degree)[:, 1:], m.data.t, m.data.N
    level = _mean(t) and m.model.coefficients[0]
    lines = [_averaged("t", t, level)]
    text = f"The targets average {show(level)}, which is the best flat line."
    if x.shape[1] == 1:
        lines.append(_averaged("x", x[:, 0], _mean(x)))
        text += f" The best line of all also passes through {show_point([_mean(x), level])}."
    elif x.shape[1]:
        text += f" The {x.shape[1]} powers of x make a vector φ, which is averaged too."
        formula = r"\frac{1}{N} \sum \varphi_n"
        if x.shape[1] <= SHORT:
            lines.append(
                work(
                    r"\bar{\varphi}",
                    formula,
                    1 / num(N) * x.sum(axis=0),
                    x.mean(axis=0),
                    given={r"\sum \varphi_n": x.sum(axis=0), "N": N},
                )
            )
        else:
            lines.append(rule(r"\bar{\varphi}", formula))
    return Explanation("Find the means", text, 1, tuple(lines))


def _sums(m: Now) -> Explanation:
    dx, dt = deviations(features(m.data, m.algorithm.degree)[:, 1:]), deviations(m.data.t)
    assert m.after.found is not None
    products, first = dx[:, 0] * dt, m.after.found[0]
    if m.data.N <= FEW:
        numbers = total(num(a) * b for a, b in zip(dx[:, 0], dt, strict=True))
    else:
        numbers = num(products[products > 0].sum()) - -products[products < 0].sum()
    cross = r"\sum (x_n - \bar{x})(t_n - \bar{t})"
    if dx.shape[1] == 1:
        squares = total(num(a) ** 2 for a in dx[:, 0]) if m.data.N <= FEW else None
        text = (
            "Each point makes a rectangle with the means. Those above right and below left add "
            f"to the sum, the others take away, and {show(first)} is left."
        )
        lines = [
            work("S_{xt}", cross, numbers, first),
            work("S_{xx}", r"\sum (x_n - \bar{x})^2", squares, np.sum(dx**2)),
        ]
    else:
        text = (
            "The vector s sums how each power of x varies with the target, and the matrix S how "
            "the powers vary with each other."
        )
        formulas = (
            ("s", r"\sum (\varphi_n - \bar{\varphi})(t_n - \bar{t})", m.after.found),
            ("S", r"\sum (\varphi_n - \bar{\varphi})(\varphi_n - \bar{\varphi})^\top", dx.T @ dx),
        )
        lines = [work("s_1", cross, numbers, first)] + [
            work(name, formula, None, value) if len(value) <= SHORT else rule(name, formula)
            for name, formula, value in formulas
        ]
    return Explanation("Sum the products", text, 2, tuple(lines))


def _solve(m: Now) -> Explanation:
    x, penalty, s = features(m.data, m.algorithm.degree)[:, 1:], m.algorithm.penalty, m.after.found
    assert s is not None
    b, w = m.model.coefficients[0], m.model.coefficients[1:]
    S, level = deviations(x).T @ deviations(x), _mean(m.data.t)
    ridge: Given = {r"\lambda": penalty} if penalty else {}
    if len(w) == 1:
        text = f"The line turns about the means to a slope of {show(w[0])}."
        below = num(S[0, 0]) + penalty if penalty else num(S[0, 0])
        formula = r"\frac{S_{xt}}{S_{xx} + \lambda}" if penalty else r"\frac{S_{xt}}{S_{xx}}"
        slope = work(
            "w", formula, s[0] / below, w[0], given={"S_{xt}": s[0], "S_{xx}": S[0, 0]} | ridge
        )
        constant = work(
            "b",
            r"\bar{t} - w \bar{x}",
            level - num(w[0]) * _mean(x),
            b,
            given={r"\bar{t}": level, "w": w[0], r"\bar{x}": _mean(x)},
        )
    else:
        text = f"Setting the gradient to zero gives {len(w)} linear equations for w."
        formula = r"(S + \lambda I)^{-1} s" if penalty else "S^{-1} s"
        slope = rule("w", formula)
        if len(w) <= SHORT:
            slope = work(
                "w",
                formula,
                inverse(S + penalty * np.eye(len(w))) @ s,
                w,
                given={"S": S, "s": s} | ridge,
            )
        numbers = num(level) - float(w @ x.mean(axis=0))
        constant = work(
            "b",
            r"\bar{t} - w^\top \bar{\varphi}",
            numbers,
            b,
            given={r"\bar{t}": level, r"w^\top \bar{\varphi}": w @ x.mean(axis=0)},
        )
    if m.after.notes:
        text = "The equations have many solutions here, so the simplest is taken."
        slope = work("w", "", None, w[0]) if len(w) == 1 else rule("S w", "s")
    text += f" The mean loss {working.loss_change(m)}."
    crowded = len(w) == SHORT and slope.numbers
    lines = (slope, constant) if crowded else (slope, constant, _loss(m))
    return Explanation("Solve", text, 3, lines)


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
