"""A setup made ready for training: the split, the scaling and the algorithm itself."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Ints
from algorithms.core.data import Data, prepare
from algorithms.core.errors import InputError
from algorithms.core.marks import Ink
from algorithms.core.scaling import Scaling
from algorithms.registry import create
from mlgui.document.experiment import Setup


@dataclass(frozen=True, eq=False)
class Stage:
    setup: Setup
    algorithm: Algorithm[Any, Any]
    data: Data
    scaling: Scaling  # of both canvas axes, so of the target too in regression

    @classmethod
    def of(cls, setup: Setup, scaling: Scaling | None = None) -> Self:
        """A run that carries on passes its `scaling`, so that its model keeps its meaning."""
        algorithm, points = create(setup.algorithm, **setup.parameters), setup.points
        if not len(points):
            raise InputError("There are no points yet. Click the canvas, or pick some under Data.")
        train, test = np.flatnonzero(~setup.held), np.flatnonzero(setup.held)
        if not len(train):
            raise InputError("Every point is held out. Lower Held out, or add more points.")
        if scaling is None:
            scaling = Scaling.of(points.xy[train]) if setup.standardise else Scaling.identity(2)
        xy = scaling.apply(points.xy)

        def part(rows: Ints) -> tuple[Any, Any]:
            if setup.task == "regress":
                return xy[rows, :1], xy[rows, 1]
            names = np.array(points.classes, dtype=object)
            return xy[rows], names[points.labels[rows]] if setup.task == "classify" else None

        validation = part(test) if len(test) else None
        data = prepare(
            setup.task, *part(train), validation, ids=points.ids[train], numbers=train + 1
        )
        return cls(setup, algorithm.for_data(data), data, scaling)

    @cached_property
    def inks(self) -> dict[int, Ink]:
        """From the model's sorted classes to the canvas's own."""
        names = self.setup.points.classes
        return {k: names.index(name) for k, name in enumerate(self.data.classes)}

    def rows(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """The training rows of these points, in the order given."""
        if not np.isin(ids, self.data.ids).all():
            raise InputError("A held-out point takes no part in training. Choose a filled one.")
        return tuple(np.searchsorted(self.data.ids, ids).tolist())
