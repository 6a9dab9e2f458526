"""The perceptron in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Dots, Field, Hatch, Mark, Role, Segments
from algorithms.core.presenter import Insides, Moment, Presenter, Quiz, Viewport
from algorithms.core.views import Column, Curve, Plot
from algorithms.core.wording import count, show, show_point, signed
from algorithms.linear import weight_space
from algorithms.linear.line import LinearClassifier, outputs
from algorithms.linear.perceptron import Perceptron, PerceptronState, margins, mistakes

Now = Moment[Perceptron, PerceptronState, LinearClassifier]


class PerceptronPresenter(Presenter[Perceptron, PerceptronState, LinearClassifier]):
    def pseudocode(self, algorithm: Perceptron) -> tuple[str, ...]:
        return (
            "start with weights w and bias b",
            "pick a mistake (t·y ≤ 0), add η t x̃",
            "stop when no mistake is left",
        )

    def curves(self, algorithm: Perceptron) -> tuple[Curve, ...]:
        return (
            Curve("mistakes", "mistakes"),
            Curve("criterion", "criterion E (a sum)"),
            Curve("errors", "errors"),
        )

    def explain(self, m: Now) -> Explanation:
        weights = m.after.weights
        left = count(m.metrics["mistakes"], "mistake")
        if m.before is None:
            text = (
                f"The run starts from w = {show_point(weights[:-1])} and b = {show(weights[-1])}, "
                f"which make {left}."
                if weights.any()
                else "The weights start at zero, so all the points have y = 0 and "
                "count as mistakes. Until there is a boundary they are all called "
                f"{m.data.classes[0]}, which is wrong for {int(m.metrics['errors']):,}."
            )
            symbols = (
                rule("y(x)", r"w^\top x + b = \tilde{w}^\top \tilde{x}"),
                rule(r"\tilde{x}", "(x, 1)"),
                work(r"\tilde{w}", "(w, b)", None, weights),
            )
            return Explanation("Start", text, 0, symbols)

        n, old = m.after.touched[0], m.before.weights
        number, t, x = m.number(n), m.data.t[n], m.data.augmented[n]
        y, y_after = (float(outputs(m.data.X[n], w[:-1], w[-1])) for w in (old, weights))
        text = (
            f"Point {number} is labelled {m.data.classes[m.data.labels[n]]} (t = {signed(t)}) but "
            f"y = {show(y)}, so it is a mistake. {'Adding' if t > 0 else 'Subtracting'} η x̃ moves "
            f"its output to {show(y_after)} and leaves {left}."
        )
        output = total([*(num(w) * value for w, value in zip(old[:-1], x, strict=False)), old[-1]])
        working = (
            work(
                f"y_{{{number}}}",
                r"w^\top x_n + b",
                output,
                y,
                given={"w": old[:-1], "b": old[-1], "x_n": x[:-1]},
            ),
            work(
                r"\tilde{w}",
                r"\tilde{w} + \eta\, t_n \tilde{x}_n",
                num(old) + num(m.algorithm.rate) * t * x,
                weights,
                update=True,
                given={r"\tilde{w}": old, r"\eta": m.algorithm.rate, "t_n": t, r"\tilde{x}_n": x},
            ),
        )
        line = 2 if m.after.status == "converged" else 1
        return Explanation(f"Learn from point {number}", text, line, working)

    def marks(self, m: Now) -> Iterator[Mark]:
        w, b = m.after.weights[:-1], float(m.after.weights[-1])
        # Shade by distance from the line, since the size of w means nothing to a perceptron.
        reach = np.hypot(*m.model.w) * (m.view.box.top - m.view.box.bottom) / 5
        yield next(drawing.regions(m.view, m.model.grid(m.view.xs, m.view.ys), reach or 1.0))
        for age, earlier in enumerate(filter(np.any, m.trail[-2:-5:-1])):
            yield drawing.line(
                m.view,
                earlier[:-1],
                earlier[-1],
                ink=Role.GUIDE,
                dash="dashed",
                opacity=0.8 / 2.2**age,
                legend="earlier boundary",
            )
        if m.algorithm.pocket:
            style: dict[str, Any] = {"ink": Role.ACCENT, "width": 3, "dash": "dotted"}
            yield drawing.line(m.view, m.model.w, m.model.b, legend="pocket", **style)
        if m.after.weights.any():
            yield drawing.line(m.view, w, b, width=2, legend="boundary", key="boundary")
            wrong = m.data.X[mistakes(m.data, m.after.weights)]
            yield Dots(wrong, "ring", 17, ink=Role.GUIDE, width=1, legend="mistake")
        yield from _arrows(m)
        if m.after.touched:
            yield drawing.chosen_points(m, "n")
        yield from drawing.line_handles(m.view, w, b)

    def insides(self, m: Now) -> Insides:
        views: Insides = {
            weight_space.TITLE: lambda: _landscape(m, staircase=False),
            "Mistakes in weight space": lambda: _landscape(m, staircase=True),
        }
        return views | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        ty, ids = margins(m.data, m.after.weights), m.data.ids
        yield Column("t", "The label as a number", ids, m.data.labels, ("−1", "+1"))
        yield Column("y(x)", "The output wᵀx + b after this step", ids, ty * m.data.t)
        wrong = (ty <= 0).astype(np.intp)
        yield Column("mistake", "Whether t·y ≤ 0", ids, wrong, ("no", "yes"))

    def summary(self, m: Now) -> str:
        return f"w = {show_point(m.model.w)}, b = {show(m.model.b)}"

    def describe(self, m: Now, row: int) -> str:
        ty = margins(m.data, m.after.weights)[row]
        verdict = "on its own side" if ty > 0 else "a mistake, and may be picked next"
        return f"Point {m.number(row)} has t·y = {show(ty)}, so it is {verdict}."

    def track(self, step: Step[PerceptronState, LinearClassifier]) -> Floats:
        return step.state.weights

    def drag(
        self,
        algorithm: Perceptron,
        model: LinearClassifier,
        handles: Mapping[str, Floats],
        key: str,
    ) -> dict[str, Any]:
        w, b = drawing.dragged_line(model.w, handles)
        return {"w": w, "b": b}

    def quiz(self, m: Now) -> Quiz:
        pick = (
            "Click the point it learns from next. It goes through the points in order, "
            "carrying on from the last one it used."
            if m.algorithm.order == "cyclic"
            else "Click any point that it could learn from next."
        )
        return Quiz(pick, columns=("t",), spoilers=("mistake",))

    def objection(self, chosen: Now, own: Now) -> str:
        (yours,), (its,) = chosen.after.touched, own.after.touched
        if own.algorithm.order != "cyclic" or yours == its:
            return ""
        return f"Point {own.number(yours)} is a mistake, but point {own.number(its)} comes first."


def _landscape(m: Now, staircase: bool) -> Plot:
    """The criterion, or the count of mistakes, over w₁ and w₂ at the present b."""
    weights, rows = m.after.weights, weight_space.sample(m.data.N)
    path = weight_space.path_taken(m.trail, m.previous.state.weights, weights)[:, :2]
    square = weight_space.frame(np.vstack([path, np.zeros(2)]))
    box = m.view.filling(square)
    tx = m.data.t[rows, None] * m.data.augmented[rows]
    w1, w2 = weight_space.grid(box, weight_space.samples(m.view, len(rows)))
    ty = w1[..., None] * tx[:, 0] + (w2[..., None] * tx[:, 1] + weights[2] * tx[:, 2])
    ground: list[Mark] = []
    if staircase:
        counts = (ty <= 0).sum(axis=-1, keepdims=True)
        shade = (counts - counts.min()) / (np.ptp(counts) or 1)
        ground.append(Field(box, shade, (Role.MODEL,), opacity=1.6, legend="more mistakes"))
        caption = "The count of mistakes is a staircase, with no slope to follow."
    else:
        criterion = -np.minimum(ty, 0).sum(axis=-1)
        ground.append(weight_space.contours(box, criterion))
        caption = "Contours of the criterion E (a sum)."
    if len(rows) == m.data.N and (least := ty.min(axis=-1)).max() > 0:
        ground.append(Hatch(box, least, ink=Role.ACCENT, opacity=0.5, legend="no mistakes"))
    for n in m.after.touched:
        style: dict[str, Any] = {"ink": Role.ACTIVE, "dash": "dashed", "width": 1}
        legend = f"y = 0 at point {m.number(n)}"
        ground.append(drawing.line(Viewport(box), m.data.X[n], weights[2], legend=legend, **style))
    caption += f" The bias is held at b = {show(weights[2])}.{weight_space.sample_note(m.data.N)}"
    return weight_space.plot(square, ground, path, ("w₁", "w₂"), caption)


def _arrows(m: Now) -> Iterator[Mark]:
    """w, and its update tip to tail: from the origin if that is in view, shrunk to fit."""
    box = m.view.box
    low, high = np.array([box.left, box.bottom]), np.array([box.right, box.top])
    new, old = m.after.weights[:-1], m.previous.state.weights[:-1]
    longest = max(np.hypot(*new), np.hypot(*old))
    if longest == 0:
        return
    at_origin = (np.minimum(-low, high) > 0.15 * (high - low)).all()
    tail = np.zeros(2) if at_origin else (low + high) / 2
    room = 0.95 * np.minimum(tail - low, high - tail).min()
    fit = room / longest
    scale = 1.0 if 1 <= fit < 12 else 2.0 ** np.floor(np.log2(fit))
    note = "" if scale == 1 else f" (arrows × {show(scale)})"

    def arrow(start: Floats, end: Floats, label: str, **style: Any) -> Segments:
        ends = tail + scale * start[None], tail + scale * end[None]
        return Segments(*ends, arrows=True, labels=(label,), **style)

    zero = np.zeros(2)
    if m.before is not None:
        legend = "w before" if old.any() else ""
        yield arrow(zero, old, "", ink=Role.GUIDE, dash="dotted", legend=legend)
        yield arrow(old, new, "", ink=Role.ACTIVE, width=2, dash="dashed", legend="η t x")
    yield arrow(zero, new, "w", ink=Role.ACCENT, width=2.5, legend=f"w{note}", key="w")
