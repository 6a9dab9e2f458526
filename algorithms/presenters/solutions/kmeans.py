"""The worked solution of k-means."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arithmetic import Expression, total, written_out
from algorithms.core.context import StepContext
from algorithms.core.equation import Definition, Earlier, Equation, Inputs, offset
from algorithms.core.exact import MOST_POINTS, as_typed
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import numbered, written
from algorithms.core.wording import count
from algorithms.learners.kmeans import KMeans, KMeansModel, KMeansState, clusters_of, squared_errors
from algorithms.learners.seeding import chances
from algorithms.textbook import kmeans

Context = StepContext[KMeans, KMeansState, KMeansModel]
MOST_WRITTEN = 12  # centres, or members of one


class KMeansSolution(Solution[KMeans, KMeansState, KMeansModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        state = ctx.after
        if ctx.before is None:
            return {"centres": as_typed(state.centres)}
        X, clusters, K = typed_data(ctx)[0], clusters_of(ctx.data, state), len(state.centres)
        if state.phase == "update":
            centres = kmeans.cluster_means(X, clusters, K)
        elif state.phase == "assign" and before:
            centres = before["centres"]
        else:  # one has been put on a point
            same = (state.centres[:, None] == ctx.data.X).all(axis=2)
            if not before and not same.any(axis=1).all():
                return {}
            centres = np.array(
                [
                    X[row.argmax()] if row.any() else before["centres"][k]
                    for k, row in enumerate(same)
                ]
            )
        squares = kmeans.squared_distances(X, centres)
        own = squares[np.arange(ctx.data.N), clusters]
        sums = [(own[clusters == k].sum(), X[clusters == k].sum(axis=0)) for k in range(K)]
        return {"centres": centres, "d²": squares, "SSE": own.sum(), "sums": sums}

    def equation(self, ctx: Context, room: int) -> Equation:
        centres = ctx.field("centres")
        lines = tuple(
            Definition(f"d_{{{k}}}^2", partial(squared_distance_to, centre))
            for k, centre in enumerate(centres if centres.size <= room else (), 1)
        )
        return Equation(
            "x joins the centre with the least ‖x − mₖ‖²", lines, "smallest", len(centres)
        )

    def unused(self, ctx: Context) -> tuple[str, ...]:
        return () if ctx.after.touched else ("seeding",)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state, phase = ctx.after, ctx.after.phase
        if phase == "update":
            yield from (_mean(ctx, k) for k in range(min(len(state.centres), MOST_WRITTEN)))
            yield _sse(ctx)
            return
        centres = ctx.previous.state.centres
        columns = numbered("d", kmeans.squared_distances(ctx.data.X, centres).T, "²")
        if phase == "seed":
            columns["chance"] = chances(ctx.data, centres, ctx.algorithm.seeding)
        elif phase == "assign":
            columns["cluster"] = clusters_of(ctx.data, state) + 1
        if phase != "start":
            yield by_point(ctx, "The squared distance from each point to each centre", columns)
        if phase == "assign":
            yield f"The clusters are {_clusters(ctx)}."

    def result(self, ctx: Context) -> Passage:
        shown = range(min(len(ctx.after.centres), MOST_WRITTEN))
        return Passage(
            f"The clusters are {_clusters(ctx)}.", (*(_mean(ctx, k) for k in shown), _sse(ctx))
        )

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if part.kind != "centre" or part.where[0] >= len(ctx.after.centres):
            return Passage()
        k = part.where[0]
        return Passage(f"Centre {k + 1} has {_members(ctx, k)}.", (_mean(ctx, k),))

    def iteration(self, ctx: Context) -> dict[str, str]:
        centres = ctx.after.centres
        return numbered("m", map(written, centres)) if centres.size <= MOST_WRITTEN else {}


def squared_distance_to(centre: Any, x: Inputs, earlier: Earlier) -> Expression:
    return total(offset(x_j, m) ** 2 for x_j, m in zip(x, centre, strict=True))


def _members(ctx: Context, k: int) -> str:
    rows = np.flatnonzero(clusters_of(ctx.data, ctx.after) == k).tolist()
    few = 0 < len(rows) <= MOST_WRITTEN
    return f"{{{', '.join(map(ctx.name, rows))}}}" if few else count(len(rows), "point")


def _clusters(ctx: Context) -> str:
    *first, last = (_members(ctx, k) for k in range(len(ctx.after.centres)))
    return " and ".join(filter(None, [", ".join(first), last]))


def _mean(ctx: Context, k: int) -> Working:
    """With its sum, unless the centre has yet to move there."""
    name, centre = f"m_{{{k + 1}}}", ctx.after.centres[k]
    members = ctx.data.X[clusters_of(ctx.data, ctx.after) == k]
    if not len(members) or not np.allclose(members.mean(axis=0), centre, rtol=1e-9, atol=1e-12):
        return work(name, "", None, centre)
    summed = written_out(members, MOST_WRITTEN)
    return work(name, rf"\frac{{\sum x_n}}{{N_{{{k + 1}}}}}", summed.over(len(members)), centre)


def _sse(ctx: Context) -> Working:
    terms = total(squared_errors(ctx.data, ctx.after)) if 1 < ctx.data.N <= MOST_POINTS else None
    return work(r"\mathrm{SSE}", r"\sum_n \|x_n - m_{k(n)}\|^2", terms, ctx.metrics["sse"])
