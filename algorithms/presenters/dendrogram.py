"""The tree of merges as a plot, and the table of distances between clusters."""

from collections.abc import Iterable

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Box, ColourRole, Mark, Role, Segments
from algorithms.core.presenter import (
    StepContext,
)
from algorithms.core.views import Matrix, Plot, Slider
from algorithms.learners.hierarchical import Hierarchical, Hierarchy, HierarchyState
from algorithms.presenters.cluster_marks import COLOURS
from algorithms.presenters.plots import rule_across

Context = StepContext[Hierarchical, HierarchyState, Hierarchy]
MOST_NAMED, MOST_DRAWN, MOST_CUTS = 20, 400, 100


def listed(ctx: Context, rows: Iterable[int]) -> str:
    names = [ctx.name(row) for row in rows]
    shown = names if len(names) <= 6 else [*names[:4], f"… {len(names):,} in all"]
    return "{" + ", ".join(shown) + "}"


def colours(ctx: Context) -> Ints:
    """While clusters are many, each keeps its first point's colour. A lone point has none."""
    clusters = ctx.model.clusters
    _, firsts, sizes = np.unique(clusters, return_index=True, return_counts=True)
    if ctx.after.level is not None:
        return clusters
    own = np.arange(len(sizes)) if len(sizes) <= COLOURS else firsts
    return np.where(sizes > 1, own, -1)[clusters]


def distance_table(ctx: Context) -> tuple[list[str], Floats]:
    """Between the clusters as they stand, with their names."""
    clusters = ctx.model.clusters
    firsts = np.unique(clusters, return_index=True)[1]
    table = ctx.algorithm.table(ctx.data, ctx.after.merges[: ctx.data.N - len(firsts)])
    D = table.D[np.ix_(firsts, firsts)]
    np.fill_diagonal(D, 0)
    members = (np.flatnonzero(clusters == k).tolist() for k in range(len(firsts)))
    return [listed(ctx, rows).strip("{}") for rows in members], D


def distances(ctx: Context) -> Matrix:
    names, D = distance_table(ctx)
    caption = "Between the clusters, by the linkage. The least is the next to merge."
    return Matrix(D, tuple(names), tuple(names), caption=caption)


def leaf_order(merges: Ints, ranks: Floats) -> list[int]:
    """The points from left to right, so that no lines cross, and as near as can be to `ranks`."""
    runs = {n: [n] for n in range(len(ranks))}
    for a, b in merges.tolist():
        left, right = sorted((runs[a], runs.pop(b)), key=lambda run: ranks[run[0]])
        runs[a] = left + right
    return [n for run in sorted(runs.values(), key=lambda run: ranks[run[0]]) for n in run]


def dendrogram(ctx: Context) -> Plot:
    state, N, whole = ctx.after, ctx.data.N, ctx.algorithm.whole(ctx.data)

    def places(merges: Ints, ranks: Floats) -> Floats:
        return np.asarray(np.argsort(leaf_order(merges, ranks)) + 1, float)

    # The points stand where the finished tree has them, so they keep still while it grows.
    final = ctx.data.latest("leaves", (whole,), lambda: places(whole.merges, np.zeros(N)))
    x = places(state.merges, final)
    names = tuple(ctx.name(n) for n in np.argsort(x)) if N <= MOST_NAMED else ()
    top, own = np.zeros(N), colours(ctx) % COLOURS
    kept = N - len(ctx.model.centres)
    lines: dict[ColourRole, list[list[float]]] = {}
    for m, ((a, b), h) in enumerate(
        zip(state.merges.tolist(), state.heights.tolist(), strict=True)
    ):
        if m >= len(state.merges) - MOST_DRAWN:
            role: ColourRole = int(own[a]) if m < kept else Role.GUIDE
            role = Role.ACTIVE if state.phase == "merge" and m == kept - 1 else role
            lines.setdefault(role, []).extend(
                [[x[a], top[a], x[a], h], [x[b], top[b], x[b], h], [x[a], h, x[b], h]]
            )
            top[a] = h
        x[a] = (x[a] + x[b]) / 2
    marks: list[Mark] = []
    for role, rows in lines.items():
        ends, width = np.array(rows), 3 if role is Role.ACTIVE else 1.5
        marks.append(Segments(ends[:, :2], ends[:, 2:], role=role, width=width))
    highest = max(whole.heights.max(initial=0), state.heights.max(initial=0)) or 1.0
    box, slider = Box(0.3, N + 0.7, -0.02 * highest, 1.12 * highest), None
    caption = "Each bar is a merge, at the height of the distance between its two clusters."
    if state.level is not None:
        marks.append(rule_across(box, state.level, "cut", upright=False))
        # A cut goes to the k of the gap that it is in, so each gap has a place by both its ends.
        edges = np.append(1.1 * highest, np.append(0, state.heights)[::-1])[: MOST_CUTS + 1]
        gaps = np.flatnonzero(np.diff(edges) < 0)
        inset = 1e-6 * highest
        ends = np.column_stack([edges[gaps] - inset, edges[gaps + 1] + inset]).ravel()
        slider = Slider("k", ends, tuple(np.repeat(gaps + 1, 2).tolist()), upright=True)
        caption = "Each branch below the cut is a cluster. Drag the cut up or down."
    return Plot(tuple(marks), box, "point", "height", x_names=names, slider=slider, caption=caption)


def merged(ctx: Context) -> tuple[Ints, Ints]:
    """The rows of the two clusters that this step merged."""
    clusters = ctx.previous.model.clusters
    A, B = (np.flatnonzero(clusters == clusters[n]) for n in ctx.after.merges[-1])
    return A, B
