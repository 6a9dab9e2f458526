"""The Gaussian Bayes classifier in words and marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import exp, num, sqrt
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Given, Working, quotient, rule, work
from algorithms.core.marks import Mark
from algorithms.core.presenter import Code, Drag, InsideViews, LineViews, Presenter
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show, show_apart, show_point, subscript
from algorithms.learners.bayes import STAGES, BayesModel, BayesState, GaussianBayes, peak_ratios
from algorithms.learners.class_moments import class_moments, memberships
from algorithms.learners.covariance import TIED
from algorithms.numerics.gaussian import mahalanobis
from algorithms.presenters import gaussian_marks
from algorithms.presenters.bayes_views import between_means, posterior_surface
from algorithms.presenters.gaussian_working import (
    covariance_working,
    distance_working,
    mean_working,
    share_of,
)
from algorithms.presenters.solutions.discriminants import BayesSolution
from algorithms.textbook import bayes, gaussian

Context = StepContext[GaussianBayes, BayesState, BayesModel]
SHOWN = 3  # how many classes have their working written out


class GaussianBayesPresenter(Presenter[GaussianBayes, BayesState, BayesModel]):
    any_columns = True
    solution = BayesSolution()
    model_insides = "Posterior in 3-D", "Between the means"

    def pseudocode(self, algorithm: GaussianBayes) -> tuple[str, ...]:
        return (
            "set the prior P of each class",
            "average each class: its mean m",
            "measure the spread: covariance C",
            "choose the largest p(x | ω) P[ω]",
        )

    def curves(self, algorithm: GaussianBayes) -> tuple[Curve, ...]:
        return Curve("errors", "errors"), Curve("accuracy", "accuracy")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.done == 0:
            return _start(ctx)
        stage = (_count, _means, _covariances, _rule)[ctx.after.done - 1](ctx)
        if ctx.after.phase == "start":
            return replace(stage, text=f"Worked out again after the change. {stage.text}")
        return stage

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "count": (bayes.priors_from_counts,),
            "means": (gaussian.estimate,),
            "covariances": (gaussian.estimate, gaussian.constrain),
            "rule": (bayes.discriminants, bayes.log_peaks, gaussian.mahalanobis),
        }
        return phases.get(ctx.after.phase, (bayes,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        state = ctx.after
        if _has_rule(ctx):
            # At this scale the shade of a two-class region is 2 P[ω | x] − 1.
            yield from drawing.regions(ctx.view, ctx.view.grid(ctx.model), 2.0)
        if state.given or state.done > STAGES.index("covariances"):
            yield from gaussian_marks.ellipses(ctx.view, state.means, state.covariances)
        if state.given or state.done > STAGES.index("means"):
            yield from gaussian_marks.mean_marks(ctx.view.project(state.means))
        if _has_rule(ctx):
            yield drawing.chosen_points(ctx, "n", rows=(_example(ctx),))
            yield from gaussian_marks.handles(
                ctx.view, state.means, state.covariances, ctx.algorithm.covariance
            )

    def insides(self, ctx: Context) -> InsideViews:
        lifted = 1 if len(ctx.data.classes) == 2 else _focus(ctx)
        offered: InsideViews = {}
        if ctx.view.plane is None:
            offered["Posterior in 3-D"] = lambda: posterior_surface(ctx.model, ctx.view.box, lifted)
        offered["Between the means"] = lambda: between_means(ctx.model, *_pair(ctx))
        return offered | super().insides(ctx)

    def above_line(self, ctx: Context) -> LineViews:
        joint, legend = ctx.model.log_joint(ctx.view.curve_inputs), "p(x | ω) P[ω]"
        own: LineViews = {
            "Class densities": lambda: gaussian_marks.densities(ctx.view, joint, legend)
        }
        return own | super().above_line(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Means", ctx.after.means, ctx.data.class_names)

    def columns(self, ctx: Context) -> Iterator[Column]:
        yield from super().columns(ctx)
        ids, posteriors = ctx.data.ids, ctx.model.probabilities(ctx.data.X)
        squares = mahalanobis(ctx.data.X, ctx.model.means, ctx.model.covariances)
        for j, name in enumerate(ctx.data.classes):
            yield Column(f"P[{name} | x]", f"The posterior of class {name}", ids, posteriors[:, j])
        for j, name in enumerate(ctx.data.classes):
            meaning = f"The squared Mahalanobis distance from the mean of class {name}"
            yield Column(f"d{subscript(j + 1)}²", meaning, ids, squares[:, j])

    def summary(self, ctx: Context) -> str:
        return f"priors {show_point(ctx.model.priors)}" if len(ctx.model.priors) <= 4 else ""

    def describe(self, ctx: Context, row: int) -> str:
        j = ctx.data.labels[row]
        posterior = ctx.model.probabilities(ctx.data.X[[row]])[0, j]
        return (
            f"Point {ctx.name(row)} is in class {ctx.data.classes[j]}, to which the model gives "
            f"a posterior of {show(posterior)} there."
        )

    def drag(self, drag: Drag[GaussianBayes, BayesModel]) -> dict[str, Any]:
        return {"priors": drag.model.priors} | gaussian_marks.dragged_groups(drag)


def _has_rule(ctx: Context) -> bool:
    return ctx.after.given or ctx.after.done == len(STAGES)


def _focus(ctx: Context) -> int:
    """The class whose working is written out: that of the selected point."""
    return 0 if ctx.selected is None else int(ctx.data.labels[ctx.selected])


def _shown(ctx: Context) -> list[int]:
    return sorted([*dict.fromkeys([_focus(ctx), *range(len(ctx.data.classes))])][:SHOWN])


def _pair(ctx: Context) -> tuple[int, int]:
    return 0, max(_focus(ctx), 1)


def _example(ctx: Context) -> int:
    """The point whose posterior is written out: the selected one, or else the most doubtful."""
    if ctx.selected is not None:
        return ctx.selected
    return int(ctx.model.probabilities(ctx.data.X).max(axis=1).argmin())


def _posterior(ctx: Context) -> tuple[str, tuple[Working, ...]]:
    """Bayes' theorem at one point. The posterior comes first and its ingredients after."""
    n, model = _example(ctx), ctx.model
    x, r = ctx.data.X[n], peak_ratios(model.priors, model.covariances)
    q = model.probabilities(x[None])[0]
    d, k = mahalanobis(x[None], model.means, model.covariances)[0], int(q.argmax())
    text = f"Point {ctx.name(n)} at {show_point(x)} goes to class {ctx.data.classes[k]}"
    distance = distance_working(x, model.means[k], model.covariances[k], k)
    if len(q) > 2:
        j = f"{{{k + 1}}}"
        formula = rf"r_{j} e^{{-d_{j}^2 / 2}} / \sum r_j e^{{-d_j^2 / 2}}"
        given: Given = {f"r_{{{i}}}": value for i, value in enumerate(r, 1)}
        given |= {f"d_{{{i}}}^2": value for i, value in enumerate(d, 1)}
        numbers = share_of(r * np.exp(-d / 2), k)
        posterior = work(rf"P[\omega_{j} \mid x]", formula, numbers, q[k], given=given)
        return f"{text}.", (posterior, _ratio(ctx, max(k, 1)), distance)

    formula = r"1 / (1 + r_2 \exp(-(d_2^2 - d_1^2) / 2))"
    numbers = num(1).over(1 + num(r[1]) * exp(-(num(d[1]) - d[0]).over(2)))
    given = {"r_2": r[1], "d_1^2": d[0], "d_2^2": d[1]}
    posterior = work(r"P[\omega_1 \mid x]", formula, numbers, q[0], given=given)
    if ctx.algorithm.covariance in TIED:
        left, right = show_apart(d[0] + 2 * np.log(r[1] or 1e-300), d[1])
        text += f", as d₁² − 2 ln(P₁/P₂) = {left} is {'not ' * k}below d₂² = {right}"
    else:
        text += f", with posterior {show(q[k])}"
    return f"{text}.", (posterior, _ratio(ctx, 1), distance)


