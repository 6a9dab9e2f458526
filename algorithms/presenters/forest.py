"""A random forest in words and marks."""

from collections.abc import Iterator

import numpy as np

from algorithms.core import drawing
from algorithms.core.arithmetic import num
from algorithms.core.arrays import Ints
from algorithms.core.explanation import Explanation, quotient, work
from algorithms.core.marks import Bars, Dots, Mark, Role
from algorithms.core.presenter import Code, InsideViews, Presenter, StepContext
from algorithms.core.views import Column, Curve, Pictures, Plot
from algorithms.core.wording import count, shortened, show
from algorithms.learners.forest import (
    ForestModel,
    ForestState,
    RandomForest,
    Tally,
    ballots,
    shares_of,
)
from algorithms.learners.neighbours import as_output
from algorithms.presenters import tree_marks
from algorithms.presenters.plots import bar_box
from algorithms.presenters.solutions.trees import ForestSolution
from algorithms.presenters.tree_working import out_of_bag_line
from algorithms.textbook import forest

Context = StepContext[RandomForest, ForestState, ForestModel]
MOST_RINGS = 400


class ForestPresenter(Presenter[RandomForest, ForestState, ForestModel]):
    any_columns = True
    solution = ForestSolution()

    def pseudocode(self, algorithm: RandomForest) -> tuple[str, ...]:
        return (
            "start with no trees",
            "draw N points, with replacement",
            "grow a tree on them, m columns a split",
            "repeat from 2; the trees vote",
        )

    def curves(self, algorithm: RandomForest) -> tuple[Curve, ...]:
        return Curve("oob_error", "out-of-bag error"), Curve("errors", "errors")

    def explain(self, ctx: Context) -> Explanation:
        return {"resample": _resample, "tree": _tree}.get(ctx.after.phase, _start)(ctx)

    def code(self, ctx: Context) -> Code:
        draw = forest.bootstrap_without if ctx.after.touched else forest.bootstrap
        phases: dict[str, Code] = {
            "resample": (draw, forest.out_of_bag),
            "tree": (forest.ballots, forest.out_of_bag_errors),
        }
        return phases.get(ctx.after.phase, (forest,))

    def marks(self, ctx: Context) -> Iterator[Mark]:
        state, view = ctx.after, ctx.view
        yield from drawing.regions(view, as_output(shares_of(_votes_in_view(ctx))), 0.7)
        if state.phase == "start" or state.status != "running":
            return
        if state.phase == "tree" and (cuts := tree_marks.cells(view, ctx.model.trees[-1])[1]):
            yield tree_marks.cut_lines(
                list(cuts.values()), role=Role.ACTIVE, dash="dashed", legend="this tree's splits"
            )
        some, note = drawing.thinned("", ctx.data.N, MOST_RINGS)
        draws, places = times_drawn(ctx)[some], drawing.places(ctx)[some]
        if state.phase == "resample":
            sizes = 15 * np.sqrt(draws[draws > 0])
            legend = f"drawn, by area{note}"
            yield Dots(places[draws > 0], "ring", sizes, role=Role.ACTIVE, width=1, legend=legend)
        legend = f"out of bag{note}"
        yield Dots(places[draws == 0], "plus", 17, role=Role.GUIDE, width=1, legend=legend)

    def insides(self, ctx: Context) -> InsideViews:
        views, trees = InsideViews(), ctx.model.trees
        if trees:
            caption = f"Tree {len(trees)}, on its own sample."
            views["Latest tree"] = lambda: tree_marks.diagram(ctx.data, trees[-1], None, caption)
            views["Importance"] = lambda: _importance(ctx)
        return views | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        yield Pictures("Importance", ctx.model.importances[None], signed=True)

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids, unseen = ctx.data.ids, ctx.algorithm.votes(ctx.data, ctx.after)[1]
        if ctx.after.phase != "start":
            yield Column("drawn", "How often the latest sample drew it", ids, times_drawn(ctx))
        yield from super().columns(ctx)
        judged, names = unseen.any(axis=1), ctx.data.class_names
        about = "What it is called by the trees that never saw it"
        yield Column("out of bag", about, ids[judged], unseen.argmax(axis=1)[judged], names)

    def summary(self, ctx: Context) -> str:
        error = ctx.metrics.get("oob_error")
        scored = "" if error is None else f", {show(100 * error)}% wrong out of bag"
        return count(ctx.after.grown, "tree") + scored

    def describe(self, ctx: Context, row: int) -> str:
        votes, own = ctx.algorithm.votes(ctx.data, ctx.after)[:, row], ctx.data.labels[row]
        return (
            f"Point {ctx.name(row)} is called rightly by {votes[0, own]} of the "
            f"{count(ctx.after.grown, 'tree')}, and by {votes[1, own]} of the {votes[1].sum()} "
            "that never saw it."
        )

    def judge(self, chosen: Context, own: Context) -> str:
        row = chosen.after.touched[0]
        draws = times_drawn(own)[row]
        by_chance = f"drawn it {count(draws, 'time')}" if draws else "missed it too"
        return (
            f"Point {chosen.name(row)} is out of this tree's bag, and will test it. The "
            f"algorithm's own sample would have {by_chance}."
        )


