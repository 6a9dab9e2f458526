"""Gaussian process regression, against scikit-learn."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, WhiteKernel

from algorithms import InputError, create
from algorithms.textbook import gaussian_process
from tests.algorithms.test_contract import check_explanations
from tests.support.runs import last


@pytest.mark.parametrize(
    ("N", "ours", "theirs"),
    [
        (20, {"gamma": 2}, RBF(0.5)),
        (20, {"kernel": "linear"}, DotProduct(0)),
        (160, {"kernel": "poly", "gamma": 1, "degree": 2}, DotProduct(1) ** 2),
    ],
)
def test_mean_deviation_and_evidence_agree_with_scikit_learn(N, ours, theirs):
    X, new = np.random.default_rng(0).normal(size=(2, N, 2))
    t = np.sin(X[:, 0]) + X[:, 1]
    steps = list(create("gp-regression", noise=0.3, **ours).steps(X, t, choices={1: 7}))
    oracle = GaussianProcessRegressor(theirs + WhiteKernel(0.3), alpha=0, optimizer=None)
    with np.errstate(divide="ignore"):
        mean, deviation = oracle.fit(X, t).predict(new, return_std=True)
    assert steps[-1].model.predict(new) == pytest.approx(mean)
    assert steps[-1].model.deviation(new) == pytest.approx(deviation)
    evidence = oracle.log_marginal_likelihood_value_
    assert steps[-1].metrics["log_evidence"] == pytest.approx(evidence)
    so_far = sum(step.state.log_density for step in steps[:21])
    assert steps[20].metrics["log_evidence"] == pytest.approx(so_far)
    check_explanations(steps)


def test_with_no_noise_the_curve_passes_through_the_points_and_between_twins():
    end = last(create("gp-regression", noise=0).steps([0, 1, 1, 3], [1, 2, 4, -1]))
    assert end.model.predict([0, 1, 3]) == pytest.approx([1, 3, -1], abs=1e-3)
    assert end.model.deviation([0, 50]) == pytest.approx([0, 1], abs=1e-5)
    assert "noise variance of" in end.notes[0]


@pytest.mark.parametrize("kernel", [{"gamma": 0.5}, {"kernel": "poly", "degree": 2, "gamma": 1}])
def test_an_exercise_with_no_noise_has_none_added(kernel):
    x, t = [-1, 0, 1], [-1.0, 0.0, 1.0]
    steps = list(create("gp-regression", noise=0, **kernel).steps(x, t))
    model = steps[-1].model
    assert (model.noise, steps[-1].metrics["rmse"], steps[-1].notes) == (0, 0, ())
    assert model.predict(x).tolist() == t and model.deviation(x).tolist() == [0, 0, 0]
    theirs = RBF(1) if "degree" not in kernel else DotProduct(1) ** 2
    oracle = GaussianProcessRegressor(theirs, alpha=0, optimizer=None).fit(np.c_[x], t)
    assert model.predict([0.5, 2]) == pytest.approx(oracle.predict([[0.5], [2]]))
    assert steps[-1].metrics["log_evidence"] == pytest.approx(oracle.log_marginal_likelihood_value_)
    check_explanations(steps)


def test_samples_have_the_covariance_asked_for():
    C = np.array([[2, 1, 1], [1, 1, 1], [1, 1, 1.0]])
    drawn = gaussian_process.samples(np.zeros(3), C, np.eye(3))
    assert drawn.T @ drawn == pytest.approx(C)


def test_a_point_is_taken_in_only_once():
    with pytest.raises(InputError, match="seen already"):
        create("gp-regression").fit([0, 1, 2], [1, 2, 0], choices={2: 0})
