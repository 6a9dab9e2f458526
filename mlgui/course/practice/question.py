"""An exam-style question: what is given, what is asked, and the worked answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Mark
from algorithms.core.wording import unbroken
from mlgui.course.answers import Verdict, along, near_enough, places_for, precision, tidied, written


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to find: a number, a vector, a matrix, or the position of one of `options`."""

    label: str
    answer: ArrayLike
    # Any positive multiple of a direction will do, and any multiple at all of an axis.
    kind: Literal["value", "direction", "axis"] = "value"
    options: tuple[str, ...] = ()
    slips: Mapping[str, ArrayLike] = field(default_factory=dict)  # a diagnosis -> what it gives
    # The answer that follows from the student's own answers to the earlier parts, given in order.
    # Where the method leaves a choice, it gives the answer for each.
    follows: Callable[..., ArrayLike] | None = None

    @property
    def marks(self) -> int:
        return 1 if self.value.size == 1 else 2

    @cached_property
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

    def follows_from(self, typed: ArrayLike, earlier: Sequence[Floats]) -> bool:
        if self.follows is None:
            return False
        try:
            with np.errstate(all="ignore"):
                expected = np.asarray(self.follows(*earlier), dtype=float)
        except np.linalg.LinAlgError:  # the student's matrix has no inverse
            return False
        if not np.isfinite(expected).all():
            return False
        return any(
            self._agrees(typed, way) for way in tidied(expected).reshape(-1, self.value.size)
        )

    def _agrees(self, typed: ArrayLike, value: Floats) -> bool:
        if self.kind == "value":
            return near_enough(typed, value)
        way = along(typed, value) if np.any(value) else 0
        return way > 0 if self.kind == "direction" else way != 0


@dataclass(frozen=True, eq=False)
class AlgebraPart:
    """One line of algebra to write."""

    label: str
    prompt: str
    posed: Working  # its left side
    answer_in_full: str  # as it might be typed
    judge: Callable[[str], Verdict]
    preview: Callable[[str], Working]  # of what is typed; it raises InputError
    palette: Sequence[str]  # the symbols that are hard to type
    marks: int = 2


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
    _: KW_ONLY
    table: Mapping[str, Floats] = field(default_factory=dict)  # a row for each quantity
    given: dict[str, ArrayLike] = field(default_factory=dict)
    parts: Sequence[Part | AlgebraPart]
    solution: Sequence[str | Working]  # sentences, and the working that they introduce
    figure: Diagram | None = None
    matrices: Sequence[Working] = ()  # givens that need typesetting

    @property
    def wording(self) -> str:
        return unbroken(self.text)

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def precision(self) -> str:
        """How exact the numbers must be, if any are asked for."""
        numbers = [p.value for p in self.parts if isinstance(p, Part) and not p.options]
        return precision(places_for(*numbers)) if numbers else ""

    @property
    def worked_answer(self) -> list[str | Working]:
        lines = [*self.solution, *filter(None, [self.figure.key if self.figure else ""])]
        return [unbroken(line) if isinstance(line, str) else line for line in lines]

    @property
    def cells(self) -> list[list[str]]:
        """The table as it is shown, under the points' numbers."""
        rows = [[name, *map(written, values)] for name, values in self.table.items()]
        return [["n", *map(str, range(1, len(rows[0])))], *rows] if rows else []

    @property
    def working(self) -> list[Working]:
        """Everything that is typeset."""
        posed = [part.posed for part in self.parts if isinstance(part, AlgebraPart)]
        return [*self.matrices, *posed, *(w for w in self.solution if isinstance(w, Working))]


@dataclass(frozen=True)
class Kind:
    """A kind of question. Its id and a number fix a question, so a released draft never changes."""

    id: str
    title: str
    topic: str  # from resources/topics.toml
    draft: Callable[[Random], Question | None]  # None when the numbers drawn make a poor question
    minutes: int = 6  # what a mock paper allows for it
    repeats: bool = True  # whether another number gives other numbers, so that a set may have two
