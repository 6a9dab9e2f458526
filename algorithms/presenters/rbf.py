"""The RBF network in words and marks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import Expression, dot, exp, ln, num, sqrt, squared_distance
from algorithms.core.context import StepContext
from algorithms.core.drawing import MOST_STICKS
from algorithms.core.explanation import Explanation, Given, rule, work
from algorithms.core.marks import Box, Dots, Handle, Mark, Path, Role, Segments, Tint
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter
from algorithms.core.rounding import snap_to_zero, snapped_products
from algorithms.core.views import Curve, Matrix, Pictures, Plot
from algorithms.core.wording import count, show, show_point, subscript
from algorithms.learners.rbf import RBFModel, RBFNetwork, RBFState
from algorithms.presenters.kmeans import KMEANS_CODE, KMeansPresenter
from algorithms.presenters.least_squares import describe_residual
from algorithms.presenters.least_squares_views import residual_plot
from algorithms.presenters.solutions.kernels import RBFSolution, clustering
from algorithms.presenters.working import SHORT, constant_line, loss_change
from algorithms.textbook import rbf

Context = StepContext[RBFNetwork, RBFState, RBFModel]
MOST_ROWS = 100
MOST_NAMED = 12
FORMULAS: dict[str, tuple[str, Callable[[Expression], Expression]]] = {
    "gaussian": (r"\exp(-\alpha^2)", lambda a: exp(-(a**2))),
    "inverse-multiquadric": (r"\frac{1}{\sqrt{1 + \alpha^2}}", lambda a: 1 / sqrt(1 + a**2)),
    "multiquadric": (r"\sqrt{1 + \alpha^2}", lambda a: sqrt(1 + a**2)),
    "thin-plate": (r"\alpha^2 \ln \alpha", lambda a: a**2 * ln(a)),
}
NETWORK = r"\sum_j w_j\, \varphi\left(\frac{\|x - m_j\|}{\sigma}\right) + b"


class RBFPresenter(Presenter[RBFNetwork, RBFState, RBFModel]):
    any_columns = True
    solution = RBFSolution()

    def pseudocode(self, algorithm: RBFNetwork) -> tuple[str, ...]:
        return (
            "place M centres",
            "move them by k-means on x alone",
            "fill Φ: a row for each point",
            "find w and b by least squares",
        )

    def curves(self, algorithm: RBFNetwork) -> tuple[Curve, ...]:
        return (
            Curve("rmse", "RMSE"),
            Curve("loss", "mean loss E/N"),
            Curve("sse", "k-means SSE"),
        )

    def explain(self, ctx: Context) -> Explanation:
        if ctx.before is None or ctx.after.phase == "start":
            return _start(ctx)
        return {"design": _design, "solve": _solve}.get(ctx.after.phase, _clustering)(ctx)

    def code(self, ctx: Context) -> Code:
        if ctx.before is None:
            return (rbf,)
        own: dict[str, Code] = {"design": (rbf.design,), "solve": (rbf.ridge,)}
        return own.get(ctx.after.phase) or KMEANS_CODE[ctx.after.phase]

    def marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.view.plane is not None:
            yield from _among_many_inputs(ctx)
            return
        box, xs, model = ctx.view.box, ctx.view.curve_xs, ctx.model
        M, weighted = len(model.w), bool(model.w.any() or model.b)
        floor = box.bottom + 0.05 * (box.top - box.bottom)
        bumps = model.design(xs[:, None])
        if weighted:
            bumps, legend = model.b + bumps * model.w, "b + one w φ"
        else:  # There are no weights yet, so the bumps stand along the bottom.
            bumps = floor + bumps * (0.2 * (box.top - box.bottom) / (np.abs(bumps).max() or 1))
            legend = "φ, not to scale"
        for j in range(M):
            xy = np.column_stack([xs, bumps[:, j]])
            name = "" if j else legend
            yield Path(
                xy, role=j, dash="dashed" if weighted else "solid", legend=name, key=f"bump {j}"
            )
        clusters = None if ctx.after.clustering is None else ctx.after.clustering.clusters
        if clusters is not None and ctx.after.phase not in ("design", "solve"):
            yield Tint(ctx.data.ids, np.eye(M)[clusters], tuple(range(M)), key="clusters")
        if weighted:
            if ctx.data.N <= MOST_STICKS:
                yield drawing.residuals(ctx, model.output(ctx.data.X))
            yield drawing.fitted_curve(ctx.view, model, width=2.5, legend="g(x) = b + Σ w φ")
        if ctx.after.touched:
            yield drawing.chosen_points(ctx, "n", rows=ctx.after.touched[::-1])
        feet = np.column_stack([model.centres, np.full(M, floor)])
        tops = np.column_stack([model.centres, np.full(M, box.top)])
        yield Segments(feet, tops, role=Role.FAINT, width=1, dash="dotted", key="stems")
        for j, foot in enumerate(feet):
            names = (f"m{subscript(j + 1)}",) if M <= MOST_NAMED else ()
            legend = "" if j else "centre"
            yield Dots(foot[None], "diamond", 16, names, role=j, legend=legend, key=f"centre {j}")
            if ctx.algorithm.centres == M:
                yield Handle(foot, f"Drag sideways to move centre {j + 1}", role=j, key=f"move {j}")

    def insides(self, ctx: Context) -> InsideViews:
        offered: InsideViews = {"Design matrix": lambda: _matrix(ctx)}
        if ctx.data.p == 1:
            offered["Basis functions"] = lambda: _unweighted(ctx)
        return offered | {"Residuals": lambda: residual_plot(ctx)}

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Centres", ctx.after.centres)

    def summary(self, ctx: Context) -> str:
        return f"{count(len(ctx.model.w), 'centre')}, σ = {show(ctx.algorithm.sigma)}"

    def describe(self, ctx: Context, row: int) -> str:
        return describe_residual(ctx, row)

    def drag(self, drag: Drag[RBFNetwork, RBFModel]) -> dict[str, Any]:
        centres, j, view = drag.model.centres.copy(), drag.number, drag.view
        centres[j] = drag.to[0] if view.plane is None else view.moved(centres[j], drag.to)
        return {"centres": centres, "w": drag.model.w, "b": drag.model.b}


def _among_many_inputs(ctx: Context) -> Iterator[Mark]:
    yield from drawing.regression(ctx)
    if ctx.after.touched:
        yield drawing.chosen_points(ctx, "n", rows=ctx.after.touched[::-1])
    places = ctx.view.project(ctx.model.centres, ctx.model.output(ctx.model.centres))
    for j, place in enumerate(places):
        names = (f"m{subscript(j + 1)}",) if len(places) <= MOST_NAMED else ()
        yield Dots(place[None], "diamond", 16, names, legend="centre", key=f"centre {j}")
        if ctx.algorithm.centres == len(places):
            yield Handle(place, f"Drag to move centre {j + 1}", key=f"move {j}")


def _start(ctx: Context) -> Explanation:
    placed = count(len(ctx.after.centres), "centre")
    if ctx.after.touched and not ctx.after.w.any():
        text = f"The first centre goes on point {ctx.name(ctx.after.touched[0])}, drawn at random."
    else:
        text = f"The run starts from {placed} already placed."
    if ctx.after.placing:
        text += " k-means will settle the centres, looking at x and never at the targets."
    else:
        text += " They stay where they are, and only the weights are fitted."
    lines = rule("g(x)", NETWORK), rule(r"\varphi(\alpha)", FORMULAS[ctx.algorithm.basis][0])
    return Explanation("Start", text, 0, lines)


def _clustering(ctx: Context) -> Explanation:
    return replace(KMeansPresenter().explain(clustering(ctx)), line=int(ctx.after.phase != "seed"))


def _design(ctx: Context) -> Explanation:
    assert ctx.after.row is not None
    first, n = ctx.after.touched[0], ctx.after.touched[-1]
    x, centres, sigma = ctx.data.X[n], ctx.after.centres, ctx.algorithm.sigma
    lengths = np.hypot.reduce(x - centres, axis=1, initial=0)
    j = int(lengths.argmin())
    alpha, (formula, phi) = lengths[j] / sigma, FORMULAS[ctx.algorithm.basis]
    distance = num(max(x[0], centres[j, 0])) - min(x[0], centres[j, 0])
    if ctx.data.p > 1:
        distance = sqrt(squared_distance(x, centres[j])) if ctx.data.p <= 3 else num(lengths[j])
    value = phi(num(alpha)) if alpha or ctx.algorithm.basis != "thin-plate" else num(0)
    x_n, m_j = f"x_{{{ctx.number(n)}}}", f"m_{{{j + 1}}}"
    name = rf"\Phi_{{{ctx.number(n)},{j + 1}}}"
    given: Given = {x_n: x, m_j: centres[j], r"\sigma": sigma}
    ratio = rf"\frac{{\|{x_n} - {m_j}\|}}{{\sigma}}"
    entry = work(name, formula, value, ctx.after.row[j], given={r"\alpha": alpha})
    if not entry.numbers:  # too far away for φ to be worked out as written
        entry = work(name, formula, num(ctx.after.row[j]), ctx.after.row[j])
    lines = work(r"\alpha", ratio, distance / sigma, alpha, given=given), entry
    rows = f"row {ctx.number(n)}" if first == n else f"rows {ctx.number(first)} to {ctx.number(n)}"
    text = (
        f"A row of Φ holds every basis function's value at one point. Point {ctx.name(n)}, at "
        f"x = {show_point(x)}, is nearest to centre {j + 1}, which gives it "
        f"{show(ctx.after.row[j])}."
    )
    return Explanation(f"Fill {rows}", text, 2, lines)


def _solve(ctx: Context) -> Explanation:
    design, size = ctx.model.design(ctx.data.X), np.abs(ctx.model.w).max()
    w, b = snap_to_zero(ctx.model.w, size), snap_to_zero(ctx.model.b, max(size, ctx.target_size))
    text = (
        "With the centres fixed, g is linear in the weights, so least squares finds them. "
        f"The mean loss {loss_change(ctx)}."
    )
    if SHORT < len(w) <= 12:
        text += f" The weights are {show_point(w)}."
    square = r"\Phi_c^\top \Phi_c" + (r" + \lambda I" if ctx.algorithm.penalty else "")
    formula = rf"({square})^{{-1}} \Phi_c^\top t"
    if ctx.after.notes and not ctx.algorithm.penalty:  # there may be no inverse
        formula = r"\Phi_c^{+} t"
    means, level = design.mean(axis=0), snap_to_zero(ctx.data.t.mean(), ctx.target_size)
    at_means = dot(w, means) if len(w) <= SHORT else snapped_products(w, means)
    lines = (
        rule(r"\Phi_c", r"\Phi - \text{its column means }\bar{\varphi}"),
        work("w", formula, None, w) if len(w) <= SHORT else rule("w", formula),
        constant_line(level, at_means, b),
    )
    return Explanation("Weight the bumps", text, 3, lines)


def _matrix(ctx: Context) -> Matrix:
    rows = np.arange(ctx.data.N)[:: 1 + (ctx.data.N - 1) // MOST_ROWS]
    return Matrix(
        ctx.model.design(ctx.data.X[rows]),
        tuple(str(ctx.number(n)) for n in rows),
        tuple(f"φ{subscript(j + 1)}" for j in range(len(ctx.model.w))),
        row_title="point",
        lit_rows=tuple(np.flatnonzero(np.isin(rows, ctx.after.touched)).tolist()),
        filled_rows=int(np.sum(rows < ctx.after.filled)),
        caption="Φ has a row for each point and a column for each centre. It fills once the "
        "centres have settled." + (" Only some rows are shown." if len(rows) < ctx.data.N else ""),
    )


def _unweighted(ctx: Context) -> Plot:
    xs, box = ctx.view.curve_xs, ctx.view.box
    values = ctx.model.design(xs[:, None])
    marks: list[Mark] = [
        Path(np.column_stack([xs, column]), role=j, key=f"bump {j}")
        for j, column in enumerate(values.T)
    ]
    centres = ctx.model.centres
    if len(centres) <= MOST_NAMED:
        places = np.column_stack([centres, np.diag(ctx.model.design(centres))])
        names = tuple(f"φ{subscript(j + 1)}" for j in range(len(centres)))
        marks.append(Dots(places, size=4, labels=names))
    top = max(1.0, float(values.max()))
    caption = "The basis functions before they are weighted."
    frame = Box(box.left, box.right, min(0.0, float(values.min())) - 0.05 * top, 1.15 * top)
    return Plot(tuple(marks), frame, "x", "φ", caption=caption)
