"""What a learner is: a set of parameters, and a pure function from one state to the next."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from algorithms.core.arrays import Floats
from algorithms.core.data import Data, Task
from algorithms.core.errors import InputError, unknown
from algorithms.core.init import Init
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
from algorithms.core.state import State
from algorithms.core.wording import count

S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Model)
Rows = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Learner(ABC, Generic[S, M]):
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

    def for_data(self, data: Data) -> "Learner[Any, Any]":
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

    def first(self, data: Data, init: Init | None = None) -> S:
        if init is not None and data.task == "classify":
            init.check_classes(data)
        return self._limited(data, self.start(data, init))

    def next(self, data: Data, state: S, choice: Rows | None = None) -> S:
        if choice is not None:
            self._check_choice(data, state, choice)
        state = self.advance(data, state, choice)
        return state if state.index < self.max_steps else self._limited(data, state)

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
