"""The Inside views of the lasso, and what its steps and its solution share."""

from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import dot
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, work
from algorithms.core.marks import Area, Bars, Box, Contour, Dots, Mark, Path, Role, Segments
from algorithms.core.presenter import StepContext
from algorithms.core.value_tables import term_names
from algorithms.core.views import Plot, Slider
from algorithms.core.wording import shortened
from algorithms.learners.lasso import Lasso, LassoState
from algorithms.learners.least_squares import RegressionModel
from algorithms.numerics.lasso import Sums
from algorithms.presenters import weight_space
from algorithms.presenters.plots import round_values, rule_across
from algorithms.textbook import lasso

Context = StepContext[Lasso, LassoState, RegressionModel]
MOST_PATHS, MOST_TERMS = 8, 300  # drawn, and solved for


def term_name(ctx: Context, j: int) -> str:
    if ctx.algorithm.degree == 1:
        return shortened(ctx.data.column_name(j), 24)
    return term_names(ctx.data.p, ctx.algorithm.degree)[j + 1]


def weights(ctx: Context) -> Plot:
    w = ctx.after.coefficients[1:]
    x, lit = np.arange(1.0, len(w) + 1), np.arange(len(w)) == ctx.after.weight
    marks = (
        Bars(x[~lit], w[~lit], 0.7, role=Role.ACCENT),
        Bars(x[lit], w[lit], 0.7, role=Role.ACTIVE),
        Dots(np.column_stack([x, w])[w == 0], "cross", 7, role=Role.GUIDE, legend="exactly 0"),
    )
    low, high = drawing.box_around(np.column_stack([np.append(w, 0)] * 2))[:2]
    names = tuple(shortened(term_name(ctx, j), 7) for j in range(len(w))) if len(w) <= 12 else None
    box, caption = Box(0.4, len(w) + 0.6, low, high), "A weight at exactly 0 takes its term out."
    return Plot(marks, box, "term", "weight", whole_x=True, x_names=names, caption=caption)


def one_weight(ctx: Context) -> Plot:
    sums, j, w = ctx.algorithm.sums(ctx.data), max(ctx.after.weight, 0), ctx.after.coefficients[1:]
    rho, own = lasso.pull(sums.S, sums.s, w, j), sums.S[j, j]
    free, was = rho / own if own else 0.0, ctx.previous.state.coefficients[j + 1]
    reach = 1.6 * max(abs(free), abs(w[j]), abs(was)) or 1.0
    x = np.linspace(-reach, reach, 121)

    def squares(x: Any) -> Any:
        return own * x * x / 2 - rho * x

    def whole(x: Any) -> Floats:
        return np.column_stack([x, squares(x) + ctx.algorithm.penalty * np.abs(x)])

    low = float(squares(free))
    top = max(-1.5 * low, 0.6 * ctx.algorithm.penalty * reach, 1.2 * whole(was)[0, 1]) or 1.0
    marks = (
        Path(np.column_stack([x, squares(x)]), role=Role.GUIDE, dash="dashed", legend="squares"),
        Path(whole(x), width=2, legend="with the penalty"),
        Dots(whole(w[j]), labels=("now",), role=Role.ACTIVE, key="now"),
    )
    return Plot(
        marks,
        Box(-reach, reach, low - 0.1 * top, top),
        f"weight of {term_name(ctx, j)}",
        "E, less its value at 0",
        caption="The other weights stand still. If the corner at 0 is the lowest place, the weight "
        "is exactly 0.",
    )


