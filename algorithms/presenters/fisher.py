"""Fisher's discriminant in words and marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import dot, inverse, larger, ln, named, num
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.viewport import Viewport
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show, show_point
from algorithms.learners.class_moments import class_moments, memberships
from algorithms.learners.fisher import STAGES, Fisher, FisherModel, FisherState, difference
from algorithms.presenters import gaussian_marks
from algorithms.presenters.fisher_views import criterion_by_angle, histograms
from algorithms.presenters.gaussian_working import lift_working, mean_working
from algorithms.presenters.solutions.discriminants import FisherSolution
from algorithms.textbook import fisher, gaussian

Context = StepContext[Fisher, FisherState, FisherModel]
CRITERION = r"\frac{(w^\top (m_2 - m_1))^2}{w^\top S_W w}"
MOST_DROPPED = 300  # of each class; more would hide the line


class FisherPresenter(Presenter[Fisher, FisherState, FisherModel]):
    any_columns = True
    solution = FisherSolution()

    def pseudocode(self, algorithm: Fisher) -> tuple[str, ...]:
        return (
            "average each class: m₁, m₂",
            "add their covariances: S = C₁ + C₂",
            "direction w = S⁻¹(m₂ − m₁)",
            "project every point: z = wᵀx",
            "cut the line by the Bayes rule",
        )

    def curves(self, algorithm: Fisher) -> tuple[Curve, ...]:
        return Curve("criterion", "Fisher's criterion J"), Curve("errors", "errors")

    def explain(self, ctx: Context) -> Explanation:
        stage = (_start, _means, _scatter, _direction, _project, _threshold)[ctx.after.done](ctx)
        if ctx.after.done and ctx.after.phase == "start":
            return replace(stage, text=f"Worked out again after the change. {stage.text}")
        return stage

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "means": (gaussian.estimate,),
            "scatter": (fisher.within_scatter, gaussian.estimate),
            "direction": (fisher.direction, fisher.criterion),
            "project": (fisher.projected_variance,),
            "threshold": (fisher.threshold,),
        }
        return phases.get(ctx.after.phase, (fisher,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        own, w = class_moments(ctx.data, ctx.algorithm.unbiased), ctx.model.w
        if _passed(ctx, "threshold") and w.any():
            y = ctx.view.grid(ctx.model)
            yield from drawing.regions(ctx.view, y, abs(float(w @ difference(ctx.data))) / 2 or 1.0)
        if _passed(ctx, "scatter"):
            for j in (0, 1):
                shape = gaussian_marks.ellipse(
                    ctx.view, own.means[j], own.covariances[j], j, f"ellipse {j}"
                )
                yield replace(shape, width=1.2, legend="" if w.any() else shape.legend)
        if _passed(ctx, "means"):
            ends = np.split(ctx.view.project(own.means), 2)
            yield Segments(ends[0], ends[1], role=Role.GUIDE, dash="dashed", legend="m₂ − m₁")
        if (ctx.view.basis @ w).any() and not ctx.view.is_line:
            yield from _projection(ctx)
        if _passed(ctx, "means"):
            yield from gaussian_marks.mean_marks(ctx.view.project(own.means))

    def insides(self, ctx: Context) -> InsideViews:
        learner, data, model, cut = ctx.algorithm, ctx.data, ctx.model, _passed(ctx, "threshold")
        views: InsideViews = {"Projected histograms": lambda: histograms(learner, data, model, cut)}
        if data.p == 2:
            views["J by angle"] = lambda: criterion_by_angle(learner, data, model.w)
        return views | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Weights", ctx.model.w[None], signed=True)
        yield Pictures("Means", class_moments(ctx.data).means, ctx.data.class_names)

    def columns(self, ctx: Context) -> Iterator[Column]:
        yield Column("z", "The projection wᵀx", ctx.data.ids, ctx.data.X @ ctx.model.w)
        yield from super().columns(ctx)

    def summary(self, ctx: Context) -> str:
        return f"w = {show_point(ctx.model.w)}" if ctx.model.w.any() else ""

    def describe(self, ctx: Context, row: int) -> str:
        if not ctx.model.w.any():
            return ""
        return f"Point {ctx.name(row)} projects to z = {show(ctx.data.X[row] @ ctx.model.w)}."

    def drag(self, drag: Drag[Fisher, FisherModel]) -> dict[str, Any]:
        w, view = drag.model.w, drag.view
        arm = (drag.to - view.project(drag.model.centre)) * (1 if drag.key == "head" else -1)
        return {"w": drawing.turned(view, w, arm) if arm.any() else w}


def _passed(ctx: Context, stage: str) -> bool:
    """A direction of the user's own is shown with everything that follows from it."""
    return ctx.after.given or ctx.after.done > STAGES.index(stage)


