"""Arithmetic on numbers and matrices. It refuses shapes that do not fit.

A vector is a column.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError

HIGHEST_POWER = 64  # of a matrix
CONSTANTS = {"π": np.pi, "e": np.e}


class ShapeError(InputError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The shapes do not fit: {fault}.")


def as_value(numbers: ArrayLike) -> Floats:
    """A number or a matrix."""
    array = np.asarray(numbers, dtype=float)
    if array.ndim > 2:
        raise ShapeError("a family of matrices needs its subscript")
    return array.reshape(()) if array.size == 1 else array[:, None] if array.ndim == 1 else array


def as_stored(value: Floats) -> Floats:
    """With a column as a plain vector, so that one subscript gives an entry."""
    return value[:, 0] if value.ndim == 2 and value.shape[1] == 1 else value


def described(value: Floats) -> str:
    if not value.ndim:
        return "a number"
    rows, columns = value.shape
    if 1 in value.shape:
        return f"a {'column' if columns == 1 else 'row'} of {value.size}"
    return f"a {rows} × {columns} matrix"


def add(a: Floats, b: Floats) -> Floats:
    if a.shape != b.shape and not any(v.ndim == 0 and v == 0 for v in (a, b)):
        raise ShapeError(f"{described(b)} cannot be added to {described(a)}")
    return a + b


def multiply(a: Floats, b: Floats) -> Floats:
    if not (a.ndim and b.ndim):
        return a * b
    if a.shape[1] != b.shape[0]:
        raise ShapeError(
            f"{described(a)} cannot multiply {described(b)}. Check the transposes and the order"
        )
    return a @ b


def dot(a: Floats, b: Floats) -> Floats:
    return multiply(a.T if a.shape == b.shape and a.shape[1:] == (1,) else a, b)


def divide(a: Floats, b: Floats) -> Floats:
    if b.ndim:
        remedy = ". Multiply by its inverse, on the correct side" * (b.shape[0] == b.shape[1])
        raise ShapeError(f"nothing can be divided by {described(b)}{remedy}")
    return a / b


def power(a: Floats, b: Floats) -> Floats:
    if b.ndim:
        raise ShapeError(f"an exponent cannot be {described(b)}")
    if not a.ndim:
        return np.power(a, b)
    if not (abs(b) <= HIGHEST_POWER and b % 1 == 0):
        raise ShapeError(f"a matrix takes only whole powers, up to {HIGHEST_POWER}")
    try:
        return np.linalg.matrix_power(_square(a, "a power or an inverse"), int(b))
    except np.linalg.LinAlgError:
        return np.full(a.shape, np.nan)


def pseudo_inverse(a: Floats) -> Floats:
    """Singular values that are only rounding errors count as 0."""
    return np.linalg.pinv(np.atleast_2d(a), 1e-12) if np.isfinite(a).all() else a.T * np.nan


def _raised_plus(a: Floats) -> Floats:
    """X⁺ is the pseudo-inverse of a matrix, and u⁺ the positive part of a number."""
    return pseudo_inverse(a) if a.ndim else np.maximum(a, 0)


def _square(a: Floats, what: str) -> Floats:
    if a.ndim and a.shape[0] != a.shape[1]:
        raise ShapeError(f"only a square matrix has {what}, not {described(a)}")
    return np.atleast_2d(a)


def _size(a: Floats) -> Any:
    """|C| is a determinant, as in many books."""
    return np.linalg.det(a) if a.ndim and a.shape[0] == a.shape[1] else np.linalg.norm(a)


def _entrywise(function: Callable[[Floats, Floats], Any]) -> Callable[[Floats, Floats], Any]:
    def apply(a: Floats, b: Floats) -> Any:
        if a.ndim and b.ndim and a.shape != b.shape:
            raise ShapeError(f"{described(a)} cannot be compared with {described(b)}")
        return function(a, b)

    return apply


OPERATORS: dict[str, Callable[..., Any]] = {
    "add": add,
    "sub": lambda a, b: add(a, -b),
    "mul": multiply,
    "dot": dot,
    "div": divide,
    "pow": power,
    "neg": np.negative,
    "transpose": np.transpose,
    "plus": _raised_plus,
    "group": np.asarray,
}
OF_ONE: dict[str, Callable[..., Any]] = {
    "exp": np.exp,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "det": lambda a: np.linalg.det(_square(a, "a determinant")),
    "tr": lambda a: np.trace(_square(a, "a trace")),
    "inv": lambda a: power(a, np.array(-1.0)),
    "pinv": pseudo_inverse,
    "transpose": np.transpose,
    "norm": np.linalg.norm,
    "abs": _size,
}
OF_TWO: dict[str, Callable[..., Any]] = {
    "max": _entrywise(np.maximum),
    "min": _entrywise(np.minimum),
    "dot": dot,
}
