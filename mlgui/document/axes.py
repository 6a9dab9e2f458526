"""Which two directions through the table the canvas shows, and the slice that it shades."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen, Ints
from algorithms.core.errors import InputError
from algorithms.core.plane import Plane
from algorithms.core.scaling import Scaling
from algorithms.core.wording import shortened
from mlgui.document.directions import component_name, fisher_directions, principal_directions
from mlgui.document.experiment import Setup
from mlgui.document.gaps import usual_values

# A column's position in the table, or a key of COMPONENTS or FISHER. Above a number line the
# second axis is the title of the curve that is drawn there.
Axis = int | str
COMPONENTS = {"pc1": "Principal component 1", "pc2": "Principal component 2"}
FISHER = {"fisher1": "Fisher's direction 1", "fisher2": "Fisher's direction 2"}
FEW = 6  # inputs, beyond which two columns say too little of a table to open on


def offered(setup: Setup, upright: bool) -> dict[Axis, str]:
    """What an axis can show, with its name."""
    columns = setup.columns if upright else setup.columns[: setup.p]
    classes = len(np.unique(setup.points.labels[setup.training]))
    derived: dict[Axis, str] = {}
    if setup.p > 2 and np.count_nonzero(setup.training) > 2:
        derived |= COMPONENTS.items()
        derived |= list(FISHER.items())[: (classes - 1) * (setup.task == "classify")]
    return derived | {k: setup.column_names[k] for k in columns}


def settled(setup: Setup, wanted: tuple[Axis, ...] = ()) -> tuple[Axis, Axis]:
    """The axes that were asked for if they can be shown, and otherwise the usual ones."""
    columns = setup.columns
    if len(columns) == 1:
        return columns[0], wanted[1] if wanted and isinstance(wanted[1], str) else ""
    if len(columns) == 2:
        return columns[0], columns[1]
    across, up = offered(setup, False), offered(setup, True)
    if len(wanted) == 2 and wanted[0] != wanted[1] and wanted[0] in across and wanted[1] in up:
        return wanted[0], wanted[1]
    if setup.p > FEW and "pc1" in across:
        return "pc1", "pc2"
    X = setup.X[setup.complete]
    varying = np.argsort(~(X[:1] != X).any(axis=0), kind="stable")
    first, second = sorted(varying[:2].tolist())
    return columns[first], columns[second]


def named(setup: Setup, names: list[str]) -> tuple[Axis, Axis]:
    """From what a user typed: names of columns, their places among those used, or keys."""
    options = offered(setup, upright=True)
    known: dict[str, Axis] = {str(k + 1): column for k, column in enumerate(setup.columns)}
    known |= {key: key for key in options if isinstance(key, str)}
    for name, k in zip(setup.names, setup.columns, strict=True):
        known |= dict.fromkeys((name.casefold(), unicodedata.normalize("NFKC", name).casefold()), k)
    axes = tuple(known.get(name.strip().casefold(), "") for name in names)
    if len(setup.columns) > 1 and len(axes) == 2 and settled(setup, axes) == axes:
        return axes[0], axes[1]
    if len(setup.columns) <= 2:
        raise InputError(
            f"These points are drawn on {' and '.join(setup.names)}, as they have no other "
            "columns in use. Leave the axes out, or use more columns (--columns)."
        )
    choices = [key if isinstance(key, str) else shortened(options[key], 30) for key in options]
    raise InputError(
        f"The axes must be two different ones of: {', '.join(choices[:16])}"
        f"{', …' * (len(choices) > 16)}. A target can only be the second."
    )


@dataclass(frozen=True, eq=False)
class CanvasAxes(Frozen):
    """Two directions, which stay as they are while points are edited."""

    keys: tuple[Axis, Axis]
    matrix: Floats  # 2 × D, as in `Plane`
    basis: Floats  # 2 × D
    offset: Floats  # 2: taken off, so that derived directions have the mean at 0
    titles: tuple[str, str] = ("", "")  # of derived directions

    @classmethod
    def of(cls, setup: Setup, wanted: tuple[Axis, ...] = ()) -> Self:
        """Whatever is fitted here is fitted to the training rows alone."""
        keys, D, p = settled(setup, wanted), len(setup.columns), setup.p
        matrix, offset, titles = np.zeros((2, D)), np.zeros(2), ["", ""]
        for row, key in enumerate(keys):
            if isinstance(key, int):
                matrix[row, setup.columns.index(key)] = 1
        if D <= 2 or all(isinstance(key, int) for key in keys):
            return cls(keys, matrix, matrix, offset)
        X = setup.X[setup.training]
        scaling = Scaling.of(X)
        size = scaling.deviations if setup.standardise else np.ones(p)
        Z, derived = (X - scaling.means) / size, {}
        if COMPONENTS.keys() & set(keys):
            directions, shares = principal_directions(Z)
            for k, key in enumerate(COMPONENTS):
                derived[key] = directions[k], component_name(k + 1, shares[k])
        if fisher := FISHER.keys() & set(keys):
            directions = fisher_directions(Z, setup.points.labels[setup.training])
            derived |= {key: (w, FISHER[key]) for key, w in zip(FISHER, directions, strict=False)}
        for row, key in enumerate(keys):
            if isinstance(key, str):
                matrix[row, :p], titles[row] = derived[key][0] / size, derived[key][1]
                offset[row] = matrix[row, :p] @ scaling.means
        # Fisher's directions point to where the classes vary least, and a slice along them would
        # soon leave the data. So it follows the average point that is seen at each place.
        spread = np.cov(X.T, bias=True) if fisher else np.diag(np.append(size, [1] * (D - p)) ** 2)
        basis = np.linalg.pinv(matrix @ spread @ matrix.T, hermitian=True) @ matrix @ spread
        return cls(keys, matrix, basis, offset, (titles[0], titles[1]))

    @property
    def are_columns(self) -> bool:
        return not any(self.titles)

    def looks_like(self, other: "CanvasAxes") -> bool:
        return np.array_equal(self.matrix, other.matrix)

    def names(self, setup: Setup) -> tuple[str, str]:
        across, up = (
            setup.column_names[key] if isinstance(key, int) else title
            for key, title in zip(self.keys, self.titles, strict=True)
        )
        return across, up


@lru_cache(maxsize=4)
def _places(axes: CanvasAxes, setup: Setup) -> Floats:
    return setup.table @ axes.matrix.T - axes.offset


@dataclass(frozen=True, eq=False)
class CanvasView:
    """The axes, and the slice through the mean or through one point."""

    axes: CanvasAxes
    setup: Setup
    row: int | None = None  # of that point

    @classmethod
    def of(cls, setup: Setup, wanted: tuple[Axis, ...] = ()) -> Self:
        return cls(CanvasAxes.of(setup, wanted), setup)

    @classmethod
    def selecting(cls, axes: CanvasAxes, setup: Setup, ids: Collection[int]) -> Self:
        """Through the selected point, if there is just one."""
        rows = setup.points.rows(list(ids) if len(ids) == 1 and setup.p > 1 else [])
        return cls(axes, setup, next((int(row) for row in rows if setup.complete[row]), None))

    def on(self, setup: Setup) -> Self:
        """The same axes, for the points at another step or on the other side."""
        return self if setup is self.setup else replace(self, setup=setup, row=None)

    @property
    def is_line(self) -> bool:
        return len(self.setup.columns) == 1

    @property
    def above(self) -> str:
        """The title of what is to be drawn above a number line."""
        return str(self.axes.keys[1]) if self.is_line else ""

    @property
    def shows_target(self) -> bool:
        return self.setup.task == "regress" and self.axes.keys[1] == self.setup.columns[-1]

    @property
    def is_slice(self) -> bool:
        """Whether some input is held fixed to draw the model."""
        return self.setup.p > 2 - self.shows_target

    @property
    def names(self) -> tuple[str, str]:
        return self.axes.names(self.setup)

    @property
    def xy(self) -> Floats:
        """Where each point is drawn; NaN for one that is skipped."""
        setup = self.setup
        return setup.table if len(setup.columns) == 2 else _places(self.axes, setup)

    @cached_property
    def through(self) -> Floats:
        setup = self.setup
        if self.row is not None:
            return np.asarray(setup.table[self.row])
        training = setup.table[setup.training]
        return training.mean(axis=0) if len(training) else np.zeros(len(setup.columns))

    @property
    def slice_name(self) -> str:
        which = "the mean" if self.row is None else f"point {self.row + 1}"
        return f"slice through {which}" * self.is_slice

    @cached_property
    def plane(self) -> Plane | None:
        """None where the axes are all the columns there are."""
        if len(self.setup.columns) == 2:
            return None
        axes = self.axes
        origin = self.through - (axes.matrix @ self.through - axes.offset) @ axes.basis
        return Plane(axes.matrix, axes.basis, origin, self.setup.p)

    def new_rows(self, xy: Floats, target: float = 0.0) -> Floats:
        """Whole rows of the table for new points at these places in the slice."""
        setup, xy = self.setup, np.reshape(xy, (-1, 2))
        values = setup.points.values
        rows = np.tile(_tidy(usual_values(values, ())), (len(xy), 1))  # for the unused columns
        start = self.through if self.row is not None else _tidy(self.through)
        rows[:, setup.columns] = self._put(np.tile(start, (len(xy), 1)), xy)
        if setup.task == "regress" and not self.shows_target:
            rows[:, setup.columns[-1]] = target
        return rows

    def moved_rows(self, rows: Ints, xy: Floats) -> Floats:
        """These rows of the table, moved within the plane. A gap that does not move stays one."""
        setup = self.setup
        old, whole = setup.table[rows], setup.points.values[rows]
        new = self._put(old, xy)
        whole[:, setup.columns] = np.where(new == old, setup.raw[rows], new)
        return whole

    def _put(self, points: Floats, xy: Floats) -> Floats:
        axes = self.axes
        if axes.are_columns:  # exactly, with no rounding
            return np.where(axes.matrix.any(axis=0), xy @ axes.basis, points)
        return points + (xy - (points @ axes.matrix.T - axes.offset)) @ axes.basis


def _tidy(means: Floats) -> Floats:
    """To four figures, which can be written down."""
    return np.array([float(f"{mean:.4g}") for mean in means.tolist()])
