"""Conditions such as `errors = 0` or `length(model.w) < 2`. They are matched, never executed."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from algorithms.core.errors import InputError, unknown
from algorithms.core.parameters import read_number
from algorithms.core.state import Status

Facts = Mapping[str, Any]  # numbers, words, arrays, and functions of a place

SUMMARIES: dict[str, Callable[[Any], Any]] = {
    "min": np.min,
    "max": np.max,
    "sum": np.sum,
    "count": len,
    "length": np.linalg.norm,
}
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|<|>|=)\s*([^<>=]+?)(?:\s*(?:±|\+-)\s*(\S+))?")
DECIMAL = re.compile(r"[+-]?\d*(?:[.,](\d*))?(?:[eE]([+-]?\d{1,2}))?")
STATUSES = (*get_args(Status), "refused")
CALL = re.compile(r"(\w+)\((.*)\)")
PATH = re.compile(r"([^\W\d][\w.-]*)((?:\[[1-9]\d{0,5}\])*)")


def parse_number(text: str) -> float | None:
    try:
        return read_number(text)
    except (ValueError, OverflowError):
        return None


@dataclass(frozen=True)
class Quantity:
    name: str
    entry: tuple[int, ...] = ()  # counted from 1
    summary: str = ""
    place: tuple[float, ...] = ()  # for y(1, 2)

    def read(self, facts: Facts) -> float | str | None:
        """None while there is no such value, as before a model exists."""
        value = facts.get(self.name)
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, bool | np.bool_):
            return "true" if value else "false"
        try:
            if callable(value):
                value = value(*self.place)
            for n in self.entry:
                value = value[n - 1]
            number = float(np.asarray(SUMMARIES.get(self.summary, np.asarray)(value)).item())
        except (IndexError, KeyError, TypeError, ValueError):
            return None
        return None if math.isnan(number) else number


@dataclass(frozen=True)
class Condition:
    text: str
    quantity: Quantity
    relation: str
    other: float | Quantity  # a bare name is a word if the quantity is one
    tolerance: float

    def holds(self, facts: Facts) -> bool:
        value = self.quantity.read(facts)
        if isinstance(value, str):
            same = isinstance(self.other, Quantity) and value == self.other.name
            return self.relation == ("=" if same else "!=")
        other = self.other.read(facts) if isinstance(self.other, Quantity) else self.other
        if value is None or other is None or isinstance(other, str):
            return False
        if self.relation in ORDERS:
            return bool(ORDERS[self.relation](value, other))
        same = value == other or abs(value - other) <= self.tolerance
        return same == (self.relation == "=")

    def check_names(self, facts: Facts) -> None:
        if self.quantity.name not in facts:
            raise unknown("quantity", self.quantity.name, facts)
        worded = isinstance(self.quantity.read(facts), str)
        if isinstance(self.other, Quantity) and not worded and self.other.name not in facts:
            raise unknown("quantity", self.other.name, facts)


def parse_conditions(text: str) -> tuple[Condition, ...]:
    return tuple(_condition(part.strip()) for part in re.split(r"\sand\s", text))


def _condition(text: str) -> Condition:
    match = CONDITION.fullmatch(text) if len(text) < 200 else None
    if match is None:
        raise InputError(
            f"'{text}' is not a condition. Write a quantity, one of = != < <= > >=, and a value, "
            "as in 'errors = 0'."
        )
    left, relation, right, allowance = match.groups()
    number = parse_number(right)
    tolerance = parse_number(allowance) if allowance else 0.5 * 10.0 ** -max(_decimals(right), 2)
    if tolerance is None or tolerance < 0:
        raise InputError(f"'{allowance}' is not a tolerance. Write a number, as in ± 0.05.")
    other = _quantity(right) if number is None else number
    if left == "status" and right not in STATUSES:
        raise unknown("status", right, STATUSES)
    return Condition(text, _quantity(left), relation, other, tolerance)


def _decimals(text: str) -> int:
    """Of a number as it is written: 0.125 and 1e-3 have three. Anything else has none."""
    match = DECIMAL.fullmatch(text.replace("−", "-"))
    return len(match[1] or "") - int(match[2] or 0) if match else 0


def _quantity(text: str) -> Quantity:
    summary, path = "", text
    if call := CALL.fullmatch(text):
        place = tuple(x for part in call[2].split(",") if (x := parse_number(part)) is not None)
        if len(place) == call[2].count(",") + 1:
            return Quantity(call[1], place=place)
        summary, path = call.groups()
        if summary not in SUMMARIES:
            raise unknown("function", summary, SUMMARIES)
    if (match := PATH.fullmatch(path)) is None:
        raise InputError(
            f"'{text}' is not a quantity. Write a name such as errors, model.w[1] (counting "
            "from 1), length(model.w) or y(1, 2)."
        )
    return Quantity(match[1], tuple(map(int, re.findall(r"\d+", match[2]))), summary)
