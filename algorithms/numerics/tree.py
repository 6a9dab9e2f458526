"""A tree as arrays, grown a whole depth at a time, and the order in which pruning takes it down."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from algorithms.numerics.splits import NONE, Nodes, midpoints
from algorithms.textbook import tree as textbook
from algorithms.textbook.ties import CLOSE, first_smallest

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree(Frozen):
    """Its nodes come depth by depth, from left to right. Each array has a row for each."""

    features: Ints  # the column that it tests, or the first of a category's; LEAF for none
    thresholds: Floats  # the first branch takes the points at or below it
    branches: Ints  # 0 for a leaf, 2 for a threshold, and more for a category
    sizes: Ints  # of its training points
    values: Floats  # the share of each class; or, in one column, the mean target
    impurities: Floats
    numbers: Ints  # its place in the tree as it was before pruning

    @property
    def children(self) -> Ints:
        """Each node's first; the others follow it."""
        return 1 + np.cumsum(self.branches) - self.branches

    @property
    def parents(self) -> Ints:
        return np.append(LEAF, np.repeat(np.arange(len(self.branches)), self.branches))

    @property
    def inner(self) -> Ints:
        return np.flatnonzero(self.branches)

    @property
    def costs(self) -> Floats:
        """What each node would add to the tree's impurity R, as a leaf."""
        return self.impurities * self.sizes / self.sizes[0]

    def subtrees(self) -> tuple[Floats, Ints]:
        """For each node, the cost of the leaves beneath it, and how many they are."""
        ends, parents = self.branches == 0, self.parents.tolist()
        costs, leaves = self.costs * ends, ends.astype(np.intp)
        for node in range(len(parents) - 1, 0, -1):
            costs[parents[node]] += costs[node]
            leaves[parents[node]] += leaves[node]
        return costs, leaves

    def leaves_of(self, X: Floats) -> Ints:
        """Where each point ends. With a value of a category that has no branch, it stops there."""
        ends, children = np.zeros(len(X), np.intp), self.children
        rows = np.arange(len(X) if self.branches[0] else 0)
        while len(rows):
            at = ends[rows]
            way = branches_taken(X, rows, self.features[at], self.thresholds[at], self.branches[at])
            ends[rows] = np.where(way < 0, at, children[at] + way)
            rows = rows[(way >= 0) & (self.branches[ends[rows]] > 0)]
        return ends

    def path(self, node: int) -> list[tuple[int, int]]:
        """Each node on the way from the root to this one, and the branch taken there."""
        parents, children, steps = self.parents, self.children, []
        while node:
            steps.append((int(parents[node]), int(node - children[parents[node]])))
            node = steps[-1][0]
        return steps[::-1]

    def rows_at(self, X: Floats, node: int) -> Ints:
        rows = np.arange(len(X))
        for at, way in self.path(node):
            test = self.features[at], self.thresholds[at], self.branches[at]
            rows = rows[branches_taken(X, rows, *test) == way]
        return rows

    def keeping(self, split: Bools) -> "Tree":
        """With only these nodes still split. Each must have its parent among them."""
        kept = np.append(True, split[self.parents[1:]])
        return Tree(
            np.where(split, self.features, LEAF)[kept],
            np.where(split, self.thresholds, 0.0)[kept],
            (self.branches * split)[kept],
            *(part[kept] for part in (self.sizes, self.values, self.impurities, self.numbers)),
        )


def branches_taken(X: Floats, rows: Ints, feature: Any, threshold: Any, branches: Any) -> Ints:
    """For each row, under its own test or a shared one; −1 if a category has no branch for it."""
    way = (X[rows, feature] > threshold).astype(np.intp)
    if np.any(branches > 2):
        feature, branches = (np.broadcast_to(each, way.shape) for each in (feature, branches))
        for first in np.unique(feature[branches > 2]):
            here = feature == first
            values = X[rows[here], first : first + branches[here][0]]
            way[here] = np.where(values.max(axis=1) > 0, values.argmax(axis=1), -1)
    return way


@dataclass(frozen=True, eq=False)
class Rules:
    max_depth: int
    min_leaf: int
    categories: Mapping[int, int] = field(default_factory=dict)  # first column → width
    given: Mapping[int, tuple[int, float]] = field(default_factory=dict)  # node → its split
    draw: Callable[[int], Ints] | None = None  # the columns that so many nodes may each use

    def attributes(self, p: int) -> list[int]:
        """The columns, with each category's first standing for them all."""
        others = {j for first, n in self.categories.items() for j in range(first + 1, first + n)}
        return [j for j in range(p) if j not in others]

    def candidates(self, node: Nodes, column: int) -> tuple[Floats, Floats]:
        """The thresholds that one node could have in a column, and their gains."""
        if column in self.categories:
            gains = node.category_gains(column, self.categories[column], self.min_leaf)
            return np.zeros(1)[gains > NONE], gains[gains > NONE] * node.impurities
        (x,), (gains,) = node.scan(np.array([[column]]), self.min_leaf)
        at = np.flatnonzero(gains > NONE)
        return midpoints(x[at], x[at + 1]), gains[at] * node.impurities

    def best(self, nodes: Nodes) -> tuple[Ints, Floats]:
        """Each node's column, or LEAF, and its threshold."""
        numeric = [j for j in self.attributes(nodes.data.p) if j not in self.categories]
        every = np.array(numeric, np.intp)[:, None]
        drawn = every if self.draw is None else self.draw(nodes.count).T
        most, column, threshold = nodes.best(drawn, self.min_leaf)
        if self.draw is not None and (stuck := most == NONE).any():
            most[stuck], column[stuck], threshold[stuck] = nodes.only(stuck).best(
                every, self.min_leaf
            )
        for first, width in self.categories.items():
            gains = nodes.category_gains(first, width, self.min_leaf)
            better = gains > most + np.where(first < column, -CLOSE, CLOSE)
            most[better], column[better], threshold[better] = gains[better], first, 0.0
        return np.where(most > NONE, column, LEAF), threshold


