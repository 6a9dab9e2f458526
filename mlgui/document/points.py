"""The user's points. Every edit returns a new value, which is all that undo needs."""

from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Bools, Floats, Frozen, Ints, as_numbers
from algorithms.core.errors import InputError
from mlgui.document.components import Projection

MOST_POINTS = 100_000
MOST_CLASSES = 16
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Points(Frozen):
    xy: Floats = field(default_factory=lambda: np.empty((0, 2)))  # in regression, (x, t)
    labels: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # positions in `classes`
    ids: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # rising, and never reused
    classes: tuple[str, ...] = ("A", "B")
    axes: tuple[str, str] = ("", "")  # the columns' names, where they came with any
    next_id: int = 0
    projection: Projection | None = None  # if the axes are principal components

    @classmethod
    def of(
        cls,
        xy: ArrayLike,
        labels: ArrayLike = 0,
        classes: tuple[str, ...] | None = None,
        axes: tuple[str, str] = ("", ""),
    ) -> Self:
        if classes is None:
            classes = tuple(ascii_uppercase[: max(2, int(np.max(labels, initial=0)) + 1)])
        if len(classes) > MOST_CLASSES:
            raise InputError(
                f"There are {len(classes)} classes, and the canvas can tell {MOST_CLASSES} apart. "
                "Choose another label column, or merge some classes."
            )
        return cls(classes=classes, axes=axes).added(xy, labels)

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
        new = Projection(self.ids, old.rows_behind(self.ids, self.xy), training, old.standardised)
        try:
            return replace(
                self, xy=new.components.apply(new.X), axes=new.components.names, projection=new
            )
        except InputError:  # too few training points to have components, or to learn from
            return self

    def added(self, xy: ArrayLike, labels: ArrayLike) -> Self:
        new = as_numbers(xy, "The point").reshape(-1, 2)
        if len(self) + len(new) > MOST_POINTS:
            raise InputError(f"The canvas holds up to {MOST_POINTS:,} points. Erase some first.")
        return replace(
            self,
            xy=np.vstack([self.xy, new]),
            labels=np.r_[self.labels, np.broadcast_to(np.asarray(labels, np.intp), len(new))],
            ids=np.r_[self.ids, self.next_id + np.arange(len(new))],
            next_id=self.next_id + len(new),
        )

    def erased(self, ids: ArrayLike) -> Self:
        keep = ~np.isin(self.ids, ids)
        if keep.all():
            return self
        return replace(self, xy=self.xy[keep], labels=self.labels[keep], ids=self.ids[keep])

    def moved(self, ids: ArrayLike, xy: ArrayLike) -> Self:
        """`xy` holds the new places in the order of the rows."""
        places = self.xy.copy()
        places[self.rows(ids)] = as_numbers(xy, "The point")
        return self if np.array_equal(places, self.xy) else replace(self, xy=places)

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