def diamond(ctx: Context) -> Plot:
    sums, w = ctx.algorithm.sums(ctx.data), ctx.after.coefficients[1:]
    S, s, now = sums.S[:2, :2], sums.s[:2] - sums.S[:2, 2:] @ w[2:], w[:2]
    size = sums.lengths[:2]
    free = np.linalg.lstsq(S / np.outer(size, size), s / size, rcond=1e-12)[0] / size
    trail = weight_space.path_taken(ctx.trail, ctx.previous.state.coefficients[1:3], now)
    corners = np.abs(now).sum() * np.array([[1, 0], [0, 1], [-1, 0], [0, -1.0]])
    square = weight_space.frame(np.vstack([trail, free, 0.6 * corners]))
    box = ctx.view.filling(square)
    a, b = weight_space.grid(box, 64)

    def excess(a: Any, b: Any) -> Any:
        a, b = a - free[0], b - free[1]
        return S[0, 0] * a * a + 2 * S[0, 1] * a * b + S[1, 1] * b * b

    unit = excess(a, b).max() or 1.0
    ground: list[Mark] = [
        weight_space.contours(box, excess(a, b) / unit),
        Segments(
            np.array([[box.left, 0], [0, box.bottom]]),
            np.array([[box.right, 0], [0, box.top]]),
            role=Role.GUIDE,
            width=1,
        ),
        Area(corners, role=Role.ACCENT, opacity=0.25, legend="same or less Σ|w|", key="diamond"),
        Contour(
            box, excess(a, b) / unit, (float(excess(*now) / unit),), legend="same squared error"
        ),
        Dots(free[None], "cross", 11, legend="least squares"),
    ]
    caption = "At the minimum the ellipse just touches the diamond. At a corner, a weight is 0."
    caption += " The other weights are as they are now." * (len(w) > 2)
    names = term_name(ctx, 0), term_name(ctx, 1)
    return weight_space.plot(
        square, ground, trail, (f"w of {names[0]}", f"w of {names[1]}"), caption
    )


def paths(sums: Sums, penalties: Floats) -> tuple[Floats, Floats]:
    """The lasso's weights and ridge's, a row for each penalty. The penalties fall."""
    found, w = [], 0 * sums.s
    for penalty in penalties.tolist():
        found.append(w := sums.minimum(w, penalty, 1e-7, passes=30))
    values, U = np.linalg.eigh(sums.S)
    return np.array(found), (sums.s @ U / (values.clip(0) + penalties[:, None])) @ U.T


def path(ctx: Context) -> Plot:
    sums, penalty = ctx.algorithm.sums(ctx.data), ctx.algorithm.penalty
    if len(sums.s) > MOST_TERMS:
        return Plot((), Box(0, 1, 0, 1), caption=f"The path is drawn for up to {MOST_TERMS} terms.")
    # Above the largest pull every lasso weight is 0.
    x = np.log10(np.abs(sums.s).max() or 1.0) + np.linspace(1, -4, 76)
    own, ridge = ctx.data.cached(("paths", ctx.algorithm.degree), lambda: paths(sums, 10**x))
    drawn = np.argsort(-np.abs(own).sum(axis=0) * sums.lengths, kind="stable")[:MOST_PATHS]
    low, high = drawing.box_around(np.column_stack([np.append(own[:, drawn], 0)] * 2), 0.15)[:2]
    box, marks = Box(x[-1], x[0], low, high), list[Mark]()
    for k, j in enumerate(sorted(drawn.tolist())):
        legends = ("ridge", "lasso") if k == 0 else ("", "")
        xy = np.column_stack([x, ridge[:, j]]), np.column_stack([x, own[:, j]])
        marks.append(Path(xy[0], role=k, dash="dotted", legend=legends[0]))
        marks.append(Path(xy[1], role=k, width=2, legend=legends[1]))
        marks.append(Dots(xy[1][-3:-2], size=3, labels=(shortened(term_name(ctx, j), 12),), role=k))
    if penalty:
        marks.append(rule_across(box, float(np.log10(penalty)), "λ now"))
    some = f" These are the {MOST_PATHS} that matter most." * (len(sums.s) > MOST_PATHS)
    return Plot(
        tuple(marks),
        box,
        "penalty λ",
        "weight",
        log_x=True,
        slider=Slider("penalty", x, round_values(10**x)),
        caption=f"The lasso's weights reach 0, and ridge's only near it.{some} Drag to set λ.",
    )


def constant_line(ctx: Context) -> Working:
    sums, w = ctx.algorithm.sums(ctx.data), ctx.after.coefficients[1:]
    numbers = sums.mean - dot(w[w != 0], sums.means[w != 0])
    return work("b", r"\bar{t} - \sum_j w_j \bar{\varphi}_j", numbers, ctx.after.coefficients[0])
