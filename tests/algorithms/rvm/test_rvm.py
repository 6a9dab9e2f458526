"""The relevance vector machine against its evidence, computed directly."""

from itertools import islice, pairwise

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.metrics.pairwise import rbf_kernel

import algorithms
from algorithms import InputError
from tests.support.runs import last, preset_data, same

SINC, MOONS = preset_data("regress", "sinc", 30), preset_data("classify", "moons", 30)


def parts(model, X, Z=None):
    """Φ at Z, and α and m, from the model's public fields."""
    Z = X if Z is None else Z
    Phi = rbf_kernel(Z, X[model.support], gamma=0.5)
    if model.alpha_b is None:
        return Phi, model.alpha, model.w
    Phi = np.column_stack([Phi, np.ones(len(Z))])
    return Phi, np.append(model.alpha, model.alpha_b), np.append(model.w, model.b)


def evidence(Phi, alpha, beta, t):
    return stats.multivariate_normal.logpdf(t, cov=np.eye(len(t)) / beta + (Phi / alpha) @ Phi.T)


def test_regression_follows_the_textbook_at_every_step():
    X, t = SINC
    steps = list(islice(algorithms.RVMRegression().steps(X, t), 30))
    for before, after in pairwise(steps):
        (Phi, alpha, mean), beta = parts(before.model, X), before.model.beta
        Sigma = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
        assert mean == pytest.approx(beta * Sigma @ Phi.T @ t, abs=1e-9)
        assert before.metrics["log_evidence"] == pytest.approx(evidence(Phi, alpha, beta, t))
        assert after.metrics["log_evidence"] > before.metrics["log_evidence"]

        gamma = 1 - alpha * Sigma.diagonal()
        kept = np.isin(before.state.basis, after.state.basis)
        assert after.state.alpha == pytest.approx((gamma / mean**2)[kept], rel=1e-5)
        assert 1 / after.model.beta == pytest.approx(
            np.sum((t - Phi @ mean) ** 2) / (30 - gamma.sum())
        )
        assert set(after.touched) == set(before.model.support) - set(after.model.support)

        Z = np.linspace(-6, 6, 9)[:, None]
        phi = parts(before.model, X, Z)[0]
        spread = np.sqrt(1 / beta + np.sum(phi @ Sigma * phi, axis=1))
        assert before.model.deviation(Z) == pytest.approx(spread)
    assert len(steps[-1].model.support) < 15


def test_regression_ends_at_a_maximum_of_the_evidence():
    X, t = SINC
    model = algorithms.RVMRegression(tol=1e-6).fit(X, t)
    Phi, alpha, _ = parts(model, X)
    top = evidence(Phi, alpha, model.beta, t)
    for factors in np.exp(0.05 * np.vstack([np.eye(len(alpha) + 1), -np.eye(len(alpha) + 1)])):
        assert evidence(Phi, alpha * factors[1:], model.beta * factors[0], t) < top


@pytest.mark.parametrize("size", [30, 120])
def test_classification_uses_laplaces_approximation(size):
    X, y = preset_data("classify", "moons", size)
    steps = list(islice(algorithms.RVM().steps(X, y), 25))
    for step in steps[0], steps[5], steps[-1]:
        Phi, alpha, mean = parts(step.model, X)
        t = y == step.model.classes[1]

        def loss(w, Phi=Phi, alpha=alpha, t=t):
            y = Phi @ w
            value = np.sum(np.logaddexp(0, y) - t * y) + alpha @ w**2 / 2
            return value, Phi.T @ (special.expit(y) - t) + alpha * w

        mode = optimize.minimize(loss, mean * 0, jac=True, tol=1e-9)
        p = special.expit(Phi @ mode.x)
        assert step.model.probabilities(X)[:, 1] == pytest.approx(p, abs=1e-5)
        hessian = np.diag(alpha) + Phi.T * (p * (1 - p)) @ Phi
        laplace = -mode.fun + (np.log(alpha).sum() - np.linalg.slogdet(hessian)[1]) / 2
        assert step.metrics["log_evidence"] == pytest.approx(laplace, abs=1e-4)


def test_noiseless_targets_converge():
    x = np.linspace(-4, 4, 40)[:, None]
    assert algorithms.RVMRegression().fit(x, np.sinc(x[:, 0] / 2)).predict([[0]]) == pytest.approx(
        1, abs=1e-3
    )
    line = algorithms.RVMRegression(kernel="linear").fit(x, 2 * x[:, 0] + 5)
    assert len(line.support) == 1
    assert line.predict([[0], [10]]) == pytest.approx([5, 25])


@pytest.mark.parametrize(("id", "points"), [("rvm", MOONS), ("rvm-regression", SINC)])
def test_goes_on_exactly_or_gives_dropped_points_another_chance(id, points):
    (X, y), algorithm = points, algorithms.create(id)
    steps = list(algorithm.steps(X, y))
    assert same(last(algorithm.steps(X, y, init=steps[20])).model, steps[-1].model)
    start = next(algorithm.steps(X * 1.01, y, init=steps[-1])).model
    assert len(start.support) == len(np.unique(X, axis=0))
    assert start.decision(X) == pytest.approx(steps[-1].model.decision(X), rel=0.3, abs=0.3)


def test_too_many_points_are_refused_at_once():
    with pytest.raises(InputError, match="at most 2,000 points"):
        algorithms.RVM().steps(*preset_data("classify", "moons", 2001))
