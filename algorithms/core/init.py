"""Somewhere to start from: typed values, an earlier model, or an earlier step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Floats, Ints, as_numbers
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling
from algorithms.core.state import State


@dataclass(frozen=True)
class Init:
    """The values that a run starts from, in place of its own."""

    fields: Mapping[str, Any]  # as `Model.fields` gives them
    state: State | None = None  # when going on from a step; it may be another algorithm's
    ids: Ints | None = None  # the ids of the rows that the fields and the state refer to
    scaling: Scaling | None = None  # if the fields are those of a standardised model

    @classmethod
    def of(
        cls, fields: Mapping[str, Any], state: State | None = None, ids: Ints | None = None
    ) -> Self:
        """Takes the scaling from among the fields, since no learner need know of it."""
        own = {name: value for name, value in fields.items() if name != "scaling"}
        scaling = fields.get("scaling")
        return cls(own, state, ids, None if scaling is None else Scaling.from_fields(scaling))

    def array(self, name: str, shape: tuple[int, ...], default: Any = None) -> Floats:
        """A field as finite numbers of exactly this shape."""
        value = self.fields.get(name, default)
        if value is None:
            given = ", ".join(map(str, self.fields)) or "nothing"
            raise InputError(
                f"The starting values hold {given}, but not {name}. Give {name} as {_size(shape)}."
            )
        return shaped(value, shape, f"The starting {name}")

    def check_classes(self, data: Data) -> None:
        """Refuse a model of other classes, whose outputs would mean something else here."""
        classes = self.fields.get("classes", data.classes)
        given = [str(label) for label in np.ravel(np.array(classes, dtype=object))]
        if given != [str(label) for label in data.classes]:
            raise InputError(
                f"The starting model has the classes {', '.join(given)}, but the points have "
                f"{', '.join(data.class_names)}. Start afresh, or use the same classes."
            )

    def moved(self, rows: Ints, data: Data) -> Ints:
        """Where the earlier run's `rows` are in `data`: −1 for a point that has gone."""
        ids = rows if self.ids is None else self.ids[rows]
        known = np.arange(data.N) if self.ids is None else data.ids
        place = np.minimum(np.searchsorted(known, ids), data.N - 1)  # ids are kept in order
        return np.where(known[place] == ids, place, -1)


def shaped(value: Any, shape: tuple[int, ...], name: str) -> Floats:
    numbers = as_numbers(value, name)
    if numbers.shape == shape[: numbers.ndim] and set(shape[numbers.ndim :]) == {1}:
        return numbers.reshape(shape)  # with one input, a mean or a variance is just a number
    if numbers.shape != shape:
        raise InputError(
            f"{name} must be {_size(shape)} here, not {_size(numbers.shape)}. "
            "Give values of that shape, or start afresh."
        )
    return numbers


def _size(shape: tuple[int, ...]) -> str:
    if not shape:
        return "one number"
    return ("a list of " if len(shape) == 1 else "") + " × ".join(map(str, shape)) + " numbers"
