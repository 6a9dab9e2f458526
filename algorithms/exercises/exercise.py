"""An exercise: its cases, the textbook's steps on them, and the slips that students make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data, Task, prepare

Fields = dict[str, Any]
Steps = Iterator[Fields]


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    rows: list[list[float]]  # each ends with its class from 0, or its target, if the task has one
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def data(self, task: Task) -> Data:
        table = np.array(self.rows, dtype=float)
        if task == "cluster":
            return prepare(task, table)
        return prepare(task, table[:, :-1], table[:, -1])


class Probe(NamedTuple):
    """A call of one of the student's other functions, and what it should return."""

    function: str
    arguments: list[Any]
    expected: Fields  # in the order that they are returned
    authority: str = "finite differences"


@dataclass(frozen=True, kw_only=True)
class Exercise:
    task: Task
    cases: tuple[Case, ...]
    # From the data, the name of a slip to make ("" for none), and a case's parameters.
    steps: Callable[..., Steps]
    slips: Mapping[str, str]  # what is said about each
    probe: Callable[..., Probe] | None = None  # from the data and a case's parameters
    only_last: bool = False  # a formula, on the way to which any steps may be yielded
    may_repeat_last: bool = False  # finding that nothing moves may count as a step
    canonical: Callable[[Fields], Fields] = dict  # for answers that can be right in several ways


def finite_differences(loss: Callable[..., float], *values: Any) -> list[Floats]:
    """∂loss/∂v ≈ (loss(v + h) − loss(v − h)) / 2h, for each number v in each argument."""
    h, arrays = 1e-6, [np.array(value, dtype=float) for value in values]
    slopes = [np.zeros_like(array) for array in arrays]
    for array, slope in zip(arrays, slopes, strict=True):
        for place in np.ndindex(array.shape):
            v = float(array[place])
            array[place] = v + h
            above = loss(*arrays)
            array[place] = v - h
            slope[place] = (above - loss(*arrays)) / (2 * h)
            array[place] = v
    return slopes


# Slips that several exercises share.
SUM_FOR_MEAN = "This is a sum over the points where the mean is wanted. Divide by N."
BIAS_KEPT = "The bias is not updated. It is a weight like the others, whose input is always 1."
UPHILL = "The step goes uphill. Subtract the gradient, and check the order of y − t."
RATE_IGNORED = "The rate is left out: the step is as if it were 1."
