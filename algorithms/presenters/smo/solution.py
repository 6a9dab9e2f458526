"""The worked solution of the five support vector machines."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arithmetic import (
    FRACTIONS,
    Expression,
    combination,
    dot,
    in_fractions,
    num,
    sqrt,
    symbol,
    total,
)
from algorithms.core.arrays import Bools
from algorithms.core.boundary import surd
from algorithms.core.equation import Equation
from algorithms.core.explanation import Passage, Working, rule, work
from algorithms.core.rounding import snap_to_zero
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import written
from algorithms.core.wording import count, show
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState
from algorithms.presenters.smo import snapped
from algorithms.presenters.smo.explanations import box_in_words, name, on_the_edge, symbol_of
from algorithms.presenters.smo.fractions import exact_machine
from algorithms.presenters.smo.notation import NOTATION
from algorithms.presenters.smo.snapped import Context
from algorithms.presenters.solutions.kernels import gram_matrix, kernel_sum

MOST_WRITTEN = 8  # multipliers in a line
WEIGHT = {"classify": "a_n t_n", "regress": r"(a_n - \hat{a}_n)", "cluster": "a_n"}


class SVMSolution(Solution[SupportVectorMachine[Any], DualState, Any]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        return exact_machine(ctx, before)

    def equation(self, ctx: Context, room: int) -> Equation:
        model, task = ctx.model, ctx.data.task
        vectors, weights = ctx.data.X[model.support], model.expansion.weights
        if ctx.exact:
            vectors, weights = typed_data(ctx)[0][model.support], ctx.exact["weights"]
        elif model.w is not None:  # as the machine has it, which loses no digits far from zero
            vectors, weights = _w(ctx)[None], np.ones(1)
        b = ctx.exact["b"] if ctx.exact else _b(ctx)
        own = {"classify": "aₙ tₙ", "regress": "(aₙ − âₙ)", "cluster": "aₙ"}[task]
        general = f"y(x) = Σ {own} k(x, xₙ){' / ρ' * (ctx.algorithm.id == 'nu-svc')} + b"
        facts = tuple(_margin(ctx)) if task == "classify" and model.w is not None else ()
        lines = kernel_sum(ctx, vectors, weights, b, room)
        return Equation(general, lines, "value" if task == "regress" else "sign", facts=facts)

    def problem(self, ctx: Context) -> Iterator[Block]:
        problem, notation = ctx.algorithm.problem(ctx.data), NOTATION[ctx.algorithm.id]
        yield gram_matrix(ctx)
        yield f"The dual: maximise D, with {box_in_words(ctx)} and {notation.constraint}."
        if problem.M > MOST_WRITTEN:
            yield rule("D", notation.dual)
            return
        a, s = _symbols(ctx), problem.signs
        Q = np.outer(s, s) * _kernel_rows(ctx)
        squares = [(-Q[u, u] / 2, a[u] ** 2) for u in range(problem.M)]
        pairs = [
            (-Q[u, v], a[u] * a[v]) for u, v in zip(*np.triu_indices(problem.M, 1), strict=True)
        ]
        yield _written(
            "D", combination([*zip(s * _targets(ctx), a, strict=True), *squares, *pairs])
        )
        yield from _constraints(ctx)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.before is None:
            return
        if ctx.after.phase == "solve":
            yield from _kkt_equations(ctx)
        N, columns = ctx.data.N, dict[str, Any]()
        for when, state in (("before", ctx.before), ("after", ctx.after)):
            errors = snapped.errors(ctx, state).reshape(-1, N)
            for hat, a, E in zip(("", "\u0302"), state.a.reshape(-1, N), errors, strict=False):
                columns |= {f"a{hat} {when}": a, f"E{hat} {when}": E}
        yield by_point(ctx, "Every multiplier and error", columns)
        if len(ctx.algorithm.problem(ctx.data).totals) == 1:
            earlier = snapped.beyond_noise(ctx, ctx.before, ctx.previous.model.b)
            yield (
                f"These errors include b, which is {written(earlier)} before the step and "
                f"{written(_b(ctx))} after it. It makes E average 0 over the free multipliers, or "
                "with none is midway between the limits that KKT sets. It cancels in Eⱼ − Eᵢ."
            )

    def result(self, ctx: Context) -> Passage:
        model, support = ctx.model, ctx.model.support
        zero = "a = â = 0" if ctx.data.task == "regress" else "a = 0"
        text = f"There are {count(len(support), 'support vector')}; the other points have {zero}."
        lines: list[Working] = []
        if 0 < len(support) <= MOST_WRITTEN:
            text = f"The support vectors are points {', '.join(map(ctx.name, support))}."
            lines += _multipliers(ctx, ctx.after.a != 0)
        elif not len(support):
            text = "There are no support vectors."
        if len(support) == ctx.data.N:
            text = "Every point is a support vector."
        if getattr(model, "rho", None):
            lines.append(work(r"\rho", "", None, model.rho))
        if model.w is not None and len(support):
            lines.append(_w_line(ctx))
        how, b = _b_line(ctx)
        return Passage(f"{text} {how}", (*lines, b))

    def iteration(self, ctx: Context) -> dict[str, str]:
        own = {"moved": ", ".join(name(ctx, v) for v in ctx.after.working[:MOST_WRITTEN])}
        if len(ctx.after.a) <= MOST_WRITTEN:
            own["a"] = written(ctx.after.a)
        return own | {"b": written(_b(ctx))}


def _multipliers(ctx: Context, chosen: Bools) -> Iterator[Working]:
    for v in np.flatnonzero(chosen).tolist():
        yield work(symbol_of(ctx, v), "", None, ctx.after.a[v])


def _w(ctx: Context) -> Any:
    own = ctx.model.expansion
    return snap_to_zero(ctx.model.w, 100 * np.abs(own.weights) @ np.abs(own.vectors))


def _b(ctx: Context) -> float:
    return float(snapped.beyond_noise(ctx, ctx.after, ctx.model.b))


def _margin(ctx: Context) -> Iterator[Working]:
    w = _w(ctx)
    if not 0 < (square := float(w @ w)) < math.inf:
        return
    line = work(r"\text{margin width}", r"\frac{2}{\|w\|}", 2 / sqrt(square), 2 / math.sqrt(square))
    if "‖w‖²" in ctx.exact:
        exactly = num(4 / ctx.exact["‖w‖²"]).value()
        if root := surd(float(exactly)):
            value = line.result if r"\sqrt" in root else ""
            line = Working(line.name, f"{line.formula} = {root}", (), value, line.value)
    yield line


def _w_line(ctx: Context) -> Working:
    model, task = ctx.model, ctx.data.task
    X, t = ctx.data.X[model.support], ctx.data.t[model.support]
    formula, numbers = rf"\sum {WEIGHT[task]} x_n", None
    if len(X) <= MOST_WRITTEN:
        weights = (
            num(a) * sign if task == "classify" else num(a)
            for a, sign in zip(model.a, t, strict=True)
        )
        numbers = total(weight * x for weight, x in zip(weights, X, strict=True))
    if getattr(model, "rho", None):
        formula, numbers = rf"{formula} / \rho", numbers and numbers.over(model.rho)
    return work("w", formula, numbers, _w(ctx))


def _b_line(ctx: Context) -> tuple[str, Working]:
    problem, model, b = ctx.algorithm.problem(ctx.data), ctx.model, _b(ctx)
    free = np.flatnonzero(problem.free(ctx.after.a))
    if not len(free):
        worst = problem.worst(ctx.after.a, ctx.after.errors)
        room = 1000 * problem.noise(ctx.after.a) < -worst.violation < math.inf
        how = "b comes from the limits that KKT sets"
        if room and len(problem.totals) == 1:
            ends = " to ".join(show(b + side * worst.violation / 2) for side in (1, -1))
            how = f"b is not unique: anything from {ends} will do, and the middle is taken"
        return f"No multiplier is off the walls, so {how}.", work("b", "", None, b)
    regress, N, where = ctx.data.task == "regress", ctx.data.N, on_the_edge(ctx)
    v = int(free[0])
    n, s = v % N, ctx.number(v % N)
    x, edge, level = ctx.data.X[n], num(ctx.data.t[n]), f"t_{{{s}}}"
    if regress:
        edge = edge - model.epsilon if v < N else edge + model.epsilon
    elif ctx.data.task == "cluster":
        level = "0"
    if model.w is not None:
        f, summed = dot(_w(ctx), x), rf"w^\top x_{{{s}}}"
    else:
        k = ctx.algorithm.k.matrix(x[None], ctx.data.X[model.support])[0]
        f = dot(model.expansion.weights, k)
        summed = rf"\sum {WEIGHT[ctx.data.task]} k(x_{{{s}}}, x_n)"
        summed += r" / \rho" * bool(getattr(model, "rho", None))
    if abs((edge - f).value() - b) <= 1e-9 * (1 + abs(b)):
        level += (r" - \varepsilon" if v < N else r" + \varepsilon") * regress
        return f"Point {ctx.name(n)} is {where}, which gives b.", work(
            "b", f"{level} - {summed}", edge - f, b
        )
    level += r" \mp \varepsilon" * regress
    mean = rf"\text{{the mean of }} {level} - {summed}".replace(f"{{{s}}}", "s")
    sides = ", with −ε on the upper edge and +ε on the lower" * regress
    return f"b is averaged over the points s {where}{sides}.", work("b", mean, None, b)


def _symbols(ctx: Context) -> list[Expression]:
    return [symbol(symbol_of(ctx, v)) for v in range(len(ctx.after.a))]


def _kernel_rows(ctx: Context) -> Any:
    X = ctx.data.X[np.arange(len(ctx.after.a)) % ctx.data.N]
    return ctx.algorithm.k.matrix(X, X)


def _targets(ctx: Context) -> Any:
    problem = ctx.algorithm.problem(ctx.data)
    return problem.targets + getattr(problem, "middle", 0.0)


def _written(name: str, side: Expression) -> Working:
    return Working(name, "", tuple(side.terms(FRACTIONS if in_fractions(side) else 5)))


def _constraints(ctx: Context) -> Iterator[Working]:
    problem, a = ctx.algorithm.problem(ctx.data), _symbols(ctx)
    for member, wanted in zip(problem.members, problem.totals, strict=True):
        sign = -1 if wanted < 0 else 1
        side = combination((sign * problem.signs[v], a[v]) for v in np.flatnonzero(member))
        yield _written(work("", "", None, abs(wanted)).result, side)


def _kkt_equations(ctx: Context) -> Iterator[Block]:
    problem, a, K = ctx.algorithm.problem(ctx.data), _symbols(ctx), _kernel_rows(ctx)
    free, c = problem.free(ctx.after.a), problem.signs * ctx.after.a
    bound = ~free & (ctx.after.a > 0)
    others = "0, but for those at the bound:" if bound.any() else "0."
    yield f"The point of each free multiplier is {on_the_edge(ctx)}. The others are {others}"
    yield from _multipliers(ctx, bound)
    for v in np.flatnonzero(free):
        level = "b" if len(problem.totals) == 1 else f"b_{{{problem.group[v] + 1}}}"
        terms = [(problem.signs[u] * K[v, u], a[u]) for u in np.flatnonzero(free)]
        side = combination([*terms, (K[v] @ (c * ~free), None), (1, symbol(level))])
        yield _written(work("", "", None, _targets(ctx)[v]).result, side)
    yield from _constraints(ctx)
    yield "Their solution is:"
    yield from _multipliers(ctx, free)
    if len(problem.totals) == 1:
        yield work("b", "", None, _b(ctx))
