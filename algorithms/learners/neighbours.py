"""Nearest neighbours: one query answered in full, and then each point left out in turn."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import (
    INTERNAL,
    Classifier,
    Model,
    Regressor,
    classification_scores,
    regression_scores,
    winners,
)
from algorithms.core.parameters import Choice, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import count, show, show_apart
from algorithms.numerics.neighbours import Search, check_size, search, without_self
from algorithms.textbook import neighbours

EVERY_POINT, FIRST_POINTS = 200, 20  # of more points than the one, only so many get a step each
MOST_NEIGHBOURS = 20_000_000  # N × k
DISTANCE = Choice(
    "Distance",
    options={"euclidean": "Euclidean", "manhattan": "Manhattan"},
    help="In a straight line, or as the sum of the differences in each column.",
)


def as_output(shares: Floats) -> Floats:
    """With two classes, y is the second's share less the first's."""
    return shares[..., 1] - shares[..., 0] if shares.shape[-1] == 2 else shares


def uneven_columns(data: Data) -> tuple[str, ...]:
    """A note for a learner that goes by distances, if one column all but decides them."""
    spreads = np.std(data.X - data.X[0], axis=0)
    first, second = [*np.sort(spreads)[::-1].tolist(), 0.0][:2]
    if not 0 < 20 * second < first:
        return ()
    return (
        f"{data.column_name(int(spreads.argmax()))} varies {show(first / second, 2)} times as much "
        "as any "
        "other column, so it all but decides the distances. Standardise to give each a say.",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourModel(Model):
    k: int
    query: Floats  # p: the place whose neighbours are on show
    weighting: str = field(repr=False, metadata=INTERNAL)
    points: Search = field(repr=False, metadata=INTERNAL)
    targets: NDArray[Any] = field(repr=False, metadata=INTERNAL)  # or classes, from 0

    @abstractmethod
    def combined(self, rows: Ints, d: Floats) -> Floats:
        """y, from the neighbours and their distances."""

    def output(self, X: Floats) -> Floats:
        return self.combined(*self.points.nearest(X, self.k))


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourClassifier(NeighbourModel, Classifier):
    def shares(self, rows: Ints, d: Floats) -> Floats:
        w = neighbours.weights(d, self.weighting)
        return neighbours.vote(self.targets[rows], w, len(self.classes))

    def combined(self, rows: Ints, d: Floats) -> Floats:
        return as_output(self.shares(rows, d))

    def probabilities(self, X: ArrayLike) -> Floats:
        return self.shares(*self.points.nearest(self.inputs(X), self.k))


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourRegressor(NeighbourModel, Regressor):
    def combined(self, rows: Ints, d: Floats) -> Floats:
        return neighbours.mean(self.targets[rows], neighbours.weights(d, self.weighting))


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourState(State):
    query: Floats
    rows: Ints  # the neighbours found so far: of the query, or of the point just left out
    distances: Floats  # theirs
    answer: Floats | None = None  # their vote's shares, or their mean, once it has been taken
    left_out: Ints  # the points tested so far
    misses: Floats  # for each: 1 if it was called wrongly, or else t − y


M = TypeVar("M", bound=NeighbourModel)


@dataclass(frozen=True, kw_only=True)
class Neighbours(Algorithm[NeighbourState, M]):
    starts_from = ("query",)

    k: int = declare(
        3,
        Whole(
            "Neighbours",
            symbol="k",
            least=1,
            most=100_000,
            slider=(1, 25),
            help="How many of the nearest points have a say. Few follow the noise, and many blur "
            "the pattern.",
        ),
    )
    distance: str = declare("euclidean", DISTANCE)
    weighting: str = declare(
        "uniform",
        Choice(
            "Weighting",
            options={"uniform": "Equal", "distance": "By 1 / distance"},
            help="Whether the neighbours count alike, or the nearer ones count for more.",
        ),
    )

    def start(self, data: Data, init: Init | None = None) -> NeighbourState:
        self._check(data)
        query = _middle(data.X) if init is None else init.array("query", (data.p,))
        none, nothing = np.empty(0, np.intp), np.empty(0)
        state = NeighbourState(
            query=query,
            rows=none,
            distances=nothing,
            left_out=none,
            misses=nothing,
            notes=uneven_columns(data),
        )
        old = init and init.state
        if isinstance(old, NeighbourState) and old.status == "converged":
            return self._scored(data, state)
        answered = isinstance(old, NeighbourState) and old.answer is not None
        if answered or (init is not None and init.fields.get("answered")):
            return self.answered(data, state)
        return state

    def advance(
        self, data: Data, state: NeighbourState, choice: Rows | None = None
    ) -> NeighbourState:
        if state.answer is None and len(state.rows) < self.k:
            return self._next_neighbour(data, state, choice)
        if state.answer is None:
            return self.answered(data, state.then("vote"))
        if self._tests_left(data, state):
            return self._leave_out(data, state, choice)
        return self._scored(data, state.then("score"))

    def choosable(self, data: Data, state: NeighbourState) -> int:
        if state.answer is None:
            return int(len(state.rows) < self.k)
        return int(self._tests_left(data, state))

    def outputs(self, data: Data, state: NeighbourState, model: M) -> Floats:
        def make() -> Floats:
            rows, d = self._of_every_point(data)
            return model.combined(rows[:, : self.k], d[:, : self.k])

        return data.cached(("outputs", self), make)

    def measure(self, data: Data, state: NeighbourState, model: M) -> dict[str, float]:
        """The leave-one-out scores are of the points tested so far, and start at 0."""
        y, misses = self.outputs(data, state, model), state.misses
        if self.task == "classify":
            return classification_scores(y, data) | {"loo_errors": int(misses.sum())}
        rmse = neighbours.root_mean_square(misses) if len(misses) else 0.0
        return regression_scores(y, data) | {"loo_rmse": rmse}

    def measure_held_out(self, held_out: Data, state: NeighbourState, model: M) -> dict[str, float]:
        return held_out.latest(("scores", self), (model.points,), lambda: model.scores(held_out))

    def misses(self, data: Data, rows: Any, y: Floats) -> Floats:
        """For these rows of `data`: 1 where y is the wrong class, or else t − y."""
        if self.task == "regress":
            return np.asarray(data.t[rows] - y)
        return np.asarray(winners(y) != data.labels[rows], dtype=float)

    def _check(self, data: Data) -> None:
        if self.k > data.N:
            raise InputError(
                f"k is {self.k:,}, but there {'is' if data.N == 1 else 'are'} only "
                f"{count(data.N, 'training point')}. Lower k to {data.N:,}, or add more points."
            )
        if self.k * data.N > MOST_NEIGHBOURS:
            raise InputError(
                f"With {data.N:,} points k may be at most {MOST_NEIGHBOURS // data.N:,}. Lower k, "
                "or use a sample of the points."
            )
        check_size(data, "a search for neighbours")

    def _tests_left(self, data: Data, state: NeighbourState) -> bool:
        wanted = data.N if data.N <= EVERY_POINT else FIRST_POINTS
        return data.N > 1 and len(state.left_out) < wanted

    def _of_query(self, data: Data, query: Floats) -> tuple[Ints, Floats]:
        def find() -> tuple[Ints, Floats]:
            d = neighbours.distances(data.X, query, self.distance)
            return neighbours.nearest(d, self.k), d

        return data.latest(("query", self), (query,), find)

    def _of_every_point(self, data: Data) -> tuple[Ints, Floats]:
        """One more than k, since each point finds itself."""
        points, k = search(data, self.distance), min(self.k + 1, data.N)
        return data.cached(("neighbours", self.distance, k), lambda: points.nearest(data.X, k))

    def _next_neighbour(
        self, data: Data, state: NeighbourState, choice: Rows | None
    ) -> NeighbourState:
        rows, d = self._of_query(data, state.query)
        rows = rows[: len(state.rows) + 1]
        if choice is not None and (n := choice[0]) != rows[-1]:
            yours, least = show_apart(d[n], d[rows[-1]])
            why = f"is {yours} from the query, and another is only {least} from it"
            if n in state.rows:
                why = "is a neighbour already"
            elif yours == least:
                why = "ties with a lower-numbered one, which goes first"
            raise InputError(f"Point {data.name(n)} {why}. Choose the nearest that is left.")
        return state.then("neighbour", (int(rows[-1]),), rows=rows, distances=d[rows])

    def _with(self, data: Data, state: NeighbourState, rows: Ints, d: Floats) -> NeighbourState:
        model = self.model(data, state)
        combine = model.shares if isinstance(model, NeighbourClassifier) else model.combined
        return state.replace(rows=rows, distances=d[rows], answer=np.ravel(combine(rows, d[rows])))

    def answered(self, data: Data, state: NeighbourState) -> NeighbourState:
        return self._with(data, state, *self._of_query(data, state.query))

    def _leave_out(self, data: Data, state: NeighbourState, choice: Rows | None) -> NeighbourState:
        tested = state.left_out.tolist()
        n = min(set(range(len(tested) + 1)) - set(tested)) if choice is None else choice[0]
        if n in tested:
            raise InputError(f"Point {data.name(n)} has been left out already. Choose another.")
        d = neighbours.distances(data.X, data.X[n], self.distance)
        rows = neighbours.nearest_others(d, self.k, n)
        miss = self.misses(data, [n], self.model(data, state).combined(rows[None], d[None, rows]))
        return self._with(data, state, rows, d).then(
            "leave-out",
            (n,),
            left_out=np.append(state.left_out, n),
            misses=np.append(state.misses, miss),
        )

    def _scored(self, data: Data, state: NeighbourState) -> NeighbourState:
        state, every = self.answered(data, state), np.arange(data.N)
        if data.N == 1:
            return state.ended("converged", "With one point, none can be left out.")
        y = self.model(data, state).combined(*without_self(*self._of_every_point(data), every))
        state = state.replace(left_out=every, misses=self.misses(data, every, y))
        return state.ended("converged", "Every point has been left out and predicted by the rest.")

    def _parts(self, data: Data, state: NeighbourState) -> dict[str, Any]:
        own = {"p": data.p, "k": self.k, "query": state.query, "weighting": self.weighting}
        return own | {"points": search(data, self.distance)}


def _middle(X: Floats) -> Floats:
    """A round place near the mean, so that its distances can be checked on paper."""
    places = 1 - np.floor(np.log10(np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1e-15)))
    return np.array([round(m, int(n)) + 0.0 for m, n in zip(X.mean(axis=0), places, strict=True)])


@dataclass(frozen=True, kw_only=True)
class KNN(Neighbours[NeighbourClassifier]):
    id = "knn"
    title = "Nearest neighbours"
    summary = "Gives a place the class that most of its k nearest points have."
    task = "classify"
    preset = "moons"

    def model(self, data: Data, state: NeighbourState) -> NeighbourClassifier:
        parts = self._parts(data, state)
        return NeighbourClassifier(classes=data.classes, targets=data.labels, **parts)


@dataclass(frozen=True, kw_only=True)
class KNNRegression(Neighbours[NeighbourRegressor]):
    id = "knn-regression"
    title = "Nearest-neighbour regression"
    summary = "Predicts the mean target of the k nearest points."
    task = "regress"
    preset = "sine"

    def model(self, data: Data, state: NeighbourState) -> NeighbourRegressor:
        return NeighbourRegressor(targets=data.t, **self._parts(data, state))
