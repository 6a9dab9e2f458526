"""The hard and soft margins, and the ν-SVM."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.model import classification_scores
from algorithms.core.parameters import declare
from algorithms.core.scaling import badly_scaled, scaling_advice
from algorithms.learners.kernels import PENALTY_OR_HARD, WithNu, WithPenalty
from algorithms.learners.multiclass import MULTICLASS, Committee
from algorithms.learners.smo.hard_margin import why_infeasible
from algorithms.learners.smo.models import MarginClassifier
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState
from algorithms.numerics.dual import Dual
from algorithms.numerics.kernel_cache import KernelCache


@dataclass(frozen=True, kw_only=True)
class MarginMachine(SupportVectorMachine[MarginClassifier]):
    task = "classify"
    preset = "moons"

    multiclass: str = declare("ovo", MULTICLASS)

    def for_data(self, data: Data) -> Algorithm[Any, Any]:
        return Committee.if_needed(self, data, self.multiclass)

    def scores(self, data: Data, y: Floats, model: MarginClassifier) -> dict[str, float]:
        return classification_scores(y, data)

    def outputs(self, data: Data, state: DualState, model: MarginClassifier) -> Floats:
        problem = self.problem(data)
        scale = 1.0 if model.rho is None else model.rho and 1 / model.rho
        y = state.errors + problem.targets
        if scale != 1:
            y *= scale
        y += model.expansion.constant
        # On the boundary rounding decides the class, and the count must agree with `predict`.
        if np.count_nonzero(abs(y) < 100 * scale * problem.noise(state.a)):
            return model.output_on(data)
        return y

    def is_flat(self, data: Data, state: DualState) -> bool:
        """Whether y is the same at every point, as far as the solver can tell."""
        problem = self.problem(data)
        doubt = 2 * problem.violation(state.a, state.errors) * (state.status == "converged")
        doubt = min(doubt, 0.01 * self.unit(problem, state))
        return bool(np.ptp(state.errors + problem.targets) <= doubt + 8 * problem.noise(state.a))


@dataclass(frozen=True, kw_only=True)
class SVC(MarginMachine, WithPenalty):
    """Maximises Σa − ½aᵀQa with 0 ≤ a ≤ C and Σ a t = 0."""

    id = "svc"
    title = "Support vector machine"
    summary = "Finds the widest margin between two classes, two multipliers at a time."

    C: float = declare(1.0, PENALTY_OR_HARD)

    def dual_problem(self, data: Data) -> Dual:
        return Dual(KernelCache(self.k, data.X, movable=True), data.t, data.t, self.C, (0.0,))

    def unit(self, problem: Dual, state: DualState) -> float:
        return 1.0

    def start(self, data: Data, init: Init | None = None) -> DualState:
        state = super().start(data, init)
        if (
            math.isinf(self.C)
            and state.status != "converged"
            and (why := why_infeasible(self.k, data))
        ):
            return DualState(a=np.zeros(data.N), errors=-data.t).ended("infeasible", why)
        return state

    def model(self, data: Data, state: DualState) -> MarginClassifier:
        (level,) = self.kkt_status(data, state).levels
        return MarginClassifier(classes=data.classes, **self.model_fields(data, state, -level))

    def remarks(self, data: Data, state: DualState) -> tuple[str, ...]:
        if not self.is_flat(data, state):
            return ()
        remedy = scaling_advice(data.X) or " Try another kernel."
        return (f"The optimum has w = 0: y is the same everywhere, with no boundary.{remedy}",)


@dataclass(frozen=True, kw_only=True)
class NuSVC(MarginMachine, WithNu):
    """Maximises −½aᵀQa with 0 ≤ a ≤ 1/N and each class's multipliers summing to ν/2.

    That is Σ a t = 0 and Σa = ν. The textbook's Σa ≥ ν has the same optimum, since scaling
    every a down can only raise the objective.
    """

    id = "nu-svc"
    title = "ν support vector machine"
    summary = "Finds the widest margin that at most a fraction ν of the points may cross."
    easier = "larger ν"

    def dual_problem(self, data: Data) -> Dual:
        smaller = int(np.bincount(data.labels).min())
        limit = 2 * smaller / data.N
        if self.nu > limit * (1 + 1e-12):
            scale = 10 ** (3 - math.floor(math.log10(limit)))  # rounded down, so it can be typed
            typed = 2 * smaller * scale // data.N / scale
            raise InputError(
                f"ν = {self.nu:.12g} is infeasible: the smaller class has {smaller} of the "
                f"{data.N} points, so ν can be at most 2·{smaller}/{data.N} "
                f"{'=' if typed == limit else '≈'} {typed:g}. Lower ν (nu), or add points to "
                "that class."
            )
        kernel_cache, half = KernelCache(self.k, data.X, movable=True), min(self.nu, limit) / 2
        return Dual(kernel_cache, data.t, np.zeros(data.N), 1 / data.N, (half, -half))

    def unit(self, problem: Dual, state: DualState) -> float:
        positive, negative = problem.violating_pairs(state.a, state.errors)
        return max((positive.middle - negative.middle) / 2, 0.0)

    def model(self, data: Data, state: DualState) -> MarginClassifier:
        problem = self.problem(data)
        positive, negative = self.kkt_status(data, state).levels
        # Early on the classes' levels may be the wrong way round. ‖w‖²/ν, the average of t·f
        # weighted by a, then gives y a sensible size; at the optimum it is at most ρ.
        rho = (positive - negative) / 2
        if rho <= problem.noise(state.a):
            rho = -2 * problem.objective(state.a, state.errors) / self.nu
        if rho <= problem.noise(state.a) or state.status == "infeasible":
            rho = 0.0
        scale = rho and 1 / rho
        fields = self.model_fields(data, state, -scale * (positive + negative) / 2, scale)
        return MarginClassifier(classes=data.classes, rho=rho, **fields)

    def hopeless(self, problem: Dual, state: DualState) -> bool:
        # ‖w‖² = −2D only ever falls, and ‖w‖²/ν is the average t·f of the support vectors.
        average = -2 * problem.objective(state.a, state.errors) / self.nu
        return average < 1000 * problem.noise(state.a) or super().hopeless(problem, state)

    def lost_in_rounding(self, data: Data, state: DualState) -> DualState:
        if self.kernel != "linear" and badly_scaled(data.X):
            return state.ended(
                "limit",
                f"The margin is zero, or so thin that rounding hides it.{scaling_advice(data.X)}",
            )
        return state.ended(
            "infeasible",
            "The margin is zero, as far as rounding can tell: the classes overlap by more than "
            f"ν = {self.nu:g} allows, so there is no boundary. Raise ν, or try another kernel."
            + scaling_advice(data.X),
        )
