"""A setup made ready for training: the split, the scaling and the algorithm itself."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from algorithms.core.algorithm import Algorithm, Training
from algorithms.core.arrays import Ints
from algorithms.core.data import Data, prepare
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.marks import ColourRole
from algorithms.core.scaling import Scaling
from mlgui.document.experiment import Setup


@dataclass(frozen=True, eq=False)
class PreparedRun:
    setup: Setup
    training: Training

    @classmethod
    def of(cls, setup: Setup, scaling: Scaling | None = None) -> Self:
        """A run that carries on passes its `scaling`, so that its model keeps its meaning."""
        points = setup.points
        if not len(points):
            raise InputError("There are no points yet. Click the canvas, or pick some under Data.")
        train, test = np.flatnonzero(~setup.held), np.flatnonzero(setup.held)
        if not len(train):
            raise InputError("Every point is held out. Lower Held out, or add more points.")

        def part(rows: Ints) -> tuple[Any, Any]:
            if setup.task == "regress":
                return points.xy[rows, :1], points.xy[rows, 1]
            names = np.array(points.classes, dtype=object)
            return points.xy[rows], names[points.labels[rows]] if setup.task == "classify" else None

        validation = part(test) if len(test) else None
        data = prepare(
            setup.task, *part(train), validation, ids=points.ids[train], numbers=train + 1
        )
        return cls(setup, setup.learner().training(data, Init({}, scaling=scaling)))

    @property
    def algorithm(self) -> Algorithm[Any, Any]:
        return self.training.learner

    @property
    def data(self) -> Data:
        return self.training.data

    @cached_property
    def scaling(self) -> Scaling:
        """Of both canvas axes, so of the target too in regression."""
        scaling = self.training.scaling
        return Scaling.identity(2) if scaling is None else scaling.target_as_last()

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
