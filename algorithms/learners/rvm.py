"""The relevance vector machines, which re-estimate one precision α for each weight.

Basis function n < N is the kernel centred on point n, and number N is the constant.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.parameters import MAX_STEPS, declare, tolerance
from algorithms.core.scaling import scaling_advice
from algorithms.core.state import State
from algorithms.core.wording import count
from algorithms.learners.kernels import KernelMachine
from algorithms.learners.multiclass import Committee
from algorithms.learners.rvm_models import RelevanceClassifier, RelevanceRegressor, RelevanceVectors
from algorithms.learners.smo.warm_start import support_rows
from algorithms.numerics.kernels import Expansion
from algorithms.numerics.posterior import Posterior, for_classification, for_regression
from algorithms.textbook import rvm

V = TypeVar("V", bound=RelevanceVectors)

MOST_POINTS = 2000
IRRELEVANT = 0.01  # a weight is dropped if its γ is below this / M and its best α is infinite
LEAST_NOISE = 1e-4  # of the targets' spread; on noiseless targets β would grow for ever


@dataclass(frozen=True, eq=False, kw_only=True)
class RelevanceState(State):
    basis: Ints  # M: the basis functions still in the model, in order
    alpha: Floats  # M
    beta: float  # 1 in classification, which has no noise term
    mean: Floats  # M: the posterior's m
    variances: Floats  # M: the diagonal of its Σ
    evidence: float  # ln p(t | α, β)

    @property
    def gamma(self) -> Floats:
        """How well the data determine each weight, from 0 to 1."""
        return rvm.well_determined(self.alpha, self.variances)


@dataclass(frozen=True, kw_only=True)
class RelevanceMachine(KernelMachine[RelevanceState, V]):
    summed = ("log_evidence", "relevance_vectors")

    tol: float = declare(
        1e-2,
        tolerance("Stop when no precision would change by more than this fraction.", least=1e-9),
    )
    max_steps: int = declare(10_000, MAX_STEPS)

    @abstractmethod
    def infer(
        self, data: Data, Phi: Floats, alpha: Floats, beta: float, guess: Floats
    ) -> Posterior:
        """The posterior over the weights of the columns of Φ."""

    @abstractmethod
    def first_guess(self, data: Data) -> tuple[float, float]:
        """The variance that the prior should give y at the start, and the starting β."""

    def next_beta(self, data: Data, state: RelevanceState) -> float:
        return state.beta

    def start(self, data: Data, init: Init | None = None) -> RelevanceState:
        if data.N > MOST_POINTS:
            raise InputError(
                f"The relevance vector machine inverts an N × N matrix, so it takes at most "
                f"{MOST_POINTS:,} points, and there are {data.N:,}. Use fewer points, or a support "
                "vector machine."
            )
        self.k.diagonal(data.X)
        variance, beta = self.first_guess(data)
        basis = np.append(np.unique(self.representatives(data)), data.N)
        sizes = np.mean(self.design(data, basis) ** 2, axis=0)
        usable = sizes > 1e-200
        basis, alpha = basis[usable], sizes[usable] * np.count_nonzero(usable) / variance
        if init is None:
            return self._checked(data, self._state(data, basis, alpha, beta))

        rows = support_rows(data, init)
        given = init.array("alpha", (len(rows),))
        if (given <= 0).any():
            raise InputError("A starting alpha is not positive. Give precisions above 0.")
        if isinstance(old := init.state, RelevanceState) and self._unchanged(data, old, init):
            fresh = old.replace(index=0, phase="start", touched=(), status="running", notes=())
            return self._checked(data, fresh.replace(message=""))
        # Dropped vectors never come back by themselves, so after a change all get a new chance.
        places = init.moved(rows, data)
        if init.fields.get("alpha_b") is not None:
            places, given = np.append(places, data.N), np.append(given, init.array("alpha_b", ()))
        known = np.isin(places, basis)
        kept = np.searchsorted(basis, places[known])
        if self.task == "regress":
            beta = float(np.clip(init.array("beta", (), beta), beta / 1e4, beta * 1e6))
        if len(kept):
            alpha *= 1000  # firmly enough that y starts close to the earlier model
        alpha[kept] = np.clip(given[known], 1e-12 * alpha[kept], alpha[kept])
        return self._checked(data, self._state(data, basis, alpha, beta))

    def advance(
        self, data: Data, state: RelevanceState, choice: Rows | None = None
    ) -> RelevanceState:
        kept, alpha = self.next_alpha(state)
        basis, beta = state.basis[kept], self.next_beta(data, state)
        dropped = tuple(n for n in state.basis[~kept].tolist() if n < data.N)
        new = self._state(data, basis, alpha, beta, state.mean[kept])
        return self._checked(data, new.replace(index=state.index).then("re-estimate", dropped))

    def representatives(self, data: Data) -> Ints:
        """For each point, the one that stands for all whose kernels have the same shape.

        The evidence cannot tell such kernels apart, so they would share one weight for ever.
        """
        if self.kernel == "linear" and data.p == 1:
            return np.full(data.N, np.abs(data.X).argmax())
        _, first, place = np.unique(data.X + 0.0, axis=0, return_index=True, return_inverse=True)
        return first[place.ravel()]

    def next_alpha(self, state: RelevanceState) -> tuple[Bools, Floats]:
        """Which weights stay, and α ← γ / m² for those."""
        gamma, squares = state.gamma, state.mean**2
        unbounded = squares <= gamma * state.variances  # the evidence rises all the way to α = ∞
        negligible = (gamma < 1e-12) | (state.alpha * squares < 1e-20)
        kept = ~(negligible | (unbounded & (gamma * len(gamma) < IRRELEVANT)))
        return kept, rvm.next_alpha(gamma[kept], state.mean[kept])

    def measure(self, data: Data, state: RelevanceState, model: V) -> dict[str, float]:
        own = {"log_evidence": state.evidence, "relevance_vectors": len(model.support)}
        return model.scores(data) | own

    def design(self, data: Data, basis: Ints) -> Floats:
        """Φ: N × M. The kernel matrix is kept for as long as the kernel stays the same."""

        def make() -> Floats:
            columns = np.vstack([self.k.matrix(data.X, data.X), np.ones(data.N)])
            return np.where(np.abs(columns) < 1e-100, 0.0, columns)  # subnormals are slow

        return data.recent("design", self.k, make)[basis].T

    def posterior(self, data: Data, state: RelevanceState) -> Posterior:
        """The whole posterior, of which a state stores only the diagonal."""

        def make() -> Posterior:
            Phi = self.design(data, state.basis)
            return self.infer(data, Phi, state.alpha, state.beta, state.mean)

        return data.latest("posterior", (state.mean,), make)

    def model_fields(
        self, data: Data, state: RelevanceState, offset: float = 0.0
    ) -> dict[str, Any]:
        points = state.basis < data.N
        support, w = state.basis[points], state.mean[points]
        b = offset + float(state.mean[~points].sum())
        return {
            "p": data.p,
            "support": support,
            "w": w,
            "b": b,
            "alpha": state.alpha[points],
            "alpha_b": None if points.all() else float(state.alpha[-1]),
            "expansion": Expansion(self.k, data.X[support], w, b, np.zeros(data.p)),
        }

    def _state(
        self, data: Data, basis: Ints, alpha: Floats, beta: float, guess: Floats | None = None
    ) -> RelevanceState:
        guess = np.zeros(len(basis)) if guess is None else guess
        found = self.infer(data, self.design(data, basis), alpha, beta, guess)
        data.latest("posterior", (found.mean,), lambda: found)  # so that it is not inferred again
        return RelevanceState(
            basis=basis,
            alpha=alpha,
            beta=beta,
            mean=found.mean,
            variances=found.variances,
            evidence=found.evidence,
        )

    def _unchanged(self, data: Data, old: RelevanceState, init: Init) -> bool:
        if init.ids is None or not np.array_equal(init.ids, data.ids):
            return False
        with np.errstate(all="ignore"):  # the old precisions may be absurd for a new kernel
            Phi = self.design(data, old.basis)
            if not np.all(np.abs(Phi / np.sqrt(old.alpha / old.beta)) < 1e20):
                return False
        again = self.infer(data, Phi, old.alpha, old.beta, old.mean)
        return bool((old.basis < data.N).any()) and abs(again.evidence - old.evidence) < 1e-9

    def _checked(self, data: Data, state: RelevanceState) -> RelevanceState:
        kept, alpha = self.next_alpha(state)
        if not kept.all():
            return state
        ratios = np.append(alpha / state.alpha, self.next_beta(data, state) / state.beta)
        if np.abs(np.log(ratios)).max() > self.tol:
            return state
        vectors = int(np.count_nonzero(state.basis < data.N))
        notes: tuple[str, ...] = ()
        if vectors == 0:
            remedy = scaling_advice(data.X) or " Try another kernel, or another sharpness γ."
            notes = (f"Every vector was dropped, so y is the same everywhere.{remedy}",)
        elif self.kernel != "rbf" and (advice := scaling_advice(data.X)):
            notes = (f"With this kernel the result depends on the origin and the units.{advice}",)
        left = count(vectors, "relevance vector")
        return state.replace(notes=notes).ended(
            "converged", f"The precisions have settled on {left}."
        )


@dataclass(frozen=True, kw_only=True)
class RVM(RelevanceMachine[RelevanceClassifier]):
    id = "rvm"
    title = "Relevance vector machine"
    summary = "Gives class probabilities from the few points that the evidence says are needed."
    task = "classify"
    preset = "moons"

    def for_data(self, data: Data) -> Algorithm[Any, Any]:
        return Committee.if_needed(self, data, "ovr")

    def infer(
        self, data: Data, Phi: Floats, alpha: Floats, beta: float, guess: Floats
    ) -> Posterior:
        return for_classification(Phi, data.t, alpha, guess)

    def first_guess(self, data: Data) -> tuple[float, float]:
        return 25.0, 1.0

    def model(self, data: Data, state: RelevanceState) -> RelevanceClassifier:
        return RelevanceClassifier(classes=data.classes, **self.model_fields(data, state))


@dataclass(frozen=True, kw_only=True)
class RVMRegression(RelevanceMachine[RelevanceRegressor]):
    id = "rvm-regression"
    title = "Relevance vector regression"
    summary = "Fits a curve with error bars from the few points that the evidence says are needed."
    task = "regress"
    preset = "sinc"
    target_units_matter = False

    def infer(
        self, data: Data, Phi: Floats, alpha: Floats, beta: float, guess: Floats
    ) -> Posterior:
        return for_regression(Phi, data.t - _offset(data), alpha, beta)

    def first_guess(self, data: Data) -> tuple[float, float]:
        if not 1e-30 < (np.ptp(data.t) or 1.0) < 1e30:
            raise InputError(
                "The targets are too large or too small for their precisions to be computed. "
                "Give them in other units."
            )
        variance = _variance(data)
        return 10 * max(variance, float(np.mean((data.t - _offset(data)) ** 2))), 100 / variance

    def misfit(self, data: Data, state: RelevanceState) -> float:
        """‖t − Φm‖²."""
        residuals = data.t - _offset(data) - self.design(data, state.basis) @ state.mean
        return float(residuals @ residuals)

    def next_beta(self, data: Data, state: RelevanceState) -> float:
        used = min(float(state.gamma.sum()), data.N - 1e-12)
        noise = rvm.next_noise(self.misfit(data, state), data.N, used)
        return 1 / max(noise, LEAST_NOISE**2 * _variance(data))

    def model(self, data: Data, state: RelevanceState) -> RelevanceRegressor:
        fields = self.model_fields(data, state, _offset(data))
        return RelevanceRegressor(beta=state.beta, root=self.posterior(data, state).root, **fields)


def _variance(data: Data) -> float:
    return float(np.var(data.t - data.t[0])) or 1.0


def _offset(data: Data) -> float:
    """Where b's prior is centred: 0, unless the targets are far from it."""
    middle = float(data.t.min() + data.t.max()) / 2
    return middle if abs(middle) > 30 * np.ptp(data.t) else 0.0
