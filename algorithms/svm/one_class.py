"""The one-class machine, which outlines where the points are dense."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.scaling import scaling_advice
from algorithms.svm.gram import Gram
from algorithms.svm.models import Outline
from algorithms.svm.parameters import WithNu
from algorithms.svm.problem import Problem
from algorithms.svm.solver import SupportVectorMachine
from algorithms.svm.state import DualState


@dataclass(frozen=True, kw_only=True)
class OneClassSVM(SupportVectorMachine[Outline], WithNu):
    """Maximises −½aᵀKa with 0 ≤ a ≤ 1/(νN) and Σa = 1."""

    id = "one-class"
    title = "One-class SVM"
    summary = "Outlines where the points are dense, leaving at most a fraction ν outside."
    task = "cluster"
    preset = "blobs"
    easier = "larger ν"

    def pose(self, data: Data) -> Problem:
        gram = Gram(self.k, data.X, movable=False)  # it separates the points from the origin
        return Problem(gram, np.ones(data.N), np.zeros(data.N), 1 / (self.nu * data.N), (1.0,))

    def unit(self, problem: Problem, state: DualState) -> float:
        """ρ, or the range of y if that is smaller, as it is under a very wide kernel."""
        rho = abs(problem.survey(state.a, state.errors)[0].middle)
        return min(rho, max(float(state.errors.max() - state.errors.min()), 1e-6 * rho))

    def model(self, data: Data, state: DualState) -> Outline:
        (rho,) = self.standing(data, state).levels
        edge = self.tolerance(self.problem(data), state)
        return Outline(edge=edge, **self.model_fields(data, state, -rho))

    def scores(self, data: Data, y: Floats, model: Outline) -> dict[str, float]:
        return {"slack_fraction": float(np.mean(y < -model.edge))}

    def lost_in_rounding(self, data: Data, state: DualState) -> DualState:
        if self.kernel == "rbf" or scaling_advice(data.X):
            return super().lost_in_rounding(data, state)
        return state.ended(
            "infeasible",
            "The margin is zero: this machine separates the points from the origin, and under "
            "this kernel they surround it. Use the Gaussian kernel, or raise ν.",
        )
