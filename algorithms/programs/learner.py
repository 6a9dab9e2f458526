"""A user's file as a learner. Its steps are recorded, so stepping back needs no second run."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Self, cast

from numpy.typing import NDArray

from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Data, Task
from algorithms.core.errors import InputError, unknown
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.metrics import DECLARED, VALIDATION
from algorithms.core.parameters import AUTO, MAX_STEPS, STANDARDIZE, Parameter
from algorithms.core.state import State, Status
from algorithms.core.wording import count
from algorithms.programs.fields import Reading, read
from algorithms.programs.model import (
    ProgramClassifier,
    ProgramClusterer,
    ProgramModel,
    ProgramRegressor,
)
from algorithms.programs.process import Ending, Recording
from algorithms.programs.program import Program
from algorithms.programs.source import CodeError

PRESETS: dict[Task, str] = {"classify": "separable", "regress": "line", "cluster": "blobs"}
STEP_LIMIT = 10_000  # a few seconds' worth, for a loop that would never end
NEVER_YIELDED = (
    "train ended without reaching a yield, so there is no model. Check the conditions that lead "
    "to it, with the starting values."
)
PROBABILITIES = (
    "decision gives values from 0 to 1, but the boundary is at 0. If they are probabilities, "
    "subtract 0.5."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramState(State):
    recording: Recording | None = field(repr=False)
    ending: Ending | None = None

    @property
    def printed(self) -> str:
        """The last of what the run has printed."""
        return self.recording.printed if self.recording else ""

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"recording": None}


@dataclass(frozen=True, kw_only=True, init=False)
class ProgramLearner(Algorithm[ProgramState, ProgramModel]):
    """The user's parameters are not attributes, since one may well be called `steps` or `start`."""

    id: ClassVar[Program]
    carries_on = False

    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __new__(cls, /, **values: Any) -> Self:
        return object.__new__(cls)

    def __init__(self, /, **values: Any) -> None:
        declared, own = self.parameters(), self.id.outline.defaults
        usual = {"standardize": AUTO, "max_steps": STEP_LIMIT} | own
        if isinstance(values.get("arguments"), dict):  # from `dataclasses.replace`
            values |= values.pop("arguments")
        for name in sorted(values.keys() - declared.keys()):
            raise unknown(f"{self.id} parameter", name, declared)
        clean = {name: declared[name].clean(name, v) for name, v in (usual | values).items()}
        vars(self).update(
            arguments={name: clean[name] for name in own},
            standardize=clean["standardize"],
            max_steps=STEP_LIMIT if "max_steps" in own else clean["max_steps"],
            _named=frozenset(values),
        )

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _made, (self.id, self.values())

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        own = cls.id.outline.parameters
        return own | {"standardize": STANDARDIZE, "max_steps": own.get("max_steps", MAX_STEPS)}

    def values(self) -> dict[str, Any]:
        common = {"standardize": self.standardize, "max_steps": self.max_steps}
        return {name: self.arguments.get(name, common.get(name)) for name in self.parameters()}

    def start(self, data: Data, init: Init | None = None) -> ProgramState:
        if not self.id.allowed:
            raise InputError(
                f"{self.id} is not running. Read it under View ▸ My code, then press Run."
            )
        if init is not None:
            raise InputError(f"{self.id} starts from its own first line. Give no starting values.")
        state = self._checked(ProgramState(recording=self.record(data)), data)
        if state.status == "running" and self._has_decision:
            try:  # on fewer rows than training had, which shows up the commonest mistake
                self.model(data, state.then("yield")).output(data.X[: max(1, data.N - 1)])
            except CodeError as error:
                return _ended(state, Ending("failed", str(error), error.line))
        return state

    def advance(self, data: Data, state: ProgramState, choice: Rows | None = None) -> ProgramState:
        recording = self._recording(data, state)
        recording.has(state.index + 1)
        return self._checked(state.then("yield", recording.touched[state.index]), data)

    def model(self, data: Data, state: ProgramState) -> ProgramModel:
        recording = self._recording(data, state)
        record = recording[state.index] if state.index else None
        reading = Reading("", {}, ()) if record is None else read(record, data, self._has_decision)
        parts: dict[str, Any] = {"p": data.p, "source": self.id.source, "run": recording.number}
        parts |= {"reading": reading, "record": record, "ending": state.ending}
        if self.task == "classify":
            return ProgramClassifier(classes=data.classes, **parts)
        return ProgramRegressor(**parts) if self.task == "regress" else ProgramClusterer(**parts)

    def measure(self, data: Data, state: ProgramState, model: ProgramModel) -> dict[str, float]:
        """The usual scores, and each other number that was yielded, under a name of its own."""
        metrics = model.scores(data)
        for name, value in model.reading.fields.items():
            number = type(value) in (int, float) and abs(value) < 1e300
            if number and name != "b" and self.arguments.get(name) != value:
                ours = name in metrics or (
                    name in DECLARED and name not in ("sse", "log_likelihood")
                )
                metrics["your_" * (ours or name.startswith(VALIDATION)) + name] = value
        return metrics

    def limit_message(self, data: Data, state: ProgramState) -> str:
        return (
            f"Stopped at the limit of {self.max_steps:,} steps, with train still going. Check "
            "when its loop ends, or raise the step limit (max_steps)."
        )

    def record(self, data: Data, checked: bool = True) -> Recording:
        """A fresh call of `train`. Unless `checked`, any step is taken as it comes."""
        has_decision = self._has_decision
        return Recording(
            self.id.source,
            list(inputs(data).values()),
            self.arguments,
            lambda record: read(record, data, has_decision).touched if checked else (),
        )

    @property
    def _has_decision(self) -> bool:
        return "decision" in self.id.outline.names

    def _recording(self, data: Data, state: ProgramState) -> Recording:
        """A state that has come from another process has left its recording there."""
        key = self.id, tuple(self.arguments.items())
        return state.recording or data.cached(key, lambda: self.record(data))

    def _checked(self, state: ProgramState, data: Data) -> ProgramState:
        """Looks one step ahead, so that the last yield is also the last step."""
        recording = self._recording(data, state)
        if recording.has(state.index + 1):
            return state
        assert recording.ending is not None
        ending = recording.ending
        if ending.status == "converged" and not state.index:
            ending = ending._replace(status="failed", problem=self.id.source.at(0, NEVER_YIELDED))
        elif ending.status == "converged" and self._has_decision:
            with suppress(CodeError):  # which is told when the model is drawn
                if self.model(data, state).gives_probabilities(data.X):
                    ending = ending._replace(problem=PROBABILITIES)
        return _ended(state, ending)


def inputs(data: Data) -> dict[str, NDArray[Any]]:
    """What `train` is given."""
    return {"X": data.X} if data.task == "cluster" else {"X": data.X, "t": targets(data)}


def targets(data: Data) -> NDArray[Any]:
    """The t that `train` is given."""
    return data.labels if len(data.classes) > 2 else data.t


def _ended(state: ProgramState, ending: Ending) -> ProgramState:
    message = ending.problem or f"train finished after {count(state.index, 'yield')}."
    return state.replace(ending=ending).ended(cast(Status, ending.status), message)


@lru_cache(maxsize=16)
def learner_of(program: Program) -> type[ProgramLearner]:
    task = program.outline.task
    facts = {"id": program, "title": str(program.source.name), "summary": program.outline.summary}
    return type(
        "ProgramLearner", (ProgramLearner,), facts | {"task": task, "preset": PRESETS[task]}
    )


def _made(program: Program, values: dict[str, Any]) -> ProgramLearner:
    return learner_of(program)(**values)
