"""The Inside views of the support vector machines."""

import math
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.drawing import box_around
from algorithms.core.marks import Bars, Box, ColourRole, Contour, Dots, Mark, Path, Role, Segments
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from algorithms.core.views import Matrix, Plot
from algorithms.core.wording import show
from algorithms.numerics.pair_step import plan_step
from algorithms.presenters.smo import snapped
from algorithms.presenters.smo.explanations import name
from algorithms.presenters.smo.notation import NOTATION
from algorithms.presenters.smo.snapped import Context

MOST_BARS = 300
MOST_DOTS = 1000
MOST_ROWS = 120


def _line(x0: float, y0: float, x1: float, y1: float, **style: Any) -> Path:
    usual: dict[str, Any] = {"role": Role.GUIDE, "dash": "dashed", "width": 1}
    return Path(np.array([[x0, y0], [x1, y1]], dtype=float), **(usual | style))


def _roles(ctx: Context) -> list[tuple[ColourRole, np.ndarray]]:
    """Each role that the points are drawn in, with the points that take it."""
    if ctx.data.task == "classify":
        return [(k, ctx.data.labels == k) for k in (0, 1)]
    return [(Role.GUIDE, np.ones(ctx.data.N, dtype=bool))]


def tracked(step: Step[Any, Any]) -> Floats:
    """The step's number, then the metrics whose history the views draw."""
    metrics = step.algorithm.measure(step.data, step.state, step.model)  # no held-out points
    names = "dual", "primal", "slack_fraction", "support_fraction"
    return np.array([step.index, *(metrics[name] for name in names if name in metrics)])


