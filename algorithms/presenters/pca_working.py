"""The numbers that PCA's steps and its solution share."""

import numpy as np

from algorithms.core.arithmetic import long_total, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, work
from algorithms.core.presenter import (
    StepContext,
)
from algorithms.core.rounding import snap_to_zero, snapped_products
from algorithms.learners.pca import PCA, Components, PCAState

Context = StepContext[PCA, PCAState, Components]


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