def _ratio(ctx: Context, k: int) -> Working:
    P, C, j = ctx.model.priors, ctx.model.covariances, f"{{{k + 1}}}"
    formula, numbers = f"P_{j} / P_1", num(P[k]).over(P[0])
    given: Given = {"P_1": P[0], f"P_{j}": P[k]}
    if ctx.algorithm.covariance not in TIED:
        first, own = np.exp(np.clip([gaussian.log_determinant(C[j]) for j in (0, k)], -700, 700))
        formula = rf"(P_{j} / P_1) \sqrt{{\det C_1 / \det C_{j}}}"
        numbers = num(P[k] / P[0]) * sqrt(num(first).over(own))
        given |= {r"\det C_1": first, rf"\det C_{j}": own}
        if not (1e-100 < min(first, own) <= max(first, own) < 1e100):  # as with many columns
            return work(f"r_{j}", formula, None, peak_ratios(P, C)[k])
    return work(f"r_{j}", formula, numbers, peak_ratios(P, C)[k], given=given)


def _start(ctx: Context) -> Explanation:
    if ctx.after.given:
        text, working = _posterior(ctx)
        errors = count(ctx.metrics["errors"], "error")
        return Explanation("Your Gaussians", f"They make {errors}. {text}", 3, working)
    names = ", ".join(f"ω{subscript(j + 1)} is {ctx.data.classes[j]}" for j in _shown(ctx))
    theorem = r"\frac{p(x \mid \omega_j) P_j}{\sum_i p(x \mid \omega_i) P_i}"
    return Explanation(
        "Start",
        f"Nothing is estimated yet. Each class needs a prior and a Gaussian; {names}.",
        0,
        (
            rule(r"P[\omega_j \mid x]", theorem),
            rule(r"p(x \mid \omega_j)", r"N(x \mid m_j, C_j)"),
        ),
    )


