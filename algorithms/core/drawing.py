"""Pictures that several presenters share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.context import StepContext
from algorithms.core.marks import (
    Area,
    Box,
    Contour,
    Dots,
    Field,
    Handle,
    Mark,
    Path,
    Role,
    Segments,
)
from algorithms.core.model import Model
from algorithms.core.viewport import Viewport
from algorithms.core.views import Pictures

TARGET_ROLES = 0, 3  # the colours of low and of high targets
MOST_STICKS = 400  # more residuals than this would hide the points


def regions(view: Viewport, y: Floats, scale: float = 1.0) -> Iterator[Mark]:
    """Shading and boundaries for a grid of outputs. The shade is nearly full at 2 × `scale`."""
    if y.ndim == 2:
        lead = np.stack([-y, y], axis=-1)
        edges = [y]
    else:
        lead = leads(y)
        edges = list(np.moveaxis(lead, -1, 0))
    roles = tuple(range(lead.shape[-1]))
    yield Field(view.box, np.tanh(np.maximum(lead, 0) / scale), roles, key="regions")
    for k, edge in enumerate(edges):
        if edge.min() < 0 < edge.max():
            yield Contour(view.box, edge, width=2, legend="boundary", key=f"boundary {k}")


def leads(scores: Floats) -> Floats:
    """How far each score is ahead of the best of the others; negative for all but the winner."""
    best = scores.max(axis=-1, keepdims=True)
    first = np.arange(scores.shape[-1]) == scores.argmax(axis=-1)[..., None]
    second = np.where(first, -np.inf, scores).max(axis=-1, keepdims=True)
    lead: Floats = scores - np.where(first, second, best)
    return lead


def in_view(view: Viewport, w: Floats, b: float) -> tuple[Floats, float]:
    """wᵀx + b on the slice, as a linear function of the canvas's own two axes."""
    return view.basis @ w, float(view.lift(np.zeros(2)) @ w + b)


def line(view: Viewport, w: Floats, b: float, **style: Any) -> Contour:
    """Where wᵀx + b = 0 crosses the view, exactly."""
    box, (w, b) = view.box, in_view(view, w, b)
    corners = w[0] * np.array([box.left, box.right]) + w[1] * np.array([[box.bottom], [box.top]])
    return Contour(box, corners + b, **style)


def line_in_view(view: Viewport, w: Floats, b: float) -> tuple[Floats, Floats] | None:
    """Where wᵀx + b = 0 enters and leaves the view, with the positive side on the left."""
    box, (w, b) = view.box, in_view(view, w, b)
    corners = box.corners
    y = corners @ w + b
    crossings = {}
    for k in range(4):
        if (y[k - 1] > 0) != (y[k] > 0):
            share = y[k - 1] / (y[k - 1] - y[k])
            crossings[bool(y[k] > 0)] = corners[k - 1] + share * (corners[k] - corners[k - 1])
    return (crossings[False], crossings[True]) if crossings else None


def line_handles(view: Viewport, w: Floats, b: float) -> Iterator[Handle]:
    """Two handles that swing a linear boundary about each other."""
    if (ends := line_in_view(view, w, b)) and view.is_line:
        yield Handle(ends[0] * [1, 0] - [0, 0.2], "Drag to move the boundary", key="threshold")
    elif ends:
        for key, share in (("line from", 0.2), ("line to", 0.8)):
            place = ends[0] + share * (ends[1] - ends[0])
            yield Handle(place, "Drag to move the boundary", pivot=True, key=key)


def dragged_line(view: Viewport, w: Floats, handles: Mapping[str, Floats]) -> tuple[Floats, float]:
    """The w and b of the boundary through `line_handles`. w turns only within the plane."""
    if "line from" in handles and (along := handles["line to"] - handles["line from"]).any():
        w = turned(view, w, np.array([-along[1], along[0]]))
    return w, float(-w @ view.lift(next(iter(handles.values()))))


def turned(view: Viewport, w: Floats, towards: Floats) -> Floats:
    """w with its slope on the canvas turned to a direction, and no steeper than before."""
    slope = view.basis @ w
    new = towards * (np.hypot(*slope) / np.hypot(*towards))
    return np.asarray(new if view.plane is None else w + (new - slope) @ view.matrix)


def chosen_points(ctx: StepContext[Any, Any, Any], *names: str, rows: Sequence[int] = ()) -> Dots:
    """Rings round `rows`, or else the points that this step touched, labelled as in "i = 25"."""
    rows = list(rows or ctx.after.touched)
    labels = tuple(f"{name} = {ctx.number(row)}" for name, row in zip(names, rows, strict=False))
    size = 28 if len(rows) <= 4 else 18
    return Dots(
        places(ctx)[rows], "ring", size, labels, role=Role.ACTIVE, width=2, legend="this step"
    )


