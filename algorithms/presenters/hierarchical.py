"""Agglomerative clustering in words and marks."""

from collections.abc import Iterator

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import named, norm, num, sqrt, written_out
from algorithms.core.arrays import Floats, Ints
from algorithms.core.explanation import Explanation, Working, rule, work
from algorithms.core.marks import Dots, Mark, Role, Segments
from algorithms.core.presenter import Code, InsideViews, LineViews, Presenter, Quiz, curves_above
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show
from algorithms.learners.hierarchical import Hierarchical, Hierarchy, HierarchyState
from algorithms.numerics.linkage import pair_distances
from algorithms.presenters.cluster_marks import numbered, tint
from algorithms.presenters.dendrogram import Context, colours, dendrogram, distances, listed, merged
from algorithms.presenters.neighbours_working import distance_sum
from algorithms.presenters.solutions.clusters import HierarchicalSolution
from algorithms.textbook import hierarchical

MOST_SPOKES, MOST_IN_TABLE = 400, 60
FORMULAS = {
    "single": r"\min_{a, b} d(x_a, x_b)",
    "complete": r"\max_{a, b} d(x_a, x_b)",
    "average": r"\frac{1}{N_A N_B} \sum_{a, b} d(x_a, x_b)",
    "ward": r"\sqrt{\frac{2 N_A N_B}{N_A + N_B}}\, \|m_A - m_B\|",
}


