"""The step on screen, as a presenter and a solution see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.learner import M, S
from algorithms.core.rounding import snap_to_zero
from algorithms.core.scaling import Scaling
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport

A = TypeVar("A", bound=Algorithm[Any, Any])


@dataclass(frozen=True, eq=False)
class StepContext(Generic[A, S, M]):
    """The step on screen."""

    algorithm: A
    data: Data
    before: S | None  # None when `after` is a starting state
    after: S
    view: Viewport
    make_trail: Callable[[], Floats] | None = None
    selected: int | None = None  # the row that the user picked out
    scaling: Scaling | None = None  # from the user's units to the learner's
    exact: Mapping[str, Any] = field(default_factory=dict)  # as `Solution.exact` gave them
    measured: tuple[S, dict[str, float]] | None = None  # a state whose metrics are already known

    @cached_property
    def trail(self) -> Floats:
        """What `track` gave at earlier steps (thinned, in a long run), then at this one: T × d."""
        return np.empty((0, 0)) if self.make_trail is None else self.make_trail()

    @cached_property
    def step(self) -> Step[S, M]:
        return Step(self.algorithm, self.data, self.after)

    @cached_property
    def previous(self) -> Step[S, M]:
        """The step before; at a start, the start itself."""
        return self.step if self.before is None else Step(self.algorithm, self.data, self.before)

    @property
    def model(self) -> M:
        return self.step.model

    @property
    def metrics(self) -> dict[str, float]:
        known = self.measured
        return known[1] if known and known[0] is self.after else self.step.metrics

    @cached_property
    def target_size(self) -> float:
        """The largest target in regression, against which an output may be mere rounding."""
        return float(np.abs(self.data.t).max(initial=0)) if self.data.task == "regress" else 0.0

    @cached_property
    def outputs(self) -> Floats:
        """y at the training points."""
        return self.algorithm.outputs(self.data, self.after, self.model)

    def residuals(self, y: Floats) -> Floats:
        return snap_to_zero(self.data.t - y, self.target_size)

    def for_user(self, X: Floats) -> Floats:
        """Inputs, in the user's units."""
        return X if self.scaling is None else self.scaling.undo(X)

    def number(self, row: int) -> int:
        """What the user calls this row."""
        return int(self.data.numbers[row])

    def name(self, row: int) -> str:
        return self.data.name(row)

    def field(self, name: str) -> Any:
        """One of the model's fields, in fractions if they are known."""
        return self.exact[name] if name in self.exact else getattr(self.model, name)
