"""One point's way forward through the layers, and its errors' way back, in words and numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.core.arithmetic import Expression, exp, larger, ln, num, tanh, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.wording import count, show, show_point
from algorithms.learners.backprop.losses import LOGISTIC, SOFTMAX, SQUARED
from algorithms.numerics.network import WeightIndex
from algorithms.presenters.backprop.working import FEW, Context, products, symbol
from algorithms.textbook.logistic import softmax

PHASES = ("forward", "error", "backward")
MOST_TERMS = 8  # in one unit's weighted sum


@dataclass(frozen=True, eq=False)
class Pass:
    """The way of the batch's first point through the whole network."""

    row: int
    layer: int  # of weights, from 0: the one leading into the units that this step is about
    z: list[Floats]
    deltas: list[Floats]
    t: Floats

    @classmethod
    def of(cls, ctx: Context) -> Self:
        L, row, stage = ctx.algorithm.objective(ctx.data), ctx.after.touched[0], ctx.after.stage
        z, deltas = L.passes(ctx.after.w, L.X[[row]], L.T[[row]])
        layer = stage - 1 if ctx.after.phase == "forward" else 2 * len(deltas) - stage
        return cls(row, layer, [v[0] for v in z], [v[0] for v in deltas], L.T[row])


def explain_pass(ctx: Context) -> Explanation:
    explain = {"forward": _forward, "error": _error, "backward": _backward}[ctx.after.phase]
    return explain(ctx, Pass.of(ctx))


def _unit(letter: str, layer: int, unit: int) -> str:
    return f"{letter}^{{({layer + 1})}}_{{{unit + 1}}}"


def _output(letter: str, p: Pass, unit: int) -> str:
    return letter if len(p.t) == 1 else f"{letter}_{{{unit + 1}}}"


def _who(ctx: Context, p: Pass) -> str:
    others = len(ctx.after.touched) - 1
    company = f" (with {count(others, 'other')} in its batch)" if others else ""
    return f"Point {ctx.number(p.row)}{company}"


def _long_sum(terms: int) -> str:
    return " Its long sum is split into positive and negative terms." if terms > MOST_TERMS else ""


def _forward(ctx: Context, p: Pass) -> Explanation:
    inputs, values = p.z[p.layer], p.z[p.layer + 1]
    j = int(np.abs(values).argmax())
    w, b = ctx.model.weights[p.layer][:, j], ctx.model.biases[p.layer][j]
    formula = rf"\sum_i w_{{ij}} {'z' if p.layer else 'x'}_i + b_j"
    numbers = products(w, inputs, MOST_TERMS) + b
    given: Given = {"(w_{ij})": w, "(z_i)" if p.layer else "(x_i)": inputs, "b_j": b}
    given = given if len(w) <= FEW else {}
    if p.layer == len(p.deltas) - 1:
        y = show(values[0]) if len(values) == 1 else show_point(values)
        text = (
            f"{_who(ctx, p)} reaches the output layer, which only adds up its weighted inputs: "
            f"y = {y}.{_long_sum(len(w))}"
        )
        line = work(_output("y", p, j), formula, numbers, values[j], given=given)
        return Explanation("Forward to the output", text, 1, (line,))
    a = float(inputs @ w + b)
    h, squashed = {
        "tanh": (r"\tanh(a_j)", tanh(a)),
        "sigmoid": (r"\frac{1}{1 + \exp(-a_j)}", 1 / (1 + exp(-a))),
        "relu": (r"\max(0, a_j)", larger(0, a)),
    }[ctx.algorithm.activation]
    text = (
        f"{_who(ctx, p)} reaches hidden layer {p.layer + 1}, where each unit sums its weighted "
        f"inputs and applies h. Unit {j + 1} answers most strongly, with {show(values[j])}."
        f"{_long_sum(len(w))}"
    )
    working = (
        work(_unit("a", p.layer, j), formula, numbers, a, given=given),
        work(_unit("z", p.layer, j), h, squashed, values[j], given={"a_j": a}),
    )
    return Explanation(f"Forward to hidden layer {p.layer + 1}", text, 1, working)


