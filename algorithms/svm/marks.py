"""What a kernel machine draws on the canvas."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.marks import Contour, Dots, Field, Label, Mark, Path, Role, Segments
from algorithms.core.presenter import Moment
from algorithms.core.wording import show
from algorithms.svm.classification import MarginMachine
from algorithms.svm.kernels import Expansion
from algorithms.svm.shown import Now

MARGIN: dict[str, Any] = {"ink": Role.GUIDE, "dash": "dashed", "width": 1}


def margin(m: Now) -> Iterator[Mark]:
    assert isinstance(m.algorithm, MarginMachine)
    if m.algorithm.is_flat(m.data, m.after) or m.model.rho == 0:
        return
    y = m.model.grid(m.view.xs, m.view.ys)
    yield from drawing.regions(m.view, y)
    levels = m.algorithm.standing(m.data, m.after).levels
    if len(levels) == 1 or levels[0] > levels[1]:  # the ν-SVM starts with no margin
        yield Contour(m.view.box, y, (-1.0, 1.0), legend="margin", key="margin", **MARGIN)
        if m.model.w is not None:
            yield from _width(m, m.model.w)


def _width(m: Now, w: Floats) -> Iterator[Mark]:
    """Arrows from the boundary out to each margin."""
    if ends := drawing.line_in_view(m.view, w, m.model.b):
        length = float(np.hypot(*w))
        middle, half = ends[0] + 0.2 * (ends[1] - ends[0]), w / length / length
        yield Segments(
            np.array([middle, middle]),
            np.array([middle + half, middle - half]),
            arrows=True,
            ink=Role.ACCENT,
            key="width",
        )
        yield Label(
            middle + half * np.copysign(1, w[0]),
            f"2/‖w‖ = {show(2 / length)}",
            ink=Role.ACCENT,
            key="width label",
        )


def outline(m: Now) -> Iterator[Mark]:
    y = m.model.grid(m.view.xs, m.view.ys)
    highest = float(m.algorithm.outputs(m.data, m.after, m.model).max())
    scale = max(highest, 0.1 * abs(m.model.b), m.model.edge) or 1.0
    inside = np.where(y > 0, 0.35 + 0.65 * np.tanh(y / scale), 0.0)
    yield Field(m.view.box, inside[..., None], (0,), key="inside")
    if m.after.status != "infeasible" and y.min() < 0 < y.max():
        yield Contour(m.view.box, y, width=2, legend="outline, y = 0", key="outline")


def tube(m: Now) -> Iterator[Mark]:
    xs, epsilon = m.view.curve_xs, m.model.epsilon
    curve = drawing.fitted_curve(m.view, m.model)
    y = curve.xy[:, 1]
    yield drawing.band(xs, y - epsilon, y + epsilon, 0.1, legend="ε-tube", key="tube")
    for side in (-1, 1):
        yield Path(np.column_stack([xs, y + side * epsilon]), key=f"edge {side}", **MARGIN)
    yield curve

    problem = m.algorithm.problem(m.data)
    residuals = m.data.t - m.algorithm.outputs(m.data, m.after, m.model)
    slack = residuals - np.clip(residuals, -epsilon, epsilon)
    outside = np.abs(slack) > m.algorithm.tolerance(problem, m.after)
    points = drawing.places(m)[outside]
    edges = points - np.outer(slack[outside], [0, 1])
    yield Segments(points, edges, ink=Role.ACCENT, width=1.2, legend="slack ξ")


def vectors(m: Moment[Any, Any, Any], sizes: Floats, legend: str) -> Dots:
    """Rings round the model's vectors, growing with `sizes` from 0 to 1."""
    smallest, growth = (13, 11) if len(sizes) <= 300 else (9, 4)
    rings = np.round(smallest + growth * np.sqrt(sizes))
    return Dots(drawing.places(m)[m.model.support], "ring", rings, width=1, legend=legend)


def support_vectors(m: Now) -> Dots:
    a = np.abs(m.model.a)
    return vectors(m, a / (a.max(initial=0) or 1.0), "support vector, sized by a")


def this_step(m: Now) -> Iterator[Mark]:
    xy = drawing.places(m)
    style: dict[str, Any] = {"ink": Role.ACTIVE, "width": 2}
    if m.after.phase == "pair":
        i, j = (v % m.data.N for v in m.after.working)
        yield Segments(xy[[i]], xy[[j]], ink=Role.ACTIVE)
        labels = f"i = {m.number(i)}", f"j = {m.number(j)}"
        yield Dots(xy[[i, j]], "ring", 30, labels, legend="this step", **style)
    elif m.after.touched:
        yield Dots(xy[list(m.after.touched)], "ring", 28, legend="working set", **style)


def bump(m: Moment[Any, Any, Any], row: int) -> Iterator[Mark]:
    """The kernel centred on one point."""
    whole: Expansion = m.model.expansion
    k = Expansion(whole.kernel, m.data.X[[row]] - whole.origin, np.ones(1), 0.0, whole.origin)
    legend = f"kernel of point {m.number(row)}"
    style: dict[str, Any] = {"ink": Role.ACCENT, "width": 2, "dash": "dotted", "legend": legend}
    box = m.view.box
    if m.data.task == "regress":
        xs = m.view.curve_xs
        values = k(xs[:, None])
        values = values / (np.abs(values).max() or 1.0)
        height = (box.top - box.bottom) / 5  # only its shape is meant, along the foot of the view
        foot = box.bottom + height * (0.1 - min(values.min(), 0))
        top = foot + height * values
        yield drawing.band(xs, np.full(len(xs), foot), top, 0.2, ink=Role.ACCENT)
        yield Path(np.column_stack([xs, top]), **style)
        return
    values = k.grid(m.view.xs, m.view.ys)
    if whole.kernel.name == "rbf":
        yield Field(box, values[..., None], (Role.ACCENT,), opacity=0.7)
    else:  # it covers the whole plane, and shading it would muddy the classes' colours
        values = values / (np.abs(values).max() or 1.0)
    yield Contour(box, values, (0.25, 0.5, 0.75), **style)
