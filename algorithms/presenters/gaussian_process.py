"""Gaussian process regression in words and marks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import ln, num
from algorithms.core.arrays import random_stream
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Box, Dots, Mark, Path, Role, Segments
from algorithms.core.presenter import Code, InsideViews, Presenter
from algorithms.core.views import Column, Curve, Matrix, Plot, Slider
from algorithms.core.wording import count, show
from algorithms.learners.gaussian_process import (
    GaussianProcess,
    Posterior,
    ProcessModel,
    ProcessState,
)
from algorithms.presenters.least_squares import describe_residual
from algorithms.presenters.plots import round_values, rule_across
from algorithms.presenters.solutions.gaussian_process import (
    Context,
    ProcessSolution,
    evidence_line,
    prediction_lines,
)
from algorithms.textbook import gaussian_process

SAMPLES, PLACES = 4, 120  # functions drawn, and where each is worked out
MOST_WEIGHED, MOST_IN_MATRIX, MOST_RINGS = 200, 100, 300  # points
KERNELS = {
    "rbf": r"\exp(-\gamma \|x - x'\|^2)",
    "poly": r"(\gamma\, x^\top x' + c)^d",
    "linear": r"x^\top x'",
}


class GaussianProcessPresenter(Presenter[GaussianProcess, ProcessState, ProcessModel]):
    any_columns = True
    solution = ProcessSolution()

    def pseudocode(self, algorithm: GaussianProcess) -> tuple[str, ...]:
        return (
            "start from the prior: mean 0, kernel k",
            "predict the next point, then take it in",
            "repeat until every point is seen",
        )

    def curves(self, algorithm: GaussianProcess) -> tuple[Curve, ...]:
        return Curve("log_evidence", "log evidence of the points seen"), Curve("rmse", "RMSE")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.phase == "point":
            return _point(ctx)
        seen = len(ctx.after.seen)
        if seen:
            text = (
                f"The process has taken in {count(seen, 'point')}. The order in which they come "
                "makes no difference. With C = K + σ²I, the evidence weighs fit against complexity."
            )
            title = "Take in the rest" if ctx.after.phase == "rest" else "Carry on"
            return Explanation(title, text, 2, (evidence_line(ctx),))
        text = "No point has been seen, so the kernel alone says which functions are likely."
        hint = (
            "The thin curves are drawn from this prior, and the band should hold 95% of new "
            "targets."
        )
        lines = (
            rule("k(x, x')", KERNELS[ctx.algorithm.kernel]),
            rule("y(x)", r"k^\top C^{-1} t, \quad C = K + \sigma^2 I"),
            rule("s^2(x)", r"k(x, x) + \sigma^2 - k^\top C^{-1} k"),
        )
        return Explanation("The prior", text, 0, lines).with_hint(hint)

    def code(self, ctx: Context) -> Code:
        own = gaussian_process
        phases: dict[str, Code] = {
            "point": (own.weights, own.variance, own.log_density),
            "rest": (own.factor, own.weights, own.log_evidence),
        }
        return phases.get(ctx.after.phase, (own,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        view, state, places = ctx.view, ctx.after, drawing.places(ctx)
        if drawing.shows_curve(view):
            yield from _band_and_samples(ctx)
            yield drawing.fitted_curve(view, ctx.model)
        else:
            yield from drawing.regression(ctx)
        if state.status == "running":
            some, legend = drawing.thinned("seen", len(state.seen), MOST_RINGS)
            seen = places[state.seen[some]]
            yield Dots(seen, "ring", 15, width=1.2, legend=legend * bool(len(seen)))
        if state.touched and drawing.shows_curve(view):
            ends = state.mean + 2 * np.sqrt(state.variance) * np.array([-1, 1])
            bar = view.project(ctx.data.X[[state.touched[0]] * 2], ends)
            yield Segments(bar[:1], bar[1:], role=Role.ACTIVE, dash="dashed", legend="was expected")
        if state.touched:
            yield drawing.chosen_points(ctx, "n")

    def insides(self, ctx: Context) -> InsideViews:
        views = InsideViews()
        if ctx.algorithm.kernel != "linear":
            views["Evidence against γ"] = lambda: _evidence(ctx, "gamma", "γ")
        views["Evidence against σ²"] = lambda: _evidence(ctx, "noise", "σ²")
        if len(ctx.after.seen):
            views["K + σ²I"] = lambda: _covariance(ctx)
        return views

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids = ctx.data.ids
        yield from super().columns(ctx)
        spreads = ctx.data.latest(
            "deviations", (ctx.after.seen,), lambda: ctx.model.deviation(ctx.data.X)
        )
        yield Column("s", "The deviation of a new target here", ids, spreads)
        yield Column("c", "Its weight in y(x) = Σ c k(x, xₙ)", ids[ctx.after.seen], ctx.model.c)

    def summary(self, ctx: Context) -> str:
        return f"{len(ctx.after.seen):,} seen, log evidence {show(ctx.metrics['log_evidence'], 4)}"

    def describe(self, ctx: Context, row: int) -> str:
        spread = ctx.model.deviation(ctx.data.X[[row]])[0]
        return f"{describe_residual(ctx, row)} A new target there has the deviation {show(spread)}."

    def judge(self, chosen: Context, own: Context) -> str:
        waiting = np.setdiff1d(np.arange(own.data.N), own.previous.state.seen)
        widest = own.previous.model.deviation(own.data.X[waiting]).max()
        return (
            f"The deviation there was {show(np.sqrt(chosen.after.variance))}. Among the points "
            f"not yet seen the largest was {show(widest)}, and such a point teaches the most."
        )


def _point(ctx: Context) -> Explanation:
    state, n = ctx.after, ctx.after.touched[0]
    t, y, variance = ctx.data.t[n], state.mean, state.variance
    after = ctx.model.deviation(ctx.data.X[[n]])[0]
    text = (
        f"The process expected {show(y)} with a deviation of {show(np.sqrt(variance))}, and the "
        f"target is {show(t)}. The curve moves towards it, the deviation there closes to "
        f"{show(after)}, and ln p joins the log evidence."
    )
    lines = prediction_lines(ctx.previous.model.posterior, ctx.data.X[n], y, variance)
    density = work(
        r"\ln p",
        r"-\frac{1}{2} \ln(2 \pi s^2) - \frac{(t - y)^2}{2 s^2}",
        -(num(1) / 2 * ln(num(2) * np.pi * variance)) - (num(t) - y) ** 2 / (2 * num(variance)),
        state.log_density,
        given={"t": t, "y": y, "s^2": variance},
    )
    line = 2 if state.status == "converged" else 1
    return Explanation(f"Take in point {ctx.name(n)}", text, line, (*lines, density))


def _band_and_samples(ctx: Context) -> Iterator[Mark]:
    view, own = ctx.view, ctx.model.posterior
    X = view.curve_inputs
    y, spread = own.mean(X), 2 * np.sqrt(own.variance(X))
    yield drawing.band_around(view, y, spread, legend="± 2 deviations", key="band")
    X = np.linspace(X[0], X[-1], PLACES)
    V = gaussian_process.whitened(own.L, own.kernel.matrix(own.X, X))
    # The same chance at every step, so that each curve is seen to bend towards the new point.
    z = random_stream(0).normal(size=(SAMPLES, PLACES))
    drawn = gaussian_process.samples(own.mean(X), own.kernel.matrix(X, X) - V.T @ V, z)
    for k, sample in enumerate(drawn):
        xy = view.project(X, sample)
        yield Path(xy, role=Role.ACCENT, width=1, opacity=0.7, legend="samples", key=f"sample {k}")


def _evidence(ctx: Context, name: str, symbol: str) -> Plot:
    data, learner = ctx.data, ctx.algorithm
    now = learner.gamma if name == "gamma" else learner.noise_used(data)
    rows = np.linspace(0, data.N - 1, min(data.N, MOST_WEIGHED)).round().astype(np.intp)
    if name == "gamma":
        x = np.linspace(-2, 2.5, 37) - np.log10(np.var(data.X - data.X[0], axis=0).sum() or 1.0)
    else:
        x = np.linspace(-4, 0.5, 37) + np.log10(np.mean(data.t**2) or 1.0)

    def evidence(value: float) -> float:
        kernel = replace(learner.k, gamma=value) if name == "gamma" else learner.k
        own = Posterior(kernel, data.X[rows], data.t[rows], 0.0)
        least = 1e-11 * (own.prior(own.X).max() or 1.0)
        return replace(
            own, noise=max(value if name == "noise" else learner.noise, least)
        ).log_evidence

    y = data.cached(("evidence", name, learner), lambda: np.array(list(map(evidence, 10**x))))
    best = int(y.argmax())
    depth = min(np.ptp(y), 2.0 * len(rows) + 10) or 1.0
    box = Box(x[0], x[-1], y[best] - 1.05 * depth, y[best] + 0.15 * depth)
    xy = np.column_stack([x, y.clip(y[best] - 10 * depth)])
    points = f"{MOST_WEIGHED} of the points" if data.N > MOST_WEIGHED else "all the points"
    return Plot(
        (
            Path(xy, width=2),
            rule_across(box, float(np.log10(now)) if now else x[0], f"{symbol} now"),
        ),
        box,
        symbol,
        "log evidence",
        log_x=True,
        slider=Slider(name, x, round_values(10**x)),
        caption=f"With {points}, it is greatest near {symbol} = {show(10 ** x[best], 2)}. Drag to "
        "set it.",
    )


def _covariance(ctx: Context) -> Matrix:
    rows, own = ctx.after.seen[-MOST_IN_MATRIX:], ctx.model.posterior
    X, names = ctx.data.X[rows], tuple(ctx.name(n) for n in rows)
    return Matrix(
        own.kernel.matrix(X, X) + own.noise * np.eye(len(rows)),
        names,
        names,
        row_title="point",
        lit_rows=(len(rows) - 1,) * len(ctx.after.touched),
        caption="The covariance of the targets seen. Each new point adds a row and a column.",
    )
