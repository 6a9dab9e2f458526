"""Backpropagation and the Hessian against finite differences of a loss written out here."""

import numpy as np
import pytest
from scipy.special import expit, logsumexp

import algorithms
from algorithms.core.data import prepare
from algorithms.learners.backprop import objective

H = {"tanh": np.tanh, "sigmoid": expit, "relu": lambda a: a * (a > 0)}
PROBLEMS = [
    (0, "squared"),
    (2, "squared"),
    (3, "squared"),
    (2, "cross-entropy"),
    (4, "cross-entropy"),
]


def problem(classes, N=9):
    rng = np.random.default_rng(classes)
    return rng.normal(size=(N, 2)), np.arange(N) % classes if classes else rng.normal(size=N)


def learner(classes, **parameters):
    return algorithms.create("mlp" if classes else "mlp-regression", **parameters)


def flat(model):
    layers = zip(model.weights, model.biases, strict=True)
    return np.concatenate([np.vstack([W, b]).ravel() for W, b in layers])


def mean_loss(w, algorithm, X, y, classes):
    z, decay = X, 0.0
    for layer, units in enumerate([*algorithm.hidden, classes if classes > 2 else 1]):
        size = (z.shape[1] + 1) * units
        matrix, w = w[:size].reshape(-1, units), w[size:]
        decay += algorithm.penalty / 2 * (matrix[:-1] ** 2).sum()
        z = z @ matrix[:-1] + matrix[-1]
        z = H[algorithm.activation](z) if layer < len(algorithm.hidden) else z
    t = np.eye(classes)[y] if classes > 2 else (2 * y - 1 if classes else y)[:, None]
    if algorithm.loss == "squared":
        total = ((t - z) ** 2).sum() / 2
    elif classes == 2:
        total = np.log1p(np.exp(-t * z)).sum()
    else:
        total = (logsumexp(z, axis=1) - z[t == 1]).sum()
    return (total + decay) / len(X)


def slopes(f, w, h=1e-6):
    return np.array([(f(w + step) - f(w - step)) / (2 * h) for step in h * np.eye(len(w))])


@pytest.mark.parametrize("hidden", [(), (3,), (3, 2, 4)])
@pytest.mark.parametrize("activation", H)
@pytest.mark.parametrize(("classes", "loss"), PROBLEMS)
def test_a_step_goes_down_the_true_gradient(classes, loss, activation, hidden):
    X, y = problem(classes)
    algorithm = learner(
        classes, hidden=hidden, activation=activation, loss=loss, optimizer="sgd", penalty=0.7
    )
    steps = algorithm.steps(X, y)
    start, first = next(steps), next(steps)
    w = flat(start.model)
    assert start.metrics["loss"] == pytest.approx(mean_loss(w, algorithm, X, y, classes), rel=1e-12)
    g = slopes(lambda w: mean_loss(w, algorithm, X, y, classes), w)
    assert (w - flat(first.model)) / algorithm.rate == pytest.approx(g, abs=1e-7)


@pytest.mark.parametrize("hidden", [(), (3, 2, 4)])
@pytest.mark.parametrize("activation", H)
@pytest.mark.parametrize(("classes", "loss"), PROBLEMS)
def test_the_hessian_is_the_derivative_of_the_gradient(
    classes, loss, activation, hidden, monkeypatch
):
    monkeypatch.setattr(objective, "HESSIAN_BLOCK", 2000)  # so that the points come in blocks
    algorithm = learner(classes, hidden=hidden, activation=activation, loss=loss, penalty=0.7)
    data = prepare(algorithm.task, *problem(classes))
    L, w = algorithm.objective(data), algorithm.start(data).w
    assert L.hessian(w) == pytest.approx(slopes(lambda w: L.gradient(w, L.X, L.T), w), abs=1e-6)


def test_a_newton_step_solves_the_damped_system_of_the_true_loss():
    X, y = problem(0)
    algorithm = learner(0, hidden=(2,), optimizer="newton", damping=5)
    steps = algorithm.steps(X, y)
    w, moved = flat(next(steps).model), flat(next(steps).model)

    def gradient(w):
        return slopes(lambda w: mean_loss(w, algorithm, X, y, 0), w, 1e-4)

    damped = slopes(gradient, w, 1e-4) + 5 * np.eye(len(w))
    assert moved - w == pytest.approx(-np.linalg.solve(damped, gradient(w)), abs=1e-6)


def test_more_points_than_one_block_give_the_same_loss_and_gradient():
    X, y = problem(3, N=4500)
    algorithm = learner(3, hidden=(2,), optimizer="sgd", batch=4500)
    steps = algorithm.steps(X, y)
    start, first = next(steps), next(steps)
    w = flat(start.model)
    assert start.metrics["loss"] == pytest.approx(mean_loss(w, algorithm, X, y, 3))
    g = slopes(lambda w: mean_loss(w, algorithm, X, y, 3), w)
    assert (w - flat(first.model)) / algorithm.rate == pytest.approx(g, abs=1e-7)