def _error(ctx: Context, p: Pass) -> Explanation:
    loss, y, t = ctx.algorithm.objective(ctx.data).loss, p.z[-1], p.t
    j = int(np.abs(p.deltas[-1]).argmax())
    J, delta = float(loss.each(y[None], t[None])[0]), p.deltas[-1][j]
    name, y_j, t_j = (_output(letter, p, j) for letter in (r"\delta", "y", "t"))
    cost: Expression | None
    first: tuple[Working, ...] = ()
    given: Given = {"t": t, "y": y}
    if loss is SQUARED:
        squares = total((num(a) - b) ** 2 for a, b in zip(t, y, strict=True))
        cost = num(1) / 2 * squares if len(y) <= FEW else None
        formula = r"\frac{1}{2}(t - y)^2" if len(y) == 1 else r"\frac{1}{2}\|t - y\|^2"
        error = work(name, f"{y_j} - {t_j}", num(y[j]) - t[j], delta, given={y_j: y[j], t_j: t[j]})
    elif loss is LOGISTIC:
        formula = r"\ln(1 + \exp(-t y))"
        # Further out, a calculator would overflow or lose the answer to rounding.
        cost = ln(1 + exp(-(num(t[0]) * y[0]))) if -700 < t[0] * y[0] < 20 else None
        numbers = num(-t[0]) / (1 + exp(num(t[0]) * y[0])) if abs(y[0]) < 700 else None
        error = work(name, r"\frac{-t}{1 + \exp(t y)}", numbers, delta, given=given)
    else:
        formula, cost, numbers = r"\ln Z - y_{\mathrm{true}}", None, None
        own: Given = {y_j: y[j], t_j: t[j]}
        first = (rule("Z", r"\sum \exp(y_k)"),)
        if np.abs(y).max() < 700 and J > 1e-9:
            Z, terms = np.exp(y).sum(), total(exp(value) for value in y)
            first = (work("Z", r"\sum \exp(y_k)", terms if len(y) <= FEW else None, Z),)
            given = {"Z": Z, r"y_{\mathrm{true}}": y[t.argmax()]}
            own["Z"] = Z
            cost, numbers = ln(Z) - y[t.argmax()], exp(y[j]).over(Z) - t[j]
        error = work(name, rf"\exp({y_j}) / Z - {t_j}", numbers, delta, given=own)
    which = "The output" if len(y) == 1 else f"Output {j + 1}, the furthest off,"
    answer = f"is {show(y[j])}"
    if loss is SOFTMAX:  # the target is for the probability, not for y
        answer = f"has probability {show(softmax(y[None])[0, j])}"
    text = (
        f"{which} {answer} for point {ctx.number(p.row)}, whose target is {show(t[j])}. Its "
        f"error δ = ∂Jₙ/∂y = {show(delta)} gives the slope of every weight that leads into it."
    )
    working = (*first, work("J_n", formula, cost, J, given=given), error, _slope_line(p, j))
    return Explanation("The error at the output", text, 2, working)


def _backward(ctx: Context, p: Pass) -> Explanation:
    deltas = p.deltas[p.layer]
    j = int(np.abs(deltas).argmax())
    z, w = p.z[p.layer + 1][j], ctx.model.weights[p.layer + 1][j]
    h, slope = {
        "tanh": ("(1 - z_j^2)", 1 - num(z) ** 2),
        "sigmoid": ("z_j (1 - z_j)", num(z) * (1 - num(z))),
        "relu": ("h'(a_j)", num(np.sign(z))),
    }[ctx.algorithm.activation]
    text = (
        f"Each unit collects the errors of the units it feeds, times its own slope h′. For point "
        f"{ctx.number(p.row)}, unit {j + 1} takes the most blame: δ = {show(deltas[j])}."
        f"{_long_sum(len(w))}"
    )
    numbers = slope * products(w, p.deltas[p.layer + 1], MOST_TERMS)
    error = work(
        _unit(r"\delta", p.layer, j),
        rf"{h} \sum_k w_{{jk}} \delta_k",
        numbers,
        deltas[j],
        given={"z_j": z, "(w_{jk})": w, r"(\delta_k)": p.deltas[p.layer + 1]}
        if len(w) <= FEW
        else {},
    )
    return Explanation(f"Back to hidden layer {p.layer + 1}", text, 3, (error, _slope_line(p, j)))


def _slope_line(p: Pass, j: int) -> Working:
    inputs, delta = p.z[p.layer], p.deltas[p.layer][j]
    i = int(np.abs(inputs).argmax())
    name = rf"\frac{{\partial J_n}}{{\partial {symbol(WeightIndex(p.layer, i, j))}}}"
    formula = rf"{'z' if p.layer else 'x'}_i \delta_j"
    return work(
        name,
        formula,
        num(inputs[i]) * delta,
        inputs[i] * delta,
        given={"z_i" if p.layer else "x_i": inputs[i], r"\delta_j": delta},
    )
