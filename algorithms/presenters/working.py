"""Lines of working that the linear learners share. Weights are shown as w̃ = (w, b)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import Term, dot, named, num, total, written_out
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.rounding import snap_to_zero, snapped_products, snapped_weights
from algorithms.core.step import Step
from algorithms.core.wording import show_apart
from algorithms.learners.descent import DescentState, rows_of
from algorithms.numerics.polynomial import features

DescentContext = StepContext[Any, DescentState, Any]
FEW = 6  # a sum of up to this many terms is written out
SHORT = 3  # and so is a vector of up to this many


def tilde(weights: Floats) -> Floats:
    """The constant moved to the end."""
    return np.roll(weights, -1, axis=0)


def coefficients(ctx: DescentContext, before: bool = False) -> Floats:
    """Those after this step or before it, with 0 for any whose effect on y is lost in rounding."""
    values = (ctx.previous.state if before else ctx.after).weights.coefficients
    reach = np.abs(features(ctx.data, ctx.algorithm.degree)).max(axis=0)
    return snapped_weights(values, reach, max(np.abs(values.T * reach).max(), ctx.target_size))


def gradient_parts(ctx: DescentContext, old: Floats) -> tuple[Floats, Any, Floats]:
    """For this step's points, at the weights before it: their terms, ∂loss/∂y, and the mean g."""
    learner, rows = ctx.algorithm, rows_of(ctx.after.touched)
    x, g = features(ctx.data, learner.degree)[rows], learner.gradient(ctx.data, old, rows)
    slopes = learner.slopes(ctx.data, x @ old, rows)
    return x, slopes, snap_to_zero(g, np.abs(x.T) @ np.abs(slopes) / len(x))


def constant_line(level: Term, at_means: Term, b: ArrayLike) -> Working:
    """The b with which a fit passes through the means."""
    numbers = named(r"\bar{t}", level) - named(r"w^\top \bar{\varphi}", at_means)
    return work("b", r"\bar{t} - w^\top \bar{\varphi}", numbers, b)


def mean_loss(ctx: DescentContext, summand: str, penalty: str) -> Working:
    """E / N, for the weights after this step."""
    weights = ctx.after.weights
    loss = _loss_of(ctx, ctx.step)
    numbers = written_out(ctx.algorithm.losses(ctx.data, weights(ctx.data.X)) * (loss != 0), FEW)
    if ctx.algorithm.penalty:
        summand += f" + {penalty}"
        numbers += ctx.algorithm.penalty_term(weights.coefficients)
    formula = rf"\frac{{1}}{{N}} \left({summand}\right)"
    return work("E/N", formula, 1 / num(ctx.data.N) * numbers, loss)


def _loss_of(ctx: StepContext[Any, Any, Any], step: Step[Any, Any]) -> float:
    """0 for a curve that passes through every point to within rounding."""
    loss = step.metrics["loss"]
    return loss if snap_to_zero(np.sqrt(abs(loss)), ctx.target_size) else 0.0


def overflow(loss: Working) -> Explanation:
    text = "This step would make the weights too large to hold, so they stay as they were."
    return Explanation("Diverged", text, 1, (loss,))


def loss_change(ctx: StepContext[Any, Any, Any]) -> str:
    before, after = _loss_of(ctx, ctx.previous), _loss_of(ctx, ctx.step)
    old, new = show_apart(before, after)
    if old == new:
        return f"stays at {new}"
    return f"{'falls' if after < before else 'rises'} from {old} to {new}"


def output_at(ctx: DescentContext, n: int) -> Working:
    """y_n before this step, for a model with one output."""
    x, old = features(ctx.data, ctx.algorithm.degree)[n], ctx.previous.state.weights.coefficients
    numbers = dot(old[1:], x[1:]) + old[0] if len(x) > 1 else num(old[0])
    formula = r"\tilde{w}^\top \tilde{x}_n"
    return work(
        f"y_{{{ctx.number(n)}}}",
        formula,
        numbers if len(x) <= FEW or ctx.data.p > 2 else None,
        x @ old,
        given={r"\tilde{w}": tilde(old), r"\tilde{x}_n": tilde(x)},
    )


def gradient_step(ctx: DescentContext, slope: str, ridge: str) -> tuple[Working, Working]:
    """The mean gradient and the update: whole if short, or else for the weight that moved most.

    `slope` is the formula of ∂loss/∂y_n, and `ridge` that of the penalty's multiple of w.
    """
    learner, N, touched = ctx.algorithm, ctx.data.N, ctx.after.touched
    old, new = coefficients(ctx, before=True), coefficients(ctx)
    x, slopes, g = gradient_parts(ctx, old)
    if old.size <= SHORT:
        names = "g", r"\tilde{w}", r"\tilde{x}_n", "(w, 0)"
        penalised = tilde(np.r_[0, old[1:]]) if len(old) > 1 else None
        x, g, old, new = tilde(x.T).T, tilde(g), tilde(old), tilde(new)
    else:
        place = np.unravel_index(np.abs(g).argmax(), g.shape)
        j = int(place[0])
        weight = weight_name(*place)
        index = ",".join(map(str, [*(k + 1 for k in place[1:]), j]))
        names = f"g_{{{index}}}", weight, rf"\varphi_{{{j}}}(x_n)" if j else "", weight
        penalised = old[place] if j else None
        slopes = slopes[(slice(None), *place[1:])]
        x, g, old, new = x[:, j], g[place], old[place], new[place]

    formula = rf"{slope}\, {names[2]}"
    if touched:
        numbers = num(slopes[0]) * x[0]
        given: Given = {slope: slopes[0]} | ({names[2]: x[0]} if names[2] else {})
    else:
        summed = snapped_products(x, slopes)
        given = {rf"\sum {formula}": summed, "N": N}
        formula = rf"\frac{{1}}{{N}} \sum {formula}"
        numbers = 1 / num(N) * (total((slopes * x.T).T) if N <= FEW else num(summed))
    if learner.penalty and penalised is not None:
        formula += rf" + \frac{{{ridge}}}{{N}} {names[3]}"
        numbers += num(learner.ridge) / N * penalised
        given |= {ridge: learner.ridge, "N": N, names[3]: penalised}
    moved = named(names[1], old) - named(r"\eta", learner.rate) * named(names[0], g)
    return (
        work(names[0], formula, numbers, g, given=given),
        work(names[1], rf"{names[1]} - \eta\, {names[0]}", moved, new, update=True),
    )


def which_weight(ctx: DescentContext) -> str:
    """A sentence to go with `gradient_step`, where that cannot show every weight."""
    return " Below is the weight that moved most." * (ctx.after.weights.coefficients.size > SHORT)


def weight_name(*place: int | np.intp) -> str:
    """The symbol of coefficient j, or of coefficient j of class k."""
    j, classes = place[0], [str(k + 1) for k in place[1:]]
    index = ",".join([*classes, str(j)] if j else classes)
    return ("w" if j else "b") + (f"_{{{index}}}" if index else "")
