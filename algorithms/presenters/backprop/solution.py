"""A network's worked solution: every unit's sum, value and error, and every new weight."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from algorithms.core.arithmetic import Expression, combination, num
from algorithms.core.arrays import Floats
from algorithms.core.equation import OUTPUT, Definition, Earlier, Equation, Inputs, Rule
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.solution import Block, Solution
from algorithms.core.tables import input_letters, table
from algorithms.core.value_tables import model_tables, network_inputs, unit_name
from algorithms.core.wording import count, show
from algorithms.learners.backprop.inputs import Extras
from algorithms.learners.backprop.models import NetworkModel
from algorithms.learners.backprop.state import NetworkState
from algorithms.learners.backprop.training import Backpropagation
from algorithms.presenters.backprop import extra_inputs, working
from algorithms.presenters.backprop.passes import followed
from algorithms.presenters.backprop.units import FUNCTIONS, Pass, unit_symbol
from algorithms.presenters.backprop.working import PHASES, UPDATES, Context

SMALL = 40  # weights and biases; a larger network's numbers go in tables, not line by line
MOST_PASSES = 8  # points that are followed in one step


class NetworkSolution(Solution[Backpropagation, NetworkState, NetworkModel]):
    def equation(self, ctx: Context, room: int) -> Equation:
        model, general = ctx.model, "y(x): each unit gives h(Σ w z + b) to the next layer"
        if len(ctx.after.w) > room or max(map(len, model.weights)) > 100:
            return Equation(general)
        lines: list[Definition] = []
        earlier: list[str] = []
        for layer, (W, b) in enumerate(zip(model.weights, model.biases, strict=True)):
            names, h = [unit_symbol("z", layer, j) for j in range(len(b))], model.activation
            if layer == len(model.weights) - 1:
                names = [OUTPUT] if len(b) == 1 else [f"y_{{{j + 1}}}(x)" for j in range(len(b))]
                h = model.output_activation or "linear"
            lines += (
                Definition(
                    name, partial(_unit, h, W[:, j], b[j], earlier, ctx.algorithm.extra_inputs)
                )
                for j, name in enumerate(names)
            )
            earlier = names
        if ctx.data.task == "regress" or len(earlier) > 1:
            rule: Rule = "value" if ctx.data.task == "regress" else "largest"
            return Equation(general, tuple(lines), rule, len(earlier))
        if model.output_activation == "sigmoid":  # whose classes part at ½
            lines[-1] = replace(lines[-1], name="y_{1}")
            lines.append(Definition(OUTPUT, lambda _, v: v["y_{1}"] - 0.5))
        return Equation(general, tuple(lines), "sign")

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield (
            "Weights are w⁽ˡ⁾ᵢ,ⱼ: in layer l, from unit i to unit j. An update follows the mean "
            "gradient of its batch, so a book that sums over the batch has a larger rate."
        )
        own = ctx.algorithm
        if 0 < ctx.data.N < own.batch:
            yield f"A batch holds no more points than there are, so here B = {ctx.data.N}."
        if inputs := extra_inputs.in_words(ctx.data.p, own.extra_inputs):
            yield f"The network takes the columns as inputs. {inputs.strip()}"
        if own.l1_in_use:
            yield (
                "After the optimiser's Δw, the L1 penalty takes each weight τ towards zero. One "
                "that is then within τ of zero stops there."
            )
        if own.dropout_in_use:
            yield (
                "In training, dropout draws a mask m for each hidden unit at each point: 0 with "
                f"chance p = {show(own.dropout)}, and otherwise 1/(1 − p). The finished network, "
                "and its loss, have no masks."
            )

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.after.phase in PHASES:
            layer = followed(ctx)[1]
            for p in (Pass.of(ctx, row, ctx.after.w) for row in ctx.after.touched[:MOST_PASSES]):
                yield f"Point {ctx.name(p.row)}:"
                if (ctx.after.phase, layer) == ("forward", 0):
                    yield from extra_inputs.lines(p.z[0], ctx.data.p, ctx.algorithm.extra_inputs)
                yield from _layer(p, ctx.after.phase, layer)
        elif ctx.after.phase in UPDATES and ctx.after.status != "diverged":
            yield from _updates(ctx)
        else:
            yield from model_tables(ctx)

    def result(self, ctx: Context) -> Passage:
        text = f"After {count(ctx.after.epoch, 'epoch')}"
        if len(ctx.after.w) > SMALL:
            return Passage(
                f"{text}. The Model panel lists its {len(ctx.after.w):,} numbers.",
                (working.loss_line(ctx),),
            )
        lines = [work(f"W^{{({k})}}", "", None, W) for k, W in enumerate(ctx.model.weights, 1)]
        lines += [
            work(f"b^{{({k})}}", "", None, b)
            for k, b in enumerate(ctx.model.biases, 1)
            if ctx.algorithm.bias
        ]
        return Passage(
            f"{text}, with a row for the unit that each weight comes from:", tuple(lines)
        )

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if part.kind not in ("unit", "weight"):
            return Passage()
        L, updated = ctx.algorithm.objective(ctx.data), working.is_one_update(ctx)
        row = ctx.selected if ctx.selected is not None else next(iter(ctx.after.touched), 0)
        p = Pass.of(ctx, row, ctx.previous.state.w if updated else ctx.after.w)
        where = f"at point {ctx.name(row)}" + ", before this step's update" * updated
        where += ", with its dropout masks" * bool(p.masks)
        sizes, (layer, *units) = L.layout.sizes, part.where
        if part.kind == "unit":
            if not 0 < layer < len(sizes) or units[0] >= sizes[layer]:
                return Passage()
            lines = *p.forward(layer - 1, units[0]), p.error(layer - 1, units[0])
            return Passage(f"{unit_name(sizes, layer, units[0]).capitalize()}, {where}:", lines)
        i, j = units
        if layer + 1 >= len(sizes) or i >= sizes[layer] or j >= sizes[layer + 1]:
            return Passage()
        k = L.layout.spans[layer][0].start + i * sizes[layer + 1] + j
        inputs = network_inputs(input_letters(ctx.data.p), ctx.algorithm.extra_inputs)
        ends = f"from {unit_name(sizes, layer, i, inputs)} to {unit_name(sizes, layer + 1, j)}"
        value = work(working.symbol(L.layout.place(k)), "", None, ctx.after.w[k])
        change = _weight(ctx, k) if updated else [value]
        return Passage(f"The weight {ends}, {where}:", (p.slope(layer, i, j), *change))


def _unit(
    h: str, w: Floats, b: float, earlier: list[str], extras: Extras, x: Inputs, v: Earlier
) -> Expression:
    inputs = [v[name] for name in earlier] or extra_inputs.written(x, extras)
    return FUNCTIONS[h][1](combination([*zip(w, inputs, strict=True), (b, None)]))


def _layer(p: Pass, phase: str, layer: int) -> Iterator[Block]:
    units = range(len(p.sums[layer]))
    if sum(W.size + W.shape[1] for W in p.network.weights) > SMALL:
        mask = {"mask m": p.masks[layer]} if layer < len(p.masks) else {}
        forward = {"sum s": p.sums[layer], **mask, "value": p.z[layer + 1]}
        columns = forward if phase == "forward" else {"δ": p.deltas[layer]}
        yield table(f"Layer {layer + 1}", "unit", [str(j + 1) for j in units], columns)
    elif phase == "forward":
        yield from (line for j in units for line in p.forward(layer, j))
    else:
        yield from p.cost() if phase == "error" else ()
        yield from (p.error(layer, j) for j in units)


def _updates(ctx: Context) -> Iterator[Block]:
    """An epoch is taken apart into its batches."""
    L, small = ctx.algorithm.objective(ctx.data), len(ctx.after.w) <= SMALL
    room = MOST_PASSES if small else 1
    for own in islice(_batches(ctx), room):
        rows = own.after.touched
        for row in rows[:room] * (ctx.after.phase != "update"):
            p = Pass.of(own, row, own.previous.state.w)
            yield f"Point {ctx.name(p.row)}, forward and back:"
            yield from extra_inputs.lines(p.z[0], ctx.data.p, ctx.algorithm.extra_inputs)
            layers = range(p.last + 1)
            yield from (block for layer in layers for block in _layer(p, "forward", layer))
            for layer in reversed(layers):
                yield from _layer(p, "error" if layer == p.last else "backward", layer)
        if small:
            yield "The new weights:"
            learnt = np.flatnonzero(L.layout.penalised + (ctx.algorithm.bias is True))
            yield from (line for k in learnt.tolist() for line in _weight(own, k))
        if (room := room - len(rows)) <= 0:
            break
    if room < 0 or not np.array_equal(own.after.w, ctx.after.w):
        yield "The step's other points go the same way."
    yield from model_tables(ctx)
    yield working.loss_line(ctx)


def _batches(ctx: Context) -> Iterator[Context]:
    if ctx.after.phase != "epoch":
        yield ctx
        return
    learner, state = replace(ctx.algorithm, detail="batch"), ctx.previous.state
    while state.epoch < ctx.after.epoch and state.status == "running":
        before, state = state, learner.advance(ctx.data, state)
        yield replace(ctx, algorithm=learner, before=before, after=state)


def _weight(ctx: Context, k: int) -> Iterator[Working]:
    own, L = ctx.algorithm, ctx.algorithm.objective(ctx.data)
    at_rest = own.optimizer == "momentum" and not own.momentum * ctx.after.previous.change[k]
    if working.is_shrunk(ctx, k) or not (own.optimizer == "sgd" or at_rest):
        yield from (*working.gradient_lines(ctx, k), *working.change_lines(ctx, k))
        yield working.weight_line(ctx, k, 1)
        return
    place, old, rows = L.layout.place(k), ctx.previous.state.w, ctx.after.touched
    letter = "b" if place.source is None else "w"
    slope, numbers = "g", num(ctx.after.last.gradient[k])
    if len(rows) != 1 or own.penalty:
        yield from working.gradient_lines(ctx, k)
    else:
        p = Pass.of(ctx, rows[0], old)
        slope, numbers = r"\delta_j", num(p.deltas[place.layer][place.unit])
        if place.source is not None:
            slope = rf"{'z' if place.layer else 'x'}_i \delta_j"
            numbers = num(p.z[place.layer][place.source]) * numbers
    moved = num(old[k]) - num(own.rate) * numbers
    yield work(
        working.symbol(place), rf"{letter} - \eta\, {slope}", moved, ctx.after.w[k], update=True
    )