def _count(ctx: Context) -> Explanation:
    sizes, setting = class_moments(ctx.data).sizes, ctx.algorithm.priors
    counts = ", ".join(f"{int(sizes[j]):,} in class {ctx.data.classes[j]}" for j in _shown(ctx))
    shares, source = sizes, "Each prior is its class's share."
    if setting == "equal":
        shares, source = np.ones_like(sizes), "The priors are set equal."
    elif setting != "data":
        shares, source = np.array(setting), "The priors are the ones you gave."

    def prior(j: int) -> Working:
        name, size, P = f"P_{{{j + 1}}}", f"N_{{{j + 1}}}", ctx.after.priors[j]
        if setting == "data":
            return quotient(name, size, "N", sizes[j], sizes.sum(), P)
        formula = r"\frac{1}{K}" if setting == "equal" else r"\text{its share}"
        return work(name, formula, num(shares[j]) / shares.sum(), P)

    text = f"Of {ctx.data.N:,} points there are {counts}. {source}"
    return Explanation("Count", text, 0, tuple(map(prior, _shown(ctx))))


def _means(ctx: Context) -> Explanation:
    j, members, means = _focus(ctx), memberships(ctx.data), ctx.after.means
    text = (
        "The likeliest mean of a class is the average of its points. For class "
        f"{ctx.data.classes[j]} it is {show_point(means[j])}."
    )
    working = tuple(mean_working(ctx.data.X, members[:, k], means[k], k) for k in _shown(ctx))
    return Explanation("Means", text, 1, working)


def _covariances(ctx: Context) -> Explanation:
    j, kind, members = _focus(ctx), ctx.algorithm.covariance, memberships(ctx.data)
    text = {
        "isotropic": "All classes get one round covariance C = σ²I, the spread about their means.",
        "shared": "The classes' scatters S are pooled into one covariance that they all share.",
        "diagonal": "Each class keeps its variance along each axis, and drops the correlation.",
        "full": "Each class's covariance is its scatter divided by its number of points"
        + (", less one." if ctx.algorithm.unbiased else "."),
    }[kind]
    groups = [j] if kind != "full" or len(ctx.data.classes) > 2 else [0, 1]

    working = tuple(
        line
        for k in groups
        for line in covariance_working(
            ctx.data.X, members, kind, ctx.after.covariances[k], k, less=ctx.algorithm.unbiased
        )
    )
    own = Explanation("Covariances", text, 2, working)
    if kind in TIED or len(groups) > 1:
        return own
    name = ctx.data.classes[j]
    return own.with_hint(f"Below is that of {name}; select a point to see its own class's.")


def _rule(ctx: Context) -> Explanation:
    state, kind = ctx.after, ctx.algorithm.covariance
    if kind not in TIED:
        shape = "The covariances are separate, so the boundary is quadratic."
    elif kind == "isotropic" and np.ptp(state.priors) == 0:
        shape = "With a round C and equal priors, the nearest mean wins."
    else:
        shape = "With one C the boundary is straight."
    text, working = _posterior(ctx)
    return Explanation("The Bayes rule", f"{shape} {text}", 3, working)
