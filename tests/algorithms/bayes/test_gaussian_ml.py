import numpy as np
import pytest
from scipy.stats import multivariate_normal

from algorithms import GaussianML
from tests.support.runs import last, preset_data, same

X = preset_data("cluster", "overlapping", 30)[0]


@pytest.mark.parametrize("unbiased", [False, True])
def test_every_step_has_the_estimates_of_the_points_so_far(unbiased):
    steps = list(GaussianML(unbiased=unbiased).steps(X))
    assert [step.touched for step in steps] == [(row,) for row in range(30)]
    for n in range(3, 31):
        mean, covariance = X[:n].mean(axis=0), np.cov(X[:n].T, bias=not unbiased)
        step = steps[n - 1]
        assert step.model.mean == pytest.approx(mean)
        assert step.model.covariance == pytest.approx(covariance)
        expected = multivariate_normal(mean, covariance).logpdf(X[:n]).sum()
        assert step.metrics["log_likelihood"] == pytest.approx(expected)


def test_a_large_offset_costs_no_digits():
    T = 1_700_000_000
    model = GaussianML().fit([[T, 10], [T + 1, 14], [T + 3, 12]])
    expected = np.cov([0, 1, 3], [10, 14, 12], bias=True)
    assert model.covariance == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("points", [[[1, 2]], [[0, 0], [1, 1], [2, 2]]])
def test_flat_points_get_the_floor_and_a_note(points):
    final = last(GaussianML(unbiased=True, floor=0.01).steps(points))
    assert np.linalg.eigvalsh(final.model.covariance)[0] == pytest.approx(0.01)
    assert "covariance floor" in final.notes[0]


def test_a_guess_is_scored_on_all_the_points_and_then_beaten():
    steps = list(GaussianML().steps(X, init={"mean": [0, 0], "covariance": np.eye(2)}))
    guessed = multivariate_normal([0, 0]).logpdf(X).sum()
    assert steps[0].metrics["log_likelihood"] == pytest.approx(guessed)
    assert steps[-1].metrics["log_likelihood"] > guessed
    assert same(steps[-1].model, GaussianML().fit(X))


def test_goes_on_exactly_and_takes_in_new_points():
    steps = list(GaussianML().steps(X[:20]))
    assert same(GaussianML().fit(X[:20], init=steps[9]), steps[-1].model)
    more = list(GaussianML().steps(X, init=steps[-1]))
    assert len(more) == 11
    assert more[-1].model.covariance == pytest.approx(np.cov(X.T, bias=True))
    moved = X * [2, 1]
    assert GaussianML().fit(moved, init=steps[9]).mean == pytest.approx(moved.mean(axis=0))
