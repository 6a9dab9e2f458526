"""What is said about one step: a sentence, a line of pseudo-code, and the working."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core import exact
from algorithms.core.arithmetic import (
    FRACTIONS,
    Expression,
    Term,
    in_fractions,
    is_large,
    latex,
    named,
    num,
    rounded,
)
from algorithms.core.arrays import Floats
from algorithms.core.wording import DIGITS

Given = dict[str, ArrayLike]  # symbols in LaTeX, and their values
_more_figures = ContextVar("more figures", default=False)


@dataclass(frozen=True, eq=False)
class Working:
    """One line of working, in LaTeX:  name = formula = numbers = result."""

    name: str
    formula: str
    numbers: tuple[str, ...] = ()  # in pieces, between which the line may break
    result: str = ""
    value: Floats | None = None  # the result before rounding
    relation: str = "="  # or \leftarrow, for an update
    withheld: bool = False  # whether numbers were left out because they would not give the result
    given: Given = field(default_factory=dict)  # what the formula can be worked out from
    in_full: Given = field(default_factory=dict)  # if it is elided: all its numbers, by name

    @property
    def comes_to_zero(self) -> bool:
        return set(self.result) in ({"0"}, {"0", "."})

    def latex(self) -> str:
        sides = [self.formula, " ".join(self.numbers), self.result]
        return f"{self.name} {self.relation} " + " = ".join(side for side in sides if side)


class Part(NamedTuple):
    """Something that the user has clicked or typed, to see its own working."""

    kind: Literal["point", "place", "centre", "unit", "weight"]
    # From 0: a row; the inputs; a centre; a layer and its unit; or a gap, from and to.
    where: tuple[Any, ...]


class Passage(NamedTuple):
    text: str = ""
    working: tuple[Working, ...] = ()


@dataclass(frozen=True)
class Explanation:
    """What is said about one step."""

    title: str
    text: str  # one or two plain sentences with this step's numbers
    line: int  # of the pseudo-code, from 0
    working: tuple[Working, ...]
    hint: str = ""  # the end of `text` that speaks of the screen, and so is left off paper

    def with_hint(self, hint: str) -> Self:
        return replace(self, text=f"{self.text} {hint}", hint=f" {hint}")


def work(
    name: str,
    formula: str,
    numbers: Term | None,
    result: ArrayLike | Fraction,
    *,
    digits: int = DIGITS,
    update: bool = False,
    given: Given | None = None,
) -> Working:
    """A line of working whose numbers carry as many figures as it takes to give its result.

    `result` is the algorithm's own value, never recomputed here. Leave `numbers` out where
    they would not fit, as in a sum over all the points. Numbers that give the result at no
    number of figures, as when large ones cancel, are never shown. With `given`, or numbers that
    are `named`, practice can ask for the result without putting the numbers in.
    """
    exact.remember(result)
    value = np.array(result, dtype=float)
    digits = max(digits, figures(value)) if _more_figures.get() else digits
    relation = r"\leftarrow" if update else "="
    line = Working(name, formula, (), latex(value, digits), value, relation)
    expression = None if numbers is None else num(numbers)
    parts = [] if expression is None else list(expression.walk())
    given = given or {part.name: part.value() for part in parts if part.name}
    unwritten = [] if expression is None else list(expression.unwritten())
    if unwritten or is_large(value):
        elided = () if expression is None else tuple(expression.terms(digits + 1))
        others = (a for a in unwritten if not any(np.array_equal(a, b) for b in given.values()))
        hidden = {rf"\text{{part {k}}}": array for k, array in enumerate(others, 1)}
        if any(part.addends is not None for part in parts):
            hidden = {r"\text{terms of the sum}": unwritten[0]}
        in_full = given | hidden | {name + r"\text{, after}" * update: value}
        return replace(line, numbers=elided, in_full=in_full)
    if (terms := _in_fractions(expression, value)) is not None:
        shown = latex(value, FRACTIONS)
        terms = () if terms == (shown,) else terms  # 2/3 = 2/3 says nothing
        return replace(line, numbers=terms, result=shown, given=given)
    if expression is None:
        return line
    if found := _in_decimals(expression, value, digits):
        return replace(
            line, numbers=tuple(expression.terms(found[0])), result=found[1], given=given
        )
    return replace(line, withheld=True)


def _in_decimals(expression: Expression, value: Floats, digits: int) -> tuple[int, str] | None:
    """How many figures the numbers need to give this result, and the result as it is shown."""
    noise, wanted = _noise(expression, value), rounded(value, digits)
    for trial in range(digits, 16):
        try:
            with np.errstate(all="ignore"):
                by_hand = expression.value(trial)
        except np.linalg.LinAlgError:  # rounding made a matrix singular
            continue
        agrees = rounded(by_hand, digits) == wanted
        cancelled = (np.abs(value) <= noise) & (np.abs(by_hand) <= noise)
        # A result on the edge between two roundings may never agree in its last figure.
        on_edge = np.abs(by_hand - value) <= 10.0 ** -(digits + 3) * np.abs(value)
        if np.all(agrees | cancelled | on_edge):
            return trial, latex(np.where(cancelled & ~agrees, 0.0, value), digits)
        # Rounded numbers seldom cancel exactly, so a zero need only come out to so many places.
        if trial > digits + 1 and value.size == 1 and np.all(np.abs(value) <= noise):
            slack = 10.0**-digits / 2 * min(expression.largest(), 1)
            if np.all(np.abs(by_hand) < slack):
                return trial, f"{0:.{digits}f}"
    return None


def _in_fractions(expression: Expression | None, value: Floats) -> tuple[str, ...] | None:
    """The numbers as fractions, if exact arithmetic on them gives this result."""
    if expression is None:
        return () if in_fractions(num(value)) else None
    result = expression.exact_value()
    if result is None or not np.allclose(result.astype(float), value, rtol=1e-11, atol=1e-12):
        return None
    exact.remember(result)
    every = [exact.recalled(number) for number in (*expression.numbers(), value)]
    suits = every[-1] is not None and exact.suit_fractions(exact.fractions_in(every))
    return tuple(expression.terms(FRACTIONS)) if suits else None


def _noise(expression: Expression, value: Floats) -> Floats:
    """The size below which each result is only what cancellation left."""
    noise = np.full(value.shape, 1e-12 * expression.largest())
    small = (value != 0) & (np.abs(value) <= noise)
    if small.any():
        # A quotient of large numbers is small too, but it does not hang on their last digits.
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            noise[small & np.isclose(expression.value(14), value, rtol=1e-3, atol=0)] = 0
    return noise


def quotient(name: str, top: str, below: str, a: Term, b: Term, result: ArrayLike) -> Working:
    """A line that is one symbol over another, whose values are a and b."""
    return work(name, rf"\frac{{{top}}}{{{below}}}", named(top, a) / named(below, b), result)


def rule(name: str, formula: str, *, update: bool = False) -> Working:
    """A formula with no numbers of its own."""
    return Working(name, formula, relation=r"\leftarrow" if update else "=")


def figures(values: ArrayLike | Fraction) -> int:
    """How many a worked solution gives: four decimals, and at least four significant figures."""
    sizes = np.abs(np.array(values, dtype=float))
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    return 4 + int(np.searchsorted([1, 10, 100], largest, side="right"))


@contextmanager
def more_figures() -> Iterator[None]:
    """Within this, lines of working have as many figures as a worked solution does."""
    token = _more_figures.set(True)
    try:
        yield
    finally:
        _more_figures.reset(token)
