"""The worked solutions of DBSCAN and of hierarchical clustering."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from algorithms.core.context import StepContext
from algorithms.core.equation import Equation
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, point_names, typed_data
from algorithms.core.tables import MOST_COLUMNS, MOST_ROWS, Table, matrix, table
from algorithms.learners.dbscan import DBSCAN, DensityModel, DensityState
from algorithms.learners.hierarchical import Hierarchical, Hierarchy, HierarchyState
from algorithms.numerics.linkage import pair_distances
from algorithms.presenters.dendrogram import Context, distance_table, merged
from algorithms.presenters.neighbours_working import distance_sum
from algorithms.presenters.solutions import places
from algorithms.textbook import dbscan, hierarchical, neighbours
from algorithms.textbook.dbscan import NOISE

DensityContext = StepContext[DBSCAN, DensityState, DensityModel]
MOST_LISTED = 8  # clusters


class DBSCANSolution(Solution[DBSCAN, DensityState, DensityModel]):
    def exact(self, ctx: DensityContext, before: Fractions) -> Fractions:
        return {"shares": [Fraction(n, ctx.data.N) for n in range(ctx.data.N)]}

    def equation(self, ctx: DensityContext, room: int) -> Equation:
        return Equation("x joins the first cluster with a core point within ε, or else is noise")

    def problem(self, ctx: DensityContext) -> Iterator[Block]:
        yield _all_distances(ctx, "euclidean")

    def full_working(self, ctx: DensityContext) -> Iterator[Block]:
        state, X = ctx.after, ctx.data.X
        core = ctx.algorithm.core(state)
        if state.phase == "core":
            near = dbscan.within(X[:MOST_ROWS], X, ctx.algorithm.radius)
            columns = {
                "within ε": [places.names_of(ctx, np.flatnonzero(own)) for own in near],
                "how many": state.counts,
                "core": np.where(core, "yes", "no"),
            }
            yield by_point(ctx, "Each point's neighbours", columns)
        elif state.phase == "grow" and state.joined:
            new = np.flatnonzero(state.clusters != ctx.previous.state.clusters)
            yield f"It takes in {places.names_of(ctx, new)}."
        elif state.phase == "noise":
            noise = state.clusters == NOISE
            columns = {
                "kind": np.where(core, "core", np.where(noise, "noise", "border")),
                "cluster": np.where(noise, "none", (state.clusters + 1).astype(str)),
            }
            yield by_point(ctx, "Every point", columns)

    def tables(self, ctx: DensityContext) -> Iterator[Table]:
        if len(cores := ctx.model.cores):
            names = list(map(ctx.name, cores))
            yield table("The core points", "point", names, {"cluster": ctx.model.clusters + 1})

    def result(self, ctx: DensityContext) -> Passage:
        clusters = ctx.after.clusters
        noise = np.flatnonzero(clusters == NOISE)
        rest = (
            f"The noise is {places.names_of(ctx, noise)}." if len(noise) else "There is no noise."
        )
        cores = f"The core points are {places.names_of(ctx, ctx.model.cores)}."
        found = f"{_listed(ctx, clusters)} {cores} " * (len(noise) < ctx.data.N)
        return Passage(found + rest)

    def working_of(self, ctx: DensityContext, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        model, k = ctx.model, int(ctx.model.predict(x[None])[0])
        if k == NOISE and (new := model.starting_near(x)) is not None:
            return Passage(f"{places.at(ctx, x)} cluster {new + 1} has just started within ε.")
        if not len(model.cores):
            return Passage(f"{places.at(ctx, x)} no cluster is within reach, as none has grown.")
        n, line = _nearest(ctx, x, model.cores[(model.clusters == k) | (k == NOISE)], "euclidean")
        text = f"core point {ctx.name(n)} is within ε, so it is in cluster {k + 1}."
        if k == NOISE:
            text = f"even the nearest core point, {ctx.name(n)}, is beyond ε, so it is noise."
        return Passage(f"{places.at(ctx, x)} {text}{places.in_learner_units(ctx)}", (line,))


class HierarchicalSolution(Solution[Hierarchical, HierarchyState, Hierarchy]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """Distances along one line, or by Manhattan's rule, need no roots."""
        X, learner, merges = typed_data(ctx)[0], ctx.algorithm, ctx.after.merges
        groups = [X[ctx.model.clusters == k] for k in range(len(ctx.model.centres))]
        means = [own.sum(axis=0) / len(own) for own in groups]
        errors = sum(((own - m) ** 2).sum() for own, m in zip(groups, means, strict=True))
        gaps = [((a - b) ** 2).sum() for a, b in combinations(means, 2)]
        found: dict[str, Any] = {"SSE": (means, errors, gaps)}
        if learner.linkage == "ward" or (ctx.data.p > 1 and learner.metric != "manhattan"):
            return found

        def apart(A: Any, B: Any) -> Any:
            d = np.abs(A[:, None] - B).sum(axis=2)
            return {"single": d.min(), "complete": d.max()}.get(learner.linkage, d.sum() / d.size)

        stages = (hierarchical.cut(merges[:m], len(X)) for m in range(len(merges)))
        heights = [
            apart(X[c == c[a]], X[c == c[b]]) for c, (a, b) in zip(stages, merges, strict=True)
        ]
        between = [apart(A, B) for A, B in combinations(groups, 2)]
        return found | {"heights": np.array(heights, dtype=object), "between": between}

    def equation(self, ctx: Context, room: int) -> Equation:
        return Equation("x joins the cluster of the point nearest to it")

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield _all_distances(ctx, ctx.algorithm.metric)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.after.phase == "merge" and 1 < len(ctx.model.centres) <= MOST_COLUMNS:
            names, D = distance_table(ctx)
            yield matrix("The distances after this merge", D, names, names)

    def result(self, ctx: Context) -> Passage:
        return Passage(_listed(ctx, ctx.model.clusters))

    def tables(self, ctx: Context) -> Iterator[Table]:
        """Of a long run, the last merges, which are the ones that a cut can undo."""
        merges, rows = ctx.after.merges, list[list[str]]()
        shown = range(max(len(merges) - MOST_ROWS, 0), len(merges))
        for m in shown:
            clusters = hierarchical.cut(merges[:m], ctx.data.N)
            members = (np.flatnonzero(clusters == clusters[n]) for n in merges[m])
            rows.append([places.names_of(ctx, own, 6) for own in members])
        if rows:
            first, second = zip(*rows, strict=True)
            columns = {"of": first, "with": second, "height": ctx.after.heights[shown]}
            yield table("The merges", "merge", [str(m + 1) for m in shown], columns)
        yield by_point(ctx, "The clusters", {"cluster": ctx.model.clusters + 1})

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        n, line = _nearest(ctx, x, np.arange(ctx.data.N), ctx.algorithm.metric)
        text = (
            f"{places.at(ctx, x)} the nearest point is {ctx.name(n)}, so it gives cluster "
            f"{ctx.model.clusters[n] + 1}.{places.in_learner_units(ctx)}"
        )
        return Passage(text, (line,))

    def iteration(self, ctx: Context) -> dict[str, str]:
        if ctx.after.phase != "merge":
            return {}
        return {"merged": " and ".join(places.names_of(ctx, rows, 6) for rows in merged(ctx))}


def _all_distances(ctx: StepContext[Any, Any, Any], distance: str) -> Block:
    X, names = ctx.data.X[: MOST_ROWS + 1], point_names(ctx)
    return matrix("The distances between the points", pair_distances(X, X, distance), names, names)


def _listed(ctx: StepContext[Any, Any, Any], clusters: Any) -> str:
    K = int(clusters.max()) + 1
    shown = (
        places.names_of(ctx, np.flatnonzero(clusters == k)) for k in range(min(K, MOST_LISTED))
    )
    more = f", and {K - MOST_LISTED:,} more" * (K > MOST_LISTED)
    return f"The cluster{'s are' if K > 1 else ' is'} {', '.join(shown)}{more}."


def _nearest(ctx: StepContext[Any, Any, Any], x: Any, rows: Any, kind: str) -> tuple[int, Working]:
    d = neighbours.distances(ctx.data.X[rows], x, kind)
    at = int(neighbours.nearest(d, 1)[0])
    return int(rows[at]), work("d", "", distance_sum(x, ctx.data.X[rows[at]], kind), d[at])
