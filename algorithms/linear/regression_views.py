"""The pictures of linear regression: its products, handles and Inside views."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.marks import Area, Box, Dots, Handle, Hatch, Mark, Role, Segments
from algorithms.core.presenter import Moment
from algorithms.core.views import Matrix, Plot, rows_around
from algorithms.linear import weight_space, working
from algorithms.linear.descent import DescentState
from algorithms.linear.polynomial import features
from algorithms.linear.regression import LinearRegression, RegressionModel

Now = Moment[LinearRegression, DescentState, RegressionModel]
MOST_RECTANGLES = 60


def products(m: Now) -> Iterator[Mark]:
    """Rectangles whose signed areas add up to S_xt."""
    xy = drawing.places(m)
    x0, t0 = xy.mean(axis=0)
    for x, t in xy[:: 1 + m.data.N // MOST_RECTANGLES]:
        adds = (x - x0) * (t - t0) >= 0
        yield Area(
            np.array([[x0, t0], [x, t0], [x, t], [x0, t]]),
            ink=Role.ACCENT if adds else Role.ACTIVE,
            opacity=float(np.clip(2 / m.data.N, 0.05, 0.2)),
            legend="adds" if adds else "",
        )
        if not adds:
            box = Box(min(x0, x), max(x0, x), min(t0, t), max(t0, t))
            yield Hatch(box, np.ones((2, 2)), ink=Role.ACTIVE, opacity=0.7, legend="takes away")


def handles(m: Now) -> Iterator[Handle]:
    """As many as there are coefficients, closer towards the ends, where a polynomial is wildest."""
    box, M = m.view.box, m.algorithm.degree + 1
    left, right = max(box.left, m.data.X.min()), min(box.right, m.data.X.max())
    if right - left < 0.1 * (box.right - box.left):
        left, right = box.left, box.right
    x = left + (right - left) * (1 - np.cos(np.pi * (np.arange(M) + 0.5) / M)) / 2
    for k, place in enumerate(np.column_stack([x, m.model.output(x[:, None])])):
        yield Handle(place, "Drag to move the fit", key=f"through {k}")


def landscape(m: Now) -> Plot:
    now, best = m.model.coefficients, m.algorithm.solution(m.data).coefficients[1::-1]
    path = weight_space.path_taken(m.trail, m.previous.model.coefficients[1::-1], now[1::-1])
    square = weight_space.frame(np.vstack([path, best]))
    box = m.view.filling(square)
    w, b = weight_space.grid(box, 64)
    # The residuals are a mixture of three vectors, so three rows of a QR give their length.
    vectors = [m.model.output(m.data.X) - m.data.t, m.data.X[:, 0], np.ones(m.data.N)]
    R = np.linalg.qr(np.column_stack(vectors), mode="r")
    parts = [row[0] + row[1] * (w - now[1]) + row[2] * (b - now[0]) for row in R]
    lengths = np.hypot.reduce([*parts, np.sqrt(m.algorithm.penalty) * w + 0 * b])
    caption = "Each place is a line y = wx + b, and each contour joins lines of equal loss."
    if len(now) > 2:
        caption = "Contours of equal loss over w₁ and b, with the other weights as they are now."
    ground = (
        weight_space.contours(box, (lengths / (lengths.max() or 1)) ** 2),
        Dots(best[None], "cross", 11, legend="minimum" if len(now) == 2 else "best of all weights"),
    )
    names = "w" if len(now) == 2 else "w₁", "b"
    return weight_space.plot(square, ground, path, names, caption)


def design(m: Now) -> Matrix:
    lit = m.after.touched or (() if m.selected is None else (m.selected,))
    rows = rows_around(lit[0] if lit else 0, m.data.N)
    return Matrix(
        np.roll(features(m.data, m.algorithm.degree)[rows], -1, axis=1),
        tuple(str(m.number(n)) for n in rows),
        (*working.term_names(m.data.p, m.algorithm.degree)[1:], "1"),
        row_title="point",
        lit_rows=tuple(rows.index(n) for n in lit),
        caption="Each row is one point's x̃, so this matrix times w̃ gives the outputs."
        + (" Select a point to see its row." if len(rows) < m.data.N else ""),
    )


def residual_plot(m: Moment[Any, Any, Any]) -> Plot:
    xy = np.column_stack([m.data.X[:, 0], m.residuals(m.model.output(m.data.X))])
    box = drawing.box_around(np.vstack([xy, xy * [1, -1]]))
    zero = Segments(np.array([[box.left, 0]]), np.array([[box.right, 0]]), ink=Role.GUIDE, width=1)
    dots = Dots(xy, size=6, ink=Role.ACCENT, key="residuals")
    caption = "A good fit leaves only noise. A pattern here is something the model has missed."
    return Plot((zero, dots), box, "x", "t − y", caption=caption)
