"""Principal component analysis in words and marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import named, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Bars, Box, Dots, Handle, Mark, Path, Role, Segments
from algorithms.core.presenter import (
    Code,
    Drag,
    InsideViews,
    LineViews,
    Presenter,
    curves_above,
)
from algorithms.core.rounding import snap_to_zero, snapped_products
from algorithms.core.views import Column, Curve, Matrix, Pictures, Plot, Slider
from algorithms.core.wording import count, shortened, show, show_point, subscript
from algorithms.learners.pca import PCA, PLAIN_STEPS, Components, PCAState
from algorithms.presenters.cluster_marks import numbered
from algorithms.presenters.solutions.pca import (
    Context,
    PCASolution,
    coordinates,
    explained_line,
    lost,
    remaining,
    variance_line,
)
from algorithms.textbook import pca

MOST_ARROWS, MOST_COLUMNS, EXAMPLES = 3, 8, 8


class PCAPresenter(Presenter[PCA, PCAState, Components]):
    any_columns = True
    solution = PCASolution()

    def pseudocode(self, algorithm: PCA) -> tuple[str, ...]:
        return (
            "start with some unit vector u",
            "find the mean and the covariance C",
            "u ← Cu / ‖Cu‖, until it stops turning",
            "keep u, and deflate: C ← C − λuuᵀ",
            "repeat from 3 for the next direction",
        )

    def curves(self, algorithm: PCA) -> tuple[Curve, ...]:
        return (
            Curve("explained", "share explained"),
            Curve("reconstruction_error", "mean squared error when rebuilt"),
        )

    def explain(self, ctx: Context) -> Explanation:
        phases = {
            "covariance": _covariance,
            "multiply": _multiply,
            "square": _square,
            "restart": _restart,
            "deflate": _deflate,
        }
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        more = ctx.after.status == "running"
        phases: dict[str, Code] = {
            "covariance": (pca.covariance,),
            "multiply": (pca.power_step, pca.variance_along),
            "square": (pca.squared, pca.power_step),
            "restart": (pca.variance_along,),
            "deflate": (pca.deflated, pca.variance_along) if more else (pca.variance_along,),
        }
        return phases.get(ctx.after.phase, (pca,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        view, model, places = ctx.view, ctx.model, drawing.places(ctx)
        some, legend = drawing.thinned("rebuilt", ctx.data.N, drawing.MOST_STICKS)
        if len(model.directions) < ctx.data.p:
            feet = view.project(model.rebuilt(ctx.data.X[some]))
            yield Segments(
                places[some], feet, role=Role.GUIDE, width=1, opacity=0.4, legend="lost", key="lost"
            )
            yield Dots(feet, size=5, role=Role.ACCENT, legend=legend, key="rebuilt")
        mean, tips = view.project(model.mean), _tips(ctx, model)
        if ctx.after.phase in ("multiply", "square", "restart"):
            old = _tips(ctx, ctx.previous.model)[[ctx.after.found]]
            yield Segments(mean[None], old, True, role=Role.GUIDE, dash="dashed", legend="before")
        turning = ctx.after.found if ctx.after.status == "running" else -1
        for k in sorted({*range(min(len(tips), MOST_ARROWS)), max(turning, 0)}):
            yield Segments(
                mean[None],
                tips[[k]],
                True,
                (f"u{subscript(k + 1)}",),
                role=Role.ACTIVE if k == turning else Role.MODEL,
                width=2.5,
                legend="direction, 2 deviations long",
                key=f"direction {k}",
            )
        yield Dots(mean[None], "plus", 16, width=2, legend="mean")
        if ctx.data.p > 1:
            k = min(ctx.after.found, len(tips) - 1, ctx.data.p - 2)
            yield Handle(tips[k], "Drag to turn this direction", key=f"direction {k}")

    def above_line(self, ctx: Context) -> LineViews:
        z = ctx.model.transform(ctx.view.curve_inputs)[:, 0]
        return {"Coordinate": lambda: curves_above(ctx.view, z, "z₁")}

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {"Variance explained": lambda: _variances(ctx)}
        if ctx.data.p == 2:
            views = {"Variance by angle": lambda: _by_angle(ctx)} | views
        if ctx.data.p <= 200:
            views["Covariance"] = lambda: _matrix(ctx)
        if len(ctx.after.directions) > 1:
            views["Coordinates"] = lambda: _coordinates(ctx)
        return views

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        model, k = ctx.model, len(ctx.model.directions)
        rows = np.arange(min(EXAMPLES, ctx.data.N))
        if ctx.selected is not None:
            counts = np.unique(np.geomspace(1, k, EXAMPLES).round()).astype(int).tolist()
            stages = [model.rebuilt(ctx.data.X[ctx.selected], n) for n in counts]
            yield Pictures("Rebuilt from so many", np.array(stages), tuple(map(str, counts)))
        yield drawing.point_pictures(ctx, "Some points", rows)
        yield Pictures(f"Rebuilt from {count(k, 'component')}", model.rebuilt(ctx.data.X[rows]))
        yield replace(numbered("Directions", model.directions), signed=True)
        yield Pictures("Mean", model.mean[None])

    def columns(self, ctx: Context) -> Iterator[Column]:
        Z, ids = coordinates(ctx), ctx.data.ids
        for k, z in enumerate(Z.T[:MOST_COLUMNS], 1):
            yield Column(f"z{subscript(k)}", f"Its coordinate along direction {k}", ids, z)
        yield Column("lost", "Its squared distance from itself rebuilt", ids, lost(ctx))

    def summary(self, ctx: Context) -> str:
        return f"{count(ctx.after.found, 'direction')} found"

    def describe(self, ctx: Context, row: int) -> str:
        rebuilt = snap_to_zero(ctx.model.rebuilt(ctx.data.X[row]), np.abs(ctx.data.X).max(axis=0))
        return (
            f"Point {ctx.name(row)} has z = {show_point(coordinates(ctx)[row])}, from which it "
            f"is rebuilt as {show_point(rebuilt)}."
        )

    def readout(self, model: Components, x: Floats) -> str:
        return f"z = {show_point(pca.coordinates(x, model.mean, model.directions)[0])}"

    def drag(self, drag: Drag[PCA, Components]) -> dict[str, Any]:
        towards = (drag.to - drag.view.project(drag.model.mean)) @ drag.view.basis
        return {"directions": np.vstack([drag.model.directions[: drag.number], towards])}


def _tips(ctx: Context, model: Components) -> Floats:
    # A direction with no variance still needs a tip to be dragged by.
    lengths = np.maximum(2 * np.sqrt(model.variances), 0.1 * np.sqrt(ctx.algorithm.total(ctx.data)))
    return ctx.view.project(model.mean + lengths[:, None] * model.directions)


def _start(ctx: Context) -> Explanation:
    k = len(ctx.after.directions) - 1
    text = (
        f"Direction {k + 1} is {show_point(ctx.after.directions[k])}. Along it the points have the "
        f"variance {show(ctx.model.variances[k])}, and in all the columns together "
        f"{show(ctx.algorithm.total(ctx.data))}."
    )
    lines = rule("z", r"u^\top (x - m)"), rule(r"\hat{x}", r"m + \sum_k z_k u_k")
    return Explanation("Start", text, 0, (*lines, variance_line(ctx, k)))


def _covariance(ctx: Context) -> Explanation:
    C, N, mean = ctx.algorithm.covariance(ctx.data), ctx.data.N, ctx.model.mean
    text = (
        f"The mean is {show_point(mean)}. C is the mean of the products of the deviations from it, "
        f"with divisor N = {N:,}. Its diagonal adds up to the whole variance."
    )
    formula = r"\frac{1}{N} \sum (x_n - m)(x_n - m)^\top"
    lines = work("C", formula, 1 / num(N) * (C * N), C), variance_line(ctx, 0)
    return Explanation("Find the covariance", text, 1, lines)


def _turned(ctx: Context) -> str:
    k = ctx.after.found
    old, new = ctx.previous.state.directions[k], ctx.after.directions[k]
    angle = np.degrees(2 * np.arcsin(min(np.linalg.norm(new - old) / 2, 1)))
    return (
        f"It turns by {show(angle)}°, and the variance along it is {show(ctx.model.variances[k])}."
    )


def _multiply(ctx: Context) -> Explanation:
    k = ctx.after.found
    C, old = remaining(ctx, ctx.after), ctx.previous.state.directions[k]
    v = snapped_products(C, old)
    length = float(np.hypot.reduce(v))
    name = "C" if k == 0 else f"C_{{{k + 1}}}"
    lines = [work("v", f"{name} u", named(name, C) @ named("u", old), v)]
    if length:
        numbers = named("v", v) / named(r"\|v\|", length)
        lines.append(work("u", r"v / \|v\|", numbers, ctx.after.directions[k], update=True))
    text = f"Multiplying stretches u most along the direction of greatest variance. {_turned(ctx)}"
    return Explanation(f"Turn direction {k + 1}", text, 2, (*lines, variance_line(ctx, k)))


def _square(ctx: Context) -> Explanation:
    k, power = ctx.after.found, ctx.after.turns - PLAIN_STEPS
    text = (
        "The two largest variances left are close, so u turns slowly. Squaring the matrix each "
        f"time makes this step worth {show(2.0**power)} plain ones. {_turned(ctx)}"
    )
    formula = rf"A u / \|A u\|, \quad A = C^{{2^{{{power}}}}}"
    lines = rule("u", formula, update=True), variance_line(ctx, k)
    return Explanation(f"Turn direction {k + 1} faster", text, 2, lines)


def _restart(ctx: Context) -> Explanation:
    text = (
        "u had stopped at an eigenvector, but not the one of greatest variance. It had no part "
        "along that one, so multiplying could never give it any. It starts again at random."
    )
    return Explanation("Start again", text, 2, (variance_line(ctx, ctx.after.found),))


def _deflate(ctx: Context) -> Explanation:
    k = ctx.after.found - 1
    u, variance = ctx.after.directions[k], ctx.model.variances[k]
    text = (
        f"u no longer turns, so Cu = λu. Direction {k + 1} is {show_point(u)}, with "
        f"{show(100 * variance / ctx.algorithm.total(ctx.data))}% of the variance."
    )
    lines = [variance_line(ctx, k), explained_line(ctx)]
    if ctx.after.status != "running":
        return Explanation(f"Keep direction {k + 1}", text, 3, tuple(lines))
    name = "C" if k == 0 else f"C_{{{k + 1}}}"
    lines.append(
        work(f"C_{{{k + 2}}}", rf"{name} - \lambda u u^\top", None, remaining(ctx, ctx.after))
    )
    text += " Deflation takes it out of C, and the search for the next begins."
    return Explanation(f"Keep direction {k + 1}", text, 4, tuple(lines))


def _variances(ctx: Context) -> Plot:
    total, k = ctx.algorithm.total(ctx.data), len(ctx.model.variances)
    shares = ctx.algorithm.eigenvalues(ctx.data)[: max(20, 2 * ctx.algorithm.components)].clip(0)
    shares, own = shares / total, ctx.model.variances / total
    x = np.arange(1.0, len(shares) + 1)
    labels = tuple(f"{show(100 * share)}%" for share in own) * (len(x) <= 5)
    marks = (
        Bars(
            x[k:], shares[k:], 0.7, role=Role.GUIDE, opacity=0.3, legend="left out" * (k < len(x))
        ),
        Bars(x[:k], own, 0.7, labels, role=Role.ACCENT, legend="kept"),
        Path(np.column_stack([x, np.cumsum(shares)]), legend="running total"),
    )
    return Plot(
        marks,
        Box(0.4, len(x) + 0.6, 0, 1.15),
        "component",
        "share of the variance",
        whole_x=True,
        slider=Slider("components", x, tuple(range(1, len(x) + 1))),
        caption=f"These explain {show(100 * ctx.metrics['explained'])}%. Drag to set how many.",
    )


def _by_angle(ctx: Context) -> Plot:
    C, U = ctx.algorithm.covariance(ctx.data), ctx.after.directions
    angles = np.linspace(0, np.pi, 91)
    units = np.column_stack([np.cos(angles), np.sin(angles)])
    variances = np.sum(units @ C * units, axis=1)
    now = np.column_stack([np.degrees(np.arctan2(U[:, 1], U[:, 0])) % 180, ctx.model.variances])
    names = tuple(f"u{subscript(k + 1)}" for k in range(len(U)))
    marks = (
        Path(np.column_stack([np.degrees(angles), variances]), width=2),
        Dots(now, labels=names, role=Role.ACTIVE),
    )
    box = Box(-5, 185, -0.05 * variances.max(), 1.15 * variances.max())
    caption = "uᵀCu for every direction. Its highest and lowest are the eigenvalues, 90° apart."
    return Plot(marks, box, "angle of u, in degrees", "variance", caption=caption)


def _matrix(ctx: Context) -> Matrix:
    names = tuple(shortened(ctx.data.column_name(j), 16) for j in range(ctx.data.p))
    if ctx.after.status != "running" or not ctx.after.found:
        return Matrix(
            ctx.algorithm.covariance(ctx.data), names, names, caption="C, with divisor N."
        )
    caption = f"C, deflated by {count(ctx.after.found, 'direction')}."
    return Matrix(remaining(ctx, ctx.after), names, names, caption=caption)


def _coordinates(ctx: Context) -> Plot:
    Z = coordinates(ctx)[:: 1 + ctx.data.N // 2000, :2]
    dots = Dots(Z, size=5, role=Role.ACCENT, key="coordinates")
    caption = "The points along the first two directions, where they are uncorrelated."
    return Plot((dots,), drawing.box_around(Z), "z₁", "z₂", square=True, caption=caption)
