"""k-means: give each point to its nearest centre, move each centre to its points' mean, repeat."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Clusterer
from algorithms.core.parameters import SEED, Whole, declare, tolerance
from algorithms.core.rounding import snap_to_zero
from algorithms.core.state import State
from algorithms.learners.seeding import SEEDING, check_enough_points, draw, draw_rows, given_centres
from algorithms.numerics.centres import WidePoints
from algorithms.textbook import kmeans


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansModel(Clusterer):
    centres: Floats  # K × p

    def output(self, X: Floats) -> Floats:
        """Minus the squared distance to each centre, so that the nearest wins."""
        return -kmeans.squared_distances(X, self.centres)

    def scores(self, data: Data) -> dict[str, float]:
        return {"sse": float(-self.output(data.by_column).max(axis=1).sum())}


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansState(State):
    centres: Floats  # K × p; fewer rows until the seeding is over
    clusters: Ints | None = None  # N: each point's cluster, once there has been an assignment
    due: str = "assign"  # the next phase, once the seeding is over


def _wide(data: Data) -> WidePoints | None:
    return data.cached("wide", lambda: WidePoints(data.X) if WidePoints.suits(data.X) else None)


def nearest_centres(data: Data, centres: Floats) -> Ints:
    wide = _wide(data)
    return wide.assign(centres) if wide else kmeans.assign(data.by_column, centres)


def clusters_of(data: Data, state: KMeansState) -> Ints:
    """Each point's cluster: as last assigned, or else its nearest centre."""
    if state.clusters is None:
        return nearest_centres(data, state.centres)
    return state.clusters


def squared_errors(data: Data, state: KMeansState) -> Floats:
    return kmeans.squared_errors(data.X, state.centres, clusters_of(data, state))


def cluster_means(data: Data, clusters: Ints, k: int) -> Floats:
    """The test for convergence and the update that follows it need the same ones."""
    return data.latest(("means", k), (clusters,), lambda: _means(data, clusters, k))


def _means(data: Data, clusters: Ints, k: int) -> Floats:
    """Measured from a member of each cluster, which loses no digits far from the origin."""
    members = np.zeros(k, dtype=np.intp)
    np.maximum.at(members, clusters, np.arange(data.N))
    origins = data.X[members]
    if (wide := _wide(data)) and k <= data.p:  # with more clusters, the product is the slower way
        means: Floats = origins + wide.means(clusters, origins)
    else:
        means = origins + kmeans.cluster_means(data.X - origins[clusters], clusters, k)
    largest = data.cached("largest", lambda: np.abs(data.X).max())
    if (snap_to_zero(means, largest) != means).any():  # seldom, so seldom worth another pass
        return snap_to_zero(means, kmeans.cluster_means(np.abs(data.X), clusters, k))
    return means


@dataclass(frozen=True, kw_only=True)
class KMeans(Algorithm[KMeansState, KMeansModel]):
    id = "kmeans"
    title = "k-means"
    summary = "Gives each point to its nearest centre, then moves each centre to its points' mean."
    task = "cluster"
    preset = "blobs"
    starts_from = ("centres",)

    k: int = declare(
        3,
        Whole("Clusters", symbol="k", least=1, most=500, slider=(1, 12), help="How many centres."),
    )
    seeding: str = declare("kmeans++", SEEDING)
    tol: float = declare(
        0.0,
        tolerance(
            "Stop when no centre would move by more than this fraction of the points' "
            "standard deviation. At 0 the run goes on until nothing moves."
        ),
    )
    seed: int = declare(0, SEED)

    def start(self, data: Data, init: Init | None = None) -> KMeansState:
        check_enough_points(data, self.k)
        if init is None:
            rows = draw_rows(
                data, self.k if self.seeding == "random" else 1, self.seeding, self.seed
            )
            return KMeansState(centres=data.X[rows], touched=tuple(rows))
        old = init.state
        if not isinstance(old, KMeansState):
            return KMeansState(centres=given_centres(init, "centres", self.k, data.p))
        # With a larger k than before, the seeding goes on from the centres that there are.
        state = KMeansState(centres=init.array("centres", (min(len(old.centres), self.k), data.p)))
        if len(state.centres) == self.k and old.due != "assign":
            return self._assigned(data, state)
        return state

    def advance(self, data: Data, state: KMeansState, choice: Rows | None = None) -> KMeansState:
        if len(state.centres) < self.k:
            return self._seed(data, state, choice)
        if state.due == "assign":
            return self._assigned(data, state.then("assign"))
        if state.due == "relocate":
            return self._relocate(data, state)
        means = cluster_means(data, clusters_of(data, state), self.k)
        return state.then("update", centres=means, due="assign")

    def model(self, data: Data, state: KMeansState) -> KMeansModel:
        return KMeansModel(p=data.p, centres=state.centres)

    def measure(self, data: Data, state: KMeansState, model: KMeansModel) -> dict[str, float]:
        return {"sse": float(squared_errors(data, state).sum())}

    def values_to_set(self, data: Data, state: KMeansState) -> dict[str, Any]:
        while len(state.centres) < self.k:
            state = self._seed(data, state, None)
        return {"centres": state.centres}

    def choosable(self, data: Data, state: KMeansState) -> int:
        return int(len(state.centres) < self.k)

    def _seed(self, data: Data, state: KMeansState, choice: Rows | None) -> KMeansState:
        n = draw(data, state.centres, self.seeding, self.seed) if choice is None else choice[0]
        if (state.centres == data.X[n]).all(axis=1).any():
            raise InputError(
                f"There is already a centre on point {data.name(n)}. Choose another point."
            )
        return state.then("seed", (n,), centres=np.vstack([state.centres, data.X[n]]))

    def _assigned(self, data: Data, state: KMeansState) -> KMeansState:
        clusters = nearest_centres(data, state.centres)
        if not np.bincount(clusters, minlength=self.k).all():
            return state.replace(clusters=clusters, due="relocate")
        state = state.replace(clusters=clusters, due="update")
        moves = cluster_means(data, clusters, self.k) - state.centres
        if not moves.any():
            return state.ended(
                "converged", "Every centre is the mean of its points: nothing moves."
            )
        if self.tol and (moves**2).sum(axis=1).max() <= self.tol**2 * data.X.var(axis=0).sum():
            return state.ended("converged", "No centre would move by more than the tolerance.")
        return state

    def _relocate(self, data: Data, state: KMeansState) -> KMeansState:
        centres, clusters = state.centres.copy(), clusters_of(data, state).copy()
        empty = np.argmin(np.bincount(clusters, minlength=self.k))
        n = kmeans.farthest_point(data.X, centres, clusters)
        centres[empty], clusters[n] = data.X[n], empty
        return state.then("relocate", (n,), centres=centres, clusters=clusters, due="assign")