class HierarchicalPresenter(Presenter[Hierarchical, HierarchyState, Hierarchy]):
    any_columns = True
    solution = HierarchicalSolution()

    def pseudocode(self, algorithm: Hierarchical) -> tuple[str, ...]:
        return (
            "make each point a cluster",
            "merge the closest two, until one is left",
            "cut the tree where it has k branches",
        )

    def curves(self, algorithm: Hierarchical) -> tuple[Curve, ...]:
        return Curve("sse", "SSE (a sum)"), Curve("height", "height")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.level is not None:
            return _cut(ctx)
        if ctx.after.phase == "merge":
            return _merge(ctx)
        text = f"Each of the {count(ctx.data.N, 'point')} is a cluster of its own."
        if len(ctx.after.merges):
            text = f"The first {count(len(ctx.after.merges), 'merge')} have been made again."
        text += " The linkage says how far apart two clusters A and B are."
        return Explanation("Start", text, 0, (rule("d(A, B)", FORMULAS[ctx.algorithm.linkage]),))

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "merge": (hierarchical.merge, hierarchical.merged_distances),
            "cut": (hierarchical.cut,),
        }
        return phases.get(ctx.after.phase, (hierarchical,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        places, clusters = drawing.places(ctx), ctx.model.clusters
        yield tint(ctx.data.ids, colours(ctx))
        if ctx.data.N <= MOST_SPOKES and not ctx.view.is_line:
            centres = ctx.view.project(ctx.model.centres)[clusters]
            yield Segments(places, centres, role=Role.GUIDE, width=1, opacity=0.4, key="spokes")
        if ctx.after.phase == "merge":
            A, B = merged(ctx)
            if len(A) + len(B) <= MOST_SPOKES:
                both = places[np.append(A, B)]
                yield Dots(both, "ring", 17, role=Role.ACTIVE, width=1.2, legend="merged")
            yield _measured(ctx, A, B)

    def above_line(self, ctx: Context) -> LineViews:
        gaps, title = ctx.model.points.gaps(ctx.view.curve_inputs), "distance to the nearest point"
        return {"Distance": lambda: curves_above(ctx.view, gaps, title)}

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {"Dendrogram": lambda: dendrogram(ctx)}
        if 1 < len(ctx.model.centres) <= MOST_IN_TABLE:
            views["Distances"] = lambda: distances(ctx)
        return views

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        if ctx.after.phase == "merge":
            for title, rows in zip(("Merged", "With"), merged(ctx), strict=True):
                yield drawing.point_pictures(ctx, title, rows)
        if len(ctx.model.centres) <= MOST_IN_TABLE:
            yield numbered("Each cluster's mean", ctx.model.centres)

    def columns(self, ctx: Context) -> Iterator[Column]:
        yield Column("cluster", "The point's cluster", ctx.data.ids, ctx.model.clusters + 1)

    def summary(self, ctx: Context) -> str:
        return count(ctx.metrics["clusters"], "cluster")

    def describe(self, ctx: Context, row: int) -> str:
        k = ctx.model.clusters[row]
        members = listed(ctx, np.flatnonzero(ctx.model.clusters == k))
        return f"Point {ctx.name(row)} is in cluster {k + 1}, which is {members}."

    def readout(self, model: Hierarchy, x: Floats) -> str:
        return f"nearest to cluster {model.predict(x)[0] + 1}"

    def quiz(self, ctx: Context) -> Quiz:
        return Quiz("Click one point in each of the two clusters that merge next.")

    def judge(self, chosen: Context, own: Context) -> str:
        return f"No two clusters are closer than those: {show(chosen.after.heights[-1])}."


def _between(ctx: Context, A: Ints, B: Ints) -> Floats:
    X = ctx.data.X
    return ctx.data.latest(
        "between", (ctx.after,), lambda: pair_distances(X[A], X[B], ctx.algorithm.metric)
    )


def _deciding(ctx: Context, A: Ints, B: Ints) -> tuple[int, int]:
    """The nearest pair of points, or under complete linkage the farthest."""
    d = _between(ctx, A, B)
    a, b = divmod(int(d.argmax() if ctx.algorithm.linkage == "complete" else d.argmin()), len(B))
    return int(A[a]), int(B[b])


def _measured(ctx: Context, A: Ints, B: Ints) -> Segments:
    places, linkage = drawing.places(ctx), ctx.algorithm.linkage
    if linkage == "ward":
        ends = [places[rows].mean(axis=0, keepdims=True) for rows in (A, B)]
    elif linkage == "average":
        pairs = np.linspace(0, len(A) * len(B) - 1, min(len(A) * len(B), 40)).astype(np.intp)
        ends = [places[A[pairs // len(B)]], places[B[pairs % len(B)]]]
    else:
        ends = [places[[n]] for n in _deciding(ctx, A, B)]
    width = 2.5 if len(ends[0]) == 1 else 1
    return Segments(ends[0], ends[1], role=Role.ACTIVE, width=width, legend="what is measured")


def height_line(ctx: Context) -> Working:
    (A, B), height, linkage = merged(ctx), ctx.after.heights[-1], ctx.algorithm.linkage
    if linkage in ("single", "complete") or len(A) + len(B) == 2:
        a, b = _deciding(ctx, A, B)
        first, second = (f"x_{{{ctx.number(n)}}}" for n in (a, b))
        x, z, kind = ctx.data.X[a], ctx.data.X[b], ctx.algorithm.metric
        formula = rf"\|{first} - {second}\|" + "_1" * (kind == "manhattan")
        return work("d", formula, distance_sum(x, z, kind), height, given={first: x, second: z})
    if linkage == "average":
        d = _between(ctx, A, B).ravel()
        terms = written_out(d, 9)
        return work("d", FORMULAS[linkage], 1 / (num(len(A)) * len(B)) * terms, height)
    before = ctx.previous.model
    m_A, m_B = (before.centres[before.clusters[rows[0]]] for rows in (A, B))
    N_A, N_B = named("N_A", len(A)), named("N_B", len(B))
    numbers = sqrt(2 * N_A * N_B / (N_A + N_B)) * norm(named("m_A", m_A) - named("m_B", m_B))
    return work("d", FORMULAS[linkage], numbers, height)


def _sse_line(ctx: Context) -> Working:
    (A, B), old, name = merged(ctx), ctx.previous.model, r"\mathrm{SSE}"
    gap = old.centres[old.clusters[A[0]]] - old.centres[old.clusters[B[0]]]
    N_A, N_B = named("N_A", len(A)), named("N_B", len(B))
    added = N_A * N_B / (N_A + N_B) * named(r"\|m_A - m_B\|^2", gap @ gap)
    formula = name + r" + \frac{N_A N_B}{N_A + N_B} \|m_A - m_B\|^2"
    numbers = named(name, ctx.previous.metrics["sse"]) + added
    return work(name, formula, numbers, ctx.metrics["sse"], update=True)


def _merge(ctx: Context) -> Explanation:
    A, B = merged(ctx)
    text = (
        f"The closest two are A = {listed(ctx, A)} and B = {listed(ctx, B)}, "
        f"{show(ctx.after.heights[-1])} apart."
    )
    if ctx.algorithm.linkage in ("single", "complete") and len(A) + len(B) > 2:
        a, b = (ctx.name(n) for n in _deciding(ctx, A, B))
        which = "nearest" if ctx.algorithm.linkage == "single" else "farthest"
        text += f" Their {which} points are {a} and {b}."
    text += f" That leaves {count(ctx.metrics['clusters'], 'cluster')}."
    return Explanation(
        f"Merge {len(ctx.after.merges)}", text, 1, (height_line(ctx), _sse_line(ctx))
    )


def _cut(ctx: Context) -> Explanation:
    k, level, heights = ctx.algorithm.k, ctx.metrics["height"], ctx.after.heights
    sizes = np.bincount(ctx.model.clusters).tolist()
    undone = {1: "no merge", 2: "the last merge"}.get(k, f"the last {k - 1:,} merges")
    text = (
        f"A cut at height {show(level)} undoes {undone}, which leaves "
        f"{count(k, 'cluster')} of size {', '.join(map(str, sizes[:8]))}{', …' * (k > 8)}."
    )
    below = heights[-k] if k <= len(heights) else 0.0
    above = heights[1 - k] if k > 1 else 2 * level - below
    numbers = (named(r"h_{\text{below}}", below) + named(r"h_{\text{above}}", above)) / 2
    line = work("h", r"\frac{h_{\text{below}} + h_{\text{above}}}{2}", numbers, level)
    hint = "Drag it in the dendrogram to choose another k."
    return Explanation("Cut the tree", text, 2, (line,)).with_hint(hint)
