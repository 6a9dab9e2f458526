"""What training produces: an immutable function from points to predictions."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.arrays import Floats, Frozen, Ints, as_points, by_name
from algorithms.core.data import Data
from algorithms.core.plane import Plane
from algorithms.core.rounding import NEAR_ZERO, snap_to_zero
from algorithms.core.scaling import Scaling
from algorithms.core.wording import shortened, show

# Marks a field that only makes prediction faster or more exact, and is not reported.
INTERNAL = {"internal": True}
RUNNERS_UP = 3
Columns = list[tuple[str, NDArray[Any]]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Frozen, ABC):
    """What has been learnt so far: its numbers, and how it predicts from them."""

    many_parts: ClassVar[bool] = False  # so that it is slow to send to another process

    p: int = field(repr=False, metadata=INTERNAL)  # the number of input columns
    columns: tuple[Hashable, ...] = field(default=(), repr=False, metadata=INTERNAL)  # their names
    scaling: Scaling | None = field(default=None, repr=False)  # if trained in standardised units

    @abstractmethod
    def output(self, X: Floats) -> Floats:
        """y(x) in the model's own units, for points already checked: N values, or N × K."""

    @abstractmethod
    def scores(self, data: Data) -> dict[str, float]:
        """How well the model does on `data`."""

    @abstractmethod
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The user's own labels, real values, or cluster numbers from 0."""

    def decision(self, X: ArrayLike) -> Floats:
        """y(x): positive for classes[1]; N × K scores with more classes, and for clusters."""
        y = self.output(self.inputs(X))
        return y if self.scaling is None else self.scaling.undo_target(y)

    def answers(self, X: ArrayLike) -> NDArray[Any]:
        """What a report gives for each point."""
        return self.predict(X)

    def answer_columns(self, X: ArrayLike) -> Columns:
        """The same as columns of a table, with the scores behind them."""
        return [("prediction", self.predict(X)), *self._score_columns(X)]

    def answer_in_words(self, x: Floats) -> tuple[str, str]:
        """The same for one point, and the best few scores behind it."""
        return f"y(x) = {show(self.decision(x)[0])}", ""

    def _score_columns(self, X: ArrayLike, names: Sequence[Any] = ()) -> Columns:
        y = self.decision(X)
        columns: Columns = [("y(x)", y)] if y.ndim == 1 else []
        if hasattr(self, "probabilities"):
            shares = self.probabilities(X).T
            columns += [
                (f"p({name})", own) for name, own in zip(names or count(1), shares, strict=False)
            ]
        return columns

    def _best_scores(self, x: Floats, names: Sequence[Any] = ()) -> str:
        scores, kind = self.decision(x)[0], "score"
        if hasattr(self, "probabilities"):
            scores, kind = self.probabilities(x)[0], "probability"
        if not np.ndim(scores):
            return f"y(x) = {show(scores)}"
        names = names or range(1, len(scores) + 1)
        best = np.argsort(-scores, kind="stable")[:RUNNERS_UP].tolist()
        return "\n".join(f"{shortened(names[k], 12)}: {kind} {show(scores[k])}" for k in best)

    def output_on(self, data: Data) -> Floats:
        """`output` at points that are asked about at every step, for which work may be kept."""
        return self.output(data.X)

    def winners(self, y: Floats) -> Ints:
        """The class or cluster for each output. A model may have its own rule for ties."""
        return winners(y)

    def inputs(self, X: ArrayLike) -> Floats:
        """The user's points, checked and put in the model's own units."""
        points = as_points(by_name(X, self.columns), self.p)
        return points if self.scaling is None else self.scaling.apply(points)

    def for_user(self, scaling: Scaling | None, columns: tuple[Hashable, ...]) -> Self:
        """The same model, taking and giving the user's units and column names."""
        return replace(self, scaling=scaling, columns=columns)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """`output` at every (x, y) of a grid: len(ys) × len(xs), times K where there are scores."""
        values = self.output(np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]).T)
        return values.reshape(len(ys), len(xs), *values.shape[1:])

    def slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats:
        """As `grid`, on a plane through any number of columns."""
        values = self.output(plane.grid(xs, ys))
        return values.reshape(len(ys), len(xs), *values.shape[1:])

    def fields(self) -> dict[str, Any]:
        """The model's numbers by name, in the form that `init` accepts."""
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata != INTERNAL}
        return {name: _plain(value) for name, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, Scaling):
        return value.fields()
    if isinstance(value, tuple) and value and isinstance(value[0], Model):
        return tuple(replace(model, scaling=None).fields() for model in value)  # given once, above
    return value


