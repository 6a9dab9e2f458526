"""A model's equation, which can be written with letters or worked out at any place."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import Any, Literal

import numpy as np

from algorithms.core.arithmetic import FRACTIONS, Expression, combination, in_fractions, num, symbol
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, work
from algorithms.core.rounding import NEAR_ZERO, snap_to_zero
from algorithms.core.scaling import Scaling

# The coefficient of each product of inputs: () is the constant, and (0, 0, 1) is x₁²x₂.
Terms = Mapping[tuple[int, ...], Any]
Inputs = Sequence[Expression]
Earlier = Mapping[str, Expression]  # the lines above, by name
Rule = Literal["value", "sign", "largest", "smallest", "votes"]
OUTPUT = "y(x)"
FEWEST_DIGITS = 4


@dataclass(frozen=True)
class Definition:
    """One line. It is given the inputs in the learner's units, as letters or as numbers."""

    name: str  # LaTeX
    write: Callable[[Inputs, Earlier], Expression]


@dataclass(frozen=True)
class Polynomial:
    """A line that is a polynomial in the inputs, and so can be expanded in the user's units."""

    name: str
    terms: Terms
    logarithm: tuple[Any, Expression] | None = None  # c and ln r, of one more constant c ln r

    def write(self, x: Inputs, earlier: Earlier) -> Expression:
        ordered = sorted(self.terms, key=lambda term: (-len(term), term))
        parts = [(self.terms[term], _monomial(term, x)) for term in ordered]
        return combination([*parts, *filter(None, [self.logarithm])])


Line = Definition | Polynomial


@dataclass(frozen=True)
class Equation:
    """A model written out, from which any prediction can be worked."""

    general: str  # in plain text with no numbers: all that is said of a model too long to write
    lines: tuple[Line, ...] = ()
    rule: Rule = "value"  # how the outputs give the prediction
    outputs: int = 1  # how many of the last lines they are
    facts: tuple[Working, ...] = ()  # what follows from it, such as a margin

    def in_user_units(self, scaling: Scaling | None) -> "Equation":
        if scaling is None or not self.lines:
            return self
        letter = "v" if any(line.name.startswith("u") for line in self.lines) else "u"
        names = input_names(len(scaling.means), letter)  # of the standardised inputs
        lines = [_for_inputs(line, names, scaling) for line in self.lines]
        if scaling.target_mean is not None:
            targets = zip(lines[-self.outputs :], *scaling.of_targets(), strict=True)
            lines[-self.outputs :] = (_for_target(*each) for each in targets)
        if any(isinstance(line, Definition) for line in lines):
            lines[:0] = (_standardised(name, j, scaling) for j, name in enumerate(names))
        return replace(self, lines=tuple(lines))

    def written(self, p: int, digits: int) -> tuple[Working, ...]:
        x = [symbol(name) for name in input_names(p)]
        earlier = {line.name: symbol(line.name) for line in self.lines}
        sides = [line.write(x, earlier) for line in self.lines]
        alike = in_fractions(*sides)  # so that 1/5 does not stand above 0.7
        return tuple(
            Working(line.name, "", tuple(side.terms(FRACTIONS if alike else digits)))
            for line, side in zip(self.lines, sides, strict=True)
        )

    def worked_at(self, x: Floats) -> Iterator[Working]:
        for name, side, value in self._sides(x, None):
            yield work(name.removesuffix("(x)"), "", side if side.parts else None, value)

    def digits(self, X: Floats) -> int:
        """Enough for the written numbers to give the outputs at these few points."""

        def outputs(digits: int | None) -> Floats:
            return np.array([[v for *_, v in self._sides(x, digits)][-self.outputs :] for x in X])

        true = outputs(None)
        slack = 1e-3 * np.abs(true).max(initial=0)
        enough = (d for d in range(FEWEST_DIGITS, 16, 2) if np.all(abs(outputs(d) - true) <= slack))
        return next(enough, 16)

    def _sides(self, x: Floats, digits: int | None) -> Iterator[tuple[str, Expression, float]]:
        inputs, earlier = [num(value) for value in x], dict[str, Expression]()
        for line in self.lines:
            side = line.write(inputs, earlier)
            with np.errstate(all="ignore"):
                value = float(side.value(digits))
                if 0 < abs(value) < NEAR_ZERO:
                    value = float(snap_to_zero(value, side.term_sizes()))
            earlier[line.name] = num(value)
            yield line.name, side, value


def input_names(p: int, letter: str = "x") -> list[str]:
    return [letter] if p == 1 else [f"{letter}_{{{j + 1}}}" for j in range(p)]


def linear(w: Any, b: Any) -> Terms:
    return {(j,): value for j, value in enumerate(w)} | {(): np.asarray(b).item()}


def added(*weighted: tuple[Any, Terms]) -> Terms:
    """Σ c · polynomial, with 0 for whatever cancels to within rounding."""
    parts: dict[tuple[int, ...], list[Any]] = defaultdict(list)
    for c, terms in weighted:
        for term, value in terms.items():
            parts[term].append(c * value)
    sums = {term: (sum(values), max(map(abs, values))) for term, values in parts.items()}
    return {term: whole for term, (whole, size) in sums.items() if abs(whole) > 1e-13 * size}


def multiplied(first: Terms, second: Terms) -> Terms:
    shifted = (
        (c, {tuple(sorted(term + other)): value for other, value in second.items()})
        for term, c in first.items()
    )
    return added(*shifted)


def quadratic_form(mean: Any, precision: Any) -> Terms:
    """(x − m)ᵀA(x − m)."""
    gaps = [{(j,): 1, (): -m} for j, m in enumerate(mean)]
    return added(*((a, multiplied(gaps[i], gaps[j])) for (i, j), a in np.ndenumerate(precision)))


def offset(x: Expression, centre: Any) -> Expression:
    """x − m, with one sign."""
    return combination([(1, x), (-centre, None)])


def _monomial(term: tuple[int, ...], x: Inputs) -> Expression | None:
    powers = [x[j] ** term.count(j) if term.count(j) > 1 else x[j] for j in sorted(set(term))]
    return reduce(mul, powers) if powers else None


def _standardised(name: str, j: int, scaling: Scaling) -> Definition:
    return Definition(name, lambda x, _: offset(x[j], scaling.means[j]) / scaling.deviations[j])


def _for_inputs(line: Line, names: list[str], scaling: Scaling) -> Line:
    if isinstance(line, Definition):
        return Definition(line.name, lambda _, v: line.write([v[name] for name in names], v))
    sizes = zip(scaling.means, scaling.deviations, strict=True)
    u: list[Terms] = [{(j,): 1 / s, (): -m / s} for j, (m, s) in enumerate(sizes)]
    one: Terms = {(): 1}
    expanded = (
        (c, reduce(multiplied, (u[j] for j in term), one)) for term, c in line.terms.items()
    )
    return replace(line, terms=added(*expanded))


def _for_target(line: Line, mean: float, deviation: float) -> Line:
    if (mean, deviation) == (0, 1):
        return line
    if isinstance(line, Polynomial):
        return replace(line, terms=added((deviation, line.terms), (mean, {(): 1})))
    return Definition(
        line.name, lambda x, v: combination([(mean, None), (deviation, line.write(x, v))])
    )
