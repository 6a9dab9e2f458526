"""A lab is a frozen value. Typing or dragging gives another, and all that is shown follows."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import Term
from algorithms.core.arrays import Floats
from algorithms.core.errors import unknown
from algorithms.core.explanation import Working, work
from algorithms.core.marks import Handle
from algorithms.core.parameters import Parameter, Real, Whole, declared
from algorithms.core.rounding import snapped_products
from algorithms.core.views import Plot, View
from mlgui.course.labs import ABOUT
from mlgui.course.labs.vectors import Numbers

UNDEFINED = float("nan")
MOST_FIGURES = 7  # nobody would check longer numbers on paper


@dataclass(frozen=True)
class LabExplanation:
    """What is said about a lab as it stands."""

    text: str
    figures: Mapping[str, str]  # the key numbers as plain text, which can keep up with a drag
    working: tuple[Working, ...]


@dataclass(frozen=True)
class Lab(ABC):
    id: ClassVar[str]
    clock: ClassVar[str] = ""  # the whole-number value that Play counts up
    picture_share: ClassVar[float] = 0.62  # of the height, when the second view is below

    @property
    def title(self) -> str:
        return ABOUT[self.id].title

    @property
    def summary(self) -> str:
        return ABOUT[self.id].summary

    @abstractmethod
    def readings(self) -> dict[str, float]:
        """Always the same names. One that does not exist here is NaN, which passes no check."""

    @abstractmethod
    def picture(self) -> Plot: ...

    @abstractmethod
    def views(self) -> dict[str, View]:
        """Second views, by title. A plot among them may have handles too."""

    @abstractmethod
    def account(self) -> LabExplanation: ...

    @abstractmethod
    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        """The values that put a handle at `xy`. They may lie beyond their bounds."""

    @property
    def heading(self) -> str:
        """The picture has one if the second view is its equal, and goes beside it given room."""
        return ""

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        return declared(cls)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def with_values(self, values: Mapping[str, object]) -> Self:
        """Takes numbers, lists or typed text. Raises InputError."""
        parameters = self.parameters()
        for name in values:
            if name not in parameters:
                raise unknown(f"value of the {self.id} lab called", name, parameters)
        return replace(self, **{k: parameters[k].clean(k, value) for k, value in values.items()})

    def counter(self) -> Whole | None:
        """The declaration of `clock`, while it is in use."""
        parameter = self.parameters().get(self.clock)
        return (
            parameter if isinstance(parameter, Whole) and parameter.applies(self.values()) else None
        )

    def dragged(self, key: str, xy: ArrayLike) -> Self:
        """A value stops at its bound, however far the handle is pulled."""
        values = dict(self.pulled(key, np.asarray(xy, dtype=float)))
        for name, value in values.items():
            if isinstance(parameter := self.parameters()[name], Real | Numbers):
                values[name] = np.clip(value, parameter.least, parameter.most).tolist()
        return self.with_values(values)

    def nudged(self, handle: Handle, stride: Floats) -> Self:
        """Moves a handle by the fewest strides that make a difference, since drags are rounded."""
        unmoved = self.dragged(handle.key, handle.xy)
        tries = (self.dragged(handle.key, handle.xy + k * stride) for k in range(1, 30))
        return next((lab for lab in tries if lab not in (self, unmoved)), self)


def worked(name: str, formula: str, numbers: Term | None, result: ArrayLike) -> Working:
    """A line of working, without its numbers if they would have to be very long to add up."""
    line = work(name, formula, numbers, result)
    shown = re.findall(r"[\d.]+", " ".join(line.numbers))
    if any(len(number.replace(".", "").lstrip("0")) > MOST_FIGURES for number in shown):
        return replace(line, numbers=())
    return line


def product(first: Floats, second: Floats) -> Floats:
    """`first @ second`, in which 0.1 · 3 − 0.3 · 1 is 0, as it is on paper."""
    return snapped_products(first.T, second)
