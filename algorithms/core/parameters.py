"""Parameters, each declared once. The form, validation, `--set` and the reference all read it."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Real as RealNumber
from typing import Any, TypeVar

import numpy as np

from algorithms.core.errors import InputError

T = TypeVar("T")
AUTO: Any = "auto"  # gives way to a real value before a learner sees it


@dataclass(frozen=True)
class Parameter(ABC):
    """What a parameter means and which values it takes."""

    label: str
    help: str = field(kw_only=True)
    symbol: str = field(default="", kw_only=True)
    rare: bool = field(default=False, kw_only=True)  # folded away under "More"
    # Shown only while each parameter named here has one of the values given.
    when: Mapping[str, tuple[object, ...]] = field(default_factory=dict, kw_only=True)

    @abstractmethod
    def convert(self, value: object) -> Any:
        """The value in its proper type, from that type or from text. Raises ValueError."""

    @abstractmethod
    def allowed(self) -> str:
        """The values it takes, in words that follow "must be"."""

    def clean(self, name: str, value: object) -> Any:
        try:
            return self.convert(value)
        except (ValueError, TypeError, OverflowError):
            raise InputError(
                f"{self.label} ({name}) must be {self.allowed()}, not {str(value)[:40]!r}."
            ) from None

    def text(self, value: Any) -> str:
        """The value as a user would type it."""
        return str(value)

    def applies(self, values: Mapping[str, object]) -> bool:
        return all(values[name] in wanted for name, wanted in self.when.items())


def read_number(value: object) -> float:
    """A number, or typed text: 0.5, 0,5, 1/2, 5e-1, inf. Raises ValueError."""
    if isinstance(value, str):
        text = value.strip().replace("−", "-").replace("∞", "inf")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise ValueError("1,000 may be one or a thousand")
        top, slash, bottom = text.replace(",", ".").partition("/")
        if slash and float(bottom) == 0:
            raise ValueError("division by zero")
        number = float(top) / float(bottom) if slash else float(top)
    elif isinstance(value, RealNumber) and not isinstance(value, bool):
        number = float(value)
    else:
        raise ValueError("not a number")
    if math.isnan(number):
        raise ValueError("not a number")
    return number


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == AUTO


def _items(value: object, separators: str) -> list[object]:
    if isinstance(value, str):
        return [part for part in re.split(separators, value.strip("()[] ")) if part]
    return list(value) if isinstance(value, list | tuple | np.ndarray) else [value]


@dataclass(frozen=True, kw_only=True)
class Real(Parameter):
    """A real number within bounds."""

    above: float | None = None  # open lower bound
    least: float | None = None
    below: float | None = None  # open upper bound
    most: float = 1e12
    slider: tuple[float, float] | None = None
    log: bool = False
    infinite: str = ""  # if infinity is allowed, what it is called
    auto: Callable[[int], float] | None = None  # what "auto" means for so many columns

    def convert(self, value: object) -> Any:
        if self.auto and _is_auto(value):
            return AUTO
        number = read_number(value)
        if number == math.inf and self.infinite:
            return number
        if (
            abs(number) == math.inf
            or number > self.most
            or (self.above is not None and number <= self.above)
            or (self.least is not None and number < self.least)
            or (self.below is not None and number >= self.below)
        ):
            raise ValueError("out of range")
        return number

    def allowed(self) -> str:
        upper = ("at most", self.most) if self.below is None else ("below", self.below)
        bounds = [("above", self.above), ("at least", self.least), upper]
        words = " and ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)
        return (
            f"a number {words}" + ", or inf" * bool(self.infinite) + ", or auto" * bool(self.auto)
        )

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else f"{value:.12g}"


@dataclass(frozen=True, kw_only=True)
class Whole(Parameter):
    """A whole number within bounds."""

    least: int = 0
    most: int = 1_000_000_000
    slider: tuple[int, int] | None = None
    log: bool = False

    def convert(self, value: object) -> int:
        number = read_number(value)
        if not (self.least <= number <= self.most and number.is_integer()):
            raise ValueError("out of range")
        return int(number)

    def allowed(self) -> str:
        return f"a whole number from {self.least} to {self.most}"


class Flag(Parameter):
    def convert(self, value: object) -> Any:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError("neither true nor false")
        return word in ("true", "yes", "on", "1")

    def allowed(self) -> str:
        return "true or false"

    def text(self, value: Any) -> str:
        return "true" if value else "false"


class FlagOrAuto(Flag):
    def convert(self, value: object) -> Any:
        return AUTO if _is_auto(value) else super().convert(value)

    def allowed(self) -> str:
        return "auto, true or false"

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else super().text(value)


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """One of a few named options."""

    options: Mapping[Any, str]  # a word, True or False -> what the form calls it

    def convert(self, value: object) -> Any:
        for option in self.options:
            if str(value).lower() == str(option).lower():
                return option
        raise ValueError("not an option")

    def allowed(self) -> str:
        return "one of " + ", ".join(map(self.text, self.options))

    def text(self, value: Any) -> str:
        return str(value).lower()

    def applies(self, values: Mapping[str, object]) -> bool:
        return len(self.options) > 1 and super().applies(values)


class ChoiceOrShares(Choice):
    """A named option, or one positive number for each class."""

    def convert(self, value: object) -> str | tuple[float, ...]:
        if isinstance(value, str) and value in self.options:
            return value
        shares = tuple(read_number(item) for item in _items(value, r"[,;:\s]+"))
        if len(shares) < 2 or not all(0 < share < 1e12 for share in shares):
            raise ValueError("not shares")
        return shares

    def allowed(self) -> str:
        return f"{super().allowed()}, or a positive number for each class, such as 0.3, 0.7"

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else ", ".join(f"{share:.12g}" for share in value)


@dataclass(frozen=True, kw_only=True)
class Layers(Parameter):
    """The sizes of a network's hidden layers. There may be none."""

    most_layers: int = 12
    most_units: int = 512

    def convert(self, value: object) -> tuple[int, ...]:
        if isinstance(value, str) and value.strip().lower() == "none":
            return ()
        size = Whole("", help="", least=1, most=self.most_units)
        sizes = tuple(size.convert(item) for item in _items(value, r"[,x×\s]+"))
        if len(sizes) > self.most_layers:
            raise ValueError("too deep")
        return sizes

    def allowed(self) -> str:
        return (
            f"up to {self.most_layers} layer sizes from 1 to {self.most_units}, "
            "such as 8x8, or none"
        )

    def text(self, value: Any) -> str:
        return "x".join(map(str, value)) or "none"


