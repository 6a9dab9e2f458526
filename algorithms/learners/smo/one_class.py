"""The one-class machine, which outlines where the points are dense."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.scaling import scaling_advice
from algorithms.learners.kernels import WithNu
from algorithms.learners.smo.models import OneClassModel
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState
from algorithms.numerics.dual import Dual
from algorithms.numerics.kernel_cache import KernelCache


@dataclass(frozen=True, kw_only=True)
class OneClassSVM(SupportVectorMachine[OneClassModel], WithNu):
    """Maximises −½aᵀKa with 0 ≤ a ≤ 1/(νN) and Σa = 1."""

    id = "one-class"
    title = "One-class SVM"
    summary = "Outlines where the points are dense, leaving at most a fraction ν outside."
    task = "cluster"
    preset = "blobs"
    easier = "larger ν"

    def dual_problem(self, data: Data) -> Dual:
        kernel_cache = KernelCache(
            self.k, data.X, movable=False
        )  # it separates the points from the origin
        return Dual(kernel_cache, np.ones(data.N), np.zeros(data.N), 1 / (self.nu * data.N), (1.0,))

    def unit(self, problem: Dual, state: DualState) -> float:
        """ρ, or the range of y if that is smaller, as it is under a very wide kernel."""
        rho = abs(problem.violating_pairs(state.a, state.errors)[0].middle)
        return min(rho, max(float(state.errors.max() - state.errors.min()), 1e-6 * rho))

    def model(self, data: Data, state: DualState) -> OneClassModel:
        (rho,) = self.kkt_status(data, state).levels
        edge = self.tolerance(self.problem(data), state)
        return OneClassModel(edge=edge, **self.model_fields(data, state, -rho))

    def scores(self, data: Data, y: Floats, model: OneClassModel) -> dict[str, float]:
        return {"slack_fraction": float(np.mean(y < -model.edge))}

    def lost_in_rounding(self, data: Data, state: DualState) -> DualState:
        if self.kernel == "rbf" or scaling_advice(data.X):
            return super().lost_in_rounding(data, state)
        return state.ended(
            "infeasible",
            "The margin is zero: this machine separates the points from the origin, and under "
            "this kernel they surround it. Use the Gaussian kernel, or raise ν.",
        )
