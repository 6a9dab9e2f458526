"""The Inside views of the support vector machines."""

import math
from typing import Any

import numpy as np

from algorithms.core.algorithm import Step
from algorithms.core.arrays import Floats
from algorithms.core.drawing import box_around
from algorithms.core.marks import Bars, Box, Contour, Dots, Ink, Mark, Path, Role, Segments
from algorithms.core.presenter import Viewport
from algorithms.core.views import Matrix, Plot
from algorithms.core.wording import show
from algorithms.svm import shown, smo
from algorithms.svm.explanations import name
from algorithms.svm.notation import NOTATION
from algorithms.svm.shown import Now

MOST_BARS = 300
MOST_DOTS = 1000
MOST_ROWS = 120


def _line(x0: float, y0: float, x1: float, y1: float, **style: Any) -> Path:
    usual: dict[str, Any] = {"ink": Role.GUIDE, "dash": "dashed", "width": 1}
    return Path(np.array([[x0, y0], [x1, y1]], dtype=float), **(usual | style))


def _inks(m: Now) -> list[tuple[Ink, np.ndarray]]:
    """Each ink that the points are drawn in, with the points that take it."""
    if m.data.task == "classify":
        return [(k, m.data.labels == k) for k in (0, 1)]
    return [(Role.GUIDE, np.ones(m.data.N, dtype=bool))]


def tracked(step: Step[Any, Any]) -> Floats:
    """The step's number, then the metrics whose history the views draw."""
    metrics = step.algorithm.measure(step.data, step.state, step.model)  # no held-out points
    names = "dual", "primal", "slack_fraction", "support_fraction"
    return np.array([step.index, *(metrics[name] for name in names if name in metrics)])


