"""Fisher's discriminant in words and marks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.bayes import gaussian_drawing as gaussians
from algorithms.bayes.classes import class_moments, memberships
from algorithms.bayes.fisher import STAGES, Fisher, FisherModel, FisherState, difference
from algorithms.bayes.fisher_views import criterion_by_angle, histograms
from algorithms.bayes.gaussian_working import lift_working, mean_working
from algorithms.core import drawing
from algorithms.core.arithmetic import inverse, larger, ln, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Column, Curve
from algorithms.core.wording import count, show, show_point

Now = Moment[Fisher, FisherState, FisherModel]
CRITERION = r"\frac{(w^\top (m_2 - m_1))^2}{w^\top S_W w}"
MOST_DROPPED = 300  # of each class; more would hide the line


class FisherPresenter(Presenter[Fisher, FisherState, FisherModel]):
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

    def explain(self, m: Now) -> Explanation:
        stage = (_start, _means, _scatter, _direction, _project, _threshold)[m.after.done](m)
        if m.after.done and m.after.phase == "start":
            return replace(stage, text=f"Worked out again after the change. {stage.text}")
        return stage

    def marks(self, m: Now) -> Iterator[Mark]:
        own, w = class_moments(m.data), m.model.w
        if _passed(m, "threshold") and w.any():
            y = m.model.grid(m.view.xs, m.view.ys)
            yield from drawing.regions(m.view, y, abs(float(w @ difference(m.data))) / 2 or 1.0)
        if _passed(m, "scatter"):
            for j in (0, 1):
                shape = gaussians.ellipse(own.means[j], own.covariances[j], j, f"ellipse {j}")
                yield replace(shape, width=1.2, legend="" if w.any() else shape.legend)
        if _passed(m, "means"):
            yield Segments(
                own.means[:1], own.means[1:], ink=Role.GUIDE, dash="dashed", legend="m₂ − m₁"
            )
        if w.any():
            yield from _projection(m)
        if _passed(m, "means"):
            yield from gaussians.mean_marks(own.means)

    def insides(self, m: Now) -> Insides:
        return {
            "Projected histograms": lambda: histograms(
                m.algorithm, m.data, m.model, _passed(m, "threshold")
            ),
            "J by angle": lambda: criterion_by_angle(m.algorithm, m.data, m.model.w),
        } | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        yield Column("z", "The projection wᵀx", m.data.ids, m.data.X @ m.model.w)
        yield from super().columns(m)

    def summary(self, m: Now) -> str:
        return f"w = {show_point(m.model.w)}" if m.model.w.any() else ""

    def describe(self, m: Now, row: int) -> str:
        if not m.model.w.any():
            return ""
        return f"Point {m.number(row)} projects to z = {show(m.data.X[row] @ m.model.w)}."

    def drag(
        self, algorithm: Fisher, model: FisherModel, handles: Mapping[str, Floats], key: str
    ) -> dict[str, Any]:
        arm = (handles[key] - model.centre) * (1 if key == "head" else -1)
        return {"w": arm * (np.hypot(*model.w) / np.hypot(*arm)) if arm.any() else model.w}


def _passed(m: Now, stage: str) -> bool:
    """A direction of the user's own is shown with everything that follows from it."""
    return m.after.given or m.after.done > STAGES.index(stage)


