"""The five machines against the KKT conditions, scikit-learn and published figures."""

import numpy as np
import pytest
from sklearn import datasets, multiclass, svm

import algorithms
from tests.algorithms.svm.oracle import (
    MACHINES,
    assert_kkt,
    kernel,
    multipliers,
    random_problem,
    reference,
    train,
)
from tests.support.runs import preset_data

every_machine = pytest.mark.parametrize("id", MACHINES)


@every_machine
@pytest.mark.parametrize("seed", range(9))
def test_ends_at_the_kkt_point_that_scikit_learn_finds(id, seed):
    X, y, parameters = random_problem(id, seed)
    end = train(id, X, y, tol=1e-8, **parameters)
    assert end.status == "converged"
    clearance = assert_kkt(id, X, y, parameters, end.model)
    assert end.metrics["primal"] == pytest.approx(end.metrics["dual"], rel=1e-5)

    # LIBSVM keeps its kernel in single precision, which limits the agreement.
    probes = np.vstack([X, X[::-1] * 0.9])
    theirs = reference(id, X, y, parameters)(probes)
    assert end.model.decision(probes) == pytest.approx(theirs, abs=1e-3 * np.abs(theirs).max())

    if "nu" in parameters:
        slack, support = np.sum(clearance < -1e-6) / len(X), len(end.model.support) / len(X)
        assert slack <= parameters["nu"] <= support
        assert (end.metrics["slack_fraction"], end.metrics["support_fraction"]) == (slack, support)


@every_machine
def test_the_dual_and_primal_are_the_textbooks_at_every_step(id):
    X, y, parameters = random_problem(id, 0)
    N, K = len(X), kernel(X, parameters)
    C, nu = parameters.get("C"), parameters.get("nu")
    for step in algorithms.create(id, tol=1e-6, **parameters).steps(X, y):
        model, a = step.model, multipliers(step.model, N)
        c = a * y if id.endswith("svc") else a
        half, output = c @ K @ c / 2, model.decision(X)
        if id == "svc":
            dual, primal = a.sum() - half, half + C * np.maximum(1 - y * output, 0).sum()
        elif id == "one-class":
            dual, primal = -half, half + model.b + np.maximum(-output, 0).sum() / (nu * N)
        elif id == "nu-svc":
            dual, rho = -half, model.rho
            primal = half - nu * rho + rho * np.maximum(1 - y * output, 0).sum() / N
        else:
            slack = np.maximum(np.abs(y - output) - model.epsilon, 0).sum()
            dual, primal = c @ y - half, half + C * (nu or 0) * model.epsilon + C * slack / N
            if id == "svr":
                dual, primal = dual - model.epsilon * np.abs(a).sum(), half + C * slack
        assert step.metrics["dual"] == pytest.approx(dual, abs=1e-10)
        assert step.metrics["primal"] >= step.metrics["dual"]
        if not id.startswith("nu") or step.index > 20:  # by when ρ and ε are positive
            assert step.metrics["primal"] == pytest.approx(primal, abs=1e-10)
    assert step.index > 20


@pytest.mark.parametrize("name", ["linear", "poly", "rbf"])
def test_a_grid_is_the_model_at_each_of_its_points(name):
    model = algorithms.SVC(kernel=name, degree=4, coef0=0.7).fit(
        *preset_data("classify", "xor", 20)
    )
    xs, ys = np.linspace(-4, 3, 7), np.linspace(-2, 5, 5)
    each = [[model.decision([[x, y]])[0] for x in xs] for y in ys]
    assert model.grid(xs, ys) == pytest.approx(np.array(each), rel=1e-9, abs=1e-12)


def test_one_class_calls_points_inside_or_outside():
    X, _ = preset_data("cluster", "blobs")
    model = algorithms.create("one-class", nu=0.1).fit(X)
    assert model.predict([[99, 99], X[model.decision(X).argmax()]]).tolist() == [-1, 1]
    assert 0 < np.mean(model.predict(X) == -1) <= 0.1


@pytest.mark.parametrize(("id", "theirs"), [("svc", svm.SVC), ("nu-svc", svm.NuSVC)])
@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_more_classes_agree_with_scikit_learn(id, theirs, scheme):
    X, y = datasets.make_blobs(80, centers=4, cluster_std=2.0, center_box=(-4, 4), random_state=1)
    own = {"gamma": 0.3, "tol": 1e-7} | ({"nu": 0.45} if id == "nu-svc" else {})
    model = algorithms.create(id, multiclass=scheme, **own).fit(X, y)
    wrapper = multiclass.OneVsOneClassifier if scheme == "ovo" else multiclass.OneVsRestClassifier
    scores = wrapper(theirs(**own)).fit(X, y).decision_function(X)
    assert len(model.machines) == (6 if scheme == "ovo" else 4)
    assert model.decision(X) == pytest.approx(scores, abs=1e-3)


@pytest.mark.parametrize("solver", ["smo", "decomposition", "chunking"])
def test_heart_scale(public_data, solver):
    X, y = datasets.load_svmlight_file(public_data / "heart_scale")
    end = train("svc", X.toarray(), y, C=1, gamma=1 / 13, solver=solver)
    assert end.metrics["dual"] == pytest.approx(100.8773, abs=1e-4)
    assert (len(end.model.a), np.sum(end.model.a == 1)) == (132, 107)
    assert end.metrics["errors"] == 270 - 234


def test_ripleys_data_for_the_svm_and_the_rvm(public_data):
    learn, test = (np.loadtxt(public_data / f"synth.{end}", skiprows=1) for end in ("tr", "te"))
    svc, rvm = (
        algorithms.create(id, gamma=4).fit(learn[:, :2], learn[:, 2]) for id in ("svc", "rvm")
    )
    assert np.sum(svc.predict(test[:, :2]) != test[:, 2]) == 96
    assert abs(np.sum(rvm.predict(test[:, :2]) != test[:, 2]) - 96) <= 20
    assert len(rvm.support) <= len(svc.support) / 5


@every_machine
def test_the_defaults_converge_on_thousands_of_points(id):
    algorithm = algorithms.create(id)
    assert train(id, *preset_data(algorithm.task, algorithm.preset, 2000)).status == "converged"
