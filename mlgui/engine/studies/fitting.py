"""One fit to some of the points, standardised by them alone and read in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.algorithm import Algorithm, Step
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Task, prepare
from algorithms.core.errors import InputError
from algorithms.core.model import Model
from algorithms.core.scaling import Scaling
from mlgui.document.experiment import Setup
from mlgui.engine.stage import Stage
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
    standardise: bool = False
    watched: "Sample | None" = None  # for early stopping; never trained on, and never scored

    @classmethod
    def of(cls, task: Task, X: Floats, y: Any, standardise: bool = False) -> Self:
        data = prepare(task, X, y)
        labels = np.array(data.classes, dtype=object)[data.labels] if data.classes else None
        return cls(task, data.X, data.t if labels is None else labels, standardise)

    @classmethod
    def on_canvas(cls, setup: Setup) -> Self:
        """The training points. Held-out ones serve early stopping, as they do in the run."""
        data = Stage.of(replace(setup, standardise=False)).data
        points, held = setup.points, setup.held
        X, y = points.xy, np.zeros(len(points))
        if setup.task == "regress":
            X, y = points.xy[:, :1], points.xy[:, 1]
        elif data.classes:
            y = np.array(points.classes, dtype=object)[points.labels]
        watched = cls(setup.task, X[held], y[held]) if held.any() else None
        return cls(setup.task, X[~held], y[~held], setup.standardise, watched)

    def __len__(self) -> int:
        return len(self.X)

    def rows(self, rows: NDArray[Any]) -> Self:
        return replace(self, X=self.X[rows], y=self.y[rows])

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
    inputs: Scaling
    target: Scaling
    unfinished: str = ""  # the message of a run that stopped at its limit

    @classmethod
    def of(cls, last: Step[Any, Any], inputs: Scaling, target: Scaling) -> Self:
        if last.status in ("diverged", "infeasible"):
            raise InputError(last.message)
        return cls(last.model, inputs, target, last.message if last.status == "limit" else "")

    def predict(self, X: Floats) -> NDArray[Any]:
        predicted = self.model.predict(self.inputs.apply(X))
        return self.target.undo(predicted) if self.target.means.size else predicted


def fit(algorithm: AnyAlgorithm, sample: Sample, tick: Tick | None = None) -> Fit:
    """Raises InputError, with the reason, if training is refused or gives no usable model."""
    if sample.watched is None and stops_early(algorithm):
        aside = sample.deal(WATCHED_SHARE) == 0
        sample = replace(sample.rows(~aside), watched=sample.rows(aside))
    regress = sample.task == "regress"
    inputs, target = Scaling.identity(sample.X.shape[1]), Scaling.identity(int(regress))
    if sample.standardise and len(sample):
        inputs = Scaling.of(sample.X)
        target = Scaling.of(sample.y[:, None]) if regress else target

    def scaled(part: Sample) -> tuple[Floats, Any]:
        return inputs.apply(part.X), target.apply(part.y) if regress else part.y

    watched = None if sample.watched is None else scaled(sample.watched)
    for step in algorithm.steps(*scaled(sample), validation=watched):
        last = step
        if tick is not None:
            tick()
    return Fit.of(last, inputs, target)


def stops_early(algorithm: AnyAlgorithm) -> bool:
    return bool(algorithm.values().get("early_stopping"))


def reason_for(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer points or a smaller model."
    report_fault(error)
    return f"This could not be worked out ({type(error).__name__}), which is a fault in mlgui."
