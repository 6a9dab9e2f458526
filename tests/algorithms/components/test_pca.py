"""PCA, against scikit-learn and eigenvectors found on paper."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.decomposition import PCA

from algorithms import InputError, create
from algorithms.textbook import pca
from tests.algorithms.test_contract import check_explanations
from tests.support.runs import last


@pytest.mark.parametrize(("name", "k"), [("iris", 4), ("wine", 13), ("digits", 12)])
def test_agrees_with_scikit_learn(name, k):
    X = getattr(datasets, f"load_{name}")().data[:400]
    end, oracle = last(create("pca", components=k).steps(X)), PCA(k, svd_solver="full").fit(X)
    model = end.model
    assert model.variances == pytest.approx(oracle.explained_variance_ * (1 - 1 / len(X)))
    assert model.directions == pytest.approx(oracle.components_, abs=1e-6)
    assert model.transform(X) == pytest.approx(oracle.transform(X), abs=1e-4)
    rebuilt = oracle.inverse_transform(oracle.transform(X))
    assert model.inverse_transform(model.transform(X)) == pytest.approx(rebuilt, abs=1e-5)
    lost = np.sum((X - rebuilt) ** 2) / len(X)
    assert end.metrics["reconstruction_error"] == pytest.approx(lost, abs=1e-8)


def with_deviations(*deviations):
    """Points whose covariance has exactly these roots of eigenvalues, along random directions."""
    U = np.linalg.qr(np.random.default_rng(0).normal(size=(len(deviations),) * 2))[0]
    arms = np.sqrt(len(U)) * np.array(deviations)[:, None] * U
    return np.vstack([arms, -arms]), U


def test_eigenvalues_a_hair_apart_are_still_told_apart_in_few_steps():
    X, U = with_deviations(1.0001, 1, 0.3)
    steps = list(create("pca", components=2).steps(X))
    assert np.abs(steps[-1].model.directions @ U.T) == pytest.approx(np.eye(2, 3), abs=1e-5)
    assert "square" in {step.phase for step in steps} and len(steps) < 70
    check_explanations(steps)


def test_a_start_on_the_wrong_eigenvector_is_noticed():
    steps = list(
        create("pca").steps([[2, -2], [-2, 2], [1, 1], [-1, -1]], init={"directions": [1, 1]})
    )
    assert steps[1].phase == "restart"
    assert steps[-1].model.directions[0] == pytest.approx(np.array([1, -1]) / 2**0.5)
    assert steps[-1].model.variances == pytest.approx([4])
    check_explanations(steps)


def test_equal_eigenvalues_are_said_and_directions_of_no_variance_are_still_at_right_angles():
    assert "same variance" in last(create("pca").steps(with_deviations(1, 1, 0.5)[0])).notes[0]
    X = np.random.default_rng(0).normal(size=(3, 6)) * [1, 1, 0, 1, 1, 1]
    model = create("pca", components=6).fit(X)
    assert model.directions @ model.directions.T == pytest.approx(np.eye(6))
    assert model.variances[2:].tolist() == [0] * 4


def test_the_textbook_loop_takes_the_learners_steps():
    X = with_deviations(3, 1)[0]
    steps = list(create("pca").steps(X, init={"directions": [[1, 0]]}))
    ((u, variance),) = pca.train(X, np.eye(1, 2), 3)
    assert [*steps[3].model.directions[0], *steps[3].model.variances] == pytest.approx(
        [*u, variance]
    )


def test_a_finished_run_stays_finished_when_more_components_are_wanted():
    X = datasets.load_iris().data
    more = next(create("pca", components=3).steps(X, init=last(create("pca").steps(X))))
    assert more.status == "converged"
    assert more.model.directions == pytest.approx(PCA(3).fit(X).components_, abs=1e-6)


def test_more_components_than_columns_are_refused():
    with pytest.raises(InputError, match="Lower Components to 2"):
        create("pca", components=3).fit([[0, 1], [2, 2]])
