"""What reading ends with: numbers to learn from, and an account of how they were chosen."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen, Ints
from algorithms.core.data import sort_classes
from algorithms.core.errors import InputError
from mlgui.document.components import Components, Projection
from mlgui.document.points import MOST_POINTS, Points


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Frozen):
    columns: tuple[str, ...]  # the features' names
    X: Floats  # N × p
    answer: str = ""  # the name of the label or target column
    labels: tuple[str, ...] | None = None
    targets: Floats | None = None
    skipped: int = 0  # rows that lacked a value
    notes: tuple[str, ...] = ()
    components: Components | None = None  # if X holds these
    original: Floats | None = None  # and the columns that they are of

    def __len__(self) -> int:
        return len(self.X)

    @property
    def y(self) -> tuple[str, ...] | Floats | None:
        return self.targets if self.labels is None else self.labels

    def rows(self, rows: Ints) -> Self:
        return replace(
            self,
            X=self.X[rows],
            original=None if self.original is None else self.original[rows],
            labels=None if self.labels is None else tuple(self.labels[n] for n in rows),
            targets=None if self.targets is None else self.targets[rows],
        )

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def projected(self, components: Components) -> Self:
        columns = f"{len(self.columns)}{' standardised' * components.standardised} columns"
        X = components.apply(self.X)
        return replace(
            self, columns=components.names, X=X, components=components, original=self.X
        ).noting(f"The features are the first two principal components of {columns}.")

    def sample(self, size: int = MOST_POINTS, seed: int = 0) -> Self:
        """At most `size` rows, drawn at random and kept in their order."""
        if len(self) <= size:
            return self
        rows = np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))
        return self.rows(rows).noting(
            f"Using a random sample of {size:,} of the {len(self):,} rows (seed {seed})."
        )

    def points(self) -> Points:
        """For the canvas: the first two features, or the first feature and the target."""
        if len(self) > MOST_POINTS:
            raise InputError(
                f"There are {len(self):,} rows, and the canvas holds {MOST_POINTS:,} points. "
                f"Take a random sample (--sample {MOST_POINTS})."
            )
        points = self._placed()
        if self.components is None or self.original is None or self.targets is not None:
            return points
        every = np.ones(len(self), dtype=bool)
        projection = Projection(points.ids, self.original, every, self.components.standardised)
        return replace(points, projection=projection)

    def _placed(self) -> Points:
        if self.targets is not None:
            xy = np.column_stack([self.X[:, 0], self.targets])
            return Points.of(xy, axes=(self.columns[0], self.answer))
        xy = np.column_stack([self.X[:, :2], np.zeros(len(self))])[:, :2]  # one feature: a line
        axes = (self.columns[0], self.columns[1] if len(self.columns) > 1 else "")
        if self.labels is None:
            return Points.of(xy, axes=axes)
        position = {name: k for k, name in enumerate(sort_classes(self.labels))}
        points = Points.of(xy, [position[name] for name in self.labels], tuple(position), axes)
        return points if len(position) > 1 else points.with_new_class()
