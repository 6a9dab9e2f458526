"""The Gaussian Bayes classifier: fit a Gaussian to each class, and choose the likeliest class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Classifier
from algorithms.core.parameters import Choice, ChoiceOrShares, declare
from algorithms.core.state import State
from algorithms.core.wording import show, show_point
from algorithms.learners import covariance as cov
from algorithms.learners.class_moments import (
    DEPENDENT_COLUMNS,
    class_moments,
    has_dependent_columns,
    why_flat,
)
from algorithms.numerics.gaussian import (
    LEAST_SHARE,
    constrain,
    floored,
    floors,
    log_joint,
)
from algorithms.textbook import bayes
from algorithms.textbook.logistic import softmax

STAGES = ("count", "means", "covariances", "rule")


def peak_ratios(priors: Floats, covariances: Floats) -> Floats:
    """r_j = (P_j / P₁) √(det C₁ / det C_j). A posterior is proportional to r_j exp(−d_j² / 2)."""
    constants = bayes.log_peaks(np.maximum(priors, LEAST_SHARE), covariances)
    return np.asarray(np.exp(np.minimum(constants - constants[0], 700)))


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesModel(Classifier):
    priors: Floats  # K
    means: Floats  # K × p
    covariances: Floats  # K × p × p

    def log_joint(self, X: Floats) -> Floats:
        """ln [p(x | ω_j) P[ω_j]]: N × K."""
        return log_joint(X, self.priors, self.means, self.covariances, bayes.discriminants)

    def output(self, X: Floats) -> Floats:
        """With two classes, the logarithm of the posterior odds."""
        g = self.log_joint(X)
        return g[:, 1] - g[:, 0] if g.shape[1] == 2 else g

    def term_sizes(self, X: Floats) -> Floats:
        """A squared distance doubles the rounding of x − m, which is large beside a small σ."""
        spreads = np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))
        offset = (np.abs(self.means) / spreads).max()
        return np.asarray((1 + offset) * (1 + np.abs(self.log_joint(X).max(axis=1))))

    def probabilities(self, X: ArrayLike) -> Floats:
        """The posteriors: N × K."""
        return softmax(self.log_joint(self.inputs(X)))


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesState(State):
    """What has not been estimated yet is alike for every class, unless the user gave it."""

    priors: Floats
    means: Floats
    covariances: Floats
    ratios: Floats | None = None  # K: `peak_ratios`, once the rule is written
    done: int = 0  # how many of the stages
    given: bool = False  # whether the run began from the user's own Gaussians


@dataclass(frozen=True, kw_only=True)
class GaussianBayes(Algorithm[BayesState, BayesModel]):
    id = "gaussian-bayes"
    title = "Gaussian Bayes classifier"
    summary = "Fits a Gaussian to each class, and picks the class that Bayes' theorem favours."
    task = "classify"
    preset = "overlapping"
    starts_from = ("priors", "means", "covariances")

    covariance: str = declare(
        "full",
        Choice(
            "Covariances",
            options=cov.KINDS,
            help="One multiple of I (isotropic) compares distances to the means. One matrix for "
            "all (shared) gives the linear Mahalanobis rule. A diagonal or a full matrix for "
            "each class gives a quadratic boundary.",
        ),
    )
    priors: str | tuple[float, ...] = declare(
        "data",
        ChoiceOrShares(
            "Priors",
            symbol="P",
            options={"data": "From the counts", "equal": "Equal"},
            help="How likely each class is before x is seen. A larger prior pushes the boundary "
            "away from that class. Typed numbers are scaled to add up to 1.",
        ),
    )
    unbiased: bool = declare(False, cov.UNBIASED)
    floor: float = declare(0.0, cov.FLOOR)

    def start(self, data: Data, init: Init | None = None) -> BayesState:
        cov.check_size(data, len(data.classes))
        K, least = len(data.classes), floors(data, self.floor)
        if not isinstance(self.priors, str) and len(self.priors) != K:
            raise InputError(
                f"There are {K} classes but {len(self.priors)} priors. Give one for each class, "
                "or choose priors from the data."
            )
        variance = max((data.X - data.X[0]).var(axis=0).mean(), least.max())
        state = BayesState(
            priors=np.full(K, 1 / K),
            means=np.tile(data.X.mean(axis=0), (K, 1)),
            covariances=np.tile(variance * np.eye(data.p), (K, 1, 1)),
        )
        if init is None:
            return state
        old = init.state
        if not isinstance(old, BayesState) or old.means.shape != state.means.shape:
            return self._given(data, init)
        if old.given:
            state = state.replace(
                priors=old.priors, means=old.means, covariances=old.covariances, given=True
            )
        for _ in range(old.done):  # the stages already passed are redone on the present points
            state = self._next_stage(data, state)
        return state

    def advance(self, data: Data, state: BayesState, choice: Rows | None = None) -> BayesState:
        return self._next_stage(data, state.then(STAGES[state.done]))

    def model(self, data: Data, state: BayesState) -> BayesModel:
        return BayesModel(
            p=data.p,
            classes=data.classes,
            priors=state.priors,
            means=state.means,
            covariances=state.covariances,
        )

    def _next_stage(self, data: Data, state: BayesState) -> BayesState:
        stage, state = STAGES[state.done], state.replace(done=state.done + 1)
        if stage == "count":
            priors, notes = self._priors(data)
            return state.replace(priors=priors, notes=notes)
        if stage == "means":
            return state.replace(means=class_moments(data).means)
        if stage == "covariances":
            covariances, notes = self._covariances(data)
            return state.replace(covariances=covariances, notes=state.notes + notes)
        return state.replace(ratios=peak_ratios(state.priors, state.covariances)).ended(
            "converged", "Every class has its Gaussian, and the rule is complete."
        )

    def _priors(self, data: Data) -> tuple[Floats, tuple[str, ...]]:
        sizes = class_moments(data).sizes
        if isinstance(self.priors, str):
            shares = sizes if self.priors == "data" else np.ones_like(sizes)
            return bayes.priors_from_counts(shares), ()
        priors = bayes.priors_from_counts(np.array(self.priors))
        note = f"The priors were scaled to add up to 1: {show_point(priors)}."
        return priors, (note,) if abs(sum(self.priors) - 1) > 1e-9 else ()

    def _covariances(self, data: Data) -> tuple[Floats, tuple[str, ...]]:
        own, least = class_moments(data, self.unbiased), floors(data, self.floor)
        estimates = constrain(own.covariances, own.divisors, self.covariance)
        covariances, flat = floored(estimates, least, self.covariance)
        if flat.all() and has_dependent_columns(data):
            return covariances, (DEPENDENT_COLUMNS,)
        return covariances, tuple(
            f"{why_flat(data, int(j))}, so the covariance floor ({show(least.min())}) stands in "
            "for the missing variance. Add more points to it, or change the floor."
            for j in np.flatnonzero(flat)
        )

    def _given(self, data: Data, init: Init) -> BayesState:
        """The user's own Gaussians, with estimates for whatever was left out."""
        cov.check_names(init, self.starts_from, also=("classes",))
        own, K = class_moments(data), len(data.classes)
        priors, covariances = self._priors(data)[0], self._covariances(data)[0]
        if "priors" in init.fields:
            priors = cov.given_shares(init, "priors", K)
        if "covariances" in init.fields:
            covariances = cov.given_covariances(init, "covariances", covariances.shape)
        least = floors(data, self.floor)
        covariances, notes = cov.conformed(covariances, priors, self.covariance, least)
        means = init.array("means", (K, data.p)) if "means" in init.fields else own.means
        return BayesState(
            priors=priors, means=means, covariances=covariances, given=True, notes=notes
        )
