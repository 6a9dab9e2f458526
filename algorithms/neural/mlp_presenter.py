"""The networks in words and marks."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import num
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import Insides, Presenter
from algorithms.core.views import Column, Curve
from algorithms.core.wording import count, show, show_apart
from algorithms.neural import insides, working
from algorithms.neural.losses import LOGISTIC, SOFTMAX, SQUARED
from algorithms.neural.mlp import Backpropagation
from algorithms.neural.models import NetworkModel
from algorithms.neural.optimisers import GROWTH, MOST_NEWTON_WEIGHTS, quickprop_cases
from algorithms.neural.passes import PHASES, explain_pass
from algorithms.neural.progress import NetworkState
from algorithms.neural.working import Now

RULES = {
    "sgd": "update: Δw = −η g",
    "momentum": "update: Δw ← α Δw − η g",
    "adam": "update: Δw = −η m̂ / (√v̂ + ε)",
    "newton": "update: Δw = −(H + μI)⁻¹ g",
    "quickprop": "update: Δw ← Δw g / (last g − g)",
}
LOSSES = {
    SQUARED: r"\frac{1}{2}\|t_n - y_n\|^2",
    LOGISTIC: r"\ln(1 + \exp(-t_n y_n))",
    SOFTMAX: r"\ln \sum_k \exp(y_k) - y_{\mathrm{true}}",
}
MOST_RINGS = 128


class NetworkPresenter(Presenter[Backpropagation, NetworkState, NetworkModel]):
    def pseudocode(self, algorithm: Backpropagation) -> tuple[str, ...]:
        passes: tuple[str, ...] = ("values forward, errors back: gradient g",)
        if algorithm.detail == "layer":
            passes = (
                "forward: z = h(Σ w z + b)",
                "error at the output: δ = ∂Jₙ/∂y",
                "backward: δ = h′ Σ w δ",
            )
        stop = ("return to the best held-out epoch",) if algorithm.early_stopping else ()
        return ("start from random or given weights", *passes, RULES[algorithm.optimizer], *stop)

    def curves(self, algorithm: Backpropagation) -> tuple[Curve, ...]:
        score = Curve("rmse", "RMSE") if algorithm.task == "regress" else Curve("errors", "errors")
        return Curve("loss", "mean loss", log=True), score

    def explain(self, m: Now) -> Explanation:
        if m.before is None:
            return _start(m)
        if m.after.phase in PHASES:
            return explain_pass(m)
        lines = len(self.pseudocode(m.algorithm))
        if m.after.phase == "return":
            return _return(m, lines - 1)
        line = lines - 1 - m.algorithm.early_stopping
        if m.after.status == "diverged":
            text = (
                "Each step overshoots by more than the last, so training stops here. The mean "
                f"loss began at {show(m.after.first_loss)}, and is {show(m.metrics['loss'])} with "
                "the last finite weights."
            )
            return Explanation("Diverged", text, line, (working.loss_line(m),))
        return _update(m, line)

    def marks(self, m: Now) -> Iterator[Mark]:
        if m.data.task == "regress":
            yield drawing.residuals(m, m.model.output(m.data.X))
            yield drawing.fitted_curve(m.view, m.model)
        else:
            y = m.model.grid(m.view.xs, m.view.ys)
            yield from drawing.regions(m.view, y, 0.8 if m.algorithm.loss == "squared" else 3)
        rows, places = list(m.after.touched), drawing.places(m)
        if 1 < len(rows) <= min(MOST_RINGS, m.data.N - 1):
            yield Dots(places[rows], "ring", 17, ink=Role.ACTIVE, width=1, legend="this batch")
        if m.after.phase in PHASES or len(rows) == 1:
            label = (f"n = {m.number(rows[0])}",)
            yield Dots(
                places[rows[:1]], "ring", 28, label, ink=Role.ACTIVE, width=2, legend="this point"
            )

    def insides(self, m: Now) -> Insides:
        views: Insides = {"Network": lambda: insides.graph(m)}
        if layer := insides.plane_layer(m.algorithm.hidden):
            views["Hidden layer's plane"] = lambda: insides.bent_plane(m, layer)
        if len(m.after.w) <= MOST_NEWTON_WEIGHTS:
            views["Hessian"] = lambda: insides.hessian(m)
        return views | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        yield from super().columns(m)
        each = m.algorithm.objective(m.data).each(m.after.w)
        yield Column("Jₙ", "This point's share of the summed loss", m.data.ids, each)

    def summary(self, m: Now) -> str:
        return f"{count(m.after.epoch, 'epoch')} done, mean loss {show(m.metrics['loss'])}"

    def describe(self, m: Now, row: int) -> str:
        each = m.algorithm.objective(m.data).each(m.after.w)
        return (
            f"Point {m.number(row)} has the loss Jₙ = {show(each[row])}, beside a mean of "
            f"{show(each.mean())}."
        )

    def judge(self, chosen: Now, own: Now) -> str:
        """Compares one update with one update, however finely the run is cut."""
        learner = replace(own.algorithm, detail="batch")
        data, before = own.data, own.previous.state
        yours = learner.advance(data, before, chosen.after.touched)
        its = learner.advance(data, before)
        L = learner.objective(data)
        start, after_yours, after_its = (show(L.value(s.w), 5) for s in (before, yours, its))
        if yours.touched == its.touched:
            return f"The algorithm would have chosen the same: mean loss {start} → {after_yours}."
        rows = its.touched
        rival = f"point {own.number(rows[0])}" if len(rows) == 1 else f"batch of {len(rows)}"
        return (
            f"An update from point {own.number(yours.touched[0])} takes the mean loss from {start} "
            f"to {after_yours}. The algorithm's own {rival} would have given {after_its}."
        )


def _start(m: Now) -> Explanation:
    L = m.algorithm.objective(m.data)
    shape = "–".join(map(str, L.layout.sizes))
    text = f"The {shape} network has {L.layout.W:,} weights and biases. "
    if m.after.epoch or m.after.position:
        text += f"Training carries on in epoch {m.after.epoch + 1}, from"
    else:
        text += "It starts with"
    text += f" a mean loss of {show(m.metrics['loss'])}."
    unit = rule("z_j", r"h(a_j), \quad a_j = \sum_i w_{ij} z_i + b_j")
    lines = (unit, rule("J_n", LOSSES[L.loss]), working.loss_line(m))
    return Explanation("Start", text, 0, lines if m.algorithm.hidden else lines[1:])


def _update(m: Now, line: int) -> Explanation:
    a, before = m.algorithm, m.previous.state
    size, k = a.batch_size(m.data), working.followed_weight(m)
    points = len(m.after.touched) or m.data.N - before.position
    updates = math.ceil(points / size)
    title = f"Epoch {before.epoch + 1}"
    if m.after.touched and size < m.data.N:
        title += f", batch {math.ceil(before.position / size) + 1} of {math.ceil(m.data.N / size)}"

    old, new = show_apart(m.previous.metrics["loss"], m.metrics["loss"])
    loss = f"the mean loss from {old} to {new}"
    name = working.plain_symbol(a.objective(m.data).layout.place(k))
    changes = list(working.change_lines(m, k))
    if updates > 1:
        text = (
            f"{updates:,} updates, from {'one point' if size == 1 else f'up to {size:,} points'} "
            f"each, take {loss}. {name} moved most: here are its last step and its total."
        )
        lines = [changes[-1], working.weight_line(m, k, updates), working.loss_line(m)]
    else:
        source = f"One update from {count(points, 'point')}"
        if points == 1 and m.after.touched:
            source = f"One update from point {m.number(m.after.touched[0])}"
        text = f"{source} takes {loss}. {_remark(m, k, name)}"
        if working.FEW < points <= working.MANY and a.optimizer != "adam":
            text += " The sum in g is split into its positive and negative terms."
        lines = [*working.gradient_lines(m, k), *changes, working.weight_line(m, k, 1)]
    if a.optimizer == "adam":
        text += working.adam_remark(m)
    return Explanation(title, text + _held_out_remark(m), line, tuple(lines))


def _remark(m: Now, k: int, name: str) -> str:
    last = m.after.last
    if not last.change.any():
        return "No weight moves."
    if m.algorithm.optimizer == "newton":
        return f"H + μI is solved with the damping μ = {show(last.damping)}, and {name} moves most."
    if m.algorithm.optimizer != "quickprop":
        return f"{name} moves most."
    how = (
        "by a plain gradient step, having no last step to go by",
        "towards the bottom of the parabola through its last two slopes",
        f"and is held to {GROWTH} times its last step",
    )[int(quickprop_cases(last.gradient, m.after.previous)[k])]
    cut = f" The whole step overshot, so it is divided by {2**last.halvings:,}."
    return f"{name} moves most, {how}.{cut if last.halvings else ''}"


def _held_out_remark(m: Now) -> str:
    best = m.after.best
    if best is None or m.after.position:
        return ""
    if best.epoch == m.after.epoch:
        return " The validation loss is the lowest yet."
    return f" The validation loss was lower {count(m.after.epoch - best.epoch, 'epoch')} ago."


def _return(m: Now, line: int) -> Explanation:
    assert m.after.best is not None and m.data.validation is not None
    each = m.algorithm.objective(m.data.validation).each(m.after.w)
    best, last = m.after.best, m.algorithm.held_out_loss(m.data.validation, m.previous.state.w)
    text = (
        f"The validation loss has not improved for {count(m.after.epoch - best.epoch, 'epoch')}. "
        f"Going back to the best weights takes it from {show(last)} to {show(best.loss)}."
    )
    mean = work(
        r"L_{\mathrm{held}}",
        r"\frac{\sum J_n}{N_{\mathrm{held}}}",
        num(np.sum(each)) / len(each),
        best.loss,
        given={r"\sum J_n": np.sum(each), r"N_{\mathrm{held}}": len(each)},
    )
    title = f"Return to epoch {best.epoch}" if best.epoch else "Return to the start"
    return Explanation(title, text, line, (mean,))
