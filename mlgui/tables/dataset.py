"""What reading ends with: numbers to learn from, and an account of how they were chosen."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen, Ints
from algorithms.core.data import sort_classes
from algorithms.core.wording import count
from mlgui.document.components import Components, Projection
from mlgui.document.gaps import filled, usual_values
from mlgui.document.points import MOST_POINTS, Feature, Points, check_size
from mlgui.tables.layout import listed, quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Frozen):
    columns: tuple[str, ...]  # the features' names
    X: Floats  # N × p
    answer: str = ""  # the name of the label or target column
    labels: tuple[str, ...] | None = None
    targets: Floats | None = None  # N, or N × K
    extra_targets: tuple[str, ...] = ()  # the names of those after the first
    skipped: int = 0  # rows that lacked a value
    notes: tuple[str, ...] = ()
    components: Components | None = None  # if X holds these
    original: Floats | None = None  # the table behind X, if that is filled in or holds components
    categories: tuple[str, ...] = ()  # for each column of `raw`, as `usual_values` takes them
    other_values: tuple[str, ...] = ()  # likewise, as `Feature.other_value`
    table_rows: Ints | None = None  # where its rows are in the table that was read

    def __len__(self) -> int:
        return len(self.X)

    @property
    def y(self) -> tuple[str, ...] | Floats | None:
        return self.targets if self.labels is None else self.labels

    @property
    def raw(self) -> Floats:
        return self.X if self.original is None else self.original

    def rows(self, rows: Ints) -> Self:
        return replace(
            self,
            X=self.X[rows],
            original=None if self.original is None else self.original[rows],
            table_rows=None if self.table_rows is None else self.table_rows[rows],
            labels=None if self.labels is None else tuple(self.labels[n] for n in rows),
            targets=None if self.targets is None else self.targets[rows],
        )

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def filled_from(self, training: "Dataset") -> Self:
        X = filled(self.X, usual_values(training.raw, self.categories))
        gaps = np.isnan(self.X)
        names = [self.categories[j] or self.columns[j] for j in np.flatnonzero(gaps.any(axis=0))]
        return replace(self, X=X, original=self.X).noting(
            f"Filled the gaps of {count(gaps.any(axis=1).sum(), 'row')}, in "
            f"{listed([*map(quoted, dict.fromkeys(names))])}, with the training rows' mean or "
            "commonest category."
        )

    def projected(self, components: Components) -> Self:
        columns = f"{len(self.columns)}{' standardised' * components.standardised} columns"
        X = components.apply(self.X)
        return replace(
            self, columns=components.names, X=X, components=components, original=self.raw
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
        """For the window: the features, and then any target."""
        check_size(len(self), len(self.columns) + (self.targets is not None))
        values = self.X if self.components else self.raw
        sources = () if self.components else self.categories
        others = () if self.components else self.other_values
        columns = [
            Feature(name, category=source, other_value=other)
            for name, source, other in zip_longest(self.columns, sources, others, fillvalue="")
        ]
        if self.targets is not None:
            values = np.column_stack([values, self.targets])
            columns += [Feature(self.answer), *map(target_feature, self.extra_targets)]
        points = replace(labelled(values, self.labels), columns=tuple(columns))
        if self.components is None:
            return replace(
                points, fill=self.original is not None, image=image_shape(self.columns, values)
            )
        every, standardised = np.ones(len(self), dtype=bool), self.components.standardised
        projection = Projection(points.ids, self.raw, every, standardised, self.categories)
        return replace(points, projection=projection)


def target_feature(name: str) -> Feature:
    return Feature(name, used=False, extra_target=True)


def labelled(values: Floats, labels: Sequence[str] | None) -> Points:
    if labels is None:
        return Points.of(values)
    position = {name: k for k, name in enumerate(sort_classes(labels))}
    points = Points.of(values, [position[name] for name in labels], tuple(position))
    return points if len(position) > 1 else points.with_new_class()


def image_shape(names: Sequence[str], values: Floats) -> tuple[int, int] | None:
    """The rows and columns of a picture, if the first columns are plainly its pixels."""
    size, side = len(names), math.isqrt(len(names))
    places = [re.fullmatch(r"(?:pixel[ _]?)?(\d{1,4})[_x](\d{1,4})", name) for name in names]
    if size >= 16 and all(places):
        rows, columns = (len({place[k] for place in places if place}) for k in (1, 2))
        return (rows, columns) if rows * columns == size else None
    if side * side != size or size < 16:
        return None
    grey = size >= 64 and np.nanmin(values[:, :size]) == 0 and not np.nanmax(values[:, :size] % 1)
    levels = grey and np.nanmax(values[:, :size]) in (16, 255)
    return (side, side) if levels or all("pixel" in name.casefold() for name in names) else None
