"""The relevance vector machine in words and marks."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import named, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Working, rule, work
from algorithms.core.marks import Bars, Box, Contour, Dots, Mark, Path, Role
from algorithms.core.presenter import Code, InsideViews, Presenter, StepContext
from algorithms.core.rounding import snap_to_zero
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, show
from algorithms.learners.rvm import RelevanceMachine, RelevanceState, RVMRegression
from algorithms.presenters.smo.marks import MARGIN, bump, vectors
from algorithms.presenters.solutions.kernels import RVMSolution
from algorithms.textbook import rvm

Machine = RelevanceMachine[Any]
Context = StepContext[Machine, RelevanceState, Any]
TRACKED = 64  # how many points' precisions are remembered at each step


class RVMPresenter(Presenter[Machine, RelevanceState, Any]):
    any_columns = True
    solution = RVMSolution()

    def pseudocode(self, algorithm: Machine) -> tuple[str, ...]:
        regression = algorithm.task == "regress"
        return (
            "give every point a weight and an α",
            "re-estimate each α" + (", and β" if regression else ""),
            "drop weights whose α has no bound",
            "find the posterior m, Σ" + ("" if regression else " by Newton"),
            "stop when the precisions settle",
        )

    def curves(self, algorithm: Machine) -> tuple[Curve, ...]:
        regression = algorithm.task == "regress"
        return (
            Curve("log_evidence", "log evidence" + ("" if regression else " (Laplace)")),
            Curve("relevance_vectors", "vectors left"),
            Curve("rmse", "RMSE") if regression else Curve("errors", "errors"),
        )

    def explain(self, ctx: Context) -> Explanation:
        left = count(len(ctx.model.support), "vector")
        if ctx.before is None:
            text = (
                f"The run starts with {left}. Each weight has a Gaussian prior at 0 with its own "
                "precision α: the larger α, the more firmly the weight is held at 0."
            )
            if ctx.data.task == "regress":
                posterior = (
                    rule(r"\Sigma", r"(A + \beta \Phi^\top \Phi)^{-1}"),
                    rule("m", r"\beta \Sigma \Phi^\top t"),
                )
            else:
                posterior = (
                    rule("m", r"\text{the mode of } p(w \mid t, \alpha)"),
                    rule(r"\Sigma", r"(A + \Phi^\top B \Phi)^{-1}, \quad B_{nn} = p_n (1 - p_n)"),
                )
            terms = rule("A", r"\mathrm{diag}\, \alpha, \quad \Phi_{ni} = k(x_n, x_i)")
            return Explanation("Start", text, 0, (terms, *posterior, _evidence(ctx)))

        dropped = [str(ctx.number(row)) for row in ctx.after.touched]
        title, line = "Re-estimate the precisions", 1
        text = f"No vector drops out, which leaves {left}."
        if dropped:
            title, line = f"Drop {count(len(dropped), 'vector')}", 2
            who = "point " + dropped[0] if len(dropped) == 1 else count(len(dropped), "point")
            text = (
                f"For {who} the evidence is best at α = ∞, which pins a weight at 0. "
                f"That leaves {left}."
            )
        whose, precision = _precision(ctx, ctx.before) if len(ctx.after.basis) else ("", [])
        lines = [*precision, *_noise(ctx, ctx.before), _evidence(ctx)]
        line = 4 if ctx.after.status == "converged" else line
        return Explanation(title, text + whose, line, tuple(lines))

    def code(self, ctx: Context) -> Code:
        if ctx.before is None:
            return (rvm,)
        if ctx.data.task == "regress":
            return rvm.well_determined, rvm.next_alpha, rvm.next_noise, rvm.posterior_mean
        return rvm.well_determined, rvm.next_alpha, rvm.posterior_gradient

    def marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.data.task == "regress" and not drawing.shows_curve(ctx.view):
            yield from drawing.regression(ctx)
        elif ctx.data.task == "regress":
            X = ctx.view.curve_inputs
            y, spread = ctx.model.output(X), 2 * ctx.model.deviation(X)
            yield drawing.band_around(ctx.view, y, spread, legend="± 2 deviations", key="band")
            yield drawing.fitted_curve(ctx.view, ctx.model)
        else:
            y = ctx.view.grid(ctx.model)
            yield from drawing.regions(ctx.view, y, 2.0)  # tanh(y/2) is 2p − 1
            odds = (-math.log(9), math.log(9))
            yield Contour(ctx.view.box, y, odds, legend="probability 0.9", key="odds", **MARGIN)
        yield from self.point_marks(ctx)
        if ctx.after.touched:
            gone = drawing.places(ctx)[list(ctx.after.touched)]
            yield Dots(gone, "cross", 16, role=Role.ACTIVE, width=2, legend="dropped")

    def point_marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.selected is not None:
            yield from bump(ctx, ctx.selected)
        yield vectors(ctx, np.clip(_gammas(ctx), 0, 1), "relevance vector, sized by γᵢ")

    def insides(self, ctx: Context) -> InsideViews:
        own: InsideViews = {
            "Precisions": lambda: _precisions(ctx),
            "Weights": lambda: _weights(ctx),
        }
        return own | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield drawing.point_pictures(ctx, "Relevance vectors", ctx.model.support)

    def columns(self, ctx: Context) -> Iterator[Column]:
        kept = np.isin(np.arange(ctx.data.N), ctx.model.support).astype(np.intp)
        ids = ctx.data.ids[ctx.model.support]
        yield Column(
            "vector", "Whether it is in the model", ctx.data.ids, kept, ("dropped", "kept")
        )
        yield Column("w", "The posterior mean of its weight", ids, _means(ctx))
        yield Column("α", "The precision of its weight's prior", ids, ctx.model.alpha)
        yield Column("γᵢ", "How well the data determine its weight, from 0 to 1", ids, _gammas(ctx))
        yield from super().columns(ctx)

    def summary(self, ctx: Context) -> str:
        words = count(len(ctx.model.support), "relevance vector")
        return words + (
            f" · noise {show(ctx.model.beta**-0.5)}" if ctx.data.task == "regress" else ""
        )

    def describe(self, ctx: Context, row: int) -> str:
        if row not in ctx.model.support:
            twin = int(ctx.algorithm.representatives(ctx.data)[row])
            why = (
                f"point {ctx.name(twin)}'s kernel has the same shape and stands for both"
                if twin != row
                else "the evidence is higher without its kernel, so its weight is 0"
            )
            return f"Point {ctx.name(row)} is not a relevance vector: {why}."
        k = int(np.searchsorted(ctx.model.support, row))
        return (
            f"Point {ctx.name(row)} is {'still ' if ctx.after.status == 'running' else ''}a "
            f"relevance vector, with weight {show(_means(ctx)[k])} and precision "
            f"α = {show(ctx.model.alpha[k])}. The data determine it to γᵢ = "
            f"{show(ctx.after.gamma[k])}."
        )

    def track(self, step: Step[RelevanceState, Any]) -> Floats:
        """The step, and α for a sample of the points: 0 stands for a dropped one."""
        state, N = step.state, step.data.N
        alpha = np.zeros(N + 1)
        alpha[state.basis] = state.alpha
        return np.append(step.index, alpha[np.linspace(0, N - 1, TRACKED).astype(np.intp)])


def _means(ctx: Context) -> Floats:
    deviations = np.sqrt(np.abs(ctx.after.variances[ctx.after.basis < ctx.data.N]))
    return snap_to_zero(ctx.model.w, np.maximum(np.abs(ctx.model.w).max(initial=0), deviations))


def _gammas(ctx: Context) -> Floats:
    return np.asarray(ctx.after.gamma[ctx.after.basis < ctx.data.N])


def _precision(ctx: Context, before: RelevanceState) -> tuple[str, list[Working]]:
    """The update of one α: the selected point's, or else the one that changed most."""
    old = np.searchsorted(before.basis, ctx.after.basis)
    k = int(np.abs(np.log(ctx.after.alpha / before.alpha[old])).argmax())
    who = "The α that changes most is"
    if ctx.selected is not None and ctx.selected in ctx.after.basis:
        k, who = int(np.searchsorted(ctx.after.basis, ctx.selected)), "The α worked out is"
    n, i = int(ctx.after.basis[k]), old[k]
    index, name = ("b", "the bias") if n == ctx.data.N else (ctx.number(n), f"point {ctx.name(n)}")
    gamma = 1 - named(r"\alpha_i", before.alpha[i]) * named(r"\Sigma_{ii}", before.variances[i])
    alpha = named(r"\gamma_i", before.gamma[i]) / named("m_i", before.mean[i]) ** 2
    return f" {who} that of {name}.", [
        work(rf"\gamma_{{{index}}}", r"1 - \alpha_i \Sigma_{ii}", gamma, before.gamma[i]),
        work(rf"\alpha_{{{index}}}", r"\gamma_i / m_i^2", alpha, ctx.after.alpha[k], update=True),
    ]


