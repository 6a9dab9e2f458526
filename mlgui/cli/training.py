"""A data set made ready for an algorithm, and its results brought back to the user's units."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.core.data import Task
from algorithms.core.model import Model
from algorithms.core.scaling import Scaling
from mlgui.files.dataset import Dataset


@dataclass(frozen=True)
class Units:
    """The algorithm's units: the user's own, or standardised by the training rows."""

    task: Task
    inputs: Scaling | None = None
    target: Scaling | None = None

    @classmethod
    def of(cls, training: Dataset, task: Task, standardise: bool) -> Self:
        if not standardise:
            return cls(task)
        if task != "regress" or training.targets is None:
            return cls(task, Scaling.of(training.X))
        # Together, as the window does it, so that both agree to the last digit.
        return cls.of_regression(Scaling.of(np.column_stack([training.X, training.targets])))

    @classmethod
    def of_regression(cls, both: Scaling) -> Self:
        """From a scaling of the features and, last, the target."""
        target = Scaling(np.asarray(both.means[-1]), np.asarray(both.deviations[-1]))
        return cls("regress", Scaling(both.means[:-1], both.deviations[:-1]), target)

    def X(self, dataset: Dataset) -> Floats:
        return dataset.X if self.inputs is None else self.inputs.apply(dataset.X)

    def y(self, dataset: Dataset) -> Any:
        if self.target is not None and dataset.targets is not None:
            return self.target.apply(dataset.targets)
        return None if self.task == "cluster" else dataset.y

    def predictions(self, model: Model, dataset: Dataset) -> NDArray[Any]:
        predicted = model.predict(self.X(dataset))
        return predicted if self.target is None else self.target.undo(predicted)

    def metrics(self, metrics: dict[str, float]) -> dict[str, float]:
        """The metrics with rmse in the user's units. Objectives stay in the algorithm's."""
        if self.target is None:
            return metrics
        size = float(self.target.deviations)
        return {name: x * size if name.endswith("rmse") else x for name, x in metrics.items()}

    def scaling(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if self.inputs is not None:
            found |= {"means": self.inputs.means, "deviations": self.inputs.deviations}
        if self.target is not None:
            found |= {"target_mean": self.target.means, "target_deviation": self.target.deviations}
        return found
