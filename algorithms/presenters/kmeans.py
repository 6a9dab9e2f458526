"""k-means in words and marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import squared_distance, total
from algorithms.core.arrays import Floats, Ints
from algorithms.core.context import StepContext
from algorithms.core.explanation import Explanation, Working, quotient, work
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments, Tint
from algorithms.core.presenter import Code, Drag, InsideViews, LineViews, Presenter, curves_above
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show, show_point
from algorithms.learners.kmeans import KMeans, KMeansModel, KMeansState, clusters_of, squared_errors
from algorithms.learners.seeding import chances
from algorithms.presenters.cluster_marks import bar_chart, cells, numbered, trails
from algorithms.presenters.gaussian_marks import mean_marks
from algorithms.presenters.gaussian_working import FEW
from algorithms.presenters.solutions.kmeans import KMeansSolution
from algorithms.textbook import kmeans
from algorithms.textbook.kmeans import squared_distances

Context = StepContext[KMeans, KMeansState, KMeansModel]
MOST_SPOKES = 400  # more lines than this would hide the points
KMEANS_CODE: dict[str, Code] = {
    "seed": (kmeans.seeding_chances,),
    "assign": (kmeans.assign, kmeans.squared_distances),
    "relocate": (kmeans.farthest_point, kmeans.squared_errors),
    "update": (kmeans.cluster_means,),
}


class KMeansPresenter(Presenter[KMeans, KMeansState, KMeansModel]):
    any_columns = True
    solution = KMeansSolution()

    def pseudocode(self, algorithm: KMeans) -> tuple[str, ...]:
        return (
            "place k centres",
            "give each point to its nearest centre",
            "send an empty centre to the farthest point",
            "move each centre to its points' mean",
            "repeat from 2 until nothing moves",
        )

    def curves(self, algorithm: KMeans) -> tuple[Curve, ...]:
        return (Curve("sse", "SSE (a sum)"),)

    def explain(self, ctx: Context) -> Explanation:
        phases = {"seed": _seed, "assign": _assign, "relocate": _relocate, "update": _update}
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        return KMEANS_CODE.get(ctx.after.phase, (kmeans,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        X, clusters = drawing.places(ctx), ctx.after.clusters
        centres = ctx.view.project(ctx.after.centres)
        K = len(centres)
        if K > 1:
            scale = (ctx.view.size / 8) ** 2
            yield from cells(ctx.view, ctx.view.grid(ctx.model), scale, "cell edge")
        if clusters is not None:
            yield Tint(ctx.data.ids, np.eye(K)[clusters], tuple(range(K)), key="clusters")
            if ctx.data.N <= MOST_SPOKES and not ctx.view.is_line:
                yield Segments(
                    X, centres[clusters], role=Role.GUIDE, width=1, opacity=0.3, key="spokes"
                )
        if ctx.algorithm.k > K:
            yield _chance_rings(ctx)
        elif ctx.trail.shape[1:] == (1 + K * ctx.data.p,):
            yield from trails(ctx, ctx.trail[ctx.trail[:, 0] == K, 1:])
        if ctx.after.phase == "assign" and len(changed := _changed(ctx)):
            yield Dots(X[changed], "ring", 17, role=Role.ACTIVE, width=1, legend="changed cluster")
        if ctx.after.phase == "assign":
            yield drawing.chosen_points(ctx, "n", rows=(_example(ctx),))
        elif ctx.after.touched:
            yield drawing.chosen_points(ctx)
        yield from mean_marks(centres, "centre")
        if ctx.algorithm.k == K:
            for k, centre in enumerate(centres):
                yield Handle(centre, f"Drag to move centre {k + 1}", role=k, key=f"move {k}")

    def insides(self, ctx: Context) -> InsideViews:
        sizes = np.bincount(clusters_of(ctx.data, ctx.after), minlength=len(ctx.after.centres))
        adds = "Each bar adds up the squared distances from one centre to its points."
        counts = "How many points each centre has."
        return {
            "SSE by cluster": lambda: bar_chart(_subtotals(ctx), "cluster", "SSE", adds),
            "Cluster sizes": lambda: bar_chart(sizes.astype(float), "cluster", "points", counts),
        }

    def above_line(self, ctx: Context) -> LineViews:
        squares = squared_distances(ctx.view.curve_inputs, ctx.after.centres)
        title = "distance to the nearest centre"
        return {"Distance": lambda: curves_above(ctx.view, np.sqrt(squares.min(axis=1)), title)}

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield numbered("Centres", ctx.after.centres)

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids, K = ctx.data.ids, len(ctx.after.centres)
        names = tuple(str(k + 1) for k in range(K))
        yield Column("cluster", "The point's cluster", ids, clusters_of(ctx.data, ctx.after), names)
        errors = squared_errors(ctx.data, ctx.after)
        yield Column("d²", "The squared distance to its cluster's centre", ids, errors)
        if ctx.algorithm.k > K:
            odds = chances(ctx.data, ctx.after.centres, ctx.algorithm.seeding)
            yield Column("chance", "Its chance of being the next centre", ids, odds)

    def describe(self, ctx: Context, row: int) -> str:
        k, error = clusters_of(ctx.data, ctx.after)[row], squared_errors(ctx.data, ctx.after)[row]
        return f"Point {ctx.name(row)} is in cluster {k + 1} and adds {show(error)} to the SSE."

    def readout(self, model: KMeansModel, x: Floats) -> str:
        squares = squared_distances(x, model.centres)[0]
        return f"cluster {squares.argmin() + 1}, {show(np.sqrt(squares.min()))} from its centre"

    def track(self, step: Step[KMeansState, KMeansModel]) -> Floats:
        """How many centres there are so far, then room for all k."""
        assert isinstance(step.algorithm, KMeans)
        centres = step.state.centres
        missing = (step.algorithm.k - len(centres)) * step.data.p
        return np.concatenate([[len(centres)], centres.ravel(), np.zeros(missing)])

    def drag(self, drag: Drag[KMeans, KMeansModel]) -> dict[str, Any]:
        centres, k = drag.model.centres.copy(), drag.number
        centres[k] = drag.view.moved(centres[k], drag.to)
        return {"centres": centres}


def _start(ctx: Context) -> Explanation:
    K, rows = len(ctx.after.centres), ctx.after.touched
    if len(rows) == 1:
        text = f"The first centre goes on point {ctx.name(rows[0])}, drawn at random."
    elif rows:
        text = f"The {K} centres go on {K} different points, drawn at random."
    else:
        text = f"The run starts from {count(K, 'centre')} already placed."
    if ctx.algorithm.k > K:
        hint = f"The rings show each point's chance of being centre {K + 1}."
        return Explanation("Start", text, 0, (_sse(ctx),)).with_hint(hint)
    text += f" With each point at its nearest centre the SSE is {show(ctx.metrics['sse'])}."
    return Explanation("Start", text, 0, (_sse(ctx),))


def _seed(ctx: Context) -> Explanation:
    n, k, earlier = ctx.after.touched[0], len(ctx.after.centres), ctx.previous.state.centres
    D2 = squared_distances(ctx.data.X, earlier).min(axis=1)
    chance = chances(ctx.data, earlier, ctx.algorithm.seeding)[n]
    text = (
        f"Centre {k} goes on point {ctx.name(n)}, which lay D = {show(np.sqrt(D2[n]))} from the "
        "nearest centre."
    )
    working = [_sse(ctx)]
    if ctx.algorithm.seeding == "kmeans++":
        text += f" k-means++ draws in proportion to D², giving it a {show(100 * chance)}% chance."
        name = f"P_{{{ctx.number(n)}}}"
        working.insert(0, quotient(name, "D_n^2", r"\sum_i D_i^2", D2[n], D2.sum(), chance))
    return Explanation(f"Place centre {k}", text, 0, tuple(working))


def _assign(ctx: Context) -> Explanation:
    changed = _changed(ctx)
    n = _example(ctx)
    x, centres = ctx.data.X[n], ctx.after.centres
    squares = squared_distances(x[None], centres)[0]
    closest = np.argsort(squares, kind="stable")[:2]
    if ctx.previous.state.clusters is None:
        text = "Each point joins its nearest centre."
    elif len(changed):
        text = f"{count(len(changed), 'point changes', 'points change')} cluster."
    else:
        text = "No point changes cluster."
    text += f" Point {ctx.name(n)} at {show_point(x)} is nearest to centre {closest[0] + 1}."
    working = [_distance(x, centres[k], k, squares[k]) for k in closest]
    line = 4 if ctx.after.status == "converged" else 1
    return Explanation("Assign the points", text, line, (*working, _sse(ctx)))


def _relocate(ctx: Context) -> Explanation:
    n, before = ctx.after.touched[0], ctx.previous.state
    k, former = clusters_of(ctx.data, ctx.after)[n], clusters_of(ctx.data, before)[n]
    error = squared_errors(ctx.data, before)[n]
    text = (
        f"Centre {k + 1} has no points, so it has no mean. It moves to point {ctx.name(n)}, the "
        f"farthest from its own centre ({show(np.sqrt(error))} away)."
    )
    working = (_distance(ctx.data.X[n], before.centres[former], former, error), _sse(ctx))
    return Explanation(f"Rescue empty cluster {k + 1}", text, 2, working)


def _update(ctx: Context) -> Explanation:
    clusters, centres = clusters_of(ctx.data, ctx.after), ctx.after.centres
    moves = np.linalg.norm(centres - ctx.previous.state.centres, axis=1)
    k = int(moves.argmax() if ctx.selected is None else clusters[ctx.selected])
    members = ctx.data.X[clusters == k]
    text = (
        f"Each centre moves to the mean of its points. Centre {k + 1}, with "
        f"{count(len(members), 'point')}, moves by {show(moves[k])} to reach "
        f"{show_point(centres[k])}."
    )
    centre = centres[k]
    if len(centre) == 1:  # a plain number needs no brackets
        members, centre = members[:, 0], centre[0]
    summed, j = members.sum(axis=0), f"{{{k + 1}}}"
    working = [quotient(f"m_{j}", r"\sum x_n", f"N_{j}", summed, len(members), centre), _sse(ctx)]
    if 1 < len(members) <= FEW:
        working.insert(0, work("s", r"\sum x_n", total(members), summed))
    return Explanation("Move the centres", text, 3, tuple(working))


def _distance(x: Floats, centre: Floats, k: int, square: float) -> Working:
    m, terms = f"m_{{{k + 1}}}", squared_distance(x, centre)
    return work(f"d_{{{k + 1}}}^2", rf"\|x - {m}\|^2", terms, square, given={"x": x, m: centre})


def _sse(ctx: Context) -> Working:
    """Point by point where there are few, and otherwise cluster by cluster."""
    formula, terms = r"\sum_n \|x_n - m_{k(n)}\|^2", squared_errors(ctx.data, ctx.after)
    if len(terms) > FEW:
        formula, terms = r"\sum_k \mathrm{SSE}_k", _subtotals(ctx)
    if len(terms) > FEW:
        formula = r"\mathrm{SSE}_1 + \mathrm{SSE}_2 + \sum_{k > 2} \mathrm{SSE}_k"
        terms = np.append(terms[:2], terms[2:].sum())
    numbers = total(terms) if len(terms) > 1 or ctx.after.index else None
    return work(r"\mathrm{SSE}", formula, numbers, ctx.metrics["sse"])


def _subtotals(ctx: Context) -> Floats:
    errors = squared_errors(ctx.data, ctx.after)
    return np.bincount(clusters_of(ctx.data, ctx.after), errors, len(ctx.after.centres)).astype(
        float
    )


def _example(ctx: Context) -> int:
    """The point whose distances are written out: the selected one, or one that changed cluster."""
    return int(next(iter(_changed(ctx)), 0)) if ctx.selected is None else ctx.selected


def _changed(ctx: Context) -> Ints:
    earlier = ctx.previous.state.clusters
    return (
        np.empty(0, np.intp) if earlier is None else np.flatnonzero(earlier != ctx.after.clusters)
    )


def _chance_rings(ctx: Context) -> Dots:
    """The area of each ring beyond its point is proportional to the point's chance."""
    odds = chances(ctx.data, ctx.after.centres, ctx.algorithm.seeding)
    rows = np.flatnonzero(odds)[:: 1 + ctx.data.N // MOST_SPOKES]
    sizes = np.round(np.sqrt(81 + 600 * odds[rows] / odds.max()))
    return Dots(
        drawing.places(ctx)[rows],
        "ring",
        sizes,
        role=Role.ACCENT,
        width=1,
        legend="chance of being next",
    )
