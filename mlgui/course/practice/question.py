"""An exam-style question: what is given, what is asked, and the worked answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Mark
from algorithms.core.wording import unbroken
from mlgui.course.practice.answers import along, near_enough, tidied, written


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to find: a number, a vector, a matrix, or the position of one of `options`."""

    label: str
    answer: ArrayLike
    # Any positive multiple of a direction will do, and any multiple at all of an axis.
    kind: Literal["value", "direction", "axis"] = "value"
    options: tuple[str, ...] = ()
    slips: Mapping[str, ArrayLike] = field(default_factory=dict)  # a diagnosis -> what it gives

    @property
    def value(self) -> Floats:
        return tidied(self.answer)

    @property
    def answer_text(self) -> str:
        return self.options[int(self.value)] if self.options else written(self.value)

    @property
    def answer_in_full(self) -> str:
        """With decimals beside any fractions, since the working ends in those."""
        exact, decimals = self.answer_text, written(self.value, fractions=False)
        return exact if self.options or exact == decimals else f"{exact} ≈ {decimals}"

    def accepts(self, typed: ArrayLike) -> bool:
        return self._agrees(typed, self.value)

    def diagnosis(self, typed: ArrayLike) -> str:
        """The well-known slip that leads to this wrong answer, if there is one."""
        if self.accepts(typed):
            return ""
        return next((why for why, v in self.slips.items() if self._agrees(typed, tidied(v))), "")

    def _agrees(self, typed: ArrayLike, value: Floats) -> bool:
        if self.kind == "value":
            return near_enough(typed, value)
        way = along(typed, value) if np.any(value) else 0
        return way > 0 if self.kind == "direction" else way != 0


@dataclass(frozen=True, eq=False)
class Diagram:
    box: Box
    marks: Sequence[Mark]
    solution: Sequence[Mark] = ()  # added once the question has been marked
    axes: tuple[str, str] | None = ("x₁", "x₂")  # None for a diagram; "" leaves one out
    square: bool = True
    key: str = ""  # what the marks of the solution are


@dataclass(frozen=True, eq=False)
class Question:
    text: str
    table: Mapping[str, Sequence[float]]  # a row for each quantity and a column for each point
    given: dict[str, ArrayLike]
    parts: Sequence[Part]
    solution: Sequence[str | Working]  # sentences, and the working that they introduce
    figure: Diagram
    matrices: Sequence[Working] = ()  # givens that need typesetting

    @property
    def wording(self) -> str:
        return unbroken(self.text)

    @property
    def worked_answer(self) -> list[str | Working]:
        lines = [*self.solution, *filter(None, [self.figure.key])]
        return [unbroken(line) if isinstance(line, str) else line for line in lines]

    @property
    def cells(self) -> list[list[str]]:
        """The table as it is shown, under the points' numbers."""
        rows = [[name, *map(written, values)] for name, values in self.table.items()]
        return [["n", *map(str, range(1, len(rows[0])))], *rows] if rows else []

    @property
    def working(self) -> list[Working]:
        """Everything that is typeset."""
        return [*self.matrices, *(line for line in self.solution if isinstance(line, Working))]
