"""The working of a tree's steps, and of a forest's error."""

import numpy as np

from algorithms.core.arithmetic import long_total, named, num
from algorithms.core.explanation import Working, quotient, work
from algorithms.core.presenter import StepContext
from algorithms.learners.forest import (
    ForestModel,
    ForestState,
    RandomForest,
)
from algorithms.presenters import tree_words
from algorithms.presenters.tree_views import Context
from algorithms.presenters.tree_words import LETTERS
from algorithms.textbook import forest

MOST_BRANCHES = 3  # whose impurities are written out


def split_lines(ctx: Context, most: int = MOST_BRANCHES) -> tuple[Working, ...]:
    """The node's impurity, its branches', and the gain."""
    state, learner = ctx.after, ctx.algorithm
    rows = learner.points_at(ctx.data, state, state.node).rows
    t = learner.targets(ctx.data)[rows]
    branch = learner.branches(ctx.data, rows, state.column, state.threshold)
    ways, criterion = np.unique(branch).tolist()[:most], learner.criterion
    return (
        tree_words.impurity_line(criterion, t),
        *(tree_words.impurity_line(criterion, t[branch == v], v + 1) for v in ways),
        tree_words.gain_line(criterion, t, branch, state.gain),
    )


def impurity_of_leaves(ctx: Context) -> Working:
    tree, letter = ctx.model.tree, LETTERS[ctx.algorithm.criterion]
    mixed = np.flatnonzero((tree.branches == 0) & (tree.impurities > 0))
    parts = long_total(
        tree.costs[mixed],
        lambda k: num(tree.sizes[mixed[k]]) / ctx.data.N * tree.impurities[mixed[k]],
    )
    formula = rf"\sum_{{\text{{leaves}}}} \frac{{N_v}}{{N}} {letter}_v"
    return work("R", formula, parts if len(mixed) else None, ctx.metrics["impurity"])


def price_line(ctx: Context) -> Working:
    state, whole = ctx.after, ctx.algorithm.grown(ctx.data, ctx.after)
    node, below, leaves = ctx.algorithm.links(ctx.data, state)[state.pruned - 1]
    numbers = (named("R_1", whole.costs[node]) - named("R_L", below)) / (named("L", leaves) - 1)
    return work(r"\alpha_{\text{node}}", r"\frac{R_1 - R_L}{L - 1}", numbers, state.gain)


def out_of_bag_line(ctx: StepContext[RandomForest, ForestState, ForestModel]) -> Working:
    unseen = ctx.algorithm.votes(ctx.data, ctx.after)[1]
    wrong, judged = forest.out_of_bag_errors(unseen, ctx.data.labels)
    top, below = r"N_{\text{wrong}}", r"N_{\text{tested}}"
    name, error = r"\text{out-of-bag error}", ctx.metrics.get("oob_error")
    if error is None:  # no point has been missed yet
        wrong, judged, below = int(ctx.metrics["errors"]), ctx.data.N, "N"
        name, error = r"\text{training error}", wrong / judged
    return quotient(name, top, below, wrong, judged, error)
