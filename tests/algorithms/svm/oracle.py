"""The five machines as the textbook writes them, and scikit-learn's. Shares no code with ours."""

import numpy as np
from sklearn import svm
from sklearn.metrics.pairwise import pairwise_kernels

import algorithms
from tests.support.runs import last

MACHINES = ["svc", "nu-svc", "one-class", "svr", "nu-svr"]
WAYS = [
    *({"selection": rule} for rule in ("second-order", "most-violating", "platt", "random")),
    *({"solver": solver} for solver in ("decomposition", "chunking")),
]


def random_problem(id, seed):
    """Seeded points, a kernel and parameters: X, y, parameters."""
    rng = np.random.default_rng([seed, MACHINES.index(id)])
    N, p = rng.integers(15, 45), rng.integers(1, 4)
    X = rng.normal(size=(N, p))
    parameters = {
        "kernel": ["rbf", "linear", "poly"][seed % 3],
        "gamma": rng.uniform(0.3, 1.5),
        "degree": int(rng.integers(2, 4)),
        "coef0": rng.uniform(0.5, 2),
    }
    if id in ("svc", "svr", "nu-svr"):
        parameters["C"] = 10 ** rng.uniform(-1, 1) * (N if id == "nu-svr" else 1)
    if id in ("nu-svc", "one-class", "nu-svr"):
        parameters["nu"] = rng.uniform(0.5 if id == "nu-svc" else 0.1, 0.8)
    if id == "svr":
        parameters["epsilon"] = rng.uniform(0, 0.4)
    if id == "one-class":
        return X + 2, None, parameters
    if id.endswith("svr"):
        return X, np.sin(2 * X[:, 0]) + 0.3 * rng.normal(size=N), parameters
    t = np.where(np.arange(N) % 2, 1, -1)
    return X + 0.9 * t[:, None], t, parameters


def train(id, X, y=None, init=None, **parameters):
    return last(algorithms.create(id, **parameters).steps(X, y, init=init))


def kernel(X, parameters):
    own = {name: parameters[name] for name in ("gamma", "degree", "coef0") if name in parameters}
    return pairwise_kernels(X, metric=parameters["kernel"], filter_params=True, **own)


def reference(id, X, y, parameters):
    """scikit-learn's y(x), in our units."""
    theirs = parameters | {"tol": 1e-9}
    if id == "nu-svr":
        theirs["C"] /= len(X)
    kinds = [svm.SVC, svm.NuSVC, svm.OneClassSVM, svm.SVR, svm.NuSVR]
    fitted = kinds[MACHINES.index(id)](**theirs).fit(X, y)
    if id == "one-class":
        return lambda Z: fitted.decision_function(Z) / (parameters["nu"] * len(X))
    return fitted.predict if id.endswith("svr") else fitted.decision_function


def multipliers(model, N):
    a = np.zeros(N)
    a[model.support] = model.a
    return a


def upper_bound(id, N, parameters):
    C, nu = parameters.get("C"), parameters.get("nu", 1)
    return {"nu-svc": 1 / N, "one-class": 1 / (nu * N), "nu-svr": C and C / N}.get(id, C)


def assert_kkt(id, X, y, parameters, model, tolerance=1e-6):
    """The constraints and the KKT conditions, from the model's public fields alone."""
    N, K = len(X), kernel(X, parameters)
    a, bound = multipliers(model, N), upper_bound(id, N, parameters)
    if id.endswith("svr"):
        output = K @ a + model.b
        assert abs(a.sum()) <= 1e-9 * np.abs(a).sum()
        above, below = y - output - model.epsilon, output - y - model.epsilon
        a, clearance = np.r_[np.maximum(a, 0), np.maximum(-a, 0)], -np.r_[above, below]
    elif id == "one-class":
        output = clearance = K @ a + model.b
        assert abs(a.sum() - 1) < 1e-9
        tolerance *= abs(model.b)
    else:
        output = K @ (a * y) / (model.rho or 1) + model.b
        clearance = y * output - 1
        assert abs(a @ y) <= 1e-9 * a.sum()
        assert id == "svc" or abs(a.sum() - parameters["nu"]) < 1e-9
    assert np.allclose(model.decision(X), output, rtol=1e-8, atol=1e-8)
    assert a.min() >= 0
    assert a.max() <= bound
    assert np.all(clearance[a > 0] <= tolerance)
    assert np.all(clearance[a < bound * (1 - 1e-9)] >= -tolerance)
    return clearance
