"""A setup made ready for training: the split, the scaling and the algorithm itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.data import Data, prepare, sort_classes
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Learner
from algorithms.core.marks import ColourRole
from algorithms.core.scaling import Scaling
from algorithms.core.step import Training
from algorithms.core.viewport import Viewport
from algorithms.registry import as_given
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.engine.units import in_learner_units


@dataclass(frozen=True, eq=False)
class PreparedRun:
    setup: Setup
    training: Training
    kept: Mapping[str, Any] | None = None  # the values of a model that is given, not trained

    @classmethod
    def of(cls, setup: Setup, scaling: Scaling | None = None) -> Self:
        """A run that carries on passes its `scaling`, so that its model keeps its meaning."""
        points = setup.points
        if not len(points):
            raise InputError("There are no points yet. Click the canvas, or pick some under Data.")
        if not setup.p:
            raise InputError(
                "Regression needs an input besides the target. Add a column under Points, or tick "
                "another under Data."
            )
        if not setup.complete.any():
            raise InputError("Every row has a gap. Under Data, tick Fill gaps or untick a column.")
        train, test = np.flatnonzero(setup.training), np.flatnonzero(setup.held)
        if not len(train):
            raise InputError("Every point is held out. Lower Held out, or add more points.")

        def part(rows: Ints) -> tuple[Any, Any]:
            return setup.X[rows], None if setup.y is None else setup.y[rows]

        validation = part(test) if len(test) else None
        data = prepare(
            setup.task,
            *part(train),
            validation,
            ids=points.ids[train],
            numbers=train + 1,
            several_targets=True,
        )
        data = _named(data, setup)
        return cls(setup, setup.learner().training(data, Init({}, scaling=scaling)))

    @classmethod
    def given(cls, setup: Setup, values: Mapping[str, Any]) -> Self:
        """For a model that stays at these values. It needs no points, nor any of each class."""
        points, learner = setup.points, replace(setup, standardise=False).learner()
        if not setup.p:
            raise InputError("The model needs an input. Add a column under Points.")

        def data_of(rows: Ints) -> Data:
            y = None if setup.y is None else setup.y[rows]
            own = prepare(
                setup.task,
                setup.X[rows],
                y,
                ids=points.ids[rows],
                numbers=rows + 1,
                several_targets=True,
                classes=sort_classes(points.classes),
            )
            return _named(own, setup)

        held = data_of(np.flatnonzero(setup.held)) if setup.held.any() else None
        data = replace(data_of(np.flatnonzero(setup.training)), validation=held)
        return cls(setup, Training(learner, as_given(learner), data), values)

    @property
    def algorithm(self) -> Learner[Any, Any]:
        return self.training.learner

    @property
    def data(self) -> Data:
        return self.training.data

    @cached_property
    def scaling(self) -> Scaling:
        """Of all the columns in use, so of the target too in regression."""
        scaling, width = self.training.scaling, len(self.setup.columns)
        return Scaling.identity(width) if scaling is None else scaling.target_as_last()

    def viewport(self, shown: Viewport) -> Viewport:
        """The canvas's view, for a presenter."""
        plane = shown.plane
        if len(self.setup.columns) != (2 if plane is None else len(plane.origin)):
            plane = CanvasView.of(self.setup).plane  # what was asked for is of other columns
        return in_learner_units(replace(shown, plane=plane), self.scaling)

    @cached_property
    def roles(self) -> dict[int, ColourRole]:
        """From the model's sorted classes to the canvas's own."""
        names = self.setup.points.classes
        return {k: names.index(name) for k, name in enumerate(self.data.classes)}

    def rows(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """The training rows of these points, in the order given."""
        if not np.isin(ids, self.data.ids).all():
            raise InputError("A held-out point takes no part in training. Choose a filled one.")
        return tuple(np.searchsorted(self.data.ids, ids).tolist())


def _named(data: Data, setup: Setup) -> Data:
    points = setup.points
    others = {column.name: column.other_value for column in points.columns if column.other_value}
    return replace(
        data, column_names=setup.names[: setup.p], other_values=others, names=points.point_names
    )
