"""A derivation, its lines, and the values under which each line holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from algorithms.core.errors import InputError
from algorithms.core.explanation import Working
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.latex import latex, terms
from mlgui.course.algebra.operations import ShapeError
from mlgui.course.algebra.parsing import WHICH_T, Reach, parse, readings, with_fixed_subscripts
from mlgui.course.algebra.sampling import sample
from mlgui.course.algebra.spelling import as_shown
from mlgui.course.algebra.tree import Node, Symbol, Symbols
from mlgui.course.lessons.lesson import Lesson

GAP = re.compile("<<(.+?)>>")
RELATION = re.compile(r"[=∝]|\\propto")
# The = in a sum's limit is no relation.
FROM_ONE = re.compile(r"((?:um|[Σ∑])_[({]?[a-z](?:, ?[a-z])?) ?= ?1")
SET_TO_ZERO = re.compile(r"(?<=.)=\s*0[\s.]*$")
TRIALS, SIMPLE_TRIALS = 10, 12

Equation = tuple[Node, Node]


@dataclass(frozen=True, eq=False)
class Line:
    why: str
    left: Node
    right: Node
    source: str  # of the right side, with << and >> round its gap
    continues: bool  # whether its left side is that of the line above
    solves: bool  # whether its left side takes this value from here on
    assumptions: tuple[Equation, ...]  # symbols, and the values that they take from here on
    checks: tuple[Equation, ...]
    # What makes an answer this step, and not just any true line.
    without: tuple[Node, ...]
    using: tuple[Node, ...]
    shorter: bool
    match: str  # "value", "direction" or "any order"
    slips: Mapping[str, Node]  # a diagnosis, and the line that it gives

    @property
    def answer(self) -> str:
        return self.filled(None)

    @property
    def gap(self) -> str:
        """What belongs in the gap. With none marked, that is the whole side."""
        return found[1] if (found := GAP.search(self.source)) else self.source

    def side(self, text: str) -> str:
        """A left side and its = may come first, and a derivative may be set to zero."""
        if self.left.op == "call" and self.left.text == "grad":
            text = SET_TO_ZERO.sub("", text)
        return RELATION.split(FROM_ONE.sub(r"\1", text))[-1].rstrip().removesuffix(".")

    def filled(self, text: str | None) -> str:
        """The right side with this in its gap, or else with what belongs there."""
        if not GAP.search(self.source):
            return text or self.source
        text = text and self.side(text)
        return GAP.sub(lambda found: f" {{{text}}} " if text else found[1], self.source, count=1)

    def shown(self, right: Node | None = None, whole: bool = False) -> Working:
        """With another right side, if one is given. `whole` repeats the left side."""
        first, *rest = terms(right or self.right)
        relation = r"\propto" if self.match == "direction" else "="
        if self.continues and not whole:
            return Working("", "", (f"{relation} {first}", *rest), relation="")
        return Working(latex(self.left), "", (first, *rest), relation=relation)


@dataclass(frozen=True, eq=False)
class Derivation:
    lesson: Lesson  # of one page, which holds the scene
    aim: str
    ending: str
    symbols: Symbols
    sizes: Mapping[str, int]
    sources: Mapping[str, str]  # the definitions as they were written, by key
    live: Mapping[str, Node]  # each symbol's value in the scene
    lines: tuple[Line, ...]

    @property
    def has_slips(self) -> bool:
        return any(line.slips for line in self.lines)

    @cached_property
    def offered(self) -> dict[str, Symbol]:
        """The symbols that a student may type."""
        return {key: symbol for key, symbol in self.symbols.items() if symbol.meaning}

    @cached_property
    def trials(self) -> list[list[Values]]:
        """For each random draw, the values that each line is judged at."""
        return [self.stages(sample(self.symbols, self.sizes, k, False)) for k in range(TRIALS)]

    @cached_property
    def simple_trials(self) -> list[list[Values]]:
        draws = range(SIMPLE_TRIALS)
        return [self.stages(sample(self.symbols, self.sizes, k, True)) for k in draws]

    def stages(self, values: Values) -> list[Values]:
        """The values at each line, and then those after the last."""
        stages = []
        for line in self.lines:
            for symbol, node in line.assumptions:
                values = assigned(values, symbol, node)
            stages.append(values)
            if line.solves:
                values = assigned(values, line.left, line.right)
        return [*stages, values]

    def read(
        self, number: int, text: str, in_gap: bool = False, loose: Reach | None = None
    ) -> Node:
        """That line's right side, as a student has typed it or its gap. Raises InputError."""
        line = self.lines[number]
        if in_gap:
            parse(line.side(text), self.offered)  # alone first, lest its brackets pair with others
            text = line.filled(text)
        found = readings(line.side(text), self.offered, loose)
        if len(found) == 1 or "□" in text:
            return found[0]
        # The shapes say which t's are transposes. The values must not, or they would be a hint.
        sound = [node for node in found if self._makes_sense(number, self.completed(number, node))]
        if len(sound) != 1:
            raise InputError(WHICH_T)
        return sound[0]

    def completed(self, number: int, typed: Node) -> Node:
        """With the subscripts that were left off, if it has the wrong shape without them."""
        return typed if self._fits(number, typed) else with_fixed_subscripts(typed, self.symbols)

    def _fits(self, number: int, typed: Node) -> bool:
        values = self.trials[0][number]
        try:
            return values.of(typed).shape == values.of(self.lines[number].right).shape
        except ShapeError:
            return False

    def _makes_sense(self, number: int, typed: Node) -> bool:
        """Nobody transposes a number, or transposes twice."""
        values = self.trials[0][number]
        turned = (p.parts[0] for p in typed.walk() if (p.op, p.text) == ("transpose", "t"))
        return self._fits(number, typed) and all(
            part.op != "transpose" and values.of(part, at=dict.fromkeys(part.letters(), 0)).ndim
            for part in turned
        )

    def palette(self) -> list[str]:
        """The symbols that a keyboard lacks."""
        names = (as_shown(symbol.name.partition("_")[0]) for symbol in self.offered.values())
        pi = ["π"] * any("π" in line.source for line in self.lines)
        return list(dict.fromkeys(n for n in (*names, *pi) if not n.rstrip("′").isascii()))

    def legend(self) -> dict[str, str]:
        """Each symbol and its meaning, by key."""
        return {key: f"{label(symbol)}: {symbol.meaning}" for key, symbol in self.offered.items()}


def label(symbol: Symbol) -> str:
    arguments = f"({', '.join(symbol.parameters)})" if symbol.parameters else ""
    return as_shown(symbol.name, symbol.letters) + arguments


def assigned(values: Values, symbol: Node, node: Node) -> Values:
    return values.replacing(symbol.text, values.table(node, symbol.index))
