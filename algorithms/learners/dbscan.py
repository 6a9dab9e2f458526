"""DBSCAN: find the core points, then grow each cluster outwards from one of them."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Clusterer, Columns
from algorithms.core.parameters import Real, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import count, show
from algorithms.numerics.neighbours import Search, check_size, search
from algorithms.textbook import dbscan
from algorithms.textbook.dbscan import NOISE
from algorithms.textbook.ties import CLOSE

MOST_MEASURED = 1000  # points, for advice on the radius


@dataclass(frozen=True, eq=False, kw_only=True)
class DensityModel(Clusterer):
    radius: float
    cores: Ints  # the rows of the core points that clusters have grown from
    clusters: Ints  # for each, its cluster
    points: Search = field(repr=False, metadata=INTERNAL)  # the same core points
    # The point on which a cluster has just started, and that cluster. It has yet to grow.
    seed: tuple[Floats, int] | None = field(default=None, repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        """The radius less the distance to the nearest core point, so negative for noise."""
        if not len(self.cores):
            return np.full(len(X), -self.radius)
        inside = self.radius - self.points.gaps(X)
        return np.where(np.abs(inside) <= CLOSE * self.radius, 0.0, inside)

    def predict(self, X: ArrayLike) -> Ints:
        """The first cluster with a core point within the radius, or −1 for noise."""
        places = self.inputs(X)
        found, inside = np.full(len(places), NOISE), self.output(places)
        if (on_a_core := inside == self.radius).any():  # which no other cluster can reach
            found[on_a_core] = self.clusters[self.points.nearest(places[on_a_core], 1)[0][:, 0]]
        for n in np.flatnonzero((inside >= 0) & ~on_a_core):
            found[n] = self.clusters[self.points.around(places[n], self.radius)].min()
        return found

    def answer_columns(self, X: ArrayLike) -> Columns:
        """The distance behind `output` is no score of the method's, so it is left out."""
        return [("cluster", self.predict(X) + 1)]

    def starting_near(self, x: Floats) -> int | None:
        """The cluster that has just started within the radius of x, and is about to reach it."""
        if self.seed is None or math.dist(x, self.seed[0]) > self.radius * (1 + CLOSE):
            return None
        return self.seed[1]

    def scores(self, data: Data) -> dict[str, float]:
        return {"noise_fraction": float(np.mean(self.output(data.X) < 0))}


@dataclass(frozen=True, eq=False, kw_only=True)
class DensityState(State):
    counts: Ints | None = None  # N: the points within the radius of each, once they are counted
    clusters: Ints  # N; NOISE for a point that no cluster has reached
    frontier: Ints  # the core points that have joined a cluster, but not yet added their neighbours
    joined: int = 0  # how many points this step added


@dataclass(frozen=True, kw_only=True)
class DBSCAN(Algorithm[DensityState, DensityModel]):
    id = "dbscan"
    title = "DBSCAN"
    summary = "Grows clusters of any shape through dense regions, and calls the rest noise."
    task = "cluster"
    preset = "spirals"

    radius: float = declare(
        0.5,
        Real(
            "Radius",
            symbol="ε",
            above=0,
            most=1e100,
            slider=(0.03, 10),
            log=True,
            help="Points at most this far apart are neighbours. It is in the units of the columns.",
        ),
    )
    min_points: int = declare(
        4,
        Whole(
            "Points for a core",
            least=1,
            most=100_000,
            slider=(1, 20),
            help="A core point has at least this many within the radius, counting itself.",
        ),
    )

    def parameters_with_units(self) -> tuple[str, ...]:
        return ("radius",)

    @property
    def origin_matters(self) -> bool:
        return False

    def start(self, data: Data, init: Init | None = None) -> DensityState:
        check_size(data, "DBSCAN")
        state = DensityState(clusters=np.full(data.N, NOISE), frontier=np.empty(0, np.intp))
        old = init and init.state
        if not isinstance(old, DensityState) or old.counts is None:
            return state
        # Clusters cannot shrink, so they are grown again until as many points are in them.
        wanted = np.inf if old.status == "converged" else np.count_nonzero(old.clusters != NOISE)
        state = self.advance(data, state)
        while state.status == "running" and np.count_nonzero(state.clusters != NOISE) < wanted:
            state = self.advance(data, state)
        return state.replace(index=0, phase="start", touched=())

    def advance(self, data: Data, state: DensityState, choice: Rows | None = None) -> DensityState:
        if state.counts is None:
            return state.then("core", counts=search(data).counts(self.radius))
        core, clusters = self.core(state), state.clusters.copy()
        if len(state.frontier):
            near = search(data).reached(state.frontier, self.radius, clusters == NOISE)
            new = dbscan.newcomers(near, clusters)
            clusters[new] = clusters[state.frontier[0]]
            return state.then("grow", clusters=clusters, frontier=new[core[new]], joined=len(new))
        seeds = dbscan.seeds(core, clusters)
        if not len(seeds):
            return self._ended(data, state.then("noise", joined=0))
        n = int(seeds[0]) if choice is None else choice[0]
        if n not in seeds:
            why = "is in a cluster already" if clusters[n] != NOISE else "is not a core point"
            raise InputError(f"Point {data.name(n)} {why}. Choose a core point that is free.")
        clusters[n] = clusters.max() + 1
        return state.then("seed", (n,), clusters=clusters, frontier=np.array([n]), joined=1)

    def choosable(self, data: Data, state: DensityState) -> int:
        waiting = len(dbscan.seeds(self.core(state), state.clusters))
        return int(waiting > 0 and not len(state.frontier))

    def core(self, state: DensityState) -> Bools:
        if state.counts is None:
            return np.zeros(len(state.clusters), bool)
        return dbscan.is_core(state.counts, self.min_points)

    def model(self, data: Data, state: DensityState) -> DensityModel:
        grown = self.core(state) & (state.clusters != NOISE)
        grown[state.frontier] = False
        cores = np.flatnonzero(grown)
        seeds = (n for n in state.frontier[:1] if state.clusters[n] not in state.clusters[cores])
        return DensityModel(
            p=data.p,
            radius=self.radius,
            cores=cores,
            clusters=state.clusters[cores],
            points=Search(data.X[cores]),
            seed=next(((data.X[n], int(state.clusters[n])) for n in seeds), None),
        )

    def measure(self, data: Data, state: DensityState, model: DensityModel) -> dict[str, float]:
        return {
            "noise_fraction": float(np.mean(state.clusters == NOISE)),
            "clusters": int(state.clusters.max()) + 1,
            "core_fraction": float(self.core(state).mean()),
        }

    def core_radii(self, data: Data) -> Floats:
        """The least radius at which each point, or each of a sample, is a core point; sorted."""

        def make() -> Floats:
            some = data.X[:: 1 + data.N // MOST_MEASURED]
            return np.sort(search(data).nearest(some, min(self.min_points, data.N))[1][:, -1])

        return data.cached(("core radii", self.min_points), make)

    def _ended(self, data: Data, state: DensityState) -> DensityState:
        if state.clusters.max() != NOISE:
            return state.ended("converged", "Every core point is in a cluster. The rest is noise.")
        if self.min_points > data.N:
            remedy = f"There are only {count(data.N, 'point')} in all, so lower min_points."
        else:
            usual = show(float(np.quantile(self.core_radii(data), 0.8)), 2)
            remedy = f"Raise the radius to about {usual}, or lower min_points."
        return state.ended(
            "converged",
            f"Every point is noise: none has {self.min_points:,} points within "
            f"{show(self.radius)} of it. {remedy}",
        )
