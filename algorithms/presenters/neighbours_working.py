"""The working of nearest neighbours: distances, and the vote or the mean."""

import numpy as np

from algorithms.core.arithmetic import (
    Expression,
    absolute,
    dot,
    long_total,
    named,
    num,
    sqrt,
    squared_distance,
)
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, quotient, work
from algorithms.core.rounding import snap_to_zero
from algorithms.core.wording import count, shortened, show
from algorithms.presenters.neighbours_views import Context
from algorithms.textbook import neighbours
from algorithms.textbook.ties import rounded


def asked_at(ctx: Context) -> Floats:
    """The place whose neighbours the state holds."""
    return ctx.data.X[ctx.after.touched[0]] if ctx.after.phase == "leave-out" else ctx.after.query


def distance_sum(x: Floats, z: Floats, kind: str) -> Expression:
    if kind == "manhattan":
        return long_total(np.abs(x - z), lambda j: absolute(num(x[j]) - z[j]))
    return sqrt(squared_distance(x, z))


def answer_in_words(ctx: Context) -> str:
    answer = ctx.after.answer
    assert answer is not None
    if ctx.data.task == "regress":
        return show(float(snap_to_zero(answer[0], ctx.target_size)))
    return shortened(ctx.data.classes[int(answer.argmax())], 20)


def verdict(ctx: Context) -> str:
    """What the neighbours say, with any tie that decided it."""
    state, k = ctx.after, len(ctx.after.rows)
    assert state.answer is not None
    weighted = " weighted" * (ctx.algorithm.weighting == "distance")
    if ctx.data.task == "regress":
        text = f"The{weighted} mean of its {count(k, 'neighbour')} is {answer_in_words(ctx)}."
    elif np.sum(state.answer == state.answer.max()) > 1:
        text = f"The{weighted} vote is tied, so it goes to the first class, {answer_in_words(ctx)}."
    else:
        text = (
            f"Class {answer_in_words(ctx)} wins the{weighted} vote of its {count(k, 'neighbour')}, "
            f"with {show(100 * state.answer.max())}%."
        )
    d = rounded(neighbours.distances(ctx.data.X, asked_at(ctx), ctx.algorithm.distance))
    d[[*state.rows, *state.touched]] = np.inf
    if d.min() == rounded(state.distances[-1]):
        text += f" Point {ctx.name(int(d.argmin()))} is as near as the last, but comes later."
    return text


def answer_lines(ctx: Context) -> tuple[Working, ...]:
    state = ctx.after
    assert state.answer is not None
    w, lines = neighbours.weights(state.distances, ctx.algorithm.weighting), []
    equal = ctx.algorithm.weighting == "uniform"
    if not equal and state.distances.all():
        parts = long_total(w, lambda i: 1 / num(state.distances[i]))
        lines.append(work("W", r"\sum_i 1/d_i", parts, w.sum()))
    if ctx.data.task == "regress":
        t = ctx.data.t[state.rows]
        if equal:
            formula, numbers = r"\frac{1}{k} \sum_i t_i", long_total(t)
        else:
            formula, numbers = r"\frac{1}{W} \sum_i w_i t_i", dot(w, t)
        return *lines, work("y", formula, 1 / num(w.sum()) * numbers, state.answer[0])
    labels, names = ctx.data.labels[state.rows], ("k_c", "k") if equal else ("W_c", "W")
    for c in np.argsort(-state.answer, kind="stable")[: min(len(set(labels)), 3)].tolist():
        own, top = w[labels == c].sum(), names[0].replace("c", f"{{{c + 1}}}")
        lines.append(quotient(f"P_{{{c + 1}}}", top, names[1], own, w.sum(), state.answer[c]))
    return tuple(lines)


def score_line(ctx: Context) -> Working:
    N, misses = ctx.data.N, ctx.after.misses
    if ctx.data.task == "classify":
        wrong = ctx.metrics["loo_errors"]
        return quotient(r"\text{error}", r"N_{\text{wrong}}", "N", wrong, N, wrong / N)
    numbers = sqrt(named(r"\sum e_n^2", np.sum(misses**2)) / named("N", N))
    return work(r"\mathrm{RMSE}", r"\sqrt{\frac{\sum e_n^2}{N}}", numbers, ctx.metrics["loo_rmse"])