def times_drawn(ctx: Context) -> Ints:
    latest = ctx.after.grown - (ctx.after.phase != "resample")
    return np.bincount(ctx.algorithm.sample(ctx.data, ctx.after, latest), minlength=ctx.data.N)


def _votes_in_view(ctx: Context) -> Ints:
    """Kept from step to step, so that only the new tree is asked."""
    view, data, learner, state = ctx.view, ctx.data, ctx.algorithm, ctx.after

    def make() -> Tally:
        X = view.lift(np.stack(np.meshgrid(view.xs, view.ys), axis=-1).reshape(-1, 2))
        return Tally(
            (len(X), len(data.classes)), lambda m: ballots(learner.tree(data, state, m), X)
        )

    votes = data.recent(("votes in view", learner), (view, state.kept_out), make).of(state.grown)
    return votes.reshape(len(view.ys), len(view.xs), -1)


def _start(ctx: Context) -> Explanation:
    N, m = ctx.data.N, ctx.algorithm.columns_tried(ctx.data)
    text = (
        f"Each tree sees {N:,} points drawn with replacement, and each of its splits may use "
        f"{m} of the {count(ctx.data.p, 'column')}. A point is missed with this chance."
    )
    if ctx.after.grown:
        text = f"The {count(ctx.after.grown, 'tree')} grew again on these points. {text}"
    missed = work("P", r"\left(1 - 1/N\right)^N", (1 - 1 / num(N)) ** N, (1 - 1 / N) ** N)
    return Explanation("Start", text, 0, (missed,))


def _resample(ctx: Context) -> Explanation:
    draws, N = times_drawn(ctx), ctx.data.N
    missed = int(np.sum(draws == 0))
    text = (
        f"{N:,} draws pick {count(N - missed, 'different point')}, one of them "
        f"{count(draws.max(), 'time')}. The other {missed:,} are out of this tree's bag, so they "
        "can test it."
    )
    for row in ctx.after.touched:
        text = f"You kept point {ctx.name(row)} out of the draw. {text}"
    line = quotient(r"\text{out of bag}", "N_0", "N", missed, N, ctx.after.out_of_bag)
    return Explanation(f"Resample for tree {ctx.after.grown + 1}", text, 1, (line,))


def _tree(ctx: Context) -> Explanation:
    tree, missed = ctx.model.trees[-1], times_drawn(ctx) == 0
    called = ballots(tree, ctx.data.X[missed]).argmax(axis=1)
    wrong, tested = np.sum(called != ctx.data.labels[missed]), "its sample missed no point"
    if missed.any():
        tested = f"gets {wrong:,} of the {count(missed.sum(), 'point')} outside its bag wrong"
    text = (
        f"It has {count(np.sum(tree.branches == 0), 'leaf', 'leaves')}, and {tested}. For the "
        "forest's error, each point is put to the vote of only the trees that never saw it."
    )
    line = 3 if ctx.after.status == "converged" else 2
    if (row := ctx.after.row_kept_out(ctx.data, ctx.after.grown - 1)) is not None:
        k = int(ballots(tree, ctx.data.X[[row]]).argmax())
        verdict = "rightly" if k == ctx.data.labels[row] else "wrongly"
        text = f"It {verdict} calls your point {ctx.name(row)} class {ctx.data.classes[k]}. {text}"
    return Explanation(f"Grow tree {ctx.after.grown}", text, line, (out_of_bag_line(ctx),))


def _importance(ctx: Context) -> Plot:
    shares = ctx.model.importances
    best = np.argsort(-shares, kind="stable")[:8]
    labels = tuple(show(share, 2) for share in shares[best])
    bars = Bars(np.arange(1.0, len(best) + 1), shares[best], 0.7, labels, role=Role.ACCENT)
    names = (shortened(ctx.data.column_name(j), max(48 // len(best), 6)) for j in best.tolist())
    box = bar_box(len(best), shares)
    caption = "The columns whose splits lower the impurity most, over all the trees."
    return Plot((bars,), box, "", "share of the gain", x_names=tuple(names), caption=caption)
