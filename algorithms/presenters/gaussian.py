"""The maximum-likelihood Gaussian in words and marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import named, num
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Box, Dots, Mark, Path, Role, Tint
from algorithms.core.presenter import Code, Drag, InsideViews, LineViews, Presenter
from algorithms.core.rounding import snap_to_zero
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, show, show_point
from algorithms.learners.gaussian import GaussianML, GaussianModel, GaussianState, likelihood_terms
from algorithms.numerics.gaussian import mahalanobis
from algorithms.presenters import gaussian_marks
from algorithms.presenters.solutions.gaussians import GaussianSolution
from algorithms.textbook import gaussian

Context = StepContext[GaussianML, GaussianState, GaussianModel]
WILD = 4  # until more points than this have arrived, a new one's expected log-likelihood is −∞
COLOUR = 1  # the second colour stands out best from the grey of points still to come


class GaussianMLPresenter(Presenter[GaussianML, GaussianState, GaussianModel]):
    any_columns = True
    solution = GaussianSolution()

    def pseudocode(self, algorithm: GaussianML) -> tuple[str, ...]:
        return (
            "m ← the first point, S ← 0",
            "next point: δ = x − m, update m and S",
            f"stop after the last: C = S / {'(N − 1)' if algorithm.unbiased else 'N'}",
        )

    def curves(self, algorithm: GaussianML) -> tuple[Curve, ...]:
        return (
            Curve("mean_log_likelihood", "mean log-likelihood", wild_steps=WILD),
            Curve("log_likelihood", "log-likelihood (sum)", wild_steps=WILD),
        )

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.seen == 0:
            text = (
                f"It gives the {count(ctx.data.N, 'point')} a log-likelihood of "
                f"{show(ctx.metrics['log_likelihood'], 6)}. Step on to find the likeliest."
            )
            return Explanation("Your Gaussian", text, 0, (_likelihood(ctx),))
        if ctx.after.seen == 1:
            return _first(ctx)
        if ctx.after.phase == "start":
            text = (
                f"The run goes on from the first {ctx.after.seen:,} points as they are now, whose "
                f"mean is {show_point(ctx.model.mean)}."
            )
            return Explanation("Start", text, _line(ctx), (*_divisors(ctx), _likelihood(ctx)))
        return _arrival(ctx)

    def code(self, ctx: Context) -> Code:
        if ctx.before is None:
            return (gaussian,)
        return (gaussian.add_point if ctx.before.seen else gaussian.estimate,)

    def marks(self, ctx: Context) -> Iterator[Mark]:
        state, model, n = ctx.after, ctx.model, ctx.after.seen
        arrived = np.arange(ctx.data.N) < (n or ctx.data.N)
        yield Tint(ctx.data.ids, arrived[:, None].astype(float), (COLOUR,), key="arrived")
        if ctx.trail.shape[1:] == (ctx.data.p,) and len(ctx.trail) > 1:
            yield Path(
                ctx.view.project(ctx.trail), width=1, opacity=0.7, legend="trail of the mean"
            )
        own = gaussian_marks.ellipse(ctx.view, model.mean, model.covariance, COLOUR, "ellipse")
        if n > 1 and not ctx.view.is_line:
            other = n if ctx.algorithm.unbiased else n - 1
            used, unused = ("N − 1", "N") if ctx.algorithm.unbiased else ("N", "N − 1")
            rival = gaussian_marks.ellipse(
                ctx.view, model.mean, state.scatter / other, Role.ACCENT, "other"
            )
            yield replace(rival, width=1.2, dash="dashed", legend=f"divisor {unused}")
            own = replace(own, legend=f"1σ and 2σ, divisor {used}")
        yield own
        if state.touched:
            yield drawing.chosen_points(ctx, "n")
        yield Dots(
            ctx.view.project(model.mean[None]), "diamond", 18, ("m",), legend="mean", key="mean"
        )
        for handle in gaussian_marks.handles(ctx.view, model.mean[None], model.covariance[None]):
            yield replace(handle, role=COLOUR)

    def insides(self, ctx: Context) -> InsideViews:
        return {
            "Divisor N beside N − 1": lambda: _settling(ctx),
            "Likelihood of the spread": lambda: _by_spread(ctx),
        }

    def above_line(self, ctx: Context) -> LineViews:
        log_density = ctx.model.output(ctx.view.curve_inputs)[:, 0]
        return {"Density": lambda: gaussian_marks.densities(ctx.view, log_density, "p(x)")}

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Mean", ctx.model.mean[None])

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids, model = ctx.data.ids, ctx.model
        squares = mahalanobis(ctx.data.X, model.mean[None], model.covariance[None])[:, 0]
        arrived = (np.arange(ctx.data.N) < ctx.after.seen).astype(np.intp)
        yield Column("arrived", "Whether the estimates use it yet", ids, arrived, ("no", "yes"))
        yield Column("d²", "The squared Mahalanobis distance from the mean", ids, squares)
        yield Column("ln p(x)", "The log of the density here", ids, model.output(ctx.data.X)[:, 0])

    def summary(self, ctx: Context) -> str:
        return f"{ctx.after.seen or ctx.data.N:,} of {count(ctx.data.N, 'point')}"

    def describe(self, ctx: Context, row: int) -> str:
        return f"At point {ctx.name(row)}, {self.readout(ctx.model, ctx.data.X[[row]])}."

    def readout(self, model: GaussianModel, x: Floats) -> str:
        square = mahalanobis(x, model.mean[None], model.covariance[None])[0, 0]
        return f"ln p(x) = {show(model.output(x)[0, 0])}, {show(np.sqrt(square))}σ from the mean"

    def track(self, step: Step[GaussianState, GaussianModel]) -> Floats:
        return step.state.origin + step.state.shift

    def drag(self, drag: Drag[GaussianML, GaussianModel]) -> dict[str, Any]:
        own = drag.model.mean[None], drag.model.covariance[None]
        means, covariances = gaussian_marks.dragged(drag, *own, "full")
        return {"mean": means[0], "covariance": covariances[0]}


def _line(ctx: Context) -> int:
    return 2 if ctx.after.status == "converged" else 1


def _first(ctx: Context) -> Explanation:
    text = f"With point {ctx.name(0)} alone, the mean is that point and there is no spread yet."
    working = (
        work(
            "m", r"\frac{\sum x_n}{N}", named("x_1", ctx.data.X[0]) / named("N", 1), ctx.model.mean
        ),
        rule("S", r"\sum (x_n - m)(x_n - m)^\top"),
        rule(r"\ell", r"\sum \ln N(x_n \mid m, C)"),
    )
    hint = "Points turn from grey as they arrive."
    return Explanation("The first point", text, 0, working).with_hint(hint)


def _arrival(ctx: Context) -> Explanation:
    old, new, n = ctx.previous.state, ctx.after, ctx.after.seen
    mean, delta = old.origin + old.shift, (ctx.data.X[n - 1] - old.origin) - old.shift
    size = np.abs(ctx.data.X[:n]).max(axis=0)
    mean, delta = snap_to_zero(mean, size), snap_to_zero(delta, np.sqrt(np.diag(old.scatter)))
    text = (
        f"Point {ctx.name(n - 1)} lies δ = {show_point(delta)} from the mean. As one of N = "
        f"{n:,} points, it pulls the mean 1/{n} of the way there."
    )
    if n == 2 and ctx.data.p > 1:
        text += " Two points lie on a line, so the floor gives the Gaussian its width."
    S = old.scatter
    moved = named("m", mean) + named(r"\delta", delta) / named("N", n)
    grown = num(S) + (num(np.outer(delta, delta)) * (n - 1)) / n
    formula = r"S + \delta \delta^\top (N - 1) / N"
    given: Given = {"S": S, r"\delta": delta, "N": n}
    working = (
        work("m", r"m + \delta / N", moved, ctx.model.mean, update=True),
        work("S", formula, grown, new.scatter, update=True, given=given),
        *_divisors(ctx),
    )
    return Explanation(f"Point {ctx.name(n - 1)} arrives", text, _line(ctx), working)


def _divisors(ctx: Context) -> tuple[Working, Working]:
    S, n = ctx.after.scatter, ctx.after.seen
    return (
        work("C_N", "S / N", None, S / n),
        work("C_{N-1}", "S / (N - 1)", None, S / (n - 1)),
    )


def _likelihood(ctx: Context) -> Working:
    n, log_det, squares = likelihood_terms(ctx.data, ctx.after, ctx.model)
    size, spread = named(r"\ln \det 2\pi C", log_det), named(r"\sum d_n^2", squares)
    formula = r"-\frac{N}{2} \ln \det 2\pi C - \frac{\sum d_n^2}{2}"
    numbers = -(named("N", n) / 2) * size - spread / 2
    return work(r"\ell", formula, numbers, ctx.metrics["log_likelihood"])


def _settling(ctx: Context) -> Plot:
    """The total variance after each arrival, with either divisor."""
    offsets, counts = ctx.data.X - ctx.data.X[0], np.arange(1.0, ctx.data.N + 1)
    sums = np.cumsum(offsets, axis=0)
    scatter = np.cumsum((offsets**2).sum(axis=1)) - (sums**2).sum(axis=1) / counts
    biased, unbiased = scatter / counts, scatter / np.maximum(counts - 1, 1)
    n = max(ctx.after.seen, 1)
    rows = np.unique(np.r_[np.arange(min(n, 100)), np.linspace(0, n - 1, 200).astype(int)])
    marks: list[Mark] = [
        Path(np.column_stack([counts, biased])[rows], role=COLOUR, width=2),
        Path(np.column_stack([counts, unbiased])[rows[1:]], role=Role.ACCENT, dash="dashed"),
        Dots(np.array([[n, biased[n - 1]]]), size=7, role=COLOUR),
    ]
    caption = "The variances of the columns, added up. Divisor N (solid) is below N − 1 (dashed)"
    caption += f": now {show(biased[n - 1])} and {show(unbiased[n - 1])}." if n > 1 else "."
    box = Box(0.5, min(ctx.data.N, max(10, 1.2 * n)) + 0.5, 0.0, 1.1 * float(unbiased.max()) or 1.0)
    return Plot(
        tuple(marks), box, "points so far, N", "total variance", whole_x=True, caption=caption
    )


def _by_spread(ctx: Context) -> Plot:
    """ℓ as the covariance on show is scaled up and down."""
    n, log_det, squares = likelihood_terms(ctx.data, ctx.after, ctx.model)

    def curve(scales: Floats) -> Floats:
        heights = -n / 2 * (log_det + ctx.data.p * np.log(scales)) - squares / (2 * scales)
        return np.column_stack([scales, heights])

    line = curve(np.linspace(0.4, 2.5, 120))
    marks: list[Mark] = [Path(line, width=2)]
    caption = "The log-likelihood if C were multiplied by s."
    if ctx.after.seen > ctx.data.p:
        own = ctx.algorithm.divisor(n)
        marks += [
            Dots(curve(np.array([own / (n - 1)])), "ring", 14, role=Role.ACCENT),
            Dots(curve(np.array([own / n])), size=8, role=COLOUR),
        ]
        caption += " Divisor N (the dot) is at the peak, and N − 1 (the ring) just past it."
    else:
        marks.append(Dots(curve(np.ones(1)), size=8, role=COLOUR))
    return Plot(tuple(marks), drawing.box_around(line), "s", "ℓ", caption=caption)
