import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression as Reference
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from algorithms import InputError, LogisticRegression, TrainingWarning
from algorithms.textbook import logistic as cross_entropy
from tests.support.runs import last, preset_data, same

OVERLAPPING = preset_data("classify", "overlapping")
BLOBS = preset_data("classify", "blobs", 45)
APART = [[-2, 0], [-1, 1], [1, 0], [2, 1]], list("AABB")


def reference(X, y, penalty):
    C = 1 / (2 * penalty) if penalty else np.inf
    return Reference(C=C, solver="newton-cholesky", tol=1e-12, max_iter=200).fit(X, y)


@pytest.mark.parametrize(
    ("preset", "degree", "penalty"),
    [("overlapping", 1, 0), ("overlapping", 1, 2), ("moons", 4, 0.01), ("stretched", 2, 0.5)],
)
def test_newton_agrees_with_scikit_learn(preset, degree, penalty):
    X, y = preset_data("classify", preset)
    powers = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    expected = reference(powers, y, penalty)
    step = last(LogisticRegression(degree=degree, penalty=penalty).steps(X, y))
    assert step.status == "converged"
    assert np.atleast_2d(step.model.w) == pytest.approx(expected.coef_, abs=1e-6)
    assert np.ravel(step.model.b) == pytest.approx(expected.intercept_, abs=1e-6)
    chances = expected.predict_proba(powers)
    assert step.model.probabilities(X) == pytest.approx(chances, abs=1e-7)
    loss = log_loss(y, chances) + penalty * np.sum(expected.coef_**2) / len(y)
    assert step.metrics["loss"] == pytest.approx(loss)


@pytest.mark.parametrize("data", [OVERLAPPING, BLOBS])
def test_descent_arrives_where_newton_does(data):
    model = LogisticRegression(solver="gd", penalty=3, tol=1e-8).fit(*data)
    assert np.atleast_2d(model.w) == pytest.approx(reference(*data, 3).coef_, abs=1e-6)


@pytest.mark.parametrize(("data", "outputs"), [(OVERLAPPING, ()), (BLOBS, (3,))])
def test_steps_follow_finite_differences_of_the_mean_loss(data, outputs):
    def init(flat):
        table = flat.reshape(*outputs, 3)
        return {"w": table[..., 1:], "b": table[..., 0]}

    def loss(flat):
        return next(LogisticRegression().steps(*data, init=init(flat))).metrics["loss"]

    def after(solver):
        learner = LogisticRegression(solver=solver, rate=1, max_steps=1)
        model = last(learner.steps(*data, init=init(start))).model
        return np.column_stack([np.ravel(model.b), np.atleast_2d(model.w)]).ravel()

    start = np.random.default_rng(0).normal(0, 0.05, np.prod((*outputs, 3)))
    gradient = approx_fprime(start, loss)
    assert after("gd") == pytest.approx(start - gradient, abs=1e-6)
    if not outputs:
        H = approx_fprime(start, lambda at: approx_fprime(at, loss, 1e-5), 1e-5)
        assert after("newton") == pytest.approx(start - np.linalg.solve(H, gradient), abs=1e-3)


def test_the_softmax_hessian_is_the_derivative_of_the_gradient():
    rng = np.random.default_rng(0)
    x, labels, W = rng.normal(size=(9, 2)), np.arange(9) % 3, rng.normal(size=(3, 2))

    def gradient(flat):
        return (cross_entropy.slopes(x @ flat.reshape(3, 2).T, labels).T @ x).ravel()

    expected = approx_fprime(W.ravel(), gradient)
    assert cross_entropy.hessian(x, x @ W.T) == pytest.approx(expected, abs=1e-6)


def test_cyclic_sgd_takes_scikit_learns_steps():
    learner = LogisticRegression(solver="sgd", order="cyclic", rate=0.1, penalty=2, max_steps=200)
    expected = SGDClassifier(
        "log_loss",
        alpha=0.04,
        learning_rate="constant",
        eta0=0.1,
        shuffle=False,
        max_iter=2,
        tol=None,
    ).fit(*OVERLAPPING)
    model = last(learner.steps(*OVERLAPPING)).model
    assert [*model.w, model.b] == pytest.approx([*expected.coef_[0], *expected.intercept_])


