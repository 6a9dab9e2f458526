"""Each step of the solver in words and working."""

import math

import numpy as np

from algorithms.core.arithmetic import named, num, smaller
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.rounding import snap_to_zero
from algorithms.core.wording import DIGITS, count, show, subscript
from algorithms.learners.smo.state import DualState
from algorithms.numerics.conjugate_gradients import Subproblem
from algorithms.numerics.pair_step import plan_step
from algorithms.presenters.smo import snapped
from algorithms.presenters.smo.notation import NOTATION
from algorithms.presenters.smo.snapped import Context

STOP = 3  # the last line of every solver's pseudo-code


def name(ctx: Context, v: int) -> str:
    """What a multiplier is called in a sentence: a₂₅ or â₂₅."""
    return ("a" if v < ctx.data.N else "â") + subscript(ctx.number(v % ctx.data.N))


def symbol_of(ctx: Context, v: int) -> str:
    return ("a" if v < ctx.data.N else r"\hat{a}") + f"_{{{ctx.number(v % ctx.data.N)}}}"


def start(ctx: Context) -> Explanation:
    notation, problem = NOTATION[ctx.algorithm.id], ctx.algorithm.problem(ctx.data)
    above = int(np.count_nonzero(ctx.after.a))
    if above == 0:
        text = "Every multiplier starts at 0, so y is flat and there are no support vectors yet."
    else:
        text = (
            f"The run starts with {count(above, 'multiplier')} above 0, set to lie in the box "
            f"{box_in_words(ctx)} and to give {notation.constraint}."
        )
        if len(ctx.model.support) == 0:
            text += " Each a is matched by its â, so y is flat."
    if problem.kernel_cache.origin.any():
        text += " The points are far from the origin, so k measures them from their middle."
    working = (
        rule("y(x)", notation.output),
        work("D", notation.dual, None, snapped.objective(ctx, ctx.metrics["dual"])),
        *([rule("Q_{nm}", "t_n t_m k(x_n, x_m)")] if "Q" in notation.dual else []),
        rule("E_n", notation.error),
    )
    return Explanation("Start", text, 0 if ctx.after.status == "running" else STOP, working)


def box_in_words(ctx: Context) -> str:
    bound = ctx.algorithm.problem(ctx.data).bound
    return "a ≥ 0" if math.isinf(bound) else f"0 ≤ a ≤ {show(bound)}"


def on_the_edge(ctx: Context) -> str:
    """Where the point of a free multiplier lies."""
    return "on the tube's edge" if ctx.data.task == "regress" else "on the margin"


def pair(ctx: Context, before: DualState) -> Explanation:
    problem, (i, j) = ctx.algorithm.problem(ctx.data), ctx.after.working
    move = plan_step(problem, before.a, before.errors, i, j)
    clipped = move.delta < move.best
    if move.curvature == 0:
        how = (
            "The dual has no curvature along the constraint line, so the step runs on to "
            f"{show(move.delta)}."
        )
    elif show(move.delta) != show(move.best):
        how = (
            f"The best step along the constraint line is {show(move.best)}, but the box "
            f"{box_in_words(ctx)} cuts it to {show(move.delta)}."
        )
    elif clipped:
        how = (
            f"The best step along the constraint line, {show(move.delta)}, ends on the box's edge."
        )
    else:
        how = f"The best step along the constraint line, {show(move.delta)}, fits in the box."

    working: list[Working] = []
    if move.curvature:
        E_i, E_j = snapped.errors(ctx, before)[[i, j]]
        k_ii, k_jj, k_ij = problem.diagonal[i], problem.diagonal[j], problem.row(i)[j]
        k_ij = snapped.kernel(ctx, k_ij, math.sqrt(k_ii * k_jj))
        formula = r"\frac{E_j - E_i}{k_{ii} + k_{jj} - 2k_{ij}}"
        numbers = (num(E_j) - E_i) / (num(k_ii) + k_jj - 2 * num(k_ij))
        given: Given = {"E_i": E_i, "E_j": E_j, "k_{ii}": k_ii, "k_{jj}": k_jj, "k_{ij}": k_ij}
        step = r"\delta^*" if clipped else r"\delta"
        working.append(work(step, formula, numbers, move.best, given=given))
    if clipped:
        both = _before_the_move(ctx, before, i, "i") | _before_the_move(ctx, before, j, "j")
        given = {r"\delta^*": move.best, **both, r"\text{upper bound}": problem.bound}
        least = smaller(move.best, move.delta) if move.curvature else None
        formula = r"\min(\delta^*, \text{room})" if move.curvature else r"\text{room in the box}"
        working.append(work(r"\delta", formula, least, move.delta, given=given))
    for v, letter, way in ((i, "i", 1), (j, "j", -1)):
        old, sign, symbol = num(before.a[v]), problem.signs[v], symbol_of(ctx, v)
        if ctx.data.task == "classify":
            change = num(sign) * move.delta
            formula = rf"a_{letter} {'+' if way > 0 else '-'} t_{letter}\delta"
        else:
            change, way = num(move.delta), way * int(sign)
            formula = rf"{symbol} {'+' if way > 0 else '-'} \delta"
        numbers = old + change if way > 0 else old - change
        given = _before_the_move(ctx, before, v, letter) | {r"\delta": move.delta}
        new = ctx.after.a[v]
        # A late step changes little, and needs more figures to show it.
        digits = next((d for d in range(DIGITS, 7) if move.delta > new * 10.0 ** (1 - d)), 7)
        working.append(work(symbol, formula, numbers, new, digits=digits, update=True, given=given))
    first, second = (ctx.name(v % problem.N) for v in (i, j))
    line = STOP if ctx.after.status == "converged" else 1
    text = f"{_reason(ctx, before, first, second)} {how}"
    return Explanation(f"Move the pair ({first}, {second})", text, line, tuple(working))


