"""One fit to some of the points, standardised by them alone and read in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.data import Task, prepare
from algorithms.core.errors import InputError
from algorithms.core.model import Model
from algorithms.core.scaling import Scaling
from algorithms.core.state import BAD_ENDINGS
from algorithms.core.step import Step
from mlgui.document.components import Components
from mlgui.document.experiment import Setup
from mlgui.document.gaps import filled, usual_values
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.worker import report_fault

AnyAlgorithm = Algorithm[Any, Any]
Tick = Callable[[], None]  # called at every step of training
WATCHED_SHARE = 5  # early stopping watches one point in so many, if it is given no others


@dataclass(frozen=True, eq=False)
class Sample:
    """Points in the user's units. `y` holds labels or targets, and only zeros in clustering."""

    task: Task
    X: Floats  # N × p
    y: NDArray[Any]  # N
    watched: "Sample | None" = None  # for early stopping; never trained on, and never scored
    original: Floats | None = None  # N × p, if X holds principal components or filled gaps
    components: Literal["", "plain", "standardised"] = ""  # of what columns, if it holds those
    categories: tuple[str, ...] = ()  # as `usual_values` takes them

    @classmethod
    def of(cls, task: Task, X: Floats, y: Any) -> Self:
        data = prepare(task, X, y)
        labels = np.array(data.classes, dtype=object)[data.labels] if data.classes else None
        return cls(task, data.X, data.t if labels is None else labels)

    @classmethod
    def on_canvas(cls, setup: Setup) -> Self:
        """The training points. Held-out ones serve early stopping, as they do in the run."""
        PreparedRun.of(setup)  # which refuses points that cannot be trained on
        points, held = setup.points, setup.held
        whole = cls(setup.task, setup.X, np.zeros(len(points)) if setup.y is None else setup.y)
        if (projection := points.projection) is not None and setup.columns[: setup.p] == (0, 1):
            original = projection.rows_behind(points.ids, points.values[:, :2])
            whole = whole.made_from(original, projection.components, projection.categories)
        elif points.fill:
            whole = whole.made_from(setup.raw[:, : setup.p], None, setup.categories[: setup.p])
        return replace(whole.rows(setup.training), watched=whole.rows(held) if held.any() else None)

    def made_from(
        self, original: Floats, components: Components | None, categories: tuple[str, ...]
    ) -> Self:
        kind: Any = components and ("standardised" if components.standardised else "plain")
        return replace(self, original=original, components=kind or "", categories=categories)

    def __len__(self) -> int:
        return len(self.X)

    def rows(self, rows: NDArray[Any]) -> Self:
        original = None if self.original is None else self.original[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], original=original)

    def split(self, scored: Bools) -> tuple[Self, Self]:
        """The points to train on, and those to score. Whatever is fitted sees the first alone."""
        train, test = self.rows(~scored), self.rows(scored)
        if train.original is None:
            return train, test
        make: Callable[[Floats], Floats]
        if self.components:
            make = Components.fit(train.original, self.components != "plain", self.categories).apply
        else:
            make = partial(filled, usual=usual_values(train.original, self.categories))
        return train._remade(make), test._remade(make)

    def _remade(self, make: Callable[[Floats], Floats]) -> Self:
        assert self.original is not None
        watched = None if self.watched is None else self.watched._remade(make)
        return replace(self, X=make(self.original), watched=watched)

    def watching(self) -> Self:
        """With some of its own points set aside for early stopping, unless it has others."""
        if self.watched is not None:
            return self
        aside = self.deal(WATCHED_SHARE) == 0
        return replace(self.rows(~aside), watched=self.rows(aside))

    def strata(self) -> list[Ints]:
        """The rows of each class; or all the rows together, where there are no classes."""
        if self.task != "classify":
            return [np.arange(len(self))]
        return [np.flatnonzero(self.y == label) for label in dict.fromkeys(self.y.tolist())]

    def deal(self, piles: int, seed: int = 0) -> Ints:
        """A pile for each point. Each class is shuffled, then dealt round like cards."""
        random = np.random.default_rng(seed)
        order = np.concatenate([random.permutation(rows) for rows in self.strata()])
        pile = np.empty(len(self), np.intp)
        pile[order] = np.arange(len(self)) % piles
        return pile


@dataclass(frozen=True, eq=False)
class Fit:
    model: Model
    unfinished: str = ""  # the message of a run that stopped at its limit
    reason: str = ""  # why it was standardised unasked

    @classmethod
    def of(cls, last: Step[Any, Any]) -> Self:
        if last.status in BAD_ENDINGS:
            raise InputError(last.message)
        reason = last.training.reason if last.training else ""
        return cls(last.model, last.message if last.status == "limit" else "", reason)

    @property
    def scaling(self) -> Scaling:
        return self.model.scaling or Scaling.identity(self.model.p)


def fit(algorithm: AnyAlgorithm, sample: Sample, tick: Tick | None = None) -> Fit:
    """Raises InputError, with the reason, if training is refused or gives no usable model."""
    if algorithm.watches_validation:
        sample = sample.watching()
    watched = None if sample.watched is None else (sample.watched.X, sample.watched.y)
    training, states = algorithm.begin(sample.X, sample.y, validation=watched, every_step=False)
    for state in states:
        last = state
        if tick is not None:
            tick()
    return Fit.of(training.step(last))


def reason_for(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer points or a smaller model."
    report_fault(error)
    return f"This could not be worked out ({type(error).__name__}), which is a fault in mlgui."
