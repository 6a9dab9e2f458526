"""EM in words and marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import named, written_out
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Working, rule, work
from algorithms.core.marks import Mark, Path, Tint
from algorithms.core.presenter import Code, Drag, InsideViews, LineViews, Presenter
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Matrix, Pictures, rows_around
from algorithms.core.wording import count, show, show_point, subscript
from algorithms.learners.em import GaussianMixture, MixtureModel, MixtureState
from algorithms.presenters import gaussian_marks
from algorithms.presenters.cluster_marks import bar_chart, cells, numbered, trails
from algorithms.presenters.em_views import density_surface
from algorithms.presenters.gaussian_working import (
    covariance_working,
    mean_working,
    responsibility_working,
)
from algorithms.presenters.solutions.gaussians import MixtureSolution
from algorithms.textbook import em, gaussian, kmeans

Context = StepContext[GaussianMixture, MixtureState, MixtureModel]


class GaussianMixturePresenter(Presenter[GaussianMixture, MixtureState, MixtureModel]):
    any_columns = True
    solution = MixtureSolution()
    model_insides = "Density", "Mixing weights"

    def pseudocode(self, algorithm: GaussianMixture) -> tuple[str, ...]:
        return (
            "place k Gaussians",
            "E: give each point to the likeliest" if algorithm.hard else "E: share out each point",
            "M: refit each Gaussian to its share",
            "repeat from 2 until " + ("no point moves" if algorithm.hard else "ℓ settles"),
        )

    def curves(self, algorithm: GaussianMixture) -> tuple[Curve, ...]:
        return (Curve("log_likelihood", "log-likelihood (sum)"),)

    def explain(self, ctx: Context) -> Explanation:
        phases = {"E": _expectation, "M": _maximisation, "relocate": _relocation}
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        e_step = em.hard_responsibilities if ctx.algorithm.hard else em.responsibilities
        restricted = () if ctx.algorithm.covariance == "full" else (gaussian.constrain,)
        phases: dict[str, Code] = {
            "E": (e_step, em.log_joint, gaussian.log_density),
            "M": (em.m_step, *restricted),
            "relocate": (kmeans.farthest_point, em.m_step),
        }
        return phases.get(ctx.after.phase, (em,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        state, K = ctx.after, ctx.algorithm.k
        if ctx.algorithm.hard and K > 1:
            yield from cells(ctx.view, ctx.view.grid(ctx.model), 2.0, "boundary")
        if state.q is not None:
            yield Tint(ctx.data.ids, state.q, tuple(range(K)), key="clusters")
        if ctx.trail.shape[1:] == (state.means.size,):
            yield from trails(ctx, ctx.trail)
        yield from gaussian_marks.ellipses(ctx.view, state.means, state.covariances)
        yield from gaussian_marks.mean_marks(ctx.view.project(state.means))
        if state.phase in ("E", "relocate"):
            rows = state.touched or (_example(ctx),)
            yield drawing.chosen_points(ctx, "n", rows=rows)
        yield from gaussian_marks.handles(
            ctx.view, state.means, state.covariances, ctx.algorithm.covariance
        )

    def insides(self, ctx: Context) -> InsideViews:
        surface: InsideViews = {"Density": lambda: density_surface(ctx.model, ctx.view.box)}
        return (surface if ctx.view.plane is None else {}) | {
            "Responsibilities": lambda: _table(ctx),
            "Mixing weights": lambda: bar_chart(
                ctx.after.weights, "component", "π", "Each component's share of all the points."
            ),
        }

    def above_line(self, ctx: Context) -> LineViews:
        def mixture() -> Iterator[Mark]:
            joint = ctx.model.output(ctx.view.curve_inputs)
            yield from gaussian_marks.densities(ctx.view, em.log_mixture(joint), "p(x)")
            for part in gaussian_marks.densities(ctx.view, joint, "π N(x | m, C)"):
                yield replace(part, dash="dashed") if isinstance(part, Path) else part

        return {"Mixture": mixture} | super().above_line(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield numbered("Means", ctx.after.means)

    def columns(self, ctx: Context) -> Iterator[Column]:
        q, ids = _responsibilities(ctx), ctx.data.ids
        names = tuple(str(k + 1) for k in range(ctx.algorithm.k))
        yield Column(
            "cluster", "The component with the largest share", ids, q.argmax(axis=1), names
        )
        for k, shares in enumerate(q.T):
            meaning = f"Component {k + 1}'s responsibility for the point, from the last E step"
            yield Column(f"q{subscript(k + 1)}", meaning, ids, shares)

    def describe(self, ctx: Context, row: int) -> str:
        shares = show_point(np.round(_responsibilities(ctx)[row], 3))
        return f"Point {ctx.name(row)} is shared among the components as q = {shares}."

    def readout(self, model: MixtureModel, x: Floats) -> str:
        log_density = em.log_mixture(model.output(x))[0]
        return f"{super().readout(model, x)}, ln p(x) = {show(log_density)}"

    def track(self, step: Step[MixtureState, MixtureModel]) -> Floats:
        return step.state.means.ravel()

    def drag(self, drag: Drag[GaussianMixture, MixtureModel]) -> dict[str, Any]:
        return {"weights": drag.model.weights} | gaussian_marks.dragged_groups(drag)


def _responsibilities(ctx: Context) -> Floats:
    q = ctx.after.q
    return ctx.algorithm.responsibilities(ctx.data, ctx.after)[0] if q is None else q


def _example(ctx: Context) -> int:
    """The point whose E step is written out: the selected one, or else the most divided."""
    if ctx.selected is not None:
        return ctx.selected
    q = ctx.model.probabilities(ctx.data.X) if ctx.algorithm.hard else _responsibilities(ctx)
    return int(q.max(axis=1).argmin())


def _start(ctx: Context) -> Explanation:
    several = count(ctx.algorithm.k, "Gaussian")
    if ctx.after.due == "M" and ctx.after.objective is None:
        text = f"The run starts from your responsibilities. An M step will fit {several} to them."
        sizes = work("N_k", r"\sum_n q_{nk}", None, _responsibilities(ctx).sum(axis=0))
        return Explanation("Start", text, 1, (sizes,))
    text = (
        f"The run starts from {several}, each centred on a point drawn at random."
        if ctx.after.touched
        else f"The run starts from {several} already placed."
    )
    likelihood = ctx.metrics["log_likelihood"]
    working = (
        rule("p(x)", r"\sum_k \pi_k\, N(x \mid m_k, C_k)"),
        work(r"\pi_1", "", None, ctx.after.weights[0]),
        work("C_1", "", None, ctx.after.covariances[0]),
        work(r"\ell", r"\sum_n \ln p(x_n)", None, likelihood, digits=6),
    )
    return Explanation("Start", f"{text} The log-likelihood is {show(likelihood, 6)}.", 0, working)


def _expectation(ctx: Context) -> Explanation:
    n, state = _example(ctx), ctx.after
    x = ctx.data.X[n]
    soft = ctx.model.probabilities(x[None])[0]
    k = int(soft.argmax())
    name = f"q_{{{ctx.number(n)},#}}"
    working = responsibility_working(name, x, state.weights, state.means, state.covariances)
    if ctx.algorithm.hard:
        text = (
            f"Each point goes wholly to the component with the largest u = π N(x | m, C): point "
            f"{ctx.name(n)} at {show_point(x)} to number {k + 1}."
        )
        whole = _responsibilities(ctx)[n, k]
        formula = rf"\lfloor u_{{{k + 1}}} / \max u_j \rfloor"
        u = float(np.exp(np.clip(ctx.model.output(x[None])[0, k], -700, 700)))
        numbers = named(f"u_{{{k + 1}}}", u).over(named(r"\max u_j", u))
        working[0] = work(working[0].name, formula, numbers, whole)
    else:
        text = (
            "Bayes' theorem shares out each point in proportion to u = π N(x | m, C). Point "
            f"{ctx.name(n)} at {show_point(x)} goes {show(100 * soft[k])}% to component {k + 1}."
        )
    line = 3 if state.status == "converged" else 1
    return Explanation("E step: responsibilities", text, line, tuple(working))


def _maximisation(ctx: Context) -> Explanation:
    q, state = _responsibilities(ctx), ctx.after
    moves = np.linalg.norm(state.means - ctx.previous.state.means, axis=1)
    held = q.sum(axis=0) >= 1e-3
    k = int(
        np.where(held, moves, -1).argmax() if ctx.selected is None else q[ctx.selected].argmax()
    )
    text = (
        f"Each Gaussian is refitted to its share; number {k + 1} holds {show(q[:, k].sum())} "
        f"points' worth. {_likelihood_change(ctx)}"
    )
    symbol = "" if ctx.algorithm.hard else f"q_{{n{k + 1}}}"
    kind = ctx.algorithm.covariance
    working = (
        _weight(ctx, k),
        mean_working(ctx.data.X, q[:, k], state.means[k], k, symbol),
        *covariance_working(ctx.data.X, q, kind, state.covariances[k], k, symbol),
    )
    return Explanation("M step: refit", text, 2, working)


def _relocation(ctx: Context) -> Explanation:
    n = ctx.after.touched[0]
    k = int(_responsibilities(ctx)[n].argmax())
    text = (
        f"Component {k + 1} has no points to average. It is handed point {ctx.name(n)}, the "
        f"farthest from its own mean, and all are refitted. {_likelihood_change(ctx)}"
    )
    working = (
        _weight(ctx, k),
        work(f"m_{{{k + 1}}}", f"x_{{{ctx.number(n)}}}", None, ctx.after.means[k]),
    )
    return Explanation(f"Rescue empty component {k + 1}", text, 2, working)


def _weight(ctx: Context, k: int) -> Working:
    shares = _responsibilities(ctx)[:, k]
    summed = rf"\sum q_{{n{k + 1}}}"
    formula = rf"\frac{{N_{{{k + 1}}}}}{{N}} = \frac{{{summed}}}{{N}}"
    numbers = named(summed, written_out(shares, 4)) / named("N", ctx.data.N)
    return work(rf"\pi_{{{k + 1}}}", formula, numbers, ctx.after.weights[k])


def _likelihood_change(ctx: Context) -> str:
    before, after = (step.metrics["log_likelihood"] for step in (ctx.previous, ctx.step))
    verb = "rises" if after >= before else "falls"
    if abs(after - before) <= 1e-12 * (abs(after) + ctx.data.N):
        return f"ℓ stays at {show(after, 6)}."
    return f"ℓ {verb} by {show(abs(after - before))} to {show(after, 6)}."


def _table(ctx: Context) -> Matrix:
    n = _example(ctx)
    rows = rows_around(n, ctx.data.N)
    return Matrix(
        np.round(_responsibilities(ctx)[rows], 3),
        tuple(str(ctx.number(row)) for row in rows),
        tuple(str(k + 1) for k in range(ctx.algorithm.k)),
        row_title="point",
        column_title="component",
        lit_rows=(rows.index(n),),
        caption="Each row shares one point out, to three decimal places. Select a point to see "
        "its row.",
    )
