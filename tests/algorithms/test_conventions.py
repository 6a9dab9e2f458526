"""The parameters by which books differ, each against an independent calculation."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from algorithms import create

RNG = np.random.default_rng(4)
X, T = RNG.normal(size=(9, 2)), RNG.uniform(size=(9, 3))
LABELS = np.array(list("AAAABBBBB"))
FUNCTIONS = {"linear": lambda a: a, "sigmoid": expit, "tanh": np.tanh}


@pytest.mark.parametrize(
    ("activation", "output", "bias"),
    [("sigmoid", "sigmoid", False), ("linear", "tanh", "fixed"), ("tanh", "linear", True)],
)
def test_a_networks_step_follows_finite_differences(activation, output, bias):
    start = [RNG.normal(size=shape) for shape in ((2, 4), (4, 3), 4, 3)]
    start[2:] = [b * bool(bias) for b in start[2:]]

    def loss(W1, W2, b1, b2):
        y = FUNCTIONS[output](FUNCTIONS[activation](X @ W1 + b1) @ W2 + b2)
        return ((y - T) ** 2).sum() / 2 / len(X)

    network = create(
        "mlp-regression",
        **{"hidden": "4", "optimizer": "sgd", "rate": 1, "batch": 9, "max_steps": 1},
        **{"activation": activation, "output": output, "bias": bias, "standardize": False},
    )
    *_, last = network.steps(X, T, init={"weights": start[:2], "biases": start[2:]})
    for k, new in enumerate((*last.model.weights, *last.model.biases)):
        for at in np.ndindex(new.shape):
            up, down = ([own.copy() for own in start] for _ in range(2))
            up[k][at] += 1e-6
            down[k][at] -= 1e-6
            slope = (loss(*up) - loss(*down)) / 2e-6 if k < 2 or bias is True else 0
            assert new[at] == pytest.approx(start[k][at] - slope, abs=1e-8)


def test_unbiased_bayes_divides_by_one_less():
    model = create("gaussian-bayes", unbiased=True).fit(X, LABELS)
    by_numpy = [np.cov(X[name == LABELS].T) for name in "AB"]
    assert model.covariances == pytest.approx(np.array(by_numpy))
    theirs = QuadraticDiscriminantAnalysis().fit(X, LABELS)
    assert model.means == pytest.approx(theirs.means_)


@pytest.mark.parametrize("tie", ["mistake", "positive", "negative"])
@pytest.mark.parametrize("bias", [True, False])
def test_a_batch_perceptron_adds_every_mistake(tie, bias):
    x, t = np.array([[1, 0], [0, 2], [-1, 1], [-2, -1]]), np.array([1, 1, -1, -1])
    w, b = np.zeros(2), 0
    for step in create("perceptron", order="batch", tie=tie, bias=bias).steps(x, t):
        assert (*step.model.w, step.model.b) == (*w, b)
        y = x @ w + b
        called = np.where(y == 0, {"mistake": 0, "positive": 1, "negative": -1}[tie], np.sign(y))
        w, b = w + t[called != t] @ x[called != t], b + bias * t[called != t].sum()
    assert step.status == "converged" and step.index > 0 and (called == t).all()


def test_em_from_responsibilities_begins_with_their_weighted_means():
    q = RNG.dirichlet([1, 1], size=len(X))
    steps = list(create("gmm", k=2, max_steps=1).steps(X, init={"responsibilities": q}))
    assert steps[-1].model.means == pytest.approx(q.T @ X / q.sum(axis=0)[:, None])
    assert steps[-1].model.weights == pytest.approx(q.mean(axis=0))
