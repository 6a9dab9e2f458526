"""EM for a mixture of Gaussians: share out the points (E), refit each Gaussian to its share (M)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Clusterer
from algorithms.core.parameters import SEED, Choice, Flag, Real, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import show
from algorithms.learners import covariance as cov
from algorithms.learners.seeding import SEEDING, check_enough_points, draw_rows, given_centres
from algorithms.numerics.gaussian import (
    constrain,
    floored,
    floors,
    log_joint,
    m_step,
)
from algorithms.textbook import em
from algorithms.textbook.kmeans import farthest_point, squared_distances

EMPTY = 1e-10  # a component that holds less of a point than this has nothing to average


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureModel(Clusterer):
    weights: Floats  # K: π
    means: Floats  # K × p
    covariances: Floats  # K × p × p

    def output(self, X: Floats) -> Floats:
        """ln [π_k N(x | m_k, C_k)] for each component."""
        return log_joint(X, self.weights, self.means, self.covariances)

    def probabilities(self, X: ArrayLike) -> Floats:
        """The responsibilities: N × K."""
        return em.responsibilities(self.decision(X))

    def scores(self, data: Data) -> dict[str, float]:
        return {"log_likelihood": float(em.log_mixture(self.output(data.by_column)).sum())}


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureState(State):
    weights: Floats
    means: Floats
    covariances: Floats
    q: Floats | None = None  # N × K: the responsibilities from the last E step
    objective: float | None = None  # what EM is raising, as the last E step found it
    due: str = "E"  # the next phase


def empty_components(q: Floats) -> Ints:
    return np.flatnonzero(q.sum(axis=0) < EMPTY)


@dataclass(frozen=True, kw_only=True)
class GaussianMixture(Algorithm[MixtureState, MixtureModel]):
    id = "gmm"
    title = "Gaussian mixture (EM)"
    summary = "Shares each point among k Gaussians, then refits each Gaussian to its share."
    task = "cluster"
    preset = "stretched"
    starts_from = ("weights", "means", "covariances")

    k: int = declare(
        3,
        Whole(
            "Components", symbol="k", least=1, most=100, slider=(1, 12), help="How many Gaussians."
        ),
    )
    covariance: str = declare(
        "full",
        Choice(
            "Covariances",
            options=cov.KINDS,
            help="The shapes allowed: one multiple of I (isotropic), one matrix for all (shared), "
            "a diagonal matrix each, or a full matrix each.",
        ),
    )
    seeding: str = declare("kmeans++", SEEDING)
    hard: bool = declare(
        False,
        Flag(
            "Hard assignment",
            help="Give each point wholly to its likeliest component, as k-means does. The "
            "log-likelihood may then fall.",
        ),
    )
    floor: float = declare(0.0, cov.FLOOR)
    tol: float = declare(
        1e-9,
        Real(
            "Tolerance",
            least=0,
            below=1,
            rare=True,
            help="Stop when a round changes the log-likelihood by no more than this for each "
            "point. With hard assignment, the run goes on until no point changes component.",
        ),
    )
    seed: int = declare(0, SEED)

    def start(self, data: Data, init: Init | None = None) -> MixtureState:
        check_enough_points(data, self.k)
        cov.check_size(data, self.k)
        old = None if init is None else init.state
        if isinstance(old, MixtureState) and old.means.shape == (self.k, data.p):
            return self._resumed(data, old)
        if init is None:
            init = Init({})
        elif "responsibilities" in init.fields:
            return self._from_responsibilities(data, init)
        else:
            cov.check_names(init, self.starts_from, also=("centres",))

        rows: list[int] = []
        if "means" in init.fields or "centres" in init.fields:
            means = given_centres(init, "means", self.k, data.p)
        else:
            rows = draw_rows(data, self.k, self.seeding, self.seed)
            means = data.X[rows]
        weights = np.full(self.k, 1 / self.k)
        if "weights" in init.fields:
            weights = cov.given_shares(init, "weights", self.k)
        least = floors(data, self.floor)
        variance = max(round_variance(data, means), least.max())
        covariances = np.tile(variance * np.eye(data.p), (self.k, 1, 1))
        if "covariances" in init.fields:
            covariances = cov.given_covariances(init, "covariances", covariances.shape)
        covariances, notes = cov.conformed(covariances, weights, self.covariance, least)
        return MixtureState(
            weights=weights, means=means, covariances=covariances, touched=tuple(rows), notes=notes
        )

    def advance(self, data: Data, state: MixtureState, choice: Rows | None = None) -> MixtureState:
        if state.q is None or state.due == "E":
            return self._expect(data, state.then("E"))
        if state.due == "relocate":
            return self._relocate(data, state, state.q)
        return self._maximise(data, state.then("M"), state.q)

    def model(self, data: Data, state: MixtureState) -> MixtureModel:
        return MixtureModel(
            p=data.p, weights=state.weights, means=state.means, covariances=state.covariances
        )

    def measure(self, data: Data, state: MixtureState, model: MixtureModel) -> dict[str, float]:
        return {"log_likelihood": float(em.log_mixture(_log_joint(data, state)).sum())}

    def other_starts(self, data: Data, state: MixtureState) -> dict[str, Any]:
        q = self.responsibilities(data, state)[0] if state.q is None else state.q
        return {"responsibilities": q}

    def responsibilities(self, data: Data, state: MixtureState) -> tuple[Floats, float]:
        """q, and the log-likelihood; if hard, that of each point under its own component alone."""
        log_u = _log_joint(data, state)
        if self.hard:
            return em.hard_responsibilities(log_u), float(log_u.max(axis=1).sum())
        q = em.responsibilities(log_u)  # and p(x) = u / q, which saves a second round of exp
        return q, float((log_u.max(axis=1) - np.log(q.max(axis=1))).sum())

    def _expect(self, data: Data, before: MixtureState) -> MixtureState:
        q, objective = self.responsibilities(data, before)
        state = before.replace(q=q, objective=objective, due="M")
        if len(empty_components(q)):
            moved = self._maximise(data, state, self._with_rescue(data, state, q)[0])
            if self.responsibilities(data, moved)[1] > objective:
                return state.replace(due="relocate")
        if before.q is None or before.objective is None:
            return state
        if self.hard and (q == before.q).all():
            return state.ended("converged", "No point changed component, so nothing would move.")
        if not self.hard and abs(objective - before.objective) <= self.tol * data.N:
            return state.ended(
                "converged", f"The log-likelihood has settled at {show(objective, 6)}."
            )
        return state

    def _maximise(self, data: Data, state: MixtureState, q: Floats) -> MixtureState:
        sizes = q.sum(axis=0)
        weights, means, own = m_step(data.by_column, q)
        empty = sizes < EMPTY
        means[empty], own[empty] = state.means[empty], state.covariances[empty]
        least = floors(data, self.floor)
        covariances, flat = floored(constrain(own, sizes, self.covariance), least, self.covariance)
        notes = [
            f"Component {k + 1} has collapsed onto the covariance floor ({show(least.min())}): its "
            "points have less spread than that in some direction, as when they lie in one place "
            "or on a line. Try another seed, a smaller k or another floor."
            for k in np.flatnonzero(flat & ~empty)
        ] + [
            f"Component {k + 1} has no points, and moving it would not help. Try a smaller k."
            for k in np.flatnonzero(empty)
        ]
        return state.replace(
            weights=weights,
            means=means,
            covariances=covariances,
            q=q,
            due="E",
            notes=tuple(notes),
        )

    def _relocate(self, data: Data, state: MixtureState, q: Floats) -> MixtureState:
        """An M step in which an empty component has been handed one point."""
        q, n = self._with_rescue(data, state, q)
        return self._maximise(data, state.then("relocate", (n,)), q)

    def _with_rescue(self, data: Data, state: MixtureState, q: Floats) -> tuple[Floats, int]:
        """q with the point farthest from its own mean given to the first empty component."""
        n = farthest_point(data.X, state.means, q.argmax(axis=1))
        rescued = q.copy()
        rescued[n] = np.arange(self.k) == empty_components(q)[0]
        return rescued, n

    def _from_responsibilities(self, data: Data, init: Init) -> MixtureState:
        """The first step is then an M step, and the model is already the one it will give."""
        if len(init.fields) > 1:
            raise InputError(
                "The responsibilities decide the weights, means and covariances. Give them alone."
            )
        q = init.array("responsibilities", (data.N, self.k))
        if q.min() < 0 or np.abs(q.sum(axis=1) - 1).max() > 0.02 or len(empty_components(q)):
            raise InputError(
                "The responsibilities must share each point out: rows that add up to 1, nothing "
                "negative, and something for every component. Correct them."
            )
        shape = (self.k, data.p, data.p)
        blank = MixtureState(weights=q[0], means=np.zeros(shape[:2]), covariances=np.zeros(shape))
        sums = q.sum(axis=1, keepdims=True)
        q = np.where(np.abs(sums - 1) < 1e-12, q, q / sums)
        return self._maximise(data, blank, q).replace(due="M")

    def _resumed(self, data: Data, old: MixtureState) -> MixtureState:
        least = floors(data, self.floor)
        covariances, notes = cov.conformed(old.covariances, old.weights, self.covariance, least)
        state = MixtureState(
            weights=old.weights, means=old.means, covariances=covariances, notes=notes
        )
        if (
            old.due == "M"
            and old.objective is None
            and len(old.q if old.q is not None else ()) == data.N
        ):
            return self._from_responsibilities(data, Init({"responsibilities": old.q}))
        if old.due != "E":
            return self._expect(data, state)
        if old.q is not None and len(old.q) == data.N and not notes:
            # The last round counts towards convergence only if it would still give this model.
            again = self._maximise(data, state.replace(objective=old.objective), old.q)
            if np.array_equal(again.means, old.means) and np.array_equal(
                again.covariances, covariances
            ):
                return again
        return state


def round_variance(data: Data, means: Floats) -> float:
    """The variance, along any one column, of the points about their nearest means."""
    return float(squared_distances(data.X, means).min(axis=1).mean() / data.p)


def _log_joint(data: Data, state: MixtureState) -> Floats:
    """Measuring an M step, the next E step and measuring that all need this, so it is kept."""
    mixture = state.weights, state.means, state.covariances
    return data.latest("log joint", mixture, lambda: log_joint(data.by_column, *mixture))