def test_sgd_takes_the_chosen_point_and_newton_takes_none():
    step = last(LogisticRegression(solver="sgd", max_steps=1).steps(*APART, choices={1: 3}))
    assert [*step.model.w, step.model.b] == [0.5, 0.25, 0.25]  # η t σ(0) x̃
    with pytest.raises(InputError, match="no point to choose"):
        list(LogisticRegression().steps(*APART, choices={1: 3}))


@pytest.mark.parametrize("solver", ["newton", "gd", "sgd"])
@pytest.mark.parametrize("max_steps", [2, 100_000])
def test_separable_classes_without_a_penalty_have_no_optimum(solver, max_steps):
    with pytest.warns(TrainingWarning, match="separable.*grow for ever"):
        model = LogisticRegression(solver=solver, penalty=0, max_steps=max_steps).fit(*APART)
    assert list(model.predict(APART[0])) == APART[1]


def test_a_penalty_gives_separable_classes_an_optimum():
    model = LogisticRegression(penalty=0.5).fit(*APART)
    assert [*model.w, model.b] == pytest.approx([1.007757, -0.130332, 0.065166], abs=1e-6)
    assert last(LogisticRegression(penalty=1e-12).steps(*APART)).status == "converged"
    with pytest.warns(TrainingWarning, match="penalty is too small.*standardising"):
        LogisticRegression().fit(1e20 * np.array(APART[0]), APART[1])


@pytest.mark.parametrize(
    "data", [([[-2, 0], [0, 0], [0, 0], [2, 0]], list("AABB")), load_iris(return_X_y=True)]
)
def test_partly_separable_classes_are_not_called_converged(data):
    with pytest.warns(TrainingWarning, match="Some of the points.*grow for ever"):
        LogisticRegression(penalty=0).fit(*data)


@pytest.mark.parametrize(("degree", "penalty"), [(1, 0.5), (3, 0)])
def test_the_origin_does_not_matter(degree, penalty):
    X, y = np.round(OVERLAPPING[0] * 64) / 64, OVERLAPPING[1]
    learner = LogisticRegression(degree=degree, penalty=penalty)
    far = learner.fit(X + 1.7e9, y).decision(X + 1.7e9)
    assert far == pytest.approx(learner.fit(X, y).decision(X), abs=1e-8)


@pytest.mark.parametrize("size", [3, 1e4, 1e50])
def test_newton_recovers_from_a_wild_start(size):
    model = LogisticRegression().fit(*OVERLAPPING, init={"w": [-size, size], "b": size})
    assert model.w == pytest.approx(reference(*OVERLAPPING, 0.5).coef_[0], abs=1e-6)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize("penalty", [0, 5])
def test_a_rate_too_high_is_named(solver, penalty):
    step = last(LogisticRegression(solver=solver, rate=300, penalty=penalty).steps(*OVERLAPPING))
    assert step.status == "diverged"
    assert "lower rate" in step.message
    assert np.isfinite(step.model.w).all()


@pytest.mark.parametrize("solver", ["newton", "gd", "sgd"])
def test_going_on_from_a_step_continues_the_same_run(solver):
    learner = LogisticRegression(solver=solver, max_steps=6)
    steps = list(learner.steps(*BLOBS))
    resumed = list(learner.steps(*BLOBS, init=steps[2]))[:5]
    assert same([step.model for step in resumed], [step.model for step in steps[2:]])


def test_ripleys_test_errors(public_data):
    train, test = (np.loadtxt(public_data / f"synth.{part}", skiprows=1) for part in ("tr", "te"))
    model = LogisticRegression(penalty=0).fit(train[:, :2], train[:, 2])
    assert np.sum(model.predict(test[:, :2]) != test[:, 2]) == 114


def test_ngs_microchips(public_data):
    table = np.loadtxt(public_data / "ex2data2.txt", delimiter=",")
    model = LogisticRegression(degree=6, penalty=0.5).fit(table[:, :2], table[:, 2])
    assert np.sum(model.predict(table[:, :2]) == table[:, 2]) == 98
