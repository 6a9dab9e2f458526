"""AdaBoost in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Bars, Box, Dots, Handle, Mark, Path, Role
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, show
from algorithms.learners.adaboost import AdaBoost, BoostedModel, BoostState, stumps_of
from algorithms.presenters import tree_marks
from algorithms.presenters.plots import bar_box, rule_across
from algorithms.presenters.solutions.adaboost import (
    AdaBoostSolution,
    Context,
    mistakes,
    reweighting_lines,
    stump_in_words,
    stump_lines,
)
from algorithms.textbook import adaboost

MOST_DISCS = 500


class AdaBoostPresenter(Presenter[AdaBoost, BoostState, BoostedModel]):
    any_columns = True
    solution = AdaBoostSolution()

    def pseudocode(self, algorithm: AdaBoost) -> tuple[str, ...]:
        return (
            "give every point the weight 1/N",
            "find the best stump h, its ε and its α",
            "w ← w exp(−α t h(x)) / Z",
            "repeat from 2; y(x) = Σ α h(x)",
        )

    def curves(self, algorithm: AdaBoost) -> tuple[Curve, ...]:
        return Curve("loss", "mean of exp(−t y)", log=True), Curve("errors", "errors")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.due == "reweight":
            return _stump(ctx)
        if ctx.after.phase == "reweight":
            return _reweight(ctx)
        N, rounds = ctx.data.N, len(ctx.after.alphas)
        text = f"Each of the {count(N, 'point')} has the same weight, and no stump has a vote yet."
        line = work("w_n", r"\frac{1}{N}", 1 / num(N), 1 / N, given={"N": N})
        if rounds:
            text = f"The {count(rounds, 'round')} so far have been done again on these points."
        model = rule("y(x)", r"\sum_m \alpha_m h_m(x)")
        return Explanation("Start", text, 0, (model,) if rounds else (line, model))

    def code(self, ctx: Context) -> Code:
        if ctx.after.phase == "stump":
            usual = ctx.after.errors[-1] and ctx.after.alphas[-1]
            return adaboost.answers, adaboost.weighted_error, *([adaboost.alpha] if usual else [])
        return (adaboost.reweighted,) if ctx.after.phase == "reweight" else (adaboost,)

    def marks(self, ctx: Context) -> Iterator[Mark]:
        state, view, places = ctx.after, ctx.view, drawing.places(ctx)
        scale = float(np.median(np.abs(ctx.outputs))) or 1.0
        yield from drawing.regions(view, view.grid(ctx.model), scale)
        # Of a crowd only the heaviest are shown, with their sizes as in a smaller one.
        rows = np.sort(np.argsort(-state.weights, kind="stable")[:MOST_DISCS])
        usual = 17 if ctx.data.N <= 150 else 11 if ctx.data.N <= MOST_DISCS else 5
        sizes = np.minimum(usual * np.sqrt(state.weights * ctx.data.N), 70)
        for c in (0, 1):
            own = rows[ctx.data.labels[rows] == c]
            legend = "weight, by area" * (c == 0)
            yield Dots(places[own], "ring", sizes[own], role=c, legend=legend, key=f"weights {c}")
        if not len(state.alphas):
            return
        for m in np.flatnonzero(state.signs[:, 0] != state.signs[:, 1])[-1:].tolist():
            j, threshold, _ = stumps_of(state)[m]
            cut = tree_marks.divided(view, view.box.corners, j, threshold)[2]
            if len(cut) == 2:
                yield Handle(cut.mean(axis=0), f"Drag to move stump {m + 1}", key=f"stump {m}")
            if len(cut) == 2 and m == len(state.alphas) - 1:
                yield tree_marks.cut_lines(
                    [cut], role=Role.ACTIVE, width=2, dash="dashed", legend="latest stump"
                )
        wrong = places[mistakes(ctx)][:MOST_DISCS]
        yield Dots(wrong, "plus", 13, role=Role.ACTIVE, width=1.2, legend="its mistakes")

    def insides(self, ctx: Context) -> InsideViews:
        own: InsideViews = {
            "Margins": lambda: _margins(ctx),
            "Each stump's α": lambda: _alphas(ctx),
        }
        return own | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        model = ctx.model
        rises = model.alphas * (model.signs[:, 1] - model.signs[:, 0]) / 2
        says = np.bincount(model.features, rises, ctx.data.p).astype(float)
        yield Pictures("The stumps' α", says[None], signed=True)
        heaviest = np.argsort(-ctx.after.weights, kind="stable")[:12]
        yield drawing.point_pictures(ctx, "Heaviest points", heaviest)

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids = ctx.data.ids
        yield Column("w", "Its weight", ids, ctx.after.weights)
        if len(ctx.after.alphas):
            h = adaboost.answers(ctx.data.X, stumps_of(ctx.after)[-1])
            yield Column("h(x)", "The latest stump's answer", ids, h)
        yield from super().columns(ctx)

    def summary(self, ctx: Context) -> str:
        return count(len(ctx.after.alphas), "stump")

    def describe(self, ctx: Context, row: int) -> str:
        w = ctx.after.weights[row]
        return (
            f"Point {ctx.name(row)} has the weight {show(w)}, which is {show(w * ctx.data.N)} "
            f"times what it began with. Its margin t y / Σα is {show(margins(ctx)[row])}."
        )

    def drag(self, drag: Drag[AdaBoost, BoostedModel]) -> dict[str, Any]:
        model, m = drag.model, drag.number
        slope, offset = tree_marks.column_on_canvas(drag.view, model.features[m])
        return {
            "features": model.features[: m + 1],
            "thresholds": np.append(model.thresholds[:m], drag.to @ slope + offset),
            "signs": model.signs[: m + 1],
        }

    def judge(self, chosen: Context, own: Context) -> str:
        yours, best = chosen.after.errors[-1], own.after.errors[-1]
        if yours <= best + 1e-12:
            return f"The algorithm's own stump does no better than yours: ε = {show(yours)}."
        return f"Your stump has ε = {show(yours)}. The algorithm's own has {show(best)}."


def margins(ctx: Context) -> Floats:
    return ctx.data.t * ctx.outputs / (ctx.after.alphas.sum() or 1.0) + 0.0


def _stump(ctx: Context) -> Explanation:
    state = ctx.after
    wrong, error = int(mistakes(ctx).sum()), state.errors[-1]
    text = (
        f"It answers {stump_in_words(ctx)}. It gets {count(wrong, 'point')} wrong, with "
        f"{show(100 * error)}% of the weight, and votes with α = {show(state.alphas[-1])}."
    )
    return Explanation(f"Stump {len(state.alphas)}", text, 1, tuple(stump_lines(ctx)))


def _reweight(ctx: Context) -> Explanation:
    error = ctx.after.errors[-1]
    text = (
        f"The stump's mistakes grow {show(0.5 / error)} times as heavy, and the rest shrink to "
        f"{show(0.5 / (1 - error))} of their weight. Each side now holds half, so the same stump "
        "would be no better than chance."
    )
    line = 3 if ctx.after.status == "converged" else 2
    return Explanation("Reweight the points", text, line, tuple(reweighting_lines(ctx)))


def _margins(ctx: Context) -> Plot:
    values = np.sort(margins(ctx))
    xy = np.column_stack([values, np.arange(1, len(values) + 1) / len(values)])
    xy = np.vstack([[-1, 0], xy[:: 1 + len(xy) // 500], [1, 1]])
    stairs = np.column_stack([np.repeat(xy[:, 0], 2)[1:], np.repeat(xy[:, 1], 2)[:-1]])
    box = Box(-1.05, 1.05, -0.03, 1.05)
    return Plot(
        (rule_across(box, 0, ""), Path(stairs, width=2, key="margins")),
        box,
        "margin t y / Σα",
        "share at or below",
        caption=f"Left of 0 is wrong. The least margin is {show(values[0])}, and it tends to go "
        "on rising after the last error has gone.",
    )


def _alphas(ctx: Context) -> Plot:
    alphas = ctx.after.alphas
    x, labels = np.arange(1.0, len(alphas) + 1), tuple(map(show, alphas)) * (len(alphas) <= 6)
    marks = (
        Bars(x[:-1], alphas[:-1], 0.7, labels[:-1], role=Role.ACCENT),
        Bars(x[-1:], alphas[-1:], 0.7, labels[-1:], role=Role.ACTIVE),
    )
    box = bar_box(max(len(alphas), 5), alphas)
    caption = "The less weight a stump gets wrong, the larger its say."
    return Plot(marks, box, "round", "α", whole_x=True, caption=caption)
