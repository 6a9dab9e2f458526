from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans as Oracle

from algorithms import InputError, KMeans
from tests.support.by_hand import check_working
from tests.support.runs import context, last, preset_data, same

BLOBS = preset_data("cluster", "blobs")[0]
ROW = [[0, 0], [1, 0], [10, 0], [14, 0]]


@pytest.mark.parametrize("p", [1, 2, 5])
def test_ends_where_scikit_learn_does_and_the_sse_never_rises(p):
    X = np.random.default_rng(p).normal(size=(200, p))
    steps = list(KMeans(k=4).steps(X, init={"centres": X[:4]}))
    oracle = Oracle(4, init=X[:4], n_init=1, tol=0).fit(X)
    assert steps[-1].model.centres == pytest.approx(oracle.cluster_centers_)
    assert steps[-1].metrics["sse"] == pytest.approx(oracle.inertia_)
    assert (steps[-1].model.predict(X) == oracle.labels_).all()
    assert all(b.metrics["sse"] <= a.metrics["sse"] for a, b in pairwise(steps))


@pytest.mark.parametrize("seeding", ["kmeans++", "random"])
def test_old_faithful(public_data, seeding):
    final = last(KMeans(k=2, seeding=seeding).steps(np.loadtxt(public_data / "faithful.txt")))
    assert final.metrics["sse"] == pytest.approx(8901.7687, abs=5e-5)


def test_the_defaults_find_the_blobs():
    X, y = preset_data("classify", "blobs")
    found = KMeans().fit(X).predict(X)
    assert sum(np.bincount(found[y == name]).max() for name in set(y)) > 0.95 * len(X)


def test_seeding_draws_in_proportion_to_the_squared_distance():
    X, counts = np.array([0.0, 1.0, 3.0]), np.zeros((3, 3))
    for seed in range(900):
        first, second = KMeans(k=2, seed=seed, max_steps=1).steps(X)
        assert second.phase == "seed"
        counts[first.touched[0], second.touched[0]] += 1
    expected = np.array([[0, 1 / 10, 9 / 10], [1 / 5, 0, 4 / 5], [9 / 13, 4 / 13, 0]]) / 3
    assert counts / 900 == pytest.approx(expected, abs=0.04)


def test_the_user_may_choose_a_seed_but_not_one_already_taken():
    first = next(KMeans().steps(BLOBS)).touched[0]
    assert (list(KMeans().steps(BLOBS, choices={1: 7}))[1].model.centres[1] == BLOBS[7]).all()
    with pytest.raises(InputError, match="already a centre"):
        KMeans().fit(BLOBS, choices={1: first})


def test_an_empty_centre_moves_to_the_farthest_point_in_a_step_of_its_own():
    steps = list(KMeans().steps(ROW, init={"centres": [[0, 0], [12, 0], [50, 50]]}))
    assert [step.phase for step in steps[:3]] == ["start", "assign", "relocate"]
    assert steps[2].model.centres[2].tolist() == [10, 0]
    assert (steps[-1].status, steps[-1].metrics["sse"]) == ("converged", 0.5)
    for index in range(len(steps)):
        presenter, m = context(steps, index)
        for line in presenter.explain(m).working:
            check_working(line)


def test_centres_that_all_start_in_one_place_are_separated():
    assert last(KMeans(k=4).steps(ROW, init={"centres": np.zeros((4, 2))})).metrics["sse"] == 0


def test_too_few_distinct_points():
    with pytest.raises(InputError, match="only 2 distinct points"):
        KMeans(k=3).fit([[0, 0]] * 3 + [[4, 4]] * 3)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-80, 0), (1e80, 0)])
def test_neither_origin_nor_units_matter(scale, offset):
    learner, moved = KMeans(k=5, tol=0.01), BLOBS * scale + offset
    assert (learner.fit(moved).predict(moved) == learner.fit(BLOBS).predict(BLOBS)).all()


def test_an_unchanged_run_goes_on_exactly_from_every_step():
    steps = list(KMeans(k=5).steps(BLOBS))
    for step in steps:
        rest = list(KMeans(k=5).steps(BLOBS, init=step))
        assert same([s.model for s in rest], [s.model for s in steps[step.index :]])


def test_a_larger_k_seeds_the_new_centre_and_a_smaller_one_is_refused():
    final = last(KMeans().steps(BLOBS))
    second = list(KMeans(k=4).steps(BLOBS, init=final))[1]
    assert second.phase == "seed"
    assert (second.model.centres[:3] == final.model.centres).all()
    with pytest.raises(InputError, match="2 × 2"):
        KMeans(k=2).steps(BLOBS, init=final)


def test_centres_on_a_line_may_be_typed_as_a_flat_list():
    model = KMeans(k=2).fit([1, 2, 9, 11], init={"centres": [0, 5]})
    assert model.centres.tolist() == [[1.5], [10]]