def _noise(ctx: Context, before: RelevanceState) -> list[Working]:
    if not isinstance(ctx.algorithm, RVMRegression):
        return []
    misfit, used = ctx.algorithm.misfit(ctx.data, before), float(before.gamma.sum())
    noise = 1 / ctx.after.beta
    if not math.isclose(misfit, noise * (ctx.data.N - used), rel_tol=1e-9):
        return [work(r"1/\beta", r"\text{its floor}", None, noise, update=True)]
    formula = r"\frac{\|t - \Phi m\|^2}{N - \sum \gamma}"
    left = named("N", ctx.data.N) - named(r"\sum \gamma", used)
    numbers = named(r"\|t - \Phi m\|^2", misfit) / left
    return [work(r"1/\beta", formula, numbers, noise, update=True)]


def _evidence(ctx: Context) -> Working:
    found = ctx.algorithm.posterior(ctx.data, ctx.after)
    return work(
        r"\ln p(t)",
        r"\ln p(t|m) - \frac{m^\top A m}{2} + \frac{\ln |A \Sigma|}{2}",
        num(found.fit) - found.size + found.occam,
        ctx.after.evidence,
    )


def _precisions(ctx: Context) -> Plot:
    trail = ctx.trail if ctx.trail.size else RVMPresenter().track(ctx.step)[None]
    trail = np.vstack([trail[:: len(trail) // 150 + 1], trail[-1:]])
    sample = np.linspace(0, ctx.data.N - 1, TRACKED).astype(np.intp)
    paths = [
        Path(
            np.column_stack([trail[alpha > 0, 0], np.log10(alpha[alpha > 0])]),
            role=Role.MODEL if alpha[-1] else Role.GUIDE,
            width=1,
            dash="solid" if alpha[-1] else "dotted",
            legend="kept" if alpha[-1] else "dropped",
        )
        for alpha in trail[:, 1 + np.unique(sample, return_index=True)[1]].T
        if alpha.any()
    ]
    now = np.column_stack(
        [np.full(len(ctx.model.alpha), ctx.after.index), np.log10(ctx.model.alpha)]
    )
    everything = np.vstack([now, *(path.xy for path in paths)])
    box = drawing.box_around(everything) if len(everything) else Box(0, 1, 0, 1)
    caption = "Most precisions grow without bound, and their vectors drop out. A few settle."
    if ctx.data.N > TRACKED:
        caption += f" The lines follow {TRACKED} of the points."
    return Plot((*paths, Dots(now, size=6)), box, "step", "log₁₀ α", whole_x=True, caption=caption)


def _weights(ctx: Context) -> Plot:
    w, x = ctx.model.w, ctx.data.numbers[ctx.model.support].astype(float)
    right = float(ctx.data.numbers.max()) + 1
    top = 1.15 * float(np.abs(w).max(initial=0)) or 1.0
    bars = Bars(x, w, max(0.8, right / 250), role=Role.ACCENT)
    # A tiny weight has no bar to see.
    tips = Dots(np.column_stack([x, w]), size=5, role=Role.ACCENT)
    caption = "The posterior mean of each point's weight. A point with no dot has been dropped."
    return Plot((bars, tips), Box(0, right, -top, top), "point", "w", caption=caption)
