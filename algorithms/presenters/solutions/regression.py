"""The worked solutions of least squares and logistic regression."""

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from algorithms.core import exact
from algorithms.core.arithmetic import inverse
from algorithms.core.equation import OUTPUT, Equation, Polynomial
from algorithms.core.explanation import Passage, Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.rounding import snapped_products, snapped_squares
from algorithms.core.solution import Block, Fractions, Solution, by_point, point_names, typed_data
from algorithms.core.tables import matrix, numbered, table
from algorithms.core.value_tables import term_names
from algorithms.learners.descent import EVERY_ROW, DescentState
from algorithms.learners.least_squares import LinearRegression, RegressionModel
from algorithms.learners.logistic import LogisticModel, LogisticRegression
from algorithms.numerics.polynomial import features, terms
from algorithms.presenters import working
from algorithms.presenters.working import DescentContext as Context
from algorithms.presenters.working import tilde
from algorithms.textbook import least_squares, logistic


class LeastSquaresSolution(Solution[LinearRegression, DescentState, RegressionModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        own, phase, w = ctx.algorithm, ctx.after.phase, before.get("coefficients")
        if ctx.before is None:
            return {"coefficients": exact.as_typed(ctx.model.coefficients)}
        if len(ctx.model.coefficients) > 10:
            return {}
        x, t = exact_design(ctx), typed_data(ctx)[1]
        ridge = exact.as_typed(own.penalty * (np.arange(x.shape[1]) > 0))
        found: dict[str, Any] = {"x": (x, x.T @ x, x.T @ t, least_squares.mean(x), t.sum())}
        if phase == "solve":
            w = exact.solved(x.T @ x + np.diag(ridge), x.T @ t)
            found["at the means"] = w[1:] @ least_squares.mean(x)[1:]
        elif phase != "update":
            w = np.append(least_squares.mean(t), 0 * ridge[1:])
        elif w is None:
            return {}
        else:
            rows = list(ctx.after.touched) or EVERY_ROW
            slopes = least_squares.slopes(x @ w, t)
            g = x[rows].T @ slopes[rows] / len(t[rows]) + ridge * w / len(t)
            found["step"] = x @ w, slopes, x.T * slopes, x.T @ slopes, g
            w = w - exact.typed_number(own.rate) * g
        centred = np.column_stack([x, t]) - least_squares.mean(np.column_stack([x, t]))
        found["sums"] = (
            centred,
            centred.T @ centred,
            centred[:, -1:] * centred,
            least_squares.mean(t),
        )
        losses = least_squares.losses(x @ w, t)
        return found | {"coefficients": w, "fit": (x @ w, t - x @ w, losses, losses.sum())}

    def equation(self, ctx: Context, room: int) -> Equation:
        w = ctx.exact["coefficients"] if ctx.exact else working.coefficients(ctx)
        return Equation(_general(ctx), _polynomials(ctx, w, room))

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield _design(ctx)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        x, t, names = _columns(ctx), ctx.data.t, _names(ctx)
        if ctx.after.phase == "sums":
            centred = dict(zip(names[:-1], (x - x.mean(axis=0)).T, strict=False))
            centred["t"] = t - t.mean()
            yield by_point(ctx, "Each column less its mean", centred)
        elif ctx.after.phase == "solve":
            ridge = ", with λ added on the diagonal for every weight but b"
            yield f"The normal equations are X̃ᵀX̃ w̃ = X̃ᵀt{ridge * bool(ctx.algorithm.penalty)}."
            both = np.column_stack([snapped_products(x, x), snapped_products(x, t)])
            yield matrix("X̃ᵀX̃, and X̃ᵀt beside it", both, names, [*names, "X̃ᵀt"])
            yield fit_table(ctx)
        elif ctx.after.phase == "update":
            y = ctx.previous.model.output(ctx.data.X)
            yield by_point(ctx, "Before this step", {"t": t, "y": y, "y − t": -ctx.residuals(y)})
            yield _weights(ctx)

    def result(self, ctx: Context) -> Passage:
        w, own = tilde(working.coefficients(ctx)), ctx.algorithm
        order = f"w̃ holds the weights of {', '.join(_names(ctx)[:-1])}, then b." * (1 < len(w) <= 7)
        if own.solver != "exact" or ctx.after.notes or len(w) > 4:
            return Passage(order, (work(r"\tilde{w}", "", None, w),))
        x = _columns(ctx)
        A = snapped_products(x, x) + own.penalty * np.diag(np.arange(len(w)) < len(w) - 1)
        ridge = r" + \lambda\, \mathrm{diag}(1, \ldots, 1, 0)" * bool(own.penalty)
        formula = rf"(\tilde{{X}}^\top \tilde{{X}}{ridge})^{{-1}} \tilde{{X}}^\top t"
        numbers = inverse(A) @ snapped_products(x, ctx.data.t)
        return Passage(order, (work(r"\tilde{w}", formula, numbers, w),))


class LogisticSolution(Solution[LogisticRegression, DescentState, LogisticModel]):
    def equation(self, ctx: Context, room: int) -> Equation:
        lines, K = _polynomials(ctx, working.coefficients(ctx), room), len(ctx.data.classes)
        return Equation(_general(ctx), lines, *(("sign", 1) if K == 2 else ("largest", K)))

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield _design(ctx)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.after.phase not in ("newton", "update"):
            return
        y = ctx.previous.model.output(ctx.data.X)
        slopes, p = ctx.algorithm.slopes(ctx.data, y), logistic.probabilities(y)
        columns = {"t": ctx.data.t, "y": y, "σ(y)": p[:, 1], "∂E/∂y": slopes}
        if y.ndim > 1:
            columns = numbered("y", y.T) | numbered("p", p.T) | numbered("∂E/∂y", slopes.T)
        yield by_point(ctx, "Before this step", columns)
        if ctx.after.phase == "newton" and y.ndim == 1:
            names = _names(ctx)
            ridge = ctx.algorithm.ridge * np.diag(np.arange(len(names)) < len(names) - 1)
            H = snapped_squares(logistic.hessian(_columns(ctx), y) + ridge)
            yield matrix("The Hessian H", H, names, names)
        yield _weights(ctx)

    def result(self, ctx: Context) -> Passage:
        w = working.coefficients(ctx)
        text = (
            f"The probability of {ctx.data.classes[1]} is σ(y(x))."
            if w.ndim == 1
            else "Softmax turns the outputs into probabilities."
        )
        lines: tuple[Working, ...] = work("w", "", None, w[1:].T), work("b", "", None, w[0])
        return Passage(text, lines)


def exact_design(ctx: StepContext[Any, Any, Any]) -> exact.Exact:
    """Each point's terms in fractions, the constant first."""
    own, X = terms(ctx.data.p, ctx.algorithm.degree), typed_data(ctx)[0]
    return np.array([[prod(x[list(term)], start=Fraction(1)) for term in own] for x in X])


def fit_table(ctx: StepContext[Any, Any, Any]) -> Block:
    columns = {"t": ctx.data.t, "y": ctx.outputs, "t − y": ctx.residuals(ctx.outputs)}
    return by_point(ctx, "The fit", columns)


def _general(ctx: Context) -> str:
    return "y(x) = wᵀx + b" if ctx.algorithm.degree == 1 else "y(x) = wᵀφ(x) + b"


def _polynomials(ctx: Context, w: Any, room: int) -> tuple[Polynomial, ...]:
    if w.size > room or len(w) > 150:
        return ()
    names = [OUTPUT] if w.ndim == 1 else [f"y_{{{k + 1}}}(x)" for k in range(w.shape[1])]
    own = terms(ctx.data.p, ctx.algorithm.degree)
    outputs = zip(names, w.reshape(len(w), -1).T, strict=True)
    return tuple(Polynomial(name, dict(zip(own, values, strict=True))) for name, values in outputs)


def _names(ctx: Context) -> list[str]:
    constant, *others = term_names(ctx.data.p, ctx.algorithm.degree)
    return [*others, constant]


def _columns(ctx: Context) -> Any:
    return tilde(features(ctx.data, ctx.algorithm.degree).T).T


def _design(ctx: Context) -> Block:
    return matrix("The design matrix X̃", _columns(ctx), point_names(ctx), _names(ctx))


def _weights(ctx: Context) -> Block:
    old = working.coefficients(ctx, before=True)
    *_, g = working.gradient_parts(ctx, old)
    slope = {"g": g * ctx.data.N} if ctx.after.phase == "newton" else {"mean gradient g": g}
    columns = {"before": old, **slope, "after": working.coefficients(ctx)}
    return table("Every weight", "of", _names(ctx), {name: tilde(v) for name, v in columns.items()})
