"""Nearest neighbours in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import (
    named,
)
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, rule, work
from algorithms.core.marks import Dots, Ellipse, Handle, Mark, Path, Role, Segments
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter, Quiz
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, shortened, show, show_point
from algorithms.learners.neighbours import Neighbours, NeighbourState
from algorithms.presenters.neighbours_views import Context, against_k, ballot
from algorithms.presenters.neighbours_working import (
    answer_in_words,
    answer_lines,
    asked_at,
    distance_sum,
    score_line,
    verdict,
)
from algorithms.presenters.solutions.neighbours import NeighboursSolution
from algorithms.textbook import neighbours

Learner = Neighbours[Any]
FORMULAS = {"euclidean": r"\|x - x_n\|", "manhattan": r"\sum_j |x_j - x_{nj}|"}


class NeighboursPresenter(Presenter[Learner, NeighbourState, Any]):
    any_columns = True
    solution = NeighboursSolution()

    def pseudocode(self, algorithm: Learner) -> tuple[str, ...]:
        return (
            "keep the points, and place a query",
            "find the next nearest, k times",
            "take their " + ("vote" if algorithm.task == "classify" else "mean"),
            "predict each point from the others",
            "add up how wrong those were",
        )

    def curves(self, algorithm: Learner) -> tuple[Curve, ...]:
        if algorithm.task == "classify":
            return Curve("loo_errors", "leave-one-out errors so far"), Curve("errors", "errors")
        return Curve("loo_rmse", "leave-one-out RMSE so far"), Curve("rmse", "RMSE")

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.status == "converged" and len(ctx.after.misses):
            return _score(ctx)
        if ctx.after.phase == "leave-out":
            return _leave_out(ctx)
        if ctx.after.answer is not None:
            text = f"The query is at {show_point(ctx.after.query)}. {verdict(ctx)}"
            title = "Take the " + ("vote" if ctx.data.task == "classify" else "mean")
            return Explanation(title, text, 2, answer_lines(ctx))
        return _neighbour(ctx) if len(ctx.after.rows) else _start(ctx)

    def code(self, ctx: Context) -> Code:
        combine = neighbours.vote if ctx.data.task == "classify" else neighbours.mean
        phases: dict[str, Code] = {
            "neighbour": (neighbours.distances, neighbours.nearest),
            "vote": (combine, neighbours.weights),
            "leave-out": (neighbours.nearest_others, combine),
            "score": (combine,),
        }
        return phases.get(ctx.after.phase, (neighbours,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        view, state = ctx.view, ctx.after
        yield from ctx.data.recent(("shading", ctx.algorithm), view, lambda: _shading(ctx))
        places, testing = drawing.places(ctx), state.phase == "leave-out"
        centre = places[state.touched[0]] if testing else _query_place(ctx)
        # With more columns, crosses already mark the model's mistakes.
        wrong = state.left_out[state.misses > 0]
        if ctx.data.task == "classify" and ctx.data.p <= 2 and len(wrong):
            yield Dots(places[wrong], "cross", 15, width=1.5, legend="wrong when left out")
        if len(state.rows):
            yield from _reach(ctx, centre)
            ends = places[state.rows]
            yield Segments(np.broadcast_to(centre, ends.shape), ends, role=Role.ACCENT, width=1)
            yield Dots(ends, "ring", 17, role=Role.ACCENT, width=1.2, legend="neighbour")
        if state.touched:
            yield drawing.chosen_points(ctx, "n")
        if not testing:
            label = "query" if state.answer is None else f"query: {answer_in_words(ctx)}"
            yield Dots(centre[None], "diamond", 16, (label,), legend="query", key="query")
            yield Handle(centre, "Drag to move the query", key="query")

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {"Error against k": lambda: against_k(ctx)} if ctx.data.N > 1 else {}
        return views | {"The neighbours": lambda: ballot(ctx)} | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        if ctx.after.phase == "leave-out":
            yield drawing.point_pictures(ctx, "Left out", np.array(ctx.after.touched))
        else:
            yield Pictures("Query", ctx.after.query[None])
        yield drawing.point_pictures(ctx, "Its neighbours", ctx.after.rows)
        if ctx.selected is not None:
            rows = neighbours.nearest_others(
                _from(ctx, ctx.selected), ctx.algorithm.k, ctx.selected
            )
            yield drawing.point_pictures(ctx, "The selected point's neighbours", rows)

    def columns(self, ctx: Context) -> Iterator[Column]:
        state, ids = ctx.after, ctx.data.ids
        d = neighbours.distances(ctx.data.X, asked_at(ctx), ctx.algorithm.distance)
        yield Column("d", "Its distance from the query, or from the point left out", ids, d)
        yield from super().columns(ctx)
        about = "How it did when it was predicted by the others"
        if ctx.data.task == "regress":
            yield Column("left out", f"{about}: t − y", ids[state.left_out], state.misses)
        else:
            words = "right", "wrong"
            yield Column("left out", about, ids[state.left_out], state.misses.astype(int), words)

    def summary(self, ctx: Context) -> str:
        tested = len(ctx.after.misses)
        if not tested:
            return ""
        if ctx.data.task == "regress":
            return f"{tested:,} left out"
        return f"left out: {ctx.metrics['loo_errors']:,} of {tested:,} wrong"

    def describe(self, ctx: Context, row: int) -> str:
        rows = neighbours.nearest_others(_from(ctx, row), min(ctx.algorithm.k, 8), row)
        names = ", ".join(ctx.name(n) for n in rows) or "none"
        return f"The points nearest to point {ctx.name(row)}, in order: {names}."

    def drag(self, drag: Drag[Learner, Any]) -> dict[str, Any]:
        query = drag.view.moved(drag.model.query, drag.to)
        return {"query": query[: drag.model.p], "answered": True}

    def quiz(self, ctx: Context) -> Quiz:
        finding = ctx.after.phase == "neighbour"
        return Quiz("Click the query's next nearest point." * finding)

    def judge(self, chosen: Context, own: Context) -> str:
        return "That is the next nearest." if chosen.after.phase == "neighbour" else ""


def _from(ctx: Context, row: int) -> Floats:
    return neighbours.distances(ctx.data.X, ctx.data.X[row], ctx.algorithm.distance)


def _start(ctx: Context) -> Explanation:
    text = (
        f"There is nothing to train: the model is the {count(ctx.data.N, 'point')}. The query is "
        f"at {show_point(ctx.after.query)}."
    )

    own = Explanation("Start", text, 0, (rule("d_n", FORMULAS[ctx.algorithm.distance]),))
    return own.with_hint("Drag it with the Move tool, or type it.")


def _neighbour(ctx: Context) -> Explanation:
    n, d, i = int(ctx.after.rows[-1]), ctx.after.distances[-1], len(ctx.after.rows)
    x, query, kind = ctx.data.X[n], ctx.after.query, ctx.algorithm.distance
    own = f"has t = {show(ctx.data.t[n])}"
    if ctx.data.task == "classify":
        own = f"is in class {shortened(ctx.data.classes[ctx.data.labels[n]], 20)}"
    text = (
        f"Point {ctx.name(n)} at {show_point(x)} is the {'next ' * (i > 1)}nearest to the "
        f"query, {show(d)} away. It {own}."
    )
    formula, numbers = FORMULAS[kind], distance_sum(query, x, kind)
    line = work(f"d_{{{ctx.number(n)}}}", formula, numbers, d, given={"x": query, "x_n": x})
    return Explanation(f"Neighbour {i} of {ctx.algorithm.k}", text, 1, (line,))


def _leave_out(ctx: Context) -> Explanation:
    n, miss, lines = ctx.after.touched[0], ctx.after.misses[-1], answer_lines(ctx)
    if ctx.data.task == "regress":
        assert ctx.after.answer is not None
        t, y = ctx.data.t[n], ctx.after.answer[0]
        outcome = f"Its own target is {show(t)}."
        lines += (work("e", "t - y", named("t", t) - named("y", y), miss),)
    else:
        outcome = f"That is {'wrong' if miss else 'right'}."
    text = f"It may not be its own neighbour. {verdict(ctx)} {outcome}"
    return Explanation(f"Leave out point {ctx.name(n)}", text, 3, lines)


def _score(ctx: Context) -> Explanation:
    if ctx.data.task == "classify":
        left, own = (f"{ctx.metrics[name]:,} wrong" for name in ("loo_errors", "errors"))
    else:
        left, own = (f"an RMSE of {show(ctx.metrics[name])}" for name in ("loo_rmse", "rmse"))
    text = (
        f"Predicted by the others, the {count(ctx.data.N, 'point')} have {left}. When each counts "
        f"among its own neighbours they have {own}, which says little about new points."
    )
    return Explanation("Leave-one-out score", text, 4, (score_line(ctx), *answer_lines(ctx)))


def _shading(ctx: Context) -> list[Mark]:
    """It is the same at every step."""
    if ctx.data.task == "classify":
        return list(drawing.regions(ctx.view, ctx.view.grid(ctx.model), 0.7))
    if drawing.shows_curve(ctx.view):
        return [drawing.fitted_curve(ctx.view, ctx.model)]
    return list(drawing.regression(ctx))


def _query_place(ctx: Context) -> Floats:
    query = ctx.after.query[None]
    if ctx.data.task != "regress":
        return np.asarray(ctx.view.project(query)[0])
    # Until it has an answer it sits at the mean, which gives nothing away.
    y = ctx.data.t.mean(keepdims=True) if ctx.after.answer is None else ctx.after.answer
    return np.asarray(ctx.view.project(query, y)[0])


def _reach(ctx: Context, centre: Floats) -> Iterator[Mark]:
    """The edge of the region that holds the neighbours, where the canvas shows all of it."""
    view, d = ctx.view, float(ctx.after.distances[-1])
    style: dict[str, Any] = {
        "role": Role.ACCENT,
        "dash": "dashed",
        "legend": "reach",
        "key": "reach",
    }
    if ctx.data.p == 1:
        x = centre[0] + np.array([-d, d]) * view.matrix[0, 0]
        low, high = (np.column_stack([x, [y, y]]) for y in (view.box.bottom, view.box.top))
        yield Segments(low, high, **style)
    elif ctx.data.p == 2 and not (ctx.data.task == "regress" and drawing.shows_curve(view)):
        if ctx.algorithm.distance == "manhattan":
            corners = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])
            yield Path(centre + d * corners @ view.matrix.T, **style)
        else:
            yield Ellipse(centre, d * view.matrix, **style)
