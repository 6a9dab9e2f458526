"""Logistic regression in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import inverse, named, num
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Box, Contour, Dots, Mark, Path, Role
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.rounding import snapped_products, snapped_squares
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, show, show_point, signed
from algorithms.learners.descent import DescentState
from algorithms.learners.logistic import LogisticModel, LogisticRegression
from algorithms.numerics.polynomial import features
from algorithms.presenters import weight_space, working
from algorithms.presenters.solutions.regression import LogisticSolution
from algorithms.presenters.working import SHORT, tilde
from algorithms.textbook import descent, logistic
from algorithms.textbook.logistic import sigmoid

Context = StepContext[LogisticRegression, DescentState, LogisticModel]
ODDS = float(np.log(3))  # y where the probability is 0.75


class LogisticPresenter(Presenter[LogisticRegression, DescentState, LogisticModel]):
    any_columns = True
    solution = LogisticSolution()

    def pseudocode(self, algorithm: LogisticRegression) -> tuple[str, ...]:
        step = {
            "newton": "w̃ ← w̃ − H⁻¹g, halved if the loss rises",
            "gd": "w̃ ← w̃ − η × mean gradient of all points",
            "sgd": "w̃ ← w̃ − η × gradient at one point",
        }
        return "start with weights w̃ = (w, b)", step[algorithm.solver], "stop when y has settled"

    def curves(self, algorithm: LogisticRegression) -> tuple[Curve, ...]:
        return Curve("loss", "mean loss E/N"), Curve("errors", "errors")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.phase == "overflow":
            return working.overflow(_loss(ctx))
        phases = {"newton": _newton, "shrink": _shrink, "update": _update}
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "newton": (descent.newton, logistic.slopes, logistic.hessian),
            "shrink": (logistic.losses,),
            "update": (descent.gradient_descent, descent.mean_gradient, logistic.slopes),
            "overflow": (descent.gradient_descent,),
        }
        return phases.get(ctx.after.phase, (logistic,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        y = ctx.view.grid(ctx.model)
        # With this scale the shade is 2p − 1.
        yield from drawing.regions(ctx.view, y, scale=2)
        if y.ndim == 2 and y.any():
            legend = "probability 0.25 and 0.75"
            style: dict[str, Any] = {"role": Role.GUIDE, "dash": "dashed", "width": 1}
            yield Contour(ctx.view.box, y, (-ODDS, ODDS), legend=legend, key="quartiles", **style)
        if ctx.after.touched:
            yield drawing.chosen_points(ctx, "n")
        if _is_linear(ctx):
            yield from drawing.line_handles(ctx.view, ctx.model.w, float(ctx.model.b))

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {weight_space.TITLE: lambda: _landscape(ctx)} if ctx.data.p > 1 else {}
        if _binary(ctx):
            views["Sigmoid"] = lambda: _sigmoid(ctx)
        return views | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        w = ctx.after.weights.coefficients[1 : ctx.data.p + 1].reshape(ctx.data.p, -1).T
        names = () if _binary(ctx) else ctx.data.class_names
        yield Pictures("Weights", w, names, signed=True)

    def columns(self, ctx: Context) -> Iterator[Column]:
        yield from super().columns(ctx)
        losses, ids = ctx.algorithm.losses(ctx.data, ctx.model.output(ctx.data.X)), ctx.data.ids
        yield Column("p", "The probability given to the point's own class", ids, np.exp(-losses))
        yield Column("loss", "−ln p, the point's part of the summed loss", ids, losses)

    def summary(self, ctx: Context) -> str:
        if _is_linear(ctx):
            b, *w = working.coefficients(ctx)
            return f"w = {show_point(w)}, b = {show(b)}"
        return f"mean loss {show(ctx.metrics['loss'])}"

    def describe(self, ctx: Context, row: int) -> str:
        loss = logistic.losses(ctx.model.output(ctx.data.X[[row]]), ctx.data.labels[[row]])[0]
        return (
            f"Point {ctx.name(row)} is given probability {show(np.exp(-loss))} of its own class, "
            f"so it adds {show(loss)} to the summed loss."
        )

    def track(self, step: Step[DescentState, LogisticModel]) -> Floats:
        """w₁ and w₂ of each output."""
        return step.state.weights.coefficients[1:3].T.ravel()

    def drag(self, drag: Drag[LogisticRegression, LogisticModel]) -> dict[str, Any]:
        w, b = drawing.dragged_line(drag.view, drag.model.w, drag.handles)
        return {"w": w, "b": b}


def _binary(ctx: Context) -> bool:
    return len(ctx.data.classes) == 2


def _is_linear(ctx: Context) -> bool:
    return ctx.model.w.shape == (ctx.data.p,)


def _loss(ctx: Context) -> Working:
    summand = r"\sum \ln(1 + e^{-t_n y_n})" if _binary(ctx) else r"-\sum \ln p_{n,\mathrm{own}}"
    return working.mean_loss(ctx, summand, r"\lambda \|w\|^2")


def _slope(ctx: Context) -> str:
    return r"(-t_n)\, \sigma(-t_n y_n)" if _binary(ctx) else r"(p_{nk} - t_{nk})"


def _line(ctx: Context) -> int:
    return 2 if ctx.after.status == "converged" else 1


def _start(ctx: Context) -> Explanation:
    text = f"The weights start at zero, so every class has probability 1/{len(ctx.data.classes)}."
    if ctx.after.weights.coefficients.any():
        text = f"The run starts from weights that make {count(ctx.metrics['errors'], 'error')}."
    text += (
        f" The loss E is a sum over the {ctx.data.N:,} points; its mean E/N is "
        f"{show(ctx.metrics['loss'])}."
    )
    model = rule("p(t = {+1})", r"\sigma(y) = \frac{1}{1 + e^{-y}}")
    if not _binary(ctx):
        model = rule("p_k", r"\frac{e^{y_k}}{\sum_j e^{y_j}}")
    return Explanation("Start", text, 0, (model, _loss(ctx)))


def _newton(ctx: Context) -> Explanation:
    assert ctx.after.found is not None
    share = float(ctx.after.found[0])
    text = "The gradient g and Hessian H of the sum E describe a bowl, and the weights "
    text += (
        "jump to its bottom." if share == 1 else f"go s = {show(share)} of the way to its bottom."
    )
    text += f" The mean loss {working.loss_change(ctx)}."
    old, new = working.coefficients(ctx, before=True), working.coefficients(ctx)
    formula = r"\tilde{w} - H^{-1} g" if share == 1 else r"\tilde{w} - s\, H^{-1} g"

    gradient = rf"\sum {_slope(ctx)}\, \tilde{{x}}_n"
    if ctx.algorithm.penalty:
        gradient += r" + 2\lambda (w, 0)"

    shortened: Given = {} if share == 1 else {"s": share}
    if old.ndim == 1 and len(old) <= SHORT:
        x = tilde(features(ctx.data, ctx.algorithm.degree).T).T
        y = ctx.previous.model.output(ctx.data.X)
        penalised = ctx.algorithm.ridge * np.r_[np.ones(len(old) - 1), 0]
        g = snapped_products(x, ctx.algorithm.slopes(ctx.data, y)) + penalised * tilde(old)
        H = snapped_squares(logistic.hessian(x, y) + np.diag(penalised))
        step = (inverse(H) if share == 1 else share * inverse(H)) @ g
        weight, numbers, result = r"\tilde{w}", num(tilde(old)) - step, tilde(new)
        given: Given = {weight: tilde(old), "H": H, "g": g}
    else:
        place = np.unravel_index(np.abs(new - old).argmax(), old.shape)
        weight, move = working.weight_name(*place), (old - new)[place] / share
        formula = rf"{weight} - {'' if share == 1 else 's'} [H^{{-1}} g]_{{{weight}}}"
        numbers = num(old[place]) - (move if share == 1 else num(share) * move)
        given, result = {weight: old[place], f"[H^{{-1}} g]_{{{weight}}}": move}, new[place]
        text += working.which_weight(ctx)
    update = work(weight, formula, numbers, result, update=True, given=given | shortened)
    lines = rule("g" if _binary(ctx) else "g_k", gradient), update, _loss(ctx)
    return Explanation("Newton step", text, _line(ctx), lines)


def _shrink(ctx: Context) -> Explanation:
    assert ctx.after.found is not None
    text = (
        "These weights are far worse than none, and leave too little curvature for Newton's "
        f"method, so they are multiplied by s = {show(ctx.after.found[0])}. The mean loss "
        f"{working.loss_change(ctx)}."
    )
    old, new = ctx.previous.state.weights.coefficients, ctx.after.weights.coefficients
    place = np.unravel_index(np.abs(old).argmax(), old.shape)
    weight = working.weight_name(*place)
    numbers = named("s", ctx.after.found[0]) * named(weight, old[place])
    largest = work(weight, rf"s\, {weight}", numbers, new[place], update=True)
    return Explanation("Shrink the weights", text, 0, (largest, _loss(ctx)))


def _update(ctx: Context) -> Explanation:

    lines: tuple[Working, ...] = working.gradient_step(ctx, _slope(ctx), r"2\lambda")
    title = "Step downhill"
    text = f"The weights move against the mean gradient of the {ctx.data.N:,} points."
    if ctx.after.touched:
        n = ctx.after.touched[0]
        y, t = ctx.previous.model.output(ctx.data.X[[n]]), ctx.data.t[n]
        own = logistic.probabilities(y)[0, ctx.data.labels[n]]
        title = f"Learn from point {ctx.name(n)}"
        text = f"Its own class has probability {show(own)}; the step follows its gradient alone."
        if _binary(ctx):
            miss = sigmoid(-t * y)[0]
            text = (
                f"It has t = {signed(t)} and y = {show(y[0])}, so σ(−t y) = {show(miss)}; the step "
                "follows its gradient."
            )
    text += f" The mean loss {working.loss_change(ctx)}.{working.which_weight(ctx)}"
    return Explanation(title, text, _line(ctx), lines)


def _landscape(ctx: Context) -> Plot:
    """The loss over w₁ and w₂; with more classes, those of the selected point's class."""
    k = 0 if _binary(ctx) or ctx.selected is None else int(ctx.data.labels[ctx.selected])
    before, after = (s.state.weights.coefficients[1:3].T.ravel() for s in (ctx.previous, ctx.step))
    path = weight_space.path_taken(ctx.trail, before, after)[:, 2 * k : 2 * k + 2]
    square, now = weight_space.frame(np.vstack([path, np.zeros(2)])), path[-1]
    box = ctx.view.filling(square)
    rows = weight_space.sample(ctx.data.N)
    X, labels = ctx.data.X[rows], ctx.data.labels[rows]
    y, t = ctx.model.output(X), 2.0 * labels - 1
    caption = "Contours of the loss over w₁ and w₂"
    if not _binary(ctx):  # With the other classes held, softmax is one class against the rest.
        y = y[:, k] - np.logaddexp.reduce(np.delete(y, k, axis=1), axis=1)
        t = np.where(labels == k, 1.0, -1.0)
        caption += f" of class {ctx.data.classes[k]}"
    w1, w2 = weight_space.grid(box, weight_space.samples(ctx.view, 2 * len(rows)))
    across = -t * (y + (w1 - now[0])[..., None] * X[:, 0])
    losses = logistic.softplus(across - (w2 - now[1])[..., None] * (t * X[:, 1]))
    values = losses.mean(axis=-1)
    if ctx.algorithm.penalty:
        values += ctx.algorithm.penalty / ctx.data.N * (w1**2 + w2**2)
    held = "b as it is" if ctx.model.w.shape == (2,) else "the other weights as they are"
    caption += f", with {held} now.{weight_space.sample_note(ctx.data.N)}"
    ground = [weight_space.contours(box, values)]
    return weight_space.plot(square, ground, path, ("w₁", "w₂"), caption)


def _sigmoid(ctx: Context) -> Plot:
    rows = weight_space.sample(ctx.data.N)
    y, labels = ctx.model.output(ctx.data.X[rows]), ctx.data.labels[rows]
    reach = max(5.0, 1.05 * float(np.abs(y).max()))
    ys = reach * np.linspace(-1, 1, 161) ** 3
    marks: list[Mark] = [Path(np.column_stack([ys, sigmoid(ys)]), width=2)]
    for k in (0, 1):
        places = np.column_stack([y[labels == k], labels[labels == k]])
        marks.append(Dots(places, "class", 7, role=k, opacity=0.7, key=f"class {k}"))
    caption = (
        f"The curve is the probability of class {ctx.data.classes[1]}. Each point sits at its "
        f"output y, at height 1 if it is in that class.{weight_space.sample_note(ctx.data.N)}"
    )
    return Plot(tuple(marks), Box(-reach, reach, -0.1, 1.1), "y(x)", "σ(y)", caption=caption)
