"""The two networks on offer: one for classes, and one for real targets."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.data import Data
from algorithms.core.parameters import declare
from algorithms.core.scaling import Scaling
from algorithms.learners.backprop.parameters import REGRESSION_LOSS
from algorithms.learners.backprop.training import Backpropagation


@dataclass(frozen=True, kw_only=True)
class MLP(Backpropagation):
    id = "mlp"
    title = "Neural network"
    summary = "Bends a boundary with layers of simple units, trained by passing errors backwards."
    task = "classify"
    preset = "circles"


@dataclass(frozen=True, kw_only=True)
class MLPRegression(Backpropagation):
    id = "mlp-regression"
    title = "Neural network regression"
    summary = "Builds a curve from layers of simple units, trained by passing errors backwards."
    task = "regress"
    preset = "sine"
    several_targets = True

    loss: str = declare("squared", REGRESSION_LOSS)

    # A squashed output has a range of its own, which the user's targets are meant to lie in.

    def unit_mismatch(self, data: Data) -> str:
        return super().unit_mismatch(
            data if self.output == "linear" else replace(data, task="cluster")
        )

    def scaling_of(self, data: Data) -> Scaling:
        scaling, K = super().scaling_of(data), data.target_count
        return scaling if self.output == "linear" else scaling.with_targets(np.zeros(K), np.ones(K))
