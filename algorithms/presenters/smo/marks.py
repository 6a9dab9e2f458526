"""What a kernel machine draws on the canvas."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.marks import Contour, Dots, Field, Label, Mark, Path, Role, Segments
from algorithms.core.presenter import StepContext
from algorithms.core.wording import show
from algorithms.learners.smo.classification import MarginMachine
from algorithms.numerics.kernels import Expansion
from algorithms.presenters.smo.snapped import Context

MARGIN: dict[str, Any] = {"role": Role.GUIDE, "dash": "dashed", "width": 1}


def margin(ctx: Context) -> Iterator[Mark]:
    assert isinstance(ctx.algorithm, MarginMachine)
    if ctx.algorithm.is_flat(ctx.data, ctx.after) or ctx.model.rho == 0:
        return
    y = ctx.view.grid(ctx.model)
    yield from drawing.regions(ctx.view, y)
    levels = ctx.algorithm.kkt_status(ctx.data, ctx.after).levels
    if len(levels) == 1 or levels[0] > levels[1]:  # the ν-SVM starts with no margin
        yield Contour(ctx.view.box, y, (-1.0, 1.0), legend="margin", key="margin", **MARGIN)
        if ctx.model.w is not None and ctx.view.plane is None:  # a slice would widen it
            yield from _width(ctx, ctx.model.w)


def _width(ctx: Context, w: Floats) -> Iterator[Mark]:
    """Arrows from the boundary out to each margin."""
    if ends := drawing.line_in_view(ctx.view, w, ctx.model.b):
        length = float(np.hypot(*w))
        middle, half = ends[0] + 0.2 * (ends[1] - ends[0]), w / length / length
        tails, tips = np.array([middle, middle]), np.array([middle + half, middle - half])
        yield Segments(tails, tips, arrows=True, role=Role.ACCENT, key="width")
        place = middle + half * np.copysign(1, w[0])
        yield Label(place, f"2/‖w‖ = {show(2 / length)}", role=Role.ACCENT, key="width label")


def outline(ctx: Context) -> Iterator[Mark]:
    y = ctx.view.grid(ctx.model)
    highest = float(ctx.algorithm.outputs(ctx.data, ctx.after, ctx.model).max())
    scale = max(highest, 0.1 * abs(ctx.model.b), ctx.model.edge) or 1.0
    inside = np.where(y > 0, 0.35 + 0.65 * np.tanh(y / scale), 0.0)
    yield Field(ctx.view.box, inside[..., None], (0,), key="inside")
    if ctx.after.status != "infeasible" and y.min() < 0 < y.max():
        yield Contour(ctx.view.box, y, width=2, legend="outline, y = 0", key="outline")


def tube(ctx: Context) -> Iterator[Mark]:
    if not drawing.shows_curve(ctx.view):
        yield from drawing.regression(ctx)
        return
    y, epsilon = ctx.model.output(ctx.view.curve_inputs), ctx.model.epsilon
    yield drawing.band_around(ctx.view, y, epsilon, opacity=0.1, legend="ε-tube", key="tube")
    for side in (-1, 1):
        yield Path(drawing.curve(ctx.view, y + side * epsilon), key=f"edge {side}", **MARGIN)
    yield drawing.fitted_curve(ctx.view, ctx.model)
    problem = ctx.algorithm.problem(ctx.data)
    residuals = ctx.data.t - ctx.algorithm.outputs(ctx.data, ctx.after, ctx.model)
    slack = residuals - np.clip(residuals, -epsilon, epsilon)
    outside = np.abs(slack) > ctx.algorithm.tolerance(problem, ctx.after)
    points = drawing.places(ctx)[outside]
    edges = ctx.view.project(ctx.data.X, ctx.data.t - slack)[outside]
    yield Segments(points, edges, role=Role.ACCENT, width=1.2, legend="slack ξ")


def vectors(ctx: StepContext[Any, Any, Any], sizes: Floats, legend: str) -> Dots:
    """Rings round the model's vectors, growing with `sizes` from 0 to 1."""
    smallest, growth = (13, 11) if len(sizes) <= 300 else (9, 4)
    rings = np.round(smallest + growth * np.sqrt(sizes))
    return Dots(drawing.places(ctx)[ctx.model.support], "ring", rings, width=1, legend=legend)


def support_vectors(ctx: Context) -> Dots:
    a = np.abs(ctx.model.a)
    return vectors(ctx, a / (a.max(initial=0) or 1.0), "support vector, sized by a")


def this_step(ctx: Context) -> Iterator[Mark]:
    xy = drawing.places(ctx)
    style: dict[str, Any] = {"role": Role.ACTIVE, "width": 2}
    if ctx.after.phase == "pair":
        i, j = (v % ctx.data.N for v in ctx.after.working)
        yield Segments(xy[[i]], xy[[j]], role=Role.ACTIVE)
        labels = f"i = {ctx.number(i)}", f"j = {ctx.number(j)}"
        yield Dots(xy[[i, j]], "ring", 30, labels, legend="this step", **style)
    elif ctx.after.touched:
        legend = "solved for" if ctx.after.phase == "solve" else "working set"
        yield Dots(xy[list(ctx.after.touched)], "ring", 28, legend=legend, **style)


def bump(ctx: StepContext[Any, Any, Any], row: int) -> Iterator[Mark]:
    """The kernel centred on one point."""
    whole: Expansion = ctx.model.expansion
    k = Expansion(whole.kernel, ctx.data.X[[row]] - whole.origin, np.ones(1), 0.0, whole.origin)
    legend = f"kernel of point {ctx.name(row)}"
    style: dict[str, Any] = {"role": Role.ACCENT, "width": 2, "dash": "dotted", "legend": legend}
    box = ctx.view.box
    if ctx.view.is_line or (ctx.data.task == "regress" and drawing.shows_curve(ctx.view)):
        xs = ctx.view.curve_xs
        values = k(ctx.view.curve_inputs)
        values = values / (np.abs(values).max() or 1.0)
        height = (box.top - box.bottom) / 5  # only its shape is meant, along the foot of the view
        foot = box.bottom + height * (0.1 - min(values.min(), 0))
        top = foot + height * values
        yield drawing.band(xs, np.full(len(xs), foot), top, 0.2, role=Role.ACCENT)
        yield Path(np.column_stack([xs, top]), **style)
        return
    values = ctx.view.grid(k)
    if whole.kernel.name == "rbf":
        yield Field(box, values[..., None], (Role.ACCENT,), opacity=0.7)
    else:  # it covers the whole plane, and shading it would muddy the classes' colours
        values = values / (np.abs(values).max() or 1.0)
    yield Contour(box, values, (0.25, 0.5, 0.75), **style)
