"""Gaussian process regression: from the prior, one point at a time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Frozen, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Regressor
from algorithms.core.parameters import Real, declare
from algorithms.core.plane import Plane
from algorithms.core.rounding import snap_to_zero
from algorithms.core.state import State
from algorithms.core.wording import show
from algorithms.learners.kernels import KernelMachine
from algorithms.numerics.kernels import BLOCK, Expansion, Kernel
from algorithms.textbook import gaussian_process

MOST_POINTS = 4000
EVERY_POINT, FIRST_POINTS = 150, 30  # of more points than the one, only so many get a step each


@dataclass(frozen=True, eq=False)
class Posterior(Frozen):
    """The process, given some points."""

    kernel: Kernel
    X: Floats
    t: Floats
    noise: float

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "L"}  # it is N × N

    @cached_property
    def L(self) -> Floats:
        return gaussian_process.factor(self.kernel.matrix(self.X, self.X), self.noise)

    @cached_property
    def mean(self) -> Expansion:
        c = gaussian_process.weights(self.L, self.t)
        c = snap_to_zero(c, min(np.abs(c).max(initial=0), np.abs(self.t).max(initial=0)))
        return Expansion(self.kernel, self.X, c, 0.0, np.zeros(self.X.shape[1]))

    @cached_property
    def log_evidence(self) -> float:
        return gaussian_process.log_evidence(self.L, self.t) + 0.0

    def prior(self, X: Floats) -> Floats:
        """k(x, x), anywhere."""
        if self.kernel.name == "rbf":
            return np.ones(len(X))
        return self.kernel.matrix(np.sum(X**2, axis=1, keepdims=True), np.ones((1, 1)))[:, 0]

    def variance(self, X: Floats) -> Floats:
        blocks = np.array_split(X, 1 + len(X) * len(self.X) // (10 * BLOCK))
        parts = [
            gaussian_process.variance(
                self.prior(block), self.kernel.matrix(self.X, block), self.L, self.noise
            )
            for block in blocks
        ]
        variances = np.concatenate(parts)
        variances[self._without_noise(X)[0]] = 0
        return variances

    def mean_at(self, X: Floats) -> Floats:
        y, (rows, seen) = np.array(self.mean(X)), self._without_noise(X)
        y[rows] = self.t[seen]
        return y

    def _without_noise(self, X: Floats) -> tuple[list[int], list[int]]:
        """The rows that have been seen with no noise, and which point each is.

        The curve passes through them exactly, as on paper, and not just to within rounding.
        """
        if self.noise:
            return [], []
        seen = {tuple(x): n for n, x in enumerate(self.X.tolist())}
        found = {row: seen[x] for row, x in enumerate(map(tuple, X.tolist())) if x in seen}
        return list(found), list(found.values())


@dataclass(frozen=True, eq=False, kw_only=True)
class ProcessModel(Regressor):
    support: Ints  # the rows seen so far
    c: Floats  # for each: its weight in y(x) = Σ c k(x, x_n)
    noise: float
    posterior: Posterior = field(repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return self.posterior.mean_at(X)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.posterior.mean.grid(xs, ys)

    def slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats:
        return self.posterior.mean.slice(plane, xs, ys)

    def deviation(self, X: ArrayLike) -> Floats:
        """The standard deviation of a new target, noise included."""
        own = np.sqrt(self.posterior.variance(self.inputs(X)))
        return own * ((self.scaling and self.scaling.target_deviation) or 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProcessState(State):
    seen: Ints  # rows, in the order they came
    mean: float = 0.0  # what was expected of the latest, before it came
    variance: float = 0.0
    log_density: float = 0.0


@dataclass(frozen=True, kw_only=True)
class GaussianProcess(KernelMachine[ProcessState, ProcessModel]):
    id = "gp-regression"
    title = "Gaussian process"
    summary = "Starts from all the functions that the kernel allows, and keeps those that fit."
    task = "regress"
    preset = "sine"

    noise: float = declare(
        0.1,
        Real(
            "Noise variance",
            symbol="σ²",
            least=0,
            most=1e100,
            slider=(1e-4, 10),
            log=True,
            help="How far a target strays from the function, as a variance. At 0 the curve passes "
            "through every point.",
        ),
    )

    def parameters_with_units(self) -> tuple[str, ...]:
        return *super().parameters_with_units(), "noise"

    def noise_used(self, data: Data) -> float:
        """A little more than was asked for, where K + σ²I may be singular to working precision."""
        largest = data.cached(("largest", self.k), lambda: float(self.k.diagonal(data.X).max()))
        least = 1e-14 * max(data.N, 100) * (largest or 1.0)
        if self.noise >= least or data.cached(("inverse", self.k), lambda: self._invertible(data)):
            return self.noise
        return least

    def _invertible(self, data: Data) -> bool:
        """Whether K is far from singular by itself. Of many points it hardly ever is."""
        if data.N > EVERY_POINT:
            return False
        eigenvalues = np.linalg.eigvalsh(self.k.matrix(data.X, data.X))
        return bool(eigenvalues[0] > 1e-9 * eigenvalues[-1])

    def start(self, data: Data, init: Init | None = None) -> ProcessState:
        if data.N > MOST_POINTS:
            raise InputError(
                f"There are {data.N:,} points, and a Gaussian process takes at most "
                f"{MOST_POINTS:,}, since its cost grows as N³. Use a sample of them."
            )
        seen, old = np.empty(0, np.intp), init and init.state
        if init is not None and isinstance(old, ProcessState):
            seen = init.moved(old.seen, data)
            seen = np.arange(data.N) if old.status == "converged" else seen[seen >= 0]
        return self._settled(data, ProcessState(seen=seen, notes=self._notes(data)))

    def advance(self, data: Data, state: ProcessState, choice: Rows | None = None) -> ProcessState:
        waiting = np.setdiff1d(np.arange(data.N), state.seen)
        if choice is None and data.N > EVERY_POINT and len(state.seen) >= FIRST_POINTS:
            return self._settled(data, state.then("rest", seen=np.append(state.seen, waiting)))
        n = int(waiting[0]) if choice is None else choice[0]
        if n not in waiting:
            raise InputError(f"Point {data.name(n)} has been seen already. Choose another.")
        before, x = self.posterior(data, state), data.X[[n]]
        mean, variance = float(before.mean(x)[0]), float(before.variance(x)[0])
        state = state.then(
            "point",
            (n,),
            seen=np.append(state.seen, n),
            mean=mean,
            variance=variance,
            log_density=gaussian_process.log_density(data.t[n], mean, variance),
        )
        return self._settled(data, state)

    def choosable(self, data: Data, state: ProcessState) -> int:
        return 1

    def posterior(self, data: Data, state: ProcessState) -> Posterior:
        def make() -> Posterior:
            return Posterior(self.k, data.X[state.seen], data.t[state.seen], self.noise_used(data))

        # A step is shown beside the one before it, so two are kept.
        return data.latest(("posterior", self, state.index % 2), (state.seen,), make)

    def model(self, data: Data, state: ProcessState) -> ProcessModel:
        own = self.posterior(data, state)
        return ProcessModel(
            p=data.p, support=state.seen, c=own.mean.weights, noise=own.noise, posterior=own
        )

    def measure(self, data: Data, state: ProcessState, model: ProcessModel) -> dict[str, float]:
        return model.scores(data) | {"log_evidence": model.posterior.log_evidence}

    def _notes(self, data: Data) -> tuple[str, ...]:
        used = self.noise_used(data)
        if used == self.noise:
            return ()
        return (
            f"A noise variance of {show(used, 1)} is used, since with less the kernel matrix may "
            "have no inverse.",
        )

    def _settled(self, data: Data, state: ProcessState) -> ProcessState:
        if len(state.seen) < data.N:
            return state
        return state.ended("converged", "Every point has been seen, so this is the posterior.")
