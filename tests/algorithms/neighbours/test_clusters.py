"""DBSCAN and agglomerative clustering, against scikit-learn, scipy and the textbook loops."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.ndimage import binary_dilation
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from algorithms import InputError, create
from algorithms.core.explanation import Part
from algorithms.core.marks import Contour
from algorithms.textbook import dbscan, hierarchical
from tests.support.runs import context, last

LINKAGES = ["single", "complete", "average", "ward"]


@pytest.mark.parametrize(
    ("N", "p", "radius", "least"), [(150, 2, 0.3, 4), (80, 1, 0.05, 1), (3000, 3, 0.35, 9)]
)
def test_dbscan_gives_scikit_learns_clusters_borders_and_noise(N, p, radius, least):
    X = np.random.default_rng(N).normal(size=(N, p))
    end = last(create("dbscan", radius=radius, min_points=least).steps(X))
    oracle = DBSCAN(radius, min_samples=least).fit(X)
    assert end.state.clusters.tolist() == end.model.predict(X).tolist() == oracle.labels_.tolist()
    assert end.model.cores.tolist() == oracle.core_sample_indices_.tolist()
    assert end.model.predict(np.full((1, p), 50)) == [-1]
    assert N > 200 or dbscan.train(X, radius, least).tolist() == oracle.labels_.tolist()


def test_a_point_exactly_a_radius_away_on_paper_is_a_neighbour():
    X = [0.1, 0.4, 0.7, 1.1]
    assert create("dbscan", radius=0.3, min_points=3).fit(X).predict(X).tolist() == [0, 0, 0, -1]


def test_a_shared_border_point_goes_to_the_cluster_that_is_started_first():
    X, learner = [-1, -0.5, 0, 1, 2, 2.5, 3], create("dbscan", radius=1, min_points=4)
    assert learner.fit(X).predict(X).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert learner.fit(X, choices={2: 4}).predict(X).tolist() == [1, 1, 1, 0, 0, 0, 0]
    with pytest.raises(InputError, match="not a core point"):
        learner.fit(X, choices={2: 3})


def test_all_noise_is_answered_with_a_radius_that_finds_clusters():
    X = np.random.default_rng(0).normal(size=(60, 2))
    end = last(create("dbscan", radius=0.001).steps(X))
    assert end.message.startswith("Every point is noise") and set(end.model.predict(X)) == {-1}
    radius = end.message.split("about ")[1].split(",")[0]
    assert last(create("dbscan", radius=radius).steps(X)).metrics["noise_fraction"] < 0.25
    assert "only 60 points" in last(create("dbscan", min_points=61).steps(X)).message


@pytest.mark.parametrize(
    ("method", "distance"), [*((m, "euclidean") for m in LINKAGES), ("complete", "manhattan")]
)
def test_heights_and_cuts_are_scipys(method, distance):
    X = np.random.default_rng(0).normal(size=(70, 3))
    model = create("hierarchical", k=5, linkage=method, distance=distance).fit(X)
    Z = linkage(X, method, "cityblock" if distance == "manhattan" else distance)
    assert model.heights == pytest.approx(Z[:, 2])
    assert adjusted_rand_score(model.predict(X), fcluster(Z, 5, "maxclust")) == 1
    assert model.decision(X + 0.3).argmax(axis=1).tolist() == model.predict(X + 0.3).tolist()


@pytest.mark.parametrize("method", LINKAGES)
def test_ties_and_duplicates_fall_as_in_the_textbook_loop(method):
    X = np.random.default_rng(1).integers(5, size=(40, 2)) / 10
    model, plain = (
        create("hierarchical", linkage=method).fit(X),
        hierarchical.train(cdist(X, X), method),
    )
    assert np.column_stack([model.merges, model.heights]) == pytest.approx(np.array(list(plain)))


def test_a_tie_may_be_broken_by_hand_and_stays_so_when_the_cut_moves():
    X, learner = [0, 1, 2, 6], create("hierarchical", linkage="complete")
    assert learner.fit(X).predict(X).tolist() == [0, 0, 1, 2]
    end = last(create("hierarchical", linkage="complete", k=2).steps(X, choices={1: (2, 1)}))
    moved = next(learner.steps(X, init=end))
    assert moved.status == "converged" and moved.model.predict(X).tolist() == [0, 1, 1, 2]
    with pytest.raises(InputError, match="4 apart, and two others are only 1 apart"):
        learner.fit(X, choices={1: (2, 3)})


def test_a_cut_through_tied_merges_says_so_and_too_many_clusters_are_refused():
    assert (
        "tie at height 1"
        in last(create("hierarchical", linkage="single").steps([0, 1, 2, 6])).notes[0]
    )
    with pytest.raises(InputError, match="only 2 distinct points"):
        create("hierarchical").fit([0, 0, 1])


def test_every_height_on_the_dendrogram_sets_the_k_of_a_cut_there():
    X = np.random.default_rng(2).normal(size=(12, 2))
    presenter, ctx = context(list(create("hierarchical").steps(X)), -1)
    slider, Z = presenter.insides(ctx)["Dendrogram"]().slider, linkage(X, "average")
    for height in np.linspace(0.01, 1.1 * Z[-1, 2], 50):
        k = slider.values[np.abs(slider.places - height).argmin()]
        assert k == fcluster(Z, height, "distance").max()


def test_the_point_that_starts_a_cluster_is_not_said_to_be_in_none():
    X = np.array([[0, 0], [1, 0], [0, 1], [9, 9], [9, 8], [8, 9.0]])
    steps = list(create("dbscan", radius=1.5, min_points=3).steps(X))
    first, second = (context(steps, step.index) for step in steps if step.phase == "seed")
    for (presenter, ctx), row, k in ((first, 0, 1), (second, 3, 2)):
        assert presenter.readout(ctx.model, X[[row]]) == f"within ε of where cluster {k} starts"
        assert presenter.readout(ctx.model, np.array([[5.0, 5]])) == "in no cluster"
        assert (
            f"cluster {k} has just" in presenter.solution.working_of(ctx, Part("point", (row,)))[0]
        )


@pytest.mark.parametrize("p", [1, 2, 3])
def test_the_outline_of_the_clusters_is_the_models_own(p):
    X = np.random.default_rng(p).normal(size=(120, p))
    presenter, ctx = context(list(create("dbscan", radius=0.6).steps(X)), -1)
    (drawn,) = (mark.values for mark in presenter.marks(ctx) if isinstance(mark, Contour))
    exact = ctx.view.grid(ctx.model)
    beside = binary_dilation(exact > 0)
    assert np.array_equal(drawn > 0, exact > 0)
    np.testing.assert_allclose(drawn[beside], exact[beside], atol=1e-8)


@pytest.mark.parametrize(
    ("N", "legend"), [(500, "core point"), (1200, "core point (1 in 3 marked)")]
)
def test_the_legend_says_when_only_some_core_points_are_ringed(N, legend):
    X = np.random.default_rng(0).uniform(size=(N, 2))
    presenter, ctx = context(list(create("dbscan", radius=0.3).steps(X)), -1)
    (rings,) = (mark for mark in presenter.marks(ctx) if mark.legend.startswith("core"))
    assert (rings.legend, len(rings.xy)) == (legend, 500 if N == 500 else 400)
