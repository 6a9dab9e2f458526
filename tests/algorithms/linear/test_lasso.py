"""The lasso, against scikit-learn and its own conditions for a minimum."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, Ridge

from algorithms import create
from algorithms.presenters.lasso_views import paths
from algorithms.textbook import lasso
from tests.algorithms.test_contract import check_explanations
from tests.support.runs import last, preset_data

X, T = load_diabetes(return_X_y=True)


def oracle(penalty):
    fitted = Lasso(penalty / len(X), tol=1e-13, max_iter=100_000).fit(X, T)
    return np.append(fitted.intercept_, fitted.coef_)


@pytest.mark.parametrize("penalty", [0.5, 30, 400, 2000])
def test_agrees_with_scikit_learn_zeros_and_all(penalty):
    steps = list(create("lasso", penalty=penalty).steps(X, T))
    assert steps[-1].model.coefficients == pytest.approx(oracle(penalty), rel=1e-6, abs=0)
    assert np.diff([step.metrics["loss"] for step in steps]).max() < 1e-9
    sums = steps[0].algorithm.sums(steps[0].data)
    for step, w in zip(steps[2:], lasso.train(sums.S, sums.s, penalty, 1), strict=False):
        assert step.model.coefficients[1:] == pytest.approx(w)


def test_the_paths_are_the_lassos_and_ridges_minima():
    first, penalties = next(create("lasso", penalty=1).steps(X, T)), np.array([300, 10, 0.5])
    for penalty, own, ridge in zip(
        penalties, *paths(first.algorithm.sums(first.data), penalties), strict=True
    ):
        assert own == pytest.approx(oracle(penalty)[1:], rel=1e-5)
        assert ridge == pytest.approx(Ridge(penalty).fit(X, T).coef_)


def awkward():
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(12, 40))
    x, t = preset_data("regress", "sine")
    twins = np.column_stack([x, x, x * 0 + 3, x**2])
    return [(wide, wide[:, 0] + rng.normal(size=12), 1), (twins, t, 1), (x, t, 10)]


@pytest.mark.parametrize(("X", "t", "degree"), awkward(), ids=["wide", "twins", "degree 10"])
def test_awkward_terms_reach_the_minimum_in_few_steps(X, t, degree):
    steps = list(create("lasso", penalty=0.01, degree=degree).steps(X, t))
    assert steps[-1].status == "converged" and len(steps) < 3000
    Phi, w = X if degree == 1 else X ** np.arange(1, degree + 1), steps[-1].model.coefficients[1:]
    pulls = Phi.T @ (t - steps[-1].model.predict(X))
    assert pulls[w != 0] == pytest.approx(0.01 * np.sign(w[w != 0]), abs=1e-5)
    assert np.abs(pulls).max() <= 0.01 + 1e-5
    check_explanations(steps)


def test_no_penalty_is_least_squares_and_a_huge_one_says_what_it_did():
    plain = create("linear-regression").fit(X, T).coefficients
    assert create("lasso", penalty=0).fit(X, T).coefficients == pytest.approx(plain)
    assert "every weight is 0" in last(create("lasso", penalty=1e6).steps(X, T)).message


def test_a_pull_that_equals_the_penalty_on_paper_leaves_the_weight_at_zero():
    assert create("lasso", penalty=0.06).fit([-0.1, 0.1], [0.1, 0.7]).coefficients[1] == 0