def winners(y: Floats) -> Ints:
    """The position of the class or cluster that each output votes for."""
    return (y > 0.0).astype(np.intp) if y.ndim == 1 else np.argmax(y, axis=1)


def classification_scores(y: Floats, data: Data) -> dict[str, float]:
    errors = int(np.count_nonzero(winners(y) != data.labels))
    return {"errors": errors, "accuracy": 1 - errors / data.N}


def regression_scores(y: Floats, data: Data) -> dict[str, float]:
    return {"rmse": root_mean_square(y - data.t)}


def root_mean_square(values: Floats) -> float:
    largest = float(np.abs(values).max())  # divided out, so that no square overflows
    return largest and largest * float(np.sqrt(np.mean((values / largest) ** 2)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier(Model):
    """A model that names a class for each point."""

    classes: tuple[Any, ...]

    def decision(self, X: ArrayLike) -> Floats:
        return self.snapped_output(self.inputs(X))

    def output_on(self, data: Data) -> Floats:
        return self.snapped_output(data.X)

    def snapped_output(self, X: Floats) -> Floats:
        return self.with_ties(X, self.output(X))

    def with_ties(self, X: Floats, y: Floats) -> Floats:
        """Outputs tied wherever they are tied on paper, so that rounding never picks the class."""
        gaps = np.abs(y[:, None]) if y.ndim == 1 else y.max(axis=1, keepdims=True) - y
        rows = np.flatnonzero(((gaps > 0) & (gaps < NEAR_ZERO)).any(axis=1))
        if not len(rows):
            return y
        tied, y = snap_to_zero(gaps[rows], self.term_sizes(X[rows])[:, None]) == 0, y.copy()
        if y.ndim == 1:
            y[rows[tied[:, 0]]] = 0
        else:
            y[rows] = np.where(tied, y[rows].max(axis=1, keepdims=True), y[rows])
        return y

    def term_sizes(self, X: Floats) -> Floats:
        """For each point, the size of the terms that add up to its output; 0 if none can cancel."""
        return np.zeros(len(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        mixed = len({type(label) for label in self.classes}) > 1
        names = np.array(self.classes, dtype=object if mixed else None)
        return names[self.winners(self.decision(X))]

    def scores(self, data: Data) -> dict[str, float]:
        return classification_scores(self.output_on(data), data)

    def answer_columns(self, X: ArrayLike) -> Columns:
        return [("prediction", self.predict(X)), *self._score_columns(X, self.classes)]

    def answer_in_words(self, x: Floats) -> tuple[str, str]:
        return f"It reads {shortened(self.predict(x)[0], 20)}", self._best_scores(x, self.classes)


class Regressor(Model):
    def predict(self, X: ArrayLike) -> Floats:
        return self.decision(X)

    def scores(self, data: Data) -> dict[str, float]:
        return regression_scores(self.output(data.X), data)

    def answer_columns(self, X: ArrayLike) -> Columns:
        if (y := self.predict(X)).ndim == 1:
            return [("prediction", y)]
        return [(f"prediction {k}", own) for k, own in enumerate(y.T, 1)]


class Clusterer(Model):
    """`output` gives a score for each cluster, and the largest wins."""

    def predict(self, X: ArrayLike) -> Ints:
        return winners(self.decision(X))

    def answer_columns(self, X: ArrayLike) -> Columns:
        """Clusters are counted from 1, as in the window."""
        return [("cluster", self.predict(X) + 1), *self._score_columns(X)]

    def answer_in_words(self, x: Floats) -> tuple[str, str]:
        k = self.predict(x)[0]
        return "In no cluster" if k < 0 else f"Cluster {k + 1}", self._best_scores(x)
