"""DBSCAN in words and marks."""

from collections.abc import Iterator

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import sqrt, squared_distance
from algorithms.core.arrays import Floats, Ints
from algorithms.core.explanation import Explanation, Working, quotient, rule, work
from algorithms.core.marks import Contour, Dots, Ellipse, Mark, Path, Role
from algorithms.core.presenter import (
    Code,
    InsideViews,
    LineViews,
    Presenter,
    Quiz,
    StepContext,
    curves_above,
)
from algorithms.core.views import Column, Curve, Plot, Slider
from algorithms.core.wording import count, show
from algorithms.learners.dbscan import DBSCAN, DensityModel, DensityState
from algorithms.presenters.cluster_marks import bar_chart, tint
from algorithms.presenters.plots import box_from_zero, round_values, rule_across
from algorithms.presenters.solutions.clusters import DBSCANSolution
from algorithms.textbook import dbscan, neighbours
from algorithms.textbook.dbscan import NOISE

Context = StepContext[DBSCAN, DensityState, DensityModel]
KINDS = "noise", "border", "core"
MOST_CIRCLES, MOST_RINGS = 30, 500


class DBSCANPresenter(Presenter[DBSCAN, DensityState, DensityModel]):
    any_columns = True
    solution = DBSCANSolution()

    def pseudocode(self, algorithm: DBSCAN) -> tuple[str, ...]:
        return (
            "count each point's neighbours within ε",
            "start a cluster at a free core point",
            "add all within ε of its new core points",
            "repeat from 2; what is left is noise",
        )

    def curves(self, algorithm: DBSCAN) -> tuple[Curve, ...]:
        return Curve("noise_fraction", "share in no cluster"), Curve("clusters", "clusters")

    def explain(self, ctx: Context) -> Explanation:
        phases = {"core": _core, "seed": _seed, "grow": _grow}
        if ctx.after.status == "converged":
            return _noise(ctx)
        return phases.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        phases: dict[str, Code] = {
            "core": (dbscan.is_core,),
            "seed": (dbscan.seeds,),
            "grow": (dbscan.newcomers,),
            "noise": (dbscan.seeds,),
        }
        return phases.get(ctx.after.phase, (dbscan,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        view, state, places = ctx.view, ctx.after, drawing.places(ctx)
        yield tint(ctx.data.ids, state.clusters)
        if len(ctx.model.cores):
            y = _reach(ctx)
            if y.max() > 0:
                yield Contour(view.box, y, role=Role.GUIDE, width=1, legend="within ε of a cluster")
        circled = [_example(ctx)] if state.phase in ("start", "core") else []
        circled += ctx.previous.state.frontier.tolist() if state.phase == "grow" else state.touched
        circled += [] if ctx.selected is None else [ctx.selected]
        for n in circled[-MOST_CIRCLES:] if ctx.data.p <= 2 else ():
            axes, role = ctx.algorithm.radius * view.matrix, Role.ACCENT
            axes = np.diag([axes[0, 0], 0.1]) if view.is_line else axes
            yield Ellipse(places[n], axes, role=role, width=1, dash="dashed", legend="radius ε")
        kind = kinds(ctx)
        if len(cores := places[kind == 2]):
            some, legend = drawing.thinned("core point", len(cores), MOST_RINGS)
            yield Dots(cores[some], "ring", 15, width=1, opacity=0.6, legend=legend)
        if state.status == "converged" and len(noise := places[kind == 0]):
            yield Dots(noise, "cross", 11, width=1.2, legend="noise")
        if state.phase == "grow" and len(new := places[newcomers(ctx)]):
            some, legend = drawing.thinned("joined", len(new), MOST_RINGS)
            yield Dots(new[some], "ring", 20, role=Role.ACTIVE, width=2, legend=legend)
        if state.touched:
            yield drawing.chosen_points(ctx, "n")

    def above_line(self, ctx: Context) -> LineViews:
        x, at, radius = np.sort(ctx.data.X[:, 0]), ctx.view.curve_inputs[:, 0], ctx.algorithm.radius
        upto = np.searchsorted(x, at + radius, "right").astype(float)
        counts = upto - np.searchsorted(x, at - radius)
        return {"Points within ε": lambda: curves_above(ctx.view, counts, "points within ε")}

    def insides(self, ctx: Context) -> InsideViews:
        views: InsideViews = {"Radius needed": lambda: _radii(ctx)}
        if len(sizes := np.bincount(ctx.after.clusters + 1)[1:31].astype(float)):
            caption = "How many points each cluster has."
            views["Cluster sizes"] = lambda: bar_chart(sizes, "cluster", "points", caption)
        return views

    def columns(self, ctx: Context) -> Iterator[Column]:
        state, ids = ctx.after, ctx.data.ids
        names = "none", *(str(k + 1) for k in range(state.clusters.max() + 1))
        yield Column("cluster", "The point's cluster", ids, state.clusters + 1, names)
        if state.counts is not None:
            yield Column("within ε", "Its neighbours, counting itself", ids, state.counts)
            words = KINDS if state.status == "converged" else ("not yet reached", *KINDS[1:])
            yield Column("kind", "Core, border or noise", ids, kinds(ctx), words)

    def summary(self, ctx: Context) -> str:
        return count(ctx.metrics["clusters"], "cluster")

    def describe(self, ctx: Context, row: int) -> str:
        near, needed = len(around(ctx, row)), ctx.algorithm.min_points
        return (
            f"Point {ctx.name(row)} has {count(near, 'point')} within ε, counting itself, so it "
            f"is {'a' if near >= needed else 'not a'} core point."
        )

    def readout(self, model: DensityModel, x: Floats) -> str:
        k = int(model.predict(x)[0])
        if k == NOISE and (new := model.starting_near(x[0])) is not None:
            return f"within ε of where cluster {new + 1} starts"
        return "in no cluster" if k == NOISE else f"cluster {k + 1}"

    def quiz(self, ctx: Context) -> Quiz:
        return Quiz("Click a point from which a new cluster can start.", ("within ε",))

    def judge(self, chosen: Context, own: Context) -> str:
        return "Any free core point will do. The order decides only who gets a shared border point."


def kinds(ctx: Context) -> Ints:
    """Positions in KINDS."""
    return np.where(ctx.algorithm.core(ctx.after), 2, ctx.after.clusters != NOISE)


def around(ctx: Context, row: int) -> Ints:
    return np.flatnonzero(dbscan.reached(ctx.data.X, np.array([row]), ctx.algorithm.radius))


def newcomers(ctx: Context) -> Ints:
    return np.flatnonzero(ctx.after.clusters != ctx.previous.state.clusters)


def _example(ctx: Context) -> int:
    return 0 if ctx.selected is None else ctx.selected


def _share(ctx: Context, metric: str, name: str) -> Working:
    share, top = ctx.metrics[metric], rf"N_{{\text{{{name}}}}}"
    N = ctx.data.N
    return quotient(rf"\text{{share {name}}}", top, "N", round(share * N), N, share)


def _distance(ctx: Context, n: int, m: int) -> Working:
    x, z = ctx.data.X[n], ctx.data.X[m]
    first, second = (f"x_{{{ctx.number(row)}}}" for row in (n, m))
    d = neighbours.distances(z[None], x, "euclidean")[0]
    numbers = sqrt(squared_distance(x, z))
    return work("d", rf"\|{first} - {second}\|", numbers, d, given={first: x, second: z})


def _start(ctx: Context) -> Explanation:
    learner = ctx.algorithm
    text = (
        f"Points at most ε = {show(learner.radius)} apart are neighbours. A point with at least "
        f"{learner.min_points:,} of them, counting itself, is a core point."
    )
    return Explanation("Start", text, 0, (rule("N(x)", r"\{x_n : \|x - x_n\| \le \varepsilon\}"),))


def _core(ctx: Context) -> Explanation:
    n, cores = _example(ctx), int(np.sum(kinds(ctx) == 2))
    text = (
        f"{count(cores, 'point has', 'points have')} at least {ctx.algorithm.min_points:,} within "
        f"ε. {DBSCANPresenter().describe(ctx, n)}"
    )
    return Explanation("Find the core points", text, 0, (_share(ctx, "core_fraction", "core"),))


def _seed(ctx: Context) -> Explanation:
    n = ctx.after.touched[0]
    text = (
        f"Point {ctx.name(n)} is a core point, with {len(around(ctx, n)):,} within ε, and no "
        "cluster has reached it."
    )
    title = f"Start cluster {ctx.after.clusters[n] + 1}"
    return Explanation(title, text, 1, (_share(ctx, "noise_fraction", "left"),))


def _grow(ctx: Context) -> Explanation:
    state, frontier, new = ctx.after, ctx.previous.state.frontier, newcomers(ctx)
    k, lines = state.clusters[frontier[0]] + 1, [_share(ctx, "noise_fraction", "left")]
    text = f"Its {count(len(frontier), 'newest core point')} can reach no free point."
    if len(new):
        n = _example(ctx) if _example(ctx) in new else int(new[0])
        m = int(frontier[neighbours.distances(ctx.data.X[frontier], ctx.data.X[n], "").argmin()])
        lines.insert(0, _distance(ctx, n, m))
        text = (
            f"{count(len(new), 'point joins', 'points join')}, such as point {ctx.name(n)}, "
            f"which is within ε = {show(ctx.algorithm.radius)} of core point {ctx.name(m)}."
        )
    if len(state.frontier):
        text += f" It goes on from {count(len(state.frontier), 'new core point')}."
    else:
        text += f" It is complete, with {count(np.sum(state.clusters == k - 1), 'point')}."
    return Explanation(f"Grow cluster {k}", text, 2, tuple(lines))


def _noise(ctx: Context) -> Explanation:
    noise, border, core = np.bincount(kinds(ctx), minlength=3).tolist()
    text = (
        f"No free core point is left. That makes {count(ctx.metrics['clusters'], 'cluster')}, with "
        f"{count(core, 'core point')} and {count(border, 'border point')}, and leaves {noise:,} as "
        "noise."
    )
    return Explanation("The rest is noise", text, 3, (_share(ctx, "noise_fraction", "noise"),))


def _reach(ctx: Context) -> Floats:
    """The model's output over the view, but only as far out as its outline depends on it."""
    view, radius = ctx.view, ctx.model.radius
    xy = np.stack(np.meshgrid(view.xs, view.ys), axis=-1)
    places = view.lift(xy)
    cell = np.linalg.norm(places[1, 0] - places[0, 0]) + np.linalg.norm(places[0, 1] - places[0, 0])
    gaps = ctx.model.points.gaps(places.reshape(-1, ctx.data.p), radius + float(cell))
    return radius - gaps.reshape(xy.shape[:2])


def _radii(ctx: Context) -> Plot:
    radii, radius = ctx.algorithm.core_radii(ctx.data), ctx.algorithm.radius
    x = np.arange(1, len(radii) + 1) / len(radii)
    box = box_from_zero(np.append(x, 0), np.append(radii, min(radius, 3 * radii[-1])))
    places = np.linspace(0, 1.1 * radii[-1] or radius, 201)[1:]
    return Plot(
        (Path(np.column_stack([x, radii]), width=2), rule_across(box, radius, "ε now", False)),
        box,
        "share of the points",
        "radius to be a core",
        slider=Slider("radius", places, round_values(places), upright=True),
        caption="Points below the line are core points. A good ε is at the bend: drag to set it."
        + f" From a sample of {len(radii):,} points." * (len(radii) < ctx.data.N),
    )
