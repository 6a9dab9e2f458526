"""The worked solutions of a tree and of a forest."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.core.arithmetic import num, written_out
from algorithms.core.arrays import Ints
from algorithms.core.context import StepContext
from algorithms.core.data import Data
from algorithms.core.equation import Equation
from algorithms.core.exact import as_typed
from algorithms.core.explanation import Part, Passage, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import MOST_ROWS, Table, cells, table, written
from algorithms.core.wording import count
from algorithms.learners.forest import ForestModel, ForestState, RandomForest
from algorithms.learners.tree import TreeLearner, TreeState
from algorithms.learners.tree_models import IMPURITIES
from algorithms.numerics.tree import Tree
from algorithms.presenters import tree_working
from algorithms.presenters.solutions import places
from algorithms.presenters.tree_views import Context, asked, best_by_column, splitting, width_of
from algorithms.presenters.tree_words import (
    LETTERS,
    attribute,
    conditions,
    is_category,
    prediction,
    question,
)

ForestContext = StepContext[RandomForest, ForestState, ForestModel]
FEW = 12  # leaves or targets that are written out


class TreeSolution(Solution[TreeLearner[Any], TreeState, Any]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """Entropy has logarithms in it, so only its shares are exact."""
        tree, learner, data, state = ctx.model.tree, ctx.algorithm, ctx.data, ctx.after
        T = typed_data(ctx)[1][:, None]
        if data.task == "classify":
            T = as_typed(np.eye(len(data.classes))[data.labels])

        # The Gini index is the squared error of the classes written as 0/1 columns.
        def moments(rows: Any) -> tuple[Any, Any]:
            mean = T[rows].sum(axis=0) / len(rows)
            return mean, ((T[rows] - mean) ** 2).sum() / len(rows)

        own: list[tuple[Any, Any]] = []
        for node, parent in enumerate(tree.parents):
            rows = tree.rows_at(data.X, node)
            own.append(moments(rows) if len(rows) else (own[parent][0], Fraction(0)))
        values, impurities = (np.array(part) for part in zip(*own, strict=True))
        found: dict[str, Any] = {"values": values}
        if learner.criterion == "entropy":
            return found
        costs, tried = impurities * tree.sizes / data.N, []
        rows = learner.points_at(data, state, max(state.node, 0)).rows
        for column in learner.rules(data).attributes(data.p) if splitting(ctx) else ():
            for cut in learner.candidates(data, state, state.node, column)[0]:
                branch = learner.branches(data, rows, column, cut)
                parts = [rows[branch == v] for v in np.unique(branch)]
                each = [moments(part) for part in parts]
                sums = [len(part) * error for part, (_, error) in zip(parts, each, strict=True)]
                tried.append([each, sums, moments(rows)[1] - sum(sums) / len(rows)])
        errors = costs, costs * data.N, costs[tree.branches == 0].sum()
        return found | {"impurities": impurities, "costs": errors, "tried": tried}

    def equation(self, ctx: Context, room: int) -> Equation:
        data, tree = in_user_units(ctx, ctx.model.tree)
        leaves = np.flatnonzero(tree.branches == 0)
        if len(leaves) == 1:
            return Equation(f"Always {prediction(data, tree, 0)}")
        if len(leaves) > min(room / 4, 40):
            return Equation(f"What x's leaf predicts, in a tree of {len(leaves):,} leaves")
        ordered = sorted(leaves.tolist(), key=tree.path)
        rules = (f"{prediction(data, tree, n)} if {_rule(data, tree, n)}" for n in ordered)
        return Equation("; ".join(rules))

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state = ctx.after
        if state.phase == "prune":
            yield _prices(ctx)
        if not splitting(ctx):
            return
        if state.phase != "sweep":
            best = best_by_column(ctx, state.node)
            names = [asked(ctx, j, cut) for j, (cut, _) in best.items()]
            gains = np.array([gain for _, gain in best.values()])
            yield table("The best split in each column", "split", names, {"gain": gains})
        if state.phase != "sweep" or ctx.algorithm.detail != "threshold":
            yield _candidates(ctx)
        yield from tree_working.split_lines(ctx, most=FEW)

    def result(self, ctx: Context) -> Passage:
        tree = ctx.model.tree
        leaves, depth = ctx.metrics["leaves"], len(tree.path(len(tree.sizes) - 1))
        text = f"The tree has {count(leaves, 'leaf', 'leaves')} and a depth of {depth}."
        return Passage(text, (tree_working.impurity_of_leaves(ctx),))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        data, tree = in_user_units(ctx, ctx.model.tree)
        leaf = int(ctx.model.tree.leaves_of(x[None])[0])
        rows, way = ctx.model.tree.rows_at(ctx.data.X, leaf), _rule(data, tree, leaf)
        text = (
            f"{places.at(ctx, x)}, {way or 'nothing is asked'}. That node has "
            f"{count(len(rows), 'point')}, and predicts {prediction(data, tree, leaf)}."
        )
        if not len(rows):
            return Passage(f"{text} An empty branch takes its parent's answer.")
        if data.task == "regress":
            mean = written_out(data.t[rows], FEW).over(len(rows))
            return Passage(text, (work("y", r"\sum t / N", mean, tree.values[leaf, 0]),))
        k = int(tree.values[leaf].argmax())
        share = num(np.sum(data.labels[rows] == k)) / len(rows)
        return Passage(
            text, (work(f"P_{{{k + 1}}}", r"\frac{N_k}{N}", share, tree.values[leaf, k]),)
        )

    def tables(self, ctx: Context) -> Iterator[Table]:
        data, tree = ctx.data, ctx.model.tree
        nodes = np.arange(len(tree.sizes))
        columns = {
            "N": tree.sizes,
            LETTERS[ctx.algorithm.criterion]: tree.impurities,
            "predicts": [prediction(data, tree, n) for n in nodes[:MOST_ROWS]],
            "is": np.where(tree.branches > 0, "split", "a leaf"),
        }
        yield table("The nodes", "where", _rules(data, tree, nodes), columns)

    def iteration(self, ctx: Context) -> dict[str, str]:
        state = ctx.after
        if not splitting(ctx):
            return {}
        return {"split": asked(ctx, state.column, state.threshold), "gain": written(state.gain)}


def in_user_units(ctx: StepContext[Any, Any, Any], tree: Tree) -> tuple[Data, Tree]:
    if (scaling := ctx.scaling) is None:
        return ctx.data, tree
    data = replace(ctx.data, X=scaling.undo(ctx.data.X), t=scaling.undo_target(ctx.data.t))
    cuts = tree.thresholds * scaling.deviations[tree.features] + scaling.means[tree.features]
    return data, replace(tree, thresholds=cuts, values=scaling.undo_target(tree.values))


def _rule(data: Data, tree: Tree, node: int) -> str:
    """Without a bound that a later one on the same side of the same column makes needless."""
    steps = zip(tree.path(node), conditions(data, tree, node), strict=True)
    return " and ".join({(tree.features[at], way): said for (at, way), said in steps}.values())


def _rules(data: Data, tree: Tree, nodes: Ints, root: str = "the root") -> list[str]:
    """As the names of a table's rows. Only those that it can show are filled in."""
    return [_rule(data, tree, n) or root if k < MOST_ROWS else "" for k, n in enumerate(nodes)]


