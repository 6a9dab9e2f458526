"""What is said about one step: a sentence, a line of pseudo-code, and the working."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import Expression, Term, is_large, latex, num, rounded
from algorithms.core.arrays import Floats
from algorithms.core.wording import DIGITS

Given = dict[str, ArrayLike]  # symbols in LaTeX, and their values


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

    def latex(self) -> str:
        sides = [self.formula, " ".join(self.numbers), self.result]
        return f"{self.name} {self.relation} " + " = ".join(side for side in sides if side)


@dataclass(frozen=True)
class Explanation:
    title: str
    text: str  # one or two plain sentences with this step's numbers
    line: int  # of the pseudo-code, from 0
    working: tuple[Working, ...]


def work(
    name: str,
    formula: str,
    numbers: Term | None,
    result: ArrayLike,
    *,
    digits: int = DIGITS,
    update: bool = False,
    given: Given | None = None,
) -> Working:
    """A line of working whose numbers carry as many figures as it takes to give its result.

    `result` is the algorithm's own value, never recomputed here. Leave `numbers` out where
    they would not fit, as in a sum over all the points. Numbers that give the result at no
    number of figures, as when large ones cancel, are never shown. With `given`, practice can
    ask for the result without putting the numbers in.
    """
    value = np.array(result, dtype=float)
    relation = r"\leftarrow" if update else "="
    expression = None if numbers is None else num(numbers)
    unwritten = [] if expression is None else list(expression.unwritten())
    if unwritten or is_large(value):
        terms = () if expression is None else tuple(expression.terms(digits + 1))
        known = given or {}
        others = (a for a in unwritten if not any(np.array_equal(a, b) for b in known.values()))
        parts = {rf"\text{{part {k}}}": array for k, array in enumerate(others, 1)}
        if any(part.addends is not None for part in _all_parts(expression)):
            parts = {r"\text{terms of the sum}": unwritten[0]}
        in_full = known | parts | {name + r"\text{, after}" * update: value}
        return Working(name, formula, terms, latex(value, digits), value, relation, in_full=in_full)
    if expression is None:
        return Working(name, formula, (), latex(value, digits), value, relation)
    noise = _noise(expression, value)
    wanted = rounded(value, digits)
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
            shown = latex(np.where(cancelled & ~agrees, 0.0, value), digits)
            terms = tuple(expression.terms(trial))
            return Working(name, formula, terms, shown, value, relation, given=given or {})
    return Working(name, formula, (), latex(value, digits), value, relation, withheld=True)


def _all_parts(expression: Expression | None) -> Iterator[Expression]:
    if expression is not None:
        yield expression
        for part in expression.parts:
            yield from _all_parts(part)


def _noise(expression: Expression, value: Floats) -> Floats:
    """The size below which each result is only what cancellation left."""
    noise = np.full(value.shape, 1e-12 * expression.largest())
    small = (value != 0) & (np.abs(value) <= noise)
    if small.any():
        # A quotient of large numbers is small too, but it does not hang on their last digits.
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            noise[small & np.isclose(expression.value(14), value, rtol=1e-3, atol=0)] = 0
    return noise


def rule(name: str, formula: str, *, update: bool = False) -> Working:
    """A formula with no numbers of its own."""
    return Working(name, formula, relation=r"\leftarrow" if update else "=")
