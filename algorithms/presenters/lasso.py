"""The lasso in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import dot, larger, named, num, smaller
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Working, rule, work
from algorithms.core.marks import Mark
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.rounding import snap_to_zero
from algorithms.core.step import Step
from algorithms.core.views import Curve, Pictures
from algorithms.core.wording import count, show
from algorithms.learners.lasso import Lasso, LassoState
from algorithms.learners.least_squares import RegressionModel
from algorithms.presenters import lasso_views, least_squares_views
from algorithms.presenters.lasso_views import Context, constant_line, term_name
from algorithms.presenters.least_squares import describe_residual
from algorithms.presenters.solutions.lasso import LassoSolution
from algorithms.presenters.working import loss_change
from algorithms.textbook import lasso, least_squares


class LassoPresenter(Presenter[Lasso, LassoState, RegressionModel]):
    any_columns = True
    solution = LassoSolution()

    def pseudocode(self, algorithm: Lasso) -> tuple[str, ...]:
        return (
            "from w = 0, find the means, S and s",
            "take the next weight, and find its ρ",
            "wⱼ ← soft(ρ, λ) / Sⱼⱼ, and b follows",
            "after 4 passes, solve for those not 0",
            "stop when no weight moves",
        )

    def curves(self, algorithm: Lasso) -> tuple[Curve, ...]:
        return (
            Curve("loss", "mean loss E/N"),
            Curve("nonzero", "weights that are not 0"),
            Curve("rmse", "RMSE"),
        )

    def explain(self, ctx: Context) -> Explanation:
        phases = {"sums": _sums, "coordinate": _coordinate, "solve": _solve}
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "sums": (least_squares.sums_of_products,),
            "coordinate": (lasso.best_weight, lasso.pull, lasso.soft_threshold),
            "solve": (lasso.move_with_signs,),
        }
        return phases.get(ctx.after.phase, (lasso,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        yield from drawing.regression(ctx)
        under_way = ctx.before is not None and ctx.after.status == "running"
        if under_way and drawing.shows_curve(ctx.view):
            yield drawing.earlier_curve(ctx)
        if ctx.view.plane is None:
            yield from least_squares_views.handles(ctx)

    def insides(self, ctx: Context) -> InsideViews:
        M, views = len(ctx.after.coefficients) - 1, InsideViews()
        if M == 2:
            views["Diamond"] = lambda: lasso_views.diamond(ctx)
        if M > 2:
            views["Weights"] = lambda: lasso_views.weights(ctx)
        views["One weight"] = lambda: lasso_views.one_weight(ctx)
        views["Path, beside ridge's"] = lambda: lasso_views.path(ctx)
        if M > 2:
            views["Diamond"] = lambda: lasso_views.diamond(ctx)
        return views | {"Residuals": lambda: least_squares_views.residual_plot(ctx)}

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Weights", ctx.after.coefficients[None, 1 : ctx.data.p + 1], signed=True)

    def summary(self, ctx: Context) -> str:
        return (
            f"{ctx.metrics['nonzero']} of {count(len(ctx.after.coefficients) - 1, 'weight')} not 0"
        )

    def describe(self, ctx: Context, row: int) -> str:
        return describe_residual(ctx, row)

    def track(self, step: Step[LassoState, RegressionModel]) -> Floats:
        """The first two weights."""
        return step.state.coefficients[1:3]

    def drag(self, drag: Drag[Lasso, RegressionModel]) -> dict[str, Any]:
        return least_squares_views.through_handles(drag)


def pull_line(ctx: Context, w: Floats, j: int) -> Working:
    sums = ctx.algorithm.sums(ctx.data)
    others = np.flatnonzero((w != 0) & (np.arange(len(w)) != j))
    rho = snap_to_zero(lasso.pull(sums.S, sums.s, w, j), abs(sums.s[j]))
    formula = rf"s_{{{j + 1}}} - \sum_{{k \ne {j + 1}}} S_{{{j + 1}k}} w_k"
    return work(rf"\rho_{{{j + 1}}}", formula, sums.s[j] - dot(sums.S[j, others], w[others]), rho)


def loss_line(ctx: Context) -> Working:
    squares = np.sum(ctx.residuals(ctx.outputs) ** 2)
    size = np.abs(ctx.after.coefficients[1:]).sum()
    numbers = 1 / num(ctx.data.N) * (num(squares) / 2 + num(ctx.algorithm.penalty) * size)
    formula = r"\frac{1}{N} \left(\frac{1}{2} \sum (y_n - t_n)^2 + \lambda \sum |w_j|\right)"
    return work("E/N", formula, numbers, ctx.metrics["loss"] * bool(numbers.value()))


def _start(ctx: Context) -> Explanation:
    text = "The run starts from the curve shown."
    if not ctx.after.coefficients[1:].any():
        text = "Every weight starts at 0."
    return Explanation("Start", text, 0, (rule("y(x)", r"w^\top \varphi(x) + b"), loss_line(ctx)))


def _sums(ctx: Context) -> Explanation:
    sums = ctx.algorithm.sums(ctx.data)
    text = (
        "The constant has no penalty, so the fit passes through the means. After that only these "
        "sums of products matter: S of the terms with each other, and s with the target."
    )
    deviation = r"(\varphi_n - \bar{\varphi})"
    lines = (
        work("S", rf"\sum {deviation} {deviation}^\top", None, sums.S),
        work("s", rf"\sum {deviation} (t_n - \bar{{t}})", None, sums.s),
    )
    return Explanation("Sum the products", text, 0, (*lines, constant_line(ctx)))


def _coordinate(ctx: Context) -> Explanation:
    j, penalty = ctx.after.weight, ctx.algorithm.penalty
    w, own = ctx.after.coefficients[1:], ctx.algorithm.sums(ctx.data).S[j, j]
    lines = [pull_line(ctx, w, j)]
    rho = float(np.asarray(lines[0].value))
    if not own:
        text = "This term never varies, so it can explain nothing and its weight is 0."
    else:
        r, S = rf"\rho_{{{j + 1}}}", f"S_{{{j + 1},{j + 1}}}"
        top = rf"\max({r} - \lambda, 0)" if rho >= 0 else rf"\min({r} + \lambda, 0)"
        pull, lam = named(r, rho), named(r"\lambda", penalty)
        soft = larger(pull - lam, 0) if rho >= 0 else smaller(pull + lam, 0)
        formula = rf"\frac{{{top}}}{{{S}}}"
        lines.append(work(f"w_{{{j + 1}}}", formula, soft / named(S, own), w[j], update=True))
        text = f"Its pull ρ = {show(rho)} is within λ = {show(penalty)} of 0, so the weight is 0."
        if w[j]:
            text = (
                f"Its pull ρ = {show(rho)} is moved towards 0 by λ = {show(penalty)}, and the "
                f"weight becomes {show(w[j])}."
            )
    text += f" The mean loss {loss_change(ctx)}."
    line = 4 if ctx.after.status == "converged" else 2
    return Explanation(
        f"The weight of {term_name(ctx, j)}", text, line, (*lines, constant_line(ctx))
    )


def _solve(ctx: Context) -> Explanation:
    w, old = ctx.after.coefficients[1:], ctx.previous.state.coefficients[1:]
    dropped = int(np.count_nonzero(old) - np.count_nonzero(w))
    text = (
        "While no weight changes sign E is a quadratic, so those that are not 0 are solved for at "
        "once."
        + f" {count(dropped, 'weight')} would have crossed 0, and stopped there." * (dropped > 0)
        + f" The mean loss {loss_change(ctx)}."
    )
    used = w[w != 0] if w.any() else np.zeros(1)
    solved = work("w", r"S^{-1} (s - \lambda\, \mathrm{sign}\, w)", None, used)
    line = 4 if ctx.after.status == "converged" else 3
    return Explanation("Solve for the weights in use", text, line, (solved, constant_line(ctx)))
