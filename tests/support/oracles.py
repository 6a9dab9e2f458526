"""Answers to kinds of question from what the student is shown, with none of the product's sums."""

import cmath
import math
from itertools import combinations, count

import numpy as np
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm
from sklearn.linear_model import LinearRegression
from sklearn.metrics import (
    confusion_matrix,
    hinge_loss,
    log_loss,
    precision_score,
    recall_score,
    roc_auc_score,
)
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC, SVR


def slopes(f, x, h=1e-3):
    return np.array([(f(x + e) - f(x - e)) / (2 * h) for e in h * np.eye(len(x))])


def projection(s):
    x, u = complex(*s["x"]), complex(*s["u"])
    cosine = math.cos(cmath.phase(x / u))
    return abs(x) * abs(u) * cosine, cosine, np.linalg.lstsq(s["u"][:, None], s["x"])[0] * s["u"]


def rotation(s):
    turn = cmath.rect(1, math.radians(s["θ"]))
    first, second, x = turn, turn * 1j, turn * complex(*s["x"])
    return [[first.real, second.real], [first.imag, second.imag]], [x.real, x.imag], abs(x)


def inverse(s):
    M = np.column_stack([s["B"] @ (s["A"] @ e) for e in np.eye(2)])
    return M, np.linalg.det(s["A"]) * np.linalg.det(s["B"]), np.linalg.inv(M)


def matrix_power(s):
    A = np.linalg.solve(s["S"].T, (s["S"] @ s["D"]).T).T
    return np.linalg.pinv(s["S"]), np.linalg.matrix_power(A, int(s["n"]))


def gradient(s):
    def f(x):
        return s["α"] * x[0] ** 2 + s["β"] * x[0] * x[1] + s["γ"] * x[1] ** 2 + s["c"] @ x

    g, H = slopes(f, s["x"]), slopes(lambda x: slopes(f, x), s["x"])
    return g, H, s["x"] - s["η"] * g, minimize(f, s["x"], jac=lambda x: slopes(f, x), tol=1e-9).x


def bayes(s):
    seen = np.round(100 * s["P"] * s["p(x | ω)"])  # of a hundred cases
    return seen.sum() / 100, seen / seen.sum(), seen.argmax()


def image(s):
    root = np.linalg.cholesky(2 * s["C"]).T
    moved = np.array([s["A"] @ (s["m"] + step) for step in (*root, *-root)])
    return moved.mean(axis=0), np.cov(moved.T, bias=True), np.corrcoef(moved.T)[0, 1]


def density(s):
    log = multivariate_normal(s["m"], s["C"]).logpdf
    return 2 * (log(s["m"]) - log(s["x"])), log(s["x"])


def likelihood(s):
    m, deviation = norm.fit(s["x"])
    return m, deviation**2, norm.logpdf(s["x"], m, deviation).sum()


def discriminant(s):
    first, second = (multivariate_normal(s[m], s["C"]).logpdf for m in ("m₁", "m₂"))

    def odds(x):
        return second(x) - first(x) + math.log(s["P₂"] / (1 - s["P₂"]))

    return slopes(odds, s["x"]), odds(np.zeros(2)), 1 / (1 + math.exp(-odds(s["x"])))


def multiple_regression(s):
    columns, fit = (s["x₁"], s["x₂"], np.ones(4)), LinearRegression().fit(s["X"], s["t"])
    sums = [[sum(u * v) for u in columns] for v in columns]
    return sums, [sum(u * s["t"]) for u in columns], [*fit.coef_, fit.intercept_]


def design_matrix(s):
    Phi = rbf_kernel(s["x"][:, None], s["m"][:, None], gamma=s["σ"] ** -2)
    return Phi, (Phi * s["w"]).sum(axis=1) + s["b"]