def _projection(ctx: Context) -> Iterator[Mark]:
    """The line along w through the middle, and the points dropping onto it."""
    centre, box = ctx.view.project(ctx.model.centre), ctx.view.box
    slope, whole = ctx.view.basis @ ctx.model.w, ctx.view.plane is None
    unit = slope / np.hypot(*slope)
    across = np.array([-unit[1], unit[0]])
    yield drawing.line(Viewport(box), across, -across @ centre, role=Role.GUIDE, key="line")
    arm = 0.35 * min(box.right - box.left, box.top - box.bottom) * unit
    yield Segments(
        centre[None],
        (centre + arm)[None],
        arrows=True,
        labels=("w",),
        role=Role.ACCENT,
        width=2.5,
        legend="direction of w" if whole else "w, within the slice",
        key="w",
    )
    for j in (0, 1) if whole else ():  # in a slice they would land in the wrong places
        X = ctx.data.X[ctx.data.labels == j]
        X = X[:: 1 + len(X) // MOST_DROPPED]
        feet = centre + np.outer((X - centre) @ unit, unit) if _passed(ctx, "project") else X
        yield Segments(X, feet, role=j, width=1, opacity=0.35, key=f"drops {j}")
        yield Dots(feet, size=7, role=j, opacity=float(_passed(ctx, "project")), key=f"feet {j}")
    yield Handle(centre + 1.12 * arm, "Drag to turn the direction", key="head")
    yield Handle(centre - 1.12 * arm, "Drag to turn the direction", key="tail")


def _start(ctx: Context) -> Explanation:
    if ctx.after.given and ctx.model.w.any():
        best = ctx.algorithm.criterion(ctx.data, ctx.algorithm.best_direction(ctx.data)[None])[0]
        text = (
            f"Along w = {show_point(ctx.model.w)}, J = {show(ctx.metrics['criterion'])} and the "
            f"threshold makes {count(ctx.metrics['errors'], 'error')}. The largest J is "
            f"{show(best)}."
        )
        return Explanation("Your direction", text, 2, (_criterion(ctx),))
    first, second = ctx.data.classes
    text = (
        f"Class 1 is {first} and class 2 is {second}. We want the direction w along which their "
        "means are farthest apart for their spread."
    )
    working = (
        rule("J(w)", r"\frac{w^\top S_B w}{w^\top S_W w}"),
        rule("S_B", r"(m_1 - m_2)(m_1 - m_2)^\top"),
        rule("S_W", "C_1 + C_2"),
    )
    return Explanation("Start", text, 0, working)


def _means(ctx: Context) -> Explanation:
    means, members = class_moments(ctx.data).means, memberships(ctx.data)
    text = (
        f"Class 1 ({ctx.data.classes[0]}) averages {show_point(means[0])} and class 2 "
        f"({ctx.data.classes[1]}) averages {show_point(means[1])}."
    )
    each = (mean_working(ctx.data.X, members[:, j], means[j], j) for j in (0, 1))
    given: Given = {"m_1": means[0], "m_2": means[1]}
    gap = work(
        r"\Delta m", "m_2 - m_1", num(means[1]) - means[0], difference(ctx.data), given=given
    )
    return Explanation("Means", text, 0, (*each, gap))


def _scatter(ctx: Context) -> Explanation:
    first, second = class_moments(ctx.data, ctx.algorithm.unbiased).covariances
    less = " - 1" * ctx.algorithm.unbiased
    scatter, flat = ctx.algorithm.scatter(ctx.data)
    working = [
        rule("C_j", rf"\frac{{\sum (x_n - m_j)(x_n - m_j)^\top}}{{N_j{less}}}"),
        work("S_W", "C_1 + C_2", named("C_1", first) + named("C_2", second), first + second),
    ]
    text = "The two covariances add up to the spread within the classes, which w should avoid."
    if flat:
        working.append(lift_working("S_W", first + second, scatter))
        text += " It is flat here, so it is raised to the floor."
    return Explanation("Spread within the classes", text, 1, tuple(working))


def _direction(ctx: Context) -> Explanation:
    w, gap, scatter = ctx.after.w, difference(ctx.data), ctx.algorithm.scatter(ctx.data)[0]
    formula = "S_W^{-1}(m_2 - m_1)"
    if not w.any():
        text = "The means coincide, so w = 0: every direction has J = 0."
        return Explanation("No direction", text, 2, (work("w", formula, inverse(scatter) @ w, w),))
    text = (
        f"This w has the largest J, {show(ctx.metrics['criterion'])}. Going straight from mean to "
        f"mean would give {show(ctx.algorithm.criterion(ctx.data, gap[None])[0])}."
    )
    line = work("w", formula, inverse(named("S_W", scatter)) @ named("m_2 - m_1", gap), w)
    return Explanation("The best direction", text, 2, (line, _criterion(ctx)))


def _project(ctx: Context) -> Explanation:
    w, own = ctx.after.w, class_moments(ctx.data, ctx.algorithm.unbiased)
    variance = ctx.algorithm.pooled_variance(ctx.data, w)
    mu, spreads = own.means @ w, np.maximum(own.covariances @ w @ w, 0)
    text = (
        f"Each point drops onto the line as z = wᵀx. The means land at {show(mu[0])} and "
        f"{show(mu[1])}; the classes' variances s² there are pooled."
    )
    formula = r"\frac{N_1 s_1^2 + N_2 s_2^2}{N}"
    if ctx.algorithm.unbiased:
        formula = r"\frac{(N_1 - 1) s_1^2 + (N_2 - 1) s_2^2}{N - 2}"
    first, second = own.divisors
    pooled = (num(first) * spreads[0] + num(second) * spreads[1]) / (first + second)
    given: Given = {"N_1": own.sizes[0], "s_1^2": spreads[0]}
    given |= {"N_2": own.sizes[1], "s_2^2": spreads[1], "N": ctx.data.N}
    if pooled.value() < variance * (1 - 1e-6):
        formula, pooled = rf"\max\left({formula}, \mathrm{{floor}}\right)", larger(pooled, variance)
        given[r"\mathrm{floor}"] = variance
    working = [
        work(rf"\mu_{j}", rf"w^\top m_{j}", dot(w, m), mu[j - 1], given={"w": w, f"m_{j}": m})
        for j, m in enumerate(own.means, 1)
    ]
    working.append(work(r"\sigma^2", formula, pooled, variance, given=given))
    return Explanation("Project the points", text, 3, tuple(working))


def _threshold(ctx: Context) -> Explanation:
    w, b, own = ctx.model.w, ctx.model.b, class_moments(ctx.data)
    errors = count(ctx.metrics["errors"], "error")
    sizes: Given = {"N_1": own.sizes[0], "N_2": own.sizes[1]}
    if not w.any():
        text = f"With no direction only the class sizes are left to go by. That makes {errors}."
        numbers = ln(num(own.sizes[1]) / own.sizes[0])
        line = work("b", r"\ln \frac{N_2}{N_1}", numbers, b, given=sizes)
        return Explanation("The threshold", text, 4, (line,))
    mu, variance = own.means @ w, ctx.algorithm.pooled_variance(ctx.data, w)
    given: Given = {r"\mu_1": mu[0], r"\mu_2": mu[1], r"\sigma^2": variance, **sizes}
    shift = num(variance) / float(w @ difference(ctx.data)) * ln(num(own.sizes[0]) / own.sizes[1])
    text = (
        f"Above z₀ = {show(-b)} the Bayes rule chooses class {ctx.data.classes[1]}, with priors "
        f"from the class sizes. That makes {errors}."
    )
    formula = r"\frac{\sigma^2}{\mu_2 - \mu_1} \ln \frac{N_1}{N_2}"
    middle = (named(r"\mu_1", mu[0]) + named(r"\mu_2", mu[1])) / 2 + named(r"\delta", ctx.after.cut)
    working = (
        work(r"\delta", formula, shift, ctx.after.cut, given=given),
        work("z_0", r"\frac{\mu_1 + \mu_2}{2} + \delta", middle, -b),
        rule("y(x)", r"w^\top x - z_0"),
    )
    return Explanation("The threshold", text, 4, working)


def _criterion(ctx: Context) -> Working:
    w = ctx.model.w
    within = float(w @ ctx.algorithm.scatter(ctx.data)[0] @ w)
    numbers = num(w @ difference(ctx.data)) ** 2 / within if within > 0 else None
    return work("J", CRITERION, numbers, ctx.metrics["criterion"])