def places(ctx: StepContext[Any, Any, Any]) -> Floats:
    """Where the training points are on the canvas: N × 2."""
    return ctx.view.project(ctx.data.X, ctx.data.t if ctx.data.task == "regress" else None)


def shows_curve(view: Viewport) -> bool:
    """In regression: whether the upright axis is the target, rather than another input."""
    return view.plane is None or view.plane.shows_target


def curve(view: Viewport, y: Floats) -> Floats:
    """Outputs at `view.curve_inputs`, as places on the canvas."""
    return view.project(view.curve_inputs, y)


def fitted_curve(view: Viewport, model: Model, **style: Any) -> Path:
    usual: dict[str, Any] = {"width": 2, "legend": "y(x)", "key": "curve"}
    return Path(curve(view, model.output(view.curve_inputs)), **(usual | style))


def earlier_curve(ctx: StepContext[Any, Any, Any]) -> Path:
    style = {"role": Role.GUIDE, "dash": "dashed", "width": 1, "key": "before"}
    return fitted_curve(ctx.view, ctx.previous.model, legend="before this step", **style)


def residuals(ctx: StepContext[Any, Any, Any], y: Floats) -> Segments:
    """A stick from each point to its output `y`."""
    ends = ctx.view.project(ctx.data.X, y)
    return Segments(
        places(ctx), ends, role=Role.GUIDE, width=1, opacity=0.6, legend="residual", key="residuals"
    )


def target_shares(t: Floats, training: Floats) -> Floats:
    """How far below and above the middle of the training targets each value is, from 0 to 1."""
    middle, reach = (training.max() + training.min()) / 2, np.ptp(training) / 2 or 1.0
    return np.asarray(np.stack([middle - t, t - middle], axis=-1) / reach).clip(0, 1)


def regression(ctx: StepContext[Any, Any, Any], with_points: bool = True) -> Iterator[Mark]:
    """Any regression on any axes: a curve, or shading and contours, and the residuals."""
    view, y = ctx.view, ctx.outputs
    with_points = with_points and ctx.data.N <= MOST_STICKS
    if shows_curve(view):
        if with_points:
            yield residuals(ctx, y)
        yield fitted_curve(view, ctx.model)
        return
    heights, t = view.grid(ctx.model), ctx.data.t
    yield Field(view.box, target_shares(heights, t), TARGET_ROLES, opacity=1.6, key="heights")
    levels = tuple(np.unique(np.linspace(t.min(), t.max(), 7)[1:-1]).tolist())
    yield Contour(view.box, heights, levels, role=Role.GUIDE, width=1, legend="equal y(x)")
    if ctx.data.p > 2 and with_points:  # the shading does not tell how each does
        misses = np.abs(y - t) / (np.ptp(t) or 1.0)
        sizes, rows = np.round(6 + 40 * misses.clip(0, 0.5)), misses > 0.05
        legend = "residual, by size"
        yield Dots(places(ctx)[rows], "cross", sizes[rows], width=1, opacity=0.7, legend=legend)


def band(xs: Floats, low: Floats, high: Floats, opacity: float = 0.15, **style: Any) -> Area:
    outline = np.column_stack([np.r_[xs, xs[::-1]], np.r_[low, high[::-1]]])
    return Area(outline, opacity=opacity, **style)


def band_around(view: Viewport, y: Floats, reach: Floats | float, **style: Any) -> Area:
    """So far above and below the outputs at `view.curve_inputs`."""
    low, high = (curve(view, y + side * reach)[:, 1] for side in (-1, 1))
    return band(view.curve_xs, low, high, **style)


def box_around(xy: Floats, margin: float = 0.1) -> Box:
    """A box with room to spare round some points, never of zero size."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    flat = high - low <= 1e-13 * size
    pad = np.where(flat, np.maximum(1.0, 1e-6 * size), margin * (high - low))
    low, high = low - pad, high + pad
    return Box(float(low[0]), float(high[0]), float(low[1]), float(high[1]))


def point_pictures(ctx: StepContext[Any, Any, Any], title: str, rows: Ints) -> Pictures:
    """Some training points, by their numbers."""
    numbers = tuple(map(str, ctx.data.numbers[rows].tolist()))
    return Pictures(title, ctx.data.X[rows], numbers, ids=tuple(ctx.data.ids[rows].tolist()))


def thinned(legend: str, count: int, most: int) -> tuple[slice, str]:
    """Which of so many points to mark, and a legend that says so if it is not all of them."""
    every = 1 + (count - 1) // most if count else 1
    return slice(None, None, every), legend + f" (1 in {every:,} marked)" * (every > 1)
