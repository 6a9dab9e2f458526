"""Sums of kernels as equations, and the solutions of the RVM and the RBF network."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from algorithms.core.arithmetic import Expression, combination, exp, ln, num, sqrt
from algorithms.core.context import StepContext
from algorithms.core.equation import (
    OUTPUT,
    Definition,
    Earlier,
    Equation,
    Inputs,
    Line,
    Polynomial,
    added,
    linear,
    multiplied,
)
from algorithms.core.exact import typed_number
from algorithms.core.explanation import Part, Passage, work
from algorithms.core.rounding import snap_to_zero
from algorithms.core.solution import Block, Solution, point_names
from algorithms.core.tables import MOST_ROWS, matrix, numbered, table
from algorithms.core.wording import count
from algorithms.learners.rbf import RBFModel, RBFNetwork, RBFState
from algorithms.learners.rvm import RelevanceState
from algorithms.presenters.solutions.kmeans import KMeansSolution, squared_distance_to
from algorithms.presenters.solutions.regression import fit_table

Context = StepContext[Any, Any, Any]
MOST_SUMMED = 120  # terms in one line
MOST_EXPANDED = 36  # terms of a polynomial kernel's machine, multiplied out
RADIAL = {  # of α², which has a value at the centre where α ln α has none
    "gaussian": lambda a2: exp(-a2),
    "inverse-multiquadric": lambda a2: 1 / sqrt(1 + a2),
    "multiquadric": lambda a2: sqrt(1 + a2),
    "thin-plate": lambda a2: a2 * ln(a2).over(2) if a2.holds_symbol() or a2.value() else num(0),
}


def kernel_sum(ctx: Context, vectors: Any, weights: Any, b: Any, room: int) -> tuple[Line, ...]:
    """y(x) = Σ weight · k(x, vector) + b, multiplied out where that makes it a short polynomial."""
    k, p, in_fractions = ctx.algorithm.k, ctx.data.p, vectors.dtype == object
    gamma, c = map(typed_number, (k.gamma, k.coef0)) if in_fractions else (k.gamma, k.coef0)
    if k.name == "linear":
        return (Polynomial(OUTPUT, linear(weights @ vectors, b)),) if p < room else ()
    few_terms = math.comb(p + k.degree, p) <= min(room, MOST_EXPANDED)
    if k.name == "poly" and few_terms and len(weights) <= 300:
        powers = (reduce(multiplied, [linear(gamma * z, c)] * k.degree) for z in vectors)
        return (Polynomial(OUTPUT, added(*zip(weights, powers, strict=True), (b, {(): 1}))),)
    if vectors.size > room or max(vectors.shape) > MOST_SUMMED:
        return ()

    def kernel(z: Any, x: Inputs) -> Expression:
        if k.name == "rbf":
            return exp(combination([(-gamma, squared_distance_to(z, x, {}))]))
        return combination([*zip(gamma * z, x, strict=True), (c, None)]) ** int(k.degree)

    def write(x: Inputs, _: Earlier) -> Expression:
        terms = ((weight, kernel(z, x)) for weight, z in zip(weights, vectors, strict=True))
        return combination([*terms, (b, None)])

    return (Definition(OUTPUT, write),)


def gram_matrix(ctx: Context) -> Block:
    names, X = point_names(ctx), ctx.data.X
    K = ctx.algorithm.k.matrix(X[:MOST_ROWS], X[:MOST_ROWS])
    own = matrix("The Gram matrix K, of k(xₙ, xₘ)", K, names[:MOST_ROWS], names)
    return replace(own, note=f"Only a corner of its {len(X):,} rows and columns." * bool(own.note))


class RVMSolution(Solution[Any, RelevanceState, Any]):
    def equation(self, ctx: Context, room: int) -> Equation:
        lines = kernel_sum(ctx, ctx.data.X[ctx.model.support], ctx.model.w, ctx.model.b, room)
        rule: Any = "sign" if ctx.data.task == "classify" else "value"
        return Equation("y(x) = Σ wₙ k(x, xₙ) + b", lines, rule)

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield gram_matrix(ctx)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state = ctx.after
        names = [ctx.name(n) if n < ctx.data.N else "b" for n in state.basis.tolist()]
        columns = {
            "α": state.alpha,
            "mean m": snap_to_zero(state.mean, np.abs(state.mean).max(initial=0)),
            "variance Σᵢᵢ": state.variances,
            "γ": state.gamma,
        }
        yield table("Every weight that is left", "of", names, columns)

    def result(self, ctx: Context) -> Passage:
        vectors = count(len(ctx.model.support), "relevance vector")
        lines = [
            work(f"w_{{{ctx.number(n)}}}", "", None, w)
            for n, w in zip(ctx.model.support[:8], ctx.model.w, strict=False)
        ]
        return Passage(
            f"It keeps {vectors}. The posterior means of the weights:",
            (*lines, work("b", "", None, ctx.model.b)),
        )


class RBFSolution(Solution[RBFNetwork, RBFState, RBFModel]):
    def equation(self, ctx: Context, room: int) -> Equation:
        model = ctx.model

        def write(x: Inputs, _: Earlier) -> Expression:
            squares = (squared_distance_to(m, x, {}) for m in model.centres)
            scaled = (d if model.sigma == 1 else d.over(model.sigma**2) for d in squares)
            return combination(
                [*zip(model.w, map(RADIAL[model.basis], scaled), strict=True), (model.b, None)]
            )

        fits = model.centres.size <= room and max(model.centres.shape) <= MOST_SUMMED
        return Equation("y(x) = Σ wⱼ φ(‖x − mⱼ‖ / σ) + b", (Definition(OUTPUT, write),) * fits)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.after.phase not in ("design", "solve"):
            if ctx.after.clustering:
                yield from KMeansSolution().full_working(clustering(ctx))
            return
        Phi, t = ctx.model.design(ctx.data.X), ctx.data.t
        names = [*numbered("φ", Phi.T), "1"]
        x = np.column_stack([Phi, np.ones(len(t))])
        if ctx.after.phase == "solve":
            both = np.column_stack([x.T @ x, x.T @ t])
            yield matrix(
                "The normal equations: ΦᵀΦ, and Φᵀt beside it", both, names, [*names, "Φᵀt"]
            )
            yield fit_table(ctx)
        elif ctx.after.filled == ctx.data.N:
            yield matrix("The design matrix Φ, with a 1 for b", x, point_names(ctx), names)

    def result(self, ctx: Context) -> Passage:
        fields = {"m": ctx.model.centres, "w": ctx.model.w, "b": ctx.model.b}
        lines = (work(name, "", None, np.squeeze(value)) for name, value in fields.items())
        return Passage("The centres, and the weights that least squares gives them:", tuple(lines))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if not ctx.after.clustering:
            return Passage()
        return KMeansSolution().working_of(clustering(ctx), part)


def clustering(ctx: Context) -> Context:
    """An RBF network's step, as its k-means sees it."""
    kmeans, inputs = ctx.algorithm.kmeans(ctx.data)
    before = ctx.before and ctx.before.clustering
    return StepContext(
        kmeans, inputs, before, ctx.after.clustering, ctx.view, selected=ctx.selected
    )
