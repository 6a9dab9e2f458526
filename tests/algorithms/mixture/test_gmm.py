from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture as Oracle

from algorithms import GaussianMixture, InputError, KMeans
from algorithms.core.marks import Handle
from algorithms.core.presenter import Drag
from tests.support.by_hand import check_working
from tests.support.runs import context, last, preset_data, same

X = preset_data("cluster", "stretched")[0]
KINDS = ["isotropic", "shared", "diagonal", "full"]
LONER = [[0, 0], [2, 0], [0, 2], [2, 2], [1, 1], [20, 20]]


def likelihoods(steps):
    return [step.metrics["log_likelihood"] for step in steps]


def check_all_working(steps):
    for index in range(len(steps)):
        presenter, m = context(steps, index)
        for line in presenter.explain(m).working:
            check_working(line)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kind", "theirs", "precisions"),
    [
        ("full", "full", np.tile(np.eye(2), (3, 1, 1))),
        ("shared", "tied", np.eye(2)),
        ("diagonal", "diag", np.ones((3, 2))),
    ],
)
def test_five_rounds_match_scikit_learn(kind, theirs, precisions):
    init = {"means": X[:3], "covariances": np.tile(np.eye(2), (3, 1, 1))}
    step = last(GaussianMixture(covariance=kind, max_steps=10).steps(X, init=init))
    oracle = Oracle(3, covariance_type=theirs, reg_covar=0, max_iter=5, tol=0, random_state=0)
    oracle.set_params(weights_init=[1 / 3] * 3, means_init=X[:3], precisions_init=precisions).fit(X)
    assert step.model.weights == pytest.approx(oracle.weights_)
    assert step.model.means == pytest.approx(oracle.means_)
    assert step.model.probabilities(X) == pytest.approx(oracle.predict_proba(X))
    assert step.metrics["log_likelihood"] == pytest.approx(oracle.score(X) * len(X))


def test_isotropic_ends_at_the_likeliest_single_variance():
    model = GaussianMixture(covariance="isotropic", tol=1e-13).fit(X)

    def likelihood(variance):
        densities = [multivariate_normal(mean, variance).pdf(X) for mean in model.means]
        return np.log(model.weights @ densities).sum()

    variance = model.covariances[0, 0, 0]
    assert (model.covariances == variance * np.eye(2)).all()
    assert likelihood(variance) > max(likelihood(variance * 1.001), likelihood(variance / 1.001))


@pytest.mark.parametrize("seed", range(3))
def test_old_faithful(public_data, seed):
    points = np.loadtxt(public_data / "faithful.txt")
    final = last(GaussianMixture(k=2, seed=seed).steps(points))
    assert final.metrics["log_likelihood"] == pytest.approx(-1130.26396, abs=5e-6)
    assert sorted(final.model.weights) == pytest.approx([0.355873, 0.644127], abs=5e-7)


def test_the_defaults_find_the_stretched_blobs():
    labels = preset_data("classify", "stretched")[1]
    found = GaussianMixture().fit(X).predict(X)
    assert len({np.bincount(found[labels == name]).argmax() for name in set(labels)}) == 3
    assert sum(np.bincount(found[labels == name]).max() for name in set(labels)) > 0.95 * len(X)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("floor", [0, 0.7])
