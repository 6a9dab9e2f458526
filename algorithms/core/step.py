"""A run's steps, as the user sees them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from numpy.typing import ArrayLike

from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.flaws import Flaw, one_class
from algorithms.core.init import Init
from algorithms.core.learner import Learner, M, Rows, S
from algorithms.core.metrics import VALIDATION, in_user_units
from algorithms.core.model import Model
from algorithms.core.scaling import Scaling
from algorithms.core.state import State, Status


@dataclass(frozen=True, eq=False)
class Training:
    """An algorithm and its data, ready to step."""

    algorithm: Learner[Any, Any]  # with the values that are really used
    learner: Learner[Any, Any]  # the same, or a committee of them
    data: Data  # in the learner's units
    scaling: Scaling | None = None
    reason: str = ""  # why it was standardised, if nobody asked for that
    columns: tuple[Hashable, ...] = ()  # their names, if they came with any

    def step(self, state: State) -> "Step[Any, Any]":
        return Step(self.learner, self.data, state, self)


class Step(Generic[S, M]):
    """One step of a run. Its model and metrics are worked out when first asked for.

    With its `training`, the model and the RMSE are in the user's units; without, in the data's.
    """

    def __init__(
        self, algorithm: Learner[S, M], data: Data, state: S, training: Training | None = None
    ) -> None:
        self.__dict__.update(algorithm=algorithm, data=data, state=state, training=training)

    algorithm: Learner[S, M]
    data: Data
    state: S
    training: Training | None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A step cannot be changed.")

    def __repr__(self) -> str:
        return f"Step(index={self.index}, phase={self.phase!r}, status={self.status!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Step, (self.algorithm, self.data, self.state, self.training)

    @property
    def index(self) -> int:
        return self.state.index

    @property
    def phase(self) -> str:
        return self.state.phase

    @property
    def touched(self) -> Rows:
        return self.state.touched

    @property
    def status(self) -> Status:
        return self.state.status

    @property
    def message(self) -> str:
        return f"{self.flaw.text} {self.state.message}" if self.flaw else self.state.message

    @property
    def notes(self) -> tuple[str, ...]:
        reason = self.training.reason if self.training else ""
        return (reason, *self.state.notes) if reason else self.state.notes

    @cached_property
    def flaw(self) -> Flaw | None:
        """Why the model of a finished run is of no use on new points, if that can be told."""
        cut_short = self.status == "limit" and self.index >= self.algorithm.max_steps
        if (
            self.status not in ("converged", "stopped_early", "limit")
            or cut_short
            or not self.data.N
        ):
            return None
        if text := self.algorithm.memorises(self.data):
            return Flaw("Only memorised its points", text)
        return one_class(self.data, self._model)

    @cached_property
    def model(self) -> M:
        training = self.training
        if training is None or not (training.scaling or training.columns):
            return self._model
        return self._model.for_user(training.scaling, training.columns)

    @property
    def metrics(self) -> dict[str, float]:
        return in_user_units(self._metrics, self.training.scaling if self.training else None)

    def scores_on(self, X: ArrayLike, y: Any) -> dict[str, float]:
        """The metrics that held-out points have, for other points in the user's units."""
        points = self.data.like(X, y)
        scaling = self.training.scaling if self.training else None
        points = points if scaling is None else points.scaled(scaling)
        metrics = self.algorithm.measure_held_out(points, self.state, self._model)
        return in_user_units(metrics, scaling)

    @cached_property
    def _model(self) -> M:
        return self.algorithm.model(self.data, self.state)

    @cached_property
    def _metrics(self) -> dict[str, float]:
        metrics = self.algorithm.measure(self.data, self.state, self._model)
        if self.data.validation is not None:
            held_out = self.algorithm.measure_held_out(
                self.data.validation, self.state, self._model
            )
            metrics |= {VALIDATION + name: value for name, value in held_out.items()}
        return metrics


Start = Model | Mapping[str, Any] | Step[Any, Any] | None


def as_init(start: Start) -> Init | None:
    if start is None:
        return None
    if isinstance(start, Step):
        return Init.of(start.model.fields(), start.state, start.data.ids)
    if isinstance(start, Model):
        return Init.of(start.fields())
    if isinstance(start, Mapping):
        return Init.of(start)
    raise InputError("init must be a model, a dict of a model's fields, or a step.")
