"""The worked solution of AdaBoost, and the working of its rounds."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from algorithms.core.arithmetic import (
    Expression,
    combination,
    exp,
    ln,
    long_total,
    named,
    num,
    sign,
    sqrt,
)
from algorithms.core.arrays import Bools
from algorithms.core.equation import OUTPUT, Definition, Earlier, Equation, Inputs, offset
from algorithms.core.explanation import Passage, Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.solution import Block, Fractions, Solution, by_point
from algorithms.core.tables import MOST_ROWS, Table, table, written
from algorithms.core.wording import signed
from algorithms.learners.adaboost import AdaBoost, BoostedModel, BoostState, stumps_of
from algorithms.presenters.tree_words import threshold_text
from algorithms.textbook import adaboost
from algorithms.textbook.tree import thresholds

Context = StepContext[AdaBoost, BoostState, BoostedModel]
MOST_EXACT, MOST_SUMMED = 12, 120  # rounds


class AdaBoostSolution(Solution[AdaBoost, BoostState, BoostedModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """α has a logarithm in it, but the weights have none: each side is scaled to hold half."""
        stumps, data = stumps_of(ctx.after), ctx.data
        if len(stumps) > MOST_EXACT:
            return {}
        weights, errors = [np.full(data.N, Fraction(1, data.N))], []
        for stump in stumps:
            w, wrong = weights[-1], adaboost.answers(data.X, stump) != data.t
            errors.append(error := sum(w[wrong], Fraction(0)))
            weights.append(
                w / (2 * np.array([1 - error, error])[wrong.astype(int)]) if error else w
            )
        used = weights[-2:][0]
        below = [used[(x <= cut) != (data.t > 0)].sum() for x in data.X.T for cut in thresholds(x)]
        return {"weights": weights, "errors": errors, "tried": [(e, 1 - e) for e in below]}

    def equation(self, ctx: Context, room: int) -> Equation:
        parts = list(zip(ctx.model.alphas.tolist(), stumps_of(ctx.model), strict=True))

        def write(x: Inputs, _: Earlier) -> Expression:
            return combination(
                (alpha * above, None if below == above else sign(offset(x[j], cut)))
                for alpha, (j, cut, (below, above)) in parts
            )

        fits = len(parts) <= min(room / 3, MOST_SUMMED)
        return Equation("y(x) = Σ αₘ hₘ(x)", (Definition(OUTPUT, write),) * fits, "sign")

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state, data = ctx.after, ctx.data
        if state.phase == "start":
            return
        h, old = adaboost.answers(data.X, stumps_of(state)[-1]), ctx.previous.state.weights
        if state.phase == "reweight":
            raw = old * np.exp(-state.alphas[-1] * data.t * h)
            columns = {"w": old, "t h": data.t * h, "w exp(−α t h)": raw, "new w": state.weights}
            yield by_point(ctx, "Every weight", columns)
            return
        if data.N * data.p <= 4 * MOST_ROWS:
            cuts = [(j, cut) for j, x in enumerate(data.X.T) for cut in thresholds(x)]
            names = [f"{data.column_name(j)} ≤ {threshold_text(data, j, cut)}" for j, cut in cuts]
            cuts, names = [*cuts, (0, np.inf)], [*names, "everywhere"]
            errors = {
                f"ε, {name} there": [
                    adaboost.weighted_error(old, data.t, adaboost.answers(data.X, (*cut, signs)))
                    for cut in cuts
                ]
                for name, signs in (("+1", (1.0, -1.0)), ("−1", (-1.0, 1.0)))
            }
            yield table("Every stump", "where", names, errors)
        yield by_point(ctx, "The stump taken", {"t": data.t, "w": old, "h": h, "y": ctx.outputs})

    def result(self, ctx: Context) -> Passage:
        return Passage("Each term is a stump's α times its answer. On a threshold, sgn 0 is −1.")

    def tables(self, ctx: Context) -> Iterator[Table]:
        state, T = ctx.after, len(ctx.after.alphas)
        if T:
            words = [stump_in_words(ctx, m) for m in range(min(T, MOST_ROWS))]
            columns = {"answers": words, "ε": state.errors, "α": state.alphas}
            yield table("The stumps", "round", [str(m + 1) for m in range(T)], columns)

    def iteration(self, ctx: Context) -> dict[str, str]:
        if ctx.after.phase != "stump":
            return {}
        return {
            "stump": stump_in_words(ctx),
            "ε": written(ctx.after.errors[-1]),
            "α": written(ctx.after.alphas[-1]),
        }


def mistakes(ctx: Context) -> Bools:
    """Of the latest stump."""
    return np.asarray(adaboost.answers(ctx.data.X, stumps_of(ctx.after)[-1]) != ctx.data.t)


def stump_in_words(ctx: Context, m: int = -1) -> str:
    j, threshold, (below, above) = stumps_of(ctx.after)[m]
    if below == above:
        return f"{signed(below)} everywhere"
    test = f"{ctx.data.column_name(j)} ≤ {threshold_text(ctx.data, j, threshold)}"
    return f"{signed(below)} where {test}, and {signed(above)} elsewhere"


def stump_lines(ctx: Context) -> list[Working]:
    state = ctx.after
    error, alpha, m = state.errors[-1], state.alphas[-1], len(state.alphas)
    w = state.weights[mistakes(ctx)]
    terms = long_total(w)
    lines = [work(rf"\varepsilon_{{{m}}}", r"\sum_{\text{wrong}} w_n", terms, error)]
    if error:
        formula = r"\frac{1}{2} \ln\left(\frac{1 - \varepsilon}{\varepsilon}\right)"
        numbers = num(1) / 2 * ln((1 - named(r"\varepsilon", error)) / error)
        lines.append(work(rf"\alpha_{{{m}}}", formula, numbers, alpha))
    return lines


def reweighting_lines(ctx: Context) -> list[Working]:
    """Z, and the new weights of one point that was wrong and one that was right."""
    state, wrong = ctx.after, mistakes(ctx)
    error, alpha, old = state.errors[-1], state.alphas[-1], ctx.previous.state.weights
    Z = 2 * np.sqrt(error * (1 - error))
    formula = r"2 \sqrt{\varepsilon (1 - \varepsilon)}"
    lines = [work("Z", formula, 2 * sqrt(named(r"\varepsilon", error) * (1 - num(error))), Z)]
    examples = {bool(wrong[n]): n for n in (int(wrong.argmax()), int(wrong.argmin()))}
    if ctx.selected is not None:
        examples[bool(wrong[ctx.selected])] = ctx.selected
    for missed, n in examples.items():
        name, say = f"w_{{{ctx.number(n)}}}", named(r"\alpha", alpha)
        formula = rf"\frac{{{name} \exp({'' if missed else '-'}\alpha)}}{{Z}}"
        numbers = named(name, old[n]) * exp(say if missed else -say) / named("Z", Z)
        lines.append(work(name, formula, numbers, state.weights[n], update=True))
    return lines
