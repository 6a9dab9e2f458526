"""Reading a typed number, and deciding whether it is near enough. Nothing typed is ever run."""

import math
import re
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from algorithms.core.wording import show
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.parsing import parse

LONGEST = 80
# In 1/2√2 and 1/2×10³, all that follows the stroke is one number.
BELOW = (
    r"/ ?([\d.]+ ?\*? ?(?:√|sqrt) ?(?:[\d.]+|\([\d.]+\))"
    r"|[\d.]+ ?[*×] ?10(?:\^[-−+]?\d+|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))"
)
MOST_PLACES = 4  # beyond these, significant figures are asked for instead
FORMS = "Type one number, such as −2, 0.75 (or 0,75), 3/4, 1/√2 or ln(9)/4."


class Verdict(NamedTuple):
    # What cannot be read, or is true but not what was asked, is to be typed again at no cost.
    outcome: Literal["right", "follows", "wrong", "again"]
    words: str = ""


def read_number(text: str) -> float:
    """A number, or arithmetic that comes to one. A comma is a decimal point."""
    if not text.strip():
        raise InputError(f"A box is still empty. {FORMS}")
    if len(text) > LONGEST:
        raise InputError(f"That is too long for a number. {FORMS}")
    plain = re.sub(r"x(?= ?10)", "*", re.sub(r",(?=\d)", ".", text.lower()))
    try:
        value = Values({}, {}).of(parse(re.sub(BELOW, r"/(\1)", plain), {}))
    except InputError:
        value = np.array(math.nan)
    if value.ndim or not np.isfinite(value):
        raise InputError(f"“{text.strip()}” is not a number. {FORMS}")
    return float(value)


def number_in(text: str) -> float | None:
    try:
        return read_number(text)
    except InputError:
        return None


def places_for(*answers: ArrayLike) -> int:
    """The decimal places to ask for: two, or as many as keep the smallest from rounding to 0."""
    sizes = np.abs(np.concatenate([[0.01], *map(np.ravel, answers)]))
    return math.ceil(-math.log10(sizes[sizes > 0].min()) - 1e-9)


def precision(places: int) -> str:
    words = {2: "two", 3: "three", 4: "four"}
    wanted = f"{words[places]} decimal places" if places in words else "three significant figures"
    return f"Give each number exactly, or to {wanted}."


def near_enough(typed: ArrayLike, true: ArrayLike) -> bool:
    """Right to the places asked for, or within 1%, which rounding on the way may cost."""
    typed, true = np.ravel(typed), np.ravel(true)
    size, places = np.abs(true), places_for(true)
    slack = np.maximum(0.01 * size, 0.5 * 10.0**-places * (places <= MOST_PLACES)) * (1 + 1e-9)
    slack[size == 0] = 0.001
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


def listed(given: dict[str, ArrayLike]) -> str:
    """Named values in a row, which may break only between them."""
    equations = (f"{name} = {written(value)}" for name, value in given.items())
    return ",   ".join(equation.replace(" ", "\u00a0") for equation in equations)
