"""The numbers that a user may type for a model, and the `init` that they make."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core import exact
from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from algorithms.core.given import GivenModel
from algorithms.core.value_tables import Names, ValueTable, value_tables
from mlgui.document.experiment import Setup
from mlgui.engine.messages import Frame
from mlgui.engine.prepared import PreparedRun

MOST_NUMBERS = 20_000
CENTRES = ("centres", "means")


@dataclass(frozen=True, eq=False)
class StartingValues:
    prepared: PreparedRun
    fields: Mapping[str, Any]
    other_starts: Mapping[str, Any]  # each may stand in for all of `fields`
    untrained: Mapping[str, Any]  # what training would find, so a kept model needs it too
    trainable: bool = True

    @classmethod
    def of(cls, setup: Setup, frame: Frame) -> Self:
        """Those on screen. An exercise starts in its own units, and no points start from zeros."""
        state, scaling = frame.state, frame.model_scaling
        if state is None or isinstance(frame.algorithm, GivenModel):
            prepared = PreparedRun.given(setup, {})
            given, data = prepared.algorithm, prepared.data
            assert isinstance(given, GivenModel)
            values = given.blank_values(data) if state is None else given.values_to_set(data, state)
            own = {name: v for name, v in values.items() if name in given.learner.starts_from}
            own = values if "machines" in values else own
            rest = {name: values[name] for name in values.keys() - own.keys()}
            return cls(prepared, own, {}, rest, trainable=data.N > 0)
        small = len(setup.points) <= exact.MOST_POINTS
        if small and frame.step == 0 and setup.standardise and setup.automatic:
            prepared = PreparedRun.of(replace(setup, standardise=False, automatic=False))
            state = prepared.algorithm.start(prepared.data)
        else:
            prepared = PreparedRun.of(setup, scaling)
        learner, data = prepared.algorithm, prepared.data
        fields, model = learner.values_to_set(data, state), learner.model(data, state).fields()
        rest = {"b": model["b"]} if "b" in model.keys() - fields.keys() else {}
        return cls(prepared, fields, learner.other_starts(data, state), rest)

    @property
    def standardised(self) -> bool:
        return self.prepared.training.scaling is not None

    @property
    def centres(self) -> str:
        """The field whose rows may be picked among the points, if there is one."""
        possible = self.prepared.data.task != "classify" and self.prepared.data.N > 0
        return next((name for name in CENTRES if possible and name in self.fields), "")

    def with_centres(self, ids: tuple[int, ...]) -> dict[str, Any]:
        X = self.prepared.data.X[list(self.prepared.rows(ids))]
        return {**as_lists(self.fields), self.centres: X.tolist()}

    def tables(self, fields: Mapping[str, Any]) -> list[ValueTable]:
        tables = list(value_tables(fields, Names.of(self.prepared.algorithm, self.prepared.data)))
        if (size := sum(table.values.size for table in tables)) > MOST_NUMBERS:
            raise InputError(
                f"This model has {size:,} numbers, too many to type. Use a smaller one."
            )
        return [table for table in tables if table.values.size]


def as_lists(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: as_lists(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return list(map(as_lists, value))
    return np.asarray(value).tolist()


def with_typed(
    fields: Mapping[str, Any], typed: Iterable[tuple[ValueTable, Floats]]
) -> dict[str, Any]:
    init: dict[str, Any] = as_lists(fields)
    for table, values in typed:
        owner: Any = init
        for key in table.path[:-1]:
            owner = owner[key]
        owner[table.path[-1]] = values.reshape(table.shape).tolist()
    return init
