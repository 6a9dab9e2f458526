"""Decision trees: sweep each column for its best threshold, split, and at the end prune.

The whole tree follows from the points, the parameters and the splits that were set by hand. So a
state holds only those splits, and says how far the growing and the pruning have come.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints, as_numbers
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.parameters import Choice, Flag, Real, declare
from algorithms.core.state import State
from algorithms.core.wording import count
from algorithms.learners.tree_models import (
    CRITERION,
    IMPURITIES,
    MAX_DEPTH,
    MIN_LEAF,
    TreeClassifier,
    TreeModel,
    TreeRegressor,
)
from algorithms.numerics.splits import Nodes, category_columns
from algorithms.numerics.tree import Growth, Rules, Tree, branches_taken, weakest_links
from algorithms.textbook import tree as textbook
from algorithms.textbook.ties import CLOSE

ONE_BY_ONE = 24  # later splits come a depth at a time, and only so many prunings get a step each
MOST_SWEPT, MOST_THRESHOLDS = 8, 200  # columns, and thresholds in one, that get a step each
M = TypeVar("M", bound=TreeModel)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeState(State):
    given: Floats  # the splits set by hand, a row each: node, column, threshold
    made: int = 0  # how many splits the tree has, before any pruning
    pruned: int = 0  # how many weakest links have gone
    node: int = -1  # the one that this step worked on, with the split tried or made there
    column: int = -1
    threshold: float = 0.0
    gain: float = 0.0  # or, in pruning, the node's price for each leaf


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Algorithm[TreeState, M]):
    criterion: str = declare("entropy", CRITERION)
    max_depth: int = declare(100, MAX_DEPTH)
    min_leaf: int = declare(1, MIN_LEAF)
    pruning: float = declare(
        0.0,
        Real(
            "Pruning",
            symbol="α",
            least=0,
            most=1e200,
            slider=(0, 0.2),
            help="The price of each leaf. Once the tree is grown, a subtree goes unless it lowers "
            "the mean impurity by more than this for each leaf that it adds.",
        ),
    )
    detail: str = declare(
        "column",
        Choice(
            "One step is",
            options={"threshold": "A threshold", "column": "A column", "split": "A split"},
            help="How much of the search for a split each step shows. The tree is the same.",
        ),
    )
    multiway: bool = declare(
        True,
        Flag(
            "A branch for each category",
            rare=True,
            help="As in ID3: neighbouring 0/1 columns with exactly one 1 in each row are split as "
            "one category. Otherwise each is split by itself.",
        ),
    )

    def start(self, data: Data, init: Init | None = None) -> TreeState:
        state = TreeState(given=self._given(data, init))
        old = init and init.state
        if isinstance(old, TreeState):  # the same amount of growing, on the points as they are now
            wanted = np.inf if old.pruned or old.status == "converged" else old.made
            state = state.replace(made=int(min(wanted, len(self.grown(data, state, wanted).inner))))
            if old.status == "converged":
                state = state.replace(pruned=self._prunings(data, state))
        elif len(state.given):
            state = self._as_given(data, state)
        return self._settled(data, state)

    def advance(self, data: Data, state: TreeState, choice: Rows | None = None) -> TreeState:
        node = self.next_node(data, state)
        if node is None:
            return self._settled(data, self._prune(data, state))
        if choice is not None:
            split = [node, *self._above(data, state, node, choice[0])]
            given = np.vstack([state.given[state.given[:, 0] < node], split])
            state = state.then("split", choice, given=given, made=state.made + 1)
        elif state.made >= ONE_BY_ONE:
            ends = self._growth(data, state).ends
            state = state.then("depth", made=ends[bisect_right(ends, state.made)])
        elif tried := self._next_try(data, state, node):
            return self._trying(data, state.then("sweep"), node, *tried)
        else:
            state = state.then("split", made=state.made + 1)
        return self._settled(data, self._as_split(data, state, node))

    def choosable(self, data: Data, state: TreeState) -> int:
        return int(self.next_node(data, state) is not None)

    def measure(self, data: Data, state: TreeState, model: M) -> dict[str, float]:
        leaves = model.tree.branches == 0
        own = {"impurity": float(model.tree.costs[leaves].sum()), "leaves": int(leaves.sum())}
        return model.scores(data) | own

    def targets(self, data: Data) -> NDArray[Any]:
        return data.labels if self.task == "classify" else data.t

    def rules(self, data: Data, state: TreeState | None = None) -> Rules:
        found = data.cached("categories", lambda: category_columns(data.X)) if self.multiway else {}
        splits = () if state is None else state.given.tolist()
        given = {int(node): (int(column), threshold) for node, column, threshold in splits}
        return Rules(self.max_depth, self.min_leaf, found, given)

    def grown(self, data: Data, state: TreeState, splits: float | None = None) -> Tree:
        """The tree before pruning. It may be ahead of the state, and has its next split if any."""
        return self._growth(data, state).reach(state.made + 1 if splits is None else splits)

    def next_node(self, data: Data, state: TreeState) -> int | None:
        inner = self.grown(data, state).inner
        return int(inner[state.made]) if state.made < len(inner) else None

    def points_at(self, data: Data, state: TreeState, node: int) -> Nodes:
        def make() -> Nodes:
            return self._node(data, self.grown(data, state).rows_at(data.X, node))

        return data.recent(("points at", self), (state.given.tobytes(), node), make)

    def candidates(
        self, data: Data, state: TreeState, node: int, column: int
    ) -> tuple[Floats, Floats]:
        """The thresholds that a node could have in a column, and their gains."""
        points = self.points_at(data, state, node)
        known: dict[int, tuple[Floats, Floats]] = data.latest("candidates", (points,), dict)
        if column not in known:
            cuts, gains = self.rules(data).candidates(points, column)
            known[column] = cuts, np.where(gains > CLOSE * points.impurities, gains, 0.0)
        return known[column]

    def branches(self, data: Data, rows: Ints, column: int, threshold: float) -> Ints:
        width = self.rules(data).categories.get(column, 2)
        return branches_taken(data.X, rows, column, threshold, width)

    def links(self, data: Data, state: TreeState) -> list[tuple[int, float, int]]:
        """The weakest links of the whole tree, all the way down to its root."""
        whole = self.grown(data, state, np.inf)
        return data.latest("links", (whole,), lambda: list(weakest_links(whole)))

    def prices(self, data: Data, state: TreeState) -> Floats:
        """The α at which each of `links` goes."""
        whole = self.grown(data, state, np.inf)

        def make() -> Floats:
            nodes, below, leaves = np.reshape(self.links(data, state), (-1, 3)).T
            costs = whole.costs[nodes.astype(np.intp)]
            prices = textbook.price_per_leaf(costs, below, leaves)
            return np.where(prices > CLOSE * costs, prices, 0.0)

        return data.latest("prices", (whole,), make)

    def standing(self, data: Data, state: TreeState) -> Tree:
        """The tree as it is at this step."""
        whole = self.grown(data, state)
        split = np.zeros(len(whole.branches), bool)
        split[whole.inner[: state.made]] = True
        if state.pruned:
            split[[node for node, _, _ in self.links(data, state)[: state.pruned]]] = False
            parents = whole.parents[1:]
            while (orphans := split[1:] & ~split[parents]).any():
                split[1:] &= ~orphans
        return whole.keeping(split)

    def _node(self, data: Data, rows: Ints) -> Nodes:
        return Nodes(data, self.criterion, rows, np.zeros(len(rows), np.intp), 1)

    def _growth(self, data: Data, state: TreeState) -> Growth:
        def make() -> Growth:
            return Growth(self._node(data, np.arange(data.N)), self.rules(data, state))

        return data.recent(("growth", self), state.given.tobytes(), make)

    def _given(self, data: Data, init: Init | None) -> Floats:
        given = as_numbers(init.fields.get("splits", ()) if init else (), "The starting splits")
        if not given.size:
            return np.empty((0, 3))
        if given.shape[1:] != (3,) or (given[:, :2] % 1).any() or (given[:, :2] < 0).any():
            raise InputError(
                "Each starting split must be a node, a column and a threshold, with nodes and "
                "columns counted from 0. Write them as [[0, 1, 2.5]]."
            )
        if given[:, 1].max() >= data.p:
            raise InputError(
                f"A starting split is on column {given[:, 1].max():g}, and the last is "
                f"{data.p - 1}. Count the columns from 0."
            )
        attributes = np.array(self.rules(data).attributes(data.p))
        given[:, 1] = attributes[np.searchsorted(attributes, given[:, 1], "right") - 1]
        return given[np.argsort(given[:, 0], kind="stable")]

    def _as_given(self, data: Data, state: TreeState) -> TreeState:
        """Grown as far as the last split that was set by hand."""
        last = int(state.given[-1, 0])
        whole = self.grown(data, state, last + 1)
        for node, column, _ in state.given.tolist():
            if node >= len(whole.features) or whole.features[int(node)] != column:
                raise InputError(
                    f"Node {node:g} cannot be split on {data.column_name(int(column))}: it is "
                    "pure, too "
                    "small, too deep or missing, or its points agree there. Choose another split."
                )
        return self._as_split(data, state.replace(made=int(np.sum(whole.inner <= last))), last)

    def _next_try(self, data: Data, state: TreeState, node: int) -> tuple[int, float] | None:
        columns = self.rules(data).attributes(data.p)
        if self.detail == "split" or len(columns) > MOST_SWEPT:
            return None
        last = (state.column, state.threshold) if state.phase == "sweep" else (-1, 0.0)
        for column in (j for j in columns if j >= last[0]):
            cuts, gains = self.candidates(data, state, node, column)
            if len(cuts) and (self.detail == "column" or len(cuts) > MOST_THRESHOLDS):
                cuts = cuts[[first_largest(gains)]]
            for cut in cuts.tolist():
                if (column, cut) > last:
                    return column, cut
        return None

    def _above(self, data: Data, state: TreeState, node: int, n: int) -> tuple[int, float]:
        """The split just above a point: in the column being swept, or else in the best for it."""
        if n not in self.points_at(data, state, node).rows:
            raise InputError(
                f"Point {data.name(n)} is not in the node that is split next. Choose a point "
                "in the marked one."
            )
        rules, found = self.rules(data), []
        for column in [state.column] if state.phase == "sweep" else rules.attributes(data.p):
            cuts, gains = self.candidates(data, state, node, column)
            at = 0 if column in rules.categories else int(np.searchsorted(cuts, data.X[n, column]))
            at -= 0 < at == len(cuts)  # the highest point has only a threshold below it
            found += [(gains[at], column, cuts[at])] if len(cuts) else []
        _, column, threshold = found[first_largest(np.array(found)[:, 0])]
        return column, float(threshold)

    def _trying(
        self, data: Data, state: TreeState, node: int, column: int, threshold: float
    ) -> TreeState:
        points = self.points_at(data, state, node)
        branch = self.branches(data, points.rows, column, threshold)
        gain = textbook.gain(self.targets(data)[points.rows], branch, IMPURITIES[self.criterion])
        gain = gain if gain > CLOSE * points.impurities[0] else 0.0
        return state.replace(node=node, column=column, threshold=threshold, gain=gain)

    def _as_split(self, data: Data, state: TreeState, node: int) -> TreeState:
        whole = self.grown(data, state)
        split = int(whole.features[node]), float(whole.thresholds[node])
        return self._trying(data, state, node, *split)

    def _prunings(self, data: Data, state: TreeState) -> int:
        if not self.pruning:
            return 0
        return int(
            np.argmax(np.append(self.prices(data, state), np.inf) > self.pruning * (1 + CLOSE))
        )

    def _prune(self, data: Data, state: TreeState) -> TreeState:
        done = max(state.pruned + 1, self._prunings(data, state) - ONE_BY_ONE)
        node, price = self.links(data, state)[done - 1][0], self.prices(data, state)[done - 1]
        return state.then("prune", pruned=done, node=node, column=-1, gain=float(price))

    def _settled(self, data: Data, state: TreeState) -> TreeState:
        if self.next_node(data, state) is not None or state.pruned < self._prunings(data, state):
            return state
        tree = self.standing(data, state)
        mixed = int(np.count_nonzero(tree.impurities[tree.branches == 0]))
        if state.pruned:
            message = "Every subtree that is left is worth the price of its leaves."
        elif mixed:
            message = (
                f"{count(mixed, 'leaf is', 'leaves are')} still mixed, but cannot be split: by "
                "the limits on depth and leaf size, or because the points coincide."
            )
        else:
            message = "Every leaf is pure, so there is nothing left to split."
        return state.ended("converged", message)

    def _parts(self, data: Data, state: TreeState) -> dict[str, Any]:
        tree, splits = self.standing(data, state), state.given if len(state.given) else None
        arrays = {name: array for name, array in vars(tree).items() if name != "numbers"}
        return {"p": data.p, "tree": tree, "splits": splits} | arrays


def first_largest(gains: Floats) -> int:
    return int(np.argmax(gains >= gains.max() * (1 - CLOSE)))


@dataclass(frozen=True, kw_only=True)
class DecisionTree(TreeLearner[TreeClassifier]):
    id = "tree"
    title = "Decision tree"
    summary = "Asks about one column at a time, choosing the question that sorts the classes best."
    task = "classify"
    preset = "moons"

    def model(self, data: Data, state: TreeState) -> TreeClassifier:
        return TreeClassifier(classes=data.classes, **self._parts(data, state))


@dataclass(frozen=True, kw_only=True)
class RegressionTree(TreeLearner[TreeRegressor]):
    id = "tree-regression"
    title = "Regression tree"
    summary = "Cuts the inputs into boxes, one column at a time, and predicts each box's mean."
    task = "regress"
    preset = "sine"

    criterion: str = declare(
        "squared",
        Choice(
            "Impurity",
            options={"squared": "Squared error"},
            help="A node's mean squared error about its own mean.",
        ),
    )

    def model(self, data: Data, state: TreeState) -> TreeRegressor:
        return TreeRegressor(**self._parts(data, state))
