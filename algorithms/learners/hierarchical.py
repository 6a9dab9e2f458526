"""Agglomerative clustering: merge the two closest clusters until one is left, then cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Clusterer
from algorithms.core.parameters import Choice, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import show, show_apart
from algorithms.learners.neighbours import DISTANCE, uneven_columns
from algorithms.learners.seeding import check_enough_points
from algorithms.numerics.linkage import DistanceTable, pair_distances
from algorithms.numerics.neighbours import BLOCK, Search, search
from algorithms.textbook import hierarchical
from algorithms.textbook.ties import CLOSE

MOST_POINTS = 5000


@dataclass(frozen=True, eq=False, kw_only=True)
class Hierarchy(Clusterer):
    """A new point goes to the cluster of the training point nearest to it."""

    merges: Ints  # a row for each: the first points of its two clusters
    heights: Floats  # how far apart they were
    clusters: Ints  # N: each training point's, in the order of their first points
    points: Search = field(repr=False, metadata=INTERNAL)

    @cached_property
    def centres(self) -> Floats:
        """K × p. They are measured from a member, which loses no digits far from the origin."""
        X = self.points.X
        origins = X[np.unique(self.clusters, return_index=True)[1]]
        sums = np.zeros_like(origins)
        np.add.at(sums, self.clusters, X - origins[self.clusters])
        return np.asarray(origins + sums / np.bincount(self.clusters)[:, None])

    def output(self, X: Floats) -> Floats:
        """Minus the distance to the nearest point of each cluster."""
        order = np.argsort(self.clusters, kind="stable")
        starts = np.flatnonzero(np.diff(self.clusters[order], prepend=-1))
        members, kind = self.points.X[order], self.points.distance
        blocks = np.array_split(X, 1 + len(X) * len(order) // BLOCK)
        nearest = [np.minimum.reduceat(pair_distances(b, members, kind), starts, 1) for b in blocks]
        return -np.vstack(nearest)

    def predict(self, X: ArrayLike) -> Ints:
        return self._clusters_at(self.inputs(X))

    def scores(self, data: Data) -> dict[str, float]:
        return {"sse": self.sse(data.X, self._clusters_at(data.X))}

    def sse(self, X: Floats, clusters: Ints) -> float:
        return float(np.sum((X - self.centres[clusters]) ** 2))

    def _clusters_at(self, X: Floats) -> Ints:
        return self.clusters[self.points.nearest(X, 1)[0][:, 0]]


@dataclass(frozen=True, eq=False, kw_only=True)
class HierarchyState(State):
    merges: Ints
    heights: Floats
    level: float | None = None  # the height of the cut, once it has been made


def cut_levels(heights: Floats) -> Floats:
    """A height at which the whole tree falls into k clusters, for k = 1, 2, ... N."""
    edges = np.concatenate([[0], heights, 1.1 * heights[-1:] if len(heights) else [0]])
    return np.asarray((edges[:-1] + edges[1:])[::-1] / 2)


@dataclass(frozen=True, kw_only=True)
class Hierarchical(Algorithm[HierarchyState, Hierarchy]):
    id = "hierarchical"
    title = "Hierarchical clustering"
    summary = "Merges the two closest clusters again and again, and then cuts the tree of merges."
    task = "cluster"
    preset = "blobs"

    k: int = declare(
        3,
        Whole(
            "Clusters",
            symbol="k",
            least=1,
            most=MOST_POINTS,
            slider=(1, 12),
            help="The dendrogram is cut where it has this many branches.",
        ),
    )
    linkage: str = declare(
        "average",
        Choice(
            "Linkage",
            options={
                "single": "Single (nearest pair)",
                "complete": "Complete (farthest pair)",
                "average": "Average",
                "ward": "Ward",
            },
            help="How far apart two clusters are: as their nearest points, their farthest, the "
            "mean over all pairs, or the root of twice what merging them adds to the SSE.",
        ),
    )
    distance: str = declare(
        "euclidean", replace(DISTANCE, when={"linkage": ("single", "complete", "average")})
    )

    @property
    def metric(self) -> str:
        """Ward's linkage is about squared errors, so it has only the one."""
        return "euclidean" if self.linkage == "ward" else self.distance

    def table(self, data: Data, merges: Ints) -> DistanceTable:
        """After these merges. The table moves on with the run, and starts again to go back."""
        kept: list[DistanceTable] = data.cached(("distances", self.metric, self.linkage), list)
        if not kept or not np.array_equal(kept[0].merges, merges[: kept[0].done]):
            kept.clear()  # first, so that two are never held at once
            kept.append(DistanceTable(data.X, self.metric, self.linkage))
        for a, b in merges[kept[0].done :].tolist():
            kept[0].merge(a, b)
        return kept[0]

    def whole(self, data: Data) -> HierarchyState:
        """The finished tree, as it would be with no tie broken by hand."""

        def make() -> HierarchyState:
            return self._after(DistanceTable(data.X, self.metric, self.linkage), data.N - 1)

        return data.cached(("whole tree", self.metric, self.linkage), make)

    def start(self, data: Data, init: Init | None = None) -> HierarchyState:
        if data.N > MOST_POINTS:
            raise InputError(
                f"There are {data.N:,} points, and hierarchical clustering takes at most "
                f"{MOST_POINTS:,}, since it holds every distance. Use a sample of them, or DBSCAN."
            )
        check_enough_points(data, self.k)
        state = HierarchyState(merges=np.empty((0, 2), np.intp), heights=np.empty(0))
        old = init and init.state
        if init is not None and isinstance(old, HierarchyState):
            wanted = data.N - 1 if old.level is not None else min(len(old.merges), data.N - 1)
            earlier = init.moved(old.merges, data).tolist()
            state = self._after(self.table(data, state.merges), wanted, earlier)
        state = state.replace(notes=uneven_columns(data))
        cut = isinstance(old, HierarchyState) and old.level is not None
        return self._cut(data, state) if cut else state

    def advance(
        self, data: Data, state: HierarchyState, choice: Rows | None = None
    ) -> HierarchyState:
        if len(state.merges) == data.N - 1:
            return self._cut(data, state.then("cut"))
        table = self.table(data, state.merges)
        pair = table.closest_pair() if choice is None else self._chosen(data, table, choice)
        table.merge(*pair)
        return state.then("merge", pair, merges=table.merges.copy(), heights=table.heights.copy())

    def choosable(self, data: Data, state: HierarchyState) -> int:
        return 2 * (len(state.merges) < data.N - 1)

    def model(self, data: Data, state: HierarchyState) -> Hierarchy:
        kept = state.merges if state.level is None else state.merges[: data.N - self.k]
        return Hierarchy(
            p=data.p,
            merges=state.merges,
            heights=state.heights,
            clusters=hierarchical.cut(kept, data.N),
            points=search(data, self.metric),
        )

    def measure(self, data: Data, state: HierarchyState, model: Hierarchy) -> dict[str, float]:
        height = float(state.heights[-1]) if len(state.heights) else 0.0
        return {
            "height": height if state.level is None else state.level,
            "sse": model.sse(data.X, model.clusters),
            "clusters": len(model.centres),
        }

    def _after(
        self, table: DistanceTable, merges: int, earlier: Sequence[Sequence[int]] = ()
    ) -> HierarchyState:
        """Where a pair that was merged `earlier` ties for the closest, it is taken again."""
        for m in range(merges):
            a, b = earlier[m] if m < len(earlier) else (-1, -1)
            table.merge(
                *((a, b) if 0 <= a < b and table.is_closest(a, b) else table.closest_pair())
            )
        return HierarchyState(merges=table.merges.copy(), heights=table.heights.copy())

    def _chosen(self, data: Data, table: DistanceTable, choice: Rows) -> tuple[int, int]:
        clusters = hierarchical.cut(table.merges, data.N)
        a, b = sorted(int(np.argmax(clusters == clusters[n])) for n in choice)
        if a == b:
            raise InputError("Those points are in the same cluster. Choose one from each of two.")
        if not table.is_closest(a, b):
            yours, least = show_apart(table.D[a, b], table.D[table.closest_pair()])
            raise InputError(
                f"Their clusters are {yours} apart, and two others are only {least} apart. Choose "
                "a closest pair."
            )
        return a, b

    def _cut(self, data: Data, state: HierarchyState) -> HierarchyState:
        made, undone = state.heights[: data.N - self.k], state.heights[data.N - self.k :]
        if len(made) and len(undone) and undone[0] <= made[-1] * (1 + CLOSE):
            note = (
                f"Merges tie at height {show(made[-1])}, so no level cut gives exactly {self.k} "
                "clusters. The later of them are undone, and others would do as well."
            )
            state = state.replace(notes=(*state.notes, note))
        level = float(cut_levels(state.heights)[self.k - 1])
        return state.replace(level=level).ended("converged", "The tree is whole, and has been cut.")
