"""Parameters that hold a vector, a matrix or a short list."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.parameters import Parameter, read_number

Vector = tuple[float, ...]
Rows = tuple[Vector, ...]


def with_column(A: Floats, k: int, xy: Floats) -> Floats:
    """A, with column k dragged to `xy`."""
    return np.where(np.arange(2) == k, xy.round(1)[:, None], A)


def _flat(value: object) -> list[float]:
    if isinstance(value, str):
        if re.search(r"\d,\d", value) and re.search(r"\d,?\s+[-−+.\d]", value):
            raise ValueError("0,5 1,5 may be two numbers or four")
        return [read_number(part) for part in re.split(r"[\s,;()\[\]]+", value) if part]
    if not isinstance(value, list | tuple | np.ndarray):
        return [read_number(value)]
    rows = [item if isinstance(item, list | tuple | np.ndarray) else [item] for item in value]
    if len({len(row) for row in rows}) > 1:
        raise ValueError("rows of different lengths")
    return [read_number(item) for row in rows for item in row]


@dataclass(frozen=True, kw_only=True)
class Numbers(Parameter):
    """A vector. It is read from a list, or from text such as "3, 1/2"."""

    count: int = 2
    fewest: int | None = None  # if it may be shorter than `count`
    least: float = -20
    most: float = 20

    def convert(self, value: object) -> Any:
        numbers = _flat(value)
        if not (self.fewest or self.count) <= len(numbers) <= self.count:
            raise ValueError("too few or too many")
        if not all(self.least <= number <= self.most for number in numbers):
            raise ValueError("out of range")
        return tuple(round(number, 15) + 0.0 for number in numbers)  # no square may underflow

    def allowed(self) -> str:
        count = f"{self.fewest} to {self.count}" if self.fewest else self.count
        return f"{count} numbers from {self.least:g} to {self.most:g}, with points for decimals"

    def text(self, value: Any) -> str:
        return ", ".join(f"{number:.12g}" for number in value)


@dataclass(frozen=True, kw_only=True)
class Square(Numbers):
    """A 2 × 2 matrix, row by row: [[1, 2], [3, 4]] or "1, 2; 3, 4"."""

    count: int = 4

    def convert(self, value: object) -> Rows:
        a, b, c, d = super().convert(value)
        return (a, b), (c, d)

    def allowed(self) -> str:
        return f"two rows of two numbers from {self.least:g} to {self.most:g}"

    def text(self, value: Any) -> str:
        return "; ".join(Numbers.text(self, row) for row in value)


@dataclass(frozen=True, kw_only=True)
class Covariance(Square):
    def convert(self, value: object) -> Rows:
        (a, b), (c, d) = rows = super().convert(value)
        if b != c or min(a, d) < 0 or b * b > a * d * (1 + 1e-13):
            raise ValueError("not a covariance")
        return rows

    def allowed(self) -> str:
        return f"a symmetric matrix with variances from 0 to {self.most:g} and C₁₂² ≤ C₁₁C₂₂"
