"""Decision and regression trees in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation
from algorithms.core.marks import Dots, Handle, Mark, Path, Role
from algorithms.core.presenter import Code, Drag, InsideViews, Presenter, Quiz
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show
from algorithms.learners.tree import TreeLearner, TreeState
from algorithms.learners.tree_models import IMPURITIES, TreeModel
from algorithms.presenters import tree_marks, tree_views, tree_words
from algorithms.presenters.solutions.trees import TreeSolution
from algorithms.presenters.tree_views import Context, asked, best_by_column, splitting, width_of
from algorithms.presenters.tree_words import NAMES, prediction, where
from algorithms.presenters.tree_working import (
    MOST_BRANCHES,
    impurity_of_leaves,
    price_line,
    split_lines,
)
from algorithms.textbook import tree as textbook

Learner = TreeLearner[Any]
MOST_HANDLES, MOST_RINGS = 15, 300


class TreePresenter(Presenter[Learner, TreeState, Any]):
    any_columns = True
    solution = TreeSolution()

    def pseudocode(self, algorithm: Learner) -> tuple[str, ...]:
        return (
            "start with all the points in one leaf",
            "in a mixed leaf, sweep each column",
            "split where the gain is greatest",
            "repeat from 2 until no leaf can split",
            "prune the weakest link, if below α",
        )

    def curves(self, algorithm: Learner) -> tuple[Curve, ...]:
        return (
            Curve("impurity", f"{NAMES[algorithm.criterion]} of the leaves"),
            Curve("errors", "errors") if algorithm.task == "classify" else Curve("rmse", "RMSE"),
            Curve("leaves", "leaves"),
        )

    def explain(self, ctx: Context) -> Explanation:
        if ctx.after.phase == "prune":
            return _prune(ctx)
        if ctx.after.phase == "sweep":
            return _sweep(ctx)
        return _split(ctx) if splitting(ctx) else _start(ctx)

    def code(self, ctx: Context) -> Code:
        if ctx.after.phase == "start":
            return (textbook,)
        if ctx.after.phase == "prune":
            return (textbook.price_per_leaf,)
        return textbook.gain, IMPURITIES[ctx.algorithm.criterion]

    def marks(self, ctx: Context) -> Iterator[Mark]:
        view, state, tree = ctx.view, ctx.after, ctx.model.tree
        outlines, cuts = tree_marks.cells(view, tree)
        curve = ctx.data.task == "regress" and drawing.shows_curve(view)
        if curve:
            yield from drawing.regression(ctx)
        elif ctx.data.task == "regress":
            yield from (m for m in drawing.regression(ctx) if m.legend != "equal y(x)")
        else:
            yield from tree_marks.shading(view, view.grid(ctx.model))
        if cuts:
            faint: dict[str, Any] = {"role": Role.GUIDE, "dash": "dash-dot", "width": 1}
            style = faint | {"opacity": 0.5} if curve else {"width": 1.5}
            yield tree_marks.cut_lines(list(cuts.values()), legend="split", **style)
        if state.status == "running" or ctx.before is None:
            yield from _at_work(ctx, outlines)
        if state.touched:
            yield drawing.chosen_points(ctx)
        for node in list(cuts)[:MOST_HANDLES]:
            key = f"split {tree.numbers[node]} on {tree.features[node]}"
            yield Handle(cuts[node].mean(axis=0), "Drag to move this split", key=key)

    def insides(self, ctx: Context) -> InsideViews:
        state, node, tree = ctx.after, _node_in_hand(ctx), ctx.model.tree
        lit = np.flatnonzero(tree.numbers == node).tolist() if state.status == "running" else []
        if ctx.selected is not None:
            lit = tree.leaves_of(ctx.data.X[[ctx.selected]]).tolist()
        views: InsideViews = {
            "Tree": lambda: tree_marks.diagram(ctx.data, tree, next(iter(lit), None))
        }
        if splitting(ctx) and width_of(ctx, state.column) == 2:
            views["Gain by threshold"] = lambda: tree_views.gain_by_threshold(ctx)
        if node >= 0 and state.phase != "prune":
            views["Gain by column"] = lambda: tree_views.gain_by_column(ctx, node)
        if state.made and ctx.algorithm.next_node(ctx.data, state) is None:
            views["Pruning"] = lambda: tree_views.pruning_path(ctx)
        return views | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        tree = ctx.model.tree
        asked = np.bincount(tree.features[tree.inner], tree.sizes[tree.inner], ctx.data.p)
        yield Pictures(
            "How often each pixel is asked about", asked[None].astype(float), signed=True
        )

    def columns(self, ctx: Context) -> Iterator[Column]:
        tree = ctx.model.tree
        leaf = np.cumsum(tree.branches == 0)[tree.leaves_of(ctx.data.X)]
        yield Column("leaf", "The leaf it ends in, counting depth by depth", ctx.data.ids, leaf)
        yield from super().columns(ctx)

    def summary(self, ctx: Context) -> str:
        return count(ctx.metrics["leaves"], "leaf", "leaves")

    def describe(self, ctx: Context, row: int) -> str:
        tree = ctx.model.tree
        leaf = int(tree.leaves_of(ctx.data.X[[row]])[0])
        said = " and ".join(tree_words.conditions(ctx.data, tree, leaf)) or "nothing is asked yet"
        return (
            f"For point {ctx.name(row)}, {said}. Its leaf has {count(tree.sizes[leaf], 'point')} "
            f"and predicts {prediction(ctx.data, tree, leaf)}."
        )

    def drag(self, drag: Drag[Learner, TreeModel]) -> dict[str, Any]:
        node, column = map(int, drag.key.split()[1::2])
        slope, offset = tree_marks.column_on_canvas(drag.view, column)
        splits = drag.model.splits
        earlier = [] if splits is None else splits[splits[:, 0] < node].tolist()
        return {"splits": [*earlier, [node, column, float(drag.to @ slope + offset)]]}

    def judge(self, chosen: Context, own: Context) -> str:
        best = max(gain for _, gain in best_by_column(chosen, chosen.after.node).values())
        if chosen.after.gain >= best * (1 - 1e-9):
            return f"No split gains more than yours: {show(best)}."
        return f"Your split gains {show(chosen.after.gain)}. The best would gain {show(best)}."

    def quiz(self, ctx: Context) -> Quiz:
        return Quiz(spoilers=("gain",))


def _node_in_hand(ctx: Context) -> int:
    """The one that this step worked on, or else the one that is split next; −1 for none."""
    coming = ctx.algorithm.next_node(ctx.data, ctx.after)
    return ctx.after.node if ctx.after.node >= 0 or coming is None else coming


def _at_work(ctx: Context, outlines: Mapping[int, Floats]) -> Iterator[Mark]:
    state, view, node = ctx.after, ctx.view, _node_in_hand(ctx)
    found = np.flatnonzero(ctx.model.tree.numbers == node)
    cell = outlines.get(int(found[0])) if len(found) else None
    if node > 0 and ctx.data.p > 2:
        rows = ctx.algorithm.points_at(ctx.data, state, node).rows
        some, legend = drawing.thinned("in this node", len(rows), MOST_RINGS)
        places = drawing.places(ctx)[rows[some]]
        yield Dots(places, "ring", 15, role=Role.ACTIVE, width=1, legend=legend)
    elif node > 0 and cell is not None:
        outline = np.vstack([cell, cell[:1]])
        yield Path(outline, role=Role.ACTIVE, width=3, dash="dotted", legend="this node")
    if not splitting(ctx):
        return
    if cell is not None and width_of(ctx, state.column) == 2:
        cut = tree_marks.divided(view, cell, state.column, state.threshold)[2]
        trying = state.phase == "sweep"
        yield tree_marks.cut_lines(
            [cut] if len(cut) == 2 else [],
            role=Role.ACTIVE,
            width=2 if trying else 3.5,
            dash="dashed",
            legend=("threshold" if trying else "new split") * (len(cut) == 2),
            key=f"threshold {state.node} {state.column}",
        )
        if trying and len(cut) == 2:
            hint = "Drag to split here yourself"
            yield Handle(cut.mean(axis=0), hint, key=f"split {state.node} on {state.column}")
    yield from tree_views.curve_on_canvas(ctx)


def _start(ctx: Context) -> Explanation:
    criterion, tree = ctx.algorithm.criterion, ctx.model.tree
    if ctx.after.made:
        text = (
            "The tree has been grown again as far as it had come, and has "
            f"{count(ctx.metrics['leaves'], 'leaf', 'leaves')}."
        )
        return Explanation("Carry on", text, 3, (impurity_of_leaves(ctx),))
    text = (
        f"One leaf holds {count(ctx.data.N, 'point')}, and predicts {prediction(ctx.data, tree, 0)}"
        f". Its {NAMES[criterion]} is "
        f"{show(tree.impurities[0])}{' bits' * (criterion == 'entropy')}."
    )
    line = tree_words.impurity_line(criterion, ctx.algorithm.targets(ctx.data))
    return Explanation("Start", text, 0, (line,))


def _branches(ctx: Context) -> str:
    """Which branch is which in the working."""
    state = ctx.after
    answers = tree_words.question(
        ctx.data, state.column, state.threshold, width_of(ctx, state.column)
    )[1]
    named = [f"{v} is “{answer}”" for v, answer in enumerate(answers[:MOST_BRANCHES], 1)]
    return f"Branch {', '.join(named)}{', and so on' * (len(answers) > MOST_BRANCHES)}."


def _sweep(ctx: Context) -> Explanation:
    state, whole = ctx.after, ctx.algorithm.grown(ctx.data, ctx.after)
    cuts, _, passed = tree_views.gain_curve(ctx)
    name = tree_words.attribute(ctx.data, state.column, width_of(ctx, state.column))
    question, points = asked(ctx, state.column, state.threshold), where(ctx.data, whole, state.node)
    if len(cuts) == 1:
        text = f"For {points}, a split on {question} would gain {show(state.gain)}."
    else:
        gradual = ctx.algorithm.detail == "threshold" and cuts[passed - 1] == state.threshold
        which = (
            f"threshold {passed} of {len(cuts)}" if gradual else "the best threshold in this column"
        )
        text = f"For {points}, {which} is {question}. It would gain {show(state.gain)}."
    return Explanation(f"Try {name}", f"{text} {_branches(ctx)}", 1, split_lines(ctx))


def _split(ctx: Context) -> Explanation:
    state, whole = ctx.after, ctx.algorithm.grown(ctx.data, ctx.after)
    question, points = asked(ctx, state.column, state.threshold), where(ctx.data, whole, state.node)
    line = 3 if state.status == "converged" else 2
    if state.phase == "depth":
        made = count(state.made - ctx.previous.state.made, "more leaf", "more leaves")
        text = (
            f"This step finishes a whole depth, splitting {made}. The first, with {points}, is "
            f"split on {question}."
        )
        return Explanation("Split a whole depth", text, line, split_lines(ctx))
    gains = {j: gain for j, (_, gain) in best_by_column(ctx, state.node).items()}
    best, text = max(gains.values()), f"For {points}, {question} gains {show(state.gain)}"
    rivals = [j for j, gain in gains.items() if j != state.column and gain >= best * (1 - 1e-9)]
    if state.gain < best * (1 - 1e-9):
        text += f". It was set by hand, and the best split would gain {show(best)}."
    elif not best:
        text += ". No split gains anything yet, but this one may let later ones."
    elif rivals:
        rival = tree_words.attribute(ctx.data, rivals[0], width_of(ctx, rivals[0]))
        later = ", but comes later" * bool(rivals[0] > state.column)
        text += f", the most. {rival} ties with it{later}."
    else:
        text += ", the most of any split."
    return Explanation(f"Split on {question}", f"{text} {_branches(ctx)}", line, split_lines(ctx))


def _prune(ctx: Context) -> Explanation:
    state, whole = ctx.after, ctx.algorithm.grown(ctx.data, ctx.after)
    leaves = ctx.algorithm.links(ctx.data, state)[state.pruned - 1][2]
    others = state.pruned - ctx.previous.state.pruned - 1
    text = (
        f"{count(others, 'weaker link')} went first. "
        * bool(others)
        + f"The L = {leaves} leaves for {where(ctx.data, whole, state.node)} lower the impurity R "
        f"by only {show(state.gain)} for each extra leaf. That is not above α = "
        f"{show(ctx.algorithm.pruning)}, so they become one."
    )
    return Explanation(
        "Prune the weakest link", text, 4, (price_line(ctx), impurity_of_leaves(ctx))
    )
