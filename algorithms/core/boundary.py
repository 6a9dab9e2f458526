"""Where a polynomial y(x) is zero, in the form that a student would write."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.core import exact
from algorithms.core.arithmetic import (
    FRACTIONS,
    Expression,
    combination,
    in_fractions,
    num,
    sqrt,
    symbol,
    total,
)
from algorithms.core.equation import Polynomial, input_names, offset
from algorithms.core.explanation import Working, work


def boundary(y: Polynomial, p: int, digits: int) -> tuple[str, tuple[Working, ...]]:
    """What it is called, and its equations. Nothing, if it has no simpler form than y = 0."""
    terms = {term: c for term, c in y.terms.items() if c != 0}
    degree, x = max(map(len, terms), default=0), [symbol(name) for name in input_names(p)]
    constant = terms.pop((), 0)
    w, squares = ([terms.get((j,) * d, 0) for j in range(p)] for d in (1, 2))
    if degree == 1:
        scale = 1 / w[0] if p == 1 else _to_whole_numbers([*w, *[constant] * (not y.logarithm)])
        left = combination((scale * c, x_j) for c, x_j in zip(w, x, strict=True))
        return "boundary", (_equal(left, _right(-constant, y, scale), digits),)
    is_round = degree == 2 and all(len(set(term)) == 1 for term in terms) and squares[0] != 0
    if not is_round or not np.allclose(np.array(squares, float), float(squares[0]), 1e-12, 0):
        return "", ()
    centre = [-c / (2 * squares[0]) for c in w]
    right = _right(squares[0] * sum(m * m for m in centre) - constant, y, 1 / squares[0])
    if right.value() <= 0:
        return "", ()
    left = total(offset(x_j, m) ** 2 for x_j, m in zip(x, centre, strict=True))
    roots = _roots(centre[0], float(right.value())) if p == 1 else ()
    name = {1: "boundary", 2: "boundary, a circle"}.get(p, "boundary, a sphere")
    return name, (_equal(left, right, digits), *roots)


def _roots(centre: Any, square: float) -> Iterator[Working]:
    middle, half = num(centre), sqrt(square)
    for side in (middle - half, middle + half):
        yield work("x", "", side, side.value())


def _to_whole_numbers(values: list[Any]) -> Any:
    """The factor that clears their fractions and makes the first positive, if they stay small."""
    sign = 1 if next(value for value in values if value) > 0 else -1
    if not all(isinstance(value, Fraction | int) for value in values):
        return sign
    below = math.lcm(*(Fraction(value).denominator for value in values))
    scale = Fraction(below, math.gcd(*(int(value * below) for value in values)))
    return sign * (scale if max(abs(value * scale) for value in values) < 100 else 1)


def _right(constant: Any, y: Polynomial, scale: Any) -> Expression:
    logarithm = [(-scale * y.logarithm[0], y.logarithm[1])] if y.logarithm else []
    return combination([(scale * constant, None), *logarithm])


def _equal(left: Expression, right: Expression, digits: int) -> Working:
    name, side = (e.latex(FRACTIONS if in_fractions(e) else digits) for e in (left, right))
    result = num(right.value()).latex(digits)
    if not right.parts or result == side or exact.recalled(right.value()) is not None:
        return Working(name, side)
    return Working(name, side, result=result, value=right.value())


def surd(square: float) -> str:
    """Its root in LaTeX, as a√b / c, if it is known exactly and that is short. Or nothing."""
    known = exact.recalled(square)
    if known is None or not 0 < math.prod(ratio := known.item().as_integer_ratio()) < 10**6:
        return ""
    whole = math.prod(ratio)
    outside = max(k for k in range(1, math.isqrt(whole) + 1) if whole % k**2 == 0)
    top, below = Fraction(outside, ratio[1]).as_integer_ratio()
    if (inside := whole // outside**2) == 1:
        return str(top) if below == 1 else rf"\frac{{{top}}}{{{below}}}"
    root = str(top) * (top > 1) + rf"\sqrt{{{inside}}}"
    return root if below == 1 else rf"\frac{{{root}}}{{{below}}}"
