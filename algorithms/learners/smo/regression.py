"""Support vector regression. The multipliers are a for every point, then â for every point."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.model import regression_scores
from algorithms.core.parameters import declare
from algorithms.core.scaling import Scaling
from algorithms.learners.kernels import PENALTY, WithEpsilon, WithNu, WithPenalty
from algorithms.learners.smo.models import TubeRegressor
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState
from algorithms.numerics.dual import Dual
from algorithms.numerics.kernel_cache import KernelCache


class TubeDual(Dual):
    """a aims at t − ε and â at t + ε."""

    def __init__(
        self,
        kernel_cache: KernelCache,
        t: Floats,
        epsilon: float,
        bound: float,
        totals: tuple[float, ...],
    ) -> None:
        # Since Σ(a − â) = 0, moving every target changes only b, and centred ones keep more digits.
        self.middle = float(np.median(t))
        spread = float(Scaling.of(t[:, None]).deviations[0])
        # A tube much thinner than the spread of the targets needs a finer tolerance.
        self.unit = max(min(spread, 10 * epsilon), spread / 1000) if epsilon else spread
        if epsilon > np.ptp(t):  # nothing to solve, however small the targets are beside ε
            self.unit = epsilon
        targets = np.r_[t - self.middle - epsilon, t - self.middle + epsilon]
        super().__init__(kernel_cache, np.repeat([1.0, -1.0], len(t)), targets, bound, totals)


@dataclass(frozen=True, kw_only=True)
class TubeMachine(SupportVectorMachine[TubeRegressor]):
    task = "regress"
    preset = "sine"

    def parameters_with_units(self) -> tuple[str, ...]:
        kernel = super().parameters_with_units()
        # Here C and ε have the target's units.
        return kernel and (*kernel, *(n for n in ("C", "epsilon") if n in self.parameters()))

    def unit(self, problem: Dual, state: DualState) -> float:
        assert isinstance(problem, TubeDual)
        return problem.unit

    def scores(self, data: Data, y: Floats, model: TubeRegressor) -> dict[str, float]:
        return regression_scores(y, data)

    def tube(self, data: Data, state: DualState, level: float, epsilon: float) -> TubeRegressor:
        problem = self.problem(data)
        assert isinstance(problem, TubeDual)
        fields = self.model_fields(data, state, problem.middle - level)
        return TubeRegressor(epsilon=epsilon, **fields)


@dataclass(frozen=True, kw_only=True)
class SVR(TubeMachine, WithEpsilon, WithPenalty):
    """Maximises −½(a − â)ᵀK(a − â) − εΣ(a + â) + Σ(a − â)t with 0 ≤ a, â ≤ C, Σ(a − â) = 0."""

    id = "svr"
    title = "Support vector regression"
    summary = "Fits the flattest curve that keeps the points in a tube, paying for those outside."

    def dual_problem(self, data: Data) -> Dual:
        return TubeDual(
            KernelCache(self.k, data.X, movable=True), data.t, self.epsilon, self.C, (0.0,)
        )

    def model(self, data: Data, state: DualState) -> TubeRegressor:
        (level,) = self.kkt_status(data, state).levels
        return self.tube(data, state, level, self.epsilon)

    def remarks(self, data: Data, state: DualState) -> tuple[str, ...]:
        if state.a.any():
            return ()
        return ("A flat tube holds every point, so there are no support vectors. Try a lower ε.",)


@dataclass(frozen=True, kw_only=True)
class NuSVR(TubeMachine, WithNu, WithPenalty):
    """The same without the ε term, with 0 ≤ a, â ≤ C/N and Σa = Σâ = νC/2. It finds ε.

    The textbook's Σ(a + â) ≤ νC has the same optimum: raising a and â together costs nothing.
    """

    id = "nu-svr"
    title = "ν support vector regression"
    summary = "Finds the tube's width itself, leaving at most a fraction ν of the points outside."

    C: float = declare(100.0, PENALTY)

    def dual_problem(self, data: Data) -> Dual:
        kernel_cache, half = KernelCache(self.k, data.X, movable=True), self.nu * self.C / 2
        return TubeDual(kernel_cache, data.t, 0.0, self.C / data.N, (half, -half))

    def model(self, data: Data, state: DualState) -> TubeRegressor:
        upper, lower = self.kkt_status(data, state).levels  # f − t on each edge: −b − ε and −b + ε
        return self.tube(data, state, (upper + lower) / 2, max((lower - upper) / 2, 0.0))

    def remarks(self, data: Data, state: DualState) -> tuple[str, ...]:
        if self.model(data, state).epsilon > self.tolerance(self.problem(data), state):
            return ()
        return ("The tube has shrunk to ε = 0, where ν no longer bounds the support vectors.",)
