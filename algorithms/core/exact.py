"""Exact arithmetic for small problems, so that 5/8 is shown where paper gives 5/8.

A learner works in floating point. On a small problem its solution repeats the step in fractions,
starting from the numbers as they were typed. While those are `known`, working and tables write
each of them as its fraction. No fraction is ever guessed from a computed decimal.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Exact = NDArray[Any]  # of Fractions; numpy's sums and products work on it
MOST_POINTS, MOST_INPUTS = 20, 6  # of a problem that anyone would do on paper
LONGEST = 10_000  # the largest denominator that is typed, or worth reading
_known: ContextVar[dict[str, Fraction] | None] = ContextVar("known", default=None)


class NotExact(ArithmeticError):
    """The numbers have no exact value to go on from."""


def as_typed(values: ArrayLike) -> Exact:
    """The short decimals or fractions that give exactly these doubles when they are typed."""
    array = np.asarray(values, dtype=float)
    if not (np.abs(array) < 1e9).all():
        raise NotExact
    typed = [Fraction(value).limit_denominator(LONGEST) for value in array.ravel().tolist()]
    if list(map(float, typed)) != array.ravel().tolist():
        raise NotExact
    return np.array(typed, dtype=object).reshape(array.shape)


def typed_number(value: float) -> Any:
    """A Fraction, which the textbook's functions take in place of a float."""
    return as_typed(value).item()


def solved(A: Exact, B: Exact) -> Exact:
    """A⁻¹B. Raises NotExact if A is singular."""
    rows, size = _eliminated(np.column_stack([A, B]))
    if size == 0:
        raise NotExact
    return rows[:, len(A) :].reshape(B.shape)


def inverse(A: NDArray[Any]) -> NDArray[Any]:
    return solved(A, as_typed(np.eye(len(A)))) if A.dtype == object else np.linalg.inv(A)


def determinant(A: NDArray[Any]) -> Any:
    return _eliminated(A)[1] if A.dtype == object else np.linalg.det(A)


def _eliminated(rows: Exact) -> tuple[Exact, Fraction]:
    """Gauss–Jordan on the leading square: the reduced rows, and that square's determinant."""
    rows, size = rows * Fraction(1), Fraction(1)
    for k in range(len(rows)):
        pivot = next((i for i in range(k, len(rows)) if rows[i, k]), None)
        if pivot is None:
            return rows, Fraction(0)
        rows[[k, pivot]] = rows[[pivot, k]]
        size *= rows[k, k] if pivot == k else -rows[k, k]
        unit = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], unit)
        rows[k] = unit
    return rows, size


def fractions_in(value: Any) -> Iterator[Fraction]:
    if isinstance(value, Fraction):
        yield value
    elif isinstance(value, Mapping):
        yield from fractions_in(list(value.values()))
    elif isinstance(value, np.ndarray) and value.dtype == object:
        yield from fractions_in(value.ravel().tolist())
    elif isinstance(value, list | tuple):
        for item in value:
            yield from fractions_in(item)


@contextmanager
def known(values: Any) -> Iterator[None]:
    """Within this, the fractions among `values` are written as such. With none, nothing is."""
    token = _known.set({} if values else None)
    try:
        remember(values)
        yield
    finally:
        _known.reset(token)


def remember(values: Any) -> None:
    """Adds to the known fractions."""
    if (pool := _known.get()) is not None:
        pool.update((_key(float(value)), abs(value)) for value in fractions_in(values))


def recalled(values: ArrayLike) -> Exact | None:
    """The exact values of these, if each is known or is a short decimal that is shown whole."""
    pool, array = _known.get(), np.asarray(values, dtype=float)
    if pool is None or array.size > 4 * MOST_POINTS**2 or not (np.abs(array) < 1e9).all():
        return None
    found = []
    for value in array.ravel().tolist():
        short = Fraction(f"{abs(value):.5g}" if abs(value) > 1e-12 else 0)
        exact = pool.get(_key(value), short)
        if abs(exact - abs(value)) > 1e-12 * max(1.0, abs(value)) or 0 < exact < 1e-7:
            return None
        found.append(-exact if value < 0 else exact)
    return np.array(found, dtype=object).reshape(array.shape)


def _key(value: float) -> str:
    return f"{abs(value):.10e}"


def suit_fractions(values: Iterable[Fraction]) -> bool:
    """Not if they are too long to read, nor if they are tenths and hundredths, as typed."""
    below = {value.denominator for value in values}
    decimal = all(10**12 % d == 0 for d in below) and any(d % 10 == 0 or d % 25 == 0 for d in below)
    return 1 < max(below, default=1) < LONGEST and not decimal
