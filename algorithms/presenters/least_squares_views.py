"""The pictures of linear regression: its products, handles and Inside views."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.context import StepContext
from algorithms.core.marks import Area, Box, Dots, Handle, Hatch, Mark, Role, Segments
from algorithms.core.presenter import Drag
from algorithms.core.value_tables import term_names
from algorithms.core.views import Matrix, Plot, rows_around
from algorithms.learners.descent import DescentState
from algorithms.learners.least_squares import LinearRegression, RegressionModel
from algorithms.numerics.polynomial import features, monomials, substitution
from algorithms.presenters import weight_space

Context = StepContext[LinearRegression, DescentState, RegressionModel]
MOST_RECTANGLES = 60


def products(ctx: Context) -> Iterator[Mark]:
    """Rectangles whose signed areas add up to S_xt."""
    xy = drawing.places(ctx)
    x0, t0 = xy.mean(axis=0)
    for x, t in xy[:: 1 + ctx.data.N // MOST_RECTANGLES]:
        adds = (x - x0) * (t - t0) >= 0
        yield Area(
            np.array([[x0, t0], [x, t0], [x, t], [x0, t]]),
            role=Role.ACCENT if adds else Role.ACTIVE,
            opacity=float(np.clip(2 / ctx.data.N, 0.05, 0.2)),
            legend="adds" if adds else "",
        )
        if not adds:
            box = Box(min(x0, x), max(x0, x), min(t0, t), max(t0, t))
            yield Hatch(box, np.ones((2, 2)), role=Role.ACTIVE, opacity=0.7, legend="takes away")


def handles(ctx: StepContext[Any, Any, RegressionModel]) -> Iterator[Handle]:
    """As many as there are coefficients, closer towards the ends, where a polynomial is wildest."""
    box, M = ctx.view.box, ctx.algorithm.degree + 1
    left, right = max(box.left, ctx.data.X.min()), min(box.right, ctx.data.X.max())
    if right - left < 0.1 * (box.right - box.left):
        left, right = box.left, box.right
    x = left + (right - left) * (1 - np.cos(np.pi * (np.arange(M) + 0.5) / M)) / 2
    for k, place in enumerate(np.column_stack([x, ctx.model.output(x[:, None])])):
        yield Handle(place, "Drag to move the fit", pivot=True, key=f"through {k}")


def through_handles(drag: Drag[Any, RegressionModel]) -> dict[str, Any]:
    """The polynomial through all the handles."""
    xy = np.array(list(drag.handles.values()))
    x, degree = xy[:, :1], drag.algorithm.degree
    origin, scale = x.mean(axis=0), np.array([np.ptp(x) or 1.0])
    centred = np.linalg.lstsq(monomials((x - origin) / scale, degree), xy[:, 1], rcond=None)[0]
    return {"coefficients": substitution(-origin / scale, 1 / scale, degree) @ centred}


def landscape(ctx: Context) -> Plot:
    now, best = ctx.model.coefficients, ctx.algorithm.solution(ctx.data).coefficients[1::-1]
    path = weight_space.path_taken(ctx.trail, ctx.previous.model.coefficients[1::-1], now[1::-1])
    square = weight_space.frame(np.vstack([path, best]))
    box = ctx.view.filling(square)
    w, b = weight_space.grid(box, 64)
    # The residuals are a mixture of three vectors, so three rows of a QR give their length.
    vectors = [ctx.model.output(ctx.data.X) - ctx.data.t, ctx.data.X[:, 0], np.ones(ctx.data.N)]
    R = np.linalg.qr(np.column_stack(vectors), mode="r")
    parts = [row[0] + row[1] * (w - now[1]) + row[2] * (b - now[0]) for row in R]
    lengths = np.hypot.reduce([*parts, np.sqrt(ctx.algorithm.penalty) * w + 0 * b])
    caption = "Each place is a line y = wx + b, and each contour joins lines of equal loss."
    if len(now) > 2:
        caption = "Contours of equal loss over w₁ and b, with the other weights as they are now."
    ground = (
        weight_space.contours(box, (lengths / (lengths.max() or 1)) ** 2),
        Dots(best[None], "cross", 11, legend="minimum" if len(now) == 2 else "best of all weights"),
    )
    names = "w" if len(now) == 2 else "w₁", "b"
    return weight_space.plot(square, ground, path, names, caption)


def design(ctx: Context) -> Matrix:
    lit = ctx.after.touched or (() if ctx.selected is None else (ctx.selected,))
    rows = rows_around(lit[0] if lit else 0, ctx.data.N)
    return Matrix(
        np.roll(features(ctx.data, ctx.algorithm.degree)[rows], -1, axis=1),
        tuple(str(ctx.number(n)) for n in rows),
        (*term_names(ctx.data.p, ctx.algorithm.degree)[1:], "1"),
        row_title="point",
        lit_rows=tuple(rows.index(n) for n in lit),
        caption="Each row is one point's x̃, so this matrix times w̃ gives the outputs."
        + (" Select a point to see its row." if len(rows) < ctx.data.N else ""),
    )


def residual_plot(ctx: StepContext[Any, Any, Any]) -> Plot:
    x, name = (ctx.data.X[:, 0], "x") if ctx.data.p == 1 else (ctx.outputs, "y(x)")
    xy = np.column_stack([x, ctx.residuals(ctx.outputs)])
    box = drawing.box_around(np.vstack([xy, xy * [1, -1]]))
    zero = Segments(np.array([[box.left, 0]]), np.array([[box.right, 0]]), role=Role.GUIDE, width=1)
    dots = Dots(xy, size=6, role=Role.ACCENT, key="residuals")
    caption = "A good fit leaves only noise. A pattern here is something the model has missed."
    return Plot((zero, dots), box, name, "t − y", caption=caption)