def _before_the_move(ctx: Context, before: DualState, v: int, letter: str) -> Given:
    """One of the pair, before it moves."""
    if ctx.data.task == "classify":
        return {f"a_{letter}": before.a[v], f"t_{letter}": ctx.algorithm.problem(ctx.data).signs[v]}
    return {letter: ctx.number(v % ctx.data.N), symbol_of(ctx, v): before.a[v]}


def _reason(ctx: Context, before: DualState, first: str, second: str) -> str:
    algorithm, problem = ctx.algorithm, ctx.algorithm.problem(ctx.data)
    own, swept = algorithm.pair(problem, before)
    if own != ctx.after.working or before.stalled:
        return f"You chose points {first} and {second}."
    if first == second:
        return f"Both multipliers of point {first} can move together, which leaves y as it is."
    if algorithm.selection == "most-violating":
        return f"Points {first} and {second} break the KKT conditions most."
    if algorithm.selection == "second-order":
        reason = (
            f"Point {first} pulls hardest to raise y, and point {second} is the partner that "
            "promises the largest gain."
        )
        if before.shrunk is None:
            return reason
        aside = count(problem.M - len(before.shrunk.kept), "multiplier")
        return f"Shrinking has set aside {aside}. Of the rest, p{reason[1:]}"
    if algorithm.selection == "random":
        return f"Points {first} and {second} were drawn at random from the pairs that can gain."
    i, j = own
    if swept.cursor - 1 == j:
        first, second, j = second, first, i
    sweep = "all the points" if swept.sweep_all else "the free points"
    partner = (
        f"{second} is the free point whose error differs most"
        if problem.free(before.a)[j]
        else f"no free point can move with it, so {second} was drawn from the rest"
    )
    return f"Point {first} is the next KKT violator in a sweep of {sweep}; {partner}."


def solve(ctx: Context) -> Explanation:
    problem, free, a = ctx.algorithm.problem(ctx.data), ctx.after.working, ctx.after.a
    text = (
        f"It is now clear which {count(len(free), 'multiplier is', 'multipliers are')} off the "
        f"walls of the box. Each of their points lies {on_the_edge(ctx)}, and with "
        f"{NOTATION[ctx.algorithm.id].constraint} that gives linear equations, solved exactly."
    )
    if not free:
        text = "It is now clear that every multiplier belongs on a wall of the box."
    old = ctx.previous.state.a
    moved = np.argsort(-np.abs(a - old), kind="stable")[: min(3, problem.M)].tolist()
    working = tuple(_moved(ctx, v) for v in sorted(moved))
    return Explanation("Solve the KKT equations", text, STOP, working)


def _moved(ctx: Context, v: int) -> Working:
    symbol, old, new = symbol_of(ctx, v), ctx.previous.state.a[v], ctx.after.a[v]
    numbers = named(symbol, old) + named(rf"\Delta {symbol}", float(snap_to_zero(new - old, new)))
    return work(symbol, rf"{symbol} + \Delta {symbol}", numbers, new, update=True)


def working_set(ctx: Context, before: DualState) -> Explanation:
    problem, after = ctx.algorithm.problem(ctx.data), ctx.after
    members = np.array(after.working)
    size = count(len(members), "multiplier")
    if after.phase == "chunk":
        kept = int(np.count_nonzero(before.a[members]))
        title = f"Solve a chunk of {len(members)}"
        why = (
            f"The chunk keeps {count(kept, 'multiplier')} above 0 and adds "
            f"{count(len(members) - kept, 'violator')}."
        )
        if kept < np.count_nonzero(before.a):
            why += " The other support vectors would make it too large, so they wait."
    elif after.phase == "set":
        title = f"Solve a working set of {len(members)}"
        why = f"The working set is the {size} that break KKT most, or come nearest."
    else:
        title = f"Active-set step with {size}"
        why = (
            "Small steps have zigzagged for a long time, so the free multipliers and those "
            "likeliest to join them now move together."
        )
    was, left = (
        Subproblem(problem, state.a, state.errors, members).worst_pair()[0]
        for state in (before, after)
    )
    left = float(snapped.beyond_noise(ctx, after, max(left, 0.0)))
    text = (
        f"{why} Projected conjugate gradients take the worst violation among them from "
        f"{show(was)} to {show(left)}."
    )

    change = after.a - before.a
    weights = problem.signs * change
    linear = named(r"\nabla D^\top \Delta a", -weights @ before.errors)
    curvature = snapped.objective(ctx, float(weights @ (after.errors - before.errors)))
    quadratic = named(r"\Delta a^\top Q \Delta a", curvature)
    old = snapped.objective(ctx, problem.objective(before.a, before.errors))
    dual = named("D", old) + linear - quadratic / 2
    formula = r"D + \nabla D^\top \Delta a - \frac{1}{2} \Delta a^\top Q \Delta a"
    working = (
        work("D", formula, dual, snapped.objective(ctx, ctx.metrics["dual"]), update=True),
        _moved(ctx, int(members[np.abs(change[members]).argmax()])),
    )
    return Explanation(title, text, STOP if after.status == "converged" else 1, working)