def _history(m: Now) -> Floats:
    trail = m.trail if m.trail.size else tracked(m.step)[None]
    return np.vstack([trail[:: len(trail) // 400 + 1], trail[-1:]])


def pair_in_box(m: Now) -> Plot:
    problem = m.algorithm.problem(m.data)
    taken = m.before is not None and m.after.phase == "pair"
    state = m.before if m.before is not None and taken else m.after
    if taken:
        i, j = m.after.working
    elif state.status == "running" and m.before is None:
        (i, j), _ = m.algorithm.pair(problem, state)
    else:
        return Plot((), Box(0, 1, 0, 1), caption="No pair moves at this step.")
    move = smo.plan(problem, state.a, state.errors, i, j)
    signs = problem.signs[[i, j]]
    old, along = state.a[[i, j]], signs * [1, -1]
    new = old + move.delta * along

    # A box far larger than the multipliers would shrink the step to a dot, so it is cut off.
    reach = float(max(old.max(), new.max())) or 1.0
    side = problem.bound if problem.bound <= 8 * reach else 1.5 * reach
    box = Box(-0.35 * side, 1.35 * side, -0.35 * side, 1.35 * side)
    top = min(problem.bound, 10 * side)
    walls = np.array([[0, 0], [top, 0], [top, top], [0, top], [0, 0]], dtype=float)

    ground = Viewport(m.view.filling(box), 48)
    u, v = signs[0] * (ground.xs - old[0]), signs[1] * (ground.ys - old[1])[:, None]
    level = problem.standing(state.a, state.errors).levels[problem.group[i]]
    E_i, E_j = state.errors[[i, j]] - level
    k_ii, k_jj, k_ij = problem.diagonal[i], problem.diagonal[j], problem.row(i)[j]
    gain = -E_i * u - E_j * v - (k_ii * u**2 + k_jj * v**2) / 2 - k_ij * u * v
    levels = gain.max() - np.ptp(gain) * np.linspace(0.06, 0.9, 10) ** 2

    (x0, y0), (x1, y1) = old - 9 * side * along, old + 9 * side * along
    marks: list[Mark] = [
        Contour(ground.box, gain, tuple(np.unique(levels).tolist()), ink=Role.FAINT, width=1),
        Path(walls),
        _line(x0, y0, x1, y1),
    ]
    best = old + min(move.best, 3 * side) * along
    cut_off = move.delta < move.best and box.left < best.min() and best.max() < box.right
    if cut_off:
        marks.append(Dots(best[None], "cross", 9, ink=Role.GUIDE))
    if taken:
        marks.append(Segments(old[None], new[None], ink=Role.ACTIVE, width=3))
        marks.append(Dots(new[None], size=10, ink=Role.ACTIVE))
    marks.append(Dots(old[None], "ring", 10, ink=Role.ACTIVE))
    caption = (
        "The pair moves from ○ to ● along the dashed constraint line, over the dual's contours."
        if taken
        else "The first pair is at ○, and may move only along the dashed constraint line."
    )
    if cut_off:
        caption += " The best place, ×, is outside the box."
    return Plot(tuple(marks), box, name(m, i), name(m, j), square=True, caption=caption)


def multipliers(m: Now) -> Plot:
    problem, notation = m.algorithm.problem(m.data), NOTATION[m.algorithm.id]
    regression = m.data.task == "regress"
    a = problem.weights(m.after.a) if regression else m.after.a
    touched = np.isin(np.arange(m.data.N), m.after.touched)
    rows, x, x_label = np.arange(m.data.N), m.data.numbers.astype(float), "point"
    if m.data.N > MOST_BARS:
        rows = m.model.support[np.argsort(-m.model.a, kind="stable")]
        x, x_label = np.arange(1.0, len(rows) + 1), "support vectors, in order of size"
        kept = touched[rows] | (np.arange(len(rows)) % (len(rows) // MOST_BARS + 1) == 0)
        rows, x = rows[kept], x[kept]
    right = float(x.max(initial=1)) + 1
    breadth = 0.8 * max(1.0, right / MOST_BARS)
    tips = np.column_stack([x, a[rows]])
    marks: list[Mark] = []
    for ink, members in _inks(m):
        if (own := members[rows] & (a[rows] != 0)).any():
            marks.append(Bars(x[own], a[rows][own], breadth, ink=ink))
            if isinstance(ink, int):
                marks.append(Dots(tips[own], "class", 7, ink=ink))
    if touched.any() and m.after.phase != "chunk":
        marks.append(Dots(tips[touched[rows]], "ring", 14, ink=Role.ACTIVE, legend="this step"))

    top = float(np.abs(a).max()) or (problem.bound if math.isfinite(problem.bound) else 1.0)
    bound = f"{notation.bound} = {show(problem.bound)}"
    if problem.bound <= 8 * top:
        top = problem.bound
        marks.append(_line(0, top, right, top, ink=Role.MODEL, legend=bound))
        if regression:
            marks.append(_line(0, -top, right, -top, ink=Role.MODEL))
        caption = f"At the optimum, only those that reach {notation.bound} can have slack."
    else:
        caption = f"The bound {bound} is far above every bar."
    box = Box(0, right, (-1.2 if regression else -0.06) * top, 1.2 * top)
    caption = f"Each bar is a support vector. {caption}"
    return Plot(tuple(marks), box, x_label, "a − â" if regression else "a", caption=caption)


def duality_gap(m: Now) -> Plot:
    dual, primal = (shown.objective(m, m.metrics[name]) for name in ("dual", "primal"))
    trail, step = _history(m), float(m.after.index)
    # The primal starts far above, and would flatten the part where the two meet.
    ceiling = min(trail[:, 2].max(), primal + 1.5 * (primal - trail[:, 1].min()))
    corners = np.array([[trail[0, 0], trail[:, 1].min()], [max(step, 1), ceiling]])
    marks = (
        Path(trail[:, [0, 2]], ink=Role.ACCENT, dash="dashed", legend="primal"),
        Path(trail[:, [0, 1]], legend="dual"),
        _line(step, dual, step, primal, ink=Role.ACTIVE, dash="solid", width=3, legend="gap"),
        Dots(np.array([[step, dual], [step, primal]]), size=6, ink=Role.ACTIVE),
    )
    gap = shown.objective(m, primal - dual) if primal - dual > 1e-12 * abs(dual) else 0.0
    caption = (
        f"The dual, {show(dual, 5)}, never falls and never passes the primal, {show(primal, 5)}. "
        f"The gap, which closes at the optimum, is {show(gap)}."
    )
    if math.isinf(m.algorithm.problem(m.data).bound):
        caption += " The hard margin allows no slack, so here it is priced at the largest a."
    return Plot(marks, box_around(corners), "step", "objective", whole_x=True, caption=caption)


def kernel_matrix(m: Now) -> Matrix:
    gram = m.algorithm.problem(m.data).gram
    lit = [*m.after.touched, *([] if m.selected is None else [m.selected])]
    rows = np.arange(m.data.N)
    caption = "k for each pair of points, with this step's rows marked."
    if m.data.N > MOST_ROWS:
        sample = np.linspace(0, m.data.N - 1, MOST_ROWS).astype(np.intp)
        rows = np.union1d(sample, np.array(lit[-MOST_ROWS // 2 :], dtype=np.intp))
        caption += f" It shows {len(rows)} of the {m.data.N:,} points."
    order = "in order of x"
    if m.data.N > 12:  # a small matrix is easier to check on paper in the points' own order
        rows = rows[np.lexsort((m.data.X[rows, 0], m.data.labels[rows]))]
        order = "by class, then by x" if m.data.task == "classify" else order
        caption += f" They are arranged {order}."
    if gram.origin.any():
        caption += " The points are measured from their middle, as the origin is far away."
    names = tuple(str(m.number(row)) for row in rows.tolist())
    lit_rows = tuple(np.flatnonzero(np.isin(rows, lit)).tolist())
    lengths = np.sqrt(gram.diagonal[rows])
    values = shown.kernel(m, gram.block(rows), np.outer(lengths, lengths))
    return Matrix(values, names, names, "point", "point", lit_rows, caption=caption)


def _on_loss(m: Now, z: Floats, loss: Floats) -> list[Mark]:
    """The points, placed on a loss curve."""
    xy = np.column_stack([z, loss])
    kept = np.arange(m.data.N) % (m.data.N // MOST_DOTS + 1) == 0
    marks: list[Mark] = [
        Dots(xy[members & kept], "class" if isinstance(ink, int) else "disc", 7, ink=ink)
        for ink, members in _inks(m)
    ]
    lit = list(m.after.touched) if m.after.phase == "pair" else []
    marks.append(Dots(xy[lit], "ring", 15, ink=Role.ACTIVE))
    if m.selected is not None:
        label = (str(m.number(m.selected)),)
        marks.append(Dots(xy[[m.selected]], "ring", 15, label, ink=Role.ACCENT))
    return marks


def hinge_loss(m: Now) -> Plot:
    ty = m.data.t * m.algorithm.outputs(m.data, m.after, m.model)
    left, right = min(-1.5, float(ty.min()) - 0.2), max(2.5, min(float(ty.max()) + 0.2, 6.0))
    z, top = np.linspace(left, right, 120), 1.5 - left
    step = np.array([[left, 1], [0, 1], [0, 0], [right, 0]])
    near = z[z > 1 - 2 * math.sqrt(top)]
    marks = (
        Path(step, ink=Role.GUIDE, width=1, legend="0/1"),
        Path(
            np.column_stack([near, (1 - near) ** 2]),
            ink=Role.GUIDE,
            dash="dotted",
            legend="squared",
        ),
        Path(
            np.column_stack([z, np.logaddexp(0, -z) / math.log(2)]),
            ink=Role.ACCENT,
            dash="dashed",
            legend="logistic / ln 2",
        ),
        Path(np.array([[left, 1 - left], [1, 0], [right, 0]]), width=2, legend="hinge"),
        *_on_loss(m, ty, np.maximum(1 - ty, 0)),
    )
    caption = (
        "Each point's slack is its hinge loss, [1 − t·y]₊. That is exactly 0 beyond the margin, "
        "which is why points there do not shape the model."
    )
    if math.isinf(m.algorithm.problem(m.data).bound):
        marks += (_line(1, 0, 1, top, ink=Role.MODEL, legend="hard margin"),)
    return Plot(marks, Box(left, right, -0.08 * top, top), "t·y", "loss", caption=caption)


def tube_loss(m: Now) -> Plot:
    epsilon, residuals = shown.epsilon(m), shown.residuals(m)
    reach = 1.15 * max(float(np.abs(residuals).max()), 2 * epsilon) or 1.0
    z = np.linspace(-1, 1, 81) * min(reach, 2 * math.sqrt(reach))
    corners = np.array([-reach, -epsilon, epsilon, reach])
    marks = (
        Path(np.column_stack([z, z**2]), ink=Role.ACCENT, dash="dashed", legend="squared"),
        Path(
            np.column_stack([corners, np.abs(corners) - epsilon]), width=2, legend="ε-insensitive"
        ),
        *_on_loss(m, residuals, np.maximum(np.abs(residuals) - epsilon, 0)),
    )
    caption = (
        f"A point within ε = {show(epsilon)} of the curve costs nothing. Beyond that its loss, "
        "the slack, grows only in a straight line."
    )
    return Plot(marks, Box(-reach, reach, -0.08 * reach, reach), "t − y", "loss", caption=caption)


def nu_bounds(m: Now) -> Plot:
    nu, slack_name = m.algorithm.values()["nu"], NOTATION[m.algorithm.id].slack
    trail = _history(m)
    left, right = float(trail[0, 0]), 1.25 * max(m.after.index, 1)
    marks: list[Mark] = [_line(left, nu, right, nu, ink=Role.ACTIVE, legend=f"ν = {show(nu)}")]
    slack, support = trail[:, [0, 3]], trail[:, [0, 4]]
    marks += [
        Path(slack, ink=Role.ACCENT, width=2, dash="dotted", legend=slack_name),
        Dots(slack[-1:], size=7, ink=Role.ACCENT),
        Path(support, legend="support vectors"),
        Dots(support[-1:], size=7),
    ]
    caption = (
        f"At the optimum, {slack_name} (now {show(trail[-1, 3])}) ≤ ν ≤ support vectors (now "
        f"{show(trail[-1, 4])}). The bounds may fail on the way there."
    )
    box = Box(left, right, 0, 1.1 * max(nu, float(trail[:, 3:].max())))
    return Plot(tuple(marks), box, "step", "fraction", whole_x=True, caption=caption)
