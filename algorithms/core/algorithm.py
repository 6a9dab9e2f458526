"""An algorithm is a pure step function. `steps` and `fit` are written once, on top of it."""

import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar

from numpy.typing import ArrayLike

from algorithms.core.arguments import as_choices, as_ids
from algorithms.core.arrays import Floats, by_name, column_names
from algorithms.core.data import Data, Task, prepare
from algorithms.core.errors import InputError, TrainingWarning, unknown
from algorithms.core.flaws import Flaw, one_class
from algorithms.core.init import Init
from algorithms.core.metrics import VALIDATION, in_user_units
from algorithms.core.model import Model
from algorithms.core.parameters import (
    AUTO,
    MAX_STEPS,
    STANDARDIZE,
    Parameter,
    Real,
    declare,
    declared,
)
from algorithms.core.scaling import Scaling, badly_scaled
from algorithms.core.state import State, Status
from algorithms.core.wording import count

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
    carries_on: ClassVar[bool] = True  # whether it can go on from its model after an edit
    target_units_matter: ClassVar[bool] = True  # or else a rescaled target only rescales the fit
    conventions: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # parameters set by one click
    several_targets: ClassVar[bool] = False  # whether regression takes N × K of them

    standardize: bool | str = declare(AUTO, STANDARDIZE)
    max_steps: int = declare(100_000, MAX_STEPS)

    def __new__(cls, /, **values: Any) -> Self:
        for name in sorted(values.keys() - {f.name for f in fields(cls)}):
            raise unknown(f"{cls.id} parameter", name, cls.parameters())
        self = super().__new__(cls)
        # A value is the user's own even where it equals the default.
        vars(self)["_named"] = frozenset(values)
        return self

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.clean(name, getattr(self, name)))

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        owner: Any = cls
        return declared(owner)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def given(self) -> dict[str, Any]:
        """The values that were named when it was made."""
        return {name: v for name, v in self.values().items() if name in vars(self)["_named"]}

    def __sklearn_tags__(self, *_: Any) -> NoReturn:
        """Each of scikit-learn's tools begins by asking for this, or for one of those below."""
        raise TypeError(
            f"{type(self).__name__} is not a scikit-learn estimator. Use "
            f"algorithms.estimator({self.id!r}, ...) in its place."
        )

    __sklearn_clone__ = score = __sklearn_tags__
    _skl_callbacks = property(__sklearn_tags__)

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

    def advance_many(self, data: Data, state: S, most: int) -> S:
        """Exactly where `advance` leads in up to `most` steps, if there is a quicker way there."""
        return self.advance(data, state)

    def measure(self, data: Data, state: S, model: M) -> dict[str, float]:
        """The metrics on the training points."""
        return model.scores(data)

    def measure_held_out(self, held_out: Data, state: S, model: M) -> dict[str, float]:
        return model.scores(held_out)

    def outputs(self, data: Data, state: S, model: M) -> Floats:
        """y at the training points, for which a learner may know a shorter way."""
        return model.output_on(data)

    def choosable(self, data: Data, state: S) -> int:
        """How many rows a user may choose for the next step."""
        return 0

    def limit_message(self, data: Data, state: S) -> str:
        return (
            f"Stopped unfinished at the limit of {count(self.max_steps, 'step')}. "
            "Raise the step limit (max_steps) to go on."
        )

    def for_data(self, data: Data) -> "Algorithm[Any, Any]":
        """The algorithm that really runs: a two-class learner hands more classes to a committee."""
        return self

    def parameters_with_units(self) -> tuple[str, ...]:
        """Those that the result rests on, and whose defaults suit only data of about unit size."""
        return ()

    def unit_mismatch(self, data: Data) -> str:
        """How these data defeat those defaults, if they do."""
        if badly_scaled(data.X, self.origin_matters):
            return "the columns are far from unit size"
        target = data.task == "regress" and self.target_units_matter
        targets = data.t[:, None] if data.targets is None else data.targets
        if target and badly_scaled(targets, self.origin_matters):
            return "the target is far from unit size"
        return ""

    @property
    def origin_matters(self) -> bool:
        """Whether moving all the points together would change more than the model's place."""
        return True

    def scaling_of(self, data: Data) -> Scaling:
        targets = data.t if data.targets is None else data.targets
        return Scaling.of(data.X, targets if data.task == "regress" else None)

    def values_to_set(self, data: Data, state: S) -> dict[str, Any]:
        """The fields of `starts_from` as they stand, in the shapes that an `init` needs."""
        fields = self.model(data, state).fields()
        return {name: fields[name] for name in self.starts_from if name in fields}

    def other_starts(self, data: Data, state: S) -> dict[str, Any]:
        """Fields that an `init` may hold in place of those, each by itself."""
        return {}

    def machines(self, data: Data) -> Sequence[tuple[str, Any]]:
        """If its model is made of several: each one's name, and its rows."""
        return ()

    def memorises(self, data: Data) -> str:
        """Why any model with these parameters can do no more than memorise the points, if so."""
        return ""

    @property
    def watches_validation(self) -> bool:
        """Whether the validation points steer training, so that they cannot also test it."""
        return False

    # The same for every learner.

    def resolved(self, columns: int) -> Self:
        """With a number in place of each "auto" that follows the number of columns."""
        numbers: dict[str, Any] = {
            name: parameter.auto(columns)
            for name, parameter in self.parameters().items()
            if isinstance(parameter, Real) and parameter.auto and getattr(self, name) == AUTO
        }
        return replace(self, **numbers) if numbers else self

    def why_standardize(self, data: Data) -> str:
        """Why "auto" would standardise a fresh run on these data; nothing if it would not."""
        names = self.parameters_with_units()
        own = any(name in vars(self)["_named"] and getattr(self, name) != AUTO for name in names)
        if own or not names or not (mismatch := self.unit_mismatch(data)):
            return ""
        first = self.parameters()[names[0]]
        default = f"{first.label.lower()} {first.symbol}".strip()
        return f"Standardised, because {mismatch}, which does not suit the default {default}."

    def training(self, data: Data, init: Init | None = None) -> "Training":
        """Settles every "auto". A run that carries on keeps the scaling that it began with."""
        scaling = None if init is None else init.scaling
        if scaling is not None and self.standardize is False:
            raise InputError(
                "The starting model is in standardised units, and standardising is off. Turn it "
                "on, or start afresh."
            )
        reason = self.why_standardize(data) if self.standardize == AUTO and init is None else ""
        if scaling is None and (reason or self.standardize is True):
            scaling = self.scaling_of(data)
        if scaling is not None:
            data = data.scaled(scaling)
        algorithm = replace(self.resolved(data.p), standardize=scaling is not None)
        return Training(algorithm, algorithm.for_data(data), data, scaling, reason)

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
        training, states = self.begin(X, y, init, choices, validation, ids)
        return map(training.step, states)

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
        training, states = self.begin(X, y, init, choices, validation, ids, every_step=False)
        last: Step[S, M] = training.step(deque(states, maxlen=1).pop())
        if last.status not in ("converged", "stopped_early") or last.flaw:
            warnings.warn(last.message, TrainingWarning, stacklevel=2)
        return last.model

    def run(
        self, data: Data, state: S, choices: Mapping[int, Rows], every_step: bool = True
    ) -> Iterator[S]:
        """The first state, the last, and all or some of those between."""
        yield state
        while state.status == "running":
            if every_step or choices:
                state = self.next(data, state, choices.get(state.index + 1))
            else:
                left = self.max_steps - state.index
                state = self._limited(data, self.advance_many(data, state, left))
            yield state

    def begin(
        self,
        X: ArrayLike,
        y: Any = None,
        init: "Start" = None,
        choices: Any = None,
        validation: Any = None,
        ids: Any = None,
        every_step: bool = True,
    ) -> tuple["Training", Iterator[Any]]:
        """What `steps` and `fit` share: the training, and its states."""
        model = init.model if isinstance(init, Step) else init
        if isinstance(model, Model):
            X = by_name(X, model.columns)
            if self.standardize is True and model.scaling is None:
                raise InputError(
                    "The starting model is in the data's own units, and standardising is on. "
                    "Turn it off, or start afresh."
                )
        data = prepare(self.task, X, y, validation, several_targets=self.several_targets)
        start = as_init(init)
        if ids is not None:
            data = replace(data, ids=as_ids(ids, data.N))
        training = replace(self.training(data, start), columns=column_names(X))
        learner, data = training.learner, training.data
        return training, learner.run(
            data, learner.first(data, start), as_choices(choices), every_step
        )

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


@dataclass(frozen=True, eq=False)
class Training:
    """An algorithm and its data, ready to step."""

    algorithm: Algorithm[Any, Any]  # with the values that are really used
    learner: Algorithm[Any, Any]  # the same, or a committee of them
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
        self, algorithm: Algorithm[S, M], data: Data, state: S, training: Training | None = None
    ) -> None:
        self.__dict__.update(algorithm=algorithm, data=data, state=state, training=training)

    algorithm: Algorithm[S, M]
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
