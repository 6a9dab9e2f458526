"""The solver's numbers as they are on paper, where rounding has left a trace in place of 0."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.presenter import StepContext
from algorithms.core.rounding import snap_to_zero
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState

Context = StepContext[SupportVectorMachine[Any], DualState, Any]


def beyond_noise(ctx: Context, state: DualState, values: ArrayLike, scale: float = 1.0) -> Floats:
    """0 for those of `values`, in the units of E times `scale`, that only rounding has left."""
    noise = 4 * scale * ctx.algorithm.problem(ctx.data).noise(state.a)
    return np.where(np.abs(values) <= noise, 0.0, values)


def outputs(ctx: Context) -> Floats:
    y = ctx.algorithm.outputs(ctx.data, ctx.after, ctx.model)
    return beyond_noise(ctx, ctx.after, y, 1 / (getattr(ctx.model, "rho", None) or 1.0))


def residuals(ctx: Context) -> Floats:
    return beyond_noise(ctx, ctx.after, ctx.residuals(outputs(ctx)))


def epsilon(ctx: Context) -> float:
    own = ctx.model.epsilon
    return float(beyond_noise(ctx, ctx.after, own) if ctx.algorithm.id == "nu-svr" else own)


def kernel(ctx: Context, values: ArrayLike, sizes: ArrayLike) -> Floats:
    """`sizes` are √(k_nn k_mm). Only a scalar product cancels; a Gaussian is truly tiny."""
    k = ctx.algorithm.k
    if k.name == "rbf":
        return np.asarray(values)
    roots = np.abs(values) ** (1 / k.degree), np.asarray(sizes) ** (1 / k.degree)
    return np.where(snap_to_zero(*roots) == 0, 0.0, values)


def errors(ctx: Context, state: DualState) -> Floats:
    """E as the notation defines it. The solver leaves out b, which cancels in E_j − E_i."""
    problem = ctx.algorithm.problem(ctx.data)
    level = np.mean(problem.kkt_status(state.a, state.errors).levels)
    return beyond_noise(ctx, state, state.errors - (0.0 if ctx.algorithm.id == "nu-svc" else level))


def objective(ctx: Context, value: float) -> float:
    """The dual, the primal or their gap: each is a sum of multipliers times errors."""
    return float(beyond_noise(ctx, ctx.after, value, float(ctx.after.a.sum())))
