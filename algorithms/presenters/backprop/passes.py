"""A step that takes one point a layer forward, or its errors a layer back, in words."""

import numpy as np

from algorithms.core.explanation import Explanation, Working
from algorithms.core.wording import count, show, show_point
from algorithms.learners.backprop.losses import SOFTMAX
from algorithms.presenters.backprop.units import MOST_TERMS, Pass
from algorithms.presenters.backprop.working import Context
from algorithms.textbook.logistic import softmax


def followed(ctx: Context) -> tuple[Pass, int]:
    """The batch's first point, and the layer of weights that leads into this step's units."""
    p, stage = Pass.of(ctx, ctx.after.touched[0], ctx.after.w), ctx.after.stage
    return p, stage - 1 if ctx.after.phase == "forward" else 2 * len(p.deltas) - stage


def explain_pass(ctx: Context) -> Explanation:
    explain = {"forward": _forward, "error": _error, "backward": _backward}[ctx.after.phase]
    return explain(ctx, *followed(ctx))


def _who(ctx: Context, p: Pass) -> str:
    others = len(ctx.after.touched) - 1
    company = f" (with {count(others, 'other')} in its batch)" if others else ""
    return f"Point {ctx.name(p.row)}{company}"


def _long_sum(terms: int) -> str:
    return " Its long sum is split into positive and negative terms." if terms > MOST_TERMS else ""


def _dropped(p: Pass, layer: int) -> str:
    if not p.masks:
        return ""
    off = np.count_nonzero(p.masks[layer] == 0)
    return (
        f" Dropout switches off {off or 'none'} of the {count(len(p.masks[layer]), 'unit')} for "
        "this point, with m = 0. The others have m = 1/(1 − p)."
    )


def _forward(ctx: Context, p: Pass, layer: int) -> Explanation:
    values, long_sum = p.z[layer + 1], _long_sum(len(p.z[layer]))
    j = int(np.abs(values).argmax())
    working = tuple(p.forward(layer, j))
    if layer == p.last:
        does = "only adds up its weighted inputs"
        if p.loss.output != "linear":
            does = f"applies the {p.loss.output} to its weighted sums"
        text = (
            f"{_who(ctx, p)} reaches the output layer, which {does}: "
            f"y = {show_point(values)}.{long_sum}"
        )
        return Explanation("Forward to the output", text, 1, working)
    text = (
        f"{_who(ctx, p)} reaches hidden layer {layer + 1}, where each unit sums its weighted "
        f"inputs and applies h. Unit {j + 1} answers most strongly, with {show(values[j])}."
        f"{long_sum}{_dropped(p, layer)}"
    )
    return Explanation(f"Forward to hidden layer {layer + 1}", text, 1, working)


def _error(ctx: Context, p: Pass, layer: int) -> Explanation:
    y, j = p.z[-1], int(np.abs(p.deltas[-1]).argmax())
    which = "The output" if len(y) == 1 else f"Output {j + 1}, with the largest error,"
    answer = f"is {show(y[j])}"
    if p.loss is SOFTMAX:  # the target is for the probability, not for y
        answer = f"has probability {show(softmax(y[None])[0, j])}"
    text = (
        f"{which} {answer} for point {ctx.name(p.row)}, whose target is {show(p.t[j])}. Its "
        f"error δ = ∂Jₙ/∂{'y' if p.loss.output == 'linear' else 's'} = {show(p.deltas[-1][j])} "
        "gives the slope of every weight that leads into it."
    )
    return Explanation("The error at the output", text, 2, (*p.cost(), *_blame(p, layer, j)))


def _backward(ctx: Context, p: Pass, layer: int) -> Explanation:
    deltas = p.deltas[layer]
    j = int(np.abs(deltas).argmax())
    text = (
        f"Each unit collects the errors of the units it feeds, times its own slope h′. For point "
        f"{ctx.name(p.row)}, unit {j + 1} takes the most blame: δ = {show(deltas[j])}."
        f"{_long_sum(len(p.deltas[layer + 1]))}"
    )
    return Explanation(f"Back to hidden layer {layer + 1}", text, 3, _blame(p, layer, j))


def _blame(p: Pass, layer: int, j: int) -> tuple[Working, Working]:
    return p.error(layer, j), p.slope(layer, int(np.abs(p.z[layer]).argmax()), j)