def _candidates(ctx: Context) -> Block:
    """Every threshold of the state's column, or every branch of a category."""
    state, learner, data = ctx.after, ctx.algorithm, ctx.data
    rows, width = learner.points_at(data, state, state.node).rows, width_of(ctx, state.column)
    t, impurity = learner.targets(data)[rows], IMPURITIES[learner.criterion]
    letter, name = LETTERS[learner.criterion], attribute(data, state.column, width)

    def described(parts: list[Any], side: str = "") -> dict[str, Any]:
        own = np.array([impurity(part) if len(part) else 0.0 for part in parts])
        if data.task == "regress":
            means = np.array([part.mean() if len(part) else 0.0 for part in parts])
            return {f"N{side}": list(map(len, parts)), f"mean{side}": means, letter + side: own}
        counts = (np.bincount(part, minlength=len(data.classes)) for part in parts)
        heading = " | ".join(data.class_names) + side
        return {heading: [" | ".join(map(str, each)) for each in counts], letter + side: own}

    if is_category(data, state.column, width):
        branch = learner.branches(data, rows, state.column, state.threshold)
        answers = question(data, state.column, state.threshold, width)[1]
        parts = [t[branch == v] for v in range(width)]
        return table(f"The branches of {name}", "branch", answers, described(parts))
    cuts, gains = learner.candidates(data, state, state.node, state.column)
    low = [data.X[rows, state.column] <= cut for cut in cuts[:MOST_ROWS]]
    columns = described([t[own] for own in low], ", yes") | described(
        [t[~own] for own in low], ", no"
    )
    names = [f"≤ {cut}" for cut in cells(cuts[:MOST_ROWS])] + [""] * len(cuts[MOST_ROWS:])
    return table(f"Every threshold of {name}", name, names, columns | {"gain": gains})


