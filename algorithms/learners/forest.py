"""A random forest: resample, grow a tree, and let it vote."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints, random_stream
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Classifier, classification_scores
from algorithms.core.parameters import SEED, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import count
from algorithms.learners.neighbours import as_output
from algorithms.learners.tree_models import CRITERION, MAX_DEPTH, MIN_LEAF
from algorithms.numerics.splits import Nodes
from algorithms.numerics.tree import Growth, Rules, Tree
from algorithms.textbook import forest

MOST_ROWS = 5_000_000  # in all the trees' samples together


def ballots(tree: Tree, X: Floats) -> Ints:
    return forest.ballots(tree.values.argmax(axis=1)[tree.leaves_of(X)], tree.values.shape[1])


def shares_of(votes: Ints) -> Floats:
    """With no votes yet, the classes are level."""
    votes = votes + ~votes.any(axis=-1, keepdims=True)
    return np.asarray(votes / votes.sum(axis=-1, keepdims=True))


class Tally:
    """The votes of the first so many trees, reached from the last total that was asked for."""

    def __init__(self, shape: tuple[int, ...], cast: Callable[[int], Ints]) -> None:
        self._cast, self._votes, self._trees = cast, np.zeros(shape, np.intp), 0

    def of(self, trees: int) -> Ints:
        if trees < self._trees / 2:
            self._votes, self._trees = np.zeros_like(self._votes), 0
        for m in range(min(trees, self._trees), max(trees, self._trees)):
            self._votes = self._votes + np.sign(trees - self._trees) * self._cast(m)
        self._trees = trees
        return self._votes


@dataclass(frozen=True, eq=False, kw_only=True)
class ForestModel(Classifier):
    many_parts = True

    importances: Floats  # p: each column's share of all the gain
    trees: tuple[Tree, ...] = field(repr=False, metadata=INTERNAL)

    def votes(self, X: Floats) -> Ints:
        none = np.zeros((len(X), len(self.classes)), np.intp)
        return sum((ballots(tree, X) for tree in self.trees), none)

    def output(self, X: Floats) -> Floats:
        return as_output(shares_of(self.votes(X)))

    def probabilities(self, X: ArrayLike) -> Floats:
        return shares_of(self.votes(self.inputs(X)))


@dataclass(frozen=True, eq=False, kw_only=True)
class ForestState(State):
    """Each tree follows from the seed, its own number and any choice, so none is kept here."""

    grown: int = 0
    out_of_bag: float = 0.0  # the share of the points that the latest sample missed
    kept_out: tuple[tuple[int, int], ...] = ()  # by hand: a tree, and the id of a point it lacks

    def row_kept_out(self, data: Data, m: int) -> int | None:
        """The row that tree m may not draw, unless that point has since been erased."""
        id = dict(self.kept_out).get(m)
        return None if id is None or id not in data.ids else int(np.argmax(data.ids == id))


@dataclass(frozen=True, kw_only=True)
class RandomForest(Algorithm[ForestState, ForestModel]):
    id = "forest"
    title = "Random forest"
    summary = "Grows many trees, each on a resample and with random columns, and lets them vote."
    task = "classify"
    preset = "moons"

    trees: int = declare(
        40,
        Whole(
            "Trees",
            least=1,
            most=2000,
            slider=(1, 200),
            log=True,
            help="How many trees vote. More make the vote steadier, and do not overfit.",
        ),
    )
    max_depth: int = declare(100, MAX_DEPTH)
    features: int = declare(
        0,
        Whole(
            "Columns for each split",
            symbol="m",
            most=100_000,
            slider=(0, 10),
            help="Each split chooses among this many columns, drawn at random. 0 means √p, "
            "rounded down. With all of them, the forest is plain bagging.",
        ),
    )
    criterion: str = declare("entropy", CRITERION)
    min_leaf: int = declare(1, MIN_LEAF)
    seed: int = declare(0, SEED)

    def start(self, data: Data, init: Init | None = None) -> ForestState:
        if self.trees * data.N > MOST_ROWS:
            raise InputError(
                f"With {data.N:,} points a forest has at most "
                f"{count(MOST_ROWS // data.N, 'tree')}. Lower Trees, or use a sample of the points."
            )
        state = ForestState()
        if self.features > data.p:
            note = f"The points have only {count(data.p, 'column')}, so each split may use any."
            state = state.replace(notes=(note,))
        old = init and init.state
        if isinstance(old, ForestState):  # as many trees as before, on the points as they are now
            grown = min(old.grown, self.trees)
            kept_out = tuple((m, id) for m, id in old.kept_out if m < grown)
            state = state.replace(grown=grown, kept_out=kept_out)
        return self._settled(state)

    def advance(self, data: Data, state: ForestState, choice: Rows | None = None) -> ForestState:
        if state.phase != "resample":
            if choice is not None:
                chosen = state.grown, int(data.ids[choice[0]])
                state = state.replace(kept_out=(*state.kept_out, chosen))
            missed = forest.out_of_bag(self.sample(data, state, state.grown))
            return state.then("resample", choice or (), out_of_bag=float(missed.mean()))
        self.tree(data, state, state.grown)
        return self._settled(state.then("tree", grown=state.grown + 1))

    def choosable(self, data: Data, state: ForestState) -> int:
        return int(state.phase != "resample")

    def model(self, data: Data, state: ForestState) -> ForestModel:
        trees = tuple(self.tree(data, state, m) for m in range(state.grown))
        gains = sum((self._gains(data, state, m) for m in range(state.grown)), np.zeros(data.p))
        importances = gains / (gains.sum() or 1)
        return ForestModel(p=data.p, classes=data.classes, importances=importances, trees=trees)

    def outputs(self, data: Data, state: ForestState, model: ForestModel) -> Floats:
        return as_output(shares_of(self.votes(data, state)[0]))

    def measure(self, data: Data, state: ForestState, model: ForestModel) -> dict[str, float]:
        wrong, judged = forest.out_of_bag_errors(self.votes(data, state)[1], data.labels)
        own = {"oob_error": wrong / judged} if judged else {}
        return classification_scores(self.outputs(data, state, model), data) | own

    def measure_held_out(
        self, held_out: Data, state: ForestState, model: ForestModel
    ) -> dict[str, float]:
        votes = np.zeros((held_out.N, len(model.classes)), np.intp)
        for m, tree in enumerate(model.trees):
            votes += held_out.latest(("ballots", m), (tree,), partial(_narrow, tree, held_out.X))
        return classification_scores(as_output(shares_of(votes)), held_out)

    def columns_tried(self, data: Data) -> int:
        return min(self.features, data.p) or isqrt(data.p)

    def sample(self, data: Data, state: ForestState, m: int) -> Ints:
        random, n = random_stream(self.seed, m), state.row_kept_out(data, m)
        if n is None:
            return forest.bootstrap(data.N, random)
        return forest.bootstrap_without(n, data.N, random)

    def tree(self, data: Data, state: ForestState, m: int) -> Tree:
        def grow() -> Tree:
            random, tried = random_stream(self.seed, m, 1), self.columns_tried(data)
            draw = partial(forest.random_columns, p=data.p, m=tried, random=random)
            root = Nodes(
                data, self.criterion, self.sample(data, state, m), np.zeros(data.N, np.intp), 1
            )
            return Growth(root, Rules(self.max_depth, self.min_leaf, draw=draw)).reach()

        return data.cached(("tree", self, m, state.row_kept_out(data, m)), grow)

    def votes(self, data: Data, state: ForestState) -> Ints:
        """At the training points, 2 × N × K: of every tree, and of those that never saw each."""

        def cast(m: int) -> Ints:
            own = ballots(self.tree(data, state, m), data.X)
            return np.array([own, own * forest.out_of_bag(self.sample(data, state, m))[:, None]])

        shape = 2, data.N, len(data.classes)
        tally = data.recent(("votes", self), state.kept_out, lambda: Tally(shape, cast))
        return tally.of(state.grown)

    def _gains(self, data: Data, state: ForestState, m: int) -> Floats:
        def make() -> Floats:
            tree = self.tree(data, state, m)
            costs, inner = tree.costs, tree.inner
            falls = costs - np.bincount(tree.parents[1:], costs[1:], len(costs))
            return np.asarray(
                np.bincount(tree.features[inner], falls[inner].clip(0), data.p), float
            )

        return data.cached(("gains", self, m, state.row_kept_out(data, m)), make)

    def _settled(self, state: ForestState) -> ForestState:
        if state.grown < self.trees:
            return state
        return state.ended("converged", f"The forest has its {count(self.trees, 'tree')}.")


def _narrow(tree: Tree, X: Floats) -> Ints:
    """Ballots that are small enough to keep for every tree."""
    return ballots(tree, X).astype(np.int8)