def declare(default: T, parameter: Parameter) -> T:
    """A dataclass field that carries its declaration."""
    return field(default=default, metadata={"parameter": parameter})


@cache
def declared(owner: Any) -> Mapping[str, Parameter]:
    """The declarations of a dataclass by name, the common ones first."""
    found = [(f.name, f.metadata["parameter"]) for f in fields(owner) if "parameter" in f.metadata]
    return dict(sorted(found, key=lambda item: (item[1].rare, item[1] in (MAX_STEPS, STANDARDIZE))))


def tolerance(help: str, least: float = 0, **more: Any) -> Real:
    """The fraction by which a learner tells that it has arrived."""
    return Real("Tolerance", least=least, below=1, rare=True, help=help, **more)


SEED = Whole(
    "Seed",
    most=2**32 - 1,
    rare=True,
    help="Fixes every random draw. The same seed gives the same run.",
)
RIDGE = Real(
    "Ridge penalty",
    symbol="λ",
    least=0,
    slider=(1e-6, 1000),
    log=True,
    help="Adds (λ/2)‖w‖² to half the sum of squared residuals, which shrinks every weight but the "
    "constant.",
)
MAX_STEPS = Whole(
    "Step limit",
    rare=True,
    help="The run stops after this many steps of any kind, finished or not.",
)
STANDARDIZE = FlagOrAuto(
    "Standardise",
    rare=True,
    help="Train on each column, and a regression's target, minus its mean and divided by its "
    "deviation. auto does so only where a default that has units would fail on the data.",
)
