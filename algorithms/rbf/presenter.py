"""The RBF network in words and marks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import Sum, exp, ln, num, sqrt, total
from algorithms.core.arrays import Floats
from algorithms.core.dust import dusted, dusted_products
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Box, Dots, Handle, Mark, Path, Role, Segments, Tint
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Curve, Matrix, Plot
from algorithms.core.wording import count, show, show_point, subscript
from algorithms.linear.regression_presenter import MOST_STICKS, describe_residual
from algorithms.linear.regression_views import residual_plot
from algorithms.linear.working import SHORT, loss_change
from algorithms.mixture.kmeans_presenter import KMeansPresenter
from algorithms.rbf.network import RBFModel, RBFNetwork, RBFState

Now = Moment[RBFNetwork, RBFState, RBFModel]
MOST_ROWS = 100
MOST_NAMED = 12
FORMULAS: dict[str, tuple[str, Callable[[Sum], Sum]]] = {
    "gaussian": (r"\exp(-\alpha^2)", lambda a: exp(-(a**2))),
    "inverse-multiquadric": (r"\frac{1}{\sqrt{1 + \alpha^2}}", lambda a: 1 / sqrt(1 + a**2)),
    "multiquadric": (r"\sqrt{1 + \alpha^2}", lambda a: sqrt(1 + a**2)),
    "thin-plate": (r"\alpha^2 \ln \alpha", lambda a: a**2 * ln(a)),
}
NETWORK = r"\sum_j w_j\, \varphi\left(\frac{\|x - m_j\|}{\sigma}\right) + b"


class RBFPresenter(Presenter[RBFNetwork, RBFState, RBFModel]):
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

    def explain(self, m: Now) -> Explanation:
        if m.before is None or m.after.phase == "start":
            return _start(m)
        if m.after.phase == "design":
            return _design(m)
        return _solve(m) if m.after.phase == "solve" else _clustering(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        box, xs, model = m.view.box, m.view.curve_xs, m.model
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
                xy, ink=j, dash="dashed" if weighted else "solid", legend=name, key=f"bump {j}"
            )
        clusters = None if m.after.clustering is None else m.after.clustering.clusters
        if clusters is not None and m.after.phase not in ("design", "solve"):
            yield Tint(m.data.ids, np.eye(M)[clusters], tuple(range(M)), key="clusters")
        if weighted:
            if m.data.N <= MOST_STICKS:
                yield drawing.residuals(m, model.output(m.data.X))
            yield drawing.fitted_curve(m.view, model, width=2.5, legend="g(x) = b + Σ w φ")
        if m.after.touched:
            yield drawing.chosen_points(m, "n", rows=m.after.touched[::-1])
        feet = np.column_stack([model.centres, np.full(M, floor)])
        tops = np.column_stack([model.centres, np.full(M, box.top)])
        yield Segments(feet, tops, ink=Role.FAINT, width=1, dash="dotted", key="stems")
        for j, foot in enumerate(feet):
            names = (f"m{subscript(j + 1)}",) if M <= MOST_NAMED else ()
            legend = "" if j else "centre"
            yield Dots(foot[None], "diamond", 16, names, ink=j, legend=legend, key=f"centre {j}")
            if m.algorithm.centres == M:
                yield Handle(foot, f"Drag sideways to move centre {j + 1}", ink=j, key=f"move {j}")

    def insides(self, m: Now) -> Insides:
        return {
            "Design matrix": lambda: _matrix(m),
            "Basis functions": lambda: _unweighted(m),
            "Residuals": lambda: residual_plot(m),
        }

    def summary(self, m: Now) -> str:
        return f"{count(len(m.model.w), 'centre')}, σ = {show(m.algorithm.sigma)}"

    def describe(self, m: Now, row: int) -> str:
        return describe_residual(m, row)

    def drag(
        self, algorithm: RBFNetwork, model: RBFModel, handles: Mapping[str, Floats], key: str
    ) -> dict[str, Any]:
        centres = model.centres.copy()
        centres[int(key.split()[-1])] = handles[key][0]
        return {"centres": centres, "w": model.w, "b": model.b}


def _start(m: Now) -> Explanation:
    placed = count(len(m.after.centres), "centre")
    if m.after.touched and not m.after.w.any():
        text = f"The first centre goes on point {m.number(m.after.touched[0])}, drawn at random."
    else:
        text = f"The run starts from {placed} already placed."
    if m.after.placing:
        text += " k-means will settle the centres, looking at x and never at the targets."
    else:
        text += " They stay where they are, and only the weights are fitted."
    lines = rule("g(x)", NETWORK), rule(r"\varphi(\alpha)", FORMULAS[m.algorithm.basis][0])
    return Explanation("Start", text, 0, lines)


def _clustering(m: Now) -> Explanation:
    assert m.before is not None
    assert m.after.clustering is not None
    kmeans, inputs = m.algorithm.kmeans(m.data)
    own: Moment[Any, Any, Any] = Moment(
        kmeans, inputs, m.before.clustering, m.after.clustering, m.view, selected=m.selected
    )
    return replace(KMeansPresenter().explain(own), line=int(m.after.phase != "seed"))


def _design(m: Now) -> Explanation:
    assert m.after.row is not None
    first, n = m.after.touched[0], m.after.touched[-1]
    x, centres, sigma = m.data.X[n, 0], m.after.centres[:, 0], m.algorithm.sigma
    j = int(np.abs(x - centres).argmin())
    alpha, (formula, phi) = abs(x - centres[j]) / sigma, FORMULAS[m.algorithm.basis]
    distance = num(max(x, centres[j])) - min(x, centres[j])
    value = phi(num(alpha)) if alpha or m.algorithm.basis != "thin-plate" else num(0)
    lines = (
        work(
            r"\alpha",
            rf"\frac{{\|x_{{{m.number(n)}}} - m_{{{j + 1}}}\|}}{{\sigma}}",
            distance / sigma,
            alpha,
            given={f"x_{{{m.number(n)}}}": x, f"m_{{{j + 1}}}": centres[j], r"\sigma": sigma},
        ),
        work(
            rf"\Phi_{{{m.number(n)},{j + 1}}}",
            formula,
            value,
            m.after.row[j],
            given={r"\alpha": alpha},
        ),
    )
    if not lines[1].numbers:  # too far away for φ to be worked out as written
        lines = (lines[0], work(lines[1].name, formula, num(m.after.row[j]), m.after.row[j]))
    rows = f"row {m.number(n)}" if first == n else f"rows {m.number(first)} to {m.number(n)}"
    text = (
        f"A row of Φ holds every basis function's value at one point. Point {m.number(n)}, at "
        f"x = {show(x)}, is nearest to centre {j + 1}, which gives it {show(m.after.row[j])}."
    )
    return Explanation(f"Fill {rows}", text, 2, lines)


def _solve(m: Now) -> Explanation:
    design, size = m.model.design(m.data.X), np.abs(m.model.w).max()
    w, b = dusted(m.model.w, size), dusted(m.model.b, max(size, m.target_size))
    text = (
        "With the centres fixed, g is linear in the weights, so least squares finds them. "
        f"The mean loss {loss_change(m)}."
    )
    if SHORT < len(w) <= 12:
        text += f" The weights are {show_point(w)}."
    square = r"\Phi_c^\top \Phi_c" + (r" + \lambda I" if m.algorithm.penalty else "")
    formula = rf"({square})^{{-1}} \Phi_c^\top t"
    if m.after.notes and not m.algorithm.penalty:  # there may be no inverse
        formula = r"\Phi_c^{+} t"
    means, level = design.mean(axis=0), dusted(m.data.t.mean(), m.target_size)
    terms = total(num(a) * c for a, c in zip(w, means, strict=True)) if len(w) <= SHORT else None
    at_means = dusted_products(w, means)
    constant = num(level) - (at_means if terms is None else terms)
    lines = (
        rule(r"\Phi_c", r"\Phi - \text{its column means }\bar{\varphi}"),
        work("w", formula, None, w) if len(w) <= SHORT else rule("w", formula),
        work(
            "b",
            r"\bar{t} - w^\top \bar{\varphi}",
            constant,
            b,
            given={r"\bar{t}": level, r"w^\top \bar{\varphi}": at_means},
        ),
    )
    return Explanation("Weight the bumps", text, 3, lines)


def _matrix(m: Now) -> Matrix:
    rows = np.arange(m.data.N)[:: 1 + (m.data.N - 1) // MOST_ROWS]
    return Matrix(
        m.model.design(m.data.X[rows]),
        tuple(str(m.number(n)) for n in rows),
        tuple(f"φ{subscript(j + 1)}" for j in range(len(m.model.w))),
        row_title="point",
        lit_rows=tuple(np.flatnonzero(np.isin(rows, m.after.touched)).tolist()),
        filled_rows=int(np.sum(rows < m.after.filled)),
        caption="Φ has a row for each point and a column for each centre. It fills once the "
        "centres have settled." + (" Only some rows are shown." if len(rows) < m.data.N else ""),
    )


def _unweighted(m: Now) -> Plot:
    xs, box = m.view.curve_xs, m.view.box
    values = m.model.design(xs[:, None])
    marks: list[Mark] = [
        Path(np.column_stack([xs, column]), ink=j, key=f"bump {j}")
        for j, column in enumerate(values.T)
    ]
    centres = m.model.centres
    if len(centres) <= MOST_NAMED:
        places = np.column_stack([centres, np.diag(m.model.design(centres))])
        names = tuple(f"φ{subscript(j + 1)}" for j in range(len(centres)))
        marks.append(Dots(places, size=4, labels=names))
    top = max(1.0, float(values.max()))
    caption = "The basis functions before they are weighted."
    frame = Box(box.left, box.right, min(0.0, float(values.min())) - 0.05 * top, 1.15 * top)
    return Plot(tuple(marks), frame, "x", "φ", caption=caption)