def relevance(s):
    """By integrating the prior times the likelihood."""
    w = np.linspace(-12, 12, 4801)
    weight = np.exp(
        -s["α"] * w**2 / 2 - s["β"] * ((s["t"] - np.outer(w, s["φ"])) ** 2).sum(axis=1) / 2
    )
    m = np.average(w, weights=weight)
    variance = np.average((w - m) ** 2, weights=weight)
    gamma = s["β"] * variance * (s["φ"] ** 2).sum()
    return variance, m, gamma, gamma / m**2


def losses(s):
    y = s["X"] @ s["w"] + s["b"]
    hinge = 4 * hinge_loss(s["t"], y)
    primal = s["w"] @ s["w"] / 2 + s["C"] * hinge
    return s["t"] * y, hinge, 4 * log_loss(s["t"], 1 / (1 + np.exp(-y))), primal / s["C"]


def logistic(s):
    def own(w):
        positive = 1 / (1 + np.exp(-s["X"] @ w - s["b"]))
        return np.where(s["t"] > 0, positive, 1 - positive)

    g = slopes(lambda w: -np.log(own(w)).mean(), s["w"], 1e-5)
    return own(s["w"]), g, s["w"] - s["η"] * g


def feature_map(s):
    x, z = PolynomialFeatures(2).fit_transform([s["x"], s["x′"]]) * np.sqrt([1, 2, 2, 1, 2, 1])
    k = polynomial_kernel([s["x"]], [s["x′"]], degree=2, gamma=1, coef0=1).item()
    assert math.isclose(x @ z, k)
    return x.reshape(2, 3), k, ((x - z) ** 2).sum()


def kernel_output(s):
    k = rbf_kernel([s["x"]], s["X"], gamma=s["γ"])[0]
    y = sum(s["a"] * s["t"] * k) + s["b"]
    return k, y, y > 0


def multipliers(s):
    fit = SVC(kernel="linear", C=1e6, tol=1e-10).fit(s["X"], s["t"])
    return np.abs(fit.dual_coef_[0][np.argsort(fit.support_)]), fit.coef_[0], fit.intercept_[0]


def tube(s):
    fit = SVR(kernel="linear", C=s["C"], epsilon=s["ε"], tol=1e-10).fit(s["x"][:, None], s["t"])
    assert math.isclose(s["a − â"].sum(), 0, abs_tol=1e-9)
    errors = np.abs(fit.predict(s["x"][:, None]) - s["t"])
    return fit.coef_.item(), fit.intercept_[0], sum(e - s["ε"] for e in errors if e > s["ε"])


def nu(s):
    N = s["N₊"] + s["N₋"]
    fewest = next(k for k in count() if k / N >= s["ν"])
    return fewest - 1, fewest, 1 - abs(s["N₊"] - s["N₋"]) / N


def votes(s):
    winners = [name[1 + int(y > 0)] for name, y in s.items() if name[0] == "y"]
    tally = [winners.count(k) for k in "₁₂₃₄"]
    return tally, tally.index(max(tally)), len(list(combinations(range(int(s["K"])), 2)))


def ranking(s):
    called = np.sign(s["y"])
    _, FP, FN, TP = confusion_matrix(s["t"], called).ravel()
    shares = precision_score(s["t"], called), recall_score(s["t"], called)
    return (TP, FP, FN), *shares, roc_auc_score(s["t"], s["y"])


ORACLES = {
    "precision-recall": ranking,
    "projection": projection,
    "rotation": rotation,
    "inverse": inverse,
    "matrix-power": matrix_power,
    "gradient": gradient,
    "bayes-theorem": bayes,
    "gaussian-image": image,
    "gaussian-density": density,
    "likelihood": likelihood,
    "discriminant": discriminant,
    "multiple-regression": multiple_regression,
    "rbf-design": design_matrix,
    "rvm": relevance,
    "losses": losses,
    "logistic": logistic,
    "feature-map": feature_map,
    "kernel-output": kernel_output,
    "multipliers": multipliers,
    "svr": tube,
    "nu": nu,
    "votes": votes,
}
