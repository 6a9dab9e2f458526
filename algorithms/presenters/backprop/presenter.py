"""The networks in words and marks."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.core import drawing
from algorithms.core.explanation import Explanation, quotient, rule
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import Code, InsideViews, Presenter
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, figures_apart, show, show_apart, subscript
from algorithms.learners.backprop.losses import LOGISTIC, SOFTMAX, SQUARED_ERRORS
from algorithms.learners.backprop.models import NetworkModel
from algorithms.learners.backprop.optimisers import MOST_NEWTON_WEIGHTS, quickprop_cases
from algorithms.learners.backprop.state import NetworkState
from algorithms.learners.backprop.training import Backpropagation
from algorithms.presenters.backprop import extra_inputs, views, working
from algorithms.presenters.backprop.passes import explain_pass
from algorithms.presenters.backprop.solution import NetworkSolution
from algorithms.presenters.backprop.working import PHASES, Context
from algorithms.presenters.cluster_marks import numbered
from algorithms.textbook import backprop, descent, dropout
from algorithms.textbook.descent import GROWTH

RULES = {
    "sgd": "update: Δw = −η g",
    "momentum": "update: Δw ← α Δw − η g",
    "adam": "update: Δw = −η m̂ / (√v̂ + ε)",
    "newton": "update: Δw = −(H + μI)⁻¹ g",
    "quickprop": "update: Δw ← Δw g / (last g − g)",
}
UPDATES: dict[str, Callable[..., object]] = {
    "sgd": descent.gradient_descent,
    "momentum": descent.momentum,
    "adam": descent.adam,
    "newton": descent.newton,
    "quickprop": descent.quickprop,
}
LOSSES = {
    **dict.fromkeys(SQUARED_ERRORS.values(), r"\frac{1}{2}\|t_n - y_n\|^2"),
    LOGISTIC: r"\ln(1 + \exp(-t_n y_n))",
    SOFTMAX: r"\ln \sum_k \exp(y_k) - y_{\mathrm{true}}",
}
MOST_RINGS = 128


class NetworkPresenter(Presenter[Backpropagation, NetworkState, NetworkModel]):
    any_columns = True
    solution = NetworkSolution()
    model_insides = ("Network",)

    def pseudocode(self, algorithm: Backpropagation) -> tuple[str, ...]:
        passes: tuple[str, ...] = ("values forward, errors back: gradient g",)
        if algorithm.detail == "layer":
            passes = (
                "forward: z = h(Σ w z + b)",
                "error at the output: δ = ∂Jₙ/∂y",
                "backward: δ = h′ Σ w δ",
            )
        if algorithm.dropout_in_use:
            passes = (f"drop units; {passes[0]}", *passes[1:])
        update = RULES[algorithm.optimizer] + ", then shrink w by τ" * bool(algorithm.l1_in_use)
        stop = ("return to the best held-out epoch",) if algorithm.early_stopping else ()
        return ("start from random or given weights", *passes, update, *stop)

    def curves(self, algorithm: Backpropagation) -> tuple[Curve, ...]:
        score = Curve("rmse", "RMSE") if algorithm.task == "regress" else Curve("errors", "errors")
        return Curve("loss", "mean loss", log=True), score

    def explain(self, ctx: Context) -> Explanation:
        if ctx.before is None:
            return _start(ctx)
        if ctx.after.phase in PHASES:
            return explain_pass(ctx)
        lines = len(self.pseudocode(ctx.algorithm))
        if ctx.after.phase == "return":
            return _return(ctx, lines - 1)
        line = lines - 1 - ctx.algorithm.early_stopping
        if ctx.after.status == "diverged":
            text = (
                "Each step overshoots by more than the last, so training stops here. The mean "
                f"loss began at {show(ctx.after.first_loss)}, and is {show(ctx.metrics['loss'])} "
                "with the last finite weights."
            )
            return Explanation("Diverged", text, line, (working.loss_line(ctx),))
        return _update(ctx, line)

    def code(self, ctx: Context) -> Code:
        loss = ctx.algorithm.objective(ctx.data).loss
        delta = loss.errors if loss.output == "linear" else backprop.squashed_delta
        shrink = (descent.shrunk,) if ctx.algorithm.l1_in_use else ()
        update = backprop.gradients, UPDATES[ctx.algorithm.optimizer], *shrink
        passes = dropout if ctx.algorithm.dropout_in_use else backprop
        whole = passes.forward, passes.backward, *update
        phases: dict[str, Code] = {
            "forward": (passes.forward,),
            "error": (delta,),
            "backward": (passes.backward,),
            "return": (backprop.forward,),  # all that it does is score the best weights again
            "update": update,
            "batch": whole,
            "epoch": whole,
        }
        return phases.get(ctx.after.phase, (backprop,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.data.task == "regress" and ctx.view.plane is not None:
            yield from drawing.regression(ctx)
        elif ctx.data.task == "regress":
            yield drawing.residuals(ctx, ctx.outputs)
            yield drawing.fitted_curve(ctx.view, ctx.model)
        else:
            y = ctx.view.grid(ctx.model)
            yield from drawing.regions(ctx.view, y, 0.8 if ctx.algorithm.loss == "squared" else 3)
        rows, places = list(ctx.after.touched), drawing.places(ctx)
        if 1 < len(rows) <= min(MOST_RINGS, ctx.data.N - 1):
            yield Dots(places[rows], "ring", 17, role=Role.ACTIVE, width=1, legend="this batch")
        if ctx.after.phase in PHASES or len(rows) == 1:
            label = (f"n = {ctx.number(rows[0])}",)
            yield Dots(
                places[rows[:1]], "ring", 28, label, role=Role.ACTIVE, width=2, legend="this point"
            )

    def insides(self, ctx: Context) -> InsideViews:
        offered: InsideViews = {"Network": lambda: views.graph(ctx)}
        if layer := views.plane_layer(ctx.algorithm.hidden):
            offered["Hidden layer's plane"] = lambda: views.bent_plane(ctx, layer)
        if len(ctx.after.w) <= MOST_NEWTON_WEIGHTS:
            offered["Hessian"] = lambda: views.hessian(ctx)
        return offered | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        title = "The first layer's units" if ctx.algorithm.hidden else "Weights"
        yield replace(numbered(title, ctx.model.weights[0][: ctx.data.p].T), signed=True)

    def columns(self, ctx: Context) -> Iterator[Column]:
        if ctx.data.targets is None:
            yield from super().columns(ctx)
        else:
            for k, y in enumerate(ctx.model.predict(ctx.data.X).T, 1):
                yield Column(f"y{subscript(k)}", f"Output {k} at this point", ctx.data.ids, y)
        each = ctx.algorithm.full_pass(ctx.data, ctx.after.w).each
        yield Column("Jₙ", "This point's share of the summed loss", ctx.data.ids, each)

    def summary(self, ctx: Context) -> str:
        text = f"{count(ctx.after.epoch, 'epoch')} done, mean loss {show(ctx.metrics['loss'])}"
        if ctx.algorithm.l1_in_use:
            zero = np.concatenate([W.ravel() == 0 for W in ctx.model.weights])
            text += f", {zero.sum():,} of {count(len(zero), 'weight')} at zero"
        return text

    def ending(self, ctx: Context) -> str:
        """Running out of epochs is how a network usually ends, and is no failure."""
        state = ctx.after
        if state.status != "limit":
            return ""
        if ctx.metrics.get("errors") == 0:
            return "Fits every training point"
        return "Finished its epochs" * (state.epoch - state.first_epoch >= ctx.algorithm.epochs)

    def describe(self, ctx: Context, row: int) -> str:
        each = ctx.algorithm.full_pass(ctx.data, ctx.after.w).each
        return (
            f"Point {ctx.name(row)} has the loss Jₙ = {show(each[row])}, beside a mean of "
            f"{show(each.mean())}."
        )

    def judge(self, chosen: Context, own: Context) -> str:
        """Compares one update with one update, however finely the run is cut."""
        learner = replace(own.algorithm, detail="batch")
        data, before = own.data, own.previous.state
        yours = learner.advance(data, before, chosen.after.touched)
        its = learner.advance(data, before)
        L = learner.objective(data)
        losses = [L.value(state.w) for state in (before, yours, its)]
        start, after_yours, after_its = (show(loss, figures_apart(losses, 5)) for loss in losses)
        if yours.touched == its.touched:
            return f"The algorithm would have chosen the same: mean loss {start} → {after_yours}."
        rows = its.touched
        rival = f"point {own.name(rows[0])}" if len(rows) == 1 else f"batch of {len(rows)}"
        return (
            f"An update from point {own.name(yours.touched[0])} takes the mean loss from {start} "
            f"to {after_yours}. The algorithm's own {rival} would have given {after_its}."
        )


def _start(ctx: Context) -> Explanation:
    L = ctx.algorithm.objective(ctx.data)
    shape = "–".join(map(str, L.layout.sizes))
    text = f"The {shape} network has {L.layout.W:,} weights and biases. "
    if not ctx.algorithm.bias:
        text = (
            f"The {shape} network has {count(L.layout.penalised.sum(), 'weight')} and no biases. "
        )
    text += extra_inputs.in_words(ctx.data.p, ctx.algorithm.extra_inputs)
    if ctx.after.epoch or ctx.after.position:
        text += f"Training carries on in epoch {ctx.after.epoch + 1}, from"
    else:
        text += "It starts with"
    text += f" a mean loss of {show(ctx.metrics['loss'])}."
    unit = rule(
        "z_j", r"h(s_j), \quad s_j = \sum_i w_{ij} z_i" + " + b_j" * bool(ctx.algorithm.bias)
    )
    lines = (unit, rule("J_n", LOSSES[L.loss]), working.loss_line(ctx))
    return Explanation("Start", text, 0, lines if ctx.algorithm.hidden else lines[1:])


def _update(ctx: Context, line: int) -> Explanation:
    a, before = ctx.algorithm, ctx.previous.state
    size, k = a.batch_size(ctx.data), working.followed_weight(ctx)
    points = len(ctx.after.touched) or ctx.data.N - before.position
    updates = math.ceil(points / size)
    title = f"Epoch {before.epoch + 1}"
    if ctx.after.touched and size < ctx.data.N:
        title += (
            f", batch {math.ceil(before.position / size) + 1} of {math.ceil(ctx.data.N / size)}"
        )

    old, new = show_apart(ctx.previous.metrics["loss"], ctx.metrics["loss"])
    loss = f"the mean loss from {old} to {new}"
    name = working.plain_symbol(a.objective(ctx.data).layout.place(k))
    changes = list(working.change_lines(ctx, k))
    if updates > 1:
        text = (
            f"{updates:,} updates, from {'one point' if size == 1 else f'up to {size:,} points'} "
            f"each, take {loss}. {name} moved most: here are its last step and its total."
        )
        last = changes[-3:] if working.is_shrunk(ctx, k) else changes[-1:]
        lines = [*last, working.weight_line(ctx, k, updates), working.loss_line(ctx)]
    else:
        source = f"One update from {count(points, 'point')}"
        if points == 1 and ctx.after.touched:
            source = f"One update from point {ctx.name(ctx.after.touched[0])}"
        text = f"{source} takes {loss}. {_remark(ctx, k, name)}"
        if working.FEW < points <= working.MANY and a.optimizer != "adam":
            text += " The sum in g is split into its positive and negative terms."
        lines = [*working.gradient_lines(ctx, k), *changes, working.weight_line(ctx, k, 1)]
    if a.optimizer == "adam":
        text += working.adam_remark(ctx)
    if working.is_shrunk(ctx, k):
        text += " The L1 penalty takes it τ towards zero" + (
            ", and it stops there." if ctx.after.w[k] == 0 else "."
        )
    if a.dropout_in_use:
        text += " Gradients are found with dropout, and the loss without."
    return Explanation(title, text + _held_out_remark(ctx), line, tuple(lines))


def _remark(ctx: Context, k: int, name: str) -> str:
    last = ctx.after.last
    if not last.change.any():
        return "No weight moves."
    if ctx.algorithm.optimizer == "newton":
        return f"H + μI is solved with the damping μ = {show(last.damping)}, and {name} moves most."
    if ctx.algorithm.optimizer != "quickprop":
        return f"{name} moves most."
    how = (
        "by a plain gradient step, having no last step to go by",
        "towards the bottom of the parabola through its last two slopes",
        f"and is held to {GROWTH} times its last step",
    )[int(quickprop_cases(last.gradient, ctx.after.previous)[k])]
    cut = f" The whole step overshot, so it is divided by {2**last.halvings:,}."
    return f"{name} moves most, {how}.{cut if last.halvings else ''}"


def _held_out_remark(ctx: Context) -> str:
    best = ctx.after.best
    if best is None or ctx.after.position:
        return ""
    if best.epoch == ctx.after.epoch:
        return " The validation loss is the lowest yet."
    return f" The validation loss was lower {count(ctx.after.epoch - best.epoch, 'epoch')} ago."


def _return(ctx: Context, line: int) -> Explanation:
    assert ctx.after.best is not None and ctx.data.validation is not None
    each = ctx.algorithm.full_pass(ctx.data.validation, ctx.after.w).each
    best = ctx.after.best
    last = ctx.algorithm.held_out_loss(ctx.data.validation, ctx.previous.state.w)
    text = (
        f"The validation loss has not improved for {count(ctx.after.epoch - best.epoch, 'epoch')}. "
        f"Going back to the best weights takes it from {show(last)} to {show(best.loss)}."
    )
    name, size = r"L_{\mathrm{held}}", r"N_{\mathrm{held}}"
    mean = quotient(name, r"\sum J_n", size, np.sum(each), len(each), best.loss)
    title = f"Return to epoch {best.epoch}" if best.epoch else "Return to the start"
    return Explanation(title, text, line, (mean,))
