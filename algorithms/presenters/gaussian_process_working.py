"""The working of a Gaussian process: a prediction, and the evidence."""

import numpy as np

from algorithms.core.arithmetic import dot, ln, named, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.rounding import snap_to_zero
from algorithms.learners.gaussian_process import (
    GaussianProcess,
    Posterior,
    ProcessModel,
    ProcessState,
)
from algorithms.textbook import gaussian_process

Context = StepContext[GaussianProcess, ProcessState, ProcessModel]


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
