"""Linear regression in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import inverse, num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Area, Dots, Handle, Mark, Role, Segments
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Curve, Matrix, Plot, rows_around
from algorithms.core.wording import count, show, show_point
from algorithms.linear import weight_space, working
from algorithms.linear.descent import DescentState
from algorithms.linear.polynomial import features, monomials, substitution
from algorithms.linear.regression import LinearRegression, RegressionModel, deviations
from algorithms.linear.working import FEW, SHORT, written_out

Now = Moment[LinearRegression, DescentState, RegressionModel]
MOST_STICKS = 400  # more residuals than this would hide the points
MOST_ROWS = 60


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
        phases = {
            "means": _means,
            "sums": _sums,
            "solve": _solve,
            "update": _update,
            "overflow": _overflow,
        }
        return phases.get(m.after.phase, _start)(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        if m.after.phase == "sums" and m.algorithm.degree == 1:
            yield from _products(m)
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
        yield from _handles(m)

    def insides(self, m: Now) -> Insides:
        views: Insides = {
            "Residuals": lambda: residual_plot(m),
            "Design matrix": lambda: _design(m),
        }
        if m.algorithm.degree == 0:
            return views
        landscape: Insides = {weight_space.TITLE: lambda: _landscape(m)}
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


def residual_plot(m: Moment[Any, Any, Any]) -> Plot:
    xy = np.column_stack([m.data.X[:, 0], m.data.t - m.model.output(m.data.X)])
    box = drawing.box_around(np.vstack([xy, xy * [1, -1]]))
    zero = Segments(np.array([[box.left, 0]]), np.array([[box.right, 0]]), ink=Role.GUIDE, width=1)
    dots = Dots(xy, size=6, ink=Role.ACCENT, key="residuals")
    caption = "A good fit leaves only noise. A pattern here is something the model has missed."
    return Plot((zero, dots), box, "x", "t − y", caption=caption)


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
        formula = r"\frac{1}{N} \sum \phi_n"
        if x.shape[1] <= SHORT:
            lines.append(
                work(
                    r"\bar{\phi}",
                    formula,
                    1 / num(N) * x.sum(axis=0),
                    x.mean(axis=0),
                    given={r"\sum \phi_n": x.sum(axis=0), "N": N},
                )
            )
        else:
            lines.append(rule(r"\bar{\phi}", formula))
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
            ("s", r"\sum (\phi_n - \bar{\phi})(t_n - \bar{t})", m.after.found),
            ("S", r"\sum (\phi_n - \bar{\phi})(\phi_n - \bar{\phi})^\top", dx.T @ dx),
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
            r"\bar{t} - w^\top \bar{\phi}",
            numbers,
            b,
            given={r"\bar{t}": level, r"w^\top \bar{\phi}": w @ x.mean(axis=0)},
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


def _overflow(m: Now) -> Explanation:
    text = "This step would make the weights too large to hold, so they stay as they were."
    return Explanation("Diverged", text, 1, (_loss(m),))


def _products(m: Now) -> Iterator[Mark]:
    """Rectangles whose signed areas add up to S_xt."""
    xy = drawing.places(m)
    x0, t0 = xy.mean(axis=0)
    for x, t in xy[:: 1 + m.data.N // MOST_ROWS]:
        adds = (x - x0) * (t - t0) >= 0
        yield Area(
            np.array([[x0, t0], [x, t0], [x, t], [x0, t]]),
            ink=Role.ACCENT if adds else Role.ACTIVE,
            opacity=float(np.clip(2 / m.data.N, 0.05, 0.2)),
            legend="adds" if adds else "takes away",
        )


def _handles(m: Now) -> Iterator[Handle]:
    """As many as there are coefficients, closer towards the ends, where a polynomial is wildest."""
    box, M = m.view.box, m.algorithm.degree + 1
    left, right = max(box.left, m.data.X.min()), min(box.right, m.data.X.max())
    if right - left < 0.1 * (box.right - box.left):
        left, right = box.left, box.right
    x = left + (right - left) * (1 - np.cos(np.pi * (np.arange(M) + 0.5) / M)) / 2
    for k, place in enumerate(np.column_stack([x, m.model.output(x[:, None])])):
        yield Handle(place, "Drag to move the fit", key=f"through {k}")


def _landscape(m: Now) -> Plot:
    now, best = m.model.coefficients, m.algorithm.solution(m.data).coefficients[1::-1]
    path = weight_space.path_taken(m.trail, m.previous.model.coefficients[1::-1], now[1::-1])
    box = weight_space.frame(np.vstack([path, best]))
    w, b = weight_space.grid(box, 64)
    # The residuals are a mixture of three vectors, so three rows of a QR give their length.
    vectors = [m.model.output(m.data.X) - m.data.t, m.data.X[:, 0], np.ones(m.data.N)]
    R = np.linalg.qr(np.column_stack(vectors), mode="r")
    parts = [row[0] + row[1] * (w - now[1]) + row[2] * (b - now[0]) for row in R]
    lengths = np.hypot.reduce([*parts, np.sqrt(m.algorithm.penalty) * w + 0 * b])
    caption = "Each place is a line y = wx + b, and each contour joins lines of equal loss."
    if len(now) > 2:
        caption = "Contours of equal loss over w₁ and b, with the other weights as they are now."
    ground = (
        weight_space.contours(box, (lengths / (lengths.max() or 1)) ** 2),
        Dots(best[None], "cross", 11, legend="minimum" if len(now) == 2 else "best of all weights"),
    )
    return weight_space.plot(box, ground, path, ("w" if len(now) == 2 else "w₁", "b"), caption)


def _design(m: Now) -> Matrix:
    lit = m.after.touched or (() if m.selected is None else (m.selected,))
    rows = rows_around(lit[0] if lit else 0, m.data.N)
    return Matrix(
        np.roll(features(m.data, m.algorithm.degree)[rows], -1, axis=1),
        tuple(str(m.number(n)) for n in rows),
        (*working.term_names(m.data.p, m.algorithm.degree)[1:], "1"),
        row_title="point",
        lit_rows=tuple(rows.index(n) for n in lit),
        caption="Each row is one point's x̃, so this matrix times w̃ gives the outputs."
        + (" Select a point to see its row." if len(rows) < m.data.N else ""),
    )
