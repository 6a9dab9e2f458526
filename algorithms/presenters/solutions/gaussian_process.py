"""The worked solution of a Gaussian process, and the working that its steps share with it."""

from collections.abc import Iterator

import numpy as np

from algorithms.core import exact
from algorithms.core.arithmetic import dot, inverse, ln, named, num
from algorithms.core.arrays import Floats
from algorithms.core.equation import OUTPUT, Equation, Polynomial
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.rounding import snap_to_zero
from algorithms.core.solution import Block, Fractions, Solution, point_names, typed_data
from algorithms.core.tables import MOST_ROWS, matrix, table, written
from algorithms.learners.gaussian_process import (
    GaussianProcess,
    Posterior,
    ProcessModel,
    ProcessState,
)
from algorithms.presenters.solutions import places
from algorithms.presenters.solutions.kernels import kernel_sum
from algorithms.textbook import gaussian_process

Context = StepContext[GaussianProcess, ProcessState, ProcessModel]
MOST_INVERTED = 4  # points


class ProcessSolution(Solution[GaussianProcess, ProcessState, ProcessModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """A Gaussian kernel has exponentials in it."""
        kernel, seen, (X, t) = ctx.algorithm.k, ctx.after.seen, typed_data(ctx)
        if kernel.name == "rbf":
            return {}
        gamma, c, noise = map(exact.typed_number, (kernel.gamma, kernel.coef0, ctx.algorithm.noise))
        K = (gamma * X @ X.T + c) ** kernel.degree
        C = K + noise * exact.as_typed(np.eye(len(K)))
        found = {"kernel": (K, C), "c": t[:0]}
        for rows in (own for own in (seen[:-1], seen) if len(own)):
            solved = exact.solved(C[np.ix_(rows, rows)], np.column_stack([t[rows], K[rows]]))
            explained = (K[rows] * solved[:, 1:]).sum(axis=0)
            own = solved, K[:, rows] @ solved[:, 0], explained, np.diag(C) - explained
            found |= {"c": solved[:, 0], f"given {len(rows)}": own}
        return found

    def equation(self, ctx: Context, room: int) -> Equation:
        seen, general = ctx.after.seen, "y(x) = Σ cₙ k(x, xₙ)"
        if not len(seen):
            return Equation(general, (Polynomial(OUTPUT, {(): 0}),))
        vectors = (typed_data(ctx)[0] if ctx.exact else ctx.data.X)[seen]
        return Equation(general, kernel_sum(ctx, vectors, ctx.field("c"), 0, room))

    def problem(self, ctx: Context) -> Iterator[Block]:
        X, names = ctx.data.X[: MOST_ROWS + 1], point_names(ctx)
        C = ctx.algorithm.k.matrix(X, X) + ctx.algorithm.noise * np.eye(len(X))
        yield matrix("C = K + σ²I", C, names, names)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        seen = ctx.after.seen
        if ctx.before is None:
            return
        columns = {"t": ctx.data.t[seen], "c = C⁻¹t": ctx.model.c}
        if ctx.after.touched:
            k = ctx.algorithm.k.matrix(ctx.data.X[seen], ctx.data.X[seen[-1:]])[:, 0]
            columns = {"k with the new point": k} | columns
        yield table("The points seen", "point", list(map(ctx.name, seen)), columns)

    def result(self, ctx: Context) -> Passage:
        own, numbers = ctx.model.posterior, None
        if 1 < len(own.t) <= MOST_INVERTED and np.linalg.cond(own.L) < 1e3:
            numbers = (
                inverse(own.kernel.matrix(own.X, own.X) + own.noise * np.eye(len(own.t))) @ own.t
            )
        lines = work("c", "C^{-1} t", numbers, ctx.model.c), evidence_line(ctx)
        return Passage("With C = K + σ²I, each point's weight c gives the mean.", lines)

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        own = ctx.model.posterior
        mean, variance = own.mean_at(x[None])[0], own.variance(x[None])[0]
        lines = prediction_lines(own, x, mean, variance)
        mean = 0.0 if lines[0].comes_to_zero else mean
        if len(own.t):
            lines.insert(0, work("k", "k(x, x_i)", None, own.kernel.matrix(own.X, x[None])[:, 0]))
        size = (ctx.scaling and ctx.scaling.target_deviation) or 1.0
        text = (
            f"{places.at(ctx, x)} it predicts {places.target(ctx, mean)}, and a new target has the "
            f"deviation {written(np.sqrt(variance) * size)}.{places.in_learner_units(ctx)}"
        )
        return Passage(text, tuple(lines))

    def iteration(self, ctx: Context) -> dict[str, str]:
        state = ctx.after
        if not state.touched:
            return {}
        expected = {"y": written(state.mean), "s²": written(state.variance)}
        return {"point": ctx.name(state.touched[0])} | expected


def prediction_lines(own: Posterior, x: Floats, mean: float, variance: float) -> list[Working]:
    k, prior = own.kernel.matrix(own.X, x[None])[:, 0], own.prior(x[None])[0]
    explained = float(snap_to_zero(np.sum(gaussian_process.whitened(own.L, k) ** 2), prior))
    before = named("k(x, x)", prior) + named(r"\sigma^2", own.noise)
    left = before - named(r"k^\top C^{-1} k", explained)
    return [
        work("y", r"\sum_i c_i\, k(x, x_i)", dot(own.mean.weights, k) if len(k) else None, mean),
        work("s^2", r"k(x, x) + \sigma^2 - k^\top C^{-1} k", left, variance),
    ]


def evidence_line(ctx: Context) -> Working:
    own = ctx.model.posterior
    fit = named(r"t^\top C^{-1} t", np.sum(gaussian_process.whitened(own.L, own.t) ** 2))
    size, N = named(r"\ln \det C", 2 * np.log(np.diag(own.L)).sum()), named("N", len(own.t))
    formula = r"-\frac{1}{2} \left(t^\top C^{-1} t + \ln \det C + N \ln(2 \pi)\right)"
    numbers = -(num(1) / 2 * (fit + size + N * ln(num(2) * np.pi)))
    return work(r"\ln p(t)", formula, numbers, ctx.metrics["log_evidence"])