def _history(ctx: Context) -> Floats:
    trail = ctx.trail if ctx.trail.size else tracked(ctx.step)[None]
    return np.vstack([trail[:: len(trail) // 400 + 1], trail[-1:]])


def pair_in_box(ctx: Context) -> Plot:
    problem = ctx.algorithm.problem(ctx.data)
    taken = ctx.before is not None and ctx.after.phase == "pair"
    state = ctx.before if ctx.before is not None and taken else ctx.after
    if taken:
        i, j = ctx.after.working
    elif state.status == "running" and ctx.before is None:
        (i, j), _ = ctx.algorithm.pair(problem, state)
    else:
        return Plot((), Box(0, 1, 0, 1), caption="No pair moves at this step.")
    move = plan_step(problem, state.a, state.errors, i, j)
    signs = problem.signs[[i, j]]
    old, along = state.a[[i, j]], signs * [1, -1]
    new = old + move.delta * along

    # A box far larger than the multipliers would shrink the step to a dot, so it is cut off.
    reach = float(max(old.max(), new.max())) or 1.0
    side = problem.bound if problem.bound <= 8 * reach else 1.5 * reach
    box = Box(-0.35 * side, 1.35 * side, -0.35 * side, 1.35 * side)
    top = min(problem.bound, 10 * side)
    walls = np.array([[0, 0], [top, 0], [top, top], [0, top], [0, 0]], dtype=float)

    ground = Viewport(ctx.view.filling(box), 48)
    u, v = signs[0] * (ground.xs - old[0]), signs[1] * (ground.ys - old[1])[:, None]
    level = problem.kkt_status(state.a, state.errors).levels[problem.group[i]]
    E_i, E_j = state.errors[[i, j]] - level
    k_ii, k_jj, k_ij = problem.diagonal[i], problem.diagonal[j], problem.row(i)[j]
    gain = -E_i * u - E_j * v - (k_ii * u**2 + k_jj * v**2) / 2 - k_ij * u * v
    levels = gain.max() - np.ptp(gain) * np.linspace(0.06, 0.9, 10) ** 2

    (x0, y0), (x1, y1) = old - 9 * side * along, old + 9 * side * along
    marks: list[Mark] = [
        Contour(ground.box, gain, tuple(np.unique(levels).tolist()), role=Role.FAINT, width=1),
        Path(walls),
        _line(x0, y0, x1, y1),
    ]
    best = old + min(move.best, 3 * side) * along
    cut_off = move.delta < move.best and box.left < best.min() and best.max() < box.right
    if cut_off:
        marks.append(Dots(best[None], "cross", 9, role=Role.GUIDE))
    if taken:
        marks.append(Segments(old[None], new[None], role=Role.ACTIVE, width=3))
        marks.append(Dots(new[None], size=10, role=Role.ACTIVE))
    marks.append(Dots(old[None], "ring", 10, role=Role.ACTIVE))
    caption = (
        "The pair moves from ○ to ● along the dashed constraint line, over the dual's contours."
        if taken
        else "The first pair is at ○, and may move only along the dashed constraint line."
    )
    if cut_off:
        caption += " The best place, ×, is outside the box."
    return Plot(tuple(marks), box, name(ctx, i), name(ctx, j), square=True, caption=caption)


def multipliers(ctx: Context) -> Plot:
    problem, notation = ctx.algorithm.problem(ctx.data), NOTATION[ctx.algorithm.id]
    regression = ctx.data.task == "regress"
    a = problem.weights(ctx.after.a) if regression else ctx.after.a
    touched = np.isin(np.arange(ctx.data.N), ctx.after.touched)
    rows, x, x_label = np.arange(ctx.data.N), ctx.data.numbers.astype(float), "point"
    if ctx.data.N > MOST_BARS:
        rows = ctx.model.support[np.argsort(-ctx.model.a, kind="stable")]
        x, x_label = np.arange(1.0, len(rows) + 1), "support vectors, in order of size"
        kept = touched[rows] | (np.arange(len(rows)) % (len(rows) // MOST_BARS + 1) == 0)
        rows, x = rows[kept], x[kept]
    right = float(x.max(initial=1)) + 1
    breadth = 0.8 * max(1.0, right / MOST_BARS)
    tips = np.column_stack([x, a[rows]])
    marks: list[Mark] = []
    for role, members in _roles(ctx):
        if (own := members[rows] & (a[rows] != 0)).any():
            marks.append(Bars(x[own], a[rows][own], breadth, role=role))
            if isinstance(role, int):
                marks.append(Dots(tips[own], "class", 7, role=role))
    if touched.any() and ctx.after.phase != "chunk":
        marks.append(Dots(tips[touched[rows]], "ring", 14, role=Role.ACTIVE, legend="this step"))

    top = float(np.abs(a).max()) or (problem.bound if math.isfinite(problem.bound) else 1.0)
    bound = f"{notation.bound} = {show(problem.bound)}"
    if problem.bound <= 8 * top:
        top = problem.bound
        marks.append(_line(0, top, right, top, role=Role.MODEL, legend=bound))
        if regression:
            marks.append(_line(0, -top, right, -top, role=Role.MODEL))
        caption = f"At the optimum, only those that reach {notation.bound} can have slack."
    else:
        caption = f"The bound {bound} is far above every bar."
    box = Box(0, right, (-1.2 if regression else -0.06) * top, 1.2 * top)
    caption = f"Each bar is a support vector. {caption}"
    return Plot(tuple(marks), box, x_label, "a − â" if regression else "a", caption=caption)


def duality_gap(ctx: Context) -> Plot:
    dual, primal = (snapped.objective(ctx, ctx.metrics[name]) for name in ("dual", "primal"))
    trail, step = _history(ctx), float(ctx.after.index)
    # The primal starts far above, and would flatten the part where the two meet.
    ceiling = min(trail[:, 2].max(), primal + 1.5 * (primal - trail[:, 1].min()))
    corners = np.array([[trail[0, 0], trail[:, 1].min()], [max(step, 1), ceiling]])
    marks = (
        Path(trail[:, [0, 2]], role=Role.ACCENT, dash="dashed", legend="primal"),
        Path(trail[:, [0, 1]], legend="dual"),
        _line(step, dual, step, primal, role=Role.ACTIVE, dash="solid", width=3, legend="gap"),
        Dots(np.array([[step, dual], [step, primal]]), size=6, role=Role.ACTIVE),
    )
    gap = snapped.objective(ctx, primal - dual) if primal - dual > 1e-12 * abs(dual) else 0.0
    caption = (
        f"The dual, {show(dual, 5)}, never falls and never passes the primal, {show(primal, 5)}. "
        f"The gap, which closes at the optimum, is {show(gap)}."
    )
    problem = ctx.algorithm.problem(ctx.data)
    if math.isinf(problem.bound) and ctx.after.status != "converged":
        caption += " The hard margin allows no slack, so here it is priced at the largest a."
        if not ctx.after.a.any():
            caption = caption.replace("the largest a.", "1, until there is an a to price it by.")
    return Plot(marks, box_around(corners), "step", "objective", whole_x=True, caption=caption)


def kernel_matrix(ctx: Context) -> Matrix:
    kernel_cache = ctx.algorithm.problem(ctx.data).kernel_cache
    lit = [*ctx.after.touched, *([] if ctx.selected is None else [ctx.selected])]
    rows = np.arange(ctx.data.N)
    caption = "k for each pair of points, with this step's rows marked."
    if ctx.data.N > MOST_ROWS:
        sample = np.linspace(0, ctx.data.N - 1, MOST_ROWS).astype(np.intp)
        rows = np.union1d(sample, np.array(lit[-MOST_ROWS // 2 :], dtype=np.intp))
        caption += f" It shows {len(rows)} of the {ctx.data.N:,} points."
    order = "in order of x"
    if ctx.data.N > 12:  # a small matrix is easier to check on paper in the points' own order
        rows = rows[np.lexsort((ctx.data.X[rows, 0], ctx.data.labels[rows]))]
        order = "by class, then by x" if ctx.data.task == "classify" else order
        caption += f" They are arranged {order}."
    if kernel_cache.origin.any():
        caption += " The points are measured from their middle, as the origin is far away."
    names = tuple(str(ctx.number(row)) for row in rows.tolist())
    lit_rows = tuple(np.flatnonzero(np.isin(rows, lit)).tolist())
    lengths = np.sqrt(kernel_cache.diagonal[rows])
    values = snapped.kernel(ctx, kernel_cache.block(rows), np.outer(lengths, lengths))
    return Matrix(values, names, names, "point", "point", lit_rows, caption=caption)


def _on_loss(ctx: Context, z: Floats, loss: Floats) -> list[Mark]:
    """The points, placed on a loss curve."""
    xy = np.column_stack([z, loss])
    kept = np.arange(ctx.data.N) % (ctx.data.N // MOST_DOTS + 1) == 0
    marks: list[Mark] = [
        Dots(xy[members & kept], "class" if isinstance(role, int) else "disc", 7, role=role)
        for role, members in _roles(ctx)
    ]
    lit = list(ctx.after.touched) if ctx.after.phase == "pair" else []
    marks.append(Dots(xy[lit], "ring", 15, role=Role.ACTIVE))
    if ctx.selected is not None:
        label = (str(ctx.number(ctx.selected)),)
        marks.append(Dots(xy[[ctx.selected]], "ring", 15, label, role=Role.ACCENT))
    return marks


def hinge_loss(ctx: Context) -> Plot:
    ty = ctx.data.t * ctx.algorithm.outputs(ctx.data, ctx.after, ctx.model)
    left, right = min(-1.5, float(ty.min()) - 0.2), max(2.5, min(float(ty.max()) + 0.2, 6.0))
    z, top = np.linspace(left, right, 120), 1.5 - left
    step = np.array([[left, 1], [0, 1], [0, 0], [right, 0]])
    near = z[z > 1 - 2 * math.sqrt(top)]
    marks = (
        Path(step, role=Role.GUIDE, width=1, legend="0/1"),
        Path(
            np.column_stack([near, (1 - near) ** 2]),
            role=Role.GUIDE,
            dash="dotted",
            legend="squared",
        ),
        Path(
            np.column_stack([z, np.logaddexp(0, -z) / math.log(2)]),
            role=Role.ACCENT,
            dash="dashed",
            legend="logistic / ln 2",
        ),
        Path(np.array([[left, 1 - left], [1, 0], [right, 0]]), width=2, legend="hinge"),
        *_on_loss(ctx, ty, np.maximum(1 - ty, 0)),
    )
    caption = (
        "Each point's slack is its hinge loss, [1 − t·y]₊. That is exactly 0 beyond the margin, "
        "which is why points there do not shape the model."
    )
    if math.isinf(ctx.algorithm.problem(ctx.data).bound):
        marks += (_line(1, 0, 1, top, role=Role.MODEL, legend="hard margin"),)
    return Plot(marks, Box(left, right, -0.08 * top, top), "t·y", "loss", caption=caption)


def tube_loss(ctx: Context) -> Plot:
    epsilon, residuals = snapped.epsilon(ctx), snapped.residuals(ctx)
    reach = 1.15 * max(float(np.abs(residuals).max()), 2 * epsilon) or 1.0
    z = np.linspace(-1, 1, 81) * min(reach, 2 * math.sqrt(reach))
    corners = np.array([-reach, -epsilon, epsilon, reach])
    marks = (
        Path(np.column_stack([z, z**2]), role=Role.ACCENT, dash="dashed", legend="squared"),
        Path(
            np.column_stack([corners, np.abs(corners) - epsilon]), width=2, legend="ε-insensitive"
        ),
        *_on_loss(ctx, residuals, np.maximum(np.abs(residuals) - epsilon, 0)),
    )
    caption = (
        f"A point within ε = {show(epsilon)} of the curve costs nothing. Beyond that its loss, "
        "the slack, grows only in a straight line."
    )
    return Plot(marks, Box(-reach, reach, -0.08 * reach, reach), "t − y", "loss", caption=caption)


def nu_bounds(ctx: Context) -> Plot:
    nu, slack_name = ctx.algorithm.values()["nu"], NOTATION[ctx.algorithm.id].slack
    trail = _history(ctx)
    left, right = float(trail[0, 0]), 1.25 * max(ctx.after.index, 1)
    marks: list[Mark] = [_line(left, nu, right, nu, role=Role.ACTIVE, legend=f"ν = {show(nu)}")]
    slack, support = trail[:, [0, 3]], trail[:, [0, 4]]
    marks += [
        Path(slack, role=Role.ACCENT, width=2, dash="dotted", legend=slack_name),
        Dots(slack[-1:], size=7, role=Role.ACCENT),
        Path(support, legend="support vectors"),
        Dots(support[-1:], size=7),
    ]
    caption = (
        f"At the optimum, {slack_name} (now {show(trail[-1, 3])}) ≤ ν ≤ support vectors (now "
        f"{show(trail[-1, 4])}). The bounds may fail on the way there."
    )
    box = Box(left, right, 0, 1.1 * max(nu, float(trail[:, 3:].max())))
    return Plot(tuple(marks), box, "step", "fraction", whole_x=True, caption=caption)
