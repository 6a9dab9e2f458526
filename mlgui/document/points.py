"""The user's points. Every edit returns a new value, which is all that undo needs."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Bools, Floats, Frozen, Ints, as_numbers
from algorithms.core.errors import InputError
from mlgui.document.components import Projection

MOST_POINTS, MOST_COLUMNS, MOST_CELLS = 100_000, 2_000, 12_000_000
MOST_CLASSES = 16
GOLDEN = (5**0.5 - 1) / 2


class Feature(NamedTuple):
    """A column of numbers in the table."""

    name: str = ""  # empty where it came with none
    used: bool = True
    category: str = ""  # for a 0/1 column, the column of text that it comes from
    extra_target: bool = False  # a target after the first, which only some learners take
    other_value: str = ""  # what 0 stands for, if that category has only two values


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"There are {columns:,} columns, and the window holds {MOST_COLUMNS:,}. Use fewer "
            "(--columns), or train with 'mlgui run'."
        )
    if rows > most_rows(columns):
        wide = f" of {columns:,} columns" * (most_rows(columns) < MOST_POINTS)
        raise InputError(
            f"There are {rows:,} rows, and the window holds {most_rows(columns):,} points{wide}. "
            f"Use fewer, or a random sample (--sample {most_rows(columns)})."
        )


def most_rows(columns: int) -> int:
    return min(MOST_POINTS, MOST_CELLS // max(columns, 1))


@dataclass(frozen=True, eq=False)
class Points(Frozen):
    """The user's table: a row for each point, with its class and a lasting id."""

    values: Floats = field(default_factory=lambda: np.empty((0, 2)))  # N × C; NaN for a gap
    labels: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # positions in `classes`
    ids: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # rising, and never reused
    classes: tuple[str, ...] = ("A", "B")
    columns: tuple[Feature, ...] = (Feature(), Feature())  # C
    next_id: int = 0
    projection: Projection | None = None
    target: int | None = None  # the column that regression predicts; or else the last one used
    fill: bool = False  # whether gaps are filled, rather than their rows skipped
    image: tuple[int, int] | None = None  # its rows and columns, if the first columns are pixels
    point_names: Mapping[int, str] = field(default_factory=dict)  # by id, of those that have one

    @classmethod
    def of(
        cls,
        values: ArrayLike,
        labels: ArrayLike = 0,
        classes: tuple[str, ...] | None = None,
        names: Sequence[str] = (),
    ) -> Self:
        """`values` has a row for each point."""
        if classes is None:
            classes = tuple(ascii_uppercase[: max(2, int(np.max(labels, initial=0)) + 1)])
        if len(classes) > MOST_CLASSES:
            raise InputError(
                f"There are {len(classes)} classes, and the canvas can tell {MOST_CLASSES} apart. "
                "Choose another label column, or merge some classes."
            )
        width = np.shape(values)[1] if np.ndim(values) == 2 else 2
        columns = tuple(map(Feature, names or [""] * width))
        return cls(np.empty((0, width)), classes=classes, columns=columns).added(values, labels)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(k for k, column in enumerate(self.columns) if column.used)

    @cached_property
    def pixel_range(self) -> tuple[float, float]:
        """The values of a blank pixel and of a full one, whatever a few odd rows may hold."""
        pixels = self.values[:, : math.prod(self.image or (0,))]
        known = pixels[~np.isnan(pixels).all(axis=1)]
        if not len(known):
            return 0.0, 1.0
        return float(np.median(np.nanmin(known, 1))), float(np.median(np.nanmax(known, 1)))

    @property
    def layout(self) -> tuple[object, ...]:
        """Equal for points whose numbers mean the same, so that a model of one suits the other."""
        return self.used, len(self.columns), self.target, self.fill

    @property
    def numbers_held(self) -> int:
        return self.values.size + 2 * len(self)

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, ids: ArrayLike) -> Ints:
        """Where these points are; those that have gone are left out."""
        return np.flatnonzero(np.isin(self.ids, ids))

    def held_out(self, fraction: float) -> Bools:
        """Spread evenly over the ids, so no point changes sides when others come or go."""
        held: Bools = ((self.ids + 1) * GOLDEN) % 1 < fraction
        return held

    def refitted(self, held_out: float) -> Self:
        """With principal components that the held-out points have had no say in."""
        old = self.projection
        if old is None:
            return self
        training = ~self.held_out(held_out)
        if np.array_equal(self.ids[training], old.ids[old.training]):
            return self
        X = old.rows_behind(self.ids, self.values[:, :2])
        new = replace(old, ids=self.ids, X=X, training=training)
        try:
            values = np.column_stack([new.components.apply(X), self.values[:, 2:]])
            names = zip(self.columns, new.components.names, strict=False)
            columns = *(column._replace(name=name) for column, name in names), *self.columns[2:]
            return replace(self, values=values, columns=columns, projection=new)
        except InputError:  # too few training points to have components, or to learn from
            return self

    def added(self, values: ArrayLike, labels: ArrayLike) -> Self:
        new = _checked(values).reshape(-1, len(self.columns))
        if len(self) and len(self) + len(new) > (most := most_rows(len(self.columns))):
            raise InputError(f"The canvas holds up to {most:,} points. Erase some first.")
        check_size(*new.shape)
        return replace(
            self,
            values=np.vstack([self.values, new]),
            labels=np.r_[self.labels, np.broadcast_to(np.asarray(labels, np.intp), len(new))],
            ids=np.r_[self.ids, self.next_id + np.arange(len(new))],
            next_id=self.next_id + len(new),
        )

    def erased(self, ids: ArrayLike) -> Self:
        keep = ~np.isin(self.ids, ids)
        if keep.all():
            return self
        return replace(self, values=self.values[keep], labels=self.labels[keep], ids=self.ids[keep])

    def moved(self, ids: ArrayLike, values: ArrayLike) -> Self:
        """`values` holds the new rows, in the order of the old."""
        rows, new = self.rows(ids), _checked(values).reshape(-1, len(self.columns))
        if np.array_equal(self.values[rows], new, equal_nan=True):
            return self
        table = self.values.copy()
        table[rows] = new
        return replace(self, values=table)

    def using(self, used: Collection[int]) -> Self:
        if not used:
            raise InputError("A learner needs a column to learn from. Tick another one first.")
        columns = (
            column._replace(used=k in used, extra_target=column.extra_target and k not in used)
            for k, column in enumerate(self.columns)
        )
        return self if set(used) == set(self.used) else replace(self, columns=tuple(columns))

    def with_new_column(self, before: int | None = None) -> Self:
        """Of zeros: at the end, or in front of the column `before`."""
        check_size(len(self), len(self.columns) + 1)
        k = len(self.columns) if before is None else before
        return replace(
            self,
            values=np.insert(self.values, k, 0, axis=1),
            columns=(*self.columns[:k], Feature(), *self.columns[k:]),
            target=None if self.target is None else self.target + (self.target >= k),
            projection=self.projection if k >= 2 else None,
        )

    def with_new_target(self) -> Self:
        points = self.with_new_column()
        return replace(points, columns=(*self.columns, Feature(used=False, extra_target=True)))

    def relabelled(self, ids: ArrayLike, label: int) -> Self:
        labels = np.where(np.isin(self.ids, ids), label, self.labels)
        return self if np.array_equal(labels, self.labels) else replace(self, labels=labels)

    def with_new_class(self, name: str | None = None) -> Self:
        if len(self.classes) == MOST_CLASSES:
            raise InputError(f"There can be up to {MOST_CLASSES} classes. Reuse one of them.")
        if name is None:
            name = next(letter for letter in ascii_uppercase if letter not in self.classes)
        return replace(self, classes=(*self.classes, self._new_name(name)))

    def with_class_named(self, label: int, name: str) -> Self:
        if name.strip() == self.classes[label]:
            return self
        classes = (*self.classes[:label], self._new_name(name), *self.classes[label + 1 :])
        return replace(self, classes=classes)

    def without_class(self, label: int) -> Self:
        """Erases the class with its points."""
        if len(self.classes) <= 2:
            raise InputError("Two classes always stay. Erase this one's points instead.")
        rest = self.erased(self.ids[self.labels == label])
        classes = self.classes[:label] + self.classes[label + 1 :]
        return replace(rest, labels=rest.labels - (rest.labels > label), classes=classes)

    def _new_name(self, name: str) -> str:
        name = name.strip()
        if not name:
            raise InputError("A class needs a name. Type at least one character.")
        if name in self.classes:
            raise InputError(f"There is already a class called {name}. Choose another name.")
        return name


def _checked(values: ArrayLike) -> Floats:
    """Numbers of a usable size, among which NaN is a gap."""
    numbers = np.array(values, dtype=float)
    as_numbers(np.where(np.isnan(numbers), 0, numbers), "The point")
    return numbers
