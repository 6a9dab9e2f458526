"""The lines of working of one unit: its sum, its value and its error δ, at one point."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.core.arithmetic import Expression, exp, larger, ln, named, num, tanh, total
from algorithms.core.arrays import Bools, Floats
from algorithms.core.explanation import Given, Working, rule, work
from algorithms.learners.backprop.losses import LOGISTIC, SOFTMAX, Loss
from algorithms.numerics.network import Network, WeightIndex
from algorithms.presenters.backprop.working import (
    FEW,
    PHASES,
    Context,
    batch_of,
    is_one_update,
    products,
    symbol,
)
from algorithms.textbook.backprop import ACTIVATIONS

MOST_TERMS = 8  # in one unit's weighted sum
# Each activation, and its slope in terms of its value #: as a formula, and with numbers.
FUNCTIONS: dict[str, tuple[str, Callable[[Expression], Expression]]] = {
    "tanh": (r"\tanh(s_j)", tanh),
    "sigmoid": (r"\frac{1}{1 + \exp(-s_j)}", lambda s: 1 / (1 + exp(-s))),
    "relu": (r"\max(0, s_j)", lambda s: larger(0, s)),
    "linear": ("s_j", lambda s: s),
}
SLOPES: dict[str, tuple[str, Callable[[float], Expression]]] = {
    "tanh": ("(1 - #^2)", lambda z: 1 - num(z) ** 2),
    "sigmoid": ("# (1 - #)", lambda z: num(z) * (1 - num(z))),
    "relu": ("h'(s_j)", lambda z: num(np.sign(z))),
    "linear": ("h'(s_j)", lambda z: num(1)),
}


def unit_symbol(letter: str, layer: int, unit: int) -> str:
    return f"{letter}^{{({layer + 1})}}_{{{unit + 1}}}"


def _kept_units(ctx: Context, row: int) -> Bools | None:
    if not ctx.algorithm.dropout_in_use or not (ctx.after.phase in PHASES or is_one_update(ctx)):
        return None
    rows, kept = batch_of(ctx)
    return kept[rows == row] if kept is not None and row in rows else None


@dataclass(frozen=True, eq=False)
class Pass:
    """One point's way through the whole network. Layers are those of weights, from 0."""

    row: int
    network: Network
    activation: str
    loss: Loss
    biased: bool
    sums: list[Floats]
    z: list[Floats]  # x, each hidden layer's values, then y
    deltas: list[Floats]
    t: Floats
    masks: list[Floats]  # dropout's m for each hidden layer, if this step trained on the point

    @classmethod
    def of(cls, ctx: Context, row: int, w: Floats) -> Self:
        L, own = ctx.algorithm.objective(ctx.data), ctx.algorithm
        network, kept = L.network(w), _kept_units(ctx, row)
        z, deltas = ([v[0] for v in part] for part in L.passes(w, L.X[[row]], L.T[[row]], kept))
        masks = [] if kept is None else [m[0] for m in L.masks(kept)]
        sums = [x @ W + b for x, W, b in zip(z, network.weights, network.biases, strict=False)]
        z[-1] = ACTIVATIONS[L.loss.output].h(z[-1])
        return cls(
            row, network, own.activation, L.loss, bool(own.bias), sums, z, deltas, L.T[row], masks
        )

    @property
    def last(self) -> int:
        return len(self.deltas) - 1

    def output(self, letter: str, unit: int) -> str:
        return letter if len(self.t) == 1 else f"{letter}_{{{unit + 1}}}"

    def forward(self, layer: int, j: int) -> Iterator[Working]:
        inputs, s = self.z[layer], self.sums[layer][j]
        w, b = self.network.weights[layer][:, j], self.network.biases[layer][j]
        formula = rf"\sum_i w_{{ij}} {'z' if layer else 'x'}_i"
        numbers = products(w, inputs, MOST_TERMS)
        given: Given = {"(w_{ij})": w, "(z_i)" if layer else "(x_i)": inputs}
        if self.biased:
            formula, numbers, given = f"{formula} + b_j", numbers + b, given | {"b_j": b}
        given = given if len(w) <= FEW else {}
        hidden = layer < self.last
        name = unit_symbol("z", layer, j) if hidden else self.output("y", j)
        if not hidden and self.loss.output == "linear":
            yield work(name, formula, numbers, s, given=given)
            return
        h, applied = FUNCTIONS[self.activation if hidden else self.loss.output]
        yield work(unit_symbol("s", layer, j), formula, numbers, s, given=given)
        value = self.z[layer + 1][j]
        if not (hidden and self.masks):
            yield work(name, h, applied(named("s_j", s)), value)
            return
        m, unmasked = self.masks[layer][j], self._unmasked(layer, j)
        yield work(unit_symbol("h", layer, j), h, applied(named("s_j", s)), unmasked)
        yield work(name, "m_j h_j", named("m_j", m) * named("h_j", unmasked), value)

    def _unmasked(self, layer: int, j: int) -> float:
        return float(self.network.activation.h(self.sums[layer])[j])

    def cost(self) -> Iterator[Working]:
        y, t = self.z[-1], self.t
        J = float(self.loss.each(self.sums[-1][None], t[None])[0])
        given: Given = {"t": t, "y": y}
        numbers: Expression | None = None
        if self.loss is LOGISTIC:
            formula = r"\ln(1 + \exp(-t y))"
            # Further out, a calculator would overflow or lose the answer to rounding.
            numbers = ln(1 + exp(-(num(t[0]) * y[0]))) if -700 < t[0] * y[0] < 20 else None
        elif self.loss is SOFTMAX:
            formula, summed = r"\ln Z - y_{\mathrm{true}}", r"\sum \exp(y_k)"
            if (Z := self._normaliser()) is None:
                yield rule("Z", summed)
            else:
                yield work("Z", summed, total(map(exp, y)) if len(y) <= FEW else None, Z)
                given = {"Z": Z, r"y_{\mathrm{true}}": y[t.argmax()]}
                numbers = ln(Z) - y[t.argmax()]
        else:
            squares = total((num(a) - b) ** 2 for a, b in zip(t, y, strict=True))
            numbers = num(1) / 2 * squares if len(y) <= FEW else None
            formula = r"\frac{1}{2}(t - y)^2" if len(y) == 1 else r"\frac{1}{2}\|t - y\|^2"
        yield work("J_n", formula, numbers, J, given=given)

    def error(self, layer: int, j: int) -> Working:
        if layer == self.last:
            return self._output_error(j)
        w, later = self.network.weights[layer + 1][j], self.deltas[layer + 1]
        letter, z = (
            ("h_j", self._unmasked(layer, j)) if self.masks else ("z_j", self.z[layer + 1][j])
        )
        h, slope = SLOPES[self.activation]
        formula, factor = rf"{h.replace('#', letter)} \sum_k w_{{jk}} \delta_k", slope(z)
        given: Given = {letter: z, "(w_{jk})": w, r"(\delta_k)": later}
        if self.masks:
            given["m_j"] = m = self.masks[layer][j]
            formula, factor = rf"m_j\, {formula}", num(m) * factor
        return work(
            unit_symbol(r"\delta", layer, j),
            formula,
            factor * products(w, later, MOST_TERMS),
            self.deltas[layer][j],
            given=given if len(w) <= FEW else {},
        )

    def slope(self, layer: int, i: int, j: int) -> Working:
        x, delta, letter = self.z[layer][i], self.deltas[layer][j], "z_i" if layer else "x_i"
        name = rf"\frac{{\partial J_n}}{{\partial {symbol(WeightIndex(layer, i, j))}}}"
        numbers = named(letter, x) * named(r"\delta_j", delta)
        return work(name, rf"{letter} \delta_j", numbers, x * delta)

    def _output_error(self, j: int) -> Working:
        y, t, delta = self.z[-1][j], self.t[j], self.deltas[-1][j]
        name, y_j, t_j = (self.output(letter, j) for letter in (r"\delta", "y", "t"))
        given: Given = {y_j: y, t_j: t}
        numbers: Expression | None = None
        if self.loss is LOGISTIC:
            formula = r"\frac{-t}{1 + \exp(t y)}"
            numbers = num(-t) / (1 + exp(num(t) * y)) if abs(y) < 700 else None
        elif self.loss is SOFTMAX:
            formula = rf"\exp({y_j}) / Z - {t_j}"
            if (Z := self._normaliser()) is not None:
                numbers, given["Z"] = exp(y).over(Z) - t, Z
        elif self.loss.output == "linear":
            formula, numbers = f"{y_j} - {t_j}", num(y) - t
        else:
            h, slope = SLOPES[self.loss.output]
            formula, numbers = f"{h.replace('#', y_j)} ({y_j} - {t_j})", slope(y) * (num(y) - t)
        return work(name, formula, numbers, delta, given=given)

    def _normaliser(self) -> float | None:
        """Softmax's Z, unless it would overflow, or lose the loss to rounding."""
        y = self.z[-1]
        usable = np.abs(y).max() < 700 and self.loss.each(y[None], self.t[None])[0] > 1e-9
        return float(np.exp(y).sum()) if usable else None
