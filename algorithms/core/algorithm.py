"""An algorithm is a pure step function. `steps` and `fit` are written once, on top of it."""

import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Ints, as_numbers
from algorithms.core.data import Data, Task, prepare
from algorithms.core.errors import InputError, TrainingWarning, unknown
from algorithms.core.init import Init
from algorithms.core.model import Model
from algorithms.core.parameters import MAX_STEPS, Parameter, declare, declared
from algorithms.core.state import State, Status

S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Model)
Rows = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Algorithm(ABC, Generic[S, M]):
    """A frozen set of parameters, with `start`, `advance` and `model` written by each learner."""

    id: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence
    task: ClassVar[Task]
    preset: ClassVar[str]  # the data on which its defaults show it best
    starts_from: ClassVar[tuple[str, ...]] = ()  # the model's fields that a user may set by hand
    summed: ClassVar[tuple[str, ...]] = ()  # metrics that add up over several machines

    max_steps: int = declare(100_000, MAX_STEPS)

    def __new__(cls, /, **values: Any) -> Self:
        for name in sorted(values.keys() - {f.name for f in fields(cls)}):
            raise unknown(f"{cls.id} parameter", name, cls.parameters())
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.clean(name, getattr(self, name)))

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        owner: Any = cls
        return declared(owner)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    # What each learner writes.

    @abstractmethod
    def start(self, data: Data, init: Init | None = None) -> S:
        """Step 0. Repairs `init` where it can, and raises InputError where it cannot."""

    @abstractmethod
    def advance(self, data: Data, state: S, choice: Rows | None = None) -> S:
        """One textbook step. A `choice` that cannot be taken raises InputError, saying why."""

    @abstractmethod
    def model(self, data: Data, state: S) -> M:
        """The model that this state stands for."""

    # What a learner may refine.

    def measure(self, data: Data, state: S, model: M) -> dict[str, float]:
        """The metrics on the training points."""
        return model.scores(data)

    def measure_held_out(self, held_out: Data, state: S, model: M) -> dict[str, float]:
        return model.scores(held_out)

    def choosable(self, data: Data, state: S) -> int:
        """How many rows a user may choose for the next step."""
        return 0

    def limit_message(self, data: Data, state: S) -> str:
        return (
            f"Stopped unfinished at the limit of {self.max_steps:,} steps. "
            "Raise the step limit (max_steps) to go on."
        )

    def for_data(self, data: Data) -> "Algorithm[Any, Any]":
        """The algorithm that really runs: a two-class learner hands more classes to a committee."""
        return self

    # The same for every learner.

    def first(self, data: Data, init: Init | None = None) -> S:
        if init is not None and data.task == "classify":
            init.check_classes(data)
        return self._limited(data, self.start(data, init))

    def next(self, data: Data, state: S, choice: Rows | None = None) -> S:
        if choice is not None:
            self._check_choice(data, state, choice)
        state = self.advance(data, state, choice)
        return state if state.index < self.max_steps else self._limited(data, state)

    def steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        init: "Start" = None,
        choices: Mapping[int, int | Rows] | None = None,
        validation: Any = None,
        ids: ArrayLike | None = None,
    ) -> "Iterator[Step[S, M]]":
        """Every step of a run, lazily, from step 0. Bad input is refused at once.

        `ids` names the rows, so that a later run from one of these steps can tell which points
        have gone. Without it, a point is known by its row.
        """
        learner, data, states = self._begin(X, y, init, choices, validation, ids)
        return (Step(learner, data, state) for state in states)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        init: "Start" = None,
        choices: Mapping[int, int | Rows] | None = None,
        validation: Any = None,
        ids: ArrayLike | None = None,
    ) -> M:
        """The last step's model. Warns if the run did not end well."""
        learner, data, states = self._begin(X, y, init, choices, validation, ids)
        last: Step[S, M] = Step(learner, data, deque(states, maxlen=1).pop())
        if last.status not in ("converged", "stopped_early"):
            warnings.warn(last.message, TrainingWarning, stacklevel=2)
        return last.model

    def run(self, data: Data, state: S, choices: Mapping[int, Rows]) -> Iterator[S]:
        yield state
        while state.status == "running":
            state = self.next(data, state, choices.get(state.index + 1))
            yield state

    def _begin(
        self, X: ArrayLike, y: Any, init: "Start", choices: Any, validation: Any, ids: Any
    ) -> tuple["Algorithm[Any, Any]", Data, Iterator[Any]]:
        data = prepare(self.task, X, y, validation)
        if ids is not None:
            data = replace(data, ids=_as_ids(ids, data.N))
        learner = self.for_data(data)
        first = learner.first(data, as_init(init))
        return learner, data, learner.run(data, first, _as_choices(choices))

    def _limited(self, data: Data, state: S) -> S:
        if state.status == "running" and state.index >= self.max_steps:
            return state.ended("limit", self.limit_message(data, state))
        return state

    def _check_choice(self, data: Data, state: S, choice: Rows) -> None:
        wanted = self.choosable(data, state)
        if wanted == 0:
            raise InputError(
                f"Step {state.index + 1} has no point to choose. Leave the choice out."
            )
        if len(choice) != wanted or len(set(choice)) != wanted:
            points = "one point" if wanted == 1 else f"{wanted} different points"
            raise InputError(f"Step {state.index + 1} uses {points}. Choose exactly that many.")
        if not all(0 <= row < data.N for row in choice):
            raise InputError(f"The choice {choice} is out of range. Use rows 0 to {data.N - 1}.")


