"""A part of a parsed scene that knows where it is, so that damage can be named."""

from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import numpy as np

from algorithms.core.arrays import LARGEST, Floats, Ints
from algorithms.core.errors import InputError
from mlgui.files.layout import MOST_NESTING

T = TypeVar("T")
NON_FINITE = ("inf", "-inf", "nan")
LARGEST_WHOLE = 2**62


class Damaged(InputError):
    pass


@dataclass(frozen=True)
class Node:
    value: Any
    place: str = ""  # such as runs[0].setup

    def refuse(self, fault: str) -> NoReturn:
        raise Damaged(f"{self.place or 'it'} {fault}")

    def __getitem__(self, key: str) -> "Node":
        child = self.get(key)
        return child if key in self.value else child.refuse("is missing")

    def get(self, key: str, default: Any = None) -> "Node":
        return Node(self.keys().get(key, default), f"{self.place}.{key}".lstrip("."))

    def keys(self) -> dict[str, Any]:
        return self._of(dict, "an object")

    def items(self) -> list["Node"]:
        return [Node(item, f"{self.place}[{k}]") for k, item in enumerate(self._of(list, "a list"))]

    def text(self) -> str:
        return self._of(str, "text")

    def flag(self) -> bool:
        return self._of(bool, "true or false")

    def whole(self, least: int = -LARGEST_WHOLE, most: int = LARGEST_WHOLE) -> int:
        number = self._of(int, "a whole number")
        if not least <= number <= most:
            self.refuse(f"should be from {least:,} to {most:,}")
        return number

    def number(self) -> float:
        return float(Node([self.value], self.place).numbers(finite=False)[0])

    def wholes(self, least: int = -LARGEST_WHOLE, most: int = LARGEST_WHOLE) -> Ints:
        values = self._of(list, "a list")
        if not set(map(type, values)) <= {int}:
            self.refuse("should hold whole numbers only")
        if values and not least <= min(values) <= max(values) <= most:
            self.refuse(f"should hold numbers from {least:,} to {most:,}")
        return np.array(values, dtype=np.intp)

    def numbers(self, finite: bool = True) -> Floats:
        values = self._of(list, "a list")
        if not all(x in NON_FINITE for x in values if type(x) not in (int, float)):
            self.refuse("should hold numbers only")
        try:
            numbers = np.array(values, dtype=object).astype(np.float64)
        except OverflowError:
            self.refuse("holds a number that is too large")
        if finite and not (np.abs(numbers) <= LARGEST).all():
            self.refuse(f"should hold numbers within ±{LARGEST:g}")
        return numbers

    def shallow(self) -> None:
        level = [self.value]
        for _ in range(MOST_NESTING):
            groups = (x.values() if isinstance(x, dict) else x for x in level)
            level = [x for group in groups for x in group if isinstance(x, dict | list)]
        if level:
            self.refuse(f"is nested more than {MOST_NESTING} deep")

    def _of(self, kind: type[T], words: str) -> T:
        if type(self.value) is not kind:
            self.refuse(f"should be {words}")
        return self.value
