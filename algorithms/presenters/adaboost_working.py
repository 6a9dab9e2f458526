"""The working of AdaBoost's rounds."""

import numpy as np

from algorithms.core.arithmetic import exp, ln, long_total, named, num, sqrt
from algorithms.core.arrays import Bools
from algorithms.core.explanation import Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.wording import signed
from algorithms.learners.adaboost import AdaBoost, BoostedModel, BoostState, stumps_of
from algorithms.presenters.tree_words import threshold_text
from algorithms.textbook import adaboost

Context = StepContext[AdaBoost, BoostState, BoostedModel]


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