def _projection(m: Now) -> Iterator[Mark]:
    """The line along w through the middle, and the points dropping onto it."""
    centre, box = m.model.centre, m.view.box
    unit = m.model.w / np.hypot(*m.model.w)
    across = np.array([-unit[1], unit[0]])
    yield drawing.line(m.view, across, -across @ centre, ink=Role.GUIDE, key="line")
    arm = 0.35 * min(box.right - box.left, box.top - box.bottom) * unit
    yield Segments(
        centre[None],
        (centre + arm)[None],
        arrows=True,
        labels=("w",),
        ink=Role.ACCENT,
        width=2.5,
        legend="direction of w",
        key="w",
    )
    for j in (0, 1):
        X = m.data.X[m.data.labels == j]
        X = X[:: 1 + len(X) // MOST_DROPPED]
        feet = centre + np.outer((X - centre) @ unit, unit) if _passed(m, "project") else X
        yield Segments(X, feet, ink=j, width=1, opacity=0.35, key=f"drops {j}")
        yield Dots(feet, size=7, ink=j, opacity=float(_passed(m, "project")), key=f"feet {j}")
    yield Handle(centre + 1.12 * arm, "Drag to turn the direction", key="head")
    yield Handle(centre - 1.12 * arm, "Drag to turn the direction", key="tail")


def _start(m: Now) -> Explanation:
    if m.after.given and m.model.w.any():
        best = m.algorithm.criterion(m.data, m.algorithm.best_direction(m.data)[None])[0]
        text = (
            f"Along w = {show_point(m.model.w)}, J = {show(m.metrics['criterion'])} and the "
            f"threshold makes {count(m.metrics['errors'], 'error')}. The largest J is {show(best)}."
        )
        return Explanation("Your direction", text, 2, (_criterion(m),))
    first, second = m.data.classes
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


def _means(m: Now) -> Explanation:
    means, members = class_moments(m.data).means, memberships(m.data)
    text = (
        f"Class 1 ({m.data.classes[0]}) averages {show_point(means[0])} and class 2 "
        f"({m.data.classes[1]}) averages {show_point(means[1])}."
    )
    working = (
        *(mean_working(m.data.X, members[j], means[j], j) for j in (0, 1)),
        work(
            r"\Delta m",
            "m_2 - m_1",
            num(means[1]) - means[0],
            difference(m.data),
            given={"m_1": means[0], "m_2": means[1]},
        ),
    )
    return Explanation("Means", text, 0, working)


def _scatter(m: Now) -> Explanation:
    first, second = class_moments(m.data).covariances
    scatter, flat = m.algorithm.scatter(m.data)
    working = [
        rule("C_j", r"\frac{\sum (x_n - m_j)(x_n - m_j)^\top}{N_j}"),
        work(
            "S_W",
            "C_1 + C_2",
            num(first) + second,
            first + second,
            given={"C_1": first, "C_2": second},
        ),
    ]
    text = "The two covariances add up to the spread within the classes, which w should avoid."
    if flat:
        working.append(lift_working("S_W", first + second, scatter))
        text += " It is flat here, so it is raised to the floor."
    return Explanation("Spread within the classes", text, 1, tuple(working))


def _direction(m: Now) -> Explanation:
    w, gap, scatter = m.after.w, difference(m.data), m.algorithm.scatter(m.data)[0]
    formula = "S_W^{-1}(m_2 - m_1)"
    if not w.any():
        text = "The means coincide, so w = 0: every direction has J = 0."
        return Explanation("No direction", text, 2, (work("w", formula, inverse(scatter) @ w, w),))
    text = (
        f"This w has the largest J, {show(m.metrics['criterion'])}. Going straight from mean to "
        f"mean would give {show(m.algorithm.criterion(m.data, gap[None])[0])}."
    )
    numbers = inverse(scatter) @ gap
    return Explanation(
        "The best direction",
        text,
        2,
        (work("w", formula, numbers, w, given={"S_W": scatter, "m_2 - m_1": gap}), _criterion(m)),
    )


def _project(m: Now) -> Explanation:
    w, own, variance = (
        m.after.w,
        class_moments(m.data),
        m.algorithm.pooled_variance(m.data, m.after.w),
    )
    mu, spreads = own.means @ w, np.maximum(own.covariances @ w @ w, 0)
    text = (
        f"Each point drops onto the line as z = wᵀx. The means land at {show(mu[0])} and "
        f"{show(mu[1])}; the classes' variances s² there are pooled."
    )
    formula = r"\frac{N_1 s_1^2 + N_2 s_2^2}{N}"
    pooled = (num(own.sizes[0]) * spreads[0] + num(own.sizes[1]) * spreads[1]) / m.data.N
    given: Given = {"N_1": own.sizes[0], "s_1^2": spreads[0]}
    given |= {"N_2": own.sizes[1], "s_2^2": spreads[1], "N": m.data.N}
    if pooled.value() < variance * (1 - 1e-6):
        formula, pooled = rf"\max\left({formula}, \mathrm{{floor}}\right)", larger(pooled, variance)
        given[r"\mathrm{floor}"] = variance
    working = (
        *(
            work(
                rf"\mu_{j + 1}",
                rf"w^\top m_{j + 1}",
                num(w[0]) * own.means[j, 0] + num(w[1]) * own.means[j, 1],
                mu[j],
                given={"w": w, f"m_{j + 1}": own.means[j]},
            )
            for j in (0, 1)
        ),
        work(r"\sigma^2", formula, pooled, variance, given=given),
    )
    return Explanation("Project the points", text, 3, working)


def _threshold(m: Now) -> Explanation:
    w, b, own = m.model.w, m.model.b, class_moments(m.data)
    errors = count(m.metrics["errors"], "error")
    if not w.any():
        text = f"With no direction only the class sizes are left to go by. That makes {errors}."
        line = work(
            "b",
            r"\ln \frac{N_2}{N_1}",
            ln(num(own.sizes[1]) / own.sizes[0]),
            b,
            given={"N_1": own.sizes[0], "N_2": own.sizes[1]},
        )
        return Explanation("The threshold", text, 4, (line,))
    mu, variance = own.means @ w, m.algorithm.pooled_variance(m.data, w)
    ends: Given = {r"\mu_1": mu[0], r"\mu_2": mu[1]}
    shift = num(variance) / float(w @ difference(m.data)) * ln(num(own.sizes[0]) / own.sizes[1])
    text = (
        f"Above z₀ = {show(-b)} the Bayes rule chooses class {m.data.classes[1]}, with priors from "
        f"the class sizes. That makes {errors}."
    )
    working = (
        work(
            r"\delta",
            r"\frac{\sigma^2}{\mu_2 - \mu_1} \ln \frac{N_1}{N_2}",
            shift,
            m.after.cut,
            given=ends | {r"\sigma^2": variance, "N_1": own.sizes[0], "N_2": own.sizes[1]},
        ),
        work(
            "z_0",
            r"\frac{\mu_1 + \mu_2}{2} + \delta",
            (num(mu[0]) + mu[1]) / 2 + m.after.cut,
            -b,
            given=ends | {r"\delta": m.after.cut},
        ),
        rule("y(x)", r"w^\top x - z_0"),
    )
    return Explanation("The threshold", text, 4, working)


def _criterion(m: Now) -> Working:
    w = m.model.w
    within = float(w @ m.algorithm.scatter(m.data)[0] @ w)
    numbers = num(w @ difference(m.data)) ** 2 / within if within > 0 else None
    return work("J", CRITERION, numbers, m.metrics["criterion"])