class Growth:
    """A tree that is grown only as far as has been asked for."""

    def __init__(self, root: Nodes, rules: Rules) -> None:
        self._source = _levels(root, rules)
        self._levels: list[tuple[Any, ...]] = []
        self.ends: list[int] = []  # the number of splits down to each depth
        self._tree: Tree | None = None
        self._waiting = next(self._source)

    def reach(self, splits: float = np.inf) -> Tree:
        """The tree so far, with at least this many splits if it will ever have them."""
        while self._waiting[2].any() and (not self.ends or self.ends[-1] < splits):
            self.ends.append(sum(self.ends[-1:]) + int(np.count_nonzero(self._waiting[2])))
            self._levels.append(self._waiting)
            self._waiting, self._tree = next(self._source), None
        if self._tree is None:
            features, thresholds, branches, *rest = self._waiting
            last = np.full_like(features, LEAF), 0 * thresholds + 0.0, 0 * branches, *rest
            parts = [np.concatenate(part) for part in zip(*self._levels, last, strict=True)]
            self._tree = Tree(*parts, np.arange(len(parts[0])))  # type: ignore[call-arg]
        return self._tree


def _levels(nodes: Nodes, rules: Rules) -> Iterator[tuple[Any, ...]]:
    """The parts of a `Tree`, for each depth in turn. The last has no splits."""
    first, inherited = 0, nodes.values
    widths = np.array([rules.categories.get(j, 2) for j in range(nodes.data.p)])
    for depth in range(rules.max_depth + 1):
        features, thresholds = np.full(nodes.count, LEAF), np.zeros(nodes.count)
        able = (nodes.impurities > 0) & (nodes.sizes >= 2 * rules.min_leaf)
        if depth < rules.max_depth and able.any():
            features[able], thresholds[able] = rules.best(nodes.only(able))
        for number, (column, wanted) in rules.given.items():
            if 0 <= (n := number - first) < nodes.count and features[n] != LEAF:
                own = nodes.only(np.arange(nodes.count) == n)
                if len(cuts := rules.candidates(own, column)[0]):
                    features[n], thresholds[n] = column, _allowed(own, column, wanted, cuts)
        branches = np.where(features == LEAF, 0, widths[features])
        values = np.where(nodes.sizes[:, None] > 0, nodes.values, inherited)
        yield features, thresholds, branches, nodes.sizes, values, nodes.impurities
        going = branches[nodes.node] > 0
        rows, at = nodes.rows[going], nodes.node[going]
        way = branches_taken(nodes.data.X, rows, features[at], thresholds[at], branches[at])
        below = (np.cumsum(branches) - branches)[at] + way
        first, inherited = first + nodes.count, np.repeat(values, branches, axis=0)
        nodes = Nodes(nodes.data, nodes.criterion, rows, below, int(branches.sum()))


def _allowed(node: Nodes, column: int, threshold: float, cuts: Floats) -> float:
    """A threshold that would leave a branch too small gives way to the nearest that does not."""
    x = node.data.X[node.rows, column]
    allowed = float(np.clip(threshold, cuts[0], cuts[-1]))
    return threshold if np.array_equal(x > threshold, x > allowed) else allowed


def weakest_links(tree: Tree) -> Iterator[tuple[int, float, int]]:
    """Each node that pruning makes a leaf, in turn, with its subtree's cost and leaves by then."""
    parents, children, own = tree.parents.tolist(), tree.children.tolist(), tree.costs
    costs, leaves = tree.subtrees()
    prices, inner = np.full(len(parents), np.inf), tree.inner
    prices[inner] = textbook.price_per_leaf(own[inner], costs[inner], leaves[inner])
    while leaves[0] > 1:
        node = first_smallest(prices)
        yield node, float(costs[node]), int(leaves[node])
        below = [node]
        for each in below:
            if prices[each] < np.inf:
                below += range(children[each], children[each] + tree.branches[each])
        prices[below] = np.inf
        above = [node]
        while above[-1]:
            above.append(parents[above[-1]])
        costs[above] += own[node] - costs[node]
        leaves[above] -= leaves[node] - 1
        above = above[1:]
        prices[above] = textbook.price_per_leaf(own[above], costs[above], leaves[above])
