"""`algorithms.estimator` in scikit-learn's own tools, and under its checks."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import algorithms
from algorithms.registry import ALGORITHMS

X, y = load_iris(return_X_y=True)


def test_a_search_through_a_pipeline_agrees_with_scikit_learns_own_svc():
    ours, theirs = (
        GridSearchCV(
            Pipeline([("z", StandardScaler()), ("m", svc)]), {"m__C": [0.1, 10]}, cv=3
        ).fit(X, load_iris().target_names[y])
        for svc in (algorithms.estimator("svc", gamma=0.3), SVC(gamma=0.3))
    )
    assert ours.best_params_ == theirs.best_params_
    assert ours.cv_results_["mean_test_score"] == pytest.approx(
        theirs.cv_results_["mean_test_score"]
    )
    assert (pickle.loads(pickle.dumps(ours)).predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize("given", [{}, {"rate": 0.02}])
@pytest.mark.filterwarnings("ignore::algorithms.TrainingWarning")
def test_a_clone_fits_what_the_plain_algorithm_does(given):
    X, y = load_wine(return_X_y=True)
    model = clone(algorithms.estimator("mlp", epochs=2, **given)).fit(X, y)
    plain = algorithms.create("mlp", epochs=2, **given).fit(X, y)
    assert np.array_equal(model.decision_function(X), plain.decision(X))
    assert (plain.scaling is None) == bool(given)


def test_the_boundary_display_draws_its_decision():
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    model = algorithms.estimator("fisher").fit(X[50:, :2], y[50:])
    shown = DecisionBoundaryDisplay.from_estimator(
        model, X[:, :2], grid_resolution=5, ax=Figure().subplots()
    )
    grid = np.column_stack([shown.xx0.ravel(), shown.xx1.ravel()])
    assert shown.response.ravel() == pytest.approx(grid @ model.model_.w + model.model_.b)


@pytest.mark.parametrize(
    "use",
    [
        clone,
        lambda plain: cross_val_score(plain, X, y),
        lambda plain: make_pipeline(StandardScaler(), plain).fit(X, y),
        lambda plain: GridSearchCV(plain, {"C": [1]}).fit(X, y),
    ],
)
def test_a_plain_algorithm_says_what_to_use_instead(use):
    with pytest.raises(TypeError, match=r"algorithms\.estimator\('svc'"):
        use(algorithms.create("svc"))


@pytest.mark.parametrize("id", ["fisher", "linear-regression", "kmeans", "gaussian-ml"])
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_on_the_quickest_of_each_kind(id):
    results = check_estimator(algorithms.estimator(id), on_fail=None, on_skip=None)
    assert len(results) > 35
    assert not [result["check_name"] for result in results if result["status"] == "failed"]


@pytest.mark.filterwarnings("ignore::algorithms.TrainingWarning")
def test_every_algorithm_fits_as_a_clone():
    for id, kind in ALGORITHMS.items():
        model = clone(algorithms.estimator(id, max_steps=5)).fit(X[::5], y[::5])
        plain = kind(max_steps=5).fit(X[::5], None if kind.task == "cluster" else y[::5])
        assert np.array_equal(model.predict(X), plain.predict(X)), id


def test_only_what_finds_clusters_is_a_clusterer():
    found = {id for id in ALGORITHMS if is_clusterer(algorithms.estimator(id))}
    assert found >= {"kmeans", "gmm", "dbscan", "hierarchical"}
    assert found.isdisjoint({"gaussian-ml", "one-class", "pca"})