def test_the_likelihood_never_falls_even_on_the_floor(kind, floor):
    for seed in range(5):
        points = np.random.default_rng(seed).integers(0, 5, size=(14, 2))
        learner = GaussianMixture(k=4, covariance=kind, floor=floor, seed=seed, max_steps=60)
        steps = list(learner.steps(points))
        assert all(b >= a - 1e-8 for a, b in pairwise(likelihoods(steps)))
        assert np.linalg.eigvalsh(steps[-1].model.covariances).min() >= floor * (1 - 1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_collapsed_component_is_flagged(seed):
    steps = list(GaussianMixture(k=2, seed=seed).steps(LONER))
    model = steps[-1].model
    order = np.argsort(-model.weights)
    assert model.weights[order] == pytest.approx([5 / 6, 1 / 6])
    assert model.means[order] == pytest.approx(np.array([[1, 1], [20, 20]]))
    (note,) = steps[-1].notes
    assert note.startswith(f"Component {order[1] + 1} has collapsed")
    check_all_working(steps)


def test_tight_clusters_far_apart_are_not_mistaken_for_collapsed_ones():
    cloud = np.random.default_rng(0).normal(size=(50, 2))
    final = last(GaussianMixture(k=2).steps(np.vstack([cloud, cloud + 1e5])))
    assert not final.notes
    assert final.model.covariances[0] == pytest.approx(np.cov(cloud.T, bias=True))


def test_too_few_distinct_points():
    with pytest.raises(InputError, match="only 2 distinct points"):
        GaussianMixture(k=3).fit([[0, 0]] * 3 + [[4, 4]] * 3)


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_component_is_moved_to_the_farthest_point(kind, hard):
    points, init = [[0, 0], [1, 0], [10, 0], [14, 0]], {"means": [[0, 0], [12, 0], [50, 50]]}
    steps = list(GaussianMixture(covariance=kind, hard=hard).steps(points, init=init))
    assert (steps[2].phase, steps[-1].status) == ("relocate", "converged")
    assert steps[-1].model.means[:, 0] == pytest.approx([0.5, 14, 10])
    assert all(b >= a - 1e-8 for a, b in pairwise(likelihoods(steps)))
    check_all_working(steps)


def test_hard_assignment_ends_with_each_gaussian_fitted_to_its_own_points():
    model = GaussianMixture(hard=True).fit(X)
    for k in range(3):
        own = X[model.predict(X) == k]
        assert model.means[k] == pytest.approx(own.mean(axis=0))
        assert model.covariances[k] == pytest.approx(np.cov(own.T, bias=True))


@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-60, 0), (1e7, 0)])
def test_neither_origin_nor_units_matter(scale, offset):
    moved = X * scale + offset
    steps = list(GaussianMixture().steps(moved))
    expected = GaussianMixture().fit(X).probabilities(X)
    assert steps[-1].status == "converged"
    assert steps[-1].model.probabilities(moved) == pytest.approx(expected, abs=1e-3)
    check_all_working(steps[:5])


@pytest.mark.parametrize("options", [{}, {"hard": True}, {"covariance": "isotropic"}])
def test_an_unchanged_run_goes_on_exactly(options):
    learner = GaussianMixture(tol=1e-4, **options)
    steps = list(learner.steps(X))
    for step in [*steps[:4], *steps[-3:-1]]:
        rest = list(learner.steps(X, init=step))
        assert same([s.model for s in rest], [s.model for s in steps[step.index :]])


def test_partial_starting_values_are_completed():
    assert (next(GaussianMixture().steps(X, init={"means": X[:3]})).model.means == X[:3]).all()
    start = next(GaussianMixture().steps(X, init={"weights": [2, 1, 1]}))
    assert start.model.weights.tolist() == [0.5, 0.25, 0.25]
    clusters = KMeans().fit(X)
    assert (next(GaussianMixture().steps(X, init=clusters)).model.means == clusters.centres).all()


@pytest.mark.parametrize(
    ("init", "cause"),
    [
        ({"mean": X[:3]}, "hold mean"),
        ({"means": X[:2]}, "3 × 2"),
        ({"weights": [1, -1, 1]}, "negative"),
        ({"covariances": [[[1, 2], [2, 1]]] * 3}, "positive variance"),
        ({"covariances": [[[1, 0.5], [0, 1]]] * 3}, "symmetric"),
    ],
)
def test_unusable_starting_values_are_refused(init, cause):
    with pytest.raises(InputError, match=cause):
        GaussianMixture().steps(X, init=init)


def test_changing_the_kind_carries_on_and_says_so():
    final = last(GaussianMixture().steps(X))
    steps = list(GaussianMixture(covariance="diagonal", max_steps=10).steps(X, init=final))
    assert "diagonal" in steps[0].notes[0]
    assert (steps[0].model.means == final.model.means).all()
    assert all(b >= a for a, b in pairwise(likelihoods(steps)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_dragged_axis_puts_the_ellipse_under_the_pointer(kind):
    learner = GaussianMixture(covariance=kind, max_steps=6)
    presenter, m = context(list(learner.steps(X)), -1)
    handles = {mark.key: mark.xy for mark in presenter.marks(m) if isinstance(mark, Handle)}
    place = handles["axis 0 of 1"] + [0.5, 0 if kind == "diagonal" else 0.4]
    init = presenter.drag(
        Drag(learner, m.model, handles | {"axis 0 of 1": place}, "axis 0 of 1", m.view)
    )
    start = next(learner.steps(X, init=init))
    arm = place - start.model.means[1]
    assert not start.notes
    assert arm @ np.linalg.solve(start.model.covariances[1], arm) == pytest.approx(4)
