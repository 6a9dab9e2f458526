"""Nearest neighbours, against scikit-learn and the textbook's own search."""

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from algorithms import InputError, create
from algorithms.numerics.neighbours import Search
from algorithms.textbook import neighbours
from tests.support.runs import context, last

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(2, 30, 3))
T = X[:, 0] + 0.5 * RNG.normal(size=30)
Y = np.digitize(T, [-0.5, 0.5])


@pytest.mark.parametrize(
    ("k", "distance", "weighting"),
    [(1, "euclidean", "uniform"), (4, "manhattan", "uniform"), (5, "euclidean", "distance")],
)
def test_agrees_with_scikit_learn_on_new_points_and_left_out_ones(k, distance, weighting):
    ours = {"k": k, "distance": distance, "weighting": weighting}
    theirs = {"n_neighbors": k, "metric": distance, "weights": weighting}
    steps, oracle = list(create("knn", **ours).steps(X, Y)), KNeighborsClassifier(**theirs)
    both = np.vstack([X, NEW])
    assert steps[-1].model.probabilities(both) == pytest.approx(
        oracle.fit(X, Y).predict_proba(both)
    )
    assert steps[-1].model.predict(both).tolist() == oracle.predict(both).tolist()
    wrong = cross_val_predict(oracle, X, Y, cv=LeaveOneOut()) != Y
    assert steps[-2].state.misses.tolist() == steps[-1].state.misses.tolist() == wrong.tolist()
    presenter, ctx = context(steps, -1)
    assert presenter.insides(ctx)["Error against k"]().marks[0].xy[k - 1, 1] == wrong.mean()

    end, oracle = last(create("knn-regression", **ours).steps(X, T)), KNeighborsRegressor(**theirs)
    assert end.model.predict(both) == pytest.approx(oracle.fit(X, T).predict(both))
    misses = T - cross_val_predict(oracle, X, T, cv=LeaveOneOut())
    assert end.metrics["loo_rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)))


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_ties_that_are_exact_on_paper_go_to_the_lower_numbered_point(distance):
    whole = np.random.default_rng(1).integers(5, size=(150, 2))
    gaps = np.abs(whole[:, None] - whole[:60]) ** (2 if distance == "euclidean" else 1)
    exact = np.argsort(gaps.sum(axis=2).T, kind="stable")[:, :9]
    points = np.round(0.1 * whole + 0.3, 1)
    assert np.array_equal(Search(points, distance).nearest(points[:60], 9)[0], exact)
    assert np.array_equal(
        neighbours.nearest(neighbours.distances(points, points[5], distance), 9), exact[5]
    )


def test_a_tied_vote_and_a_tied_distance_are_both_said():
    steps = list(create("knn", k=2).steps([[-1], [1], [1]], list("bab"), init={"query": [0]}))
    presenter, ctx = context(steps, 3)
    text = presenter.explain(ctx).text
    assert "tied, so it goes to the first class, a" in text and "Point 3 is as near" in text


def test_a_twin_is_a_neighbour_of_the_point_left_out_but_the_point_itself_is_not():
    end = last(create("knn-regression", k=1).steps([0, 0, 0, 5], [1, 2, 4, 9]))
    assert end.state.misses.tolist() == [-1, 1, 3, 8]


def test_k_may_equal_but_not_exceed_the_number_of_points():
    assert create("knn-regression", k=3).fit([0, 1, 5], [1, 2, 6]).predict([9]) == [3]
    with pytest.raises(InputError, match=r"only 3 training points\. Lower k to 3"):
        create("knn", k=4).fit([0, 1, 5], [0, 1, 1])


def test_only_the_next_nearest_may_be_chosen_as_a_neighbour():
    with pytest.raises(InputError, match="is 5 from the query, and another is only 1"):
        create("knn", k=1).fit([1, 5], [0, 1], init={"query": [0]}, choices={1: 1})


def test_a_column_that_decides_the_distances_alone_is_pointed_out():
    assert "x₂ varies" in next(create("knn").steps(X * [1, 500, 1], Y)).notes[0]
    assert not next(create("knn", standardize=True).steps(X * [1, 500, 1], Y)).notes


@pytest.mark.parametrize(
    ("id", "shape", "limit"),
    [
        ("knn-regression", (30_000, 30), "25,819 points"),
        ("dbscan", (30_000, 30), "25,819 points"),
        ("hierarchical", (5001, 1), "5,000"),
        ("gp-regression", (4001, 1), "4,000"),
        ("pca", (3, 2001), "2,000"),
        ("lasso", (3, 3001), "3,000"),
    ],
)
def test_data_too_large_for_a_method_are_refused_before_the_first_step(id, shape, limit):
    with pytest.raises(InputError, match=f"at most {limit}"):
        create(id, standardize=False).steps(np.zeros(shape), np.zeros(shape[0]))
