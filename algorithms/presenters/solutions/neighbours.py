"""The worked solution of nearest neighbours."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.equation import Equation
from algorithms.core.exact import as_typed
from algorithms.core.explanation import Part, Passage, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import table
from algorithms.core.wording import count
from algorithms.learners.neighbours import Neighbours, NeighbourState
from algorithms.presenters import neighbours_working as working
from algorithms.presenters.neighbours_views import Context
from algorithms.presenters.solutions import places
from algorithms.textbook import neighbours

MOST_WRITTEN = 7  # distances


class NeighboursSolution(Solution[Neighbours[Any], NeighbourState, Any]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        found, learner = {"query": as_typed(ctx.after.query)}, ctx.algorithm
        (X, t), rational = typed_data(ctx), ctx.data.p == 1 or learner.distance == "manhattan"
        if learner.task == "classify" or not (rational or learner.weighting == "uniform"):
            return found
        results = []
        for n in ctx.after.left_out.tolist():
            d = neighbours.distances(ctx.data.X, ctx.data.X[n], learner.distance)
            rows = neighbours.nearest_others(d, learner.k, n)
            w = as_typed(neighbours.weights(d[rows], "uniform"))
            if learner.weighting == "distance":
                own = np.abs(X[rows] - X[n]).sum(axis=1)
                w = w / own if own.all() else w * (own == 0)
            results.append([y := (w @ t[rows]) / w.sum(), t[n] - y, (t[n] - y) ** 2])
        return found | {"left out": (results, sum(row[2] for row in results))}

    def equation(self, ctx: Context, room: int) -> Equation:
        how = "vote" if ctx.data.task == "classify" else "mean target"
        weighted = ", weighted by 1/d" * (ctx.algorithm.weighting == "distance")
        return Equation(f"The {how} of the {ctx.algorithm.k} nearest to x{weighted}")

    def problem(self, ctx: Context) -> Iterator[Block]:
        yield (
            "Of two points equally near, the earlier is taken first."
            + " A tied vote goes to the first class." * (ctx.data.task == "classify")
        )

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state = ctx.after
        if state.phase == "neighbour" and len(state.rows) == 1:
            d = neighbours.distances(ctx.data.X, state.query, ctx.algorithm.distance)
            columns = {"d²": d**2} if ctx.algorithm.distance == "euclidean" else {}
            columns |= {"d": d, "rank": np.argsort(neighbours.nearest(d, ctx.data.N)) + 1}
            yield by_point(
                ctx, "From the query to every point", columns | _answers(ctx, slice(None))
            )
        elif state.phase == "score" and len(state.misses):
            own = {"t − y": state.misses, "y": ctx.data.t - state.misses}
            if ctx.data.task == "classify":
                own = {"left out": np.where(state.misses > 0, "wrong", "right")}
            yield by_point(ctx, "Each point left out", _answers(ctx, slice(None)) | own)
        elif state.answer is not None:
            w = neighbours.weights(state.distances, ctx.algorithm.weighting)
            columns = {"d": state.distances, "weight": w} | _answers(ctx, state.rows)
            yield table("The neighbours", "point", list(map(ctx.name, state.rows)), columns)

    def result(self, ctx: Context) -> Passage:
        text, lines = self.working_of(ctx, Part("place", tuple(ctx.after.query)))
        if not len(ctx.after.misses):
            return Passage(text, lines)
        text += f" The last line scores all {count(ctx.data.N, 'point')}, each left out in turn."
        return Passage(text, (*lines, working.score_line(ctx)))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        asked = ctx.algorithm.answered(
            ctx.data, ctx.after.replace(query=x, phase="vote", touched=())
        )
        own = replace(ctx, after=asked)
        X, kind = ctx.data.X, ctx.algorithm.distance
        lines = [
            work(f"d_{{{ctx.number(n)}}}", "", working.distance_sum(x, X[n], kind), d)
            for n, d in zip(asked.rows[:MOST_WRITTEN], asked.distances, strict=False)
        ]
        text = f"{places.at(ctx, x)} the nearest are {places.names_of(ctx, asked.rows)}. "
        text += working.verdict(own) + places.in_learner_units(ctx)
        if ctx.scaling is not None and asked.answer is not None and ctx.data.task == "regress":
            text += f" In the target's own, y = {places.target(ctx, asked.answer[0])}."
        return Passage(text, (*lines, *working.answer_lines(own)))

    def iteration(self, ctx: Context) -> dict[str, str]:
        return {
            "point": " ".join(map(ctx.name, ctx.after.touched)),
            "neighbours": places.names_of(ctx, ctx.after.rows, 7),
        }


def _answers(ctx: Context, rows: Any) -> dict[str, Any]:
    if ctx.data.task == "regress":
        return {"t": ctx.data.t[rows]}
    return {"class": places.class_names(ctx, ctx.data.labels[rows])}
