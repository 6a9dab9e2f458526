"""Reading a typed number, and deciding whether it is near enough. Nothing typed is ever run."""

import math
import re
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from algorithms.core.wording import show

LONGEST = 60
_PLAIN = str.maketrans("−–,÷⁄×·⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--.//**-0123456789")
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_TERM = re.compile(
    rf"(?P<sign>[+-])? ?(?P<digits>{_DECIMAL})?(?:(?:e| ?[*x] ?10\^)(?P<power>[+-]?[0-9]{{1,3}}))?"
    rf"(?: ?\*? ?(?:√|sqrt) ?(?:(?P<root>{_DECIMAL})|\((?P<bracketed>{_DECIMAL})\)))?"
)
FORMS = "Type one number, such as −2, 0.75 (or 0,75), 3/4 or 1/√2."


def read_number(text: str) -> float:
    """A decimal with a point or a comma, a multiple of a square root, or one over another."""
    if not text.strip():
        raise InputError(f"A box is still empty. {FORMS}")
    if len(text) > LONGEST:
        raise InputError(f"That is too long for a number. {FORMS}")
    marked = re.sub("([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"^\1", " ".join(text.lower().split()))
    top, *below = (_term(side.strip()) for side in marked.translate(_PLAIN).split("/"))
    if below == [0]:
        raise InputError(f"“{text.strip()}” divides by zero. {FORMS}")
    value = top / math.prod(below) if len(below) <= 1 else math.nan
    if not all(map(math.isfinite, (value, *below))):
        raise InputError(f"“{text.strip()}” is not a number. {FORMS}")
    return value


def number_in(text: str) -> float | None:
    try:
        return read_number(text)
    except InputError:
        return None


def _term(text: str) -> float:
    found = _TERM.fullmatch(text[1:-1] if text[:1] + text[-1:] == "()" else text)
    root = found and (found["root"] or found["bracketed"])
    if not found or not (found["digits"] or root):
        return math.nan
    size = float(f"{found['sign'] or ''}{found['digits'] or 1}e{found['power'] or 0}")
    return size * math.sqrt(float(root or 1))


def near_enough(typed: ArrayLike, true: ArrayLike) -> bool:
    """Within 1%, or right to two decimal places where that is within 5%."""
    typed, true = np.ravel(typed), np.ravel(true)
    size = np.abs(true)
    slack = np.maximum(0.01 * size, np.minimum(0.005, 0.05 * size)) * (1 + 1e-9)
    slack[size == 0] = 0.001  # what rounding on the way may leave
    # 121 is not 120 rounded, though 1230 may be 1234.
    slack[(typed % 1 == 0) & (true % 1 == 0) & (size >= 1) & (size < 1000)] = 0
    return bool((np.abs(typed - true) <= slack).all())


def along(typed: ArrayLike, true: ArrayLike) -> float:
    """+1 if `typed` points along `true` to within half a degree, −1 if against it, else 0."""
    if not np.any(typed):
        return 0
    u, v = (np.ravel(vector) / np.abs(vector).max() for vector in (typed, true))
    cosine = u @ v / (np.linalg.norm(u) * np.linalg.norm(v))
    return float(np.sign(cosine)) if abs(cosine) >= math.cos(math.radians(0.5)) else 0


def as_fraction(value: float, largest: int = 99) -> Fraction | None:
    """The fraction that `value` is, if its denominator is no larger than this."""
    fraction = Fraction(value).limit_denominator(largest)
    return fraction if abs(fraction - value) <= 1e-9 * max(abs(value), 1) else None


def tidied(values: ArrayLike) -> Floats:
    """Without the dust that floating point leaves on simple fractions."""
    array = np.asarray(values, dtype=float)
    clean = [v if (f := as_fraction(v, 1000)) is None else float(f) for v in array.ravel().tolist()]
    return np.reshape(clean, array.shape)


def written(values: ArrayLike, digits: int = 3, fractions: bool = True) -> str:
    """A number, a vector or a matrix by rows: 7/3 where a decimal would have to be rounded."""
    array = np.asarray(values, dtype=float)
    if array.ndim == 2:
        rows = (", ".join(written(value, digits, fractions) for value in row) for row in array)
        return f"({'; '.join(rows)})"
    if array.ndim:
        parts = [written(part, digits, fractions) for part in array]
        return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
    fraction = as_fraction(float(array)) if fractions else None
    if fraction is None or 1000 % fraction.denominator == 0:
        return show(float(array), digits)
    return str(fraction).replace("-", "−")


def listed(given: dict[str, ArrayLike], digits: int = 3, fractions: bool = True) -> str:
    """Named values in a row, which may break only between them."""
    equations = (f"{name} = {written(value, digits, fractions)}" for name, value in given.items())
    return ",   ".join(equation.replace(" ", "\u00a0") for equation in equations)
