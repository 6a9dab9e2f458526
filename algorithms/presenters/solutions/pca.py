"""The worked solution of principal components, and the numbers that its steps share with it."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arithmetic import dot, long_total, num, sqrt
from algorithms.core.arrays import Floats
from algorithms.core.equation import Equation, Polynomial, linear
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.presenter import (
    StepContext,
)
from algorithms.core.rounding import snap_to_zero, snapped_products
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import MOST_COLUMNS, matrix, numbered, written
from algorithms.learners.pca import PCA, Components, PCAState
from algorithms.presenters.solutions import places
from algorithms.textbook import least_squares

Context = StepContext[PCA, PCAState, Components]
MOST_WRITTEN = 6  # directions


class PCASolution(Solution[PCA, PCAState, Components]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """The directions are of unit length, which takes roots."""
        X = typed_data(ctx)[0]
        mean, S = least_squares.mean(X), least_squares.sums_of_products(X, X)
        return {"mean": mean, "C": (X - mean, S, S / len(X), np.trace(S) / len(X))}

    def equation(self, ctx: Context, room: int) -> Equation:
        U, mean = ctx.model.directions, ctx.model.mean
        lines = tuple(
            Polynomial(f"z_{{{k}}}", linear(u, -snapped_products(u, mean)))
            for k, u in enumerate(U if U.size <= room and ctx.data.p <= 150 else (), 1)
        )
        return Equation("zₖ = uₖᵀ(x − m)", lines, "value", len(U))

    def full_working(self, ctx: Context) -> Iterator[Block]:
        data, state = ctx.data, ctx.after
        names = [data.column_name(j) for j in range(data.p)]
        if state.phase == "covariance":
            centred = snap_to_zero(data.X - ctx.model.mean, np.abs(ctx.model.mean))
            yield by_point(
                ctx, "Each point less the mean", dict(zip(names, centred.T, strict=True))
            )
            yield matrix("The covariance C", ctx.algorithm.covariance(data), names, names)
        elif state.phase == "deflate" and state.status == "running":
            yield matrix("C, deflated", remaining(ctx, state), names, names)
        elif state.phase == "deflate":
            columns = numbered("z", coordinates(ctx).T[: MOST_COLUMNS - 2])
            if data.p <= 4:
                rebuilt = ctx.model.rebuilt(data.X)
                columns["rebuilt"] = snap_to_zero(rebuilt, 1e4 * np.abs(data.X).max())
            yield by_point(ctx, "The coordinates", columns | {"lost": lost(ctx)})

    def result(self, ctx: Context) -> Passage:
        model, lines = ctx.model, [work("m", "", None, ctx.model.mean)]
        text = "Each u is a unit eigenvector of C, and its eigenvalue λ is the variance along it."
        for k, u in enumerate(model.directions[:MOST_WRITTEN]):
            lines += [_eigenvalue(ctx, k), work(f"u_{{{k + 1}}}", "", None, u)]
        if ctx.data.p == 2 and ctx.exact:
            text += " With two columns, λ also follows from det(C − λI) = 0."
        return Passage(text, (*lines, explained_line(ctx)))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        model = ctx.model
        centred = snap_to_zero(x - model.mean, np.abs(x))
        z = snapped_products(centred, model.directions.T)
        lines = tuple(
            work(f"z_{{{k + 1}}}", rf"u_{{{k + 1}}}^\top (x - m)", dot(u, centred), z[k])
            for k, u in enumerate(model.directions[:MOST_WRITTEN])
        )
        own = model.for_user(ctx.scaling, ()).inverse_transform(z[None])[0]
        own = snap_to_zero(own, 1e4 * np.abs(own).max())
        rebuilt = f", from which it is rebuilt as {written(own)}" * (len(x) <= 8)
        text = f"{places.at(ctx, x)} the coordinates are z = {written(z[:MOST_WRITTEN])}{rebuilt}."
        return Passage(text + places.in_learner_units(ctx), lines)

    def iteration(self, ctx: Context) -> dict[str, str]:
        k = ctx.after.found - (ctx.after.phase == "deflate" or ctx.after.status != "running")
        u = {"u": written(ctx.after.directions[k])} if ctx.data.p <= 6 else {}
        return {"direction": str(k + 1), **u, "λ": written(ctx.model.variances[k])}


def _eigenvalue(ctx: Context, k: int) -> Working:
    name, value = rf"\lambda_{{{k + 1}}}", ctx.model.variances[k]
    if ctx.data.p != 2 or not ctx.exact:
        return work(name, r"u^\top C u", None, value)
    (a, b), (_, d) = ctx.algorithm.covariance(ctx.data)
    trace, root = num(a) + d, sqrt((num(a) - d) ** 2 + 4 * num(b) ** 2)
    gap = r"\sqrt{(C_{11} - C_{22})^2 + 4 C_{12}^2}"
    formula = rf"\left(C_{{11}} + C_{{22}} {'+-'[k]} {gap}\right) / 2"
    return work(name, formula, (trace - root if k else trace + root).over(2), value)


def lost(ctx: Context) -> Floats:
    """Each point's squared distance from itself rebuilt."""
    return snap_to_zero(-ctx.outputs[:, 0], np.sum((ctx.data.X - ctx.model.mean) ** 2, axis=1))


def coordinates(ctx: Context) -> Floats:
    return snapped_products((ctx.data.X - ctx.model.mean).T, ctx.model.directions.T)


def remaining(ctx: Context, state: PCAState) -> Floats:
    """The deflated covariance, without what rounding leaves of a zero."""
    C = ctx.algorithm.remaining(ctx.data, state)
    return snap_to_zero(C, 1e4 * ctx.algorithm.total(ctx.data)) if state.found else C


def variance_line(ctx: Context, k: int) -> Working:
    C, u = ctx.algorithm.covariance(ctx.data), ctx.after.directions[k]
    numbers = num(u) @ (num(C) @ u) if ctx.data.p > 1 else num(C[0, 0]) * num(u[0]) ** 2
    return work(r"\lambda", r"u^\top C u", numbers, ctx.model.variances[k], given={"u": u, "C": C})


def explained_line(ctx: Context) -> Working:
    kept, total = ctx.model.variances[: ctx.after.found], ctx.algorithm.total(ctx.data)
    numbers = long_total(kept).over(total)
    formula = r"\sum \lambda_k / \mathrm{tr}\, C"
    return work(r"\text{explained}", formula, numbers, min(kept.sum() / total, 1.0))
