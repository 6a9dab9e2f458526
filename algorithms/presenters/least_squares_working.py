"""The three steps of exact least squares, in words and numbers."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arithmetic import inverse, named, num, total, written_out
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.rounding import snap_to_zero, snapped_products
from algorithms.core.wording import show, show_point
from algorithms.learners.least_squares import deviations
from algorithms.numerics.polynomial import features
from algorithms.presenters import working
from algorithms.presenters.least_squares_views import Context
from algorithms.presenters.working import FEW, SHORT


def loss_line(ctx: Context) -> Working:
    return working.mean_loss(ctx, r"\sum \frac{1}{2}(y_n - t_n)^2", r"\frac{\lambda}{2}\|w\|^2")


def _mean(values: Floats) -> float:
    """The mean, or 0 if it is only what rounding left, as it is for standardised points."""
    return float(snap_to_zero(values.mean(), np.abs(values).max()))


def _terms(ctx: Context) -> str:
    if ctx.data.p == 1:
        return "powers of x"
    return "inputs" if ctx.algorithm.degree == 1 else "inputs and their products"


def _written(ctx: Context, terms: int) -> bool:
    """The sums of high powers of one input are too wide to be of use."""
    return terms <= SHORT or ctx.data.p > 1


def _averaged(letter: str, values: Floats, mean: float) -> Working:
    summed = written_out(values, FEW) if mean or len(values) <= FEW else num(0)
    numbers = named(rf"\sum {letter}_n", summed) / named("N", len(values))
    return work(rf"\bar{{{letter}}}", rf"\frac{{1}}{{N}} \sum {letter}_n", numbers, mean)


def means(ctx: Context) -> Explanation:
    x, t, N = features(ctx.data, ctx.algorithm.degree)[:, 1:], ctx.data.t, ctx.data.N
    level = _mean(t) and ctx.model.coefficients[0]
    lines = [_averaged("t", t, level)]
    text = f"The targets average {show(level)}, which is the best flat line."
    if x.shape[1] == 1:
        lines.append(_averaged("x", x[:, 0], _mean(x)))
        text += f" The best line of all also passes through {show_point([_mean(x), level])}."
    elif x.shape[1]:
        text += f" The {x.shape[1]:,} {_terms(ctx)} make a vector φ, which is averaged too."
        formula = r"\frac{1}{N} \sum \varphi_n"
        if _written(ctx, x.shape[1]):
            summed = snapped_products(x, np.ones(N))
            given: Given = {r"\sum \varphi_n": summed, "N": N}
            numbers = 1 / num(N) * summed
            lines.append(work(r"\bar{\varphi}", formula, numbers, summed / N, given=given))
        else:
            lines.append(rule(r"\bar{\varphi}", formula))
    return Explanation("Find the means", text, 1, tuple(lines))


def _deviations(ctx: Context) -> tuple[Floats, Floats]:
    """Of the powers of x, and of the targets, from their means."""
    dx, dt = deviations(features(ctx.data, ctx.algorithm.degree)[:, 1:]), deviations(ctx.data.t)
    return snap_to_zero(dx, np.abs(dx).max(axis=0)), snap_to_zero(dt, np.abs(dt).max())


def _cross_sums(ctx: Context) -> Floats:
    """s, which the sums step found."""
    assert ctx.after.found is not None
    dx, dt = _deviations(ctx)
    return snap_to_zero(ctx.after.found, np.abs(dx.T) @ np.abs(dt))


def sums(ctx: Context) -> Explanation:
    dx, dt = _deviations(ctx)
    s = _cross_sums(ctx)
    products, first = dx[:, 0] * dt, s[0]
    if ctx.data.N <= FEW:
        numbers = total(num(a) * b for a, b in zip(dx[:, 0], dt, strict=True))
    else:
        numbers = num(products[products > 0].sum()) - -products[products < 0].sum()
    cross = r"\sum (x_n - \bar{x})(t_n - \bar{t})"
    if dx.shape[1] == 1:
        squares = total(num(a) ** 2 for a in dx[:, 0]) if ctx.data.N <= FEW else None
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
            f"The vector s sums how the {_terms(ctx)} vary with the target, and the matrix S how "
            "they vary with each other."
        )
        formulas = (
            ("s", r"\sum (\varphi_n - \bar{\varphi})(t_n - \bar{t})", s),
            (
                "S",
                r"\sum (\varphi_n - \bar{\varphi})(\varphi_n - \bar{\varphi})^\top",
                snapped_products(dx, dx),
            ),
        )
        lines = [work("s_1", cross, numbers, first)] + [
            work(name, formula, None, value) if _written(ctx, len(s)) else rule(name, formula)
            for name, formula, value in formulas
        ]
    return Explanation("Sum the products", text, 2, tuple(lines))


def solve(ctx: Context) -> Explanation:
    x = features(ctx.data, ctx.algorithm.degree)[:, 1:]
    penalty, s = ctx.algorithm.penalty, _cross_sums(ctx)
    (b,), w = np.split(working.coefficients(ctx), [1])
    S, level = snapped_products(deviations(x), deviations(x)), _mean(ctx.data.t)

    if len(w) == 1:
        text = f"The line turns about the means to a slope of {show(w[0])}."
        below = named("S_{xx}", S[0, 0])
        below = below + named(r"\lambda", penalty) if penalty else below
        formula = r"\frac{S_{xt}}{S_{xx} + \lambda}" if penalty else r"\frac{S_{xt}}{S_{xx}}"
        slope = work("w", formula, named("S_{xt}", s[0]) / below, w[0])
        numbers = named(r"\bar{t}", level) - named("w", w[0]) * named(r"\bar{x}", _mean(x))
        constant = work("b", r"\bar{t} - w \bar{x}", numbers, b)
    else:
        text = f"Setting the gradient to zero gives {len(w)} linear equations for w."
        formula = r"(S + \lambda I)^{-1} s" if penalty else "S^{-1} s"
        slope = rule("w", formula)
        if _written(ctx, len(w)):
            given: Given = {"S": S, "s": s} | ({r"\lambda": penalty} if penalty else {})
            slope = work("w", formula, inverse(S + penalty * np.eye(len(w))) @ s, w, given=given)
        at_means = snapped_products(w, np.array(list(map(_mean, x.T))))
        constant = working.constant_line(level, at_means, b)
    if ctx.after.notes:
        text = "The equations have many solutions here, so the simplest is taken."
        slope = work("w", "", None, w[0]) if len(w) == 1 else rule("S w", "s")
    text += f" The mean loss {working.loss_change(ctx)}."
    crowded = len(w) == SHORT and slope.numbers
    lines: tuple[Working, ...] = (slope, constant) if crowded else (slope, constant, loss_line(ctx))
    if ctx.data.p > 1 and ctx.algorithm.degree == 1 and not ctx.after.notes:
        text += " The normal equations, with a 1 after each x, give the same in one go."
        lines = (slope, constant, *_in_one_go(ctx, np.append(w, b)))
    return Explanation("Solve", text, 3, lines)


def _in_one_go(ctx: Context, weights: Floats) -> Iterator[Working]:
    """X̃ᵀX̃ and X̃ᵀt, which is how most courses set out a regression on several inputs."""
    X, penalty = ctx.data.augmented, ctx.algorithm.penalty
    square, cross = r"\tilde{X}^\top \tilde{X}", r"\tilde{X}^\top t"
    yield work(square, "", None, snapped_products(X, X))
    yield work(cross, "", None, snapped_products(X, ctx.data.t))
    ridge = r" + \lambda\, \mathrm{diag}(1, \ldots, 1, 0)" if penalty else ""
    yield work(r"\tilde{w}", f"({square}{ridge})^{{-1}} {cross}", None, weights)