def _prices(ctx: Context) -> Block:
    """Of every node that could be pruned, before this step."""
    tree = ctx.previous.model.tree
    below, leaves = tree.subtrees()
    inner = tree.inner
    prices = ((tree.costs - below)[inner] / (leaves[inner] - 1)).clip(0)
    names = _rules(ctx.data, tree, inner)
    columns = {
        "R as a leaf": tree.costs[inner],
        "R of its leaves": below[inner],
        "L": leaves[inner],
    }
    return table("The α at which each node would be pruned", "node", names, columns | {"α": prices})


class ForestSolution(Solution[RandomForest, ForestState, ForestModel]):
    def exact(self, ctx: ForestContext, before: Fractions) -> Fractions:
        """Shares of the trees and of the points."""
        wholes = {max(ctx.after.grown, 1), *range(1, ctx.data.N + 1)}
        return {"shares": [Fraction(part, whole) for whole in wholes for part in range(whole + 1)]}

    def equation(self, ctx: ForestContext, room: int) -> Equation:
        return Equation(f"The vote of {count(ctx.after.grown, 'tree')}")

    def full_working(self, ctx: ForestContext) -> Iterator[Block]:
        state, data = ctx.after, ctx.data
        if state.phase == "resample":
            draws = np.bincount(ctx.algorithm.sample(data, state, state.grown), minlength=data.N)
            yield by_point(ctx, "The sample", {"times drawn": draws})
        elif state.phase == "tree":
            tree, votes = ctx.model.trees[-1], ctx.algorithm.votes(data, state)[:, :MOST_ROWS]
            leaves = np.flatnonzero(tree.branches == 0)
            names = _rules(data, tree, leaves, "all")
            called = places.class_names(ctx, tree.values.argmax(axis=1))
            yield table(
                "Its leaves", "where", names, {"N": tree.sizes[leaves], "class": called[leaves]}
            )
            order = " | ".join(data.class_names)
            columns = {
                "class": places.class_names(ctx, data.labels),
                "this tree": called[tree.leaves_of(data.X)],
                f"votes, {order}": [" | ".join(map(str, own)) for own in votes[0]],
                "out of bag": [" | ".join(map(str, own)) for own in votes[1]],
            }
            yield by_point(ctx, "The votes so far", columns)

    def result(self, ctx: ForestContext) -> Passage:
        best = int(ctx.model.importances.argmax())
        text = (
            "The out-of-bag error estimates the error on new points. "
            f"{ctx.data.column_name(best)} has the largest share of the gain."
        )
        return Passage(text, (tree_working.out_of_bag_line(ctx),))

    def working_of(self, ctx: ForestContext, part: Part) -> Passage:
        if (x := places.place_of(ctx, part)) is None:
            return Passage()
        votes, trees = ctx.model.votes(x[None])[0], ctx.after.grown
        if not trees:
            return Passage("There is no tree to vote yet.")
        k, tally = int(votes.argmax()), zip(votes, ctx.data.classes, strict=True)
        text = (
            f"{places.at(ctx, x)} the votes are "
            f"{', '.join(f'{n} for {c}' for n, c in tally if n)}, "
            f"so it gives class {ctx.data.classes[k]}."
        )
        formula = r"\frac{\text{votes}}{\text{trees}}"
        share = work(f"P_{{{k + 1}}}", formula, num(votes[k]) / trees, votes[k] / trees)
        return Passage(text, (share,))