class Step(Generic[S, M]):
    """One step of a run. Its model and metrics are worked out when first asked for."""

    def __init__(self, algorithm: Algorithm[S, M], data: Data, state: S) -> None:
        self.__dict__.update(algorithm=algorithm, data=data, state=state)

    algorithm: Algorithm[S, M]
    data: Data
    state: S

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A step cannot be changed.")

    def __repr__(self) -> str:
        return f"Step(index={self.index}, phase={self.phase!r}, status={self.status!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Step, (self.algorithm, self.data, self.state)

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
        return self.state.message

    @property
    def notes(self) -> tuple[str, ...]:
        return self.state.notes

    @cached_property
    def model(self) -> M:
        return self.algorithm.model(self.data, self.state)

    @property
    def metrics(self) -> dict[str, float]:
        return dict(self._metrics)

    @cached_property
    def _metrics(self) -> dict[str, float]:
        metrics = self.algorithm.measure(self.data, self.state, self.model)
        if self.data.validation is not None:
            held_out = self.algorithm.measure_held_out(self.data.validation, self.state, self.model)
            metrics |= {f"validation_{name}": value for name, value in held_out.items()}
        return metrics


Start = Model | Mapping[str, Any] | Step[Any, Any] | None


def as_init(start: Start) -> Init | None:
    if start is None:
        return None
    if isinstance(start, Step):
        return Init(start.model.fields(), start.state, start.data.ids)
    if isinstance(start, Model):
        return Init(start.fields())
    if isinstance(start, Mapping):
        return Init(start)
    raise InputError("init must be a model, a dict of a model's fields, or a step.")


def _as_ids(ids: ArrayLike, count: int) -> Ints:
    numbers = as_numbers(ids, "ids")
    whole = numbers.shape == (count,) and np.all((numbers % 1 == 0) & (numbers < 2**53))
    if not whole or np.any(np.diff(numbers, prepend=-1) <= 0):
        raise InputError(f"ids must be {count} rising whole numbers from 0 up. Give one per row.")
    return numbers.astype(np.intp)


def _as_choices(choices: Mapping[int, int | Rows] | None) -> dict[int, Rows]:
    if choices is None:
        return {}
    if isinstance(choices, Mapping):
        rows = {step: np.ravel(np.array(choice, dtype=object)) for step, choice in choices.items()}
        numbers = [*rows, *(row for choice in rows.values() for row in choice)]
        if all(isinstance(number, Integral) for number in numbers) and all(s >= 1 for s in rows):
            return {int(step): tuple(map(int, choice)) for step, choice in rows.items()}
    raise InputError("choices must map step numbers from 1 to rows of X, such as {3: (4, 9)}.")
